//! The rules of the merge: decides on each value by its meaning. No text is written here.

use foldhash::HashMap;

use super::compare::{ListComments, Meaning, comments_on, has_own_comment};
use super::conflict::{Conflict, ConflictKind};
use super::grid::changed_cells;
use super::line_up::{self, Doubt, LinedUp, Lists};
use super::moves::Moves;
use super::plan::{CommentChoice, Decision, ListPlan, NestedMerge, PLACES, Plan};
use super::rows::{End, Row, Rows};
use super::ties::{Cause, Conflicts, Ties};
use super::versions::{Nodes, Side, Versions, WhyByLines};
use crate::collider::{COLLIDER, Field, TYPE};
use crate::map::Map;
use crate::matching::RecordPairs;
use crate::syntax::{Kind, MAX_DEPTH, tokens};
use crate::value::{Naming, Node, Word, is_numbers, is_vector, same};

/// `wasTrigger` lives only beside `off`, so the two are won or lost together.
const STATE_FIELDS: [Field; 2] = [Field::State, Field::WasTrigger];

pub(super) struct Decider<'a, 'd> {
    maps: &'a Versions<Map>,
    /// The base's records with ours, and with theirs.
    records: [&'a RecordPairs<'a>; 2],
    ties: &'d Ties,
    moves: &'d mut Moves<'a>,
    compared_from: End,
    conflicts: Conflicts,
    comments: Vec<CommentChoice>,
    /// How many lists lie around the value in hand in the result, at the least.
    depth: usize,
}

impl<'a, 'd> Decider<'a, 'd> {
    pub(super) fn new(
        maps: &'a Versions<Map>,
        records: [&'a RecordPairs<'a>; 2],
        ties: &'d Ties,
        moves: &'d mut Moves<'a>,
        compared_from: End,
    ) -> Self {
        let (conflicts, comments, depth) = Default::default();
        Self { maps, records, ties, moves, compared_from, conflicts, comments, depth }
    }

    pub(super) fn decide(mut self, roots: Nodes<'a>) -> Result<(Plan, Vec<Conflict>), WhyByLines> {
        let root = self.value(roots, None)?;
        let (conflicts, reported_as) = self.conflicts.finish();
        let has_base = roots.base.is_some();
        Ok((Plan { root, has_base, comments: self.comments, reported_as }, conflicts))
    }

