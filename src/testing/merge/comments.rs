//! Comments that a side adds, and that the merge has to keep.

use std::collections::HashSet;

use arbitrary::Unstructured;

use crate::syntax::{Kind, tokens};
use crate::testing::reading::Reading;
use crate::testing::{Invariant, Violation};
use crate::text::newline_in;

/// Puts a few comments between any tokens, each with the side's `name` and a number.
pub(super) fn scatter(mut text: String, name: &str, data: &mut Unstructured<'_>) -> String {
    let newline = newline_in(&text).unwrap_or("\n");
    for number in 0..data.int_in_range(0..=3).unwrap_or(0) {
        let ends = tokens(&text).filter(|(kind, _)| *kind != Kind::LineComment);
        let ends: Vec<usize> = ends.map(|(_, range)| range.end).collect();
        let comment = match data.arbitrary() {
            Ok(true) => format!("/* {name} {number} */"),
            _ => format!("// {name} {number}{newline}"),
        };
        if let Ok(&at) = data.choose(&ends) {
            text.insert_str(at, &comment);
        }
    }
    text
}

/// A comment is lost only if a side has deleted it.
pub(super) fn check(versions: [&Reading; 3], result: &Reading) -> Result<(), Violation> {
    let ([base, ours, theirs], kept) = (versions.map(words), words(result));
    let is_due = |it: &&String| !base.contains(*it) || ours.contains(*it) && theirs.contains(*it);
    let lost = ours.union(&theirs).filter(is_due).filter(|it| !kept.contains(*it)).min();
    lost.map_or(Ok(()), |lost| Err(Invariant::Comments.broken(format!("{lost} is lost"))))
}

/// Each comment, less the space in it, since a block comment's line endings may change.
fn words(reading: &Reading) -> HashSet<String> {
    reading.comments.iter().map(|range| reading.slice(range).split_whitespace().collect()).collect()
}
