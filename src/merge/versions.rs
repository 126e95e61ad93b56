//! The base, ours and theirs of one thing, and the two sides.

use std::ops::{Index, IndexMut};

use crate::diagnostic::Diagnostic;
use crate::value::{Node, words};

/// A value in each version that has it.
pub(super) type Nodes<'a> = Versions<Option<Node<'a>>>;

/// Why there is no merge by meaning: the version at fault, and the fault.
pub(super) type WhyByLines = (&'static str, Diagnostic);

words! {
    /// Whose change wins a conflict.
    pub enum Side {
        /// The version that is merged into: the current branch's, or the editor's.
        Ours = "ours",
        /// The version that is brought in: the other branch's, or the file's.
        Theirs = "theirs",
    }
}

impl Side {
    pub(super) const BOTH: [Self; 2] = [Self::Ours, Self::Theirs];

    pub(super) fn other(self) -> Self {
        match self {
            Self::Ours => Self::Theirs,
            Self::Theirs => Self::Ours,
        }
    }

    /// The side to take, unless both have changed the base in different ways.
    pub(crate) fn that_changed<T: PartialEq>(base: Option<T>, ours: T, theirs: T) -> Option<Self> {
        if ours == theirs || base.as_ref() == Some(&theirs) {
            Some(Self::Ours)
        } else {
            (base == Some(ours)).then_some(Self::Theirs)
        }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Versions<T> {
    pub(super) base: T,
    pub(super) ours: T,
    pub(super) theirs: T,
}

impl<T> Versions<T> {
    pub(super) fn map<U>(self, change: impl FnMut(T) -> U) -> Versions<U> {
        self.all().map(change).into()
    }

    pub(super) fn zip<U>(self, other: Versions<U>) -> Versions<(T, U)> {
        [(self.base, other.base), (self.ours, other.ours), (self.theirs, other.theirs)].into()
    }

    pub(super) fn each(&self) -> Versions<&T> {
        [&self.base, &self.ours, &self.theirs].into()
    }

    pub(super) fn each_mut(&mut self) -> Versions<&mut T> {
        [&mut self.base, &mut self.ours, &mut self.theirs].into()
    }

    /// A side's, or with none the base's.
    pub(super) fn get(&self, side: Option<Side>) -> &T {
        side.map_or(&self.base, |side| &self[side])
    }

    pub(super) fn all(self) -> [T; 3] {
        [self.base, self.ours, self.theirs]
    }
}

impl<T: PartialEq> Versions<T> {
    /// As [`Side::that_changed`].
    pub(super) fn changer(&self) -> Option<Side> {
        Side::that_changed(Some(&self.base), &self.ours, &self.theirs)
    }
}

impl<T, E> Versions<Result<T, E>> {
    pub(super) fn transpose(self) -> Result<Versions<T>, E> {
        Ok([self.base?, self.ours?, self.theirs?].into())
    }
}

impl<T> From<[T; 3]> for Versions<T> {
    fn from([base, ours, theirs]: [T; 3]) -> Self {
        Self { base, ours, theirs }
    }
}

impl<T> Index<Side> for Versions<T> {
    type Output = T;

    fn index(&self, side: Side) -> &T {
        match side {
            Side::Ours => &self.ours,
            Side::Theirs => &self.theirs,
        }
    }
}

impl<T> IndexMut<Side> for Versions<T> {
    fn index_mut(&mut self, side: Side) -> &mut T {
        match side {
            Side::Ours => &mut self.ours,
            Side::Theirs => &mut self.theirs,
        }
    }
}
