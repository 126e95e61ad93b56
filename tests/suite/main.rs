//! The integration tests. They are one binary, which links once.

mod case_file;
mod cases;
#[cfg(feature = "testing")]
mod properties;
mod support;
