//! Runs one script over many maps, all or nothing.
//!
//! ```
//! use dhmap::migrate::Migration;
//! use dhmap::{Edit, Filter};
//! # let folder = tempfile::tempdir().unwrap();
//! # let maps = folder.path();
//! # let map = r#"{ "$type": "boxBrush", "components": [{ "$type": "dh.collider", "material": "wood" }] }"#;
//! # std::fs::write(maps.join("quay.dh-map"), map).unwrap();
//!
//! let summary = Migration::new([maps]).with_write(true).run(|map, _path| {
//!     map.apply([Edit::rename_material(Filter::new(), "wood", "oak")])?;
//!     Ok(())
//! })?;
//! assert_eq!(summary.to_string(), "1 changed, 0 unchanged, 0 skipped, 0 failed");
//! # Ok::<(), dhmap::Error>(())
//! ```
//!
//! Every map is edited in memory before any is saved, and if one cannot be saved, those before it
//! are put back. Files run in parallel and are reported in order, and memory follows the largest
//! few of them.

mod commit;
#[cfg(all(feature = "cli", feature = "import"))]
mod create;
mod find;
mod globs;
mod report;
mod run;
mod spool;
pub(crate) mod walk;
mod wildcard;
mod workers;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

#[cfg(all(feature = "cli", feature = "import"))]
pub(crate) use create::create;
pub(crate) use find::FoundFile;
pub use report::{Event, FileReport, Status, Summary};
pub(crate) use workers::Workers;
#[cfg(feature = "cli")]
pub(crate) use {globs::glob, run::Script, run::no_maps, wildcard::Wildcard};

use crate::diagnostic::{Diagnostic, Error};
use crate::file::{Lookup, TextFile};
use crate::map::{Layout, Map};
use crate::style::Style;

/// What a script returns. Any error refuses the map, and a [`dhmap::Error`](Error) keeps its
/// diagnostics.
pub type ScriptResult = Result<(), Box<dyn std::error::Error + Send + Sync>>;

/// Which files to migrate, and how. By default nothing is saved.
#[derive(Debug, Clone)]
#[must_use]
pub struct Migration {
    paths: Vec<PathBuf>,
    include: Vec<String>,
    exclude: Vec<String>,
    /// The run's own inputs, which are no maps even if they lie among them.
    pub(crate) inputs: Vec<PathBuf>,
    /// What one of the paths stands for, if that is no file.
    pub(crate) given: Option<TextFile>,
    pub(crate) lookup: Lookup,
    write: bool,
    keep_going: bool,
    force: bool,
    threads: usize,
    interrupt: Arc<AtomicBool>,
}

impl Migration {
    /// Over these files and folders.
    ///
    /// Folders are walked for `.dh-map`, `.jsonc` and `.json`, less hidden files and those that
    /// `.gitignore` names. A file found that way is skipped if it holds no record. A path that does
    /// not exist and has a `*` or a `?` stands for all that it matches, as in a shell.
    ///
    /// One path goes in a list too, as `[path]`. An iterator is not taken, since a bare `&Path` is
    /// one, of its components, and the first of those can be the root of the disk:
    ///
    /// ```compile_fail,E0277
    /// dhmap::migrate::Migration::new(std::path::Path::new("levels/harbor"));
    /// ```
    pub fn new<P: AsRef<Path>>(paths: impl AsRef<[P]>) -> Self {
        Self {
            paths: paths.as_ref().iter().map(|path| path.as_ref().to_owned()).collect(),
            include: Vec::new(),
            exclude: Vec::new(),
            inputs: Vec::new(),
            given: None,
            lookup: Lookup::default(),
            write: false,
            keep_going: false,
            force: false,
            threads: 0,
            interrupt: Arc::default(),
        }
    }

    /// In folders, takes only what matches this glob or another such. A glob is tried on a name,
    /// and on a path with and without the folder's. One that spells the end of a file's name, as
    /// `*.map` does, takes that file whatever its extension. A `\` parts folders as `/` does.
    pub fn with_include(mut self, glob: impl Into<String>) -> Self {
        self.include.push(glob.into());
        self
    }

    /// In folders, passes over the files and folders that match this glob.
    pub fn with_exclude(mut self, glob: impl Into<String>) -> Self {
        self.exclude.push(glob.into());
        self
    }

    /// As [`Map::with_layout`].
    pub fn with_layout(mut self, layout: impl Into<Arc<Layout>>) -> Self {
        self.lookup.layout = Some(layout.into());
        self
    }

    /// As [`Document::with_style`](crate::Document::with_style).
    pub fn with_style(mut self, style: Style) -> Self {
        self.lookup.style = Some(style);
        self
    }

    /// Whether each map is opened with the [`Settings`](crate::Settings) of its own folder. A layout
    /// or a style that is given here wins over them.
    pub fn with_settings_files(mut self, reads_them: bool) -> Self {
        self.lookup.reads_files = reads_them;
        self
    }

    /// Whether changed maps are saved.
    pub fn with_write(self, write: bool) -> Self {
        Self { write, ..self }
    }

    /// Whether the other maps are saved when one is refused.
    pub fn with_keep_going(self, keep_going: bool) -> Self {
        Self { keep_going, ..self }
    }

    /// As [`Map::with_force`], for each map.
    pub fn with_force(self, force: bool) -> Self {
        Self { force, ..self }
    }

    /// How many files are worked on at once. The default, 0, is one for each core.
    pub fn with_threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Ends the run between two files once `flag` is set, as by a handler for Ctrl-C. Every file
    /// is then whole, and no temporary one is left. Unless the run is to keep going, the files that
    /// it has saved are put back.
    pub fn with_interrupt(self, flag: Arc<AtomicBool>) -> Self {
        Self { interrupt: flag, ..self }
    }

    /// Runs `script` on each map, with the map's path.
    ///
    /// # Errors
    /// A malformed glob or settings file, and [`Code::Interrupted`](crate::Code::Interrupted) for a run that ended
    /// before its last save. Unless it is to keep going, also the errors of every map that failed.
    /// Every file is as it was unless an `Interrupted` is among them. Then a
    /// [`Code::NotRestored`](crate::Code::NotRestored) names each that could not be put back.
    pub fn run(
        &self,
        script: impl Fn(&mut Map, &Path) -> ScriptResult + Sync,
    ) -> Result<Summary, Error> {
        self.run_observed(script, |_| {})
    }

    /// As [`run`](Self::run), and tells `observer` of each step as it happens, on this thread.
    ///
    /// # Errors
    /// Those of `run`.
    pub fn run_observed(
        &self,
        script: impl Fn(&mut Map, &Path) -> ScriptResult + Sync,
        mut observer: impl FnMut(Event<'_>),
    ) -> Result<Summary, Error> {
        let mut found: Vec<Diagnostic> = Vec::new();
        let mut summary = self.execute(&script, &mut |event| {
            match event {
                Event::Edited(report) => found.extend_from_slice(report.diagnostics()),
                Event::NotWritten(error) => found.extend_from_slice(error.diagnostics()),
                _ => {}
            }
            observer(event);
        })?;
        let is_cut_short = summary.diagnostics.iter().any(Diagnostic::is_error);
        summary.diagnostics.splice(0..0, found);
        if is_cut_short || !self.keep_going {
            Error::unless_clean(summary.diagnostics.clone())?;
        }
        Ok(summary)
    }
}
