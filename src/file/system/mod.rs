//! The steps of a save that each operating system takes in its own way. Both modules have the same
//! functions.

#[cfg(not(windows))]
mod posix;
#[cfg(windows)]
mod windows;

#[cfg(not(windows))]
pub(super) use posix::*;
#[cfg(windows)]
pub(super) use windows::*;
