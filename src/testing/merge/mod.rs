//! Generated merges.
