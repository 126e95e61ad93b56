//! A collider as the compiler left it.

use super::{Collider, Shape, ShapeKind};

/// An owner's collider in the compiled map, with the compiler's flags.
///
/// The writer needs it to keep a generated collider's surface, and to put back what the map was
/// built from. See [`Edit::with_compiled`](crate::Edit::with_compiled).
#[derive(Debug, Clone, PartialEq)]
pub struct Compiled {
    pub(crate) collider: Collider,
    pub(crate) is_generated: bool,
    /// For each shape, whether an `auto` shape produced it.
    pub(crate) flags: Vec<bool>,
}

impl Compiled {
    /// A collider that the source stated.
    pub fn authored(collider: Collider) -> Self {
        Self { flags: vec![false; collider.shapes().len()], collider, is_generated: false }
    }

    /// A collider flagged `generated`: the source stated none.
    pub fn generated(collider: Collider) -> Self {
        Self { is_generated: true, ..Self::authored(collider) }
    }

    /// Flags the shapes at these indexes as produced by an `auto` shape. Indexes past the end are
    /// ignored.
    #[must_use]
    pub fn with_auto_marks(mut self, indexes: impl IntoIterator<Item = usize>) -> Self {
        for index in indexes {
            if let Some(flag) = self.flags.get_mut(index) {
                *flag = true;
            }
        }
        self
    }

    /// The list that the source had, with `None` for each run of flagged shapes.
    pub(crate) fn source_shapes(&self) -> Vec<Option<&Shape>> {
        let shapes = self.collider.shapes().iter().zip(&self.flags);
        let mut shapes: Vec<_> =
            shapes.map(|(shape, &flagged)| (!flagged).then_some(shape)).collect();
        shapes.dedup_by(|a, b| a.is_none() && b.is_none());
        shapes
    }

    /// Whether `source` has the same unflagged shapes, and `auto` shapes where the flagged runs are.
    pub(crate) fn was_built_from(&self, source: &[Shape]) -> bool {
        let mut source = source.iter().peekable();
        let agrees = self.source_shapes().into_iter().all(|expected| match expected {
            Some(shape) => source.next() == Some(shape),
            None => {
                std::iter::from_fn(|| source.next_if(|s| s.kind() == ShapeKind::Auto)).count() > 0
            }
        });
        agrees && source.next().is_none()
    }
}
