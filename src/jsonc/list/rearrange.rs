//! Turns a stretch of a list into another: items stay, move, go and come.

use std::ops::Range;

use super::attach::Reach;
use super::insert::Anchor;
use super::{Clipboard, Content};
use crate::diagnostic::Diagnostic;
use crate::jsonc::Document;
use crate::matching::Origin;
use crate::value::{NodeId, Slot};

/// What becomes of an old item.
#[derive(Clone, Copy, PartialEq)]
enum Outcome {
    Stays,
    Moves,
    Goes,
}

impl Document {
    /// Gives the items at the indexes `old` the order of `origins`, which count from its start.
    /// One that moves takes its own comments, and one that goes those at the end of its line.
    /// `new_item` gives the key and the content for each [`Origin::New`], by its index in `origins`.
    ///
    /// Items arrive before any leaves. A list that ran empty in between would lose its layout.
    pub(crate) fn rearrange<'c>(
        &mut self,
        list: NodeId,
        old: Range<usize>,
        origins: &[Origin],
        mut new_item: impl FnMut(usize) -> (Option<&'c str>, Content<'c>),
    ) -> Result<(), Diagnostic> {
        let slot = |index| Slot { list, index };
        let mut outcomes = vec![Outcome::Goes; old.len()];
        for origin in origins {
            match *origin {
                Origin::Kept(index) | Origin::Paired(index) => outcomes[index] = Outcome::Stays,
                Origin::Moved(index) => outcomes[index] = Outcome::Moves,
                Origin::New => {}
            }
        }
        let mut moving: Vec<Option<(Option<String>, Clipboard)>> = Vec::new();
        for (index, outcome) in old.clone().zip(&outcomes) {
            if *outcome == Outcome::Goes {
                self.drop_beside(slot(index), Reach::LineEnd)?;
            } else if *outcome == Outcome::Moves {
                let key = self.node(list).member_at(index).map(|it| it.key().into_owned());
                moving.resize_with(index - old.start, || None);
                moving.push(Some((key, self.cut(slot(index), Reach::Own)?)));
            }
        }

        // An arrival goes after the items that leave from its place, and so under any comments
        // that they leave behind.
        let (mut outcomes, mut index) = (outcomes.into_iter().peekable(), old.start);
        let (mut leaving, mut arriving) = (Vec::new(), Vec::new());
        for (place, origin) in origins.iter().map(Some).chain([None]).enumerate() {
            while let Some(outcome) = outcomes.next_if(|outcome| *outcome != Outcome::Stays) {
                leaving.push((slot(index), outcome));
                index += 1;
            }
            match origin {
                Some(Origin::New) => {
                    let (key, content) = new_item(place);
                    self.insert_at(slot(index - arriving.len()), Anchor::Heading, key, content)?;
                }
                // Moved items arrive last, or a new item would count each twice as a precedent.
                Some(&Origin::Moved(from)) => arriving.push((slot(index), from)),
                _ => drop(outcomes.next()),
            }
            index += 1;
        }
        for (slot, from) in arriving {
            let lost = || Diagnostic::read_back("an item is moved twice");
            let (key, clipboard) = moving[from].take().ok_or_else(lost)?;
            self.insert_at(slot, Anchor::Heading, key.as_deref(), Content::Clipboard(&clipboard))?;
        }
        leaving.into_iter().rev().try_for_each(|(slot, outcome)| match outcome {
            Outcome::Moves => self.unlink(slot),
            _ => self.remove_item(slot),
        })
    }
}
