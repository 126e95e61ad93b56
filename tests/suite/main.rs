//! The integration tests. They are one binary, which links once.

mod cases;
mod support;
