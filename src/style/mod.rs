//! A file's habits, read from its precedents, and new text rendered in them.
//!
//! [`precedents`] finds what the file already has of a kind, and lets the best of them vote. Each
//! other file here is one habit or one use of them, and none changes a text.

pub(crate) mod align;
mod brackets;
mod colons;
pub(crate) mod columns;
pub(crate) mod decimals;
mod escapes;
pub(crate) mod indent;
mod line;
mod margin;
pub(crate) mod order;
mod pen;
mod place;
mod precedents;
mod separation;
mod spacing;
pub(crate) mod width;

pub(crate) use line::{Line, LineHabits};
pub(crate) use margin::Margin;
pub(crate) use pen::Pen;
#[cfg(feature = "cli")]
pub(crate) use pen::render;
pub(crate) use place::Place;
pub(crate) use separation::Separation;
pub(crate) use spacing::Spacing;

use crate::value::words;

words! {
    /// How closely new text follows the file that it is written into.
    ///
    /// Every style leaves the lines that an edit has no business with as they are.
    #[derive(Default)]
    pub enum Style {
        /// The file's own habits: line breaks, spacing, braces, the order of keys and escapes.
        #[default]
        Native = "native",
        /// As `Native`, and a line that is edited also keeps the file's columns and decimals.
        Aligned = "aligned",
    }
}
