//! Reads what the arguments name: files, folders, standard input and `-e` text.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::Args;
use foldhash::HashSet;

use super::{Common, Stop};
use crate::diagnostic::{Code, Diagnostic, Error};
use crate::edit::Filter;
use crate::file::{Lookup, Settings, TextFile};
use crate::map::{Layout, Map, Owner, Record};
use crate::migrate::{Migration, Wildcard, glob};
use crate::style::Style;

const STDIN_NAME: &str = "<stdin>";

pub(super) fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Refuses a second `-`, which would read nothing.
pub(super) fn one_stdin<'a>(paths: impl IntoIterator<Item = &'a PathBuf>) -> Result<(), Stop> {
    let count = paths.into_iter().filter(|path| is_stdin(path)).count();
    Stop::usage_if(count > 1, "only one argument can be `-`, standard input")
}

/// What messages call a file.
pub(super) fn name(path: &Path) -> &Path {
    if is_stdin(path) { Path::new(STDIN_NAME) } else { path }
}

pub(super) fn read_bytes(path: &Path) -> Result<Vec<u8>, Error> {
    match is_stdin(path) {
        true => TextFile::drain(name(path), io::stdin().lock(), 0),
        false => TextFile::read_bytes(path),
    }
}

pub(super) fn read(path: &Path) -> Result<TextFile, Error> {
    TextFile::decode(name(path), read_bytes(path)?)
}

/// PowerShell may pass `1,2,3` on as `1 2 3`, and people paste `[1, 2, 3]` from a map.
pub(super) fn numbers<const N: usize>(text: &str) -> Result<[f64; N], String> {
    let text = text.trim_matches(['[', ']', ' ']);
    let words = text.split(if text.contains(',') { ',' } else { ' ' });
    let number = |word: &str| word.trim().parse().ok().filter(|it: &f64| it.is_finite());
    let numbers = words.map(number).collect::<Option<Vec<_>>>().and_then(|all| all.try_into().ok());
    numbers.ok_or_else(|| format!("it needs {N} numbers with commas between"))
}

/// Reads and parses an edits, patch or layout file.
pub(super) fn parse<T>(
    path: &Path,
    parse: impl FnOnce(String) -> Result<T, Error>,
) -> Result<T, Error> {
    let file = read(path)?;
    let name = file.path.clone();
    parse(file.into_text()).map_err(|error| error.in_file(&name))
}

/// Parses the JSON that is the value of `option`.
pub(super) fn parse_argument<T>(
    option: &str,
    text: &str,
    parse: impl FnOnce(String) -> Result<T, Error>,
) -> Result<T, Error> {
    let hint = "the shell may have taken the quotes out, as cmd and Windows PowerShell do: \
                write each `\"` as `\\\"`, in cmd with `\"` for the outer `'`, \
                or see `dhmap set`, which needs no JSON";
    // cmd passes single quotes on as text.
    let has_lost_quotes =
        text.starts_with('\'') || text.contains(':') && !text.contains(['"', '\'']);
    parse(text.to_owned()).map_err(|error| {
        let error = match has_lost_quotes {
            true => Error::from(error.diagnostics()[0].clone().with_hint(hint)),
            false => error,
        };
        error.in_file(Path::new(&format!("<{option}>")))
    })
}

/// The paths, with each wildcard replaced by what it matches.
pub(super) fn expand(paths: &[PathBuf]) -> Result<Vec<PathBuf>, Error> {
    let mut expanded = Vec::new();
    for path in paths {
        match Wildcard::of(path) {
            Some(wildcard) => expanded.extend(wildcard.expand()?),
            None => expanded.push(path.clone()),
        }
    }
    Ok(expanded)
}

/// The one file that `path` names, perhaps by a wildcard.
pub(super) fn single(path: &Path) -> Result<PathBuf, Error> {
    let paths = expand(&[path.to_owned()])?;
    let [only] = &paths[..] else {
        let message = format!("the wildcard matches {} files, and one is needed", paths.len());
        return Err(Diagnostic::new(Code::Io, message).with_hint("name it").in_file(path).into());
    };
    Ok(only.clone())
}

