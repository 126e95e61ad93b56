//! A save: undone saves are reversed, and the writer gets the net difference from there.

use std::ops::Range;
use std::path::Path;

use indexmap::IndexSet;

use super::history::Checkpoint;
use super::{Conflict, Editor, Position, baseline, position, vet};
use crate::diagnostic::Error;
use crate::diff::OwnerDiff;
use crate::edit::Address;
use crate::file::TextFile;
use crate::jsonc::{Changes, DroppedComment, TextEdit, splice};
use crate::map::Map;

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

/// An earlier text, with the owners' colliders of now written into it.
struct Rewritten {
    map: Map,
    /// How many checkpoints led to the earlier text.
    kept: usize,
    owners: Vec<Address>,
    from_earlier: Vec<TextEdit>,
    from_baseline: Changes,
}

impl Editor {
    /// Whether closing now would lose anything: a mark, our side of a conflict, or the undoing of a
    /// save.
    pub fn is_modified(&self) -> bool {
        !self.marks.is_empty() || !self.conflicts.is_empty() || self.history.is_at_earlier_text()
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
        let filled = if self.is_modified() { Ok(()) } else { store(&mut self.file, &self.map) };
        filled.and_then(|()| self.write()).inspect_err(|_| self.file = old)
    }

    fn write(&mut self) -> Result<Saved, Error> {
        Error::unless_clean(self.conflicts().map(Conflict::unsettled).collect())?;
        if !self.is_modified() {
            return Ok(Saved::default());
        }
        let kept = self.history.checkpoints_in_force();
        let changes = if kept == self.history.checkpoints().len() && self.marks_are_writable() {
            self.write_marks()?
        } else {
            // A redo can lead back to a fault that the writer refuses, and the first text has.
            let rewritten = self.rewrite(kept).or_else(|_| self.rewrite(0))?;
            store(&mut self.file, &rewritten.map)?;
            self.map = rewritten.map;
            baseline::index(&self.map);
            self.history.saved(rewritten.kept, rewritten.owners, rewritten.from_earlier);
            rewritten.from_baseline
        };
        std::mem::take(&mut self.marks).iter().for_each(|mark| self.decoded.note(mark));
        let ranges = position::ranges(&self.map.document, changes.text_edits());
        Ok(Saved { changes, ranges, was_refreshed: false })
    }

    fn marks_are_writable(&self) -> bool {
        self.marks.iter().all(|mark| {
            baseline::find(&self.map, &mark.address).is_ok_and(|(owner, _)| {
                vet::change(&owner, mark.before(), mark.before(), mark.after()).is_ok()
            })
        })
    }

    /// The common save, which parses nothing again.
    fn write_marks(&mut self) -> Result<Changes, Error> {
        let marks = self.marks.oldest_first();
        let changes = self.map.transact(|map| {
            write_into(map, marks.iter().copied())?;
            store(&mut self.file, map)
        });
        let changes = changes.inspect_err(|_| baseline::index(&self.map))?;
        let owners = marks.iter().map(|mark| mark.address.clone()).collect();
        self.history.saved(self.history.checkpoints().len(), owners, changes.text_edits().to_vec());
        Ok(changes)
    }

    /// Starts from the text that the first `kept` saves made.
    fn rewrite(&self, kept: usize) -> Result<Rewritten, Error> {
        let undone = &self.history.checkpoints()[kept..];
        let (back, text) = (reversal(undone), self.map.document.buffer().text());
        let mut map =
            Map::parse(splice::apply(&text, 0, &back))?.with_layout(self.map.layout.clone());

        let marked = self.marks.oldest_first().into_iter().map(OwnerDiff::address);
        let owners: IndexSet<_> =
            undone.iter().flat_map(|saved| &saved.owners).chain(marked).collect();
        let mut differences = Vec::new();
        for key in owners {
            let (owner, mut earlier) = baseline::find_and_read(&map, key)?;
            let now = self.find(key)?.1.after;
            // Only a `remove` gives a `dh.trigger` the default shape, so that was the way here.
            if vet::trigger(&owner, earlier.before(), now.as_ref()).is_err() {
                differences.push(earlier.leading_to(None));
                earlier = earlier.between(None, None);
            }
            differences.extend(Some(earlier.leading_to(now)).filter(|diff| !diff.is_empty()));
        }
        let changes = write_into(&mut map, &differences)?;
        Ok(Rewritten {
            map,
            kept,
            owners: differences.into_iter().map(|difference| difference.address).collect(),
            from_earlier: changes.text_edits().to_vec(),
            from_baseline: changes.preceded_by(back, &text),
        })
    }
}

/// The text edits that undo these saves.
fn reversal(saves: &[Checkpoint]) -> Vec<TextEdit> {
    splice::reverse(saves.iter().map(|saved| saved.edits.clone()).fold(Vec::new(), splice::compose))
}

fn write_into<'a>(
    map: &mut Map,
    differences: impl IntoIterator<Item = &'a OwnerDiff>,
) -> Result<Changes, Error> {
    map.apply(differences.into_iter().flat_map(OwnerDiff::edits))
}

fn store(file: &mut Option<TextFile>, map: &Map) -> Result<(), Error> {
    file.as_mut().map_or(Ok(()), |file| file.save(map.text()).map(drop))
}
