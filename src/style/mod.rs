//! How new text is laid out.

mod line;
mod render;

pub(crate) use line::{Line, LineHabits};
pub(crate) use render::{Content, Cutting, quote, render};

use crate::value::words;

words! {
    /// How closely new text follows the file that it is written into.
    ///
    /// Every style leaves the lines that an edit has no business with as they are.
    #[derive(Default)]
    pub enum Style {
        /// One fixed spelling, with only the file's indentation, commas and line endings.
        Plain = "plain",
        /// The file's own habits: line breaks, spacing, braces, the order of keys and escapes.
        #[default]
        Native = "native",
        /// As `Native`, and a line that is edited also keeps the file's columns and decimals.
        Aligned = "aligned",
    }
}
