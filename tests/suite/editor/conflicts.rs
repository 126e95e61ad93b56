//! A file that changes while edits are pending.

use dhmap::editor::{Conflict, Side};
use dhmap::merge::ConflictKind;
use dhmap::{Code, Edit, Editor, Field, State};
use serde_json::json;

use super::{CRATE, HARBOR, ROPE, applied, ball, harbor, map, marked, save, stated};

fn pulled(ours: impl IntoIterator<Item = Edit>, theirs: &str) -> Editor {
    let mut editor = harbor();
    editor.apply(ours).unwrap();
    assert!(editor.reload(theirs).unwrap());
    editor
}

fn only_conflict(editor: &Editor) -> &Conflict {
    assert_eq!(editor.conflicts().len(), 1);
    editor.conflicts().next().unwrap()
}

fn sides(conflict: &Conflict) -> serde_json::Value {
    json!([conflict.base(), conflict.ours(), conflict.theirs()])
}

fn quay_in(slot: &str) -> Edit {
    Edit::set("quay").with_material(slot)
}

#[test]
fn changes_to_different_owners_or_fields_both_survive() {
    let ours = [Edit::disable("quay"), Edit::disable(CRATE), Edit::add("bollard")];
    let theirs = "// winter\n".to_owned()
        + &applied(
            HARBOR,
            [quay_in("ice"), Edit::set(CRATE).with_material("ice"), Edit::remove("buoy")],
        );
    let mut editor = pulled(ours.clone(), &theirs);
    assert_eq!(marked(&editor, "quay").unwrap(), [Field::State]);
    save(&mut editor);
    let both = map(&applied(&theirs, ours));
    assert!(
        both.diff_all(editor.baseline()).is_empty() && editor.text().starts_with("// winter\n")
    );
}

#[test]
fn the_same_change_on_both_sides_is_no_conflict_and_no_step() {
    let editor = pulled([quay_in("ice")], &applied(HARBOR, [quay_in("ice")]));
    assert!(!editor.is_modified() && !editor.can_undo());
}

#[test]
fn a_field_changed_both_ways_carries_base_ours_and_theirs() {
    let theirs = applied(HARBOR, [quay_in("wood")]);
    for (side, slot) in [(Side::Ours, "ice"), (Side::Theirs, "wood")] {
        let mut editor = pulled([quay_in("ice"), Edit::disable("quay")], &theirs);
        let conflict = only_conflict(&editor);
        assert_eq!(sides(conflict), json!(["concrete", "ice", "wood"]));
        assert_eq!(
            editor.save().unwrap_err().to_string(),
            "quay: error[conflict]: the edit of `quay` is in conflict: both sides changed \
             `components/0/material` of `quay` (id `o-01`) (settle it for one side first)"
        );
        assert_eq!(editor.apply([quay_in("iron")]).unwrap_err().code(), Code::Conflict);
        editor.apply([Edit::disable("pier")]).unwrap();

        editor.settle("quay", side).unwrap();
        save(&mut editor);
        assert_eq!(
            editor.text(),
            applied(HARBOR, [quay_in(slot), Edit::disable("quay"), Edit::disable("pier")])
        );
    }
}

#[test]
fn was_trigger_is_not_lost_silently_to_their_state() {
    let theirs = applied(HARBOR, [Edit::set(ROPE).with_state(State::Trigger)]);
    let editor = pulled([Edit::set(ROPE).with_was_trigger(true)], &theirs);
    assert_eq!(sides(only_conflict(&editor))[1], json!({ "state": "off", "wasTrigger": true }));
}

#[test]
fn a_collider_removed_on_one_side_and_changed_on_the_other_is_settled_whole() {
    for [ours, theirs] in
        [[Edit::remove("quay"), quay_in("ice")], [quay_in("ice"), Edit::remove("quay")]]
    {
        let mut editor = pulled([ours.clone()], &applied(HARBOR, [theirs]));
        assert_eq!(only_conflict(&editor).cause().code(), Code::Conflict);
        editor.settle("quay", Side::Ours).unwrap();
        save(&mut editor);
        assert_eq!(
            stated(editor.baseline(), "quay"),
            stated(&map(&applied(HARBOR, [ours])), "quay")
        );
    }
}

