//! A map and the file it came from. It is saved only if it changed and the file did not.

use std::path::Path;
use std::sync::Arc;

use super::TextFile;
use crate::diagnostic::Error;
use crate::map::{Layout, Map};
use crate::style::Style;

/// A [`Map`] that is read from a file, and saved back in the encoding it had.
///
/// A failed write, a full disk or a kill leaves the old file or the new one, whole. A symbolic link
/// stays a link, and permissions stay. If another program is using the file, a read or a save
/// waits for a few seconds before it fails.
///
/// ```
/// use dhmap::{Edit, MapFile};
/// # let folder = tempfile::tempdir().unwrap();
/// # let path = folder.path().join("quay.dh-map");
/// # std::fs::write(&path, r#"{ "$type": "boxBrush", "name": "gate" }"#).unwrap();
///
/// let mut file = MapFile::open(&path)?;
/// file.map_mut().apply([Edit::disable("gate")])?;
/// assert!(file.save()?);
/// assert!(!file.save()?); // nothing is left to write
/// # Ok::<(), dhmap::Error>(())
/// ```
#[derive(Debug)]
pub struct MapFile {
    file: TextFile,
    map: Map,
}

impl MapFile {
    /// Reads and opens a file that is UTF-8, or UTF-16 with a byte order mark.
    ///
    /// # Errors
    /// Those of [`read_text`](crate::read_text) and [`Map::parse`], with the file's path.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let file = TextFile::read(path.as_ref())?;
        Ok(Self { map: file.document()?.into(), file })
    }

    /// As [`Map::with_layout`].
    #[must_use]
    pub fn with_layout(self, layout: impl Into<Arc<Layout>>) -> Self {
        Self { map: self.map.with_layout(layout), ..self }
    }

    /// As [`Document::with_style`](crate::Document::with_style).
    #[must_use]
    pub fn with_style(mut self, style: Style) -> Self {
        self.map.set_style(style);
        self
    }

    /// The path that it was opened by.
    pub fn path(&self) -> &Path {
        &self.file.path
    }

    /// The map, with any edits that are not yet saved.
    pub fn map(&self) -> &Map {
        &self.map
    }

    /// The map, to be edited.
    pub fn map_mut(&mut self) -> &mut Map {
        &mut self.map
    }

    /// The map, without its file.
    pub fn into_map(self) -> Map {
        self.map
    }

    /// Saves the map, and says whether there was anything to write. An unchanged file is not touched.
    ///
    /// # Errors
    /// [`Code::ChangedOnDisk`](crate::Code::ChangedOnDisk) if someone else has changed the file
    /// since it was read or saved, [`Code::ReadOnly`](crate::Code::ReadOnly), or
    /// [`Code::Io`](crate::Code::Io). The file and the map then stay as they are.
    pub fn save(&mut self) -> Result<bool, Error> {
        self.file.save(self.map.text())
    }
}
