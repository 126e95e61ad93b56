//! Undo, redo and groups, also across saves.

use dhmap::{Address, Edit, Editor, Field};

use super::{CRATE, HARBOR, ROPE, applied, ball, harbor, map, marked, save};

fn drag(editor: &mut Editor, radii: impl IntoIterator<Item = f64>) {
    for radius in radii {
        editor.apply([Edit::set("buoy").with_shapes([ball(radius)])]).unwrap();
    }
}

#[test]
fn a_drag_is_one_step_and_so_is_a_batch() {
    let mut editor = harbor();
    editor.apply([Edit::disable("gate"), Edit::disable("pier")]).unwrap();
    editor.begin_group();
    editor.begin_group();
    drag(&mut editor, [1.0, 2.0]);
    editor.end_group();
    drag(&mut editor, [3.0]);
    editor.end_group();

    assert_eq!(editor.undo().unwrap().unwrap(), [Address::from("o-02")]);
    assert_eq!(marked(&editor, "buoy"), None);
    assert_eq!(editor.undo().unwrap().unwrap(), ["b-01", "b-03"].map(Address::from));
    assert_eq!((editor.undo().unwrap(), editor.is_modified()), (None, false));
    while editor.redo().unwrap().is_some() {}
    assert_eq!(editor.collider("buoy").unwrap().unwrap().shapes(), [ball(3.0)]);
}

#[test]
fn what_changes_nothing_leaves_no_step() {
    let mut editor = harbor();
    editor.apply([Edit::disable("gate")]).unwrap();
    editor.undo().unwrap();
    editor.apply([Edit::enable("gate")]).unwrap();
    assert!(editor.can_redo() && !editor.can_undo());

    editor.begin_group();
    editor.apply([Edit::disable("pier")]).unwrap();
    editor.apply([Edit::enable("pier")]).unwrap();
    editor.end_group();
    assert_eq!(editor.undo().unwrap(), None);
}

#[test]
fn a_cancelled_drag_is_gone_for_good_even_if_it_was_saved() {
    let mut editor = harbor();
    editor.begin_group();
    drag(&mut editor, [1.0]);
    save(&mut editor);
    drag(&mut editor, [2.0]);
    assert_eq!(editor.cancel_group().unwrap(), [Address::from("o-02")]);
    assert!(!editor.can_undo() && !editor.can_redo());
    save(&mut editor);
    assert_eq!(editor.text(), HARBOR);
}

#[test]
fn undoing_saves_one_by_one_passes_through_each_text() {
    let (mut editor, mut texts) = (harbor(), Vec::new());
    for edit in [Edit::remove("quay"), Edit::enable(ROPE), Edit::disable(CRATE), Edit::add("quay")]
    {
        texts.push(editor.text());
        editor.apply([edit]).unwrap();
        save(&mut editor);
    }
    assert!(!editor.text().contains("// sea wall"));
    while let Some(text) = texts.pop() {
        editor.undo().unwrap();
        save(&mut editor);
        assert_eq!(editor.text(), text);
    }
}

#[test]
fn undoing_half_of_a_save_brings_back_the_comments_of_that_half() {
    let mut editor = harbor();
    editor.apply([Edit::disable("gate")]).unwrap();
    editor.apply([Edit::remove("quay")]).unwrap();
    save(&mut editor);
    editor.undo().unwrap();
    editor.apply([Edit::disable("pier")]).unwrap();
    let saved = save(&mut editor);
    assert_eq!(editor.text(), applied(HARBOR, [Edit::disable("gate"), Edit::disable("pier")]));
    assert!(saved.text_edits().iter().all(|edit| !edit.old_text().contains("wasTrigger")));
}

