//! The editor against a plain model: a list of whole texts, each of which a reload merges at once.

use std::collections::BTreeSet;

use dhmap::diff::Change;
use dhmap::editor::Side;
use dhmap::merge::Merge;
use dhmap::{Address, Code, Collider, Edit, Editor, Map, Style};
use proptest::prelude::*;
use serde_json::Value;

use super::random::{self, Action, Mess, OWNERS, address, without_fresh_ids};
use super::{map, save};

struct Model {
    style: Style,
    /// Forced edits can give two records one id.
    is_forced: bool,
    base: String,
    /// The text after each step, the first being the one that was opened.
    texts: Vec<String>,
    position: usize,
    /// It differs from the text at `position` only in an open group.
    shown: String,
    groups: usize,
}

impl Model {
    fn show(&mut self, text: String) {
        self.shown = text;
        if self.groups == 0 && self.shown != self.texts[self.position] {
            self.position += 1;
            self.texts.splice(self.position.., [self.shown.clone()]);
        }
    }

    fn set_groups(&mut self, groups: usize) {
        self.groups = groups;
        self.show(self.shown.clone());
    }

    fn travel(&mut self, by: isize) -> bool {
        self.set_groups(0);
        let next = self.position.checked_add_signed(by).filter(|it| *it < self.texts.len());
        self.position = next.unwrap_or(self.position);
        self.shown = self.texts[self.position].clone();
        next.is_some()
    }

    /// Returns the merge of the shown text.
    fn reload(&mut self, theirs: &str) -> Merge {
        let merge = |text: &str| {
            Merge::new_with(&self.base, text, theirs, self.style, dhmap::Layout::default())
        };
        let (of_shown, mut texts) = (merge(&self.shown), Vec::new());
        let position = self.position;
        for (index, text) in self.texts.iter().enumerate() {
            let text = with_theirs(merge(text));
            if texts.last() != Some(&text) {
                texts.push(text);
            }
            self.position = if index == position { texts.len() - 1 } else { self.position };
        }
        (self.texts, self.shown, self.base) = (texts, with_theirs(of_shown.clone()), theirs.into());
        of_shown
    }
}

fn with_theirs(mut merge: Merge) -> String {
    merge.settle_all(Side::Theirs);
    merge.text().unwrap()
}

/// Every record without what holds colliders.
fn records(map: &Map) -> Vec<Value> {
    let own = |mut record: Value| {
        record.as_object_mut().unwrap().retain(|key, _| key != "components" && key != "children");
        record
    };
    map.records().map(|record| own(record.get("").unwrap().unwrap())).collect()
}

/// An edit means what it does in a plain map. But an owner that is left with defaults alone, as the
/// baseline has it, has or lacks its component as the baseline does.
fn edit(editor: &mut Editor, model: &mut Model, edit: &Edit) {
    let mut plain = map(&model.shown).with_style(model.style).with_force(model.is_forced);
    let code = |error: dhmap::Error| error.code();
    assert_eq!(
        editor.apply([edit]).map(drop).map_err(code),
        plain.apply([edit]).map(drop).map_err(code)
    );
    let (shown, base) = (map(&editor.text()), map(&model.base));
    let [is, wanted] = [&shown, &plain].map(|it| records(&map(&without_fresh_ids(&it.text()))));
    assert_eq!(is, wanted);
    for owner in shown.owners().chain(plain.owners()).filter_map(|it| it.address()) {
        let read = |map: &Map| map.owner(&owner).and_then(|it| it.collider()).map_err(code);
        let effective =
            |map: &Map| map.owner(&owner).and_then(|it| it.effective_collider()).map_err(code);
        let is_default = |it: Result<Option<Collider>, Code>| {
            it.is_ok_and(|it| it.unwrap_or_default() == Collider::default())
        };
        let is_as_saved =
            is_default(read(&plain)) && is_default(read(&base)) && read(&shown) == read(&base);
        assert!(
            effective(&shown) == effective(&plain) || is_as_saved,
            "{owner}:\n{shown}\n{plain}"
        );
    }
    model.show(editor.text());
}

fn pull(editor: &mut Editor, model: &mut Model, edits: &[Edit], side: Side) {
    let mut theirs = map(&model.base).with_force(model.is_forced);
    edits.iter().for_each(|edit| drop(theirs.apply([edit])));
    assert_eq!(editor.reload(theirs.text()).unwrap(), theirs.text() != model.base);
    if theirs.text() == model.base {
        return;
    }
    let mut merge = model.reload(&theirs.text());
    let addresses = BTreeSet::from_iter(merge.conflicts().iter().map(|it| it.address()));
    assert_eq!(BTreeSet::from_iter(editor.conflicts().map(|it| it.address())), addresses);
    while let Some(address) = { editor.conflicts().next().map(|it| it.address()) } {
        assert_eq!(
            (editor.text(), editor.save().unwrap_err().code()),
            (model.shown.clone(), Code::Conflict)
        );
        editor.settle(&address, side).unwrap();
        for (index, conflict) in merge.clone().conflicts().iter().enumerate() {
            if editor.conflicts().all(|open| open.address() != conflict.address()) {
                merge.settle(index, side).unwrap();
            }
        }
        model.show(with_theirs(merge.clone()));
    }
}

