//! The algebra of text edits: apply, reverse, compose and shrink.
//!
//! Every list of edits here is sorted and disjoint, with ranges that count in the text before it.

use std::ops::Range;

use super::{TextEdit, line_hunks};

/// The text that `edits` make of `text`, which starts at the offset `base`.
pub(crate) fn apply(text: &str, base: usize, edits: &[TextEdit]) -> String {
    let (mut result, mut copied) = (String::with_capacity(text.len()), 0);
    for edit in edits {
        result.push_str(&text[copied..edit.start - base]);
        result.push_str(&edit.new);
        copied = edit.range().end - base;
    }
    result + &text[copied..]
}

/// The edits that undo `edits`.
pub(crate) fn reverse(edits: Vec<TextEdit>) -> Vec<TextEdit> {
    let (mut added, mut removed) = (0, 0);
    let reversed = |TextEdit { start, old, new }| {
        let start = start + added - removed;
        (added, removed) = (added + new.len(), removed + old.len());
        TextEdit { start, old: new, new: old }
    };
    edits.into_iter().map(reversed).collect()
}

/// Moves offsets in the text after `edits` to the text before them. One inside new text goes to
/// the start of what that replaced.
pub(crate) fn rewind<'a>(edits: &[TextEdit], offsets: impl Iterator<Item = &'a mut usize>) {
    let mut offsets = offsets.peekable();
    if offsets.peek().is_none() {
        return;
    }
    let (mut added, mut removed) = (0, 0);
    let written = edits.iter().map(|edit| {
        let start = edit.start + added - removed;
        (added, removed) = (added + edit.new.len(), removed + edit.old.len());
        start..start + edit.new.len()
    });
    let written: Vec<Range<usize>> = written.collect();
    for offset in offsets {
        if let Some(last) = written.partition_point(|new| new.start <= *offset).checked_sub(1) {
            let past = offset.checked_sub(written[last].end);
            *offset = past.map_or(edits[last].start, |past| edits[last].range().end + past);
        }
    }
}

/// One list of edits that does what `first` and then `second` do.
pub(crate) fn compose(first: Vec<TextEdit>, second: Vec<TextEdit>) -> Vec<TextEdit> {
    // Seen from the text in the middle, the first edits lead back and the second lead on.
    let mut backward = reverse(first).into_iter().peekable();
    let mut forward = second.into_iter().peekable();
    let mut composed = Vec::with_capacity(backward.len() + forward.len());
    let (mut restored, mut undone) = (0, 0);
    let (mut back, mut on) = (Vec::new(), Vec::new());
    while let Some(start) = backward.peek().into_iter().chain(forward.peek()).map(|e| e.start).min()
    {
        // Edits that touch become one. Between them they spell all of the middle text they cover.
        let mut end = start;
        loop {
            let (edit, side) = match backward.next_if(|edit| edit.start <= end) {
                Some(edit) => (edit, &mut back),
                None => match forward.next_if(|edit| edit.start <= end) {
                    Some(edit) => (edit, &mut on),
                    None => break,
                },
            };
            end = end.max(edit.range().end);
            side.push(edit);
        }
        let (old, new) = both_ends(start, &mut back, &mut on);
        let start_before = start + restored - undone;
        (restored, undone) = (restored + old.len(), undone + end - start);
        composed.push(TextEdit { start: start_before, old, new });
    }
    composed
}

/// One list of edits that does what these do one after the other.
pub(crate) fn in_turn(edits: Vec<TextEdit>) -> Vec<TextEdit> {
    all_in_turn(edits.into_iter().map(|edit| vec![edit]).collect())
}

/// One list of edits that does what these lists do one after the other.
pub(crate) fn all_in_turn(mut lists: Vec<Vec<TextEdit>>) -> Vec<TextEdit> {
    if lists.len() < 2 {
        return lists.pop().unwrap_or_default();
    }
    let second = lists.split_off(lists.len() / 2);
    compose(all_in_turn(lists), all_in_turn(second))
}

/// Empties `back` and `on`, which cover a stretch from `start`, and returns what each makes of it.
fn both_ends(start: usize, back: &mut Vec<TextEdit>, on: &mut Vec<TextEdit>) -> (String, String) {
    if back.len() + on.len() == 1 {
        let ends = back.pop().map(|edit| (edit.new, edit.old));
        return ends.or_else(|| on.pop().map(|edit| (edit.old, edit.new))).unwrap_or_default();
    }
    let mut covering: Vec<&TextEdit> = back.iter().chain(on.iter()).collect();
    covering.sort_by_key(|edit| edit.start);
    let mut middle = String::new();
    for edit in covering {
        middle.push_str(edit.old.get(start + middle.len() - edit.start..).unwrap_or(""));
    }
    let ends = (apply(&middle, start, back), apply(&middle, start, on));
    back.clear();
    on.clear();
    ends
}

/// The same change with the unchanged lines and ends of each edit left out.
pub(crate) fn shrink(edits: Vec<TextEdit>) -> Vec<TextEdit> {
    shrink_by(edits, lines)
}

