//! `dhmap diff` compares by meaning. A difference fails it only with `--exit-code`.

mod colliders;
mod records;
mod revision;

use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::json;

use self::revision::Revision;
use super::console::Console;
use super::listing::Listing;
use super::{Common, Stop, Verdict, git, input};
use crate::diagnostic::{Diagnostic, Error};
use crate::diff::{Change, RecordDiff};
use crate::file::{Lookup, Settings, TextFile};
use crate::map::Map;
use crate::migrate::walk::{EXTENSIONS, MAP_EXTENSION, has_extension};
use crate::migrate::{FoundFile, Migration};

const EXAMPLES: &str = "With --colliders and --json, standard output is an edits file that gives OLD the colliders of NEW.
All else goes to standard error.

Examples:
  dhmap diff old/harbor.dh-map harbor.dh-map
  dhmap diff old/maps maps
  dhmap diff --rev HEAD maps --exit-code
  dhmap diff old/harbor.dh-map harbor.dh-map --colliders --json | dhmap apply - winter.dh-map";

#[derive(Debug, Args)]
#[command(after_help = EXAMPLES, override_usage = "dhmap diff [OPTIONS] <OLD> <NEW>\n       dhmap diff [OPTIONS] --rev <REV> <PATH>...")]
pub(super) struct Diff {
    /// Two maps or two folders, where `-` is standard input; with --rev, any number of either
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Compare each path with what this git revision has there
    #[arg(long)]
    rev: Option<String>,
    /// Tell every change: of any field of any record, and of any comment [default]
    #[arg(long, conflicts_with = "colliders")]
    all: bool,
    /// Tell only how colliders differ
    #[arg(long)]
    colliders: bool,
    /// The map's own path, for the heading and for finding its settings, where both are temporary files
    #[arg(long, value_name = "PATH", allow_hyphen_values = true, conflicts_with = "rev")]
    path: Option<PathBuf>,
    /// Exit with 1 if the maps differ
    #[arg(long)]
    exit_code: bool,
}

type Opened = (TextFile, Map);

