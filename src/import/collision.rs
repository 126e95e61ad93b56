//! What an import found. Every source collider has an entry, so none is lost without a word.

use crate::collider::{Shape, words};
use crate::diagnostic::Diagnostic;

/// A source's collision in world meters, ready to be written to a map.
#[derive(Debug, Clone)]
pub struct Collision {
    /// The name of the source's format, which with `name` tells one import from another.
    pub(super) format: &'static str,
    pub(super) name: String,
    /// Every shape is to get a comment.
    pub(super) comments: bool,
    pub(super) objects: Vec<MapObject>,
    pub(super) entries: Vec<Entry>,
    pub(super) warnings: Vec<Diagnostic>,
}

/// One plain object that an import writes.
#[derive(Debug, Clone)]
pub(super) struct MapObject {
    pub(super) purpose: Purpose,
    pub(super) enabled: bool,
    pub(super) shapes: Vec<Shape>,
    /// For each shape, the index of its entry.
    pub(super) sources: Vec<usize>,
}

/// What an object is for.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) enum Purpose {
    /// All the solid shapes that are on, or all that are off.
    Solids,
    /// One trigger. `key` stays the same while the source is edited, and `label` need not.
    Trigger { key: String, label: String },
    /// One tile of a terrain.
    Tile { x: usize, z: usize },
}

impl Collision {
    /// What became of each source collider. A terrain has one entry for each tile.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// How many shapes there are to write.
    pub fn shape_count(&self) -> usize {
        self.objects.iter().map(|object| object.shapes.len()).sum()
    }

    /// What concerns no one collider, such as a prefab that was not found.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }
}

/// What became of one source collider.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Entry {
    pub(super) source: String,
    pub(super) outcome: Outcome,
    pub(super) reason: Option<String>,
}

impl Entry {
    /// The collider as the source's author knows it, such as `Dock/Crate (BoxCollider)`.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// Whether it came over exactly, nearly, or not at all.
    pub fn outcome(&self) -> Outcome {
        self.outcome
    }

    /// How it was approximated, or why it was skipped.
    pub fn reason(&self) -> Option<&str> {
        self.reason.as_deref()
    }
}

words! {
    /// How well a source collider came over.
    pub enum Outcome {
        /// Its shapes fill the same space.
        Imported = "imported",
        /// Its shapes come near.
        Approximated = "approximated",
        /// Nothing is written for it.
        Skipped = "skipped",
    }
}
