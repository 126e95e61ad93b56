//! Edits of records and of colliders at random, against a model that keeps a whole text for each step.

use dhmap::editor::Side;
use dhmap::{Address, Collider, Edit, Editor, Filter, Map, Patch};
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};

use super::random::{self, Action, Mess};
use super::records::put;
use super::{map, save};

/// Those of the random maps, and those that these edits give.
const LABELS: [&str; 9] = ["o0", "zero", "o1", "b2", "b3", "w", "v", "n1", "n2"];

const COMMENTS: [&str; 7] = ["/* é */", "// 🌊", "/* 🌊 */", "// first", "// 4", "// 5", "// 6"];

pub(super) fn record_edit() -> impl Strategy<Value = Edit> {
    let label = || select(&LABELS[..]);
    (0..14, label(), label(), 0..3).prop_map(|(op, record, other, number)| {
        let patch = |operation: Value| Patch::parse(operation.to_string()).unwrap();
        match op {
            0 | 1 => put(record, "/position", json!([0, number, 0.5])),
            2 => Edit::create(&json!({ "$type": "object", "id": other })).unwrap().after(record),
            3 => Edit::create(&json!({ "$type": "sound", "id": null, "name": record })).unwrap(),
            4 => Edit::duplicate(record).with_id(other).with_name(format!("copy {other}")),
            5 => Edit::duplicate(record).with_id(other),
            6 => Edit::delete(record),
            7 => Edit::delete(("w", format!("p{}", 4 + number))),
            8 => Edit::rename(record, other),
            9 => Edit::move_before(record, other),
            10 => Edit::patch(record, patch(json!({ "op": "remove", "path": "/components/0" }))),
            11 => put(record, "/id", other),
            12 => Edit::patch(
                Filter::new().with_has_collider(true),
                patch(json!({ "op": "add", "path": "/tag", "value": number })),
            ),
            _ if number == 0 => Edit::rename_material_everywhere("oak", "wood"),
            _ => Edit::rename_material_everywhere("wood", "oak"),
        }
    })
}

/// Edits of records among collider edits, undo, redo, groups and saves.
pub(super) fn actions(outside_weight: u32) -> impl Strategy<Value = Vec<Action>> {
    let edit = || record_edit().prop_map(|edit| (0, edit));
    let outside = (prop::collection::vec(edit(), 1..4), any::<bool>());
    let action = prop_oneof![
        30 => random::action(outside_weight),
        12 => edit().prop_map(|(owner, edit)| Action::Edit(owner, edit.into())),
        outside_weight => outside.prop_map(|(edits, ours)| Action::Outside(edits, ours)),
    ];
    prop::collection::vec(action, 0..50)
}

/// Every record without its components and overrides, and every collider that can be named.
type View = (Vec<Value>, Vec<Option<Collider>>);

fn view<'a>(
    records: impl Iterator<Item = dhmap::Record<'a>>,
    collider: impl Fn(Address) -> Option<Collider>,
) -> View {
    let plain = |record: dhmap::Record<'_>| {
        let mut value = record.get("").unwrap().unwrap();
        value.as_object_mut().unwrap().retain(|key, _| key != "components" && key != "children");
        value
    };
    let parts = |label| (4..7).map(move |part| Address::from((label, format!("p{part}"))));
    let owners = LABELS.into_iter().flat_map(|label| parts(label).chain([label.into()]));
    (records.map(plain).collect(), owners.map(collider).collect())
}

pub(super) fn shown(editor: &Editor) -> View {
    view(editor.records(), |owner| editor.collider(owner).ok()?)
}

pub(super) fn stated(map: &Map) -> View {
    view(map.records(), |owner| map.owner(owner).ok()?.collider().ok()?)
}

fn settle_all(editor: &mut Editor, we_win: bool) {
    for conflict in editor.conflicts().cloned().collect::<Vec<_>>() {
        if !we_win || editor.settle(conflict.address(), Side::Ours).is_err() {
            editor.settle(conflict.address(), Side::Theirs).unwrap();
        }
    }
}

