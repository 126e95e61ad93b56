//! A file that changes while edits are pending.

use dhmap::editor::{Conflict, Side};
use dhmap::{Code, Collider, Edit, Editor, Field, State};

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

fn quay_in(slot: &str) -> Edit {
    Edit::set("quay").with_material(slot)
}

#[test]
fn changes_to_different_owners_or_fields_both_survive() {
    let ours =
        [Edit::disable("quay"), Edit::disable(CRATE), Edit::enable(ROPE), Edit::add("bollard")];
    let [crate_, rope] = [CRATE, ROPE].map(|part| Edit::set(part).with_material("ice"));
    let theirs = "// winter\n".to_owned()
        + &applied(HARBOR, [quay_in("ice"), crate_, rope, Edit::remove("buoy")]);
    let mut editor = pulled(ours.clone(), &theirs);
    assert_eq!(marked(&editor, "quay").unwrap(), [Field::State]);
    save(&mut editor);
    assert_eq!(editor.text(), applied(&theirs, ours));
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
        assert_eq!(conflict.fields(), [Field::Material]);
        let sides = [conflict.base(), conflict.ours(), conflict.theirs()];
        assert_eq!(
            sides.map(|side| side.unwrap().material().unwrap()),
            ["concrete", "ice", "wood"]
        );
        assert_eq!(
            editor.save().unwrap_err().to_string(),
            "quay: error[conflict]: the edit of `quay` is in conflict: `material` changed both \
             here and in the file (settle it for one side first)"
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
    assert_eq!(only_conflict(&editor).fields(), [Field::State, Field::WasTrigger]);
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
fn an_edit_that_the_file_no_longer_takes_can_only_be_given_up() {
    let trigger = r#""radius": 0.75 } ] }, { "$type": "dh.trigger", "x": [ {}"#;
    let cases = [
        (HARBOR.replace("o-02", "o-09").replace("buoy", "mine"), Code::UnknownOwner),
        (HARBOR.replace(r#""object", "id": "o-02""#, r#""light", "id": "o-02""#), Code::NotAnOwner),
        (HARBOR.replace("0.75 }", "\"big\" }"), Code::WrongType),
        (HARBOR.replace("\"ice\"", "\"snow\""), Code::UnknownMaterial),
        (HARBOR.replace(r#""radius": 0.75 }"#, trigger), Code::TriggerShape),
    ];
    for (theirs, code) in cases {
        let ours = [
            Edit::set("buoy").with_shapes([ball(2.0).with_material("ice")]),
            Edit::disable("pier"),
        ];
        let mut editor = pulled(ours, &theirs);
        assert_eq!(only_conflict(&editor).cause().code(), code);
        assert_eq!(editor.settle("buoy", Side::Ours).unwrap_err().code(), code);
        assert_eq!(editor.save().unwrap_err().code(), Code::Conflict);
        editor.settle("buoy", Side::Theirs).unwrap();
        save(&mut editor);
        assert_eq!(editor.text(), applied(&theirs, [Edit::disable("pier")]));
    }
}

#[test]
fn an_open_conflict_follows_the_file_and_ends_when_their_change_does() {
    let mut editor = pulled([quay_in("ice")], &applied(HARBOR, [quay_in("wood")]));
    editor.reload("{}").unwrap();
    assert_eq!(only_conflict(&editor).theirs(), None);
    editor.reload(applied(HARBOR, [quay_in("iron")])).unwrap();
    let conflict = only_conflict(&editor);
    let sides = [conflict.base(), conflict.ours(), conflict.theirs()];
    assert_eq!(
        sides.map(|side| side.and_then(Collider::material).unwrap()),
        ["concrete", "ice", "iron"]
    );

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
    editor.undo();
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
    editor.undo();
    save(&mut editor);
    assert_eq!(editor.text(), HARBOR);
}
