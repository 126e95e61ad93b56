//! Gives every version the items of the merged one, through the list editor.
//!
//! Afterwards the three differ only inside values and between them. So comments follow their items
//! as in any edit, and each stretch between two items can be taken from the side that changed it.

use std::borrow::Cow;

use foldhash::{HashMap, HashSet};

use super::compare::{after_key, comments_on};
use super::plan::{Decision, ListPlan, Winners};
use super::rows::in_order;
use super::versions::{Side, Versions};
use crate::diagnostic::Diagnostic;
use crate::jsonc::{Beside, Clipboard, Content, Document, Reach};
use crate::text::Transaction;
use crate::value::{NodeId, Slot};

/// A copy of one version, on its way to the merged items.
pub(super) struct Draft<'a> {
    /// It is copied only if it has to change.
    document: Cow<'a, Document>,
    /// `None` for the base.
    side: Option<Side>,
    originals: Versions<&'a Document>,
    winners: Winners<'a>,
    transaction: Option<Transaction>,
}

impl<'a> Draft<'a> {
    /// The root of `document` is the value that `root` decides on.
    pub(super) fn arranged(
        document: Cow<'a, Document>,
        side: Option<Side>,
        originals: Versions<&'a Document>,
        root: &Decision,
        winners: Winners<'a>,
    ) -> Result<Cow<'a, Document>, Diagnostic> {
        let mut draft = Self { document, side, originals, winners, transaction: None };
        if let Decision::Merge(plan) = root {
            draft.list(draft.document.root().id(), plan)?;
        }
        if let Some(transaction) = draft.transaction {
            // This settles the columns of the aligned style.
            let ended = draft.document.to_mut().end(transaction, Ok(()));
            ended.map_err(|error| error.diagnostics()[0].clone())?;
        }
        Ok(draft.document)
    }

    fn list(&mut self, list: NodeId, plan: &ListPlan) -> Result<(), Diagnostic> {
        if plan.lists.get(self.side).is_none() {
            return Ok(());
        }
        let merged = plan.merged(self.winners);
        if *plan.sequences.get(self.side) != merged {
            self.transaction.get_or_insert_with(|| self.document.to_mut().begin());
            self.rearrange(list, plan, &merged)?;
        }
        for (index, row) in merged.into_iter().enumerate() {
            if let Decision::Merge(inner) = &plan.decisions[row] {
                self.list(self.document.value_at(Some(Slot { list, index }))?.id(), inner)?;
            }
        }
        Ok(())
    }

    /// Items arrive before any leaves: a list that ran empty in between would lose its layout.
    fn rearrange(
        &mut self,
        list: NodeId,
        plan: &ListPlan,
        merged: &[usize],
    ) -> Result<(), Diagnostic> {
        let is_merged = HashSet::from_iter(merged);
        let own = self.prepare_deletions(list, plan, &is_merged)?;
        let stays = in_order(&own, merged, plan.rows.len(), plan.compared_from);
        let slot = |index| Slot { list, index };
        // An item takes the comments that it has by now, since a deleted neighbour may have left it some.
        let mut moving = HashMap::default();
        for (index, row) in
            own.iter().enumerate().filter(|it| !stays[*it.1] && is_merged.contains(it.1))
        {
            moving.insert(*row, copy(&self.document, slot(index), reach(plan, *row))?);
            self.document.to_mut().drop_beside(slot(index), reach(plan, *row))?;
        }

        let mut leavers = own.split(|row| stays[*row]);
        let (mut index, mut leaving) = (0, Vec::new());
        for arrivals in merged.split(|row| stays[*row]) {
            let mut left = leavers.next().unwrap_or_default();
            for &row in arrivals {
                let (key, clipboard) =
                    moving.remove(&row).map_or_else(|| self.copy(plan, row), Ok)?;
                let (key, content) = (key.as_deref(), Content::Clipboard(&clipboard));
                let len = self.document.node(list).len();
                let is_below = plan.is_below[row] && index + left.len() < len;
                if is_below {
                    leaving.extend(index..index + left.len());
                    index += std::mem::take(&mut left).len();
                }
                match index {
                    _ if len == 0 => self.document.to_mut().insert_item(slot(0), key, content),
                    1.. if !is_below => self.document.to_mut().insert_beside(
                        Beside::After(slot(index - 1)),
                        key,
                        content,
                    ),
                    _ => self.document.to_mut().insert_beside(
                        Beside::Before(slot(index)),
                        key,
                        content,
                    ),
                }?;
                index += 1;
            }
            leaving.extend(index..index + left.len());
            index += left.len() + 1;
        }
        leaving.into_iter().rev().try_for_each(|at| self.document.to_mut().remove_item(slot(at)))
    }

    /// Takes out the comments of the items that go, before any other change can make them another's.
    /// Then removes the items whose comments the deleting side has kept, as that side did before others
    /// arrived among them. Returns the rows that are still there.
    fn prepare_deletions(
        &mut self,
        list: NodeId,
        plan: &ListPlan,
        is_merged: &HashSet<&usize>,
    ) -> Result<Vec<usize>, Diagnostic> {
        let own = plan.sequences.get(self.side);
        let leaves_comments = |row: usize| plan.leaves_comments[row] && is_deleted(plan, row);
        let takers = own
            .iter()
            .enumerate()
            .filter(|it| !is_merged.contains(it.1) && !leaves_comments(*it.1));
        for (index, &row) in takers {
            if self.takes_comments_after_key(plan, row) {
                self.document.to_mut().drop_after_key(Slot { list, index })?;
            }
            if self.takes_comments(plan, row) {
                self.document.to_mut().drop_beside(Slot { list, index }, reach(plan, row))?;
            }
        }
        for index in (0..own.len()).rev().filter(|index| leaves_comments(own[*index])) {
            self.document.to_mut().remove_item(Slot { list, index })?;
        }
        Ok(own.iter().copied().filter(|row| !leaves_comments(*row)).collect())
    }

    /// Whether an item leaves with the comments beside it. If the other side has deleted it, those
    /// that a neighbour has left to it stay.
    fn takes_comments(&self, plan: &ListPlan, row: usize) -> bool {
        let comments = |side: Option<Side>| {
            let slot = slot_of(plan, row, side)?;
            Some(comments_on(self.originals.get(side), slot))
        };
        let (own, known) =
            (comments(self.side).unwrap_or_default(), comments(None).unwrap_or_default());
        own.iter().any(Option::is_some)
            && (!is_deleted(plan, row)
                || own.iter().zip(&known).all(|(own, known)| own.is_none() || own == known))
    }

    /// A deleted member takes those between its key and its value, if they are still the base's.
    fn takes_comments_after_key(&self, plan: &ListPlan, row: usize) -> bool {
        let comments = |side: Option<Side>| {
            let slot = slot_of(plan, row, side)?;
            let list = self.originals.get(side).node(slot.list);
            Some(Vec::from_iter(after_key(list, slot.index)))
        };
        is_deleted(plan, row)
            && comments(self.side).is_some_and(|own| !own.is_empty() && Some(own) == comments(None))
    }

    /// A row that this version lacks. It is the base's if that has it, so that what a side has changed in
    /// it still shows as a change.
    fn copy(&self, plan: &ListPlan, row: usize) -> Result<KeyedItem, Diagnostic> {
        let sides = [None, Some(Side::Ours), Some(Side::Theirs)];
        let found = sides
            .into_iter()
            .find_map(|side| Some((self.originals.get(side), slot_of(plan, row, side)?)));
        let (reach, row) = (reach(plan, row), plan.rows[row]);
        let (from, slot) =
            found.ok_or_else(|| Diagnostic::read_back("an item is in no version"))?;
        // The comments on what both have added are new on each side.
        let is_bare =
            self.side.is_none() && row.base.is_none() && row.ours.and(row.theirs).is_some();
        match is_bare {
            true => Ok((key_at(from, slot), from.export_value(from.value_at(Some(slot))?))),
            false => copy(from, slot, reach),
        }
    }
}

