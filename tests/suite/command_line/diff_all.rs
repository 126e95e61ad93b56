//! `dhmap diff` of everything, in files and in folders.

use serde_json::{Value, json};

use super::{Folder, MAP, disabled};

/// The lines printed for two texts.
fn told(old: impl ToString, new: impl ToString) -> Vec<String> {
    let folder = Folder::new().with("old", &old.to_string()).with("new", &new.to_string());
    let run = folder.run(&["diff", "--exit-code", "old", "new"]);
    assert_eq!(run.status, i32::from(!run.out.is_empty()), "{run:?}");
    run.out.lines().map(String::from).collect()
}

fn sounds(names: &str) -> Value {
    names.chars().map(|name| json!({ "$type": "sound", "id": name })).collect()
}

#[test]
fn spelling_and_the_order_of_members_do_not_count() {
    let old = r#"[{ "$type": "a", "v": [1.0, 2], "s": "\u0061", "in": [{ "$type": "b" }, { "$type": "b" }] }]"#;
    let new = "\u{feff}[ \r\n{\"in\":[{\"$type\":\"b\"},{\"$type\":\"b\"}],\"s\":\"a\",\"v\":[1,2e0],\"$type\":\"a\"},]";
    assert_eq!([told(old, new), told(old, old)], [[""; 0]; 2]);
}

#[test]
fn a_comment_is_told_with_what_it_belongs_to() {
    let old = "// head\n[\n  // ---- a ----\n  { \"$type\": \"s\", \"id\": \"a\", \"at\": [1, 2 /* up */] }, // bell\n  {\n    // soft\n    \"gain\": 1\n  }\n]";
    let new = old
        .replace("head", "top")
        .replace("-- a", "-- b")
        .replace(" /* up */", "")
        .replace("bell", "gong")
        .replace("1\n", "1 // loud\n");
    let lines = [
        "(the map)",
        r#"  comment: "// head" -> "// top""#,
        r#"  + comment at [1].gain: "// loud""#,
        r#"  comment: "// ---- a ----" -> "// ---- b ----""#,
        "a (s)",
        r#"  comment: "// bell" -> "// gong""#,
        r#"  - comment at at: "/* up */""#,
    ];
    assert_eq!(told(old, new), lines);
    assert_eq!(told(old, old.replace("  ", "\t").replace('\n', "\r\n")), [""; 0]);
}

#[test]
fn a_renamed_key_has_moved() {
    let slot = |grip| json!({ "file": "w", "sound": "knock", "grip": grip });
    let lines = told(json!({ "wood": slot(1) }), json!({ "oak": slot(2) }));
    assert_eq!(lines, ["(the map)", "  oak: moved: wood -> oak", "  oak.grip: 1 -> 2"]);
}

#[test]
fn only_the_record_that_moved_has_moved() {
    assert_eq!(told(sounds("abcd"), sounds("bcda")), ["a (sound)  moved: /0 -> /3"]);
    let replaced = [
        "a (sound)  removed from /0",
        r#"  - { "$type": "sound", "id": "a" }"#,
        "x (sound)  added at /0",
        r#"  + { "$type": "sound", "id": "x" }"#,
    ];
    assert_eq!(told(sounds("abc"), sounds("xbc")), replaced);
}