#[test]
fn a_comment_is_reported_by_the_save_that_drops_it_and_by_no_other() {
    let text = HARBOR.replace(r#""radius": 0.75"#, r#""radius": 0.75 /* big */"#);
    let mut editor = Editor::new(map(&text));
    editor.apply([Edit::remove("quay")]).unwrap();
    editor.apply([Edit::disable("gate")]).unwrap();
    assert_eq!(save(&mut editor).dropped_comments().len(), 4);

    editor.undo().unwrap();
    editor.apply([Edit::remove("buoy")]).unwrap();
    let offset = editor.baseline().text().find("/* big */").unwrap();
    let saved = save(&mut editor);
    let dropped: Vec<_> = saved.dropped_comments().iter().map(|c| (c.text(), c.offset())).collect();
    assert_eq!(dropped, [("/* big */", offset)]);
}

#[test]
fn spelling_comes_back_though_no_collider_differs() {
    let (mut editor, quay) = (harbor(), harbor().collider("quay").unwrap().unwrap());
    let again = Edit::add("quay").with_material("concrete").with_shapes(quay.shapes().to_vec());
    for edit in [Edit::remove("quay"), again] {
        editor.apply([edit]).unwrap();
        save(&mut editor);
    }
    while editor.undo().unwrap().is_some() {}
    assert_eq!((editor.marks().len(), editor.is_modified()), (0, true));
    save(&mut editor);
    assert_eq!(editor.text(), HARBOR);
}

#[test]
fn an_undone_save_that_is_made_again_writes_nothing() {
    let mut editor = harbor();
    editor.apply([Edit::disable("gate")]).unwrap();
    save(&mut editor);
    editor.undo().unwrap();
    assert_eq!(marked(&editor, "gate").unwrap(), [Field::State, Field::WasTrigger]);
    editor.redo().unwrap();
    assert!(save(&mut editor).is_empty());
    editor.undo().unwrap();
    editor.apply([Edit::disable("gate")]).unwrap();
    assert!(save(&mut editor).is_empty());
}

#[test]
fn undo_and_redo_can_lead_back_to_a_fault_that_the_writer_would_refuse() {
    let text =
        HARBOR.replace(r#""material": "concrete", "shapes""#, r#""material": "lava", "shapes""#);
    let mut editor = Editor::new(map(&text));
    editor.apply([Edit::set("quay").with_material("ice")]).unwrap();
    for travel in [Editor::undo, Editor::redo, Editor::undo] {
        travel(&mut editor).unwrap();
        save(&mut editor);
        assert_eq!(editor.text() == text, editor.text().contains("lava"));
    }
    assert_eq!(editor.text(), text);
}

#[test]
fn steps_that_only_a_save_between_them_allowed_can_be_redone_in_one() {
    let text = r#"{ "$type": "world", "name": "w", "children": [{ "path": "p", "components": [
        { "$type": "dh.collider", "shapes": [] }, { "$type": "dh.trigger" } ] }] }"#;
    let (mut editor, edits) =
        (Editor::new(map(text)), [Edit::remove(("w", "p")), Edit::add(("w", "p"))]);
    for edit in &edits {
        editor.apply([edit]).unwrap();
        save(&mut editor);
    }
    while editor.undo().unwrap().is_some() {}
    save(&mut editor);
    while editor.redo().unwrap().is_some() {}
    save(&mut editor);
    assert_eq!(editor.text(), applied(text, edits));
}

#[test]
fn a_cancelled_group_leaves_the_steps_that_could_be_redone() {
    let mut editor = harbor();
    editor.apply([Edit::disable("gate")]).unwrap();
    editor.undo().unwrap();
    editor.begin_group();
    drag(&mut editor, [1.0]);
    editor.cancel_group().unwrap();
    editor.redo().unwrap();
    assert_eq!(editor.text(), applied(HARBOR, [Edit::disable("gate")]));
}

#[test]
fn the_comments_in_a_list_of_shapes_come_back_by_an_undo_or_by_an_edit() {
    let shapes = harbor().collider("quay").unwrap().unwrap().shapes().to_vec();
    let [mut undoing, mut editing] = [(); 2].map(|()| {
        let mut editor = harbor();
        editor.apply([Edit::set("quay").with_shapes([ball(1.0)])]).unwrap();
        editor
    });
    undoing.undo().unwrap();
    editing.apply([Edit::disable("quay"), Edit::set("quay").with_shapes(shapes)]).unwrap();
    assert_eq!(
        [undoing.text(), editing.text()],
        [HARBOR.into(), applied(HARBOR, [Edit::disable("quay")])]
    );
}

#[test]
fn a_step_is_named_after_its_edit_or_by_the_host() {
    let mut editor = harbor();
    for (edits, name) in [
        (vec![Edit::move_after("b-01", "buoy")], "Move pier"),
        (vec![Edit::add(CRATE)], "Add collider to Dock/Crate"),
        (vec![Edit::delete("bollard"), Edit::delete("steps")], "Delete 2 records"),
    ] {
        editor.apply(edits).unwrap();
        assert_eq!((editor.undo_name(), editor.redo_name()), (Some(name), None));
    }
    editor.begin_group();
    editor.name_step("Resize buoy");
    drag(&mut editor, [1.0, 2.0]);
    editor.undo().unwrap();
    assert_eq!(
        (editor.undo_name(), editor.redo_name()),
        (Some("Delete 2 records"), Some("Resize buoy"))
    );
}
