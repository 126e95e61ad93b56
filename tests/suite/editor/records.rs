//! Edits of whole records in an editor, among those of colliders.

use dhmap::diff::Change::{self, Added, Changed, Moved, Removed};
use dhmap::{Address, Code, Edit, Editor, Field, Filter, OwnerKind, Patch, State};
use serde_json::json;

use super::{CRATE, HARBOR, applied, ball, harbor, marked, save};

pub(super) fn put(record: &str, path: &str, value: impl Into<serde_json::Value>) -> Edit {
    let patch = json!({ "op": "add", "path": path, "value": value.into() });
    Edit::patch(record, Patch::parse(patch.to_string()).unwrap())
}

pub(super) fn changes(editor: &Editor) -> Vec<(&str, Option<Change>)> {
    editor.marks().map(|mark| (mark.address().record(), mark.record_change())).collect()
}

#[test]
fn each_edit_is_marked_saved_as_the_writer_would_and_undone_across_the_save() {
    let sound = json!({ "$type": "sound", "id": "s-02", "name": "gulls" });
    let cases = [
        (put("buoy", "/position", json!([1, 2, 3])), vec![("o-02", Some(Changed))]),
        (Edit::create(&sound).unwrap().before("pier"), vec![("s-02", Some(Added))]),
        (Edit::duplicate("quay").with_id("o-04"), vec![("o-04", Some(Added))]),
        (Edit::delete("quay"), vec![("o-01", Some(Removed))]),
        (Edit::delete(Filter::new().with_name("qua*").unwrap()), vec![("o-01", Some(Removed))]),
        (Edit::rename("bell", "gong"), vec![("b-03", Some(Changed)), ("s-01", Some(Changed))]),
        (Edit::move_after("pier", "buoy"), vec![("b-01", Some(Moved))]),
        (
            Edit::rename_material_everywhere("concrete", "stone"),
            vec![("b-02", Some(Changed)), ("o-01", None)],
        ),
    ];
    for (edit, marks) in cases {
        let mut editor = harbor();
        editor.apply([&edit]).unwrap();
        assert_eq!(
            (changes(&editor), editor.text()),
            (marks.clone(), applied(HARBOR, [edit.clone()]))
        );
        save(&mut editor);
        assert_eq!(editor.text(), applied(HARBOR, [edit]));

        let mut undone = editor.undo().unwrap().unwrap();
        undone.sort();
        assert!(undone.iter().map(Address::record).eq(marks.iter().map(|mark| mark.0)));
        assert_eq!(editor.marks().len(), marks.len());
        save(&mut editor);
        assert_eq!(editor.text(), HARBOR);
    }
}

#[test]
fn a_record_is_shown_as_it_is_now() {
    let mut editor = harbor();
    editor.apply([put("bell", "/gain", 2), Edit::delete("pier")]).unwrap();
    assert_eq!(editor.record("bell").unwrap().get("/gain").unwrap(), Some(json!(2)));
    assert_eq!(editor.baseline().record("bell").unwrap().get("/gain").unwrap(), None);
    assert_eq!(editor.records().len() + 1, editor.baseline().records().len());
    assert_eq!(editor.record("pier").unwrap_err().code(), Code::UnknownOwner);
    let kinds = ["bell", "pier"].map(|name| editor.mark(name).unwrap().kind());
    assert_eq!(kinds, [OwnerKind::Other, OwnerKind::Brush]);
}

#[test]
fn a_drag_is_one_step_and_one_that_comes_back_is_none() {
    let drag = |editor: &mut Editor, heights: &[f64]| {
        editor.begin_group();
        for height in heights {
            editor.apply([put("gate", "/position", json!([4, height, 4]))]).unwrap();
        }
        editor.end_group();
    };
    let mut editor = harbor();
    drag(&mut editor, &[2.5, 3.0, 2.0]);
    assert!(!editor.is_modified() && !editor.can_undo());

    drag(&mut editor, &[2.5, 3.25]);
    drag(&mut editor, &[2.5, 2.0]);
    assert!(!editor.is_modified() && save(&mut editor).is_empty());
    assert_eq!(editor.undo().unwrap().unwrap(), [Address::from("b-03")]);
    save(&mut editor);
    assert_eq!(editor.text(), HARBOR.replace("[ 4, 2.00,  4]", "[ 4, 3.25,  4]"));
}

#[test]
fn a_pending_collider_is_copied_deleted_and_brought_back_with_its_record() {
    let edits =
        [Edit::disable("buoy"), Edit::duplicate("buoy").with_id("o-04"), Edit::delete("o-02")];
    let mut editor = harbor();
    edits.iter().for_each(|edit| drop(editor.apply([edit]).unwrap()));
    let state = |editor: &Editor, id: &str| editor.collider(id).unwrap().unwrap().state();
    assert_eq!(state(&editor, "o-04"), State::Off);
    save(&mut editor);
    assert_eq!(editor.text(), applied(HARBOR, edits));
    editor.undo().unwrap();
    assert_eq!(state(&editor, "o-02"), State::Off);
    while editor.undo().unwrap().is_some() {}
    assert_eq!(state(&editor, "o-02"), State::Solid);
    save(&mut editor);
    assert_eq!(editor.text(), HARBOR);
}

