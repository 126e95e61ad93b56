//! The files under a path that differ from a git revision.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::cli::git;
use crate::diagnostic::{Code, Diagnostic, Error, quoted};
use crate::file::TextFile;

/// A revision, as seen from the folder of one path.
pub(super) struct Revision<'a> {
    name: &'a str,
    tree: String,
    folder: &'a Path,
    /// The way from `folder` to the path. It may be gone from the working tree.
    inside: String,
}

impl<'a> Revision<'a> {
    pub(super) fn find(name: &'a str, path: &'a Path) -> Result<Self, Error> {
        let folder = path.ancestors().find(|above| above.is_dir()).unwrap_or(Path::new(""));
        let inside = Path::new(".").join(path.strip_prefix(folder).unwrap_or(path));
        let wanted = format!("{name}^{{tree}}");
        let tree =
            git::line(folder, &["rev-parse", "--quiet", "--verify", "--end-of-options", &wanted])?;
        let unknown =
            || Diagnostic::new(Code::NotFound, format!("git has no revision {}", quoted(name)));
        let (tree, inside) = (tree.ok_or_else(unknown)?, inside.to_string_lossy().into_owned());
        Ok(Self { name, tree, folder, inside })
    }

    /// Each file whose bytes may differ, and whether the revision has it.
    pub(super) fn changed_files(&self) -> Result<BTreeMap<PathBuf, bool>, Error> {
        let list = |command: &[&str]| {
            let arguments =
                [&["--literal-pathspecs"], command, &["-z", "--", &self.inside]].concat();
            let names = git::run(self.folder, &arguments)?.unwrap_or_default();
            let names = String::from_utf8_lossy(&names).into_owned();
            Ok::<_, Error>(Vec::from_iter(
                names.split_terminator('\0').map(|it| self.folder.join(it)),
            ))
        };
        let changed = |filter| {
            list(&["diff", "--name-only", "--no-renames", "--relative", filter, &self.tree])
        };
        let new =
            [changed("--diff-filter=A")?, list(&["ls-files", "--others", "--exclude-standard"])?];
        let old = changed("--diff-filter=a")?.into_iter().map(|path| (path, true));
        Ok(new.concat().into_iter().map(|path| (path, false)).chain(old).collect())
    }

    /// A file as a checkout of the revision would write it.
    pub(super) fn read(&self, path: &Path) -> Result<TextFile, Error> {
        let inside = path.strip_prefix(self.folder).unwrap_or(path).to_string_lossy();
        let bytes = git::run(
            self.folder,
            &["cat-file", "--filters", &format!("{}:./{inside}", self.tree)],
        )?;
        let name = format!("{}:{}", self.name, path.display());
        TextFile::decode(Path::new(&name), bytes.unwrap_or_default())
    }
}