/// The small edits that turn one text into another, where nothing tells how it was changed. They
/// are found by lines, and then within lines by what stands between commas.
pub(crate) fn between(old: &str, new: &str) -> Vec<TextEdit> {
    shrink_by(shrink(replacing(old, new)), |text| text.split_inclusive([',', '\n']).collect())
}

fn shrink_by(edits: Vec<TextEdit>, split: fn(&str) -> Vec<&str>) -> Vec<TextEdit> {
    let mut shrunk = Vec::with_capacity(edits.len());
    for edit in edits.into_iter().filter_map(trim) {
        let old = split(&edit.old);
        let new = if old.len() > 1 { split(&edit.new) } else { Vec::new() };
        if new.len() < 2 {
            shrunk.push(edit);
            continue;
        }
        let (mut start, mut passed) = (edit.start, 0);
        for hunk in line_hunks(&old, &new) {
            start += old[passed..hunk.old.start].iter().map(|part| part.len()).sum::<usize>();
            passed = hunk.old.end;
            // As many parts as before were changed one by one.
            let [old, new] = [&old[hunk.old], &new[hunk.new]];
            let pairs = match old.len() == new.len() {
                true => old.iter().zip(new).map(|(a, b)| (a.to_string(), b.to_string())).collect(),
                false => vec![(old.concat(), new.concat())],
            };
            for (old, new) in pairs {
                let end = start + old.len();
                shrunk.extend(trim(TextEdit { start, old, new }));
                start = end;
            }
        }
    }
    shrunk
}

/// Each with its ending, which is LF, CRLF or CR.
fn lines(text: &str) -> Vec<&str> {
    let ends = memchr::memchr2_iter(b'\n', b'\r', text.as_bytes());
    let ends = ends.filter(|at| !text[*at..].starts_with("\r\n")).map(|at| at + 1);
    let mut start = 0;
    let lines = ends.chain([text.len()]).map(|end| &text[std::mem::replace(&mut start, end)..end]);
    lines.filter(|line| !line.is_empty()).collect()
}

/// The one edit that turns `old` into `new`, to be [`shrink`]ed.
pub(crate) fn replacing(old: &str, new: &str) -> Vec<TextEdit> {
    let (prefix, suffix) = common_ends(old, new);
    let middle = |text: &str| text[prefix..text.len() - suffix].to_owned();
    vec![TextEdit { start: prefix, old: middle(old), new: middle(new) }]
}

fn trim(edit: TextEdit) -> Option<TextEdit> {
    if edit.old == edit.new {
        return None;
    }
    if edit.old.is_empty() || edit.new.is_empty() {
        return Some(edit);
    }
    let trimmed = replacing(&edit.old, &edit.new).pop()?;
    Some(TextEdit { start: edit.start + trimmed.start, ..trimmed })
}

/// How many bytes two texts share at their start. Whole blocks are compared first, which is quicker.
pub(crate) fn common_start(a: &[u8], b: &[u8]) -> usize {
    const BLOCK: usize = 64;
    let blocks = a.as_chunks::<BLOCK>().0.iter().zip(b.as_chunks::<BLOCK>().0);
    let start = BLOCK * blocks.take_while(|(a, b)| a == b).count();
    start + a[start..].iter().zip(&b[start..]).take_while(|(a, b)| a == b).count()
}

/// How many bytes two texts share at their start, and then at their end, without parting a
/// character or a CRLF.
pub(crate) fn common_ends(a: &str, b: &str) -> (usize, usize) {
    let can_part = |text: &str, at: usize| {
        text.is_char_boundary(at) && !(text[..at].ends_with('\r') && text[at..].starts_with('\n'))
    };
    let shared = common_start(a.as_bytes(), b.as_bytes());
    let prefix = (0..=shared).rfind(|&at| can_part(a, at) && can_part(b, at)).unwrap_or(0);
    let tails = a[prefix..].bytes().rev().zip(b[prefix..].bytes().rev());
    let shared = tails.take_while(|(a, b)| a == b).count();
    let parts_both = |&len: &usize| can_part(a, a.len() - len) && can_part(b, b.len() - len);
    (prefix, (0..=shared).rfind(parts_both).unwrap_or(0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn composed_edits_lead_to_the_last_text_and_back() {
        let first = "one\r\ntwo\nthree é\nfour\n".repeat(3);
        let (mut text, mut all) = (first.clone(), Vec::new());
        for step in 0..400_usize {
            let floor = |at| crate::text::char_floor(&text, at);
            let start = floor(step * 7919 % (text.len() + 1));
            let old = text[start..floor(start + step % 5)].to_owned();
            let edit =
                vec![TextEdit { start, old, new: ["", "x\n", "üy", "two\n"][step % 4].into() }];
            text = apply(&text, 0, &edit);
            all = compose(all, edit);
            assert_eq!(apply(&first, 0, &shrink(all.clone())), text);
            assert_eq!(apply(&text, 0, &reverse(all.clone())), first);
        }
    }

    #[test]
    fn common_ends_part_no_character_and_no_crlf() {
        assert_eq!(common_ends("aéb", "aèb"), (1, 1));
        assert_eq!(common_ends("a\r\nb", "a\rb"), (1, 1));
        assert_eq!(common_ends("a\r\nb", "a\nb"), (1, 1));
    }
}
