//! What holds on any map, however odd or faulty.

use dhmap::editor::Side;
use dhmap::{Code, Collider, Diagnostic, Edit, Editor, Map};
use proptest::prelude::*;
use serde_json::Value;

use super::random::{self, Action, Mess, OWNERS, address};
use super::{map, save};

/// `Err` for an owner that cannot be read.
fn stated(map: &Map) -> Vec<Result<Option<Collider>, Code>> {
    let read = |owner| map.owner(address(owner))?.collider();
    (0..OWNERS).map(|owner| read(owner).map_err(|error| error.code())).collect()
}

fn shown(editor: &Editor) -> Vec<Result<Option<Collider>, Code>> {
    (0..OWNERS).map(|owner| editor.collider(address(owner)).map_err(|error| error.code())).collect()
}

fn save_what_is_shown(editor: &mut Editor) {
    let before = shown(editor);
    save(editor);
    assert_eq!(stated(&map(&editor.text())), before);
    assert_eq!(shown(editor), before);
}

/// Whether it hands back a value that was only implied, or takes out a default. The writer spells
/// that, and to an editor it is no change.
fn changes_only_spelling(editor: &Editor, owner: usize, edit: &Edit) -> bool {
    let [stated, shown] =
        [editor.collider(address(owner)), editor.effective_collider(address(owner))]
            .map(|collider| serde_json::to_value(collider.unwrap()).unwrap());
    let edit = serde_json::to_value(edit).unwrap();
    let is_implied =
        |key| !edit[key].is_null() && edit[key] == shown[key] && edit[key] != stated[key];
    let default = serde_json::to_value(Collider::default()).unwrap();
    let clears_default =
        |key| edit.get(key).is_some_and(Value::is_null) && stated[key] == default[key];
    (edit["op"] == "set" && (is_implied("shapes") || is_implied("material")))
        || ["state", "wasTrigger", "shapes"].into_iter().any(clears_default)
}

fn settle_all(editor: &mut Editor, we_win: bool) {
    for conflict in editor.conflicts().cloned().collect::<Vec<_>>() {
        if !we_win || editor.settle(conflict.address(), Side::Ours).is_err() {
            editor.settle(conflict.address(), Side::Theirs).unwrap();
        }
    }
}

/// From outside come edits, a whole other map, or the loss of a slot and an owner.
fn act(editor: &mut Editor, action: &Action, other: &str) {
    match action {
        Action::Edit(_, edit) => {
            let before = shown(editor);
            let is_refused = editor.apply([&**edit]).is_err();
            assert!(!is_refused || shown(editor) == before);
        }
        Action::Undo => drop(editor.undo()),
        Action::Redo => drop(editor.redo()),
        Action::BeginGroup => editor.begin_group(),
        Action::EndGroup => editor.end_group(),
        Action::CancelGroup => drop(editor.cancel_group()),
        Action::Save => {
            settle_all(editor, true);
            save_what_is_shown(editor);
        }
        Action::Outside(edits, settles) => {
            let mut theirs = map(&match edits.len() {
                0 => other.to_owned(),
                1 => editor.text().replace(r#""iron": 2"#, r#""tin": 2"#).replace("b3", "b9"),
                _ => editor.text(),
            });
            edits.iter().for_each(|(_, edit)| drop(theirs.apply([edit])));
            editor.reload(theirs.text()).unwrap();
            if *settles {
                settle_all(editor, false);
            }
        }
    }
}

proptest! {
    #![proptest_config(random::seeded(64))]

    #[test]
    fn one_edit_does_in_the_editor_what_it_does_in_the_writer(
        text in random::text(Mess::Triggers),
        compiled in prop::option::of(random::compiled()),
        edits in prop::collection::vec(random::edit(), 12),
    ) {
        let start = compiled.iter().map(|text| map(text)).fold(map(&text), Map::with_compiled);
        let codes = |found: &[Diagnostic]| found.iter().map(Diagnostic::code).collect::<Vec<_>>();
        for (owner, edit) in edits {
            let (mut map, mut editor) = (start.clone(), Editor::new(start.clone()));
            if changes_only_spelling(&editor, owner, &edit) {
                continue;
            }
            match (map.apply([&edit]), editor.apply([&edit])) {
                (Ok(changes), Ok(warnings)) => prop_assert_eq!(codes(changes.warnings()), codes(&warnings)),
                (Err(_), Err(_)) => {}
                // Only the writer puts back a trigger's shapes that no compiler would have passed.
                (_, Err(error)) if error.code() == Code::TriggerShape && edit == Edit::remove(address(owner)) && compiled.is_some() => continue,
                (written, held) => prop_assert!(false, "{edit:?}: {written:?} and {held:?}"),
            }
            save_what_is_shown(&mut editor);
            prop_assert_eq!(&stated(&map)[owner], &shown(&editor)[owner], "{:?}", edit);
        }
    }

    #[test]
    fn undoing_everything_gives_back_the_file_byte_for_byte(
        text in random::text(Mess::Faulty),
        compiled in random::compiled(),
        actions in random::actions(0),
    ) {
        let mut editor = Editor::new(map(&text).with_compiled(map(&compiled)));
        actions.iter().for_each(|action| act(&mut editor, action, ""));
        while editor.redo().is_some() {}
        let last = shown(&editor);
        while editor.undo().is_some() {}
        save(&mut editor);
        prop_assert_eq!(editor.text(), text);

        while editor.redo().is_some() {}
        prop_assert_eq!(shown(&editor), last);
        save_what_is_shown(&mut editor);
    }

    #[test]
    fn a_save_is_never_refused_and_writes_what_is_shown(
        [text, other] in [random::text(Mess::Faulty), random::text(Mess::Faulty)],
        compiled in random::compiled(),
        actions in random::actions(4),
    ) {
        let mut editor = Editor::new(map(&text)).with_compiled(map(&compiled));
        actions.iter().chain([&Action::Save]).for_each(|action| act(&mut editor, action, &other));
    }

    #[test]
    fn the_edits_of_a_diff_leave_no_difference(
        old in random::components(Mess::Faulty),
        new in random::text(Mess::Odd),
    ) {
        let (mut old, new) = (map(&random::spell(&old, &[], Mess::Odd)), map(&new));
        let (before, wanted) = (stated(&old), stated(&new));
        let diff = old.diff(&new);
        let differs = |owner: &usize| before[*owner].is_ok() && before[*owner] != wanted[*owner];
        prop_assert_eq!(diff.owners().len(), (0..OWNERS).filter(differs).count());
        prop_assert_eq!(diff.unread_in_old().len(), before.iter().filter(|read| read.is_err()).count());

        old.apply(Edit::parse_list(serde_json::to_string(&diff.edits()).unwrap()).unwrap()).unwrap();
        for ((before, now), wanted) in before.iter().zip(stated(&old)).zip(&wanted) {
            prop_assert_eq!(&now, if before.is_ok() { wanted } else { before });
        }
        prop_assert_eq!(old.diff(&new).edits(), []);
    }
}