    /// A value that both sides have, under `key` if it is a member's.
    fn value(&mut self, nodes: Nodes<'a>, key: Option<&str>) -> Result<Decision, WhyByLines> {
        let is_tied = self.ties.within(nodes).next().is_some();
        if !is_tied && let Some(side) = nodes.map(|node| node.map(Node::text)).changer() {
            return self.take(side, nodes);
        }
        let all_are = |is: fn(Node<'a>) -> bool| nodes.all().into_iter().flatten().all(is);
        let has_parts =
            all_are(Node::is_object) || (all_are(Node::is_array) && !is_one_value(nodes));
        if is_tied && (!has_parts || self.ties.holds(nodes)) {
            return Ok(self.tied(nodes));
        }
        if !has_parts {
            return self.whole(nodes);
        }
        let has_arrivals = |side| !self.moves.inside(Some(side), nodes[side]).is_empty();
        match changed_cells(nodes).filter(|_| !is_tied && !Side::BOTH.into_iter().any(has_arrivals))
        {
            Some(cells) => {
                let inserts = cells.into_iter().map(|cell| self.insert(cell));
                Ok(Decision::Receive(Side::Ours, inserts.collect::<Result<_, _>>()?))
            }
            None => self.list(nodes, key),
        }
    }

    /// A value that is merged by itself, inside one that is taken whole.
    fn insert(&mut self, nodes: Nodes<'a>) -> Result<NestedMerge, WhyByLines> {
        self.depth += 2;
        let decision = self.value(nodes, None)?;
        self.depth -= 2;
        Ok(NestedMerge { values: nodes.map(|node| node.map(Node::id)), decision })
    }

    /// A value that is never mixed.
    fn whole(&mut self, nodes: Nodes<'a>) -> Result<Decision, WhyByLines> {
        let meanings = nodes.map(Meaning);
        let is_unchanged = Side::BOTH.into_iter().all(|side| meanings[side] == meanings.base);
        if is_unchanged && nodes.base.is_some_and(Node::is_container) {
            return self.list(nodes, None);
        }
        let Some(side) = meanings.changer() else {
            return Ok(self.dispute(ConflictKind::Value, nodes));
        };
        let (taken, other) = (nodes[side], nodes[side.other()]);
        if !other.is_some_and(|other| has_own_comment(other, &[nodes.base, taken])) {
            return self.take(side, nodes);
        }
        // The other side has only commented on it. That survives if each item keeps its place.
        let len = |node: Node<'_>| node.is_array().then(|| node.len());
        match taken.and_then(len) {
            Some(taken) if nodes.all().into_iter().flatten().all(|it| len(it) == Some(taken)) => {
                let in_base = nodes.base.map_or(0, Node::len);
                let origins = Vec::from_iter((0..taken).map(|it| nodes.base.and(Some(it))));
                let mut rows = Rows::new(in_base, [origins.clone(), origins]);
                (in_base..taken).for_each(|index| rows.share(index, index));
                let decisions = vec![Decision::Take(side); rows.rows.len()];
                Ok(self.plan(nodes, rows, decisions, &ListComments::of(self.maps, nodes)))
            }
            _ if meanings.ours == meanings.theirs && nodes.base.is_some() => {
                self.list(Nodes { base: None, ..nodes }, None)
            }
            _ => Ok(self.dispute(ConflictKind::Value, nodes)),
        }
    }

    fn list(&mut self, lists: Nodes<'a>, key: Option<&str>) -> Result<Decision, WhyByLines> {
        let items = lists.map(|list| Vec::from_iter(list.into_iter().flat_map(Node::items)));
        let (comments, keys) =
            (ListComments::of(self.maps, lists), &self.maps.ours.document().identity_keys);
        let versions = Lists { lists, items: &items, comments: &comments };
        let LinedUp { rows, doubts } = match lists.ours.is_some_and(Node::is_object) {
            true => versions.members()?,
            false => versions.elements(key, keys, self.records),
        };
        let nodes_of = |row: Row| items.each().zip(row).map(|(items, index)| Some(items[index?]));
        let disputed = self.disputed_rows(lists, &rows, doubts);
        let state_conflict = self.state_conflict(lists);

        self.depth += 1;
        let mut decisions = Vec::with_capacity(rows.rows.len());
        for (number, row) in rows.rows.iter().enumerate() {
            let nodes = nodes_of(*row);
            // The base's key comes first, so that a rename counts the same on either side.
            let mut versions = lists.zip(*row).all().into_iter();
            let member = versions.find_map(|(list, index)| list?.member_at(index?));
            let is_state =
                |_: &usize| STATE_FIELDS.iter().any(|it| member.is_some_and(|m| m.is(it.word())));
            if let Some(conflict) =
                disputed.get(&number).copied().or(state_conflict.filter(is_state))
            {
                self.moves.at(nodes).into_iter().for_each(|it| self.place_disputed(it, nodes));
                decisions.push(self.dispute_as(conflict, nodes));
                continue;
            }
            decisions.push(match (self.moved(nodes)?, nodes.ours, nodes.theirs) {
                (Some(decision), ..) => decision,
                (_, None, None) => Decision::Take(Side::Ours),
                (_, Some(_), None) | (_, None, Some(_)) => {
                    let side = if nodes.ours.is_some() { Side::Ours } else { Side::Theirs };
                    let key = |list: Option<Node<'a>>, at: Option<usize>| {
                        Some(list?.member_at(at?)?.key())
                    };
                    let is_renamed = || key(lists.base, row.base) != key(lists[side], row[side]);
                    self.lone(side, nodes, || is_renamed() || comments.is_new_on(side, *row))?
                }
                (_, Some(ours), Some(theirs))
                    if row.base.is_none()
                        && keys.in_list(key).agree(ours, theirs, Naming::Id) == Some(true) =>
                {
                    self.issued_twice(nodes)?
                }
                _ => self.value(nodes, member.map(|it| it.key()).as_deref())?,
            });
        }
        self.depth -= 1;
        Ok(self.plan(lists, rows, decisions, &comments))
    }

    /// The conflict of each row that is in doubt.
    fn disputed_rows(
        &mut self,
        lists: Nodes<'a>,
        rows: &Rows,
        doubts: Vec<(Doubt, Vec<usize>)>,
    ) -> HashMap<usize, usize> {
        let mut disputed = HashMap::default();
        for (doubt, numbers) in doubts {
            let at_stake = Vec::from_iter(numbers.iter().map(|number| rows.rows[*number]));
            let conflict =
                self.conflicts.add(Conflict::of_doubt(doubt, self.maps, lists, &at_stake));
            for number in numbers {
                self.conflicts.join(*disputed.entry(number).or_insert(conflict), conflict);
            }
        }
        disputed
    }

