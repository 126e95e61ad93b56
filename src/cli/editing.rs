//! What the commands that edit share: a diff by default, or a save, or the new file.

use std::path::{Path, PathBuf};

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde_json::{Value, json};

use super::console::Console;
use super::input::{self, is_stdin};
use super::listing::Listing;
use super::{Common, Stop, Verdict};
use crate::collider::Word;
use crate::diagnostic::{Diagnostic, Error};
use crate::file::{INTERRUPT, defer_interrupts};
use crate::map::Map;
use crate::migrate::{Event, FileReport, Migration, Script, ScriptResult, Status, Summary};
use crate::style::Style;
use crate::text::splice;

const ONE_MAP_ONLY: &str = "`--stdout` prints one file: give exactly one map";
pub(super) const STDIN_IS_UNSAVABLE: &str = "standard input cannot be saved: use `--stdout`";

/// How an edit is written, and what is done with the result.
#[derive(Debug, Clone, Copy, Args)]
pub(super) struct Mode {
    /// Save the changes, in place of printing a diff
    #[arg(short, long, group = "mode")]
    pub(super) write: bool,
    /// Print the new file, in place of a diff
    #[arg(long, group = "mode", conflicts_with = "json")]
    pub(super) stdout: bool,
    /// Print the diff, and exit with 1 if anything would change
    #[arg(long, group = "mode")]
    pub(super) check: bool,
    /// Write the result even if it gives the map a new error
    #[arg(long)]
    pub(super) force: bool,
    /// How closely new text follows the file's habits [default: that of .dhmap.jsonc, or native]
    #[arg(long, value_parser = words::<Style>())]
    pub(super) style: Option<Style>,
}

/// Takes one of a type's words, which the help then lists.
pub(super) fn words<W: Word + Send + Sync>() -> impl TypedValueParser<Value = W> {
    let words = PossibleValuesParser::new(W::ALL.iter().map(|value| value.word()));
    words.try_map(|word| W::from_word(&word).ok_or("it is not one of them"))
}

/// Where the edits or the patch of a command come from.
pub(super) enum ScriptSource<'a> {
    Text(&'a str),
    File(&'a PathBuf),
}

impl<'a> ScriptSource<'a> {
    /// Parts the positional arguments into the source and the maps. `name` is the source's.
    pub(super) fn split(
        text: Option<&'a str>,
        arguments: &'a [PathBuf],
        name: &str,
    ) -> Result<(Self, &'a [PathBuf]), Stop> {
        match (text, arguments) {
            (Some(text), maps) => Ok((Self::Text(text), maps)),
            (None, [file, maps @ ..]) if !maps.is_empty() => Ok((Self::File(file), maps)),
            _ => Err(Stop::Usage(format!(
                "give the {name} file, or `-e TEXT`, and then at least one map"
            ))),
        }
    }

    pub(super) fn parse<T>(
        &self,
        parse: impl FnOnce(String) -> Result<T, Error>,
    ) -> Result<T, Error> {
        match self {
            Self::Text(text) => input::parse_argument("-e", text, parse),
            Self::File(path) if path.extension().is_some_and(|own| own == "dh-map") => {
                let hint = "this is named like a map: the file of changes comes before the maps";
                input::parse(path, parse).map_err(|error| error.map(|found| found.with_hint(hint)))
            }
            Self::File(path) => input::parse(path, parse),
        }
    }

    pub(super) fn path(&self) -> Option<&'a PathBuf> {
        if let Self::File(path) = self { Some(path) } else { None }
    }
}

impl Mode {
    /// Refuses maps that this mode cannot serve, before anything is read.
    pub(super) fn accept(self, maps: &[PathBuf]) -> Result<(), Stop> {
        Stop::usage_if(self.write && maps.iter().any(|path| is_stdin(path)), STDIN_IS_UNSAVABLE)?;
        Stop::usage_if(self.stdout && (maps.len() != 1 || maps[0].is_dir()), ONE_MAP_ONLY)
    }

    /// Runs `script` over the maps, and reports as this mode asks. `more` are members to add to
    /// the JSON.
    pub(super) fn run(
        self,
        migration: Migration,
        script: &Script<'_>,
        more: &[(&str, Value)],
        console: &mut Console,
    ) -> Result<Verdict, Stop> {
        console.refuse_json_with("--stdout", self.stdout)?;
        let mut reporter = Reporter::new(self, console);
        let migration = migration
            .with_write(self.write)
            .with_force(self.force)
            .with_interrupt(INTERRUPT.clone());
        if self.stdout {
            return reporter.print_file(&migration, script);
        }
        let summary = migration.execute(script, &mut |event| reporter.observe(event))?;
        Ok(reporter.finish(&summary, more))
    }

