//! What `list`, `show` and `slots` share: they read one map, or several under a heading each.

use std::path::PathBuf;

use clap::Args;
use serde_json::{Value, json};

use super::console::Console;
use super::input::Walk;
use super::listing::Listing;
use super::{Common, Stop, Verdict};
use crate::diagnostic::{Diagnostic, Error};
use crate::file::TextFile;
use crate::map::Map;
use crate::migrate::no_maps;

#[derive(Debug, Args)]
pub(super) struct Maps {
    /// Maps, or folders of maps; `-` is standard input
    #[arg(required = true, value_name = "PATH")]
    pub(super) paths: Vec<PathBuf>,
    #[command(flatten)]
    pub(super) walk: Walk,
}

/// Where a command puts what it finds in one map.
pub(super) struct Answers<'a> {
    pub(super) file: &'a TextFile,
    pub(super) is_one_of_many: bool,
    pub(super) faults: Vec<Diagnostic>,
    console: &'a mut Console,
    listing: &'a mut Listing,
    has_begun: bool,
}

impl Answers<'_> {
    pub(super) fn is_json(&self) -> bool {
        self.console.is_json
    }

    /// Adds an object to the JSON, with the map's path if there are several.
    pub(super) fn push(&mut self, mut entry: Value) {
        if self.is_one_of_many {
            entry["file"] = self.file.path.to_string_lossy().into();
        }
        self.listing.push(self.console, &entry);
    }

    /// The console, for text about this map. One of which nothing is said gets no heading.
    pub(super) fn console(&mut self) -> &mut Console {
        if !std::mem::replace(&mut self.has_begun, true) && self.is_one_of_many {
            self.console.text(&self.console.heading(self.file.path.display()));
        }
        self.console
    }
}

impl Maps {
    /// Has `ask` answer for each map. `key` is that of the JSON's list, and `nothing` is said if no
    /// map has an answer. Among several maps, one that cannot be read stops no other.
    pub(super) fn ask(
        &self,
        (key, nothing): (&'static str, &str),
        common: &Common,
        console: &mut Console,
        mut ask: impl FnMut(&Map, &mut Answers<'_>) -> Result<(), Error>,
    ) -> Result<Verdict, Stop> {
        let migration = self.walk.migration(&self.paths, &[], None, common)?;
        let files = migration.find()?;
        let is_one_of_many = files.len() != 1 || self.paths.iter().any(|path| path.is_dir());

        let (mut listing, mut reported) = (Listing::new(key), Vec::new());
        let (mut has_map, mut has_answer, mut has_failed) = (false, false, false);
        for found in &files {
            let outcome = found.open().and_then(|opened| {
                let Some((file, map)) = &opened else { return Ok(Vec::new()) };
                let (console, listing, faults) = (&mut *console, &mut listing, Vec::new());
                let mut answers =
                    Answers { file, is_one_of_many, faults, console, listing, has_begun: false };
                ask(map, &mut answers).map_err(|error| file.placed(error))?;
                (has_map, has_answer) = (true, has_answer || answers.has_begun);
                Ok(answers.faults)
            });
            let faults = match outcome {
                Err(error) if !is_one_of_many => return Err(error.into()),
                Err(error) => error.diagnostics().to_vec(),
                Ok(faults) => faults,
            };
            let faults = Vec::from_iter(faults.into_iter().map(|it| it.in_file(&found.path)));
            has_failed |= faults.iter().any(Diagnostic::is_error);
            console.diagnostics(&faults);
            reported.extend(console.capped(&faults).into_iter().cloned());
        }
        if !has_map && !has_failed {
            console.diagnostics(&[no_maps()]);
            reported.push(no_maps());
        }
        if console.is_json {
            listing.close(console, &[("diagnostics", json!(reported))]);
        } else if has_map && !has_answer {
            console.say(nothing);
        }
        Ok(Verdict::fail_if(has_failed))
    }
}
