//! A pending edit that cannot be replayed on a changed file, and how it is settled.

use super::colliders::Subject;
use super::history::Step;
use super::merge::{Clash, overlay};
use super::record_clash::RecordClash;
use super::{Editor, lookup};
use crate::collider::{Collider, Field};
use crate::diagnostic::{Code, Diagnostic, Error, quoted};
use crate::diff::OwnerDiff;
use crate::edit::Address;
use crate::map::Map;
use crate::merge::{self, Side};

/// A pending edit that clashes with a change from outside. The editor shows their side of it, and
/// saves nothing, until it is [settled](Editor::settle).
///
/// Each of the three colliders is `None` where there is no component.
#[derive(Debug, Clone, PartialEq)]
pub struct Conflict {
    /// From the base to ours.
    pub(super) ours: OwnerDiff,
    pub(super) theirs: Option<Collider>,
    pub(super) clash: Clash,
    /// Where more of the record than its collider is at stake, one for each reload that clashed.
    pub(super) of_record: Vec<RecordClash>,
}

impl Conflict {
    /// The owner or record. For a value outside any record, its pointer.
    pub fn address(&self) -> &Address {
        &self.ours.address
    }

    /// The collider's fields at stake. Changes to the others have been merged.
    pub fn fields(&self) -> &[Field] {
        &self.clash.fields
    }

    /// The values at stake outside the collider, each with its pointer and its three versions.
    pub fn values(&self) -> impl Iterator<Item = &merge::Conflict> {
        self.of_record.iter().flat_map(|clash| &clash.values)
    }

    /// The collider that both sides started from.
    pub fn base(&self) -> Option<&Collider> {
        self.ours.before()
    }

    /// The collider that the editor had.
    pub fn ours(&self) -> Option<&Collider> {
        self.ours.after()
    }

    /// The collider that the file has. Also `None` if the owner is gone or cannot be read.
    pub fn theirs(&self) -> Option<&Collider> {
        self.theirs.as_ref()
    }

    /// Why it clashes. [`Code::Conflict`] is a change both ways, which either side can win.
    /// [`Code::UnknownOwner`] is an owner that is gone, and any other code is why the file no
    /// longer takes ours: these only [`Side::Theirs`] settles.
    pub fn cause(&self) -> &Diagnostic {
        &self.clash.cause
    }

    pub(super) fn is_of_collider(&self) -> bool {
        self.clash.is_whole || !self.clash.fields.is_empty()
    }

    pub(super) fn unsettled(&self) -> Diagnostic {
        let (label, part) = (self.ours.label(), self.address().part());
        let owner = quoted(&Address::new(label, part).to_string());
        let message = format!("the edit of {owner} is in conflict: {}", self.cause().message());
        Diagnostic::new(Code::Conflict, message)
            .with_hint("settle it for one side first")
            .of_owner(Some(label), part)
    }

    /// `onto` with what is at stake taken from one of the three colliders.
    pub(super) fn put(&self, from: Option<&Collider>, onto: Option<&Collider>) -> Option<Collider> {
        if self.clash.is_whole {
            return from.cloned();
        }
        overlay(self.ours.kind, onto, from, self.fields())
    }
}

impl Editor {
    /// The conflicts that are not settled, in the order of their addresses.
    pub fn conflicts(&self) -> impl ExactSizeIterator<Item = &Conflict> {
        self.conflicts.values()
    }

    /// Settles an owner's conflict, if it has one. To take ours is a step that can be undone.
    ///
    /// # Errors
    /// For [`Side::Ours`], the [`cause`](Conflict::cause) if the file no longer takes it. The
    /// conflict then stays.
    pub fn settle(&mut self, owner: impl Into<Address>, side: Side) -> Result<(), Error> {
        let Some(conflict) = self.conflict_of(&owner.into()).cloned() else { return Ok(()) };
        let mut step = Step::default();
        if side == Side::Ours
            && let Err(error) = self.take_ours(&conflict, &mut step)
        {
            return self.abandon(&step, error);
        }
        self.conflicts.remove(conflict.address());
        self.commit(step);
        Ok(())
    }

    fn take_ours(&mut self, conflict: &Conflict, step: &mut Step) -> Result<(), Error> {
        conflict.of_record.iter().try_for_each(|clash| self.take_our_record(clash, step))?;
        if conflict.is_of_collider() {
            let (owner, held) = self.draft.find(conflict.address())?;
            let after = conflict.put(conflict.ours(), held.after());
            let subject = Subject {
                owner: &owner,
                base: self.base_of(&held),
                written: held.before(),
                now: held.after(),
                compiled: None,
            };
            subject.vet(after.as_ref()).map_err(|error| error.map(|found| owner.blamed(found)))?;
            step.extend(self.show(&held.address, after));
        }
        Ok(())
    }

    /// Makes a clash a conflict, or a part of the one that its record has. `old` is the baseline
    /// from before.
    pub(super) fn note_record_clash(&mut self, mut clash: RecordClash, old: &Map) {
        let Some(cause) = clash.values.first().map(|value| value.cause().clone()) else { return };
        let key = clash.key.clone();
        let record =
            [&self.baseline, old].into_iter().find_map(|map| lookup::record(map, &key).ok());
        let kind = lookup::kind(&key, record);
        let name = record.and_then(|record| record.name()).map(String::from);
        let ours = OwnerDiff::blank(key.clone(), kind, name);
        let none = Clash { fields: Vec::new(), is_whole: false, cause: cause.clone() };
        let conflict = Conflict { ours, theirs: None, clash: none, of_record: Vec::new() };
        let conflict = self.conflicts.entry(key).or_insert(conflict);
        // Our side brings a deleted record back, and its collider with it.
        if conflict.cause().code() == Code::UnknownOwner {
            conflict.clash.cause = cause;
        }
        clash.values.retain(|value| !conflict.of_record.iter().any(|other| other.has(value)));
        if !clash.values.is_empty() {
            conflict.of_record.push(clash);
        }
    }

    pub(super) fn check_is_settled(&self, key: &Address) -> Result<(), Diagnostic> {
        self.conflicts.get(key).map_or(Ok(()), |conflict| Err(conflict.unsettled()))
    }

    /// An owner that is gone can still be called by the name that it had.
    fn conflict_of(&self, address: &Address) -> Option<&Conflict> {
        self.conflicts.get(address).or_else(|| match lookup::key(&self.draft.map, address) {
            Ok(key) => self.conflicts.get(&key),
            Err(_) => self.conflicts().find(|conflict| {
                conflict.ours.label() == address.record()
                    && conflict.address().part() == address.part()
            }),
        })
    }
}
