//! Makes a run of splices all or nothing, and sums up what it did.

use foldhash::HashMap;

use super::copies::CopyBudget;
use super::{Changes, Document, DroppedComment};
use crate::diagnostic::{Diagnostic, Error, locate};
use crate::text::{Entry, Note, Pin, Pins, TextEdit, Transaction, rewind_notes, splice};

/// What the journal notes beside the edits.
#[derive(Debug, Clone)]
pub(super) enum Remark {
    Warning(Diagnostic),
    /// A comment that is taken out: to be written again, or else `dropped` with this text.
    Comment {
        pin: Pin,
        offset: usize,
        dropped: Option<String>,
    },
    /// Where a bookmark was before it moved or ended. A new one was nowhere.
    Bookmark {
        pin: Pin,
        offset: Option<usize>,
    },
}

impl Note for Diagnostic {
    fn offsets(&mut self) -> impl Iterator<Item = &mut usize> {
        self.span_mut().iter_mut().flat_map(|span| [&mut span.start, &mut span.end])
    }
}

impl Note for Remark {
    fn offsets(&mut self) -> impl Iterator<Item = &mut usize> {
        let (warning, offset) = match self {
            Self::Warning(warning) => (Some(warning), None),
            Self::Comment { offset, .. } => (None, Some(offset)),
            Self::Bookmark { offset, .. } => (None, offset.as_mut()),
        };
        warning.into_iter().flat_map(Note::offsets).chain(offset)
    }
}

/// What a transaction reports. A comment is placed where the transaction first met it.
fn report(edits: Vec<TextEdit>, remarks: &[Remark]) -> Changes {
    let (mut changes, mut places) = (Changes { edits, ..Changes::default() }, HashMap::default());
    for remark in remarks {
        match remark {
            Remark::Warning(warning) => changes.warnings.push(warning.clone()),
            Remark::Comment { pin, offset, dropped } => {
                let offset = *places.entry(*pin).or_insert(*offset);
                changes.dropped.extend(dropped.clone().map(|text| DroppedComment { text, offset }));
            }
            Remark::Bookmark { .. } => {}
        }
    }
    changes
}

fn keeps_length(edits: &[TextEdit]) -> bool {
    let bytes = |len: fn(&TextEdit) -> usize| edits.iter().map(len).sum::<usize>();
    bytes(|edit| edit.old.len()) == bytes(|edit| edit.new.len())
}

impl Document {
    /// Opens a transaction, which may lie inside another.
    pub(crate) fn begin(&mut self) -> Transaction {
        if !self.journal.is_open() {
            self.copies = CopyBudget::for_text(self.buffer().len());
        }
        self.note_bookmarks(0..0);
        self.journal.begin()
    }

    /// False for an open transaction only if another document has taken this one's place.
    pub(crate) fn is_in(&self, transaction: &Transaction) -> bool {
        self.journal.is_in(transaction)
    }

    /// Whether undoing the transaction would void every `NodeId`.
    pub(crate) fn has_edits_since(&self, transaction: &Transaction) -> bool {
        self.journal.has_edits_since(transaction)
    }

    /// Closes the latest transaction: keeps its work, or undoes it if `outcome` is an error.
    /// Either way, diagnostics are placed in the text that it began with.
    pub(crate) fn end(
        &mut self,
        transaction: Transaction,
        outcome: Result<(), Error>,
    ) -> Result<Changes, Error> {
        if outcome.is_err() {
            self.unaligned.clear();
        }
        let Entry { edits, notes } = self.close(transaction);
        let mut changes = report(edits, &notes);
        if let Err(mut error) = outcome {
            rewind_notes(&changes.edits, error.diagnostics_mut());
            self.take_back(&changes.edits, &notes)?;
            return Err(error.located(&self.buffer().text()));
        }
        changes.edits = splice::shrink(changes.edits);
        if self.journal.is_open() {
            // Even edits that cancel out have moved the bytes between them.
            self.journal.push(Entry { edits: changes.edits.clone(), notes });
        }
        if self.cancel_out(&changes.edits) {
            changes.edits.clear();
        }
        if changes.warnings.iter().any(|warning| warning.span().is_some()) {
            locate(&mut changes.warnings, &self.text_before(&changes.edits));
        }
        Ok(changes)
    }

