//! The habit of columns.
