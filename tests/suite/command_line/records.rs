//! `list`, `get`, and what `check` says of the records around the colliders.

use serde_json::json;

use super::Folder;
use crate::support::{read, snapshot};

fn harbor() -> Folder {
    Folder::new().with("harbor.dh-map", &read("examples/harbor.dh-map"))
}

#[test]
fn list_has_every_record_with_its_line_and_pointer() {
    snapshot(
        "command-line",
        "list the example",
        &harbor().run(&["list", "harbor.dh-map"]).transcript(),
    );
    let map = "\u{feff}{ \"$type\": \"level\", \"a/b\": [\r\n\r{ \"$type\": \"sound\", \"id\": \"s\", \"name\": \"é\" }] }";
    let listed =
        |filter| Folder::new().feed(map, &["list", "-", "--where", filter, "--json"]).json();
    let root = json!({ "type": "level", "id": null, "name": null, "line": 1, "pointer": "" });
    let sound = json!({ "type": "sound", "id": "s", "name": "é", "line": 3, "pointer": "/a~1b/0" });
    assert_eq!(listed("{}"), json!({ "records": [root, sound], "diagnostics": [] }));
    assert_eq!(listed(r#"{ "type": "s*" }"#), json!({ "records": [sound], "diagnostics": [] }));
    assert_eq!(listed(r#"{ "kind": "brush" }"#), json!({ "records": [], "diagnostics": [] }));
}

#[test]
fn get_prints_plain_json_or_the_files_own_spelling() {
    let got = |words: &str| {
        let run = harbor()
            .run(&format!("get harbor.dh-map {words}").split_whitespace().collect::<Vec<_>>());
        assert_eq!((run.status, &*run.err), (0, ""));
        run.out
    };
    assert_eq!(got("/materials/ice"), "\"materials/ice.dh-mat\"\n");
    assert_eq!(got("/size --owner B-01"), "[3, 0.5, 10]\n");
    assert_eq!(got("/size --owner pier --raw"), "[3, 0.50, 10]\n");
    assert_eq!(got("/enabled --owner world --part Dock/Lamp"), "false\n");
    assert!(got("--owner bollard --raw").contains("// by the steps"));
    let whole = dhmap::Document::parse(read("examples/harbor.dh-map")).unwrap().get("").unwrap();
    let plain: serde_json::Value = serde_json::from_str(&got("")).unwrap();
    assert_eq!(plain["materials"], whole.unwrap()["materials"]);

    let exact = Folder::new()
        .feed("[123456789012345678901234567890, /* c */ \"\u{202e}\",]", &["get", "-"]);
    assert_eq!(exact.out, "[123456789012345678901234567890, \"\\u202e\"]\n");
}

#[test]
fn get_says_why_there_is_no_value() {
    for (words, status, said) in [
        ("/postion --owner pier", 1, "did you mean `position`?"),
        ("a~ --owner pier", 1, "error[bad-pointer]"),
        ("--owner peir", 1, "did you mean `pier`?"),
        ("--owner pier --part a", 1, "has no parts"),
        ("--owner world --part a", 1, "the part `a` has no override"),
        ("--part a", 2, "--owner"),
        ("--raw --json", 2, "`--raw`"),
    ] {
        let run =
            harbor().run(&format!("get harbor.dh-map {words}").split(' ').collect::<Vec<_>>());
        assert!(run.status == status && run.out.is_empty() && run.err.contains(said), "{run:?}");
    }
    let twice = Folder::new().feed(r#"[{ "a": 1, "a": 2 }]"#, &["get", "-"]);
    assert!(twice.status == 1 && twice.err.contains("error[repeated-key]"), "{twice:?}");
}

const TARGETED: &str = r#"{ "$type": "world", "name": "w", "children": [{ "node": "Dock" }] }"#;

#[test]
fn each_warning_about_a_record_has_a_snapshot_and_passes() {
    let brush = |more: &str| {
        format!(
            "{{ \"materials\": {{ \"wood\": 1 }}, \"objects\": [\n  {{ \"$type\": \"boxBrush\", \"name\": \"gate\", {more},\n    \"size\": [1, 1, 1] }}\n] }}"
        )
    };
    for (code, map) in [
        ("near-miss", brush(r#""components": [{ "$type": "dh.colider" }]"#)),
        ("unknown-brush-material", brush(r#""material": "wod""#)),
        ("bad-transform", brush(r#""position": [1, 2]"#)),
        ("unknown-target", brush(r#""connections": [{ "target": "gaet" }]"#)),
        ("missing-part-key", TARGETED.to_owned()),
    ] {
        let run = Folder::new().with("a.dh-map", &map).run(&["check", "a.dh-map"]);
        assert_eq!((run.status, run.err.matches(&format!("warning[{code}]")).count()), (0, 1));
        snapshot("diagnostics", code, &run.err);
    }
}

#[test]
fn show_says_why_it_sees_no_parts() {
    let run = Folder::new().feed(TARGETED, &["show", "-"]);
    assert!(run.status == 0 && run.err.contains("set the layout's `partKey`"), "{run:?}");
}
