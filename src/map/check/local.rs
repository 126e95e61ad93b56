//! The errors of `check` in only those records and overrides that an edit touched.

use std::ops::Range;

use foldhash::fast::RandomState;
use indexmap::IndexMap;

use super::Checker;
use crate::collider::TYPE;
use crate::diagnostic::Diagnostic;
use crate::map::holder::{Role, Spot};
use crate::map::owner::duplicate_override;
use crate::map::{Holder, Layout, Map, duplicate_id};

/// How far a check goes from where it starts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::map) enum Reach {
    /// A holder's keys and size, which is all that a change of its position can break.
    Members,
    /// Its components and its identity too.
    Holder,
    /// What lies inside it, and the warnings that take a search.
    Everything,
}

/// Holders, each with how much of it is in question.
pub(in crate::map) type Touched = IndexMap<Holder, Reach, RandomState>;

impl Map {
    /// The holders that these ranges of the text overlap, or lie in. The search starts at `around`,
    /// which holds them all, or else at the root.
    pub(in crate::map) fn touched(
        &self,
        around: Option<Holder>,
        ranges: impl Iterator<Item = Range<usize>>,
    ) -> Touched {
        let start = self.spot_around(around);
        let mut touched = Touched::default();
        ranges.for_each(|range| self.find_touched(start, &range, &mut touched));
        touched
    }

    /// Whether a change under this key of a holder can break its components or its identity.
    pub(in crate::map) fn reaches_deep(&self, key: &str) -> bool {
        let Layout { components_key, connections_key, id_key, part_key, .. } = self.layout();
        [TYPE, components_key, connections_key, id_key, part_key].contains(&key)
    }

    fn find_touched(&self, spot: Spot<'_>, range: &Range<usize>, touched: &mut Touched) {
        let items = spot.node.items_in(range.clone());
        if let Some(holder) = spot.as_holder() {
            let mut members = items.clone().filter_map(|index| spot.node.member_at(index));
            let is_deep = members.any(|member| self.reaches_deep(&member.key()));
            let reach = touched.entry(holder).or_insert(Reach::Members);
            *reach = if is_deep { Reach::Holder } else { *reach };
        }
        let lists = items.filter_map(|index| spot.item(index));
        lists
            .filter(|item| item.node.is_container() && item.role != Role::Components)
            .for_each(|list| self.find_touched(list, range, touched));
    }

    /// The errors of `check` in a holder and in those inside it.
    pub(crate) fn errors_in(&self, holder: Holder) -> Vec<Diagnostic> {
        let holders = self.holders_in(holder).into_iter();
        holders.flat_map(|holder| self.errors_of(holder, Reach::Holder)).collect()
    }

    pub(in crate::map) fn errors_of(&self, holder: Holder, reach: Reach) -> Vec<Diagnostic> {
        let (record, part) = (self.record_of(holder.record), self.part_of(holder));
        let (mut checker, node) =
            (Checker { reach, ..Checker::new(self) }, self.document.node(holder.node));
        let repeated = if holder.is_record() {
            checker.record(record);
            let id = record.id().filter(|_| reach != Reach::Members);
            id.and_then(|id| self.records_with_id(&id).nth(1).map(|_| duplicate_id(record)))
        } else {
            checker.part(node);
            let path = part.as_deref().filter(|_| reach != Reach::Members);
            let second = path.and_then(|path| self.overrides_of(record, path).nth(1));
            second.map(|_| duplicate_override(node, &self.layout.part_key))
        };
        let errors =
            checker.faults.finish().into_iter().filter(Diagnostic::is_error).chain(repeated);
        errors.map(|found| found.of_owner(record.label().as_deref(), part.as_deref())).collect()
    }
}