#[test]
fn a_collider_that_is_changed_back_around_edits_of_records_writes_nothing() {
    let (mut editor, quay) = (harbor(), harbor().collider("quay").unwrap().unwrap());
    let others = [
        put("quay", "/position", json!([0, 1, 0])),
        Edit::delete("bollard"),
        Edit::move_before("quay", "pier"),
    ];
    editor.apply([Edit::set("quay").with_shapes([ball(1.0)])]).unwrap();
    editor.apply(&others).unwrap();
    assert_eq!(marked(&editor, "quay").unwrap(), [Field::Shapes]);
    editor.apply([Edit::set("quay").with_shapes(quay.shapes().to_vec())]).unwrap();
    save(&mut editor);
    assert_eq!(editor.text(), applied(HARBOR, others));
}

#[test]
fn a_patch_sees_a_pending_collider_and_its_change_is_marked_as_one() {
    let mut editor = harbor();
    let patch =
        Patch::parse(r#"{ "op": "replace", "path": "/components/0/state", "value": "trigger" }"#);
    editor.apply([Edit::disable(CRATE), Edit::patch(CRATE, patch.unwrap())]).unwrap();
    let mark = editor.mark(CRATE).unwrap();
    assert_eq!((mark.after().unwrap().state(), mark.record_change()), (State::Trigger, None));
}

#[test]
fn a_refusal_takes_the_edits_of_records_before_it_back_and_has_no_line() {
    let failing = r#"[{ "op": "remove", "path": "/position" }, { "op": "test", "path": "/name", "value": 1 }]"#;
    for (edit, code) in [
        (Edit::patch("buoy", failing.parse().unwrap()), Code::TestFailed),
        (Edit::rename("buoy", "pier"), Code::NameTaken),
        (Edit::move_after("buoy", "quay"), Code::UnknownOwner),
    ] {
        let mut editor = harbor();
        let error = editor.apply([Edit::disable("quay"), Edit::delete("quay"), edit]).unwrap_err();
        let found = &error.diagnostics()[0];
        assert_eq!((found.code(), found.edit_index(), found.location()), (code, Some(2), None));
        assert!(!editor.is_modified() && !editor.can_undo());
        editor.apply([Edit::rename("buoy", "float")]).unwrap();
        save(&mut editor);
        assert_eq!(editor.text(), applied(HARBOR, [Edit::rename("buoy", "float")]));
    }
}

#[test]
fn warnings_come_with_the_edit_and_dropped_comments_with_the_save() {
    let mut editor = Editor::new(super::map(HARBOR).with_force(true));
    let warnings = editor.apply([Edit::delete("bell"), Edit::delete("bollard")]).unwrap();
    let found: Vec<_> = warnings.iter().map(|found| (found.code(), found.owner())).collect();
    assert_eq!(found, [(Code::UnknownTarget, Some("gate"))]);
    let saved = save(&mut editor);
    let dropped: Vec<_> =
        saved.dropped_comments().iter().map(|it| (it.text(), it.offset())).collect();
    assert_eq!(dropped, [("// by the steps", HARBOR.find("// by the steps").unwrap())]);
}

#[test]
fn a_comment_that_was_moved_before_it_went_is_reported_where_the_file_has_it() {
    let mut editor = harbor();
    editor.apply([Edit::duplicate("buoy").with_id("o-04")]).unwrap();
    editor.apply([Edit::move_before("bollard", "pier")]).unwrap();
    editor.apply([Edit::delete("bollard"), Edit::delete("o-04")]).unwrap();
    let saved = save(&mut editor);
    let dropped: Vec<_> =
        saved.dropped_comments().iter().map(|it| (it.text(), it.offset())).collect();
    assert_eq!(dropped, [("// by the steps", HARBOR.find("// by the steps").unwrap())]);
}

#[test]
fn a_value_outside_any_record_has_no_mark_and_is_saved() {
    let mut editor = harbor();
    editor.apply([Edit::rename_material_everywhere("ice", "snow")]).unwrap();
    assert_eq!((editor.marks().len(), editor.is_modified()), (0, true));
    editor.apply([Edit::set("quay").with_material("snow")]).unwrap();
    save(&mut editor);
    assert_eq!(editor.text().matches("\"snow\"").count(), 2);
}

#[test]
fn a_drag_of_several_records_that_comes_back_is_no_step() {
    let mut editor = harbor();
    editor.begin_group();
    for rise in [0.5, 1.0, 0.0] {
        let heights = [("pier", 0.75 + rise), ("gate", 2.0 + rise)];
        let raise = |(name, height): (&str, f64)| {
            let patch = json!({ "op": "replace", "path": "/position/1", "value": height });
            Edit::patch(name, Patch::parse(patch.to_string()).unwrap())
        };
        editor.apply(heights.map(raise)).unwrap();
        assert_eq!(editor.marks().len(), if rise > 0.0 { 2 } else { 0 });
    }
    editor.end_group();
    assert!(!editor.is_modified() && !editor.can_undo());
}

#[test]
fn a_mark_comes_back_when_a_record_that_took_its_key_is_undone() {
    let text = r#"[{ "$type": "instance", "name": "crane" }]"#;
    let mut editor = Editor::new(super::map(text));
    editor.apply([Edit::disable(("crane", "hook"))]).unwrap();
    let namesake = Edit::create(&json!({ "$type": "object", "id": "crane" })).unwrap();
    editor.apply([namesake.after("crane")]).unwrap();
    editor.undo().unwrap().unwrap();
    let marked: Vec<_> = editor.marks().map(|mark| mark.address().clone()).collect();
    assert_eq!((marked, editor.is_modified()), (vec![("crane", "hook").into()], true));
}
