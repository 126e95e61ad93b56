//! What holds on any map, however odd or faulty.

use dhmap::editor::Side;
use dhmap::{Code, Collider, Edit, Editor, Map, State};
use proptest::prelude::*;

use super::random::{self, Action, Mess, OWNERS, address};
use super::{map, save};

fn stated(map: &Map) -> Vec<Result<Option<Collider>, Code>> {
    let read = |owner| map.owner(address(owner)).and_then(|owner| owner.collider());
    (0..OWNERS).map(|owner| read(owner).map_err(|error| error.code())).collect()
}

/// Conflicts stay open until the next save, whatever is edited, undone or pulled meanwhile. `pull`
/// gives the text that comes from outside.
fn act(editor: &mut Editor, action: &Action, pull: &dyn Fn(String, &[Edit]) -> String) {
    match action {
        Action::Edit(edit) => drop(editor.apply([&**edit])),
        Action::Undo => drop(editor.undo().unwrap()),
        Action::Redo => drop(editor.redo().unwrap()),
        Action::BeginGroup => editor.begin_group(),
        Action::EndGroup => editor.end_group(),
        Action::CancelGroup => _ = editor.cancel_group().unwrap(),
        Action::Outside(edits, _) => {
            editor.reload(pull(editor.baseline().text(), edits)).unwrap();
        }
        Action::Save => {
            let sides = [Side::Ours, Side::Theirs].into_iter().cycle();
            for (conflict, side) in Vec::from_iter(editor.conflicts().cloned()).iter().zip(sides) {
                editor.settle(conflict.address(), side).unwrap();
            }
            let shown = stated(editor.map());
            save(editor);
            assert_eq!(stated(&map(&editor.baseline().text())), shown);
        }
    }
}

fn edited(text: String, edits: &[Edit]) -> String {
    let mut map = map(&text);
    edits.iter().for_each(|edit| drop(map.apply([edit])));
    map.text()
}

fn go_to_end(
    editor: &mut Editor,
    go: fn(&mut Editor) -> Result<Option<Vec<dhmap::Address>>, dhmap::Error>,
) -> String {
    while go(editor).unwrap().is_some() {}
    editor.text()
}

proptest! {
    #![proptest_config(crate::sample::config(48, 5))]

    #[test]
    fn undoing_everything_gives_the_opened_bytes_and_redoing_everything_the_last(
        text in random::text(Mess::Faulty),
        compiled in random::compiled(),
        actions in random::actions(0),
    ) {
        let mut editor = Editor::new(map(&text).with_compiled(map(&compiled)));
        actions.iter().for_each(|action| act(&mut editor, action, &edited));
        let last = go_to_end(&mut editor, Editor::redo);
        prop_assert_eq!(go_to_end(&mut editor, Editor::undo), text);
        save(&mut editor);
        prop_assert_eq!(go_to_end(&mut editor, Editor::redo), last);
    }

    #[test]
    fn whatever_comes_from_outside_a_save_writes_what_is_shown(
        [text, other] in [random::text(Mess::Faulty), random::text(Mess::Faulty)],
        compiled in random::compiled(),
        actions in random::actions(4),
    ) {
        let mut editor = Editor::new(map(&text)).with_compiled(map(&compiled));
        let pull = |text, edits: &[Edit]| if edits.is_empty() { other.clone() } else { edited(text, edits) };
        actions.iter().chain([&Action::Save]).for_each(|action| act(&mut editor, action, &pull));
    }

    #[test]
    fn a_pull_of_a_comment_changes_nothing_else_that_is_shown_or_undone(
        text in random::text(Mess::Odd),
        actions in random::actions(4),
    ) {
        let [mut pulling, mut alone] = [(); 2].map(|()| Editor::new(map(&text)));
        for action in &actions {
            act(&mut pulling, action, &|text, _| text + "/**/");
            act(&mut alone, action, &|text, _| text);
            let [is, wanted] = [&pulling, &alone].map(|it| random::without_fresh_ids(&it.text()));
            prop_assert_eq!(is.replace("/**/", ""), wanted);
        }
        prop_assert_eq!(go_to_end(&mut pulling, Editor::undo).replace("/**/", ""), text);
    }

    #[test]
    fn undoing_what_was_never_saved_leaves_what_was_pulled(
        text in random::text(Mess::Odd),
        actions in random::actions(4),
    ) {
        let mut editor = Editor::new(map(&text));
        let unsaved = actions.iter().filter(|action| !matches!(action, Action::Save));
        unsaved.for_each(|action| act(&mut editor, action, &edited));
        prop_assert_eq!(go_to_end(&mut editor, Editor::undo), editor.baseline().text());
    }

    #[test]
    fn colliders_that_are_edited_and_edited_back_leave_no_trace(
        text in random::text(Mess::Odd),
        edits in prop::collection::vec(random::edit(), 1..12),
    ) {
        let (saved, mut editor) = (stated(&map(&text)), Editor::new(map(&text)));
        edits.iter().for_each(|(_, edit)| drop(editor.apply([edit])));
        for (owner, _) in &edits {
            let back = match saved[*owner].clone().unwrap() {
                None => Edit::remove(address(*owner)),
                // No `add` gives a brush a bare component, and a toggle does.
                Some(it) if it == Collider::default() && (2..4).contains(owner) => {
                    editor.apply([Edit::remove(address(*owner))]).unwrap();
                    editor.apply([Edit::disable(address(*owner))]).unwrap();
                    Edit::enable(address(*owner))
                }
                Some(it) => {
                    let edit = Edit::add(address(*owner)).with_state(it.state()).with_shapes(it.shapes().to_vec());
                    let edit = if it.state() == State::Off { edit.with_was_trigger(it.was_trigger()) } else { edit };
                    it.material().into_iter().fold(edit.without(dhmap::Field::Material), Edit::with_material)
                }
            };
            editor.apply([back]).unwrap();
        }
        prop_assert_eq!(editor.text(), text);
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
