//! Unified diffs, as `git apply` and `patch` read them.
//!
//! Only LF ends a line here, as in git: a CR is one more byte of its line. Only the lines that the
//! edits touch are compared, so a small change to a large file is cheap.

use std::ops::Range;

use memchr::{memchr, memchr_iter, memrchr, memrchr_iter};

use super::{TextEdit, line_hunks, splice};

const CONTEXT: usize = 3;

/// Whole lines of the old text, and those that take their place.
struct Block {
    old: Range<usize>,
    new: String,
}

/// The hunks for `edits`, without the two lines that name the file.
pub(crate) fn unified_diff(old: &str, edits: &[TextEdit]) -> String {
    let (bytes, mut out) = (old.as_bytes(), String::new());
    let (mut counted, mut old_line, mut new_line) = (0, 0, 0);
    let blocks = blocks(old, edits);
    let is_near = |a: &Block, b: &Block| {
        memchr_iter(b'\n', &bytes[a.old.end..b.old.start]).nth(2 * CONTEXT).is_none()
    };
    for group in blocks.chunk_by(is_near) {
        let (Some(first), Some(last)) = (group.first(), group.last()) else { continue };
        let start =
            memrchr_iter(b'\n', &bytes[..first.old.start]).nth(CONTEXT).map_or(0, |at| at + 1);
        let end = memchr_iter(b'\n', &bytes[last.old.end..])
            .nth(CONTEXT - 1)
            .map_or(old.len(), |at| last.old.end + at + 1);
        let skipped = memchr_iter(b'\n', &bytes[counted..start]).count();

        let (mut body, mut shown, mut kept, mut removed, mut added) =
            (String::new(), start, 0, 0, 0);
        for block in group {
            kept += write_lines(&mut body, ' ', &old[shown..block.old.start]);
            removed += write_lines(&mut body, '-', &old[block.old.clone()]);
            added += write_lines(&mut body, '+', &block.new);
            shown = block.old.end;
        }
        kept += write_lines(&mut body, ' ', &old[shown..end]);

        let (from, to) =
            (extent(old_line + skipped, kept + removed), extent(new_line + skipped, kept + added));
        out.extend(["@@ -", &from, " +", &to, " @@\n", &body]);
        (counted, old_line, new_line) =
            (end, old_line + skipped + kept + removed, new_line + skipped + kept + added);
    }
    out
}

fn extent(lines_before: usize, len: usize) -> String {
    match len {
        0 => format!("{lines_before},0"),
        1 => format!("{}", lines_before + 1),
        _ => format!("{},{len}", lines_before + 1),
    }
}

fn blocks(old: &str, mut edits: &[TextEdit]) -> Vec<Block> {
    let (bytes, mut blocks) = (old.as_bytes(), Vec::new());
    while let Some(first) = edits.first() {
        // Edits on one line, or on lines that follow each other, are taken together.
        let start = memrchr(b'\n', &bytes[..first.start]).map_or(0, |at| at + 1);
        let (mut end, mut taken) = (start, 0);
        while let Some(edit) = edits
            .get(taken)
            .filter(|edit| memchr(b'\n', &bytes[end..edit.start.max(end)]).is_none())
        {
            let past = edit.range().end;
            if past >= end {
                end = memchr(b'\n', &bytes[past..]).map_or(old.len(), |at| past + at + 1);
            }
            taken += 1;
        }
        let new = splice::apply(&old[start..end], start, &edits[..taken]);
        let [old_lines, new_lines] =
            [&old[start..end], &new].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
        let length =
            |lines: Range<usize>| old_lines[lines].iter().map(|line| line.len()).sum::<usize>();
        let (mut offset, mut passed) = (start, 0);
        for hunk in line_hunks(&old_lines, &new_lines) {
            offset += length(passed..hunk.old.start);
            passed = hunk.old.start;
            blocks.push(Block {
                old: offset..offset + length(hunk.old),
                new: new_lines[hunk.new].concat(),
            });
        }
        edits = &edits[taken..];
    }
    blocks
}

/// Returns how many lines there were.
fn write_lines(out: &mut String, sign: char, text: &str) -> usize {
    let write = |line: &&str| {
        out.push(sign);
        out.push_str(line);
        if !line.ends_with('\n') {
            out.push_str("\n\\ No newline at end of file\n");
        }
    };
    text.split_inclusive('\n').inspect(write).count()
}