    /// An item that only `side` has: it was added there, or deleted on the other.
    fn lone(
        &mut self,
        side: Side,
        nodes: Nodes<'a>,
        is_changed_outside: impl Fn() -> bool,
    ) -> Result<Decision, WhyByLines> {
        if self.ties.within(nodes).next().is_some() {
            return Ok(self.tied(nodes));
        }
        let (Some(base), Some(kept)) = (nodes.base, nodes[side]) else {
            return self.take(side, nodes);
        };
        let is_unchanged = (same(base, kept) && !has_own_comment(kept, &[Some(base)]))
            || self.tokens_left_behind(None, base, side)
                == self.tokens_left_behind(Some(side), kept, side);
        Ok(match is_unchanged && !is_changed_outside() {
            true => Decision::Take(side.other()),
            false => self.dispute(ConflictKind::Deletion, nodes),
        })
    }

    /// The tokens of a value that only `keeper` still has, with a number for each record that the other
    /// side has taken out of it. What became of those is merged where they went.
    fn tokens_left_behind(
        &self,
        version: Option<Side>,
        value: Node<'a>,
        keeper: Side,
    ) -> Vec<(Vec<String>, Option<usize>)> {
        let words = |range| {
            let text = value.source.buffer.slice(range);
            let words =
                tokens(&text).filter(|(kind, _)| !matches!(kind, Kind::Space | Kind::Newline));
            words.map(|(_, range)| text[range].to_owned()).collect()
        };
        let (mut parts, mut rest) = (Vec::new(), value.span());
        for index in self.moves.inside(version, Some(value)) {
            let record = self.moves.record(index);
            let span = record[keeper.other()].and(*record.get(version)).map(Node::span);
            if let Some(span) = span.filter(|span| span.start >= rest.start) {
                parts.push((words(rest.start..span.start), Some(index)));
                rest.start = span.end;
            }
        }
        parts.push((words(rest), None));
        parts
    }

    /// A side's value, with the other side's changes to the records that were moved into it.
    fn take(&mut self, side: Side, nodes: Nodes<'a>) -> Result<Decision, WhyByLines> {
        let (mut arrivals, mut end) = (Vec::new(), 0);
        for index in self.moves.inside(Some(side), nodes[side]) {
            let span = self.moves.record(index)[side].map_or(0..0, Node::span);
            if span.start >= end && self.moves.stays_within(index, nodes) {
                self.moves.place(index);
            } else if span.start >= end {
                arrivals.extend(self.arrival(index, side)?);
                end = span.end;
            }
        }
        Ok(if arrivals.is_empty() {
            Decision::Take(side)
        } else {
            Decision::Receive(side, arrivals)
        })
    }

    /// The decision on a row that a record has moved into or out of.
    fn moved(&mut self, nodes: Nodes<'a>) -> Result<Option<Decision>, WhyByLines> {
        let side = if nodes.ours.is_some() { Side::Ours } else { Side::Theirs };
        let mut decision = None;
        for index in self.moves.at(nodes) {
            let record = self.moves.record(index);
            if self.moves.stays_within(index, nodes) {
                self.moves.place(index);
            } else if decision.is_some()
                || nodes.all().into_iter().zip(record.all()).any(is_another)
            {
                self.moves.fail(index);
            } else if nodes.base.is_none() {
                decision =
                    Some(Decision::Receive(side, Vec::from_iter(self.arrival(index, side)?)));
            } else {
                decision = Some(Decision::Leave(side.other()));
            }
        }
        Ok(decision)
    }

    /// Merges a record that `side` has moved, unless that cannot be done.
    fn arrival(&mut self, index: usize, side: Side) -> Result<Option<NestedMerge>, WhyByLines> {
        let record = self.moves.record(index);
        if record[side.other()].is_none() || self.depth > MAX_DEPTH || !self.moves.place(index) {
            self.moves.fail(index);
            return Ok(None);
        }
        let slots = record.map(|node| node.and_then(Node::slot_in_parent));
        let comments = self.maps.each().zip(slots).map(|(map, slot)| {
            slot.map(|slot| comments_on(map.document(), slot)).unwrap_or_default()
        });
        for (at, place) in PLACES.into_iter().enumerate() {
            let texts = comments.each().map(|comments| comments[at].as_deref());
            let decision = match texts.changer() {
                _ if texts.ours == texts.theirs => continue,
                Some(side) => Decision::Take(side),
                None => {
                    let near = record[side].map(|node| (side, node.id()));
                    let conflict = Conflict::of_comments(
                        self.maps,
                        near,
                        texts.map(|it| it.map(String::from)),
                    );
                    Decision::Disputed(self.conflicts.add(conflict))
                }
            };
            self.comments.push(CommentChoice { slots, place, decision });
        }
        self.insert(record).map(Some)
    }

    /// Two new records with one id that disagree are two things, and a mix of them is neither.
    fn issued_twice(&mut self, nodes: Nodes<'a>) -> Result<Decision, WhyByLines> {
        let first = self.conflicts.len();
        let decision = self.value(nodes, None)?;
        if self.conflicts.len() == first || self.ties.within(nodes).next().is_some() {
            return Ok(decision);
        }
        self.conflicts.replace_from(first, Conflict::of(ConflictKind::Value, self.maps, nodes));
        Ok(self.dispute_as(first, nodes))
    }

