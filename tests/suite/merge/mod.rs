//! The three-way merge.

mod cases;
#[cfg(feature = "cli")]
mod command;
#[cfg(feature = "cli")]
mod git;
mod library;
#[cfg(feature = "testing")]
mod properties;

use dhmap::merge::{Merge, Side};

/// The text in which one side wins every conflict.
fn settled(merge: &Merge, side: Side) -> String {
    let mut merge = merge.clone();
    merge.settle_all(side);
    merge.text().unwrap()
}