/// An item's text and comments, and its key if it is a member.
type KeyedItem = (Option<String>, Clipboard);

fn copy(from: &Document, slot: Slot, reach: Reach) -> Result<KeyedItem, Diagnostic> {
    Ok((key_at(from, slot), from.copy_item(slot, reach)?))
}

fn key_at(from: &Document, slot: Slot) -> Option<String> {
    from.node(slot.list).member_at(slot.index).map(|it| it.key().into_owned())
}

/// An item of the base leaves headings and commented-out code where they are, as it does in an edit.
/// Items that arrive go below those, so otherwise they would be gone from only some of the drafts.
fn reach(plan: &ListPlan, row: usize) -> Reach {
    // All comments on a record that goes to another list have been settled as its own already.
    let changes_lists = matches!(plan.decisions[row], Decision::Leave(_));
    if plan.rows[row].base.is_some() && !changes_lists { Reach::Moved } else { Reach::Own }
}

fn is_deleted(plan: &ListPlan, row: usize) -> bool {
    matches!(plan.decisions[row], Decision::Take(side) if plan.rows[row][side].is_none())
}

fn slot_of(plan: &ListPlan, row: usize, side: Option<Side>) -> Option<Slot> {
    Some(Slot { list: (*plan.lists.get(side))?, index: (*plan.rows[row].get(side))? })
}
