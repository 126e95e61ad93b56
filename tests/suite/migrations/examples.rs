//! The scripts in `examples/`, and the general edits that they lean on.

#[path = "../../../examples/hulls_to_boxes/script.rs"]
mod hulls_to_boxes;
#[path = "../../../examples/upgrade_collision/script.rs"]
mod upgrade_collision;

use std::path::Path;

use dhmap::migrate::{Migration, ScriptResult};
use dhmap::{Document, Map};

use self::hulls_to_boxes::hulls_to_boxes;
use self::upgrade_collision::upgrade_collision;
use crate::sandbox::Sandbox;
use crate::support::snapshot;

type Script = fn(&mut Map, &Path) -> ScriptResult;

/// The one sample map that the script changes, before and after.
fn migrated(script: Script, name: &str) -> [String; 2] {
    let sandbox = Sandbox::with_sample_maps();
    let before = sandbox.text(name);
    let migration = Migration::new([sandbox.root()]).with_write(true);
    let first = migration.run(script).unwrap();
    assert_eq!(first.to_string(), "1 changed, 1 unchanged, 1 skipped, 0 failed");
    assert_eq!(first.diagnostics(), []);
    let second = migration.run(script).unwrap();
    assert_eq!(second.to_string(), "0 changed, 2 unchanged, 1 skipped, 0 failed");
    assert_eq!(Map::parse(sandbox.text(name)).unwrap().check(), []);
    [before, sandbox.text(name)]
}

fn run(script: Script, text: &str) -> Result<String, String> {
    let mut map = Map::parse(text).unwrap();
    script(&mut map, Path::new("")).map(|()| map.text()).map_err(|error| error.to_string())
}

#[test]
fn a_hull_that_is_a_box_becomes_one_and_no_other_line_changes() {
    let [before, after] = migrated(hulls_to_boxes, "maps/warehouse.dh-map");
    let hull = before.lines().find(|line| line.contains("hull\"")).unwrap().trim_start();
    let cuboid = r#"{ "type": "box", "center": [0.5, 0.4, 1], "halfExtents": [0.5, 0.3, 1] },"#;
    assert_eq!(after, before.replace(hull, cuboid));
}

