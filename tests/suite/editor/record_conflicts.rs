//! A file that changes while edits of records are pending, or in the history.

use dhmap::diff::Change::{Added, Changed, Moved, Removed};
use dhmap::editor::Side;
use dhmap::{Code, Edit, Editor, State};
use serde_json::json;

use super::records::{changes, put};
use super::{HARBOR, applied, harbor, map, save};

fn pulled(ours: impl IntoIterator<Item = Edit>, theirs: &str) -> Editor {
    let mut editor = harbor();
    ours.into_iter().for_each(|edit| drop(editor.apply([edit]).unwrap()));
    assert!(editor.reload(theirs).unwrap());
    editor
}

fn raised(height: i32) -> Edit {
    put("buoy", "/position", json!([-3, height, 12]))
}

#[test]
fn edits_of_records_survive_a_pull_and_are_undone_after_it() {
    let ours = [
        raised(1),
        Edit::disable("steps"),
        Edit::duplicate("steps").with_id("b-04").with_name("stairs"),
        Edit::set("stairs").with_state(State::Trigger),
        Edit::delete("bollard"),
        Edit::move_before("bell", "quay"),
    ];
    let theirs =
        applied(HARBOR, [put("buoy", "/tag", 1), put("bell", "/gain", 2), Edit::delete("pier")]);
    let mut editor = pulled(ours.clone(), &theirs);
    let marks = [
        ("b-02", None),
        ("b-04", Some(Added)),
        ("o-02", Some(Changed)),
        ("o-03", Some(Removed)),
        ("s-01", Some(Moved)),
    ];
    assert_eq!((changes(&editor), editor.conflicts().len()), (marks.to_vec(), 0));
    save(&mut editor);
    assert_eq!(editor.text(), applied(&theirs, ours.clone()));

    while editor.undo().unwrap().is_some() {}
    save(&mut editor);
    assert_eq!(editor.text(), theirs);
    while editor.redo().unwrap().is_some() {}
    save(&mut editor);
    assert_eq!(editor.text(), applied(&theirs, ours));
}

#[test]
fn a_value_changed_both_ways_is_a_conflict_that_either_side_wins() {
    let theirs = applied(HARBOR, [raised(2)]);
    for (side, height) in [(Side::Ours, 1), (Side::Theirs, 2)] {
        let mut editor = pulled([raised(1), Edit::rename("buoy", "float")], &theirs);
        let conflict = editor.conflicts().next().unwrap();
        let values = json!([conflict.pointer(), conflict.ours(), conflict.theirs()]);
        assert_eq!(values, json!(["/objects/5/position", [-3, 1, 12], [-3, 2, 12]]));
        assert_eq!(conflict.address().record(), "o-02");
        assert_eq!(editor.record("float").unwrap().get("/position/1").unwrap(), Some(json!(2)));
        assert_eq!(editor.save().unwrap_err().code(), Code::Conflict);
        assert_eq!(editor.apply([Edit::delete("float")]).unwrap_err().code(), Code::Conflict);
        editor.settle("float", side).unwrap();
        save(&mut editor);
        assert_eq!(editor.text(), applied(HARBOR, [raised(height), Edit::rename("buoy", "float")]));
    }
}

#[test]
fn a_record_deleted_on_one_side_and_changed_on_the_other_is_settled_whole() {
    let changed = vec![raised(1), Edit::disable("buoy")];
    let deleted = vec![Edit::delete("buoy")];
    for [ours, theirs] in [[&changed, &deleted], [&deleted, &changed]] {
        for (side, winner) in [(Side::Ours, ours), (Side::Theirs, theirs)] {
            let mut editor = pulled(ours.clone(), &applied(HARBOR, theirs.clone()));
            let causes: Vec<_> = editor.conflicts().map(|it| it.cause().code()).collect();
            assert_eq!(causes, [Code::Conflict]);
            editor.settle("buoy", side).unwrap();
            save(&mut editor);
            assert_eq!(editor.text(), applied(HARBOR, winner.clone()));
        }
    }
}

#[test]
fn a_conflict_of_records_follows_the_file_and_ends_when_their_change_does() {
    let mut editor = pulled([raised(1)], &applied(HARBOR, [raised(2)]));
    editor.reload(applied(HARBOR, [raised(3)])).unwrap();
    assert_eq!(editor.conflicts().len(), 1);
    editor.reload(HARBOR).unwrap();
    save(&mut editor);
    assert_eq!(editor.text(), applied(HARBOR, [raised(1)]));
}

