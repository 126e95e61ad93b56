//! A pending edit that cannot be replayed on a changed file, and how it is settled.

use super::history::Step;
use super::merge::{Clash, overlay};
use super::{Editor, baseline, vet};
use crate::collider::{Collider, Field};
use crate::diagnostic::{Code, Diagnostic, Error, quoted};
use crate::diff::OwnerDiff;
use crate::edit::Address;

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
}

/// Whose change wins a [`Conflict`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Side {
    /// The editor's.
    Ours,
    /// The file's.
    Theirs,
}

impl Conflict {
    /// The owner.
    pub fn address(&self) -> &Address {
        &self.ours.address
    }

    /// The fields at stake. Changes to the others have been merged.
    pub fn fields(&self) -> &[Field] {
        &self.clash.fields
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
        let Some(conflict) = self.conflict_of(&owner.into()) else { return Ok(()) };
        let (key, mut step) = (conflict.address().clone(), Step::default());
        if side == Side::Ours {
            let (owner, held) = self.find(&key)?;
            let after = conflict.put(conflict.ours(), held.after());
            vet::change(&owner, held.before(), held.after(), after.as_ref())
                .map_err(|error| error.map(|found| owner.blamed(found)))?;
            step.push(held.between(held.after.clone(), after));
        }
        self.conflicts.remove(&key);
        self.commit(step);
        Ok(())
    }

    /// An owner that is gone can still be called by the name that it had.
    fn conflict_of(&self, address: &Address) -> Option<&Conflict> {
        self.conflicts.get(address).or_else(|| match baseline::find(&self.map, address) {
            Ok((_, key)) => self.conflicts.get(&key),
            Err(_) => self.conflicts().find(|conflict| {
                conflict.ours.label() == address.record()
                    && conflict.address().part() == address.part()
            }),
        })
    }
}
