//! Git's conflict markers.

use crate::text::line_hunks;

/// Git's own.
pub(super) const DEFAULT_SIZE: usize = 7;
/// No more characters than this make a marker, however many are asked for.
pub(super) const LARGEST_SIZE: usize = 1000;

/// One text that holds both, with markers around the lines in which they differ. So keeping one
/// half of every conflict gives that text back, but for an ending that its last line lacked.
pub(super) fn mark(ours: &str, theirs: &str, size: usize, newline: &str) -> String {
    let end = if newline == "\r" { '\r' } else { '\n' };
    let [ours, theirs] = [ours, theirs].map(|text| Vec::from_iter(text.split_inclusive(end)));
    let [opener, divider, closer] = [("<", " ours"), ("=", ""), (">", " theirs")]
        .map(|(sign, label)| [&sign.repeat(size), label, newline].concat());

    let (mut text, mut copied) = (String::new(), 0);
    for hunk in line_hunks(&ours, &theirs) {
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
