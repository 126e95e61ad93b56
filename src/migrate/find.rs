//! Finds the files of a run, and tells maps from other JSON.

use std::collections::hash_map::Entry;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::Migration;
use super::walk::{MAP_EXTENSION, Walker, has_extension};
use super::wildcard::Wildcard;
use crate::diagnostic::{Code, Diagnostic, Error};
use crate::file::{Settings, TextFile};
use crate::map::Map;

/// A file of a run.
#[derive(Debug)]
pub(crate) struct FoundFile {
    pub(crate) path: PathBuf,
    pub(crate) settings: Settings,
    source: FoundBy,
}

#[derive(Debug)]
enum FoundBy {
    Named,
    /// Named by a wildcard.
    Matched,
    Walked,
    /// A folder that could not be walked.
    Unreadable(Diagnostic),
    /// Bytes that came from no file, such as standard input.
    Given(TextFile),
}

impl Migration {
    /// Each file once, in the order of the paths and then of names.
    pub(crate) fn find(&self) -> Result<Vec<FoundFile>, Error> {
        let walker = Walker::new(&self.include, &self.exclude)?;
        let mut files = Vec::new();
        for path in &self.paths {
            let given = self.given.as_ref().filter(|given| given.path == *path);
            match (given, Wildcard::of(path)) {
                (Some(given), _) => files.push((path.clone(), FoundBy::Given(given.clone()))),
                (None, None) => files.extend(files_at(path, FoundBy::Named, &walker)),
                (None, Some(wildcard)) => {
                    for path in wildcard.expand()? {
                        if !walker.excludes(&wildcard.folder, &path) {
                            files.extend(files_at(&path, FoundBy::Matched, &walker));
                        }
                    }
                }
            }
        }
        // A mistake in a settings file ends the run here, and is not told again for each map.
        let mut by_folder = HashMap::<Option<PathBuf>, Settings>::default();
        let files = files.into_iter().map(|(path, source)| {
            let settings = match by_folder.entry(path.parent().map(Path::to_owned)) {
                _ if matches!(source, FoundBy::Unreadable(_)) => Settings::default(),
                Entry::Occupied(known) => known.get().clone(),
                Entry::Vacant(free) => free.insert(self.lookup.settings(&path)?).clone(),
            };
            Ok(FoundFile { path, settings, source })
        });
        Ok(self.without_repeats(files.collect::<Result<_, Error>>()?))
    }

    /// Of two paths to one file, one that is no link wins, so that the diff names the file itself.
    fn without_repeats(&self, files: Vec<FoundFile>) -> Vec<FoundFile> {
        let resolve = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let inputs: HashSet<PathBuf> = self.inputs.iter().map(|path| resolve(path)).collect();
        let files: Vec<_> = files
            .into_iter()
            .map(|file| (resolve(&file.path), file.path.is_symlink(), file))
            .collect();
        let direct: HashSet<PathBuf> = files
            .iter()
            .filter(|(_, is_link, _)| !is_link)
            .map(|(real, ..)| real.clone())
            .collect();
        let mut seen = HashSet::default();
        let unique = files.into_iter().filter(|(real, is_link, file)| {
            let is_input =
                matches!(file.source, FoundBy::Walked | FoundBy::Matched) && inputs.contains(real);
            !(is_input || (*is_link && direct.contains(real))) && seen.insert(real.clone())
        });
        unique.map(|(.., file)| file).collect()
    }
}

/// What a walk finds in a folder, or else the file itself, as `source`.
fn files_at(path: &Path, source: FoundBy, walker: &Arc<Walker>) -> Vec<(PathBuf, FoundBy)> {
    if !path.is_dir() {
        return vec![(path.to_owned(), source)];
    }
    let found = walker.walk(path);
    found.map(|(path, fault)| (path, fault.map_or(FoundBy::Walked, FoundBy::Unreadable))).collect()
}

impl FoundFile {
    /// Opens the file, or gives `None` for one that was found in a folder and is no map.
    pub(crate) fn open(&self) -> Result<Option<(TextFile, Map)>, Error> {
        let parse = |file: TextFile| Ok((self.settings.open(&file)?, file));
        let (map, file) = match &self.source {
            FoundBy::Unreadable(cause) => return Err(cause.clone().into()),
            FoundBy::Given(file) => parse(file.clone())?,
            FoundBy::Named | FoundBy::Matched => parse(TextFile::read(&self.path)?)?,
            FoundBy::Walked => {
                let is_named_a_map = has_extension(&self.path, &[MAP_EXTENSION]);
                let bytes = match TextFile::read_bytes(&self.path) {
                    Err(error) if error.code() == Code::TooLarge && !is_named_a_map => {
                        return Ok(None);
                    }
                    read => read?,
                };
                let looks_like_a_map = is_named_a_map || mentions_a_type(&bytes);
                match TextFile::decode(&self.path, bytes).and_then(parse) {
                    Ok((map, file)) if map.records().len() > 0 => (map, file),
                    Err(error) if looks_like_a_map => return Err(error),
                    _ => return Ok(None),
                }
            }
        };
        Ok(Some((file, map)))
    }
}

/// Whether `$type` stands anywhere, in UTF-8 or in UTF-16 of either order.
fn mentions_a_type(bytes: &[u8]) -> bool {
    [&b"$type"[..], b"$\0t\0y\0p\0e"].iter().any(|word| memchr::memmem::find(bytes, word).is_some())
}
