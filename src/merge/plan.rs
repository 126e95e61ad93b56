//! What the merged text is to hold, with both outcomes of each conflict.

use super::rows::Row;
use super::versions::{Side, Versions};
use crate::value::NodeId;

/// Says who wins the conflict with an index.
pub(super) type Winners<'a> = &'a dyn Fn(usize) -> Side;

/// What becomes of an item. If it is taken from a side that lacks it, it goes.
#[derive(Debug, Clone)]
pub(super) enum Decision {
    Take(Side),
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
    /// A conflict over the order, and the order if they win it.
    pub(super) their_order: Option<(usize, Vec<usize>)>,
}

impl Decision {
    /// The side that gives the item, or at least its place in a list that is merged.
    pub(super) fn side(&self, winners: Winners<'_>) -> Side {
        match self {
            Self::Take(side) => *side,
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