impl Common {
    /// The settings files, under the flags that win over them.
    pub(super) fn lookup(&self, style: Option<Style>) -> Result<Lookup, Error> {
        let layout = self.layout.as_deref().map(|path| parse(path, Layout::parse)).transpose()?;
        Ok(Lookup { reads_files: true, style, layout: layout.map(Arc::new) })
    }

    /// Opens a map that is only read.
    pub(super) fn open(&self, path: &Path) -> Result<(TextFile, Map), Error> {
        let path = single(path)?;
        open(&path, &self.lookup(None)?.settings(&path)?)
    }
}

pub(super) fn open(path: &Path, settings: &Settings) -> Result<(TextFile, Map), Error> {
    let file = read(path)?;
    let map = settings.open(&file)?;
    Ok((file, map))
}

/// What `--where` selects. Without it, that is everything.
pub(super) fn filter(text: Option<&str>) -> Result<Filter, Error> {
    text.map_or(Ok(Filter::new()), |text| parse_argument("--where", text, Filter::parse))
}

/// Narrows a command to some records.
#[derive(Debug, Args)]
pub(super) struct Named {
    /// Take only the record with this id or name; may be repeated
    #[arg(long)]
    owner: Vec<String>,
}

impl Named {
    pub(super) fn is_empty(&self) -> bool {
        self.owner.is_empty()
    }

    pub(super) fn records<'a>(&self, map: &'a Map) -> Result<Vec<Record<'a>>, Error> {
        self.owner.iter().map(|name| Ok(map.find_record(name)?)).collect()
    }

    /// The owners in those records, or with none named all of the map's. One map of many need not
    /// have the records.
    pub(super) fn owners<'a>(
        &self,
        map: &'a Map,
        is_one_of_many: bool,
    ) -> Result<impl Iterator<Item = Owner<'a>> + use<'a>, Error> {
        let mut named = HashSet::default();
        for name in &self.owner {
            if !is_one_of_many || map.records_called(name).next().is_some() {
                named.insert(map.find_record(name)?.node.id());
            }
        }
        let takes_all = self.is_empty();
        Ok(map.owners().filter(move |owner| takes_all || named.contains(&owner.record.node.id())))
    }
}

/// How folders are walked.
#[derive(Debug, Args)]
#[command(next_help_heading = "Folders")]
pub(super) struct Walk {
    /// Take only what matches; a glob like *.map brings in another extension; may be repeated
    #[arg(long, value_name = "GLOB", value_parser = checked_glob)]
    include: Vec<String>,
    /// Pass over the files and folders that match; may be repeated
    #[arg(long, value_name = "GLOB", value_parser = checked_glob)]
    exclude: Vec<String>,
    /// Work on this many files at once [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<usize>,
}

fn checked_glob(pattern: &str) -> Result<String, String> {
    glob(pattern).map(|_| pattern.to_owned()).map_err(|found| found.message().to_owned())
}

impl Walk {
    /// `inputs` are the command's other files, which are no maps even if they lie among them.
    pub(super) fn migration(
        &self,
        paths: &[PathBuf],
        inputs: &[PathBuf],
        style: Option<Style>,
        common: &Common,
    ) -> Result<Migration, Stop> {
        let inputs = Vec::from_iter(inputs.iter().chain(&common.layout).cloned());
        one_stdin(inputs.iter().chain(paths))?;
        let mut migration = Migration::new(Vec::from_iter(paths.iter().map(|path| name(path))))
            .with_threads(self.jobs.unwrap_or(0));
        (migration.lookup, migration.inputs) = (common.lookup(style)?, inputs);
        migration = self.include.iter().fold(migration, Migration::with_include);
        migration = self.exclude.iter().fold(migration, Migration::with_exclude);
        migration.given =
            paths.iter().find(|path| is_stdin(path)).map(|path| read(path)).transpose()?;
        Ok(migration)
    }
}
