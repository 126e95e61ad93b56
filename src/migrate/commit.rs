//! The second half of a run: the changed maps are saved.

use std::path::PathBuf;

use indexmap::IndexSet;

use super::spool::{Spool, Ticket};
use super::{Event, Status, Summary, Workers};
use crate::diagnostic::{Code, Diagnostic, Error};
use crate::file::{Fingerprint, Staged, TextFile, flush_folder};

/// A file that is to be saved.
pub(super) struct Pending {
    pub(super) path: PathBuf,
    pub(super) fingerprint: Fingerprint,
    pub(super) ticket: Ticket,
}

impl Pending {
    fn stage(&self, spool: &Spool) -> Result<Staged, Error> {
        let file = TextFile::read(&self.path)?;
        self.fingerprint.expect(file.fingerprint, &self.path)?;
        file.stage(
            &spool
                .replay(self.ticket, &file.text)
                .map_err(|cause| Error::io("write", &self.path, cause))?,
        )
    }
}

pub(super) struct Commit<'a> {
    pub(super) workers: &'a Workers,
    pub(super) spool: &'a Spool,
    pub(super) keep_going: bool,
    pub(super) should_stop: &'a dyn Fn() -> bool,
    pub(super) observer: &'a mut dyn FnMut(Event<'_>),
    pub(super) summary: &'a mut Summary,
}

impl Commit<'_> {
    /// Every file is staged before the first is replaced, so a full disk, a folder that takes no
    /// new file, or a map that changed meanwhile stops the run while it has written nothing.
    pub(super) fn run(mut self, pending: Vec<Pending>) {
        (self.observer)(Event::Saving(pending.len()));
        let (mut staged, spool) = (Vec::new(), self.spool);
        for (outcome, file) in
            self.workers.batches(&pending, |file| file.stage(spool)).flatten().zip(&pending)
        {
            match outcome {
                Ok(new) => staged.push((new, file)),
                Err(error) => self.fail(&error),
            }
            if self.must_stop() {
                return;
            }
        }

        let mut folders = IndexSet::new();
        for (new, file) in staged {
            match new.commit() {
                Ok(folder) => {
                    (self.observer)(Event::Written(&file.path));
                    self.summary.written.push(file.path.clone());
                    folders.insert(folder);
                }
                Err(error) => self.fail(&error),
            }
            if self.summary.written.len() < self.summary.count(Status::Changed) && self.must_stop()
            {
                break;
            }
        }
        folders.iter().for_each(|folder| flush_folder(folder));
    }

    fn fail(&mut self, error: &Error) {
        self.summary.counts[Status::Changed as usize] -= 1;
        self.summary.counts[Status::Failed as usize] += 1;
        (self.observer)(Event::NotWritten(error));
    }

    fn must_stop(&mut self) -> bool {
        if !(self.should_stop)() {
            return !self.keep_going && self.summary.count(Status::Failed) > 0;
        }
        let (written, changed) = (self.summary.written.len(), self.summary.count(Status::Changed));
        let found = Diagnostic::new(
            Code::Interrupted,
            format!("the run was stopped after {written} of {changed} files were written"),
        );
        self.summary
            .diagnostics
            .push(found.with_hint("every file is whole: run it again to finish"));
        true
    }
}