    /// Closes the latest transaction and keeps its work, without reading the text: the edits stay as
    /// they were made, and warnings get no lines.
    pub(crate) fn pass_on(&mut self, transaction: Transaction) -> Changes {
        let step = self.close(transaction);
        if self.journal.is_open() {
            self.journal.push(step.clone());
        }
        report(step.edits, &step.notes)
    }

    /// Gives the text and the bookmarks back as they were before some edits.
    fn take_back(&mut self, edits: &[TextEdit], remarks: &[Remark]) -> Result<(), Diagnostic> {
        let moved = remarks.iter().rev().filter_map(|remark| match remark {
            Remark::Bookmark { pin, offset } => Some((*pin, *offset)),
            _ => None,
        });
        let first_places = HashMap::from_iter(moved);
        first_places.keys().for_each(|pin| _ = self.bookmarks.pins().put(*pin, None));
        // Refusals are rare, so parsing again is cheaper than keeping the outline's history.
        if !edits.is_empty() {
            let rewind = |offsets: &mut [usize]| splice::rewind(edits, offsets.iter_mut());
            self.bookmarks.pins().readdress(&self.source.buffer, rewind);
            self.moved_comments = Pins::default();
            self.reload(self.text_before(edits))?;
        }
        for (pin, offset) in first_places {
            self.bookmarks
                .pins()
                .put(pin, offset.map(|offset| self.source.buffer.address_at(offset)));
        }
        Ok(())
    }

    fn close(&mut self, transaction: Transaction) -> Entry<Remark> {
        self.note_bookmarks(0..0);
        self.keep_columns();
        let step = self.journal.end(transaction);
        if !self.journal.is_open() {
            self.moved_comments = Pins::default();
        }
        step
    }

    /// Whether the edits that led to this text have left it as it was.
    pub(crate) fn is_unchanged_by(&self, edits: &[TextEdit]) -> bool {
        keeps_length(edits) && {
            let edits = splice::shrink(edits.to_vec());
            edits.is_empty() || self.cancel_out(&edits)
        }
    }

    /// Whether shrunk edits leave the text as it was, as when a line goes and is written again
    /// across the line ending from where it stood.
    fn cancel_out(&self, edits: &[TextEdit]) -> bool {
        let [first, .., last] = edits else { return false };
        let shifts = first.old.is_empty() || first.new.is_empty();
        if !shifts || !keeps_length(edits) {
            return false;
        }
        let now = self.buffer().slice(first.start..last.range().end);
        splice::apply(&now, first.start, &splice::reverse(edits.to_vec())) == now
    }

    /// How far the open transactions have come, for [`text_at`](Self::text_at).
    pub(crate) fn progress(&self) -> usize {
        self.journal.len()
    }

    /// The text as it was earlier in a transaction that is still open.
    pub(crate) fn text_at(&self, progress: usize) -> String {
        self.text_before(&self.journal.edits_from(progress))
    }

    /// The text that `edits` made this one of, in one copy.
    fn text_before(&self, edits: &[TextEdit]) -> String {
        let (mut text, mut copied) = (String::with_capacity(self.buffer().len()), 0);
        for edit in edits {
            let written = copied + edit.start - text.len();
            text.extend(self.buffer().chunks(copied..written).chain([&*edit.old]));
            copied = written + edit.new.len();
        }
        text.extend(self.buffer().chunks(copied..self.buffer().len()));
        text
    }

    /// Takes back the open transactions' reports of comments that a tool wrote, and nobody misses.
    #[cfg(feature = "import")]
    pub(crate) fn forget_dropped(&mut self, is_ours: impl Fn(&str) -> bool) {
        self.journal.retain_notes(
            |note| !matches!(note, Remark::Comment { dropped: Some(text), .. } if is_ours(text)),
        );
    }

    /// Adds a warning, whose span counts in the text as it is now, to the open transaction.
    pub(crate) fn warn(&mut self, warning: Diagnostic) {
        self.journal.note(Remark::Warning(warning));
    }
}
