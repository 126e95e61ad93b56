//! The rules of the merge: decides on each value by its meaning. No text is written here.

use foldhash::HashMap;

use super::compare::{ListComments, Meaning, alike, has_own_comment};
use super::conflict::{Conflict, ConflictKind};
use super::plan::{Decision, ListPlan};
use super::rows::Rows;
use super::suspects::Suspects;
use super::versions::{Side, Versions};
use super::{Rules, line_up};
use crate::collider::{COLLIDER, Field, TYPE};
use crate::diagnostic::Diagnostic;
use crate::map::Map;
use crate::value::{Naming, Node, Word, is_vector};

/// A value in each version that has it.
pub(super) type Nodes<'a> = Versions<Option<Node<'a>>>;

/// Why there is no merge by meaning: the version at fault, and the fault.
pub(super) type Obstacle = (&'static str, Diagnostic);

/// What a value is to the map, where that changes how it is merged.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Any,
    Components,
    OneValue,
}

pub(super) struct Decider<'a> {
    maps: &'a Versions<Map>,
    rules: &'a Rules,
    suspects: &'a Suspects,
    conflicts: Vec<Conflict>,
    /// The conflict that stands for each error of `check`.
    by_error: HashMap<usize, usize>,
}

impl<'a> Decider<'a> {
    pub(super) fn decide(
        maps: &'a Versions<Map>,
        roots: Nodes<'a>,
        rules: &'a Rules,
        suspects: &'a Suspects,
    ) -> Result<(Decision, Vec<Conflict>), Obstacle> {
        let mut decider =
            Self { maps, rules, suspects, conflicts: Vec::new(), by_error: HashMap::default() };
        Ok((decider.value(roots, Role::Any)?, decider.conflicts))
    }

