//! The versions of the map that edits and saves have made, as a tree that undo and redo walk.
//!
//! A reload leaves the tree as it is, and gives the saved version another text. Each other version
//! is then out of date until its text has been merged with that, which waits until it is needed.

use indexmap::IndexSet;

use super::texts::{Hop, TextId, Texts, route};
use crate::edit::Address;
use crate::jsonc::Changes;
use crate::text::TextEdit;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Version(usize);

/// What made a version.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Cause {
    /// A save wrote the pending colliders, at this point of the history.
    Save(Moment),
    /// Pending colliders were written for an edit of their records to see.
    Flush,
    /// A patch of plain members, such as a position, which left colliders and identities alone.
    Members,
    Move,
    /// Our side of a conflict over a record has come back.
    Settlement,
    /// Any other edit of records.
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

/// A point in the history: how many steps were done, and which was the last of them. The default is
/// its start.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Moment {
    pub(super) done: usize,
    pub(super) last_step: u64,
}

/// How a version came from its parent.
#[derive(Debug)]
pub(super) struct Edge {
    pub(super) parent: Version,
    pub(super) cause: Cause,
    pub(super) concerned: Concerned,
    /// The nearest version, from this one up, that no save made.
    unsaved: Version,
    text: TextId,
}

/// What some changes of the text may have changed.
#[derive(Debug, Clone, Default)]
pub(super) struct Concerned {
    /// Of records and owners.
    pub(super) keys: Vec<Address>,
    /// The ids and names that come or go, and so may lead to other records than before.
    pub(super) labels: Vec<String>,
    /// The owners to which an edit of records has given another collider.
    pub(super) colliders: Vec<Address>,
}

impl From<Vec<Address>> for Concerned {
    fn from(keys: Vec<Address>) -> Self {
        Self { keys, ..Self::default() }
    }
}

#[derive(Debug)]
struct Reload {
    saved: Version,
    old_text: TextId,
    /// The texts before this one lack what the reload has brought.
    new_text: TextId,
    /// The first version that was made after it.
    next_version: Version,
}

/// A parent comes before its children. The first version, the text that was opened, is its own.
#[derive(Debug)]
pub(super) struct Versions {
    edges: Vec<Edge>,
    pub(super) texts: Texts,
    reloads: Vec<Reload>,
}

impl Default for Versions {
    fn default() -> Self {
        let (parent, moment, concerned, text) = Default::default();
        let opened = Edge { parent, cause: Cause::Save(moment), concerned, unsaved: parent, text };
        Self { edges: vec![opened], texts: Texts::default(), reloads: Vec::new() }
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
        let version = Version(self.edges.len());
        let unsaved = if let Cause::Save(_) = cause { self.edge(parent).unsaved } else { version };
        let text = self.texts.add(self.text(parent), changes);
        self.edges.push(Edge { parent, cause, concerned, unsaved, text });
        version
    }

    pub(super) fn edge(&self, version: Version) -> &Edge {
        &self.edges[version.0]
    }

    pub(super) fn note_colliders(&mut self, version: Version, owners: Vec<Address>) {
        self.edges[version.0].concerned.colliders = owners;
    }

    pub(super) fn text(&self, version: Version) -> TextId {
        self.edge(version).text
    }

    /// Whether only saves lie between them.
    pub(super) fn differ_by_saves(&self, a: Version, b: Version) -> bool {
        self.edge(a).unsaved == self.edge(b).unsaved
    }

    pub(super) fn route(&self, from: Version, to: Version) -> Vec<Hop<Version>> {
        route(from, to, |version| self.edge(version).parent)
    }

    /// What turns the text of one version into that of another.
    pub(super) fn changes(&self, from: Version, to: Version) -> Changes {
        self.texts.changes(self.text(from), self.text(to))
    }

    /// Those that made its text.
    pub(super) fn own_edits(&self, version: Version) -> &[TextEdit] {
        self.texts.changes_from_parent(self.text(version)).text_edits()
    }

    /// Gives the `saved` version the text that someone else has made of it. The saves so far now
    /// count as older than any step, so no undo reverses their text edits.
    pub(super) fn reload(&mut self, saved: Version, changes: Changes) {
        let (old_text, next_version) = (self.text(saved), Version(self.edges.len()));
        self.set_text(saved, old_text, changes);
        self.reloads.push(Reload { saved, old_text, new_text: self.text(saved), next_version });
        for edge in &mut self.edges {
            if let Cause::Save(moment) = &mut edge.cause {
                *moment = Moment::default();
            }
        }
    }

    pub(super) fn set_text(&mut self, version: Version, parent: TextId, changes: Changes) {
        self.edges[version.0].text = self.texts.add(parent, changes);
    }

    /// Whether its text is, or will be, a merge's, which may differ in more than its edge says.
    pub(super) fn predates_reload(&self, version: Version) -> bool {
        self.reloads.last().is_some_and(|reload| version < reload.next_version)
    }

    /// Whether a merge has made its text, or will.
    pub(super) fn is_merged(&self, version: Version) -> bool {
        self.predates_reload(version) || self.edge(version).cause == Cause::Settlement
    }

    /// The next merge that it takes to bring a version up to date: whose text that makes, and the
    /// base, ours and theirs. Theirs is the text that the base's version has now.
    pub(super) fn next_merge_for(&self, mut version: Version) -> Option<(Version, [TextId; 3])> {
        let missed = |version| self.reloads.iter().find(|it| it.new_text > self.text(version));
        let mut reload = missed(version)?;
        while let Some(later) = missed(reload.saved) {
            (version, reload) = (reload.saved, later);
        }
        Some((version, [reload.old_text, self.text(version), self.text(reload.saved)]))
    }

    /// Makes one version of `first` and all after it, if they are steps of a drag, and says whether
    /// it did. However long a drag is, it then takes one version.
    pub(super) fn fold(&mut self, first: Version) -> bool {
        let run = &self.edges[first.0..];
        let follows = |(edge, previous): (&Edge, usize)| edge.parent == Version(previous);
        if self.predates_reload(first)
            || !run.iter().all(|edge| edge.cause == Cause::Members)
            || !run[1..].iter().zip(first.0..).all(follows)
        {
            return false;
        }
        self.texts.fold(self.text(first));
        let later: Vec<_> =
            self.edges.drain(first.0 + 1..).flat_map(|edge| edge.concerned.keys).collect();
        let keys = &mut self.edges[first.0].concerned.keys;
        if !later.is_empty() && *keys != later {
            *keys = Vec::from_iter(keys.drain(..).chain(later).collect::<IndexSet<_>>());
        }
        true
    }
}
