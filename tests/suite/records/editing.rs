//! What the cases cannot say of the edits of records: the builder, new ids, and a patch of a whole map.

use dhmap::{Code, Edit, Filter, Layout, Map, Patch};
use serde_json::json;

use crate::support::read;

const NESTED: &str = r#"[
  { "$type": "group", "id": "g", "items": [{ "$type": "sound", "id": "s" }, { "$type": "sound" }] }
]"#;

fn warnings(text: &str, patch: &str) -> Vec<(Code, String, usize)> {
    let (mut map, patch) = (Map::parse(text).unwrap(), Patch::parse(patch).unwrap());
    let mut plain = map.document().clone();
    let refusal = map.clone().patch(&patch).err();
    map.set_force(true);
    let changes = map.patch(&patch).unwrap();
    assert_eq!(refusal.map_or(0, |it| it.diagnostics().len()), changes.warnings().len());
    assert_eq!(changes.text_edits(), plain.patch(&patch).unwrap().text_edits());
    assert_eq!(map.text(), plain.text());
    let found = changes.warnings().iter();
    found
        .map(|it| (it.code(), it.owner().unwrap().to_owned(), it.location().unwrap().line()))
        .collect()
}

#[test]
fn every_edit_of_records_is_written_as_it_is_read() {
    let edits = [
        Edit::patch(("w", "p"), r#"[{ "op": "remove", "path": "/a" }]"#.parse().unwrap()),
        Edit::create(&json!({ "$type": "sound", "gain": 0.5 })).unwrap().before("a"),
        Edit::duplicate("a").with_id("b").with_name("c"),
        Edit::delete(Filter::new().with_type("sound").unwrap()),
        Edit::rename("a", "b"),
        Edit::move_after("a", "b"),
        Edit::rename_material_everywhere("a", "b"),
    ];
    assert_eq!(Edit::parse_list(serde_json::to_string(&edits).unwrap()).unwrap(), edits);
}

#[test]
fn what_an_operation_has_no_use_for_is_refused() {
    let mut map = Map::parse(NESTED).unwrap();
    for edit in [
        Edit::delete("s").with_id("a"),
        Edit::disable("s").after("g"),
        Edit::delete("s").with_material("a"),
    ] {
        assert_eq!(map.apply([edit]).unwrap_err().code(), Code::BadEdit);
    }
    assert_eq!(Edit::create(&json!({ "id": "a" })).unwrap_err().code(), Code::MissingField);
    assert_eq!(Edit::create(&[f64::NAN]).unwrap_err().code(), Code::BadNumber);
}

#[test]
fn each_id_of_a_copy_that_is_not_given_is_a_new_uuid() {
    let mut map = Map::parse(NESTED).unwrap();
    map.apply([Edit::duplicate("g"), Edit::duplicate("g").with_id("h")]).unwrap();
    let lengths: Vec<_> =
        map.records().map(|record| record.id().map_or(0, |id| id.len())).collect();
    assert_eq!(lengths, [1, 1, 0, 1, 36, 0, 36, 36, 0]);
    assert_eq!(map.check(), []);
}

#[test]
fn a_rename_follows_the_layout_s_target_key() {
    let text = r#"[{ "$type": "a", "name": "x", "connections": [{ "to": "x", "target": "x" }] }]"#;
    let layout = Layout::parse(r#"{ "targetKey": "to" }"#).unwrap();
    let mut map = Map::parse(text).unwrap().with_layout(layout);
    map.apply([Edit::rename("x", "y")]).unwrap();
    assert_eq!(map.text(), text.replacen("\"x\"", "\"y\"", 2));
}

#[test]
fn a_patch_is_refused_for_each_error_that_it_leaves_or_with_force_warns_of_it() {
    let text = read("examples/harbor.dh-map");
    let broken = |owner: &str, line| vec![(Code::BrokenRecord, owner.to_owned(), line)];
    let copy = r#"{ "op": "copy", "from": "/objects/1", "path": "/objects/2" }"#;
    assert_eq!(warnings(&text, copy), broken("pier", 28));
    let mended =
        format!(r#"[{copy}, {{ "op": "replace", "path": "/objects/2/id", "value": "b-09" }}]"#);
    assert_eq!(warnings(&text, &mended), []);
    assert_eq!(
        warnings(&text, r#"{ "op": "remove", "path": "/objects/3/components/1" }"#),
        broken("gate", 35)
    );
    let path = r#"{ "op": "replace", "path": "/objects/0/children/2/path", "value": "Dock/Lamp" }"#;
    assert_eq!(warnings(&text, path), broken("world", 24));

    let faulty = text.replace("\"radius\": 0.75", "\"radius\": 0");
    assert_eq!(
        warnings(&faulty, r#"{ "op": "move", "from": "/objects/5", "path": "/objects/0" }"#),
        []
    );
    assert_eq!(
        warnings(
            &faulty,
            r#"{ "op": "add", "path": "/objects/5/components/0/state", "value": "off" }"#
        ),
        []
    );
}

#[test]
fn a_forced_edit_says_what_it_broke() {
    let mut map = Map::parse(read("examples/harbor.dh-map")).unwrap().with_force(true);
    let patch = r#"{ "op": "replace", "path": "/size/1", "value": 0 }"#.parse().unwrap();
    let changes = map.apply([Edit::patch("pier", patch)]).unwrap();
    crate::support::snapshot("diagnostics", "broken-record", &changes.warnings()[0].to_string());
}
