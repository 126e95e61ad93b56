//! Finds the owners that a collider edit is for, and has each one written.

use super::Writer;
use super::component::ComponentPlan;
use super::decision::{Decision, Situation, decide, is_bare_component};
use super::place::ColliderPlace;
use super::stated::Stated;
use super::tidy_or_rename::TidyOrRename;
use crate::collider::{Action, COLLIDER, Collider, Fields, OwnerKind};
use crate::diagnostic::{Diagnostic, Error};
use crate::edit::{Address, Edit, Filter, Scope};
use crate::map::{Holder, Map, Owner};
use crate::value::NodeId;

/// A record, and the path of a part of it.
type OwnerId = (NodeId, Option<String>);

impl Writer<'_> {
    pub(super) fn edit_colliders(
        &mut self,
        scope: &Scope,
        action: &Action,
        edit: &Edit,
    ) -> Result<(), Error> {
        let owners = match scope {
            Scope::Owner(address) => vec![self.find(address)?],
            Scope::Where(filter) => {
                self.select(filter, |owner| !where_passes_over(owner, action), |_| true)
            }
        };
        self.for_each(&owners, |writer, place| {
            let (owner, stated) = (place.owner(writer.map), Stated::new(place.node(writer.map)));
            let compiled = owner.compiled_from_edit_or_map(edit)?;
            let situation =
                Situation { stated: &stated, owner: &owner, compiled: compiled.as_deref() };
            let mut decision = decide(action, situation)?;
            if let Some((_, component)) = place.component().filter(|_| *action != Action::Remove) {
                decision.has_component |= writer.stated_bare.contains(&component);
                if decision.changes_fields() && is_bare_component(&stated) {
                    writer.stated_bare.insert(component);
                }
            }
            let findings = std::mem::take(&mut decision.findings).into_iter();
            let (errors, mut warnings): (Vec<_>, Vec<_>) = findings.partition(Diagnostic::is_error);
            if decision.has_component && place.component().is_none() {
                warnings.extend(owner.near_misses());
            }
            let blamed = warnings.into_iter().map(|found| owner.blamed(found.or_at(owner.span())));
            let (warnings, plan) =
                (blamed.collect::<Vec<_>>(), ComponentPlan::new(decision, stated));
            warnings.into_iter().for_each(|warning| writer.warn(warning));
            writer.checking(place, !errors.is_empty(), |map| plan.write(map, place))
        })
    }

    /// Lets `write` change an owner. If that `may_break` it, the guard is shown it before and after.
    fn checking(
        &mut self,
        place: &ColliderPlace<'_>,
        may_break: bool,
        write: impl FnOnce(&mut Map) -> Result<(), Error>,
    ) -> Result<(), Error> {
        if !may_break {
            return write(self.map);
        }
        let before = place.faults(self.map);
        write(self.map)?;
        self.guard.compare(&before, place.again(self.map)?.faults(self.map));
        Ok(())
    }

    /// Makes an owner that states `before` state `after`, whatever the rules would say of that.
    pub(crate) fn make_collider(
        &mut self,
        address: &Address,
        before: Option<&Collider>,
        after: Option<&Collider>,
    ) -> Result<(), Error> {
        self.map.reclaim()?;
        self.for_each(&[self.find(address)?], |writer, place| {
            let stated = Stated::new(place.node(writer.map));
            let fields = after.map(|after| Fields::between(place.kind, before, after));
            let decision = fields.as_ref().map(|it| Decision::exactly(it, &stated, place.kind));
            ComponentPlan::new(decision.transpose()?.unwrap_or_default(), stated)
                .write(writer.map, place)
        })
    }

    pub(super) fn tidy_or_rename(
        &mut self,
        scope: &Scope,
        edit: TidyOrRename<'_>,
    ) -> Result<(), Error> {
        let has_work = |owner: &Owner<'_>| edit.has_work(owner);
        let owners = match (scope, edit) {
            (Scope::Owner(address), _) => vec![self.find(address)?],
            (Scope::Where(filter), _) if **filter != Filter::new() => {
                self.select(filter, |_| true, has_work)
            }
            (_, TidyOrRename::Rename(slots)) => {
                self.owners(self.map.users_of_material(&slots.from), has_work)
            }
            (_, TidyOrRename::Tidy(_)) => {
                self.owners(self.map.candidates(&Filter::new()), has_work)
            }
        };
        let may_break =
            matches!(edit, TidyOrRename::Rename(slots) if !self.map.has_slot(&slots.to));
        self.for_each(&owners, |writer, place| {
            writer.checking(place, may_break, |map| edit.write(map, place))
        })
    }

    fn find(&self, address: &Address) -> Result<OwnerId, Error> {
        Ok((self.map.find_record(address.record())?.node.id(), address.part().map(String::from)))
    }

    /// The owners that match, count and have work. It warns if none matches and counts.
    fn select(
        &mut self,
        filter: &Filter,
        counts: impl Fn(&Owner<'_>) -> bool,
        has_work: impl Fn(&Owner<'_>) -> bool,
    ) -> Vec<OwnerId> {
        let mut has_match = false;
        let selected = self.owners(self.map.candidates(filter), |owner| {
            let is_match = owner.matches(filter) && counts(owner);
            has_match |= is_match;
            is_match && has_work(owner)
        });
        if !has_match {
            self.warn_of_no_match(filter, "owner", "show");
        }
        selected
    }

    fn owners(&self, holders: Vec<Holder>, wanted: impl FnMut(&Owner<'_>) -> bool) -> Vec<OwnerId> {
        let owners = holders.into_iter().filter_map(|holder| self.map.owner_of(holder));
        owners.filter(wanted).map(|it| (it.record.node.id(), it.part.map(String::from))).collect()
    }

    /// A refusal is blamed on the owner at hand.
    fn for_each(
        &mut self,
        owners: &[OwnerId],
        mut write: impl FnMut(&mut Self, &ColliderPlace<'_>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        owners.iter().try_for_each(|(record, part)| {
            let part = part.as_deref();
            let place = ColliderPlace::find(self.map, *record, part).map_err(Error::from);
            place.and_then(|place| write(self, &place)).map_err(|error| {
                let record = self.map.record_of(*record);
                let span =
                    self.map.owner_in(record, part).map_or(record.node.span(), |it| it.span());
                error.map(|found| {
                    found.or_at(span.clone()).of_owner(record.label().as_deref(), part)
                })
            })
        })
    }
}

/// Whether a `where` leaves an owner out: only `add` gives a plain object its first collider.
fn where_passes_over(owner: &Owner<'_>, action: &Action) -> bool {
    matches!(action, Action::Set(_) | Action::Disable | Action::Enable)
        && owner.kind == OwnerKind::Object
        && owner.components_of(COLLIDER).next().is_none()
}