#[test]
fn a_box_keeps_the_hulls_material_and_a_flat_hull_or_one_short_of_a_corner_stays() {
    let map = |points: &str| {
        let shape = format!(r#"{{ "type": "hull", "points": [{points}], "material": "ice" }}"#);
        let collider = format!(r#"{{ "$type": "dh.collider", "shapes": [{shape}] }}"#);
        format!(r#"{{ "$type": "object", "id": "a", "components": [{collider}] }}"#)
    };
    let floor = "[0, 0, 0], [2, 0, 0], [0, 0, 2], [2, 0, 2]";
    let seven = format!("{floor}, [0, 2, 0], [2, 2, 0], [0, 2, 2]");
    for points in [floor, &seven, ""] {
        assert_eq!(run(hulls_to_boxes, &map(points)), Ok(map(points)));
    }
    let whole = run(hulls_to_boxes, &map(&format!("{seven}, [1, 1, 1], [2, 2, 2]"))).unwrap();
    assert!(whole.contains(r#""center": [1, 1, 1], "halfExtents": [1, 1, 1], "material": "ice""#));
}

#[test]
fn the_older_collision_becomes_a_collider_with_every_comment() {
    let [before, after] = migrated(upgrade_collision, "maps/lighthouse.dh-map");
    snapshot("migrations", "the lighthouse upgraded", &after);
    let lamp = r#"
        { "$type": "dh.trigger" },
        // Starts the keeper's speech.
        { "$type": "dh.collider", "state": "trigger" }  // once a visit
      ]"#;
    assert!(after.contains(lamp));
    assert_eq!(after.matches("//").count(), before.matches("//").count());
    let crlf = |text: &str| text.replace('\n', "\r\n");
    assert_eq!(run(upgrade_collision, &crlf(&before)), Ok(crlf(&after)));
}

#[test]
fn a_collision_that_cannot_be_upgraded_is_refused() {
    let brush =
        |members: &str| run(upgrade_collision, &format!(r#"{{ "$type": "boxBrush", {members} }}"#));
    let both = brush(r#""collision": {}, "components": [{ "$type": "dh.collider" }]"#);
    assert!(both.unwrap_err().contains("has both"));
    assert!(brush(r#""collision": { "bounce": 1 }"#).unwrap_err().starts_with("/collision/bounce"));
    assert!(brush(r#""collision": true"#).unwrap_err().contains("is not an object"));
}

#[test]
fn the_comment_lines_directly_above_a_value_move_with_it() {
    #[rustfmt::skip]
    let cases = [
        // The previous item's comment stays, and so does a heading above a blank line.
        ("[\n  0, // zero\n  // head\n\n  // a\n  /* b */ // c\n  1, // d\n  2\n]", "/1", "/-",
         "[\n  0, // zero\n  // head\n\n  2,\n  // a\n  /* b */ // c\n  1 // d\n]"),
        ("[\n  // zero\n  0,\n  // one\n  1\n]", "/1", "/0", "[\n  // one\n  1,\n  // zero\n  0\n]"),
        ("[ 0\n// one\n, 1\n, 2\n]", "/1", "/-", "[ 0\n, 2\n// one\n, 1\n]"),
        ("{\n  // a\n  \"a\": 1,\n  \"b\": [2, 3]\n}", "/a", "/b/1", "{\n  \"b\": [2,\n    // a\n    1, 3]\n}"),
        ("{\n  // a\n  \"a\": 1,\n  \"b\": 2\n}", "/a", "/b", "{\n  // a\n  \"b\": 1\n}"),
        // What stays where it is keeps its bytes.
        ("{\n// a\n  \"a\": 1\n}", "/a", "/b", "{\n// a\n  \"b\": 1\n}"),
        ("[\n// a\n  1\n]", "/0", "/-", "[\n// a\n  1\n]"),
    ];
    for (before, from, to, after) in cases {
        let mut document = Document::parse(before).unwrap();
        assert_eq!(document.move_with_comments(from, to).unwrap().dropped_comments(), []);
        assert_eq!(document.text(), after);
    }
    let text = "[\n  // a\n  1\n]";
    let mut document = Document::parse(text).unwrap();
    assert!(document.move_with_comments("/0", "/nowhere").is_err());
    assert_eq!(document.text(), text);
    assert_eq!(document.move_with_comments("/0", "").unwrap().dropped_comments()[0].text(), "// a");
}

#[test]
fn any_such_move_means_what_a_plain_one_does_and_loses_no_more_comments() {
    let text = "{ // 0\n  // 1\n  \"a\": [ /* 2 */ 1, 2\n    // 3\n    , 3 // 4\n    /* 5\n */\n  ],\n\n  \
                // 6\r\n  /* 7 */ \"b\": { // 8\n    // 9\n    \"c\": [] }, \"d\": {},\n  // 10\n  \"e\": [\n\t// 11\n\t4,\n] }";
    let places =
        "/a /a/0 /a/2 /a/3 /a/- /b /b/c /b/c/- /b/x /d /d/x /e /e/0 /e/1 /e/- /x".split(' ');
    let pairs = places.clone().flat_map(|from| places.clone().map(move |to| (from, to)));
    let mut moved = 0;
    for (from, to) in pairs {
        let [mut plain, mut carried] = [text; 2].map(|text| Document::parse(text).unwrap());
        let outcomes = [plain.move_value(from, to), carried.move_with_comments(from, to)];
        let [expected, found] = outcomes.map(|outcome| outcome.map_err(|error| error.code()));
        assert_eq!(found.as_ref().err(), expected.as_ref().err(), "{from} to {to}");
        let reopened = Document::parse(carried.text()).unwrap();
        assert_eq!(reopened.get("").unwrap(), plain.get("").unwrap(), "{from} to {to}");
        let Ok(changes) = found else { continue };
        let dropped = changes.dropped_comments().len();
        assert!(dropped <= expected.unwrap().dropped_comments().len(), "{from} to {to}");
        let kept = carried.text().matches("//").count() + carried.text().matches("/*").count();
        assert_eq!(kept + dropped, 12, "{from} to {to}");
        moved += 1;
    }
    assert!(moved > 100);
}

#[test]
fn a_member_goes_in_at_its_index_unless_it_is_there() {
    let mut document = Document::parse("{\n  // b\n  \"b\": 2\n}").unwrap();
    for (pointer, index, value) in [("/a", 0, 1), ("/d", 9, 4), ("/c", 2, 3), ("/b", 0, 5)] {
        document.insert_member(pointer, index, &value).unwrap();
    }
    assert_eq!(document.text(), "{\n  \"a\": 1,\n  // b\n  \"b\": 5,\n  \"c\": 3,\n  \"d\": 4\n}");
}
