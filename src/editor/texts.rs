//! Every text that an editor has had, as a tree: each is some edits away from its parent.

use crate::jsonc::Changes;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct TextId(usize);

/// Each text's parent, which comes before it, and the changes from there. The first is its own.
#[derive(Debug)]
pub(super) struct Texts(Vec<(TextId, Changes)>);

impl Default for Texts {
    fn default() -> Self {
        Self(vec![Default::default()])
    }
}

impl Texts {
    pub(super) fn add(&mut self, parent: TextId, changes: Changes) -> TextId {
        self.0.push((parent, changes));
        TextId(self.0.len() - 1)
    }

    pub(super) fn changes_from_parent(&self, text: TextId) -> &Changes {
        &self.0[text.0].1
    }

    /// What turns one text into another.
    pub(super) fn changes(&self, from: TextId, to: TextId) -> Changes {
        let route = route(from, to, |text| self.0[text.0].0);
        Changes::in_turn(route.into_iter().map(|hop| {
            let changes = self.changes_from_parent(hop.child);
            if hop.to == hop.child { changes.clone() } else { changes.reversed() }
        }))
    }

    /// Makes `first` the last text, and forgets those after it. Each is the child of the one before.
    pub(super) fn fold(&mut self, first: TextId) {
        let parent = self.0[first.0].0;
        let changes = Changes::in_turn(self.0.drain(first.0..).map(|(_, changes)| changes));
        self.0.push((parent, changes));
    }
}

/// A move along the edge between a `child` and its parent, `to` one of the two.
#[derive(Debug, Clone, Copy)]
pub(super) struct Hop<T> {
    pub(super) child: T,
    pub(super) to: T,
}

/// The way between two nodes of a tree in which a parent comes before its children.
pub(super) fn route<T: Copy + Ord>(mut from: T, mut to: T, parent: impl Fn(T) -> T) -> Vec<Hop<T>> {
    let (mut up, mut down) = (Vec::new(), Vec::new());
    while from != to {
        if from > to {
            up.push(Hop { child: from, to: parent(from) });
            from = parent(from);
        } else {
            down.push(Hop { child: to, to });
            to = parent(to);
        }
    }
    up.extend(down.into_iter().rev());
    up
}
