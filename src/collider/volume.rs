//! The space that a shape fills in the world.

use glam::{DAffine3, DMat3, DVec3};

use super::frame::Pose;
use super::{Geometry, Shape, ZERO};

/// A box along the world's axes.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Bounds {
    pub(crate) min: DVec3,
    pub(crate) max: DVec3,
}

impl Bounds {
    pub(crate) fn at(point: DVec3) -> Self {
        Self { min: point, max: point }
    }

    /// `None` for no points.
    pub(crate) fn of(points: impl IntoIterator<Item = DVec3>) -> Option<Self> {
        points.into_iter().map(Self::at).reduce(Self::union)
    }

    pub(crate) fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub(crate) fn grown(self, by: DVec3) -> Self {
        Self { min: self.min - by, max: self.max + by }
    }

    pub(crate) fn holds(self, other: Self) -> bool {
        self.union(other) == self
    }

    pub(crate) fn touches(self, other: Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }
}

/// The hull of some points, with a ball rolled over it. A box and a hull have no ball, a sphere has
/// one point, and a capsule two.
pub(crate) struct Volume {
    pub(crate) points: Vec<DVec3>,
    /// Turns a ball of radius 1 into this one, which an uneven scale stretches.
    pub(crate) ball: DMat3,
}

impl Volume {
    /// `None` for a shape that comes from a mesh.
    pub(crate) fn of(shape: &Shape, owner: DAffine3) -> Option<Self> {
        let (mut points, radius) = match *shape.geometry() {
            Geometry::Box { half_extents: [x, y, z], .. } => {
                let face = |x| [[x, -y, -z], [x, -y, z], [x, y, -z], [x, y, z]].map(DVec3::from);
                ([face(-x), face(x)].concat(), 0.0)
            }
            Geometry::Sphere { radius, .. } => (vec![DVec3::ZERO], radius),
            Geometry::Capsule { radius, half_height, .. } => {
                (vec![DVec3::Y * half_height, DVec3::Y * -half_height], radius)
            }
            Geometry::Hull { ref points } => (points.iter().map(|it| (*it).into()).collect(), 0.0),
            Geometry::Mesh { .. } | Geometry::Auto { .. } => return None,
        };
        let place = owner * shape.geometry().pose().matrix();
        points.iter_mut().for_each(|point| *point = place.transform_point3(*point));
        Some(Self { points, ball: place.matrix3 * radius })
    }

    pub(crate) fn bounds(&self) -> Option<Bounds> {
        let reach = DVec3::from([0, 1, 2].map(|axis| self.ball.row(axis).length()));
        Some(Bounds::of(self.points.iter().copied())?.grown(reach))
    }
}

impl Geometry {
    /// Its `center` and `rotation`, where it has them.
    pub(crate) fn pose(&self) -> Pose {
        let (position, rotation) = match *self {
            Self::Box { center, rotation, .. } | Self::Capsule { center, rotation, .. } => {
                (center, rotation)
            }
            Self::Sphere { center, .. } => (center, ZERO),
            Self::Hull { .. } | Self::Mesh { .. } | Self::Auto { .. } => (ZERO, ZERO),
        };
        Pose { position, rotation, ..Pose::NONE }
    }
}