    /// A value that both sides have.
    fn value(&mut self, nodes: Nodes<'a>, role: Role) -> Result<Decision, Obstacle> {
        let suspicion = self.suspects.within(nodes);
        if suspicion.is_none()
            && let Some(side) = nodes.map(|node| node.map(Node::text)).changer()
        {
            return Ok(Decision::Take(side));
        }
        let all_are = |is: fn(Node<'a>) -> bool| nodes.all().into_iter().flatten().all(is);
        let has_parts = all_are(Node::is_object) || all_are(Node::is_array) && !all_are(is_vector);
        let is_divisible = has_parts && role != Role::OneValue;
        match suspicion {
            Some(it) if it.is_whole || !is_divisible => Ok(self.suspect(it.error, nodes)),
            _ if is_divisible => self.list(nodes, role),
            _ => self.whole(nodes),
        }
    }

    /// A value that is never mixed.
    fn whole(&mut self, nodes: Nodes<'a>) -> Result<Decision, Obstacle> {
        let meanings = nodes.map(Meaning);
        let is_unchanged = Side::BOTH.into_iter().all(|side| meanings[side] == meanings.base);
        if is_unchanged && nodes.base.is_some_and(Node::is_container) {
            return self.list(nodes, Role::Any);
        }
        let Some(side) = meanings.changer() else {
            return Ok(self.dispute(ConflictKind::Value, nodes));
        };
        let (taken, other) = (nodes[side], nodes[side.other()]);
        if !other.is_some_and(|other| has_own_comment(other, &[nodes.base, taken])) {
            return Ok(Decision::Take(side));
        }
        // The other side has only commented on it. That survives if each item keeps its place.
        let len = |node: Node<'_>| node.is_array().then(|| node.len());
        match taken.and_then(len) {
            _ if meanings.ours == meanings.theirs && nodes.base.is_some() => {
                self.list(Nodes { base: None, ..nodes }, Role::Any)
            }
            Some(taken) if nodes.all().into_iter().flatten().all(|it| len(it) == Some(taken)) => {
                let in_base = nodes.base.map_or(0, Node::len);
                let origins = Vec::from_iter((0..taken).map(|it| nodes.base.and(Some(it))));
                let mut rows = Rows::new(in_base, [origins.clone(), origins]);
                (in_base..taken).for_each(|index| rows.share(index, index));
                let decisions = vec![Decision::Take(side); rows.rows.len()];
                Ok(self.plan(nodes, rows, decisions, &ListComments::of(self.maps, nodes)))
            }
            _ => Ok(self.dispute(ConflictKind::Value, nodes)),
        }
    }

    fn list(&mut self, lists: Nodes<'a>, role: Role) -> Result<Decision, Obstacle> {
        let items = lists.map(|list| Vec::from_iter(list.into_iter().flat_map(Node::items)));
        let keys = &self.maps.ours.document().identity_keys;
        let is_object = lists.ours.is_some_and(Node::is_object);
        let rows = match is_object {
            true => line_up::members(lists)?,
            false => line_up::elements(&items, keys, role == Role::Components),
        };
        let is_collider = lists
            .all()
            .into_iter()
            .flatten()
            .all(|list| list.get(TYPE).is_some_and(|name| name.is_str(COLLIDER)));
        let switch = is_collider.then(|| self.switch(lists)).flatten();

        let comments = ListComments::of(self.maps, lists);
        let mut decisions = Vec::with_capacity(rows.rows.len());
        for row in &rows.rows {
            let nodes = items.each().zip(*row).map(|(items, index)| Some(items[index?]));
            let member = Side::BOTH.into_iter().find_map(|side| lists[side]?.member_at(row[side]?));
            let is = |key: &str| member.is_some_and(|member| member.is(key));
            let role = if is(&self.rules.layout.components_key) {
                Role::Components
            } else if is_collider && self.rules.shapes_are_one_value && is(Field::Shapes.word()) {
                Role::OneValue
            } else {
                Role::Any
            };
            decisions.push(match (switch, nodes.ours, nodes.theirs) {
                (Some(conflict), ..) if SWITCH.iter().any(|field| is(field.word())) => {
                    Decision::Disputed(conflict)
                }
                (_, None, None) => Decision::Take(Side::Ours),
                (_, Some(_), None) | (_, None, Some(_)) => {
                    let side = if nodes.ours.is_some() { Side::Ours } else { Side::Theirs };
                    self.lone(side, nodes, || comments.is_new_on(side, *row))
                }
                (_, Some(ours), Some(theirs))
                    if row.base.is_none() && keys.agree(ours, theirs, Naming::Id) == Some(true) =>
                {
                    self.issued_twice(nodes)?
                }
                _ => self.value(nodes, role)?,
            });
        }
        Ok(self.plan(lists, rows, decisions, &comments))
    }

    /// An item that only `side` has: it was added there, or deleted on the other.
    fn lone(&mut self, side: Side, nodes: Nodes<'a>, is_commented: impl Fn() -> bool) -> Decision {
        if let Some(suspicion) = self.suspects.within(nodes) {
            return self.suspect(suspicion.error, nodes);
        }
        let (Some(base), Some(kept)) = (nodes.base, nodes[side]) else {
            return Decision::Take(side);
        };
        match !alike(base, kept) || has_own_comment(kept, &[Some(base)]) || is_commented() {
            true => self.dispute(ConflictKind::Deletion, nodes),
            false => Decision::Take(side.other()),
        }
    }

    /// Two new records with one id that disagree are two things, and a mix of them is neither.
    fn issued_twice(&mut self, nodes: Nodes<'a>) -> Result<Decision, Obstacle> {
        let (earlier, errors) = (self.conflicts.len(), self.by_error.len());
        let decision = self.value(nodes, Role::Any)?;
        if self.conflicts.len() == earlier || self.by_error.len() > errors {
            return Ok(decision);
        }
        self.conflicts.truncate(earlier);
        Ok(self.dispute(ConflictKind::Value, nodes))
    }

    /// The conflict over a collider's `state` and `wasTrigger`, if they are not the same side's.
    fn switch(&mut self, colliders: Nodes<'a>) -> Option<usize> {
        let fields = colliders.map(|it| SWITCH.map(|field| it.and_then(|it| it.get(field.word()))));
        let has_both = fields.all().iter().any(|[_, was_trigger]| was_trigger.is_some());
        if !has_both || fields.map(|fields| fields.map(Meaning)).changer().is_some() {
            return None;
        }
        Some(self.add(Conflict::of_members(self.maps, colliders, SWITCH.map(Field::word))))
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
        let their_order = may_clash
            .then(|| rows.order(Side::Theirs, &is_below))
            .filter(|theirs| rows.shared(theirs).ne(rows.shared(&order)))
            .map(|theirs| (self.add(Conflict::of(ConflictKind::Order, self.maps, lists)), theirs));
        let leaves_comments = rows.rows.iter().map(|row| comments.are_left_by(*row)).collect();
        let (lists, Rows { rows, sequences, .. }) = (lists.map(|list| list.map(Node::id)), rows);
        let plan = ListPlan {
            lists,
            rows,
            sequences,
            decisions,
            is_below,
            leaves_comments,
            order,
            their_order,
        };
        Decision::Merge(Box::new(plan))
    }

    /// All the values that have a part in one error are one conflict.
    fn suspect(&mut self, error: usize, nodes: Nodes<'a>) -> Decision {
        let conflict = *self.by_error.entry(error).or_insert(self.conflicts.len());
        if conflict == self.conflicts.len() {
            self.add(Conflict::of_error(self.suspects.error(error), self.maps, nodes));
        }
        Decision::Disputed(conflict)
    }

    fn dispute(&mut self, kind: ConflictKind, nodes: Nodes<'a>) -> Decision {
        Decision::Disputed(self.add(Conflict::of(kind, self.maps, nodes)))
    }

    fn add(&mut self, conflict: Conflict) -> usize {
        self.conflicts.push(conflict);
        self.conflicts.len() - 1
    }
}

/// `wasTrigger` lives only beside `off`, so the two are won or lost together.
const SWITCH: [Field; 2] = [Field::State, Field::WasTrigger];