    /// As `run`, for a map that does not exist yet and is to hold `text`.
    #[cfg(feature = "import")]
    pub(super) fn create(
        self,
        path: &Path,
        text: &str,
        more: &[(&str, Value)],
        console: &mut Console,
    ) -> Result<Verdict, Stop> {
        console.refuse_json_with("--stdout", self.stdout)?;
        if self.stdout {
            console.file(text, text.as_bytes());
            return Ok(Verdict::Pass);
        }
        let mut reporter = Reporter::new(self, console);
        let summary =
            crate::migrate::create(path, text, self.write, &mut |event| reporter.observe(event));
        Ok(reporter.finish(&summary, more))
    }
}

struct Reporter<'a> {
    mode: Mode,
    console: &'a mut Console,
    files: Listing,
    /// Why files could not be saved, for the JSON.
    unsaved: Vec<Diagnostic>,
}

impl<'a> Reporter<'a> {
    fn new(mode: Mode, console: &'a mut Console) -> Self {
        let files = Listing::new("files");
        Self { mode, console, files, unsaved: Vec::new() }
    }

    fn print_file(self, migration: &Migration, script: &Script<'_>) -> Result<Verdict, Stop> {
        let files = migration.find()?;
        // A wildcard may have matched several.
        Stop::usage_if(files.len() > 1, ONE_MAP_ONLY)?;
        for found in files {
            let Some((file, map)) = found.open()? else { continue };
            let report = migration
                .edit_map(&file, map, script)
                .map_err(|error| error.in_file(&file.path))?;
            self.console.diagnostics(report.diagnostics());
            let text = splice::apply(&file.text, 0, report.changes().text_edits());
            self.console.file(&text, &file.encode(&text));
        }
        Ok(Verdict::Pass)
    }

    fn observe(&mut self, event: Event<'_>) {
        match event {
            Event::Found(files) => return self.console.start_progress("editing", files),
            Event::Edited(report) => self.edited(report),
            Event::Saving(files) => {
                defer_interrupts();
                return self.console.start_progress("saving", files);
            }
            Event::Written(path) => self.console.say(&format!("wrote {}", path.display())),
            Event::NotWritten(error) => {
                self.console.diagnostics(error.diagnostics());
                self.unsaved.extend_from_slice(error.diagnostics());
            }
            Event::PutBack(path) => {
                return self.console.say(&format!("put back {}", path.display()));
            }
        }
        self.console.advance();
    }

    fn edited(&mut self, report: &FileReport) {
        if self.console.is_json {
            let dropped: Vec<&str> =
                report.changes().dropped_comments().iter().map(|comment| comment.text()).collect();
            let file = json!({
                "path": report.path().to_string_lossy(),
                "status": report.status(),
                "diff": report.diff(),
                "textEdits": report.changes().text_edits(),
                "droppedComments": dropped,
                "diagnostics": self.console.capped(report.diagnostics()),
            });
            return self.files.push(self.console, &file);
        }
        if !self.mode.write {
            self.console.diff(&report.diff());
        }
        self.console.diagnostics(report.diagnostics());
    }

    fn finish(self, summary: &Summary, more: &[(&str, Value)]) -> Verdict {
        let (changed, written) = (summary.count(Status::Changed), summary.written().len());
        let failed = summary.count(Status::Failed);
        self.console.end_progress();
        self.console.diagnostics(summary.diagnostics());
        if self.console.is_json {
            let counts =
                Status::ALL.iter().map(|status| (status.to_string(), summary.count(*status)));
            let members = [
                ("written", summary.written().iter().map(|path| path.to_string_lossy()).collect()),
                ("diagnostics", json!([&self.unsaved, summary.diagnostics()].concat())),
                ("summary", counts.collect()),
            ];
            self.files.close(self.console, &[&members, more].concat());
        } else {
            let ending = match self.mode.write {
                _ if changed == 0 || written > 0 => "",
                false if failed == 0 => "; nothing was written: `--write` saves",
                true if failed > 0 => "; nothing was written: `--keep-going` saves the others",
                _ => "; nothing was written",
            };
            self.console.say(&format!("{summary}{ending}"));
        }
        let is_undone = (self.mode.check || self.mode.write) && changed > written;
        Verdict::fail_if(failed > 0 || is_undone)
    }
}

/// The options of a command that edits many maps.
#[derive(Debug, Args)]
pub(super) struct Batch {
    #[command(flatten)]
    pub(super) mode: Mode,
    /// Save the other maps even if one is refused
    #[arg(long)]
    keep_going: bool,
    #[command(flatten)]
    walk: input::Walk,
}

impl Batch {
    /// Runs a script over maps, or folders of maps. It is made by `prepare`, which may read the `inputs`,
    /// once the arguments are known to be good.
    pub(super) fn run<S: Fn(&mut Map, &Path) -> ScriptResult + Sync>(
        &self,
        maps: &[PathBuf],
        inputs: &[PathBuf],
        prepare: impl FnOnce() -> Result<S, Error>,
        common: &Common,
        console: &mut Console,
    ) -> Result<Verdict, Stop> {
        self.mode.accept(maps)?;
        let migration = self.walk.migration(maps, inputs, self.mode.style, common)?;
        self.mode.run(migration.with_keep_going(self.keep_going), &prepare()?, &[], console)
    }
}