impl Diff {
    pub(super) fn run(self, common: &Common, console: &mut Console) -> Result<Verdict, Stop> {
        // An edits file has no room for anything else, so remarks and refusals are for a person.
        let prints_edits = self.colliders && std::mem::take(&mut console.is_json);
        input::one_stdin(common.layout.iter().chain(&self.paths))?;
        let lookup = common.lookup(None)?;
        let (files, faults) = (Listing::new("files"), Vec::new());
        let mut report =
            Report { diff: &self, prints_edits, console, files, faults, differs: false };
        let usage = |message: &str| Err(Stop::Usage(message.to_owned()));
        match (&self.rev, &input::expand(&self.paths)?[..]) {
            (Some(_), paths) if prints_edits && (paths.len() > 1 || paths[0].is_dir()) => {
                return usage("an edits file is for one map: give one, or leave out `--colliders`");
            }
            (Some(rev), paths) => {
                paths.iter().try_for_each(|path| report.since(rev, path, &lookup))?
            }
            (None, [old, new]) if old.is_dir() && new.is_dir() && !prints_edits => {
                report.folders([old, new], lookup)?;
            }
            (None, [old, new]) => report.files([old, new], &lookup)?,
            (None, _) => return usage("give two maps or two folders, or a revision with `--rev`"),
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
    fn files(&mut self, [old, new]: [&Path; 2], lookup: &Lookup) -> Result<(), Error> {
        let name = self.diff.path.as_deref();
        if git::is_no_file(old) {
            self.lone(name.unwrap_or(new), Change::Added, "the new version");
        } else if git::is_no_file(new) {
            self.lone(name.unwrap_or(old), Change::Removed, "the old version");
        } else {
            let settings = shared(
                lookup.settings(name.unwrap_or(old))?,
                lookup.settings(name.unwrap_or(new))?,
            );
            self.maps(name, [input::open(old, &settings)?, input::open(new, &settings)?]);
        }
        Ok(())
    }

    /// A file in a folder counts if it is a map in either version.
    fn since(&mut self, rev: &str, path: &Path, lookup: &Lookup) -> Result<(), Error> {
        let revision = Revision::find(rev, path)?;
        let files = revision.changed_files()?;
        if files.is_empty() {
            return path.metadata().map(drop).map_err(|cause| Error::io("read", path, cause));
        }
        for (name, is_in_revision) in files {
            let is_map = name == path || has_extension(&name, &[MAP_EXTENSION]);
            if !is_map && !has_extension(&name, &EXTENSIONS) {
                continue;
            }
            let settings = lookup.settings(&name)?;
            let files = [
                is_in_revision.then(|| revision.read(&name)),
                name.exists().then(|| TextFile::read(&name)),
            ];
            let opened = files.map(|file| {
                file.map(|file| file.and_then(|it| Ok((it.clone(), settings.open(&it)?))))
                    .transpose()
            });
            if is_map || opened.iter().flatten().flatten().any(|(_, map)| map.records().len() > 0) {
                self.pair(&name, opened, [&rev, &"the working tree"]);
            }
        }
        Ok(())
    }

    /// Maps are paired by their paths inside the folders.
    fn folders(&mut self, folders: [&Path; 2], lookup: Lookup) -> Result<(), Error> {
        let mut pairs = BTreeMap::<PathBuf, [Option<FoundFile>; 2]>::new();
        for (side, folder) in folders.into_iter().enumerate() {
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
            let open = |found: FoundFile| found.open().map_err(|error| error.in_file(&found.path));
            let opened = pair.map(|found| found.map_or(Ok(None), open));
            self.pair(&name, opened, [&folders[0].display(), &folders[1].display()]);
        }
        Ok(())
    }

    /// One of many maps, as it was found in each of two `places`.
    fn pair(
        &mut self,
        name: &Path,
        opened: [Result<Option<Opened>, Error>; 2],
        places: [&dyn Display; 2],
    ) {
        match opened {
            [Ok(Some(old)), Ok(Some(new))] => self.maps(Some(name), [old, new]),
            [Ok(Some(_)), Ok(None)] => self.lone(name, Change::Removed, places[0]),
            [Ok(None), Ok(Some(_))] => self.lone(name, Change::Added, places[1]),
            outcomes => {
                for error in outcomes.into_iter().filter_map(Result::err) {
                    self.console.diagnostics(error.diagnostics());
                    self.faults
                        .extend(self.console.capped(error.diagnostics()).into_iter().cloned());
                }
            }
        }
    }

    /// With a `name`, they get a heading.
    fn maps(&mut self, name: Option<&Path>, maps: [Opened; 2]) {
        let titled = name.filter(|_| !self.prints_edits);
        let heading = titled.map_or(String::new(), |name| self.console.heading(name.display()));
        if self.diff.colliders {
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
        let heading = self.console.heading(format!("{}: only in {place}", name.display()));
        self.file(name, change, &[], &heading);
    }

    fn file(&mut self, name: &Path, change: Change, records: &[RecordDiff], heading: &str) {
        self.differs = true;
        if self.console.is_json {
            let file =
                json!({ "path": name.to_string_lossy(), "change": change, "records": records });
            self.files.push(self.console, &file);
        } else if self.prints_edits {
            self.console.say(heading.trim_end());
        } else {
            self.console.text(heading);
            for record in records {
                self.console.text(&records::describe(record, self.console));
            }
        }
    }

    fn finish(self) -> Verdict {
        if self.console.is_json {
            self.files.close(self.console, &[("diagnostics", json!(self.faults))]);
        } else if !self.differs && !self.prints_edits && self.faults.is_empty() {
            self.console.say(if self.diff.colliders {
                "no collider differs"
            } else {
                "nothing differs"
            });
        }
        Verdict::fail_if(!self.faults.is_empty() || (self.diff.exit_code && self.differs))
    }
}
