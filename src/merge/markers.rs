//! Git's conflict markers.

use std::ops::Range;

use crate::diagnostic::printable;
use crate::text::{Hunk, line_hunks};

/// Git's own.
const DEFAULT_SIZE: usize = 7;
/// No more characters than this make a marker, however many are asked for.
const LARGEST_SIZE: usize = 1000;

#[derive(Debug, Clone)]
pub(super) struct Markers {
    /// 0 is the default.
    pub(super) size: usize,
    pub(super) labels: [String; 2],
    /// With one, each conflict shows the base's lines too.
    pub(super) base_label: Option<String>,
}

impl Default for Markers {
    fn default() -> Self {
        Self { size: 0, labels: ["ours", "theirs"].map(String::from), base_label: None }
    }
}

impl Markers {
    /// One text that holds both outcomes, with markers around the lines in which they differ. So
    /// keeping one half of every conflict gives that outcome back, but for an ending that its last
    /// line lacked.
    pub(super) fn around(&self, texts: [&str; 3], newline: &str) -> String {
        let end = if newline == "\r" { '\r' } else { '\n' };
        let [base, ours, theirs] = texts.map(|text| Vec::from_iter(text.split_inclusive(end)));
        let size = if self.size == 0 { DEFAULT_SIZE } else { self.size.min(LARGEST_SIZE) };
        let marker = |sign: &str, label: &str| {
            format!("{} {}", sign.repeat(size), printable(label)).trim_end().to_owned() + newline
        };
        let to_base = self.base_label.as_ref().map(|label| (label, line_hunks(&ours, &base)));

        let (mut text, mut copied) = (String::new(), 0);
        let mut hunks = line_hunks(&ours, &theirs).into_iter().peekable();
        while let Some(hunk) = hunks.next() {
            let room = copied..hunks.peek().map_or(ours.len(), |next| next.old.start);
            let Hunk { old, new } = around_whole_items(hunk, [&ours, &theirs], room);
            text.extend(ours[copied..old.start].iter().copied());
            copied = old.end;
            let was = to_base
                .as_ref()
                .map(|(label, hunks)| (marker("|", label), &base[carried(&old, hunks)]));
            let [opener, divider] = [marker("<", &self.labels[0]), marker("=", "")];
            for (marker, lines) in
                [(opener, &ours[old])].into_iter().chain(was).chain([(divider, &theirs[new])])
            {
                text.push_str(&marker);
                text.extend(lines.iter().copied());
                if !text.ends_with(end) {
                    text.push_str(newline);
                }
            }
            text.push_str(&marker(">", &self.labels[1]));
        }
        text.extend(ours[copied..].iter().copied());
        text
    }
}

/// The new lines that stand for some old ones, with all of each hunk that touches them.
fn carried(old: &Range<usize>, hunks: &[Hunk]) -> Range<usize> {
    let first = hunks.partition_point(|hunk| hunk.old.end < old.start);
    let last = hunks.partition_point(|hunk| hunk.old.start <= old.end);
    let past = |count: usize, line: usize| {
        hunks[..count].last().map_or(line, |hunk| hunk.new.end + line.saturating_sub(hunk.old.end))
    };
    past(first, hunks.get(first).map_or(old.start, |it| it.old.start.min(old.start)))
        ..past(last, old.end)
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
