//! The integration tests. They are one binary, which links once.

mod align;
mod bookmarks;
mod case_file;
mod cases;
mod checks;
#[cfg(feature = "cli")]
mod command_line;
mod comments;
mod document;
#[cfg(feature = "cli")]
mod draw;
mod editor;
mod edits;
mod files;
mod grammar;
mod history;
#[cfg(feature = "import")]
mod import;
mod json_forms;
mod large;
mod layout;
#[cfg(feature = "cli")]
mod lsp;
mod manual;
mod merge;
mod migrations;
mod owners;
#[cfg(feature = "testing")]
mod properties;
mod records;
mod release;
mod sample;
mod sandbox;
mod schemas;
mod space;
mod support;
mod tree;
