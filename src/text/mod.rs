//! Text, with no notion of what it says: a piece table, its edits, and its lines.

mod buffer;
mod edit;
mod hunks;
mod journal;
mod json;
mod lines;
mod pieces;
mod pins;
mod recent;
pub(crate) mod splice;
mod unified;

pub(crate) use buffer::{Buffer, MAX_BYTES};
pub use edit::TextEdit;
pub(crate) use hunks::{Hunk, hunks, line_hunks};
pub(crate) use journal::{Entry, Journal, Note, Transaction, rewind_notes};
pub(crate) use lines::{BYTE_ORDER_MARK, LineCounter, char_floor, newline_in, with_newline};
pub(crate) use pins::{Pin, Pins};
pub(crate) use unified::unified_diff;