#[test]
fn an_undo_of_records_never_takes_back_their_work() {
    let mut editor = harbor();
    editor.apply([raised(1), Edit::rename("bollard", "post")]).unwrap();
    save(&mut editor);
    editor.reload(applied(&editor.text(), [raised(2)])).unwrap();
    editor.undo().unwrap();
    save(&mut editor);
    assert_eq!(editor.text(), applied(HARBOR, [raised(2)]));
}

#[test]
fn a_slot_that_we_renamed_is_known_to_our_colliders_after_a_pull() {
    let ours = [
        Edit::rename_material_everywhere("iron", "steel"),
        Edit::set("buoy").with_material("steel"),
    ];
    let theirs = applied(HARBOR, [raised(2)]);
    let mut editor = pulled(ours.clone(), &theirs);
    save(&mut editor);
    assert_eq!(editor.text(), applied(&theirs, ours));
}

#[test]
fn a_comment_that_we_dropped_before_a_pull_is_reported_by_the_save() {
    let theirs = applied(HARBOR, [Edit::delete("pier")]);
    let mut editor = pulled([Edit::delete("bollard")], &theirs);
    let saved = save(&mut editor);
    let dropped = saved.dropped_comments().iter().map(|it| (it.text(), Some(it.offset())));
    assert!(dropped.eq([("// by the steps", theirs.find("// by the steps"))]));
}

#[test]
fn saved_edits_of_records_are_undone_with_their_comments_after_several_pulls() {
    let ours = [
        Edit::duplicate("quay").with_id("o-04"),
        Edit::remove("o-04"),
        Edit::delete("bollard"),
        Edit::rename("bell", "gong"),
    ];
    let theirs = [1, 2, 3, 4].map(|turn| put("pier", &format!("/tag{turn}"), turn));
    let mut editor = harbor();
    for (ours, theirs) in ours.iter().zip(&theirs) {
        editor.apply([ours]).unwrap();
        save(&mut editor);
        editor.reload(applied(&editor.text(), [theirs.clone()])).unwrap();
    }
    while editor.undo().unwrap().is_some() {}
    save(&mut editor);
    assert_eq!(editor.text(), applied(HARBOR, theirs));
}

#[test]
fn clashes_of_one_record_in_two_pulls_are_both_kept() {
    let ours = [raised(1), Edit::rename("buoy", "float")];
    let mut editor = pulled(ours.clone(), &applied(HARBOR, [raised(2)]));
    editor.reload(applied(HARBOR, [raised(2), Edit::rename("buoy", "mine")])).unwrap();
    assert_eq!(editor.conflicts().len(), 2);
    editor.settle("o-02", Side::Ours).unwrap();
    save(&mut editor);
    assert_eq!(editor.text(), applied(HARBOR, ours));
}

#[test]
fn a_conflict_that_ends_brings_back_nothing_that_was_undone_or_given_up() {
    let ours = [raised(1), put("bell", "/gain", 1), Edit::delete("bollard")];
    let mut editor = pulled(ours, &applied(HARBOR, [raised(2), put("bell", "/gain", 2)]));
    editor.settle("bell", Side::Theirs).unwrap();
    editor.undo().unwrap();
    editor.reload(HARBOR).unwrap();
    save(&mut editor);
    assert_eq!(editor.text(), applied(HARBOR, [raised(1)]));
}

