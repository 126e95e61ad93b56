//! The second half of a run: the changed maps are saved, and put back unless all can be.

use std::path::PathBuf;

use indexmap::IndexSet;

use super::spool::{Spool, SpooledEdits, TextVersion};
use super::{Event, Migration, Status, Summary, Workers};
use crate::diagnostic::{Code, Diagnostic, Error};
use crate::file::{Fingerprint, Staged, TextFile, flush_folder};

/// A file with edits in the spool.
pub(super) struct Pending {
    pub(super) path: PathBuf,
    /// Of what the file holds now, unless someone else has changed it.
    pub(super) fingerprint: Fingerprint,
    pub(super) stored: SpooledEdits,
}

impl Pending {
    fn stage(&self, version: TextVersion, spool: &Spool) -> Result<Staged, Error> {
        let file = TextFile::read_again(&self.path, self.fingerprint)?;
        let parts = spool.replay(self.stored, version, &file.text);
        file.stage(&parts.map_err(|cause| Error::io("write", &self.path, cause))?)
    }
}

pub(super) struct Commit<'a> {
    pub(super) migration: &'a Migration,
    pub(super) spool: &'a Spool,
    pub(super) observer: &'a mut dyn FnMut(Event<'_>),
    pub(super) summary: &'a mut Summary,
}

impl Commit<'_> {
    pub(super) fn run(mut self, pending: &[Pending], workers: &Workers) {
        (self.observer)(Event::Saving(pending.len()));
        let Some(staged) = self.stage(pending, workers) else { return };
        let mut folders = IndexSet::new();
        let mut saved = self.replace(staged, &mut folders);
        if saved.len() < pending.len() && !self.migration.keep_going {
            saved.retain(|file| !self.put_back(file));
        }
        folders.iter().for_each(|folder| flush_folder(folder));
        self.summary.written = saved.into_iter().map(|file| file.path).collect();
    }

    /// Every file is staged before the first is replaced, so a full disk, a folder that takes no
    /// new file, or a map that changed meanwhile stops the run while it has written nothing.
    fn stage<'p>(
        &mut self,
        pending: &'p [Pending],
        workers: &Workers,
    ) -> Option<Vec<(Staged, &'p Pending)>> {
        let (mut staged, spool) = (Vec::new(), self.spool);
        let is_ready = workers.each(
            pending,
            |file| file.stage(TextVersion::New, spool).map(|new| (new, file)),
            |outcome| {
                match outcome {
                    Ok(ready) => staged.push(ready),
                    Err(error) => self.fail(&error),
                }
                self.migration.may_save(self.summary)
            },
        );
        is_ready.then_some(staged)
    }

    /// Returns the files that are saved. The others' staged bytes are deleted, which makes room.
    fn replace(
        &mut self,
        staged: Vec<(Staged, &Pending)>,
        folders: &mut IndexSet<PathBuf>,
    ) -> Vec<Pending> {
        let mut saved = Vec::new();
        for (new, file) in staged {
            let fingerprint = new.fingerprint;
            match new.commit_unless(&self.migration.interrupt) {
                Ok(folder) => {
                    (self.observer)(Event::Written(&file.path));
                    saved.push(Pending { path: file.path.clone(), fingerprint, ..*file });
                    folders.insert(folder);
                }
                Err(error) if error.code() == Code::Interrupted => {}
                Err(error) => self.fail(&error),
            }
            if !self.migration.may_save(self.summary) {
                break;
            }
        }
        saved
    }

    /// Says whether the file has its old bytes again. This is a save like any other, so what
    /// someone has made of the file since is not overwritten.
    fn put_back(&mut self, file: &Pending) -> bool {
        let outcome = file.stage(TextVersion::Old, self.spool).and_then(Staged::commit);
        match &outcome {
            Ok(_) => (self.observer)(Event::PutBack(&file.path)),
            Err(cause) => self.summary.diagnostics.push(not_restored(cause).in_file(&file.path)),
        }
        outcome.is_ok()
    }

    fn fail(&mut self, error: &Error) {
        self.summary.counts[Status::Changed as usize] -= 1;
        self.summary.counts[Status::Failed as usize] += 1;
        (self.observer)(Event::NotWritten(error));
    }
}

fn not_restored(cause: &Error) -> Diagnostic {
    let reason = match cause.code() {
        Code::ChangedOnDisk => "someone has changed it since",
        _ => cause.diagnostics()[0].message(),
    };
    Diagnostic::new(Code::NotRestored, format!("the map was saved, and is not put back: {reason}"))
        .with_hint("it may hold this run's edits: restore it from version control, or keep them")
}
