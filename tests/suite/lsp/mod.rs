//! The language server, as the real process over standard input and output.
//!
//! A feature's test opens a text in which `‸` marks the cursor.

mod actions;
mod client;
mod completion;
mod diagnostics;
mod names;
mod protocol;
mod reading;
