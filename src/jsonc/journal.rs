//! Makes a run of splices all or nothing, and sums up what it did.

use std::cell::LazyCell;
use std::sync::atomic::{AtomicU64, Ordering};

use foldhash::HashMap;

use super::{Changes, Document, DroppedComment, TextEdit, splice};
use crate::diagnostic::{Diagnostic, Error, locate};
use crate::syntax::tokens;

/// What has happened since the outermost open transaction began. Each step counts its offsets in
/// the text that the step before it left.
#[derive(Debug, Clone, Default)]
pub(super) struct Journal {
    steps: Vec<Changes>,
    open: usize,
    /// Tells the outermost transaction from that of any other document.
    serial: u64,
}

/// Where in the journal a transaction began.
#[derive(Debug)]
pub(crate) struct Transaction {
    step: usize,
    serial: u64,
}

impl Journal {
    pub(super) fn edited(&mut self, edit: TextEdit) {
        self.steps.push(Changes { edits: vec![edit], ..Changes::default() });
    }

    /// Sums up the steps from `from` on. Halving keeps ten thousand edits from costing their square.
    fn fold(&mut self, from: usize) -> Changes {
        let mut steps = self.steps.split_off(from);
        while steps.len() > 1 {
            let mut rest = steps.into_iter();
            let pairs =
                std::iter::from_fn(|| Some(then(rest.next()?, rest.next().unwrap_or_default())));
            steps = pairs.collect();
        }
        steps.pop().unwrap_or_default()
    }
}

fn then(mut first: Changes, mut second: Changes) -> Changes {
    rewind(&first.edits, &mut second.warnings);
    splice::rewind(&first.edits, second.dropped.iter_mut().map(|comment| &mut comment.offset));
    first.warnings.append(&mut second.warnings);
    first.dropped.append(&mut second.dropped);
    first.edits = splice::compose(first.edits, second.edits);
    first
}

/// A comment that an earlier step had moved or written again has lost its place in the old text.
/// It is looked for in what the `edits` took out.
fn trace(edits: &[TextEdit], dropped: &mut [DroppedComment]) {
    let taken_out = LazyCell::new(|| {
        let mut places = HashMap::<&str, Vec<usize>>::default();
        for edit in edits {
            for (_, range) in tokens(&edit.old).filter(|(kind, _)| kind.is_comment()) {
                places.entry(&edit.old[range.clone()]).or_default().push(edit.start + range.start);
            }
        }
        places
    });
    for DroppedComment { text, offset } in dropped {
        let edit = edits[..edits.partition_point(|edit| edit.start <= *offset)].last();
        let there = edit.and_then(|edit| edit.old.get(*offset - edit.start..));
        if !there.is_some_and(|there| there.starts_with(&**text))
            && let Some(places) = taken_out.get(&**text)
        {
            *offset = places[places.partition_point(|at| at < offset).min(places.len() - 1)];
        }
    }
}

fn rewind(edits: &[TextEdit], diagnostics: &mut [Diagnostic]) {
    let spans = diagnostics.iter_mut().filter_map(|found| found.span_mut().as_mut());
    splice::rewind(edits, spans.flat_map(|span| [&mut span.start, &mut span.end]));
}

impl Document {
    /// Opens a transaction, which may lie inside another.
    pub(crate) fn begin(&mut self) -> Transaction {
        static SERIALS: AtomicU64 = AtomicU64::new(0);
        if self.journal.open == 0 {
            self.journal.serial = SERIALS.fetch_add(1, Ordering::Relaxed);
        }
        self.journal.open += 1;
        Transaction { step: self.journal.steps.len(), serial: self.journal.serial }
    }

    /// False for an open transaction only if another document has taken this one's place.
    pub(crate) fn is_in(&self, transaction: &Transaction) -> bool {
        self.journal.open > 0 && self.journal.serial == transaction.serial
    }

    /// Whether undoing the transaction would void every `NodeId`.
    pub(crate) fn has_edits_since(&self, transaction: &Transaction) -> bool {
        self.journal.steps.iter().skip(transaction.step).any(|step| !step.edits.is_empty())
    }

    /// Closes the latest transaction: keeps its work, or undoes it if `outcome` is an error.
    /// Either way, diagnostics are placed in the text that it began with.
    pub(crate) fn end(
        &mut self,
        transaction: Transaction,
        outcome: Result<(), Error>,
    ) -> Result<Changes, Error> {
        self.journal.open = self.journal.open.saturating_sub(1);
        let mut changes = self.journal.fold(transaction.step.min(self.journal.steps.len()));
        if let Err(mut error) = outcome {
            rewind(&changes.edits, error.diagnostics_mut());
            // Refusals are rare, so parsing again is cheaper than keeping the outline's history.
            if !changes.edits.is_empty() {
                self.reload(self.text_before(&changes.edits))?;
            }
            return Err(error.located(&self.buffer.text()));
        }
        trace(&changes.edits, &mut changes.dropped);
        changes.edits = splice::shrink(changes.edits);
        if self.cancel_out(&changes.edits) {
            changes.edits.clear();
        }
        if self.journal.open > 0 {
            self.journal.steps.push(changes.clone());
        }
        if changes.warnings.iter().any(|warning| warning.span().is_some()) {
            locate(&mut changes.warnings, &self.text_before(&changes.edits));
        }
        Ok(changes)
    }

    /// Whether shrunk edits leave the text as it was, as when a line goes and is written again
    /// across the line ending from where it stood.
    fn cancel_out(&self, edits: &[TextEdit]) -> bool {
        let [first, .., last] = edits else { return false };
        let bytes = |len: fn(&TextEdit) -> usize| edits.iter().map(len).sum::<usize>();
        let shifts = first.old.is_empty() || first.new.is_empty();
        if !shifts || bytes(|edit| edit.old.len()) != bytes(|edit| edit.new.len()) {
            return false;
        }
        let now = self.buffer.slice(first.start..last.range().end);
        splice::apply(&now, first.start, &splice::reverse(edits.to_vec())) == now
    }

    /// The text that `edits` made this one of, in one copy.
    fn text_before(&self, edits: &[TextEdit]) -> String {
        let (mut text, mut copied) = (String::with_capacity(self.buffer.len()), 0);
        for edit in edits {
            let written = copied + edit.start - text.len();
            text.extend(self.buffer.chunks(copied..written).chain([&*edit.old]));
            copied = written + edit.new.len();
        }
        text.extend(self.buffer.chunks(copied..self.buffer.len()));
        text
    }

    /// Adds a warning, whose span counts in the text as it is now, to the open transaction.
    pub(crate) fn warn(&mut self, warning: Diagnostic) {
        self.journal.steps.push(Changes { warnings: vec![warning], ..Changes::default() });
    }

    /// Reports a comment that is about to be deleted.
    pub(crate) fn drop_comment(&mut self, offset: usize, text: &str) {
        let dropped = vec![DroppedComment { text: text.to_owned(), offset }];
        self.journal.steps.push(Changes { dropped, ..Changes::default() });
    }
}
