//! The six shapes.

use std::hash::{BuildHasher, Hash, Hasher};

use foldhash::quality::FixedState;

use super::{Method, ShapeKind};

/// One shape of a collider, in its owner's frame, in meters and degrees.
///
/// Constructors take `f32` as well as `f64`. A widened `f32` counts as its shortest form, so
/// `0.3_f32` is written `0.3` and equals `0.3_f64`. Sizes are checked when an edit is applied.
///
/// ```
/// use dhmap::Shape;
///
/// let ramp = Shape::cuboid([0, 1, 0], [2.0, 0.3_f32, 4.0]).with_rotation([15, 0, 0]);
/// assert_eq!(ramp, Shape::cuboid([0, 1, 0], [2.0, 0.3_f64, 4.0]).with_rotation([15, 0, 0]));
/// ```
///
/// A gizmo changes one thing about a shape that is there, and keeps the rest. A method leaves a
/// shape whose type has no such field as it is.
///
/// ```
/// use dhmap::{Geometry, Shape};
///
/// let post = Shape::capsule([0.0, 0.2, 0.0], 0.3, 1).with_material("iron");
/// let post = post.translated([0.0, 0.1, 0.0]).with_radius(0.5);
/// assert!(matches!(post.geometry(), Geometry::Capsule { center: [0.0, 0.3, 0.0], .. }));
/// assert_eq!(post.material(), Some("iron"));
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Shape {
    geometry: Geometry,
    material: Option<String>,
}

/// A shape's type, with the fields that the type owns.
///
/// A `rotation` is in Euler degrees, applied about Z, then Y, then X.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Geometry {
    /// A box.
    #[non_exhaustive]
    Box {
        /// Its middle.
        center: [f64; 3],
        /// Half its size along each of its axes.
        half_extents: [f64; 3],
        /// Its rotation about its middle.
        rotation: [f64; 3],
    },
    /// A sphere.
    #[non_exhaustive]
    Sphere {
        /// Its middle.
        center: [f64; 3],
        /// Its radius.
        radius: f64,
    },
    /// A capsule along its own +Y.
    #[non_exhaustive]
    Capsule {
        /// Its middle.
        center: [f64; 3],
        /// Its radius.
        radius: f64,
        /// Half the distance between the centers of its two ends.
        half_height: f64,
        /// Its rotation about its middle.
        rotation: [f64; 3],
    },
    /// The convex hull of some points.
    #[non_exhaustive]
    Hull {
        /// The points.
        points: Vec<[f64; 3]>,
    },
    /// The triangles of a part of the owner's model.
    #[non_exhaustive]
    Mesh {
        /// The part's path, or `None` for the owner's own.
        node: Option<String>,
    },
    /// Whatever the compiler builds from the owner's render mesh.
    #[non_exhaustive]
    Auto {
        /// How it is built.
        method: Method,
    },
}

pub(crate) const ZERO: [f64; 3] = [0.0; 3];

impl Shape {
    /// A `box`.
    pub fn cuboid(center: [impl Into<f64>; 3], half_extents: [impl Into<f64>; 3]) -> Self {
        let (center, half_extents) = (vector(center), vector(half_extents));
        Self::new(Geometry::Box { center, half_extents, rotation: ZERO })
    }

    /// A `sphere`.
    pub fn sphere(center: [impl Into<f64>; 3], radius: impl Into<f64>) -> Self {
        Self::new(Geometry::Sphere { center: vector(center), radius: number(radius) })
    }

    /// A `capsule` along +Y. `half_height` leaves out the rounded ends.
    pub fn capsule(
        center: [impl Into<f64>; 3],
        radius: impl Into<f64>,
        half_height: impl Into<f64>,
    ) -> Self {
        let (center, radius, half_height) = (vector(center), number(radius), number(half_height));
        Self::new(Geometry::Capsule { center, radius, half_height, rotation: ZERO })
    }

    /// A `hull`.
    pub fn hull<N: Into<f64>>(points: impl IntoIterator<Item = [N; 3]>) -> Self {
        Self::new(Geometry::Hull { points: points.into_iter().map(vector).collect() })
    }

    /// A `mesh` of the part at `node`, or of the owner itself.
    pub fn mesh(node: Option<&str>) -> Self {
        Self::new(Geometry::Mesh { node: node.map(str::to_owned) })
    }

    /// An `auto` shape.
    pub fn auto(method: Method) -> Self {
        Self::new(Geometry::Auto { method })
    }

    /// Moves a box, a sphere, a capsule or a hull in its owner's frame.
    ///
    /// A sum is rounded to the engine's 32 bits, so 0.2 and 0.1 make 0.3. A coordinate that does not
    /// move keeps all its digits.
    #[must_use]
    pub fn translated(mut self, offset: [impl Into<f64>; 3]) -> Self {
        let offset = vector(offset);
        let points = match &mut self.geometry {
            Geometry::Box { center, .. }
            | Geometry::Sphere { center, .. }
            | Geometry::Capsule { center, .. } => std::slice::from_mut(center),
            Geometry::Hull { points } => points.as_mut_slice(),
            Geometry::Mesh { .. } | Geometry::Auto { .. } => &mut [],
        };
        for (coordinate, by) in points.iter_mut().flat_map(|point| point.iter_mut().zip(offset)) {
            if by != 0.0 {
                *coordinate = number((*coordinate + by) as f32);
            }
        }
        self
    }