/// The marks say what a fresh look at the two texts does.
fn check_marks(editor: &Editor, model: &Model) {
    let [base, shown] = [&model.base, &model.shown].map(|text| map(text));
    let key = |map: &Map, address: &Address| map.owner(address).ok()?.address();
    for owner in (0..OWNERS)
        .map(address)
        .filter(|it| key(&base, it).is_some() && key(&base, it) == key(&shown, it))
    {
        let [before, after] = [&base, &shown].map(|map| map.owner(&owner).unwrap().collider().ok());
        let marked = editor.mark(&owner).map(|it| [it.before().cloned(), it.after().cloned()]);
        if let Some((before, after)) = before.zip(after) {
            assert_eq!(
                marked.filter(|[a, b]| a != b),
                (before != after).then_some([before, after]),
                "{owner}"
            );
        }
    }
    for label in ["o0", "b2", "w", "n1", "n2"] {
        let [was, is] = [&base, &shown].map(|map| {
            let index = map.records().position(|it| it.id().as_deref() == Some(label))?;
            Some(records(map).swap_remove(index))
        });
        let mut marks = editor.marks().filter(|it| *it.address() == label.into());
        let change = marks.next().and_then(|mark| mark.record_change());
        let is_named = |map: &Map| map.records().any(|it| it.name().as_deref() == Some(label));
        // An id that two records share addresses neither, so their marks go by other addresses.
        let is_shared =
            |map: &Map| map.records().filter(|it| it.id().as_deref() == Some(label)).count() > 1;
        match (was, is) {
            _ if [&base, &shown].into_iter().any(|it| is_named(it) || is_shared(it)) => {}
            (None, None) => assert_eq!(change, None),
            (None, Some(_)) => assert_eq!(change, Some(Change::Added), "{label}"),
            (Some(_), None) => assert_eq!(change, Some(Change::Removed), "{label}"),
            (was, is) => {
                assert!(was == is || change == Some(Change::Changed), "{label}: {change:?}")
            }
        }
    }
    assert!(
        model.base != model.shown || editor.marks().len() == 0,
        "{:?}",
        Vec::from_iter(editor.marks())
    );
}

fn act(editor: &mut Editor, model: &mut Model, action: &Action) {
    match action {
        Action::Edit(it) => edit(editor, model, it),
        Action::Undo => assert_eq!(editor.undo().unwrap().is_some(), model.travel(-1)),
        Action::Redo => assert_eq!(editor.redo().unwrap().is_some(), model.travel(1)),
        Action::BeginGroup => {
            editor.begin_group();
            model.groups += 1;
        }
        Action::EndGroup => {
            editor.end_group();
            model.set_groups(model.groups.saturating_sub(1));
        }
        Action::CancelGroup => {
            editor.cancel_group().unwrap();
            (model.groups, model.shown) = (0, model.texts[model.position].clone());
        }
        Action::Save => {
            save(editor);
            model.base = model.shown.clone();
        }
        Action::Outside(edits, side) => pull(editor, model, edits, *side),
    }
    assert_eq!((&editor.text(), &editor.baseline().text()), (&model.shown, &model.base));
    let is_grouping = model.shown != model.texts[model.position];
    let can_go =
        (is_grouping || model.position > 0, !is_grouping && model.position + 1 < model.texts.len());
    assert_eq!((editor.can_undo(), editor.can_redo()), can_go);
    assert_eq!(editor.is_modified(), model.shown != model.base);
    check_marks(editor, model);
}

proptest! {
    #![proptest_config(crate::sample::config(48, 5))]

    #[test]
    fn the_editor_agrees_with_a_list_of_whole_texts(
        text in random::text(Mess::Faulty),
        style in prop::sample::select(&[Style::Native, Style::Aligned][..]),
        is_forced in any::<bool>(),
        actions in random::actions(4),
    ) {
        let mut editor = Editor::new(map(&text).with_force(is_forced)).with_style(style);
        let (base, shown) = (text.clone(), text.clone());
        let mut model = Model { style, is_forced, base, texts: vec![text], position: 0, shown, groups: 0 };
        actions.iter().for_each(|action| act(&mut editor, &mut model, action));
        while editor.can_undo() {
            act(&mut editor, &mut model, &Action::Undo);
        }
        crate::sample::report(actions.len(), "steps of an editor");
    }
}