#[test]
fn a_record_is_followed_into_another_and_through_a_change() {
    let group = |items| json!({ "$type": "group", "name": "g", "items": items });
    let louder = json!({ "$type": "sound", "id": "A", "gain": 2 });
    let lines = told(
        json!([sounds("a")[0], group(sounds("b"))]),
        json!([group(json!([sounds("b")[0], louder]))]),
    );
    assert_eq!(lines, ["A (sound)  moved: /0 -> /0/items/1", r#"  id: "a" -> "A""#, "  + gain: 2"]);
}

#[test]
fn items_inside_a_record_are_known_by_path_type_or_meaning() {
    let world = |children| json!({ "$type": "world", "children": children });
    let part = |path, on| json!({ "path": path, "enabled": on });
    let old = world(json!([part("a", true), part("b", true), part("c", true)]));
    let new = world(json!([part("b", true), part("c", true), part("a", false)]));
    assert_eq!(
        told(old, new),
        ["(world)", "  children[a]: moved: 0 -> 2", "  children[a].enabled: true -> false"]
    );
    let (old, new) = (
        json!({ "row": [1, 2, 3, 4, 5], "tags": ["a", "b"] }),
        json!({ "row": [2, 2, 3, 4, 1], "tags": ["b"] }),
    );
    assert_eq!(
        told(old, new),
        ["(the map)", "  row[0]: 1 -> 2", "  row[4]: 5 -> 1", r#"  - tags[0]: "a""#]
    );
}

#[test]
fn what_has_no_one_meaning_is_still_compared() {
    let lines = told(r#"{ "a": 1, "a": 2, "b": 1e999 }"#, r#"{ "a": 1, "a": 3, "b": 1 }"#);
    assert_eq!(lines, ["(the map)", "  a: 2 -> 3", r#"  b: "1e999" -> 1"#]);
    assert_eq!(told("1", "[]"), ["(the map)", "  1 -> []"]);
}

#[test]
fn json_has_pointers_and_values() {
    let old = json!([sounds("a")[0], { "$type": "boxBrush", "name": "b", "a/b": [1, 1, 1] }]);
    let new = json!([{ "$type": "boxBrush", "name": "b", "a/b": [1, 2, 1] }]);
    let folder = Folder::new().with("old", &old.to_string()).with("new", &new.to_string());
    let json = folder.run(&["diff", "--all", "old", "new", "--json"]).json();
    let field = json!({ "change": "changed", "label": "a/b", "comment": false, "oldPointer": "/a~1b", "newPointer": "/a~1b", "before": [1, 1, 1], "after": [1, 2, 1] });
    let brush = json!({ "change": "changed", "type": "boxBrush", "id": null, "name": "b", "oldPointer": "/1", "newPointer": "/0", "fields": [field] });
    assert_eq!(
        (&json["files"][0]["path"], &json["files"][0]["records"][1]),
        (&json!("new"), &brush)
    );
    assert_eq!(json["files"][0]["records"][0]["fields"][0]["before"], old[0]);
}

#[test]
fn folders_are_compared_map_by_map_and_an_unreadable_one_stops_no_other() {
    let files = [
        ("old/in/a.dh-map", MAP),
        ("new/in/a.dh-map", &MAP.replace("[2, 4, 1]", "[2, 5, 1]")),
        ("old/b.dh-map", MAP),
        ("new/c.dh-map", MAP),
        ("old/d.dh-map", MAP),
        ("new/d.dh-map", MAP),
        ("new/notes.json", "{}"),
    ];
    let folder = files.iter().fold(Folder::new(), |folder, (name, text)| folder.with(name, text));
    let run = folder.run(&["diff", "--all", "old", "new"]);
    let lone = "== b.dh-map: only in old\n== c.dh-map: only in new\n";
    let grown = "== in/a.dh-map\ngate (boxBrush b1)\n  size: [2, 4, 1] -> [2, 5, 1]\n";
    assert_eq!((run.status, run.out.replace('\\', "/")), (0, [lone, grown].concat()));

    let folder = folder.with("new/d.dh-map", &disabled());
    let colliders =
        "== d.dh-map\ngate (brush b1)\n  state: trigger -> off\n  wasTrigger: false -> true\n";
    assert_eq!(folder.run(&["diff", "--colliders", "old", "new"]).out, [lone, colliders].concat());

    let run = folder.with("new/d.dh-map", "{").run(&["diff", "--all", "old", "new", "--json"]);
    let changes: Vec<_> =
        run.json()["files"].as_array().unwrap().iter().map(|it| it["change"].clone()).collect();
    assert_eq!(changes, ["removed", "added", "changed"]);
    assert_eq!((run.status, &run.json()["diagnostics"][0]["code"]), (1, &json!("cut-off")));
}
