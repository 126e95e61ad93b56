//! Compares two records value by value, and notes which of the records inside them keep their place.

use std::borrow::Cow;

use foldhash::HashMap;
use indexmap::IndexMap;

use super::all::Version;
use super::{Change, FieldDiff};
use crate::syntax::Kind;
use crate::text::hunks;
use crate::value::{Naming, Node, is_numbers, is_vector, match_items, same};

pub(super) struct Comparison<'a> {
    old: &'a Version<'a>,
    new: &'a Version<'a>,
    /// For each new record, the old one that it was.
    pub(super) origins: Vec<Option<usize>>,
    /// For each new record, whether it has been met in the list and the order that it had.
    pub(super) stays: Vec<bool>,
    /// The two records in hand.
    pair: [Node<'a>; 2],
    /// The way from the two records to the values in hand.
    trail: Vec<Step<'a>>,
    found: Vec<FieldDiff>,
}

enum Step<'a> {
    Member(Cow<'a, str>),
    /// An item and its index, in the new list if it is there.
    Item(usize, Node<'a>),
}

impl<'a> Comparison<'a> {
    pub(super) fn new(old: &'a Version<'a>, new: &'a Version<'a>) -> Self {
        let mut origins = matched(new, &old.records, &new.records);
        // A record that took the place of one with another id and another name is no change of it.
        let keys = new.keys();
        for (origin, record) in origins.iter_mut().zip(&new.records) {
            origin.take_if(|origin| {
                let agree = |naming| keys.agree(old.records[*origin], *record, naming);
                let [id, name] = [Naming::Id, Naming::Name].map(agree);
                id == Some(false) && name != Some(true)
            });
        }
        let (stays, pair) = (vec![false; origins.len()], [old.root(), new.root()]);
        Self { old, new, stays, origins, pair, trail: vec![], found: vec![] }
    }

    pub(super) fn fields(&mut self, old: Node<'a>, new: Node<'a>) -> Vec<FieldDiff> {
        self.pair = [old, new];
        self.compare(self.pair.map(Some));
        std::mem::take(&mut self.found)
    }

    fn compare(&mut self, nodes: [Option<Node<'a>>; 2]) {
        let [Some(old), Some(new)] = nodes else {
            return self
                .report(if nodes[0].is_some() { Change::Removed } else { Change::Added }, nodes);
        };
        if old.text() == new.text() && !self.new.has_records_in(new) {
            return;
        }
        match (old.kind(), new.kind()) {
            (Kind::Object, Kind::Object) => self.objects(old, new),
            (Kind::Array, Kind::Array) if !(is_vector(old) && is_vector(new)) => {
                self.arrays(old, new)
            }
            _ if same(old, new) => {}
            _ => self.report(Change::Changed, nodes),
        }
    }

    fn objects(&mut self, old: Node<'a>, new: Node<'a>) {
        // A key that is repeated is compared with its like in turn.
        let mut members = IndexMap::<_, [Option<Node<'a>>; 2]>::new();
        for (side, object) in [old, new].into_iter().enumerate() {
            let mut turns = HashMap::<_, usize>::default();
            for member in object.members() {
                let turn = *turns.entry(member.key()).and_modify(|turn| *turn += 1).or_default();
                members.entry((member.key(), turn)).or_default()[side] = Some(member.value);
            }
        }
        for ((key, _), nodes) in members {
            self.trail.push(Step::Member(key));
            self.compare(nodes);
            self.trail.pop();
        }
    }

    fn arrays(&mut self, old: Node<'a>, new: Node<'a>) {
        // Numbers that stay as many are a row of a grid, and change where they stand.
        let is_grid = old.len() == new.len() && is_numbers(old) && is_numbers(new);
        let [old, new] = [old, new].map(|list| list.items().collect::<Vec<_>>());
        let origins = if is_grid {
            (0..new.len()).map(Some).collect()
        } else {
            self.item_origins(&old, &new)
        };

        let mut is_gone: Vec<_> = old.iter().map(|item| self.old.record(*item).is_none()).collect();
        origins.iter().flatten().for_each(|&origin| is_gone[origin] = false);
        for index in (0..old.len()).filter(|&index| is_gone[index]) {
            self.trail.push(Step::Item(index, old[index]));
            self.compare([Some(old[index]), None]);
            self.trail.pop();
        }
        for (index, (&origin, has_moved)) in origins.iter().zip(moves(&origins)).enumerate() {
            if let Some(record) = self.new.record(new[index]) {
                self.stays[record] = origin.is_some() && !has_moved;
                continue;
            }
            self.trail.push(Step::Item(index, new[index]));
            let nodes = [origin.map(|origin| old[origin]), Some(new[index])];
            if has_moved {
                self.report(Change::Moved, nodes);
            }
            self.compare(nodes);
            self.trail.pop();
        }
    }

    /// For each new item, its index in the old list. Records have been matched already.
    fn item_origins(&self, old: &[Node<'a>], new: &[Node<'a>]) -> Vec<Option<usize>> {
        let (mut records, mut places, mut others) = (HashMap::default(), Vec::new(), Vec::new());
        for (index, &item) in old.iter().enumerate() {
            if let Some(record) = self.old.record(item) {
                records.insert(record, index);
            } else {
                places.push(index);
                others.push(item);
            }
        }
        let fresh: Vec<_> =
            new.iter().copied().filter(|item| self.new.record(*item).is_none()).collect();
        let mut of_others = matched(self.new, &others, &fresh).into_iter();
        let origin = |item: &Node<'_>| match self.new.record(*item) {
            Some(record) => records.get(&self.origins[record]?).copied(),
            None => Some(places[of_others.next()??]),
        };
        new.iter().map(origin).collect()
    }

    fn report(&mut self, change: Change, nodes: [Option<Node<'a>>; 2]) {
        let pointer =
            |side: usize| Some(nodes[side]?.pointer().split_off(self.pair[side].pointer().len()));
        let pointers = [0, 1].map(pointer);
        let values = [(self.old, nodes[0]), (self.new, nodes[1])]
            .map(|(side, node)| Some(side.value(node.filter(|_| change != Change::Moved)?)));
        self.found.push(FieldDiff { change, label: self.label(), pointers, values });
    }

    fn label(&self) -> String {
        let keys = self.new.keys();
        let spell = |(depth, step): (usize, &Step<'_>)| match step {
            Step::Member(key) => format!("{}{key}", if depth == 0 { "" } else { "." }),
            Step::Item(index, item) => {
                let name =
                    Naming::ALL.into_iter().find_map(|naming| item.get_str(keys.key(naming)));
                format!("[{}]", name.unwrap_or_else(|| index.to_string().into()))
            }
        };
        self.trail.iter().enumerate().map(spell).collect()
    }
}

fn matched(side: &Version<'_>, old: &[Node<'_>], new: &[Node<'_>]) -> Vec<Option<usize>> {
    match_items(old, new, side.keys()).into_iter().map(|it| it.old()).collect()
}

/// For each new item, whether it is among the fewest that must have moved to give the new order.
fn moves(origins: &[Option<usize>]) -> Vec<bool> {
    let kept = origins.iter().enumerate().filter_map(|(at, origin)| Some((at, (*origin)? as u64)));
    let (places, order): (Vec<usize>, Vec<u64>) = kept.unzip();
    let (mut sorted, mut has_moved) = (order.clone(), vec![false; origins.len()]);
    sorted.sort_unstable();
    for index in hunks(&sorted, &order).into_iter().flat_map(|hunk| hunk.new) {
        has_moved[places[index]] = true;
    }
    has_moved
}
