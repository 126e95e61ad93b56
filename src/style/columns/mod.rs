//! The habit of columns: a line that an edit changed or added keeps those of its neighbours.
//!
//! The columns are read from the lines as they were before the edit, so a table of two lines has
//! them too. No other line is ever padded anew.

mod row;
mod table;

use std::cell::OnceCell;
use std::ops::Range;

use self::row::Row;
use self::table::Table;
use super::precedents::nearest;
use crate::text::{BYTE_ORDER_MARK, TextEdit, line_hunks, splice};
use crate::value::{Node, Source};

/// Neighbours are looked for so many bytes and so many lines from a change.
const REACH_BYTES: usize = 1500;
const REACH_LINES: usize = 24;
/// So many of them count on each side.
const MOST_NEIGHBOURS: usize = 5;

/// The space to replace, in the order of the text, for the lines that `edits` have just written.
pub(crate) fn padding(source: &Source, edits: Vec<TextEdit>) -> Vec<(Range<usize>, String)> {
    let (buffer, back) = (&source.buffer, splice::reverse(edits));
    let mut splices = Vec::new();
    for group in back.chunk_by(|a, b| b.start - a.range().end <= 2 * REACH_BYTES) {
        let (Some(first), Some(last)) = (group.first(), group.last()) else { continue };
        let range = buffer.floor(first.start.saturating_sub(REACH_BYTES))
            ..buffer.floor(last.range().end + REACH_BYTES);
        let new = buffer.slice(range.clone());
        let old = splice::apply(&new, range.start, group);
        let ends = [range.start == 0, range.end == buffer.len()];
        let (old_lines, new_lines) = (Lines::of(&old, ends), Lines::of(&new, ends));
        let moves_lines =
            group.iter().any(|it| [&it.old, &it.new].iter().any(|it| it.contains(['\n', '\r'])));
        for (index, own, near) in changed(&old_lines, &new_lines, moves_lines) {
            let start = range.start + new_lines.starts[index];
            // Beside moved text, the comparison may take the lines that stayed for the new ones.
            if !is_written(group, start..start + new_lines.texts[index].len()) {
                continue;
            }
            let Some(row) = new_lines.row(index).filter(|row| !row.is_comment()) else { continue };
            let own = own.and_then(|own| old_lines.row(own)).filter(|own| own.is_level_with(row));
            let padding = padding_of(row, own, old_lines.neighbours(row, near));
            let first = row.cells.iter().find(|cell| cell.text != ",");
            let is_code = || {
                first.is_some_and(|it| {
                    starts_token(source.root(), start + it.offset + it.space.len())
                })
            };
            if !padding.is_empty() && is_code() {
                splices.extend(
                    padding
                        .into_iter()
                        .map(|(at, space)| (start + at.start..start + at.end, space)),
                );
            }
        }
    }
    splices
}

/// A key that the other rows have too is taken to be renamed in them all, sooner or later. So its row
/// keeps the columns that the table will have then.
fn padding_of(
    row: &Row<'_>,
    own: Option<&Row<'_>>,
    others: Vec<&Row<'_>>,
) -> Vec<(Range<usize>, String)> {
    let unchanged = own.map_or(0, |own| splice::common_ends(own.text, row.text).0);
    let mut renamed = own.map(|own| own.renamed_in(row)).unwrap_or_default();
    renamed.retain(|keys| others.iter().any(|other| keys.iter().any(|key| other.has(key))));
    if renamed.is_empty() {
        return Table::new(own, others, row).padding(row, unchanged);
    }
    let texts = Vec::from_iter(own.into_iter().chain(others).map(|it| it.with_keys(&renamed)));
    let rows = Vec::from_iter(texts.iter().filter_map(|text| Row::read(text)));
    Table::new(rows.first(), rows.iter().skip(1).collect(), row).padding(row, unchanged)
}

/// Whether one of the edits reaches into a line. Whole lines that come or go next to it do not.
fn is_written(edits: &[TextEdit], line: Range<usize>) -> bool {
    let near = &edits[edits.partition_point(|edit| edit.range().end < line.start)..];
    near.iter().take_while(|edit| edit.start <= line.end).any(|edit| {
        let texts = || [&edit.old, &edit.new].into_iter().filter(|text| !text.is_empty());
        let is_above =
            edit.range().end == line.start && texts().all(|text| text.ends_with(['\n', '\r']));
        let is_below = edit.start == line.end && texts().all(|it| it.starts_with(['\n', '\r']));
        !is_above && !is_below
    })
}

