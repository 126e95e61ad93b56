//! Names that have to lead somewhere: material slots, and the targets of connections.

use std::borrow::Cow;

use foldhash::HashMap;

use super::Checker;
use crate::diagnostic::{Code, Diagnostic, nearest, quoted};
use crate::map::{Map, Record};
use crate::value::Node;

/// A map can have a fault in every record, and a suggestion is the dear part of a finding. So only
/// this many unknown names get one, each from at most this many candidates.
const MOST_SUGGESTIONS: usize = 100;
const MOST_WEIGHED: usize = 1000;

/// What has been suggested for the unknown names of one kind.
pub(super) struct Suggestions {
    made: HashMap<String, Option<String>>,
    most: usize,
}

impl Default for Suggestions {
    fn default() -> Self {
        Self { made: HashMap::default(), most: MOST_SUGGESTIONS }
    }
}

impl Suggestions {
    pub(super) fn none() -> Self {
        Self { most: 0, ..Self::default() }
    }

    fn nearest<I: Iterator<Item: AsRef<str>>>(
        &mut self,
        word: &str,
        candidates: impl FnOnce() -> I,
    ) -> Option<String> {
        if self.made.len() < self.most && !self.made.contains_key(word) {
            let meant = nearest(word, candidates().take(MOST_WEIGHED));
            self.made.insert(word.to_owned(), meant.map(|it| it.as_ref().to_owned()));
        }
        self.made.get(word)?.clone()
    }
}

impl Map {
    /// Whether this is one of the map's material slots, or the map accepts any.
    pub(crate) fn has_slot(&self, slot: &str) -> bool {
        self.slots().is_none_or(|slots| slots.contains(slot))
    }

    /// Fails if the map has material slots and this is none of them.
    pub(crate) fn check_slot(&self, slot: &str) -> Result<(), Diagnostic> {
        self.unknown_slot(Code::UnknownMaterial, slot, &mut Suggestions::none()).map_or(Ok(()), Err)
    }

    /// The materials that its slots name, or else its first owners.
    pub(crate) fn some_materials(&self) -> Vec<Cow<'_, str>> {
        let slots = self.slots().into_iter().flatten().map(Cow::from);
        let holders = self.records().flat_map(Record::holders).take(MOST_WEIGHED);
        slots.chain(holders.flat_map(|it| self.slots_worn(it))).take(MOST_WEIGHED).collect()
    }

    fn unknown_slot(&self, code: Code, slot: &str, made: &mut Suggestions) -> Option<Diagnostic> {
        let slots = self.slots().filter(|slots| !slots.contains(slot))?;
        let hint = format!("add it to the map's {}", quoted(&self.layout().materials_key));
        let message = format!("the map has no material slot {}", quoted(slot));
        Some(
            Diagnostic::new(code, message)
                .with_hint(hint)
                .with_meant(made.nearest(slot, || slots.iter())),
        )
    }
}

impl Checker<'_> {
    /// Reports a string that is no slot under this code.
    pub(super) fn slot(&mut self, node: Node<'_>, code: Code) {
        let unknown = |slot: Cow<'_, str>| self.map.unknown_slot(code, &slot, &mut self.for_slots);
        let found = node.as_str().and_then(unknown);
        self.faults.0.extend(found.map(|found| found.at(node.span())));
    }

    pub(super) fn targets(&mut self, connections: Node<'_>) {
        let map = self.map;
        for (_, node) in map.targets_in(connections) {
            let Some(name) = node.as_str() else { continue };
            if map.records_called(&name).next().is_some() {
                continue;
            }
            let meant = self.for_targets.nearest(&name, || map.records().filter_map(Record::name));
            let found = unknown_target(&name).with_hint("`dhmap list` lists a map's records");
            self.faults.push(found.with_meant(meant).at(node.span()));
        }
    }
}

pub(super) fn unknown_target(name: &str) -> Diagnostic {
    let message = format!("a connection's target {} is no record of the map", quoted(name));
    Diagnostic::new(Code::UnknownTarget, message)
}
