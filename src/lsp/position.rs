//! Places as the protocol gives them: a file by its URI, and a byte by its line and UTF-16 column.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use lsp_types::{Position, Uri};
use percent_encoding::percent_decode_str;

use crate::text::{BYTE_ORDER_MARK, LineCounter, char_floor};

/// The count is noted after so many bytes, so that no question reads further, however long a line is.
const STRIDE: usize = 512;

/// A text that the editor has open.
#[derive(Default)]
pub(super) struct OpenText {
    pub(super) text: Arc<String>,
    /// The count at every stride, as far as it is known.
    marks: Vec<LineCounter>,
}

impl OpenText {
    /// Without a range, the whole text is replaced.
    pub(super) fn replace(&mut self, range: Option<lsp_types::Range>, new: &str) {
        let range = range.map_or(0..self.text.len(), |range| self.bytes(range));
        self.marks.truncate(self.marks.partition_point(|mark| mark.offset <= range.start));
        Arc::make_mut(&mut self.text).replace_range(range, new);
    }

    /// The last mark that is not past a place. Typing in one place counts nothing twice.
    fn mark_before(&mut self, is_past: impl Fn(&Self, &LineCounter) -> bool) -> LineCounter {
        let mut mark = self.marks.last().cloned().unwrap_or_default();
        while mark.offset + STRIDE < self.text.len() && !is_past(self, &mark) {
            mark.pass(&self.text[mark.offset..char_floor(&self.text, mark.offset + STRIDE)]);
            self.marks.push(mark.clone());
        }
        let before = &self.marks[..self.marks.partition_point(|mark| !is_past(self, mark))];
        before.last().cloned().unwrap_or_default()
    }

    /// An editor that sends the byte order mark counts it as a character.
    fn position_of(&self, count: &LineCounter) -> Position {
        let has_mark = count.line == 0 && self.text[..count.offset].starts_with(BYTE_ORDER_MARK);
        Position::new(count.line as u32, (count.utf16_units + usize::from(has_mark)) as u32)
    }

    pub(super) fn position(&mut self, offset: usize) -> Position {
        let offset = char_floor(&self.text, offset);
        let mut count = self.mark_before(|_, mark| mark.offset > offset);
        count.pass(&self.text[count.offset..offset]);
        self.position_of(&count)
    }

    pub(super) fn range(&mut self, bytes: Range<usize>) -> lsp_types::Range {
        lsp_types::Range::new(self.position(bytes.start), self.position(bytes.end))
    }

    /// A column past the end of its line is that end, and one inside a character is its start.
    pub(super) fn offset(&mut self, position: Position) -> usize {
        let mut count = self.mark_before(|this, mark| this.position_of(mark) > position);
        loop {
            let (offset, rest) = (count.offset, &self.text[count.offset..]);
            let Some(next) = rest.chars().next() else { return offset };
            count.pass(&rest[..next.len_utf8()]);
            if self.position_of(&count) > position {
                return offset;
            }
        }
    }

    pub(super) fn bytes(&mut self, range: lsp_types::Range) -> Range<usize> {
        self.offset(range.start.min(range.end))..self.offset(range.start.max(range.end))
    }
}

/// `None` for a text that is no file, such as one that has never been saved.
pub(super) fn path_of(uri: &Uri) -> Option<PathBuf> {
    uri.scheme().filter(|scheme| scheme.eq_lowercase("file"))?;
    let path = percent_decode_str(uri.path().as_str()).decode_utf8().ok()?;
    let has_drive = cfg!(windows) && path.as_bytes().get(2) == Some(&b':');
    Some(match uri.authority().map_or("", |it| it.as_str()) {
        "" | "localhost" => path[usize::from(has_drive)..].into(),
        host => format!("//{}{path}", percent_decode_str(host).decode_utf8().ok()?).into(),
    })
}