/// Each new line that differs, the old line that it was if that is plain, and the old lines
/// between which it stands. Unless an edit `moves_lines`, each line is the one that it was.
fn changed(
    old: &Lines<'_>,
    new: &Lines<'_>,
    moves_lines: bool,
) -> Vec<(usize, Option<usize>, Range<usize>)> {
    if !moves_lines {
        let pairs = old.texts.iter().zip(&new.texts).enumerate();
        let changed = pairs.filter(|(_, (old, new))| old != new);
        return changed.map(|(at, _)| (at, Some(at), at..at + 1)).collect();
    }
    let mut found = Vec::new();
    for hunk in line_hunks(&old.texts, &new.texts) {
        for (step, index) in hunk.new.clone().enumerate() {
            let own =
                Some(hunk.old.start + step).filter(|own| hunk.old.contains(own)).filter(|own| {
                    let (start, end) = splice::common_ends(old.texts[*own], new.texts[index]);
                    hunk.old.len() == hunk.new.len() || 2 * (start + end) > new.texts[index].len()
                });
            let at = (hunk.old.start + step).min(hunk.old.end);
            found.push((index, own, at..at + usize::from(own.is_some())));
        }
    }
    found
}

/// Whether a key, a value or a closing bracket starts at `offset`. A line inside a block comment
/// can look like one.
fn starts_token(value: Node<'_>, offset: usize) -> bool {
    let index = value.index_at(offset);
    value.start() == offset
        || (value.is_container() && value.span().end == offset + 1)
        || value.member_at(index).is_some_and(|member| member.key_span().start == offset)
        || value.item(index).is_some_and(|item| starts_token(item, offset))
}

/// The whole lines of a stretch of text, without their endings.
struct Lines<'t> {
    texts: Vec<&'t str>,
    starts: Vec<usize>,
    rows: Vec<OnceCell<Option<Row<'t>>>>,
}

impl<'t> Lines<'t> {
    /// The first and the last line are whole only at the text's own two ends.
    fn of(text: &'t str, [is_start, is_end]: [bool; 2]) -> Self {
        let usual = 4 * REACH_LINES;
        let (mut texts, mut starts) = (Vec::with_capacity(usual), Vec::with_capacity(usual));
        let mut start = text.len() - text.trim_start_matches(BYTE_ORDER_MARK).len();
        let ends =
            memchr::memchr2_iter(b'\n', b'\r', text.as_bytes()).chain(is_end.then_some(text.len()));
        for (index, end) in ends.enumerate() {
            let is_in_crlf =
                end == start && text[..end].ends_with('\r') && text[end..].starts_with('\n');
            if (is_start || index > 0) && !is_in_crlf {
                texts.push(&text[start..end]);
                starts.push(start);
            }
            start = end + 1;
        }
        Self { rows: texts.iter().map(|_| OnceCell::new()).collect(), texts, starts }
    }

    fn row(&self, index: usize) -> Option<&Row<'t>> {
        let text = self.texts[index];
        self.rows[index]
            .get_or_init(|| (text.len() <= REACH_BYTES).then(|| Row::read(text))?)
            .as_ref()
    }

    /// The lines on both sides of `place` that are level with `row`, the nearest first. Its list's
    /// brackets end them, and so does a blank line.
    fn neighbours(&self, row: &Row<'_>, place: Range<usize>) -> Vec<&Row<'t>> {
        let (mut found, mut room) = (Vec::new(), [MOST_NEIGHBOURS; 2]);
        for index in nearest(place.start, place.len(), self.texts.len()).take(2 * REACH_LINES) {
            let room = &mut room[usize::from(index >= place.start)];
            let is_skipped = *room == 0 || row.is_surely_above(self.texts[index]);
            match (!is_skipped).then(|| self.row(index)).flatten() {
                Some(other) if other.cells.is_empty() && !found.is_empty() => *room = 0,
                Some(other) if other.is_comment() => {}
                Some(other) if other.is_level_with(row) => {
                    found.push(other);
                    *room -= 1;
                }
                Some(other) if other.indent().len() < row.indent().len() => *room = 0,
                _ => {}
            }
        }
        found
    }
}
