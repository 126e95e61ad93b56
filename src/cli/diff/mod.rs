//! `dhmap diff`

mod colliders;
mod records;

use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::json;

use super::console::{BOLD, Console};
use super::listing::Listing;
use super::{Common, Stop, Verdict, input, json};
use crate::diagnostic::{Diagnostic, Error, printable};
use crate::diff::{Change, RecordDiff};
use crate::file::{Lookup, Settings, TextFile};
use crate::map::Map;
use crate::migrate::{Found, Migration};

const EXAMPLES: &str = "With --json and no --all, standard output is an edits file that gives OLD the colliders of NEW. All
else goes to standard error.

Examples:
  dhmap diff old/harbor.dh-map harbor.dh-map
  dhmap diff --all old/maps maps
  git show HEAD:harbor.dh-map | dhmap diff - harbor.dh-map --exit-code
  dhmap diff old/harbor.dh-map harbor.dh-map --json | dhmap apply - winter.dh-map";

/// What git gives a difftool for the version that lacks a file.
const NO_FILE: &str = "/dev/null";

#[derive(Debug, Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Diff {
    /// The map as it was, or a folder of maps; `-` is standard input
    old: PathBuf,
    /// The map as it is, or a folder of maps; `-` is standard input
    new: PathBuf,
    /// Compare every field of every record, and not only colliders
    #[arg(long)]
    all: bool,
    /// Exit with 1 if the maps differ
    #[arg(long)]
    exit_code: bool,
}

type Opened = (TextFile, Map);

impl Diff {
    pub(super) fn run(self, common: &Common, console: &mut Console) -> Result<Verdict, Stop> {
        // An edits file has no room for anything else, so remarks and refusals are for a person.
        let prints_edits = !self.all && std::mem::take(&mut console.is_json);
        input::one_stdin(common.layout.iter().chain([&self.old, &self.new]))?;
        let lookup = common.lookup(None)?;
        let mut report = Report {
            diff: &self,
            prints_edits,
            console,
            files: Listing::new("files"),
            faults: Vec::new(),
            differs: false,
        };
        if self.old.is_dir() && self.new.is_dir() && !prints_edits {
            report.folders(lookup)?;
        } else if self.all && self.old == Path::new(NO_FILE) {
            report.lone(&self.new, Change::Added, "the new version");
        } else if self.all && self.new == Path::new(NO_FILE) {
            report.lone(&self.old, Change::Removed, "the old version");
        } else {
            let settings = shared(lookup.settings(&self.old)?, lookup.settings(&self.new)?);
            let maps = [input::open(&self.old, &settings)?, input::open(&self.new, &settings)?];
            report.maps(None, maps);
        }
        Ok(report.finish())
    }
}

/// Both maps are read alike. Git hands over one as a temporary file, far from any settings.
fn shared(old: Settings, new: Settings) -> Settings {
    if new.path().is_some() { new } else { old }
}

struct Report<'a> {
    diff: &'a Diff,
    prints_edits: bool,
    console: &'a mut Console,
    files: Listing,
    /// Why maps in the folders could not be read.
    faults: Vec<Diagnostic>,
    differs: bool,
}

impl Report<'_> {
    /// Maps are paired by their paths inside the folders.
    fn folders(&mut self, lookup: Lookup) -> Result<(), Error> {
        let mut pairs = BTreeMap::<PathBuf, [Option<Found>; 2]>::new();
        for (side, folder) in [&self.diff.old, &self.diff.new].into_iter().enumerate() {
            let mut migration = Migration::new([folder]);
            migration.lookup = lookup.clone();
            for found in migration.find()? {
                let name = found.path.strip_prefix(folder).unwrap_or(&found.path).to_owned();
                pairs.entry(name).or_default()[side] = Some(found);
            }
        }
        for (name, mut pair) in pairs {
            if let [Some(old), Some(new)] = &mut pair {
                new.settings = shared(old.settings.clone(), new.settings.clone());
                old.settings = new.settings.clone();
            }
            let open = |found: Found| found.open().map_err(|error| error.in_file(&found.path));
            match pair.map(|found| found.map_or(Ok(None), open)) {
                [Ok(Some(old)), Ok(Some(new))] => self.maps(Some(&name), [old, new]),
                [Ok(Some(_)), Ok(None)] => {
                    self.lone(&name, Change::Removed, self.diff.old.display())
                }
                [Ok(None), Ok(Some(_))] => self.lone(&name, Change::Added, self.diff.new.display()),
                outcomes => {
                    for error in outcomes.into_iter().filter_map(Result::err) {
                        self.console.diagnostics(error.diagnostics());
                        self.faults
                            .extend(self.console.capped(error.diagnostics()).into_iter().cloned());
                    }
                }
            }
        }
        Ok(())
    }

    /// `name` is the maps' path inside two folders.
    fn maps(&mut self, name: Option<&Path>, maps: [Opened; 2]) {
        let heading = name.map_or(String::new(), |name| {
            format!("{}\n", self.console.paint(BOLD, &printable(&format!("== {}", name.display()))))
        });
        if !self.diff.all {
            return self.differs |=
                colliders::tell(maps, &heading, self.prints_edits, self.console);
        }
        let [(_, old), (file, new)] = maps;
        let records = old.diff_all(&new);
        if !records.is_empty() {
            self.file(name.unwrap_or(&file.path), Change::Changed, &records, &heading);
        }
    }

    fn lone(&mut self, name: &Path, change: Change, place: impl Display) {
        let line = format!("== {}: only in {place}", name.display());
        self.file(name, change, &[], &format!("{}\n", self.console.paint(BOLD, &printable(&line))));
    }

    fn file(&mut self, name: &Path, change: Change, records: &[RecordDiff], heading: &str) {
        self.differs = true;
        if self.console.is_json {
            let file =
                json!({ "path": name.to_string_lossy(), "change": change, "records": records });
            self.files.push(self.console, &file);
        } else {
            self.console.text(heading);
            for record in records {
                self.console.text(&records::describe(record, self.console));
            }
        }
    }

    fn finish(self) -> Verdict {
        if self.console.is_json {
            self.files.close(self.console, &[("diagnostics", json::diagnostics(&self.faults))]);
        } else if !self.differs && !self.prints_edits && self.faults.is_empty() {
            self.console.say(if self.diff.all { "nothing differs" } else { "no collider differs" });
        }
        Verdict::fail_if(!self.faults.is_empty() || (self.diff.exit_code && self.differs))
    }
}
