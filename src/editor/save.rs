//! A save: undone saves are reversed, and the pending colliders are written from there.

use std::ops::Range;
use std::path::Path;

use super::draft::Draft;
use super::versions::{Cause, Version};
use super::{Conflict, Editor, Position, position};
use crate::diagnostic::Error;
use crate::file::TextFile;
use crate::jsonc::{Changes, DroppedComment};
use crate::map::Map;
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
    /// Whether closing now would lose anything: a mark, our side of a conflict, or the undoing of a
    /// save.
    pub fn is_modified(&self) -> bool {
        if !self.marks.is_empty() || !self.conflicts.is_empty() {
            return true;
        }
        let (Draft { versions, map, version, .. }, start) = (&self.draft, self.start());
        if !versions.differ_by_saves(self.saved, start) {
            let changes = versions.changes(self.saved, *version);
            return !map.document().made_smallest(changes).is_empty();
        }
        // An undone save may have dropped a comment. That counts where the history is back at a text.
        start != self.saved
            && !matches!(versions.edge(start).cause, Cause::Save(at) if at != self.history.now())
    }

    /// Writes the net difference into the text, which becomes the baseline. An editor that has a
    /// file [refreshes](Self::refresh) first, and writes the file if there is anything to write.
    ///
    /// Saves that have been undone are reversed byte for byte, so their comments come back.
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
        let filled =
            if self.is_modified() { Ok(()) } else { store(&mut self.file, &self.baseline) };
        filled.and_then(|()| self.write()).inspect_err(|_| self.file = old)
    }

    fn write(&mut self) -> Result<Saved, Error> {
        Error::unless_clean(self.conflicts().map(Conflict::unsettled).collect())?;
        if !self.is_modified() {
            return Ok(Saved::default());
        }
        let start = self.start();
        self.draft.go_to(start)?;
        self.draft
            .flush(self.draft.pending().cloned().collect(), Cause::Save(self.history.now()))?;
        if let Err(error) = store(&mut self.file, &self.draft.map) {
            return self.draft.go_to(start).and(Err(error));
        }

        let whole = self.unsaved_changes();
        let changes = self.draft.map.document().made_smallest(whole.clone());
        self.baseline.reclaim()?;
        self.baseline.replay(whole.text_edits())?;
        (self.saved, self.marks) = (self.draft.version, Default::default());
        let ranges = position::ranges(self.baseline.document(), changes.text_edits());
        Ok(Saved { changes, ranges, was_refreshed: false })
    }

    /// What turns the baseline's text into the draft's.
    fn unsaved_changes(&self) -> Changes {
        let Draft { versions, version, map, .. } = &self.draft;
        // A merged text knows only the comments that it lost, and the way may lead out of one.
        if versions.route(self.saved, *version).iter().any(|hop| versions.is_merged(hop.child)) {
            let [old, new] = [&self.baseline, map].map(|it| it.document().buffer().text());
            return Changes::with_comments_between(&old, &new);
        }
        let mut changes = versions.changes(self.saved, *version);
        changes.keep_comments_of(self.baseline.document());
        changes
    }

    /// The version that the next text is made from: the latest with the records of now, and with
    /// no save that has been undone.
    pub(super) fn start(&self) -> Version {
        let Draft { versions, version, .. } = &self.draft;
        let mut start =
            if versions.differ_by_saves(self.saved, *version) { self.saved } else { *version };
        while matches!(versions.edge(start).cause, Cause::Save(at) if !self.history.includes(at)) {
            start = versions.edge(start).parent;
        }
        start
    }
}

fn store(file: &mut Option<TextFile>, map: &Map) -> Result<(), Error> {
    file.as_mut().map_or(Ok(()), |file| file.save(map.text()).map(drop))
}
