//! Every text that an editor has had, as a tree: each version is some edits away from its parent.

use crate::edit::Address;
use crate::jsonc::Changes;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Version(usize);

/// What made a version.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Cause {
    /// A text from outside.
    Reload,
    /// A save wrote the pending colliders, at this point of the history.
    Save(Moment),
    /// Pending colliders were written for an edit of their records to see.
    Flush,
    /// An edit of records that left their colliders and identities alone.
    Members,
    Move,
    /// Any other edit of records, or some that were carried over from another text.
    Records,
}

impl Cause {
    /// Whether what the text states of a collider, or of an owner's identity, may have changed.
    pub(super) fn reaches_colliders(self) -> bool {
        !matches!(self, Self::Members | Self::Move)
    }

    /// Whether what is shown stays the same, and only its text changes.
    pub(super) fn only_writes(self) -> bool {
        matches!(self, Self::Save(_) | Self::Flush)
    }
}

/// A point in the history: how many steps were done, and which was the last of them.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Moment {
    pub(super) done: usize,
    pub(super) last_step: u64,
}

#[derive(Debug)]
pub(super) struct Edge {
    pub(super) parent: Version,
    pub(super) cause: Cause,
    /// From the parent's text.
    pub(super) changes: Changes,
    pub(super) concerned: Concerned,
    /// The nearest version, from this one up, that no save made.
    unsaved: Version,
}

/// The records and owners that some changes concern, and those of them that change their places.
#[derive(Debug, Clone, Default)]
pub(super) struct Concerned {
    pub(super) keys: Vec<Address>,
    pub(super) moved: Vec<Address>,
    /// The ids and names that come or go, and so may lead to other records than before.
    pub(super) labels: Vec<String>,
}

/// A parent comes before its children, and the first version is its own parent.
#[derive(Debug)]
pub(super) struct Versions(Vec<Edge>);

impl Default for Versions {
    fn default() -> Self {
        let mut versions = Self(Vec::new());
        versions.add(Version::default(), Cause::Reload, Changes::default(), Concerned::default());
        versions
    }
}

impl Versions {
    pub(super) fn add(
        &mut self,
        parent: Version,
        cause: Cause,
        changes: Changes,
        concerned: Concerned,
    ) -> Version {
        let version = Version(self.0.len());
        let unsaved = if let Cause::Save(_) = cause { self.edge(parent).unsaved } else { version };
        self.0.push(Edge { parent, cause, changes, concerned, unsaved });
        version
    }

    pub(super) fn edge(&self, version: Version) -> &Edge {
        &self.0[version.0]
    }

    /// Whether only saves lie between them.
    pub(super) fn differ_by_saves(&self, a: Version, b: Version) -> bool {
        self.edge(a).unsaved == self.edge(b).unsaved
    }

    /// Each version whose edge lies on the way, and whether it is crossed toward that version.
    pub(super) fn route(&self, mut from: Version, mut to: Version) -> Vec<(Version, bool)> {
        let (mut up, mut down) = (Vec::new(), Vec::new());
        while from != to {
            if from > to {
                up.push((from, false));
                from = self.edge(from).parent;
            } else {
                down.push((to, true));
                to = self.edge(to).parent;
            }
        }
        up.into_iter().chain(down.into_iter().rev()).collect()
    }

    /// What turns the text of one version into that of another.
    pub(super) fn changes(&self, from: Version, to: Version) -> Changes {
        Changes::in_turn(self.route(from, to).into_iter().map(|(version, is_down)| {
            let changes = &self.edge(version).changes;
            if is_down { changes.clone() } else { changes.reversed() }
        }))
    }

    /// Makes the last version one with `earlier`, if both are steps of one drag. However long that
    /// is, it then takes one version. Returns whether it did.
    pub(super) fn fold_into(&mut self, earlier: Version) -> bool {
        let is_pair = matches!(&self.0[earlier.0..], [first, last]
            if last.parent == earlier && [first.cause, last.cause] == [Cause::Members; 2]);
        let Some(last) = is_pair.then(|| self.0.pop()).flatten() else { return false };
        let first = &mut self.0[earlier.0];
        first.changes = Changes::in_turn([std::mem::take(&mut first.changes), last.changes]);
        if first.concerned.keys != last.concerned.keys {
            let keys: indexmap::IndexSet<_> =
                first.concerned.keys.drain(..).chain(last.concerned.keys).collect();
            first.concerned.keys.extend(keys);
        }
        true
    }
}
