//! The integration tests. They are one binary, which links once.

mod case_file;
mod cases;
#[cfg(feature = "cli")]
mod draw;
mod editor;
#[cfg(feature = "import")]
mod import;
#[cfg(feature = "testing")]
mod properties;
mod support;
