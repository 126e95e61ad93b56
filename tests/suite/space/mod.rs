//! Edits in world space, selections by field and region, and models.

#[cfg(feature = "cli")]
mod asking;
#[cfg(feature = "cli")]
mod commands;
mod library;
#[cfg(feature = "cli")]
mod models;
mod properties;
