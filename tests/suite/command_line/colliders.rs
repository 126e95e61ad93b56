//! `dhmap set`, `dhmap enable` and `dhmap disable`

use super::{Folder, MAP, Run, disabled};
use crate::sample;
use crate::support::read;

fn run(folder: &Folder, words: &str) -> Run {
    folder.run(&Vec::from_iter(words.split(' ')))
}

#[test]
fn each_is_apply_with_the_edit_that_its_words_spell() {
    let folder = Folder::new().with("a.dh-map", &read("examples/harbor.dh-map"));
    let folder =
        folder.with("list", "\u{feff}[{ \"type\": \"sphere\", \"radius\": 2 }] // the last line");
    #[rustfmt::skip]
    let cases = [
        ("disable gate", ""),
        ("enable gate", ""),
        ("set pier --state trigger --material ice", r#""state": "trigger", "material": "ice""#),
        ("set pier --state off --was-trigger", r#""state": "off", "wasTrigger": true"#),
        ("set gate --was-trigger false --state off", r#""state": "off", "wasTrigger": false"#),
        ("set gate --unset state --unset shapes", r#""state": null, "shapes": null"#),
        ("set world --part Dock/Lamp --state off", r#""part": "Dock/Lamp", "state": "off""#),
        ("set buoy --shapes []", r#""shapes": []"#),
        ("set buoy --shapes list", r#""shapes": [{ "type": "sphere", "radius": 2 }]"#),
        (
            "set buoy --shape capsule radius=.5 halfHeight=+1e0 center=-1,0.25,0 material=ice --shape mesh node=7",
            r#""shapes": [{ "type": "capsule", "radius": 0.5, "halfHeight": 1, "center": [-1, 0.25, 0], "material": "ice" },
                          { "type": "mesh", "node": "7" }]"#,
        ),
        (
            "set buoy --shape hull points=0,0,0,1,0,0,0,1,0,0,0,1 auto method=box",
            r#""shapes": [{ "type": "hull", "points": [[0,0,0], [1,0,0], [0,1,0], [0,0,1]] },
                          { "type": "auto", "method": "box" }]"#,
        ),
    ];
    for (words, members) in cases {
        let words = Vec::from_iter(words.split(' '));
        let edit = format!(r#"{{ "op": "{}", "owner": "{}", {members} }}"#, words[0], words[1]);
        for mode in ["--check", "--stdout", "--json"] {
            let own = folder.run(&[&[words[0], "a.dh-map"], &words[1..], &[mode]].concat());
            assert_eq!(own, folder.run(&["apply", "-e", &edit, "a.dh-map", mode]), "{words:?}");
            assert!(own.status == 0 || mode == "--check", "{own:?}");
        }
    }
}

#[test]
fn only_write_saves_and_enable_undoes_disable() {
    let folder = Folder::new().with("b.dh-map", MAP);
    assert_eq!((run(&folder, "disable a.dh-map gate").status, folder.map()), (0, MAP.into()));
    assert_eq!(run(&folder, "disable -w a.dh-map b.dh-map gate").status, 0);
    assert_eq!([folder.map(), folder.0.text("b.dh-map")], [disabled(), disabled()]);
    assert_eq!((run(&folder, "enable . --write b1").status, folder.map()), (0, MAP.into()));
}

#[test]
fn add_makes_a_collider_where_set_refuses() {
    let folder = Folder::new();
    assert_eq!(run(&folder, "set a.dh-map gull --material ice").status, 1);
    let edit = r#"{ "op": "add", "owner": "gull", "material": "ice" }"#;
    let added = run(&folder, "set a.dh-map gull --material ice --add");
    assert_eq!((added.status, &added), (0, &folder.run(&["apply", "-e", edit, "a.dh-map"])));
}

#[test]
fn names_stay_text_and_a_shape_may_be_one_argument() {
    let name = r#"a", "state": "off\"#;
    let folder = Folder::new().with("a.dh-map", &MAP.replace("gate", r#"a\", \"state\": \"off\\"#));
    let set = |shape: &[&str]| {
        folder.run(&[&["set", "a.dh-map", name, "--stdout", "--shape"], shape].concat()).out
    };
    assert!(set(&["mesh", "node=Old \"Pier\""]).contains(r#""node": "Old \"Pier\"""#));
    assert!(set(&["sphere radius=2 center=0,1,0"]).contains(r#"[0, 1, 0], "radius": 2 }"#));
}

#[test]
fn a_wrong_word_is_named_and_nothing_is_saved() {
    let folder = Folder::new();
    for (words, status, said) in [
        ("--state off", 2, "and then the owner's id or name"),
        ("gate", 2, "give a field to set"),
        ("gate --state triger", 2, "'trigger'"),
        ("gate --state off --unset state", 2, "`state` is both given and unset"),
        ("gate --shape radius=1", 2, "a shape starts with its type"),
        ("gate --shape box --shapes []", 2, "cannot be used with"),
        ("gaet --state off", 1, "did you mean `gate`?"),
        ("gate --material icy", 1, "error[unknown-material]"),
        ("gate --shape sphere", 1, "`radius`"),
        ("gate --shape sphere radius=0", 1, "<arguments>"),
        ("gate --shape sphere radius=NaN", 1, "error[wrong-type]"),
        ("gate --shape sphere radius=1 centre=0,0,0", 1, "did you mean `center`?"),
        ("gate --shape box halfExtents=1,2", 1, "error[bad-vector]"),
        ("gate --shapes [],\"state\":\"off\"", 1, "<--shapes>"),
        ("gate --shapes gone", 1, "--> gone"),
    ] {
        let run = run(&folder, &format!("set --write a.dh-map {words}"));
        assert!(run.status == status && run.err.contains(said), "{words}: {run:?}");
    }
    assert_eq!(folder.map(), MAP);
}

#[test]
fn any_shape_words_are_refused_or_change_only_the_shapes() {
    let keys = ["radius", "center", "halfExtents", "points", "material", "node", "type", "a b", ""];
    let pieces = [
        "1", ".5", "-0", "+1e3", "1e999", "inf", ",", "1,2,3", " ", "=", "\"", "\\", "}]", "//",
        "é",
    ];
    let folder = Folder::new();
    let check = |seed: &u64| {
        let mut dice = fastrand::Rng::with_seed(*seed);
        let mut words = vec!["sphere".to_owned(), "radius=1".to_owned()];
        words.truncate(dice.usize(1..=2));
        for _ in 0..dice.usize(..3) {
            let value = String::from_iter((0..dice.usize(..4)).flat_map(|_| dice.choice(pieces)));
            words.push(format!("{}={value}", dice.choice(keys).unwrap()));
        }
        let start = ["set", "a.dh-map", "gate", "--stdout", "--shape"].into_iter();
        let run = folder.run(&Vec::from_iter(start.chain(words.iter().map(String::as_str))));
        assert!(run.status <= 2 && !run.err.contains("error[syntax]"), "{words:?}: {run:?}");
        if run.status == 0 {
            let mut map = dhmap::Document::parse(&run.out).unwrap();
            map.remove("/objects/0/components/0/shapes").unwrap();
            let old = dhmap::Document::parse(MAP).unwrap();
            assert_eq!(map.get("").unwrap(), old.get("").unwrap(), "{words:?}");
        }
        run.status == 0
    };
    assert!(sample::seeds(40).filter(check).count() > 0);
}
