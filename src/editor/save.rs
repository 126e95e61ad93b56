//! A save: the shown map is written, and becomes the baseline.

use std::ops::Range;
use std::path::Path;

use super::reload::unsettled;
use super::{Editor, Position, position};
use crate::diagnostic::Error;
use crate::file::TextFile;
use crate::jsonc::{Changes, DroppedComment};
use crate::text::TextEdit;

/// What a save did to the text. [`Editor::text`] is the result.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Saved {
    changes: Changes,
    ranges: Vec<Range<Position>>,
    was_refreshed: bool,
}

impl Saved {
    /// Whether no byte changed.
    pub fn is_empty(&self) -> bool {
        self.changes.is_empty()
    }

    /// As [`Changes::text_edits`]: all count in the old text, so apply the last one first.
    pub fn text_edits(&self) -> &[TextEdit] {
        self.changes.text_edits()
    }

    /// The same edits by line and UTF-16 column: what to replace, and with what.
    pub fn line_edits(
        &self,
    ) -> impl DoubleEndedIterator<Item = (Range<Position>, &str)> + ExactSizeIterator {
        self.ranges.iter().cloned().zip(self.text_edits().iter().map(TextEdit::new_text))
    }

    /// Every comment that went with a removed or replaced value.
    pub fn dropped_comments(&self) -> &[DroppedComment] {
        self.changes.dropped_comments()
    }

    /// Whether the file had changed, and was [read again](Editor::refresh) first. The old text is
    /// then the one that was read.
    pub fn was_refreshed(&self) -> bool {
        self.was_refreshed
    }
}

impl Editor {
    /// Whether closing now would lose anything: an edit, our side of a conflict, or the whole map
    /// if its file is gone.
    pub fn is_modified(&self) -> bool {
        self.is_deleted()
            || !self.merges.is_empty()
            || self.baseline.document().buffer() != self.shown.document().buffer()
    }

    /// Makes the map as it is now the baseline. An editor that has a file
    /// [refreshes](Self::refresh) first, and writes the file if there is anything to write.
    ///
    /// # Errors
    /// [`Code::Conflict`](crate::Code::Conflict) while there are [`conflicts`](Self::conflicts),
    /// and those of `refresh` and [`MapFile::save`](crate::MapFile::save). Nothing is then written,
    /// and no edit is lost.
    pub fn save(&mut self) -> Result<Saved, Error> {
        let was_refreshed = self.refresh()?;
        Ok(Saved { was_refreshed, ..self.write()? })
    }

    /// Saves to a new UTF-8 file, which is the editor's file from then on.
    ///
    /// # Errors
    /// [`Code::Io`](crate::Code::Io) if the file exists, and those of [`save`](Self::save).
    pub fn save_as(&mut self, path: impl AsRef<Path>) -> Result<Saved, Error> {
        let old = self.file.replace(TextFile::to_be_created(path.as_ref()));
        self.write().inspect_err(|_| self.file = old)
    }

    fn write(&mut self) -> Result<Saved, Error> {
        Error::unless_clean(self.conflicts().map(unsettled).collect())?;
        if !self.is_modified() {
            return Ok(Saved::default());
        }
        let text = self.text();
        let changes =
            Changes::with_comments_between(&self.baseline.document().buffer().text(), &text);
        self.file.as_mut().map(|file| file.save(text)).transpose()?;
        (self.baseline, self.marks) = (self.shown.clone(), Default::default());
        let ranges = position::ranges(self.shown.document(), changes.text_edits());
        Ok(Saved { changes, ranges, was_refreshed: false })
    }
}
