//! The JSON forms that the bindings hand on. A member may be added, and none may go.

use dhmap::{Edit, Editor, Map};
use serde_json::{Value, json};

const GATE: &str = r#"[{ "$type": "boxBrush", "id": "b1", "name": "gate", "components": [
  { "$type": "dh.collider", "state": "trigger" } // rings
] }]"#;

fn collider(state: &str, was_trigger: bool) -> Value {
    json!({ "state": state, "wasTrigger": was_trigger, "material": null, "shapes": [{ "type": "auto" }] })
}

#[test]
fn a_record_and_an_owner_say_which_they_are() {
    let map = Map::parse(GATE).unwrap();
    assert_eq!(
        json!(map.record("gate").unwrap()),
        json!({ "type": "boxBrush", "id": "b1", "name": "gate", "pointer": "/0", "start": 1, "end": GATE.len() - 1 })
    );
    assert_eq!(
        json!(map.owner("gate").unwrap()),
        json!({ "address": { "owner": "b1", "part": null }, "kind": "brush", "id": "b1", "name": "gate", "part": null, "pointer": "/0" })
    );
}

#[test]
fn changes_have_the_members_of_the_command_line() {
    let mut map = Map::parse("[1, [ // one\n2]]").unwrap();
    assert_eq!(
        json!(map.document_mut().remove("/1").unwrap()),
        json!({ "textEdits": [{ "start": 2, "end": 15, "text": "" }], "droppedComments": ["// one"], "warnings": [] })
    );
}

#[test]
fn a_diff_has_both_colliders() {
    let new = GATE.replace("trigger", "off").replace("] }]", r#"] }, { "$type": "sound" }]"#);
    let owner = json!({
        "address": { "owner": "b1", "part": null }, "kind": "brush", "name": "gate", "fields": ["state"],
        "before": collider("trigger", false), "after": collider("off", false),
    });
    assert_eq!(
        json!(Map::parse(GATE).unwrap().diff(&Map::parse(new).unwrap())),
        json!({
            "owners": [owner], "onlyInOld": [], "onlyInNew": [{ "type": "sound", "id": null, "name": null }],
            "unreadInOld": [], "unreadInNew": [],
        })
    );
}

#[test]
fn a_save_has_its_edits_by_offset_and_by_line() {
    let mut editor = Editor::new(Map::parse(GATE).unwrap());
    editor.apply([Edit::set("gate").with_state(dhmap::State::Off)]).unwrap();
    let start = GATE.find("trigger").unwrap();
    let line_edit = json!({ "start": { "line": 1, "column": 38 }, "end": { "line": 1, "column": 45 }, "text": "off" });
    assert_eq!(
        json!(editor.save().unwrap()),
        json!({
            "textEdits": [{ "start": start, "end": start + 7, "text": "off" }], "lineEdits": [line_edit],
            "droppedComments": [], "wasRefreshed": false,
        })
    );
}

#[test]
fn a_conflict_of_an_editor_is_that_of_a_merge() {
    let mut editor = Editor::new(Map::parse(GATE).unwrap());
    editor.apply([Edit::disable("gate")]).unwrap();
    editor.reload(GATE.replace("trigger", "solid")).unwrap();
    let conflict = editor.conflicts().next().unwrap();
    let form = json!(conflict);
    assert_eq!(
        json!([form["address"], form["kind"], form["base"], form["ours"], form["theirs"]]),
        json!([
            { "owner": "b1", "part": null }, "value",
            { "state": "trigger" }, { "state": "off", "wasTrigger": true }, { "state": "solid" },
        ])
    );
}
