//! Saves that lose nothing, and files as people really save them.

#[cfg(feature = "cli")]
mod in_use;
mod limits;
#[cfg(feature = "cli")]
mod ordinary;
#[cfg(feature = "cli")]
mod processes;
#[cfg(feature = "cli")]
mod refusals;
mod saves;
mod settings;
#[cfg(all(feature = "cli", unix))]
mod terminal;