    /// Sets the middle of a box, a sphere or a capsule.
    #[must_use]
    pub fn with_center(mut self, point: [impl Into<f64>; 3]) -> Self {
        if let Geometry::Box { center, .. }
        | Geometry::Sphere { center, .. }
        | Geometry::Capsule { center, .. } = &mut self.geometry
        {
            *center = vector(point);
        }
        self
    }

    /// Sets the half extents of a box.
    #[must_use]
    pub fn with_half_extents(mut self, meters: [impl Into<f64>; 3]) -> Self {
        if let Geometry::Box { half_extents, .. } = &mut self.geometry {
            *half_extents = vector(meters);
        }
        self
    }

    /// Sets the radius of a sphere or a capsule.
    #[must_use]
    pub fn with_radius(mut self, meters: impl Into<f64>) -> Self {
        if let Geometry::Sphere { radius, .. } | Geometry::Capsule { radius, .. } =
            &mut self.geometry
        {
            *radius = number(meters);
        }
        self
    }

    /// Sets the half height of a capsule.
    #[must_use]
    pub fn with_half_height(mut self, meters: impl Into<f64>) -> Self {
        if let Geometry::Capsule { half_height, .. } = &mut self.geometry {
            *half_height = number(meters);
        }
        self
    }

    /// Sets the points of a hull.
    #[must_use]
    pub fn with_points<N: Into<f64>>(mut self, corners: impl IntoIterator<Item = [N; 3]>) -> Self {
        if let Geometry::Hull { points } = &mut self.geometry {
            *points = corners.into_iter().map(vector).collect();
        }
        self
    }

    /// Sets the rotation of a box or a capsule.
    #[must_use]
    pub fn with_rotation(mut self, degrees: [impl Into<f64>; 3]) -> Self {
        if let Geometry::Box { rotation, .. } | Geometry::Capsule { rotation, .. } =
            &mut self.geometry
        {
            *rotation = vector(degrees);
        }
        self
    }

    /// Gives the shape a material slot of its own, which wins over the collider's.
    #[must_use]
    pub fn with_material(mut self, slot: impl Into<String>) -> Self {
        self.material = Some(slot.into());
        self
    }

    /// Lets the shape wear the collider's material.
    #[must_use]
    pub fn without_material(self) -> Self {
        Self { material: None, ..self }
    }

    /// The shape's type and sizes.
    pub fn geometry(&self) -> &Geometry {
        &self.geometry
    }

    /// The shape's own material slot.
    pub fn material(&self) -> Option<&str> {
        self.material.as_deref()
    }

    /// The shape's `type`.
    pub fn kind(&self) -> ShapeKind {
        match self.geometry {
            Geometry::Box { .. } => ShapeKind::Box,
            Geometry::Sphere { .. } => ShapeKind::Sphere,
            Geometry::Capsule { .. } => ShapeKind::Capsule,
            Geometry::Hull { .. } => ShapeKind::Hull,
            Geometry::Mesh { .. } => ShapeKind::Mesh,
            Geometry::Auto { .. } => ShapeKind::Auto,
        }
    }

    /// What a collider with no `shapes` has.
    pub(crate) const DEFAULT: Self = Self::new(Geometry::Auto { method: Method::Default });

    const fn new(geometry: Geometry) -> Self {
        Self { geometry, material: None }
    }

    /// A hash of what `==` compares. `Hash` itself would promise `Eq`, which a NaN breaks.
    pub(crate) fn key(&self) -> u64 {
        let mut hasher = FixedState::default().build_hasher();
        self.hash_into(&mut hasher);
        hasher.finish()
    }

    fn hash_into(&self, state: &mut impl Hasher) {
        (self.kind(), &self.material).hash(state);
        let mut numbers = |numbers: &[f64]| numbers.iter().for_each(|n| n.to_bits().hash(state));
        match &self.geometry {
            Geometry::Box { center, half_extents, rotation } => {
                numbers([*center, *half_extents, *rotation].as_flattened());
            }
            Geometry::Sphere { center, radius } => {
                numbers(center);
                numbers(&[*radius]);
            }
            Geometry::Capsule { center, radius, half_height, rotation } => {
                numbers([*center, *rotation, [*radius, *half_height, 0.0]].as_flattened());
            }
            Geometry::Hull { points } => numbers(points.as_flattened()),
            Geometry::Mesh { node } => node.hash(state),
            Geometry::Auto { method } => method.hash(state),
        }
    }
}

fn vector(numbers: [impl Into<f64>; 3]) -> [f64; 3] {
    numbers.map(number)
}

/// L9: a widened `f32` counts as its shortest form, and `-0` as `0`.
pub(crate) fn number(value: impl Into<f64>) -> f64 {
    let value = value.into() + 0.0;
    let narrow = value as f32;
    // Eighths below 1000 have at most six digits, which an `f32` always keeps.
    let is_short = || value.abs() < 1000.0 && f64::from((value * 8.0) as i32) == value * 8.0;
    if f64::from(narrow) != value || is_short() { value } else { shortest(narrow) }
}

#[cold]
fn shortest(narrow: f32) -> f64 {
    narrow.to_string().parse().unwrap_or(narrow.into())
}
