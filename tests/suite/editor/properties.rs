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

/// What an editor makes of an edit, in the writer's terms. The writer spells what it is given. To an
/// editor, a value that it showed and a default that is taken out are no change.
fn by_meaning(editor: &Editor, owner: usize, edit: &Edit) -> Edit {
    let [stated, shown] =
        [editor.collider(address(owner)), editor.effective_collider(address(owner))]
            .map(|collider| serde_json::to_value(collider.unwrap()).unwrap());
    let default = serde_json::to_value(Collider::default()).unwrap();
    let fields = if stated.is_null() { &default } else { &stated };
    let Ok(Value::Object(mut edit)) = serde_json::to_value(edit) else { panic!("it is an object") };
    let is_set = edit["op"] == "set";
    if is_set
        && edit
            .get("shapes")
            .is_some_and(|it| !it.is_null() && *it == shown["shapes"] && *it != fields["shapes"])
    {
        edit.remove("shapes");
    }
    let asked = |key: &str| edit.get(key).map(|it| if it.is_null() { &default[key] } else { it });
    let is_off = asked("state").unwrap_or(&fields["state"]) == "off";
    let keeps = |key: &str, now: &Value| {
        asked(key).is_none_or(|it| *it == now[key] || (key == "wasTrigger" && !is_off))
    };
    let keeps_all = |now: &Value| {
        keeps("shapes", fields)
            && ["state", "wasTrigger", "material"].iter().all(|key| keeps(key, now))
    };
    // A part that is given shapes gets a component, which has to state the material that was shown.
    let gets_component = owner >= 4 && edit.get("shapes").is_some_and(Value::is_array);
    let is_implied = is_set && stated.is_null() && !shown.is_null() && !gets_component;
    if keeps_all(fields) || (is_implied && keeps_all(&shown)) {
        edit.retain(|key, _| default.get(key).is_none() || gets_component && key == "shapes");
    }
    Edit::parse_list(Value::Object(edit).to_string()).unwrap().remove(0)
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
        edits in prop::collection::vec(random::edit(), 1..24),
    ) {
        let start = compiled.iter().map(|text| map(text)).fold(map(&text), Map::with_compiled);
        let codes = |found: &[Diagnostic]| found.iter().map(Diagnostic::code).collect::<Vec<_>>();
        for (owner, edit) in edits {
            let (mut map, mut editor) = (start.clone(), Editor::new(start.clone()));
            let is_plain = owner < 2 || Edit::parse_list(serde_json::to_string(&edit).unwrap()).is_err();
            let meant = if is_plain { edit.clone() } else { by_meaning(&editor, owner, &edit) };
            match (map.apply([meant]), editor.apply([&edit])) {
                (Ok(changes), Ok(warnings)) => prop_assert_eq!(codes(changes.warnings()), codes(&warnings)),
                (Err(written), Err(held)) => prop_assert!(codes(written.diagnostics()).contains(&held.code())),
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
