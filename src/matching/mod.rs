//! Which item of one version is which item of another. Edits by value, diffs, marks and merges all
//! ask here.
//!
//! | Item | Is the same as |
//! |---|---|
//! | A record | The one with its id anywhere in the file, or else with its name if no other has it. |
//! | An override, a component | The one with its path or `$type` in the same list. |
//! | A member | The one with its key, or one that was renamed and is mostly the same. |
//! | A string, in a list that repeats none | The equal one. |
//! | Any other, where the length stays | The one at its index, unless it shows that it has moved. |
//! | Any other | The one that every shortest alignment gives. |
//!
//! There is always an answer, since an edit or a diff can work with the likeliest one. A merge
//! cannot, so the answer also says which items it is not sure of.

mod alignment;
mod elements;
mod likeness;
mod members;
mod origins;
mod records;

pub(crate) use elements::{Arrays, MatchBy};
pub(crate) use likeness::are_different_things;
pub(crate) use members::match_members;
pub(crate) use origins::{Origin, origins};
pub(crate) use records::{RecordPairs, Records};

/// How the items of two versions of a list go together.
#[derive(Debug, Default)]
pub(crate) struct Matches {
    /// For each new item.
    pub(crate) origins: Vec<Origin>,
    /// The old items that were either changed or replaced, such as a record with another name.
    pub(crate) guessed: Vec<usize>,
    /// The old items, and the new ones, that could as well go with others.
    pub(crate) unknown: [Vec<usize>; 2],
}
