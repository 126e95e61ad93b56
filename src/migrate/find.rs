//! Finds the files of a run, and tells maps from other JSON.

use std::path::{Path, PathBuf};

use foldhash::HashSet;
use globset::{GlobBuilder, GlobSet};
use ignore::WalkBuilder;

use super::Migration;
use crate::diagnostic::{Code, Diagnostic, Error};
use crate::file::TextFile;
use crate::map::Map;

const MAP_EXTENSION: &str = "dh-map";
const EXTENSIONS: [&str; 3] = [MAP_EXTENSION, "jsonc", "json"];

/// A file of a run.
#[derive(Debug)]
pub(crate) struct Found {
    pub(crate) path: PathBuf,
    source: Source,
}

#[derive(Debug)]
enum Source {
    Named,
    Walked,
    /// A folder that could not be walked.
    Unreadable(Diagnostic),
    /// Bytes that came from no file, such as standard input.
    Given(TextFile),
}

impl Migration {
    /// Each file once, in the order of the paths and then of names.
    pub(crate) fn find(&self) -> Result<Vec<Found>, Error> {
        let (include, exclude) = (globs(&self.include)?, globs(&self.exclude)?);
        let mut files = Vec::new();
        for path in &self.paths {
            match &self.given {
                Some(given) if given.path == *path => {
                    files.push(Found { path: path.clone(), source: Source::Given(given.clone()) })
                }
                _ if path.is_dir() => files.extend(walk(path, &include, &exclude)),
                _ => files.push(Found { path: path.clone(), source: Source::Named }),
            }
        }
        Ok(self.without_repeats(files))
    }

    /// Of two paths to one file, one that is no link wins, so that the diff names the file itself.
    fn without_repeats(&self, files: Vec<Found>) -> Vec<Found> {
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
            let is_input = matches!(file.source, Source::Walked) && inputs.contains(real);
            !(is_input || (*is_link && direct.contains(real))) && seen.insert(real.clone())
        });
        unique.map(|(.., file)| file).collect()
    }

    /// Opens a file, or gives `None` for one that was found in a folder and is no map.
    pub(crate) fn open(&self, found: &Found) -> Result<Option<(TextFile, Map)>, Error> {
        let parse = |file: TextFile| {
            Ok((Map::from(file.document()?).with_layout(self.layout.clone()), file))
        };
        let (map, file) = match &found.source {
            Source::Unreadable(cause) => return Err(cause.clone().into()),
            Source::Given(file) => parse(file.clone())?,
            Source::Named => parse(TextFile::read(&found.path)?)?,
            Source::Walked => {
                let is_named_a_map = has_extension(&found.path, &[MAP_EXTENSION]);
                let bytes = match TextFile::read_bytes(&found.path) {
                    Err(error) if error.code() == Code::TooLarge && !is_named_a_map => {
                        return Ok(None);
                    }
                    read => read?,
                };
                let looks_like_a_map = is_named_a_map || mentions_a_type(&bytes);
                match TextFile::decode(&found.path, bytes).and_then(parse) {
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

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension()
        .is_some_and(|own| extensions.iter().any(|extension| own.eq_ignore_ascii_case(extension)))
}

fn globs(patterns: &[String]) -> Result<GlobSet, Diagnostic> {
    let glob = |pattern: &String| {
        GlobBuilder::new(pattern.trim_start_matches("./").trim_end_matches('/'))
            .literal_separator(true)
            .build()
    };
    patterns.iter().map(glob).collect::<Result<Vec<_>, _>>().and_then(GlobSet::new).map_err(
        |cause| {
            Diagnostic::new(Code::BadEdit, cause.to_string())
                .with_hint("a glob is like `*.dh-map` or `levels/**`")
        },
    )
}

fn matches(globs: &GlobSet, folder: &Path, path: &Path) -> bool {
    let spellings = [path.file_name().map(Path::new), path.strip_prefix(folder).ok(), Some(path)];
    spellings.into_iter().flatten().any(|spelling| globs.is_match(spelling))
}

fn walk(folder: &Path, include: &GlobSet, exclude: &GlobSet) -> impl Iterator<Item = Found> {
    let (root, exclude) = (folder.to_owned(), exclude.clone());
    let mut walker = WalkBuilder::new(folder);
    walker
        .require_git(false)
        .sort_by_file_name(Ord::cmp)
        .filter_entry(move |entry| !matches(&exclude, &root, entry.path()));
    let is_wanted = move |path: &Path| match include.is_empty() {
        true => has_extension(path, &EXTENSIONS),
        false => matches(include, folder, path),
    };
    walker.build().filter_map(move |entry| match entry {
        Ok(entry) if is_wanted(entry.path()) && entry.path().is_file() => {
            Some(Found { path: entry.into_path(), source: Source::Walked })
        }
        Err(cause) if cause.is_io() => {
            let found = Diagnostic::new(Code::Io, format!("cannot walk the folder: {cause}"));
            Some(Found { path: folder.to_owned(), source: Source::Unreadable(found) })
        }
        _ => None,
    })
}