fn act(editor: &mut Editor, action: &Action) {
    if let Action::Save = action {
        settle_all(editor, true);
    }
    let before = shown(editor);
    match action {
        Action::Edit(_, edit) => {
            let is_refused = editor.apply([&**edit]).is_err();
            assert!(!is_refused || shown(editor) == before, "{edit:?}");
        }
        Action::Undo => drop(editor.undo()),
        Action::Redo => drop(editor.redo()),
        Action::BeginGroup => editor.begin_group(),
        Action::EndGroup => editor.end_group(),
        Action::CancelGroup => drop(editor.cancel_group()),
        Action::Outside(edits, settles) => {
            let mut theirs = map(&editor.text());
            edits.iter().for_each(|(_, edit)| drop(theirs.apply([edit])));
            editor.reload(theirs.text()).unwrap();
            if *settles {
                settle_all(editor, false);
            }
        }
        Action::Save => {
            let (old, saved) = (editor.text(), save(editor));
            let is_reported = |it: &str| saved.dropped_comments().iter().any(|c| c.text() == it);
            for comment in COMMENTS.into_iter().filter(|it| old.contains(it)) {
                assert!(editor.text().contains(comment) || is_reported(comment), "{comment}");
            }
            assert_eq!(stated(&map(&editor.text())), before);
            assert_eq!((stated(editor.baseline()), shown(editor)), (before.clone(), before));
        }
    }
    assert!(editor.is_modified() || shown(editor) == stated(editor.baseline()), "{action:?}");
}

proptest! {
    #![proptest_config(random::seeded(64))]

    #[test]
    fn undoing_edits_of_records_gives_back_the_file_byte_for_byte(text in random::text(Mess::Faulty), actions in actions(0)) {
        let mut editor = Editor::new(map(&text));
        actions.iter().for_each(|action| act(&mut editor, action));
        while editor.redo().is_some() {}
        let last = shown(&editor);
        while editor.undo().is_some() {}
        save(&mut editor);
        prop_assert_eq!(editor.text(), text);

        while editor.redo().is_some() {}
        prop_assert_eq!(shown(&editor), last);
        act(&mut editor, &Action::Save);
        while editor.undo().is_some() {}
        while editor.redo().is_some() {}
        prop_assert_eq!(editor.marks().collect::<Vec<_>>(), Vec::<&dhmap::diff::OwnerDiff>::new());
    }

    #[test]
    fn whatever_comes_from_outside_a_save_writes_the_records_that_are_shown(text in random::text(Mess::Odd), actions in actions(3)) {
        let mut editor = Editor::new(map(&text));
        actions.iter().chain([&Action::Save]).for_each(|action| act(&mut editor, action));
        while editor.undo().is_some() {}
        act(&mut editor, &Action::Save);
        while editor.redo().is_some() {}
        act(&mut editor, &Action::Save);
    }

    #[test]
    fn a_pull_of_a_comment_changes_nothing_that_is_shown_or_undone(
        text in random::text(Mess::Plain),
        actions in actions(0),
        pulls in prop::collection::vec(0..50_usize, 0..4),
    ) {
        let [mut pulled, mut alone] = [(); 2].map(|()| Editor::new(map(&text)));
        let undo_all = std::iter::repeat_n(&Action::Undo, actions.len());
        for (turn, action) in actions.iter().chain(undo_all).enumerate() {
            if pulls.contains(&turn) || turn == actions.len() {
                pulled.reload(pulled.text() + "// pulled").unwrap();
                prop_assert_eq!(pulled.conflicts().len(), 0);
                prop_assert_eq!(shown(&pulled), shown(&alone));
            }
            [&mut pulled, &mut alone].into_iter().for_each(|editor| act(editor, action));
            prop_assert_eq!(shown(&pulled), shown(&alone), "{}", turn);
        }
    }

    #[test]
    fn undoing_what_was_never_saved_leaves_what_was_pulled(text in random::text(Mess::Odd), actions in actions(3)) {
        let mut editor = Editor::new(map(&text));
        actions.iter().filter(|it| !matches!(it, Action::Save)).for_each(|it| act(&mut editor, it));
        settle_all(&mut editor, false);
        while editor.undo().is_some() {}
        prop_assert_eq!(shown(&editor), stated(editor.baseline()));
        prop_assert_eq!(editor.marks().collect::<Vec<_>>(), Vec::<&dhmap::diff::OwnerDiff>::new());
        prop_assert!(save(&mut editor).is_empty());
    }

    #[test]
    fn an_edit_of_records_does_in_the_editor_what_it_does_in_the_writer(text in random::text(Mess::Plain), actions in actions(0)) {
        let (mut editor, mut model) = (Editor::new(map(&text)), map(&text));
        for action in &actions {
            let Action::Edit(_, edit) = action else { continue };
            let outcome = editor.apply([&**edit]).map(drop).map_err(|error| error.code());
            prop_assert_eq!(outcome, model.apply([&**edit]).map(drop).map_err(|error| error.code()), "{:?}", edit);
            // An editor keeps a bare component that is changed back, and the writer does not.
            let by_fields = |(records, colliders): View| (records, Vec::from_iter(colliders.into_iter().map(Option::unwrap_or_default)));
            prop_assert_eq!(by_fields(shown(&editor)), by_fields(stated(&model)), "{:?}", edit);
            if shown(&editor) != stated(&model) {
                save(&mut editor);
                model = map(&editor.text());
            }
        }
    }
}
