//! The settings that every source shares.

/// Reads other engines' collision. It has one method for each source, and the settings they share.
///
/// ```no_run
/// use dhmap::import::{Importer, Mirror};
///
/// let importer = Importer::new().with_mirror(Mirror::Z).with_material("Ice Lake", "ice");
/// let collision = importer.unity("Assets/Scenes/Lake.unity", None)?;
/// # Ok::<(), dhmap::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
#[must_use]
pub struct Importer {
    pub(super) name: String,
    pub(super) mirror: Option<Mirror>,
    /// Each source material with its slot.
    pub(super) materials: Vec<(String, String)>,
    pub(super) strict: bool,
    pub(super) comments: bool,
    pub(super) max_shapes: usize,
}

/// The axis whose sign an import changes, to go from one handedness to the other.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Mirror {
    /// X becomes -X.
    X,
    /// Z becomes -Z.
    Z,
}

impl Importer {
    pub(crate) const DEFAULT_NAME: &str = "collision";
    pub(crate) const DEFAULT_MAX_SHAPES: usize = 100_000;

    /// An importer that keeps the source's coordinates and writes an object named `collision`.
    pub fn new() -> Self {
        Self {
            name: Self::DEFAULT_NAME.to_owned(),
            mirror: None,
            materials: Vec::new(),
            strict: false,
            comments: false,
            max_shapes: Self::DEFAULT_MAX_SHAPES,
        }
    }

    /// Names the import, and the objects it writes. Imports of different names can share a map.
    pub fn with_name(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }

    /// Mirrors everything along one axis.
    pub fn with_mirror(self, mirror: Mirror) -> Self {
        Self { mirror: Some(mirror), ..self }
    }

    /// Gives the map's `slot` to shapes whose source material has the name or guid `from`.
    pub fn with_material(mut self, from: impl Into<String>, slot: impl Into<String>) -> Self {
        let from = from.into();
        self.materials.retain(|(earlier, _)| *earlier != from);
        self.materials.push((from, slot.into()));
        self
    }

    /// Refuses a source of which anything would be approximated, skipped or left unread.
    pub fn with_strict(self, strict: bool) -> Self {
        Self { strict, ..self }
    }

    /// Ends each shape's line with its [source](super::Entry::source), as in
    /// `// imported from "Dock/Crate (BoxCollider)"`, unless a person's comment is there.
    ///
    /// An import without this adds none, and still keeps true those that are there.
    pub fn with_comments(self, comments: bool) -> Self {
        Self { comments, ..self }
    }

    /// Refuses a source that takes more shapes than this. The default is 100,000.
    pub fn with_max_shapes(self, max_shapes: usize) -> Self {
        Self { max_shapes, ..self }
    }
}

impl Default for Importer {
    fn default() -> Self {
        Self::new()
    }
}
