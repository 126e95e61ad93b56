//! Generated merges.

fn main() {}
