//! Either all of a batch happens to a map, or none of it.

use super::Map;
use super::index::Index;
use crate::diagnostic::{Code, Diagnostic, Error};
use crate::jsonc::Changes;
use crate::text::Transaction;

impl Map {
    /// Runs `work` so that all of it happens or none, and sums up what it changed.
    pub(crate) fn all_or_none(
        &mut self,
        work: impl FnOnce(&mut Self) -> Result<(), Error>,
    ) -> Result<Changes, Error> {
        let transaction = self.begin();
        let outcome = work(self);
        self.end(transaction, outcome)
    }

    /// As [`all_or_none`](Self::all_or_none), without ever reading the whole text: the edits are not made
    /// smaller, and no diagnostic gets a line.
    pub(crate) fn attempt(
        &mut self,
        work: impl FnOnce(&mut Self) -> Result<(), Error>,
    ) -> Result<Changes, Error> {
        let transaction = self.begin();
        match work(self) {
            Ok(()) => Ok(self.document.pass_on(transaction)),
            // These can come between a splice and its outline.
            Err(error)
                if matches!(error.code(), Code::ReadBack | Code::TooDeep | Code::TooLarge) =>
            {
                self.end(transaction, Err(error))
            }
            Err(error) => {
                let changes = self.document.pass_on(transaction);
                self.replay(changes.reversed().text_edits())?;
                Err(error)
            }
        }
        .map_err(|error| error.map(Diagnostic::nowhere))
    }

    pub(crate) fn begin(&mut self) -> Transaction {
        self.document.begin()
    }

    /// As [`Document::end`](crate::Document::end). Undoing an edit voids the index.
    pub(crate) fn end(
        &mut self,
        transaction: Transaction,
        outcome: Result<(), Error>,
    ) -> Result<Changes, Error> {
        if outcome.is_err() && self.document.has_edits_since(&transaction) {
            self.index = Index::default();
        }
        self.document.end(transaction, outcome)
    }
}