#[test]
fn an_edit_that_the_file_no_longer_takes_is_a_conflict_that_either_side_wins() {
    let cases = [
        (applied(HARBOR, [Edit::delete("buoy")]), ConflictKind::Deletion),
        (HARBOR.replace("0.75 }", "\"big\" }"), ConflictKind::Value),
        (HARBOR.replace("\"ice\"", "\"snow\""), ConflictKind::Check),
    ];
    let ours =
        [Edit::set("buoy").with_shapes([ball(2.0).with_material("ice")]), Edit::disable("pier")];
    for (theirs, kind) in cases {
        let [mut losing, mut winning] = [(); 2].map(|()| pulled(ours.clone(), &theirs));
        assert_eq!(
            (only_conflict(&losing).kind(), losing.save().unwrap_err().code()),
            (kind, Code::Conflict)
        );
        losing.settle("buoy", Side::Theirs).unwrap();
        assert_eq!(stated(losing.map(), "pier").unwrap().state(), State::Off);
        assert_eq!(losing.map().check().len(), map(&theirs).check().len(), "{kind:?}");
        // Only what is disputed is lost, which for a check is the material.
        assert_eq!(losing.text().contains(r#""radius": 2"#), kind == ConflictKind::Check);

        winning.settle("buoy", Side::Ours).unwrap();
        save(&mut winning);
        let wanted = stated(&map(&applied(HARBOR, ours.clone())), "buoy");
        assert_eq!(
            (stated(winning.baseline(), "buoy"), winning.baseline().check()),
            (wanted, vec![])
        );
    }
}

#[test]
fn a_record_that_they_deleted_stays_deleted_through_undo_and_redo() {
    let mut editor = harbor();
    editor.apply([Edit::disable("buoy"), Edit::disable("pier")]).unwrap();
    save(&mut editor);
    let without = |text: &str| applied(text, [Edit::delete("buoy")]);
    let theirs = without(&editor.text());
    editor.reload(&theirs).unwrap();
    editor.undo().unwrap();
    assert_eq!(editor.text(), without(HARBOR));
    editor.redo().unwrap();
    assert_eq!(editor.text(), theirs);
}

#[test]
fn a_change_that_one_pull_brings_and_the_next_takes_back_is_not_ours_again() {
    let mut editor = harbor();
    editor.apply([quay_in("ice")]).unwrap();
    editor.apply([Edit::disable("pier")]).unwrap();
    editor.reload(applied(HARBOR, [quay_in("ice")])).unwrap();
    editor.reload(HARBOR).unwrap();
    editor.undo().unwrap();
    assert_eq!((editor.text().as_str(), editor.can_undo()), (HARBOR, false));
}

#[test]
fn an_undo_that_cannot_be_told_from_their_change_is_refused_with_the_reason() {
    let text = |ours, theirs| {
        format!(r#"[{{ "$type": "a", "id": "a", "k": 0, "k": 0, "x": {ours}, "y": {theirs} }}]"#)
    };
    let mut editor = Editor::new(map(&text(1, 1)));
    editor.apply([super::records::put("a", "/x", 2)]).unwrap();
    save(&mut editor);
    editor.reload(text(2, 2)).unwrap();
    let refusal = editor.undo().unwrap_err();
    assert!(refusal.to_string().contains("the key `k` is repeated"), "{refusal}");
    assert_eq!((refusal.code(), editor.text()), (Code::LineMerge, text(2, 2)));
}

#[test]
fn an_open_conflict_follows_the_file_and_ends_when_their_change_does() {
    let mut editor = pulled([quay_in("ice")], &applied(HARBOR, [quay_in("wood")]));
    editor.reload("{}").unwrap();
    assert_eq!(editor.save().unwrap_err().code(), Code::Conflict);
    editor.reload(applied(HARBOR, [quay_in("iron")])).unwrap();
    assert_eq!(sides(only_conflict(&editor)), json!(["concrete", "ice", "iron"]));

    editor.reload(HARBOR).unwrap();
    save(&mut editor);
    assert_eq!(editor.text(), applied(HARBOR, [quay_in("ice")]));
}

#[test]
fn an_undo_takes_back_our_saved_work_and_never_theirs() {
    let mut editor = harbor();
    editor.apply([quay_in("ice"), Edit::disable("quay"), Edit::disable("buoy")]).unwrap();
    save(&mut editor);
    let gone = |text: &str| text.replace("o-02", "o-09");
    editor.reload(gone(&applied(&editor.text(), [quay_in("wood")]))).unwrap();
    editor.undo().unwrap();
    save(&mut editor);
    assert_eq!(editor.text(), gone(&applied(HARBOR, [quay_in("wood"), Edit::disable("buoy")])));
}

#[test]
fn an_edit_follows_an_owner_that_is_renamed_or_gains_an_id() {
    let without_id = HARBOR.replace(r#""id": "b-02", "#, "");
    let theirs = HARBOR.replace("b-01", "B-01").replace("pier\"", "jetty\"");
    let mut editor = Editor::new(map(&without_id));
    editor.apply([Edit::disable("pier"), Edit::disable("steps")]).unwrap();
    editor.reload(&theirs).unwrap();
    assert_eq!(
        editor.marks().map(|mark| mark.address().record()).collect::<Vec<_>>(),
        ["B-01", "b-02"]
    );
    save(&mut editor);
    assert_eq!(editor.text(), applied(&theirs, [Edit::disable("jetty"), Edit::disable("steps")]));
}

#[test]
fn a_broken_text_and_an_echo_of_our_own_save_change_nothing() {
    let mut editor = harbor();
    editor.apply([Edit::remove("quay")]).unwrap();
    save(&mut editor);
    assert_eq!(editor.reload(&HARBOR[..200]).unwrap_err().code(), Code::CutOff);
    assert!(!editor.reload(editor.text()).unwrap());
    editor.undo().unwrap();
    save(&mut editor);
    assert_eq!(editor.text(), HARBOR);
}

#[test]
fn a_conflict_over_an_error_goes_by_the_id_of_the_record_that_has_the_error() {
    let theirs = HARBOR.replace("\"ice\"", "\"snow\"");
    let mut editor = pulled([Edit::set("pier").with_material("ice")], &theirs);
    assert_eq!(only_conflict(&editor).address(), "b-01".into());
    editor.settle("b-01", Side::Theirs).unwrap();
    assert_eq!((editor.conflicts().count(), editor.text()), (0, theirs));
}
