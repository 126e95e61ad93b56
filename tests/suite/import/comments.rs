//! The comments that name each shape's source.

use dhmap::import::structured_3d::{Collider, Probe, Response};
use dhmap::import::zero::{Body, Rounding};
use dhmap::import::{Collision, Importer, Terrain};
use dhmap::{Changes, Map};

use super::ground::Ground;
use super::scene::{Project, crate_at};
use super::{changed_lines, written};

fn commenting() -> Importer {
    Importer::new().with_comments(true)
}

/// Each ball has a name and a radius.
fn balls(importer: &Importer, balls: &[(&str, u8)]) -> Collision {
    let ball = |&(name, radius): &(&str, u8)| {
        Body::sphere(radius.into()).with_name(name).with_static(true)
    };
    importer.zero(&balls.iter().map(ball).collect::<Vec<_>>(), Rounding::OuterBox).unwrap()
}

/// Imports twice, and the second time changes nothing.
fn again(text: &str, collision: &Collision) -> (String, Changes) {
    let mut map = Map::parse(text).unwrap();
    let changes = collision.write_to(&mut map).unwrap();
    assert!(collision.write_to(&mut map).unwrap().is_empty(), "{map}");
    (map.text(), changes)
}

/// What follows `"radius": ` on each line that has it.
fn ends(text: &str) -> Vec<&str> {
    text.lines().filter_map(|line| Some(line.split_once("\"radius\": ")?.1)).collect()
}

#[test]
fn each_shape_of_every_format_names_its_source() {
    let scene = crate_at(10, "Dock", 0, 0.0, "") + &crate_at(20, "Gate", 11, 0.0, "m_IsTrigger: 1");
    let ledge = Body::cuboid([1.0, 0.0, 1.0], 0.1).with_name("ledge").with_static(true);
    let probe = Probe::new("ball").with_response("default", Response::Block);
    let mut ground = Ground::hills([2, 1]);
    ground.heights.fill(0);
    let imports = [
        (
            Project::new().import_with(&commenting(), &scene),
            vec!["Dock (BoxCollider)", "Dock/Gate (BoxCollider)"],
        ),
        (commenting().zero(&[Body::mesh(), ledge], Rounding::Exact), vec!["ledge"; 5]),
        (commenting().structured_3d(&[Collider::sphere(1.0)], &probe), vec!["collider 0"]),
        (commenting().vixen(&ground.file(), &Terrain::new()), vec!["tile 0, 0", "tile 1, 0"]),
    ];
    for (collision, sources) in imports {
        let text = written(&collision.unwrap()).text();
        let lines: Vec<_> = text.lines().filter(|line| line.contains("{ \"type\"")).collect();
        assert_eq!(lines.len(), sources.len(), "{text}");
        for (line, source) in lines.into_iter().zip(sources) {
            assert!(line.ends_with(&format!(" // imported from \"{source}\"")), "{line}");
        }
    }
}

#[test]
fn a_later_import_keeps_them_true_and_drops_them_without_a_word() {
    let before = written(&balls(&commenting(), &[("a", 1), ("b", 2), ("c", 3)])).text();
    let (renamed, _) = again(&before, &balls(&commenting(), &[("a", 1), ("x", 2), ("c", 3)]));
    assert_eq!(changed_lines(&before, &renamed).len(), 1);

    let later = [("c", 3), ("new", 9), ("x", 2), ("y", 2)];
    let (text, changes) = again(&before, &balls(&commenting(), &later));
    assert_eq!(text, written(&balls(&commenting(), &later)).text());
    assert_eq!(changes.dropped_comments(), []);
    assert_eq!(again(&before, &balls(&commenting(), &[])).1.dropped_comments(), []);

    let (text, _) = again(&before, &balls(&Importer::new(), &[("new", 9), ("x", 1), ("c", 3)]));
    assert_eq!(ends(&text), ["9 },", "1 }, // imported from \"x\"", "3 } // imported from \"c\""]);
}

#[test]
fn what_people_wrote_stays() {
    let before = written(&balls(&commenting(), &[("a", 1), ("b", 2), ("c", 3), ("d", 4)])).text();
    let before = before
        .replace("imported from \"a\"", "imported from the old map")
        .replace("\"b\"", "\"b\", and too \"big\"")
        .replace("// imported from \"c\"", "/* mine */")
        .replace("\"d\"", "\"d\" // check")
        .replace('\n', "\r\n");
    let (text, changes) =
        again(&before, &balls(&commenting(), &[("w", 1), ("x", 7), ("y", 3), ("z", 4)]));
    assert_eq!(changes.dropped_comments(), []);
    assert_eq!(
        text,
        before.replace("2 }", "7 }").replace("\"b\"", "\"x\"").replace("\"d\"", "\"z\"")
    );

    let (_, changes) = again(&before, &balls(&commenting(), &[("a", 1), ("c", 3), ("d", 4)]));
    let dropped: Vec<_> = changes.dropped_comments().iter().map(|it| it.text()).collect();
    assert_eq!(dropped, ["// imported from \"b\", and too \"big\""]);
}

#[test]
fn a_name_stays_text() {
    let name = "a\"\n}, */ \\ \u{1b}[2J\u{2028}\u{202e}é";
    let text = written(&balls(&commenting(), &[(name, 1)])).text();
    assert_eq!(ends(&text), [r#"1 } // imported from "a\"\n}, *\/ \\ \u001b[2J\u2028\u202eé""#]);
    assert_eq!(
        ends(&again(&text, &balls(&commenting(), &[("b", 1)])).0),
        [r#"1 } // imported from "b""#]
    );
}
