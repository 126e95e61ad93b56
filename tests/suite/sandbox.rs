//! A folder of real files, for the tests of saves and migrations.

#[cfg(feature = "cli")]
pub(crate) mod process;

use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

pub(crate) const GATE: &str = "{ \"$type\": \"boxBrush\", \"name\": \"gate\", \"components\": [\n  { \"$type\": \"dh.collider\" } // by the bell\n] }\n";
/// [`GATE`] after a `disable`.
pub(crate) const GATE_OFF: &str = "{ \"$type\": \"boxBrush\", \"name\": \"gate\", \"components\": [\n  { \"$type\": \"dh.collider\", \"state\": \"off\" } // by the bell\n] }\n";

pub(crate) struct Sandbox(TempDir);

impl Sandbox {
    pub(crate) fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With a [`GATE`] under each name.
    pub(crate) fn with_gates(names: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        let sandbox = Self::new();
        names.into_iter().for_each(|name| sandbox.write(name, GATE));
        sandbox
    }

    /// With a copy of `examples/maps` in `maps`.
    pub(crate) fn with_sample_maps() -> Self {
        let sandbox = Self::new();
        for entry in fs::read_dir(crate::support::root().join("examples/maps")).unwrap().flatten() {
            sandbox
                .write(Path::new("maps").join(entry.file_name()), fs::read(entry.path()).unwrap());
        }
        sandbox
    }

    pub(crate) fn root(&self) -> &Path {
        self.0.path()
    }

    pub(crate) fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.root().join(name)
    }

    pub(crate) fn write(&self, name: impl AsRef<Path>, bytes: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    pub(crate) fn bytes(&self, name: impl AsRef<Path>) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub(crate) fn text(&self, name: impl AsRef<Path>) -> String {
        String::from_utf8(self.bytes(name)).unwrap()
    }

    pub(crate) fn make_read_only(&self, name: &str) {
        let mut permissions = fs::metadata(self.path(name)).unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(self.path(name), permissions).unwrap();
    }

    /// All that is in the folder itself, so that a temporary file shows.
    pub(crate) fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(self.root()).unwrap().flatten();
        let mut names: Vec<_> =
            entries.map(|entry| entry.file_name().display().to_string()).collect();
        names.sort();
        names
    }
}

/// `text` as UTF-16 with a byte order mark, in the order that `bytes` gives.
pub(crate) fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    std::iter::once(0xfeff).chain(text.encode_utf16()).flat_map(bytes).collect()
}
