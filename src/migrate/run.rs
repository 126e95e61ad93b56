//! The first half of a run: every map is edited in memory.

use std::path::Path;
use std::sync::atomic::Ordering;

use indexmap::IndexMap;

use super::commit::{Commit, Pending};
use super::spool::Spool;
use super::{Event, FileReport, FoundFile, Migration, ScriptResult, Status, Summary, Workers};
use crate::diagnostic::{Code, Diagnostic, Error};
use crate::file::{TextFile, writable};
use crate::jsonc::Changes;
use crate::map::Map;

pub(crate) type Script<'a> = dyn Fn(&mut Map, &Path) -> ScriptResult + Sync + 'a;

impl Migration {
    pub(crate) fn workers(&self, files: &[FoundFile]) -> Workers {
        Workers::new(self.threads, files.len())
    }

    /// Runs to the end whatever fails. The summary has only the diagnostics of the run as a whole.
    pub(crate) fn execute(
        &self,
        script: &Script<'_>,
        observer: &mut dyn FnMut(Event<'_>),
    ) -> Result<Summary, Error> {
        let files = self.find()?;
        observer(Event::Found(files.len()));
        let (workers, spool) = (self.workers(&files), Spool::new());
        let (mut summary, mut pending, mut misses) =
            (Summary::default(), Vec::new(), Misses::default());
        let edit = |file: &FoundFile| {
            self.edit_file(file, script, &spool)
                .unwrap_or_else(|error| (FileReport::failed(&file.path, error), None))
        };
        let is_through = workers.each(&files, edit, |(mut report, save)| {
            misses.take_from(&mut report);
            summary.counts[report.status as usize] += 1;
            pending.extend(save);
            observer(Event::Edited(&report));
            !self.is_interrupted()
        });
        if !is_through {
            summary.diagnostics.push(cut_short("before any file was written"));
            return Ok(summary);
        }
        if summary.count(Status::Failed) == 0 {
            summary.diagnostics = misses
                .everywhere(summary.count(Status::Changed) + summary.count(Status::Unchanged));
        }
        if !pending.is_empty() && self.may_save(&summary) {
            let commit = Commit { migration: self, spool: &spool, observer, summary: &mut summary };
            commit.run(&pending, &workers);
        }
        let (written, due) = (summary.written.len(), pending.len());
        if written < due && (self.is_interrupted() || (written > 0 && !self.keep_going)) {
            let when = match written {
                0 => "with every file as it was".to_owned(),
                _ => format!("after {written} of {due} files were written"),
            };
            summary.diagnostics.push(cut_short(&when));
        }
        Ok(summary)
    }

    fn is_interrupted(&self) -> bool {
        self.interrupt.load(Ordering::Relaxed)
    }

    pub(super) fn may_save(&self, summary: &Summary) -> bool {
        (self.keep_going || summary.count(Status::Failed) == 0) && !self.is_interrupted()
    }

    fn edit_file(
        &self,
        found: &FoundFile,
        script: &Script<'_>,
        spool: &Spool,
    ) -> Result<(FileReport, Option<Pending>), Error> {
        let Some((file, map)) = found.open()? else {
            return Ok((FileReport::new(&found.path, Status::Skipped), None));
        };
        let report = self.edit_map(&file, map, script)?;
        if !self.write || report.status != Status::Changed {
            return Ok((report, None));
        }
        writable(&file.path)?;
        let stored = spool
            .store(report.changes.text_edits())
            .map_err(|cause| Error::io("keep the edits of", &file.path, cause))?;
        Ok((report, Some(Pending { path: file.path, fingerprint: file.fingerprint, stored })))
    }

    /// Runs a script on the map of `file`, and sums up all that it did.
    pub(crate) fn edit_map(
        &self,
        file: &TextFile,
        mut map: Map,
        script: &Script<'_>,
    ) -> Result<FileReport, Error> {
        map.set_force(self.force);
        let transaction = map.begin();
        script(&mut map, &file.path).map_err(|error| match error.downcast::<Error>() {
            Ok(own) => *own,
            Err(other) => Diagnostic::new(Code::Script, other.to_string()).into(),
        })?;
        let changes = match map.document().is_in(&transaction) {
            true => map.end(transaction, Ok(()))?,
            false => Changes::between(&file.text, &map.text()),
        };
        // The diff can then have the map's memory.
        drop(map);
        Ok(FileReport {
            path: file.path.clone(),
            status: if changes.is_empty() { Status::Unchanged } else { Status::Changed },
            hunks: changes.unified_diff(&file.text),
            diagnostics: changes
                .diagnostics(&file.text)
                .into_iter()
                .map(|found| found.in_file(&file.path))
                .collect(),
            changes,
        })
    }
}

fn cut_short(when: &str) -> Diagnostic {
    Diagnostic::new(Code::Interrupted, format!("the run stopped {when}"))
        .with_hint("every file is whole: run it again on those that were not written")
}

/// In how many maps each `where` matched nothing. That is worth a warning only if it is all of them.
#[derive(Default)]
struct Misses(IndexMap<(Option<usize>, String), (Diagnostic, usize)>);

impl Misses {
    fn take_from(&mut self, report: &mut FileReport) {
        let misses = report.diagnostics.extract_if(.., |found| found.code() == Code::NoMatch);
        let misses: IndexMap<_, _> =
            misses.map(|found| ((found.edit_index(), found.message().to_owned()), found)).collect();
        for (key, found) in misses {
            self.0.entry(key).or_insert((found.in_no_file(), 0)).1 += 1;
        }
    }

    fn everywhere(self, maps: usize) -> Vec<Diagnostic> {
        if maps == 0 {
            return vec![no_maps()];
        }
        self.0.into_values().filter(|(_, count)| *count == maps).map(|(found, _)| found).collect()
    }
}

pub(crate) fn no_maps() -> Diagnostic {
    Diagnostic::new(Code::NoMatch, "no map was found").with_hint(
        "folders are walked for `.dh-map`, `.jsonc` and `.json` files that hold a record",
    )
}
