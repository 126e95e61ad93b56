//! Text edits for hosts whose strings are UTF-16.

use std::ops::Range;

use dhmap::TextEdit;
use serde::Serialize;
use serde_json::json;

/// Where a text has more UTF-8 bytes than UTF-16 units: one offset for each byte too many, in
/// order. It follows edits, so that converting one takes no pass over the text.
pub(crate) struct Surplus(Vec<usize>);

/// A character of two bytes has one too many, and a longer one has two.
fn surplus(text: &str, start: usize) -> impl Iterator<Item = usize> {
    let wide = if text.is_ascii() { "" } else { text };
    wide.char_indices().flat_map(move |(at, c)| (start + at..).take(c.len_utf8() - c.len_utf16()))
}

impl Surplus {
    pub(crate) fn of(text: &str) -> Self {
        Self(surplus(text, 0).collect())
    }

    /// Becomes that of the text after these edits.
    pub(crate) fn follow(&mut self, edits: &[TextEdit]) {
        let mut old = std::mem::take(&mut self.0).into_iter().peekable();
        let (mut old_end, mut new_end) = (0, 0);
        for edit in edits {
            let Range { start, end } = edit.range();
            while let Some(at) = old.next_if(|at| *at < end) {
                self.0.extend((at < start).then(|| at - old_end + new_end));
            }
            let new_start = start - old_end + new_end;
            self.0.extend(surplus(edit.new_text(), new_start));
            (old_end, new_end) = (end, new_start + edit.new_text().len());
        }
        self.0.extend(old.map(|at| at - old_end + new_end));
    }

    /// The JSON of a result, with `utf16Edits` added. The `edits` are those that led to this text.
    pub(crate) fn report(&self, result: impl Serialize, edits: &[TextEdit]) -> String {
        let units_before = |offset: usize| offset - self.0.partition_point(|at| *at < offset);
        let (mut old_end, mut new_end, mut end) = (0, 0, 0);
        let convert = |edit: &TextEdit| {
            let new_start = edit.range().start - old_end + new_end;
            let start = end + units_before(new_start) - units_before(new_end);
            end = start + edit.old_text().encode_utf16().count();
            (old_end, new_end) = (edit.range().end, new_start + edit.new_text().len());
            json!({ "start": start, "end": end, "text": edit.new_text() })
        };
        let mut report = json!(result);
        report["utf16Edits"] = edits.iter().map(convert).collect();
        report.to_string()
    }
}
