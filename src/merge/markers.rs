//! Git's conflict markers.

use std::ops::Range;

use crate::text::{Hunk, line_hunks};

/// Git's own.
pub(super) const DEFAULT_SIZE: usize = 7;
/// No more characters than this make a marker, however many are asked for.
pub(super) const LARGEST_SIZE: usize = 1000;

/// One text that holds both, with markers around the lines in which they differ. So keeping one
/// half of every conflict gives that text back, but for an ending that its last line lacked.
pub(super) fn with_markers(ours: &str, theirs: &str, size: usize, newline: &str) -> String {
    let end = if newline == "\r" { '\r' } else { '\n' };
    let [ours, theirs] = [ours, theirs].map(|text| Vec::from_iter(text.split_inclusive(end)));
    let [opener, divider, closer] = [("<", " ours"), ("=", ""), (">", " theirs")]
        .map(|(sign, label)| [&sign.repeat(size), label, newline].concat());

    let (mut text, mut copied) = (String::new(), 0);
    let mut hunks = line_hunks(&ours, &theirs).into_iter().peekable();
    while let Some(hunk) = hunks.next() {
        let room = copied..hunks.peek().map_or(ours.len(), |next| next.old.start);
        let hunk = around_whole_items(hunk, [&ours, &theirs], room);
        text.extend(ours[copied..hunk.old.start].iter().copied());
        copied = hunk.old.end;
        for (marker, half) in [(&opener, &ours[hunk.old]), (&divider, &theirs[hunk.new])] {
            text.push_str(marker);
            text.extend(half.iter().copied());
            if !text.ends_with(end) {
                text.push_str(newline);
            }
        }
        text.push_str(&closer);
    }
    text.extend(ours[copied..].iter().copied());
    text
}

/// Lines that only one half has can often stand higher or lower among like ones, as between two
/// records. They go where they start least indented, and not at a closing bracket. `room` is the
/// stretch of our lines that no other hunk has.
fn around_whole_items(hunk: Hunk, [ours, theirs]: [&[&str]; 2], room: Range<usize>) -> Hunk {
    let (lines, own) = match (hunk.old.is_empty(), hunk.new.is_empty()) {
        (true, _) => (theirs, hunk.new.clone()),
        (_, true) => (ours, hunk.old.clone()),
        _ => return hunk,
    };
    let repeats = |start: usize| lines[start] == lines[start + own.len()];
    let up = (1..=hunk.old.start - room.start).take_while(|by| repeats(own.start - by)).count();
    let down = (0..room.end - hunk.old.end).take_while(|by| repeats(own.start + by)).count();
    let awkwardness = |by: &usize| {
        let line = lines[own.start - up + by];
        (line.trim_start().starts_with(['}', ']']), line.len() - line.trim_start().len())
    };
    let by = (0..=up + down).min_by_key(awkwardness).unwrap_or(up);
    let shifted = |range: Range<usize>| range.start - up + by..range.end - up + by;
    Hunk { old: shifted(hunk.old), new: shifted(hunk.new) }
}
