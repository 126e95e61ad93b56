//! Compares two records value by value, and notes what became of the records inside them.

use std::borrow::Cow;
use std::collections::BTreeMap;

use foldhash::HashMap;
use serde_json::Value;

use super::version::Version;
use super::{Change, FieldDiff};
use crate::matching::{Arrays, MatchBy, Origin, RecordPairs, match_members};
use crate::syntax::Kind;
use crate::text::line_hunks;
use crate::value::{Naming, Node, is_vector, members_by_key, same};

pub(super) struct Comparison<'a> {
    versions: [&'a Version<'a>; 2],
    records: &'a RecordPairs<'a>,
    /// For each new record, the old one that it was.
    pub(super) origins: Vec<Option<usize>>,
    /// For each new record, whether it has been met in the list and the order that it had.
    pub(super) stays: Vec<bool>,
    /// The comments beside each record of the old map and of the new, as far as they have been met.
    comments: [HashMap<usize, Vec<String>>; 2],
    /// The two records in hand.
    pair: [Node<'a>; 2],
    /// The way from the two records to the values in hand.
    path: Vec<Step<'a>>,
    found: Vec<FieldDiff>,
}

enum Step<'a> {
    Member(Cow<'a, str>),
    /// An item and its index, in the new list if it is there.
    Item(usize, Node<'a>),
}

/// The comments of a list, by the index of their item.
type Comments = BTreeMap<Option<usize>, Vec<String>>;

impl<'a> Comparison<'a> {
    pub(super) fn new(
        versions @ [old, new]: [&'a Version<'a>; 2],
        records: &'a RecordPairs<'a>,
    ) -> Self {
        let origins = new.records.iter().map(|record| old.record(records.partner(1, *record)?));
        let (origins, stays) = (origins.collect(), vec![false; new.records.len()]);
        let (comments, path, found) = Default::default();
        Self {
            versions,
            records,
            origins,
            stays,
            comments,
            pair: versions.map(Version::root),
            path,
            found,
        }
    }

    /// The records around the two have to be compared first.
    pub(super) fn fields(&mut self, pair: [Node<'a>; 2]) -> Vec<FieldDiff> {
        self.pair = pair;
        let comments = [0, 1].map(|side| {
            let (version, node) = (self.versions[side], pair[side]);
            let Some(record) = version.record(node) else {
                return version.document().comments_around_root();
            };
            // One that has moved may lie in a list that the other map lacks, and that is not compared.
            if !self.comments[side].contains_key(&record) {
                node.slot_in_parent()
                    .map(|slot| self.comments_of(side, version.document().node(slot.list)));
            }
            self.comments[side].remove(&record).unwrap_or_default()
        });
        self.compare_comments(pair, comments);
        self.compare(pair.map(Some));
        std::mem::take(&mut self.found)
    }

    fn compare(&mut self, nodes: [Option<Node<'a>>; 2]) {
        let [Some(old), Some(new)] = nodes else {
            let change = if nodes[0].is_some() { Change::Removed } else { Change::Added };
            return self.report(change, nodes);
        };
        if old.text() == new.text() && !self.versions[1].has_records_in(new) {
            return;
        }
        match (old.kind(), new.kind()) {
            (Kind::Object, Kind::Object) => self.items([old, new], members(old, new)),
            (Kind::Array, Kind::Array) if !(is_vector(old) && is_vector(new)) => {
                self.items([old, new], self.elements(old, new));
            }
            _ => {
                if !same(old, new) {
                    self.report(Change::Changed, nodes);
                }
                let comments = [(0, old), (1, new)].map(|(side, it)| self.comments_of(side, it));
                self.compare_comments(
                    [old, new],
                    comments.map(|it| it.into_values().flatten().collect()),
                );
            }
        }
    }

    fn elements(&self, old: Node<'a>, new: Node<'a>) -> Vec<Origin> {
        let items = [old, new].map(|list| Vec::from_iter(list.items()));
        let key = match self.path.last() {
            Some(Step::Member(key)) => Some(&**key),
            _ => None,
        };
        let (keys, match_by) =
            (&self.versions[1].document().identity_keys, MatchBy::likeliest(old, new));
        let (items, records) = (items.each_ref().map(Vec::as_slice), Some(self.records));
        let arrays = Arrays {
            items,
            key,
            keys,
            match_by,
            records,
            comments: &|_| vec![],
            is_reusable: &|_| false,
        };
        arrays.matches().origins
    }

    /// `origins` are those of the new list's items.
    fn items(&mut self, lists: [Node<'a>; 2], origins: Vec<Origin>) {
        let [old, new] = lists.map(|list| Vec::from_iter(list.items()));
        let mut comments = [0, 1].map(|side| self.comments_of(side, lists[side]));
        let is_like = |from: &usize, to| {
            self.versions[0].record(old[*from]).is_some() == self.versions[1].record(to).is_some()
        };
        let sources = Vec::from_iter(
            origins.iter().zip(&new).map(|(it, to)| it.old().filter(|from| is_like(from, *to))),
        );
        let mut is_gone =
            Vec::from_iter(old.iter().map(|item| self.versions[0].record(*item).is_none()));
        sources.iter().flatten().for_each(|from| is_gone[*from] = false);
        let step = |list: Node<'a>, index, item| {
            list.member_at(index).map_or(Step::Item(index, item), |it| Step::Member(it.key()))
        };
        for from in (0..old.len()).filter(|from| is_gone[*from]) {
            self.path.push(step(lists[0], from, old[from]));
            self.compare([Some(old[from]), None]);
            self.path.pop();
        }
        for (to, from) in sources.into_iter().enumerate() {
            let is_renamed = lists[1].is_object() && matches!(origins[to], Origin::Paired(_));
            let has_moved = is_renamed || matches!(origins[to], Origin::Moved(_));
            if let Some(record) = self.versions[1].record(new[to]) {
                let origin = from.and_then(|from| self.versions[0].record(old[from]));
                self.origins[record] = origin.or(self.origins[record]);
                self.stays[record] = origin.is_some() && !has_moved;
                continue;
            }
            self.path.push(step(lists[1], to, new[to]));
            let nodes = [from.map(|from| old[from]), Some(new[to])];
            if let Some(from) = from {
                if has_moved {
                    self.report(Change::Moved, nodes);
                }
                let beside =
                    [(0, from), (1, to)].map(|(side, at)| comments[side].remove(&Some(at)));
                self.compare_comments([old[from], new[to]], beside.map(Option::unwrap_or_default));
            }
            self.compare(nodes);
            self.path.pop();
        }
        self.compare_comments(lists, comments.map(|mut it| it.remove(&None).unwrap_or_default()));
    }

    /// Those of a list of the old map (0) or the new (1). The records' are kept for their turn.
    fn comments_of(&mut self, side: usize, list: Node<'_>) -> Comments {
        let (version, mut comments) = (self.versions[side], Comments::new());
        for (index, comment) in version.document().comments_in(list) {
            comments.entry(index).or_default().push(comment);
        }
        for (index, item) in list.elements().enumerate() {
            if let Some(record) = version.record(item) {
                self.comments[side]
                    .insert(record, comments.remove(&Some(index)).unwrap_or_default());
            }
        }
        comments
    }

    fn compare_comments(&mut self, nodes: [Node<'a>; 2], comments: [Vec<String>; 2]) {
        if comments[0] == comments[1] {
            return;
        }
        let lines = comments.each_ref().map(|it| Vec::from_iter(it.iter().map(String::as_str)));
        for hunk in line_hunks(&lines[0], &lines[1]) {
            let texts = [&lines[0][hunk.old], &lines[1][hunk.new]];
            let values = texts.map(|lines| (!lines.is_empty()).then(|| lines.join("\n").into()));
            let change = match values {
                [None, _] => Change::Added,
                [_, None] => Change::Removed,
                _ => Change::Changed,
            };
            self.note(change, nodes.map(Some), values, true);
        }
    }

    fn report(&mut self, change: Change, nodes: [Option<Node<'a>>; 2]) {
        let value = |side: usize| {
            Some(self.versions[side].value(nodes[side].filter(|_| change != Change::Moved)?))
        };
        self.note(change, nodes, [0, 1].map(value), false);
    }

    fn note(
        &mut self,
        change: Change,
        nodes: [Option<Node<'a>>; 2],
        [before, after]: [Option<Value>; 2],
        is_comment: bool,
    ) {
        let from_record =
            |side: usize| Some(nodes[side]?.pointer().split_off(self.pair[side].pointer().len()));
        let (label, [old_pointer, new_pointer]) = (self.label(), [0, 1].map(from_record));
        self.found.push(FieldDiff {
            change,
            label,
            is_comment,
            old_pointer,
            new_pointer,
            before,
            after,
        });
    }

    fn label(&self) -> String {
        let (keys, mut label, mut key) =
            (&self.versions[1].document().identity_keys, String::new(), None);
        for (depth, step) in self.path.iter().enumerate() {
            match step {
                Step::Member(name) => {
                    label.extend([if depth == 0 { "" } else { "." }, key.insert(&**name)])
                }
                Step::Item(index, item) => {
                    let keys = keys.in_list(key.take());
                    let name = Naming::ALL.into_iter().find_map(|it| item.get_str(keys.key(it)));
                    label += &format!("[{}]", name.unwrap_or_else(|| index.to_string().into()));
                }
            }
        }
        label
    }
}

/// The origin of each member of `new`. A key that is repeated is compared with its like in turn.
fn members(old: Node<'_>, new: Node<'_>) -> Vec<Origin> {
    if let (Ok(old), Ok(new)) = (members_by_key(old), members_by_key(new)) {
        return match_members(&old, &new).origins;
    }
    let mut waiting = HashMap::<_, Vec<usize>>::default();
    for (index, member) in Vec::from_iter(old.members()).into_iter().enumerate().rev() {
        waiting.entry(member.key()).or_default().push(index);
    }
    new.members()
        .map(|it| waiting.get_mut(&it.key()).and_then(Vec::pop).map_or(Origin::New, Origin::Kept))
        .collect()
}