    /// The conflict over a collider's `state` and `wasTrigger`, if they are not the same side's.
    fn state_conflict(&mut self, colliders: Nodes<'a>) -> Option<usize> {
        let is_collider = |it: Node<'_>| it.get(TYPE).is_some_and(|name| name.is_str(COLLIDER));
        colliders.all().into_iter().flatten().all(is_collider).then_some(())?;
        let fields =
            colliders.map(|it| STATE_FIELDS.map(|field| it.and_then(|it| it.get(field.word()))));
        let has_both = fields.all().iter().any(|[_, was_trigger]| was_trigger.is_some());
        if !has_both || fields.map(|fields| fields.map(Meaning)).changer().is_some() {
            return None;
        }
        let conflict = Conflict::of_members(self.maps, colliders, STATE_FIELDS.map(Field::word));
        Some(self.conflicts.add(conflict))
    }

    fn plan(
        &mut self,
        lists: Nodes<'a>,
        rows: Rows,
        decisions: Vec<Decision>,
        comments: &ListComments<'_>,
    ) -> Decision {
        let is_below = line_up::below_dividers(&rows, lists);
        let order = rows.order(Side::Ours, &is_below);
        // The order of an object's members means nothing, so there ours wins.
        let may_clash = lists.ours.is_some_and(Node::is_array)
            && Side::BOTH.into_iter().all(|side| rows.has_moves(side));
        let clash = || Conflict::of(ConflictKind::Order, self.maps, lists);
        let their_order = may_clash
            .then(|| rows.order(Side::Theirs, &is_below))
            .filter(|theirs| rows.shared(theirs).ne(rows.shared(&order)))
            .map(|theirs| (self.conflicts.add(clash()), theirs));
        let leaves_comments = comments.are_left(&rows);
        let (lists, Rows { rows, sequences, .. }) = (lists.map(|list| list.map(Node::id)), rows);
        let plan = ListPlan {
            lists,
            rows,
            sequences,
            decisions,
            is_below,
            leaves_comments,
            order,
            compared_from: self.compared_from,
            their_order,
        };
        Decision::Merge(Box::new(plan))
    }

    /// A value that is tied, or holds one that is.
    fn tied(&mut self, nodes: Nodes<'a>) -> Decision {
        let tie = self.ties.within(nodes).next().unwrap_or_default();
        let conflict = self.conflicts.of_tie(tie).unwrap_or_else(|| {
            self.conflicts.add(match &self.ties.causes[tie] {
                Cause::Error(error) => Conflict::of_error(error, self.maps, nodes),
                Cause::Move(conflict) => (**conflict).clone(),
            })
        });
        self.dispute_as(conflict, nodes)
    }

    fn dispute(&mut self, kind: ConflictKind, nodes: Nodes<'a>) -> Decision {
        let conflict = self.conflicts.add(Conflict::of(kind, self.maps, nodes));
        self.dispute_as(conflict, nodes)
    }

    /// The value goes whole to the side that wins `conflict`, and with it all that it is tied to.
    fn dispute_as(&mut self, conflict: usize, nodes: Nodes<'a>) -> Decision {
        self.ties.within(nodes).for_each(|tie| self.conflicts.tie(tie, conflict));
        let mut inside = Side::BOTH.map(|side| self.moves.inside(Some(side), nodes[side])).concat();
        inside.sort_unstable();
        inside.dedup();
        inside.into_iter().for_each(|index| self.place_disputed(index, nodes));
        Decision::Disputed(conflict)
    }

    fn place_disputed(&mut self, index: usize, nodes: Nodes<'a>) {
        match self.moves.stays_within(index, nodes) {
            true => _ = self.moves.place(index),
            false => self.moves.fail(index),
        }
    }
}

/// Whether the versions of an array are never mixed.
fn is_one_value(arrays: Nodes<'_>) -> bool {
    let mut sides = [arrays.ours, arrays.theirs].into_iter().flatten();
    match arrays.base {
        // Two tables that the sides have each made anew are not one table and its continuation.
        None => sides.all(is_numbers),
        Some(base) if is_numbers(base) => is_vector(base) && sides.all(is_vector),
        // Each side has made a vector of its own out of something else, such as a faulty position.
        Some(_) => {
            sides.all(|it| is_vector(it) && it.len() > 0)
                && Meaning(arrays.ours) != Meaning(arrays.theirs)
        }
    }
}

/// Whether a row has an item where a record's version is another.
fn is_another((item, record): (Option<Node<'_>>, Option<Node<'_>>)) -> bool {
    item.is_some() && item.map(Node::id) != record.map(Node::id)
}
