//! Builds the edits that move records in the world, or bring them from another map.

use super::{Edit, Neighbour, Operation, RecordOperation, Scope, Side, Target};
use crate::collider::{ZERO, number};
use crate::jsonc::{Document, Literal};
use crate::value::words;

words! {
    /// One of the world's axes.
    pub enum Axis {
        /// The first number of a vector.
        X = "x",
        /// The second, which is up.
        Y = "y",
        /// The third.
        Z = "z",
    }
}

/// What stays in its place while the rest turns, scales or is mirrored. An array of three numbers
/// converts to a point, and a string to a record.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Pivot {
    /// A point of the world.
    Point([f64; 3]),
    /// The position of the record with this id or name.
    Record(String),
}

impl Default for Pivot {
    fn default() -> Self {
        Self::Point(ZERO)
    }
}

impl<N: Into<f64>> From<[N; 3]> for Pivot {
    fn from(point: [N; 3]) -> Self {
        Self::Point(point.map(number))
    }
}

impl From<&str> for Pivot {
    fn from(record: &str) -> Self {
        Self::Record(record.to_owned())
    }
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Transform {
    Translate([f64; 3]),
    Rotate([f64; 3], Pivot),
    Scale([f64; 3], Pivot),
    Mirror(Axis, Pivot),
    Snap([f64; 3]),
}

/// Records of another map, and how far from their places there they are to stand.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Copying {
    pub(crate) source: Literal,
    pub(crate) scope: Scope,
    pub(crate) offset: [f64; 3],
}

/// Edits in world space, in meters and degrees. A record moves with all that is inside it, and one
/// that is selected together with a record around it moves once.
///
/// ```
/// use dhmap::{Edit, Map};
///
/// let mut map = Map::parse(r#"[{ "$type": "light", "name": "lamp", "position": [0.1, 2.50, 0] }]"#)?;
/// map.apply([Edit::translate("lamp", [0.2, 0.5, 0.0])])?;
/// assert!(map.text().contains("[0.3, 3.00, 0]"));
/// map.apply([Edit::rotate("lamp", [0, 90, 0]).about([0, 0, 1])])?;
/// assert!(map.text().contains(r#"[-1, 3.00, 0.7], "rotation": [0, 90, 0]"#));
/// # Ok::<(), dhmap::Error>(())
/// ```
impl Edit {
    /// Moves records by an offset.
    pub fn translate(target: impl Into<Target>, by: [impl Into<f64>; 3]) -> Self {
        Self::transform(target, Transform::Translate(by.map(number)))
    }

    /// Turns records about Z, then Y, then X: around the world's origin, or [`about`](Self::about)
    /// another point.
    pub fn rotate(target: impl Into<Target>, degrees: [impl Into<f64>; 3]) -> Self {
        Self::transform(target, Transform::Rotate(degrees.map(number), Pivot::default()))
    }

    /// Scales records along the world's axes: from its origin, or [`about`](Self::about) another point.
    pub fn scale(target: impl Into<Target>, by: [impl Into<f64>; 3]) -> Self {
        Self::transform(target, Transform::Scale(by.map(number), Pivot::default()))
    }

    /// Reverses one of the world's axes: at its origin, or [`about`](Self::about) another point.
    pub fn mirror(target: impl Into<Target>, axis: Axis) -> Self {
        Self::transform(target, Transform::Mirror(axis, Pivot::default()))
    }

    /// Moves each record to the nearest point of a grid. A step of 0 leaves that axis alone.
    pub fn snap(target: impl Into<Target>, grid: [impl Into<f64>; 3]) -> Self {
        Self::transform(target, Transform::Snap(grid.map(number)))
    }

    /// Makes a record the last one inside another. It keeps its place in the world.
    pub fn move_into(target: impl Into<Target>, group: impl Into<String>) -> Self {
        let place = Neighbour { record: group.into(), side: Side::Into };
        Self::record(RecordOperation::Move(target.into().0, place))
    }

    /// Brings the records that `target` selects in another map's document to the same places in this one. They
    /// come with their comments, their material slots and their wiring, and get new ids.
    pub fn copy(source: &Document, target: impl Into<Target>) -> Self {
        let (source, scope) = (source.clone().into(), target.into().0);
        Self::record(RecordOperation::Copy(Copying { source, scope, offset: ZERO }.into()))
    }

    /// Gives the pivot of a `rotate`, a `scale` or a `mirror`.
    pub fn about(mut self, pivot: impl Into<Pivot>) -> Self {
        if let Operation::Record(RecordOperation::Transform(_, how)) = &mut self.operation
            && let Transform::Rotate(_, own) | Transform::Scale(_, own) | Transform::Mirror(_, own) =
                &mut **how
        {
            *own = pivot.into();
        } else {
            self.unwanted = Some("`about`");
        }
        self
    }

    /// Moves the result of a `duplicate` or a `copy` by this much in the world. Each further
    /// duplicate stands as far again from the one before.
    pub fn with_offset(mut self, by: [impl Into<f64>; 3]) -> Self {
        match &mut self.operation {
            Operation::Record(RecordOperation::Duplicate(_, it)) => it.offset = by.map(number),
            Operation::Record(RecordOperation::Copy(it)) => it.offset = by.map(number),
            _ => self.unwanted = Some("`offset`"),
        }
        self
    }

    /// Gives the number of copies, for `duplicate`.
    pub fn with_count(self, count: u32) -> Self {
        self.with_labels("`count`", |copies| copies.count = Some(count))
    }

    fn transform(target: impl Into<Target>, how: Transform) -> Self {
        Self::record(RecordOperation::Transform(target.into().0, how.into()))
    }
}

impl RecordOperation {
    /// What is wrong with its numbers, and what to do about that.
    pub(super) fn bad_numbers(&self) -> Option<(&'static str, &'static str)> {
        let (numbers, pivot) = match self {
            Self::Duplicate(_, copies) => match (copies.count, &copies.id) {
                (Some(0), _) => return Some(("`count` is 0", "give 1 or more")),
                (Some(2..), Some(_)) => {
                    return Some(("several copies cannot have one `id`", "leave `id` out"));
                }
                _ => (copies.offset, None),
            },
            Self::Copy(copying) => (copying.offset, None),
            Self::Transform(_, how) => match &**how {
                Transform::Scale(by, _) if by.contains(&0.0) => {
                    return Some(("a scale by 0 leaves nothing", "give 1 to leave an axis alone"));
                }
                Transform::Snap(grid) if grid.iter().any(|step| *step < 0.0) => {
                    return Some(("the `grid` is negative", "give 0 to leave an axis alone"));
                }
                Transform::Translate(by) | Transform::Snap(by) => (*by, None),
                Transform::Rotate(by, pivot) | Transform::Scale(by, pivot) => (*by, Some(pivot)),
                Transform::Mirror(_, pivot) => (ZERO, Some(pivot)),
            },
            _ => return None,
        };
        let point = if let Some(Pivot::Point(point)) = pivot { *point } else { ZERO };
        let is_held = numbers.iter().chain(&point).all(|number| (*number as f32).is_finite());
        (!is_held).then_some(("a number is not finite in 32 bits", "give a smaller one"))
    }
}
