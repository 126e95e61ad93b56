//! The integration tests. They are one binary, which links once.

mod case_file;
mod cases;
#[cfg(feature = "cli")]
mod draw;
mod editor;
mod files;
#[cfg(feature = "import")]
mod import;
mod migrations;
#[cfg(feature = "testing")]
mod properties;
mod sandbox;
mod support;
