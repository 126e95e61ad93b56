//! The second half of a run: the changed maps are saved.

use std::path::PathBuf;

use indexmap::IndexSet;

use super::spool::{Spool, Ticket};
use super::{Event, Migration, Status, Summary, Workers};
use crate::diagnostic::Error;
use crate::file::{Fingerprint, Staged, TextFile, flush_folder};

/// A file that is to be saved.
pub(super) struct Pending {
    pub(super) path: PathBuf,
    pub(super) fingerprint: Fingerprint,
    pub(super) ticket: Ticket,
}

impl Pending {
    fn stage(&self, spool: &Spool) -> Result<Staged, Error> {
        let file = TextFile::read_again(&self.path, self.fingerprint)?;
        let text = spool.replay(self.ticket, &file.text);
        file.stage(&text.map_err(|cause| Error::io("write", &self.path, cause))?)
    }
}

pub(super) struct Commit<'a> {
    pub(super) migration: &'a Migration,
    pub(super) observer: &'a mut dyn FnMut(Event<'_>),
    pub(super) summary: &'a mut Summary,
}

impl Commit<'_> {
    /// Every file is staged before the first is replaced, so a full disk, a folder that takes no
    /// new file, or a map that changed meanwhile stops the run while it has written nothing.
    pub(super) fn run(mut self, pending: &[Pending], workers: &Workers, spool: &Spool) {
        (self.observer)(Event::Saving(pending.len()));
        let mut staged = Vec::new();
        let is_ready = workers.each(
            pending,
            |file| file.stage(spool).map(|new| (new, file)),
            |outcome| {
                match outcome {
                    Ok(ready) => staged.push(ready),
                    Err(error) => self.fail(&error),
                }
                self.migration.may_save(self.summary)
            },
        );
        if is_ready {
            self.replace(staged);
        }
    }

    fn replace(&mut self, staged: Vec<(Staged, &Pending)>) {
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
            if !self.migration.may_save(self.summary) {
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
}