#[test]
fn a_record_that_they_give_an_id_is_marked_by_it() {
    let mut editor = Editor::new(map(&HARBOR.replace(r#""id": "o-02", "#, "")));
    editor.apply([raised(1)]).unwrap();
    editor.reload(HARBOR).unwrap();
    assert_eq!(changes(&editor), [("o-02", Some(Changed))]);
    assert!(editor.undo().unwrap().unwrap().contains(&"o-02".into()) && !editor.is_modified());
    editor.redo().unwrap();
    assert_eq!(changes(&editor), [("o-02", Some(Changed))]);
}

#[test]
fn a_pull_in_the_middle_of_a_drag_leaves_it_one_step() {
    let (mut editor, theirs) = (harbor(), applied(HARBOR, [Edit::delete("pier")]));
    editor.begin_group();
    editor.apply([raised(1)]).unwrap();
    editor.reload(&theirs).unwrap();
    editor.apply([raised(2)]).unwrap();
    editor.apply([raised(3)]).unwrap();
    editor.end_group();
    save(&mut editor);
    assert_eq!(editor.text(), applied(&theirs, [raised(3)]));
    editor.undo().unwrap();
    save(&mut editor);
    assert_eq!((editor.text(), editor.can_undo()), (theirs, false));
}

#[test]
fn undoing_a_deletion_that_lost_a_conflict_leaves_their_collider_whole() {
    let text = |radius: u8| {
        let shapes = json!([{ "type": "sphere", "radius": radius }]);
        let collider = json!({ "$type": "dh.collider", "state": "off", "shapes": shapes });
        let part = json!({ "path": "door", "components": [collider] });
        json!([{ "$type": "instance", "id": "hut", "children": [part] }]).to_string()
    };
    let mut editor = Editor::new(map(&text(1)));
    editor.apply([Edit::delete(("hut", "door"))]).unwrap();
    editor.reload(text(2)).unwrap();
    editor.settle(("hut", "door"), Side::Theirs).unwrap();
    while editor.undo().unwrap().is_some() {}
    assert_eq!(editor.marks().len(), 0);
    save(&mut editor);
    assert_eq!(editor.text(), text(2));
}

#[test]
fn a_comment_that_a_redo_takes_again_after_a_pull_is_reported_again() {
    let mut editor = harbor();
    editor.apply([Edit::delete("gate")]).unwrap();
    let texts = |saved: dhmap::editor::Saved| {
        Vec::from_iter(saved.dropped_comments().iter().map(|it| it.text().to_owned()))
    };
    let dropped = texts(save(&mut editor));
    assert!(dropped.contains(&"// rings the harbor master's bell".to_owned()));

    editor.reload(applied(&editor.text(), [raised(2)])).unwrap();
    editor.undo().unwrap().unwrap();
    assert!(texts(save(&mut editor)).is_empty());
    editor.redo().unwrap().unwrap();
    assert_eq!(texts(save(&mut editor)), dropped);
}

#[test]
fn undoing_a_settlement_reports_the_comment_that_it_had_brought_back() {
    let text = "[\n  { \"$type\": \"object\", \"id\": \"o\" }, // kept\n  1\n]";
    let mut editor = dhmap::Editor::new(super::map(text));
    editor.apply([put("o", "/tag", 1)]).unwrap();
    editor.reload("[\n  1\n]").unwrap();
    editor.settle("o", Side::Ours).unwrap();
    save(&mut editor);
    editor.undo().unwrap().unwrap();
    let saved = save(&mut editor);
    assert_eq!(Vec::from_iter(saved.dropped_comments().iter().map(|it| it.text())), ["// kept"]);
}

#[test]
fn a_pull_keeps_a_collider_whose_id_the_saved_file_has_twice() {
    let text = r#"[{ "$type": "boxBrush", "id": "b", "name": "gate" },
        { "$type": "object", "name": "o" }]"#;
    let mut editor = dhmap::Editor::new(super::map(text).with_force(true));
    editor.apply([Edit::disable("b")]).unwrap();
    editor.begin_group();
    save(&mut editor);
    editor.apply([put("o", "/id", "b"), put("gate", "/tag", 1)]).unwrap();
    save(&mut editor);
    editor.reload(editor.text() + "// pulled\n").unwrap();
    editor.undo().unwrap();
    let before = editor.collider("b").unwrap();
    editor.reload(editor.baseline().text() + "// pulled").unwrap();
    assert_eq!(editor.collider("b").unwrap(), before);
}

#[test]
fn an_undo_after_a_pull_keeps_a_pending_collider_among_lines_that_repeat() {
    let text = r#"[
  { "$type": "object", "id": "o" },
  { "$type": "world", "id": "w", "children": [
    { "path": "p", "components": [{ "$type": "dh.collider", "state": "off" }] }, // p
  ] },
  { "$type": "instance", "name": "v" },
  { "$type": "boxBrush", "name": "b" },
  {
    "$type": "object",
    "name": "last"
  }
]
"#;
    let mut editor = dhmap::Editor::new(super::map(text));
    editor.apply([put("o", "/tag", 1), Edit::duplicate("w").with_id("x")]).unwrap();
    editor.apply([Edit::enable(("w", "p"))]).unwrap();
    let enabled = editor.collider(("w", "p")).unwrap();
    editor.apply([Edit::duplicate("last").with_id("y")]).unwrap();
    editor.reload(text.to_owned() + "// pulled").unwrap();
    editor.undo().unwrap().unwrap();
    assert_eq!(editor.collider(("w", "p")).unwrap(), enabled);
}
