//! What the merged text is to hold, with both outcomes of each conflict.

use super::rows::{End, Row};
use super::versions::{Side, Versions};
use crate::jsonc::CommentPlace;
use crate::value::{NodeId, Slot};

pub(super) const PLACES: [CommentPlace; 2] = [CommentPlace::Leading, CommentPlace::Trailing];

/// Says who wins the conflict with an index.
pub(super) type Winners<'a> = &'a dyn Fn(usize) -> Side;

#[derive(Debug, Clone)]
pub(super) struct Plan {
    pub(super) root: Decision,
    pub(super) has_base: bool,
    pub(super) comments: Vec<CommentChoice>,
    /// For each conflict that a decision names, the index of the reported one that it is a part of.
    pub(super) reported_as: Vec<usize>,
}

/// Whose comments stand in one place beside a record that has moved to another list.
#[derive(Debug, Clone)]
pub(super) struct CommentChoice {
    pub(super) slots: Versions<Option<Slot>>,
    pub(super) place: CommentPlace,
    pub(super) decision: Decision,
}

/// The three versions of a record that has moved to another list, or of a table's cell, and their merge.
#[derive(Debug, Clone)]
pub(super) struct NestedMerge {
    pub(super) values: Versions<Option<NodeId>>,
    pub(super) decision: Decision,
}

/// What becomes of an item. If it is taken from a side that lacks it, it goes.
#[derive(Debug, Clone)]
pub(super) enum Decision {
    Take(Side),
    /// It is taken from a side, but for these values in it, or for itself, which are merged.
    Receive(Side, Vec<NestedMerge>),
    /// It goes with its comments, since a side has moved it to another list.
    Leave(Side),
    /// It is taken from the side that wins this conflict.
    Disputed(usize),
    Merge(Box<ListPlan>),
}

/// An object or an array that is merged item by item.
#[derive(Debug, Clone)]
pub(super) struct ListPlan {
    /// Only the base may lack it.
    pub(super) lists: Versions<Option<NodeId>>,
    pub(super) rows: Vec<Row>,
    /// The row of each item of each list.
    pub(super) sequences: Versions<Vec<usize>>,
    /// For each row.
    pub(super) decisions: Vec<Decision>,
    /// For each row, whether it belongs with the next item, not with the previous.
    pub(super) is_below: Vec<bool>,
    /// For each row, whether a side that has deleted it has kept the comments around it.
    pub(super) leaves_comments: Vec<bool>,
    pub(super) order: Vec<usize>,
    /// Settles which items are moved to get that order.
    pub(super) compared_from: End,
    /// A conflict over the order, and the order if they win it.
    pub(super) their_order: Option<(usize, Vec<usize>)>,
}

impl Decision {
    /// The side that gives the item, or at least its place in a list that is merged.
    pub(super) fn side(&self, winners: Winners<'_>) -> Side {
        match self {
            Self::Take(side) | Self::Receive(side, _) | Self::Leave(side) => *side,
            Self::Disputed(conflict) => winners(*conflict),
            Self::Merge(_) => Side::Ours,
        }
    }
}

impl ListPlan {
    /// The rows of the merged list.
    pub(super) fn merged(&self, winners: Winners<'_>) -> Vec<usize> {
        let order = match &self.their_order {
            Some((conflict, order)) if winners(*conflict) == Side::Theirs => order,
            _ => &self.order,
        };
        let is_kept = |row: &usize| self.rows[*row][self.decisions[*row].side(winners)].is_some();
        order.iter().copied().filter(is_kept).collect()
    }
}
