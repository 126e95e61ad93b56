//! Runs over many files.

#[cfg(feature = "cli")]
mod diffs;
mod examples;
mod library;
#[cfg(all(feature = "cli", unix))]
mod recipes;
#[cfg(feature = "cli")]
mod runs;
#[cfg(feature = "cli")]
mod walks;
