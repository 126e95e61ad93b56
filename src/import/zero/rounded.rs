//! A rounded box, which is also what a sphere and a capsule are.

use glam::DVec3;

use super::body::Kind;
use super::{Body, WorldPose};
use crate::import::world_shape::{STEP, WorldShape};

/// What becomes of a rounded box that is neither a sphere nor a capsule.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
#[non_exhaustive]
pub enum Rounding {
    /// One box of the outer size, with sharp edges.
    #[default]
    OuterBox,
    /// The same space exactly, as 3 boxes and 12 capsules, or 1 and 4 around a flat core.
    Exact,
}

/// Everything within `radius` of a box.
pub(super) struct RoundedBox {
    pose: WorldPose,
    /// Half extents in world meters. Those too small to write are zero.
    core: DVec3,
    radius: f64,
}

impl RoundedBox {
    /// `None` for a body that is no primitive.
    pub(super) fn of(body: &Body, pose: WorldPose) -> Option<Self> {
        let (core, radius) = match body.shape {
            Kind::Box => (body.half_extents?.get(), body.rounding.unwrap_or(0.0)),
            Kind::Sphere => (DVec3::ZERO, body.radius?),
            Kind::Capsule => (DVec3::Y * body.half_height?, body.radius?),
            Kind::Compound | Kind::Mesh => return None,
        };
        let scaled = |size: f64| if size * pose.scale < STEP { 0.0 } else { size * pose.scale };
        Some(Self { pose, core: core.map(scaled), radius: scaled(radius) })
    }

    /// The shapes, and how they differ from the rounded box if they do.
    pub(super) fn shapes(&self, rounding: Rounding) -> (Vec<WorldShape>, Option<&'static str>) {
        let Self { pose, core, radius } = *self;
        let long_axes: Vec<usize> = (0..3).filter(|&axis| core[axis] != 0.0).collect();
        if radius == 0.0 {
            (vec![self.cuboid(core)], None)
        } else if long_axes.is_empty() {
            (vec![WorldShape::Sphere { center: pose.center, radius }], None)
        } else if long_axes.len() == 1 || rounding == Rounding::Exact {
            let edges = long_axes.into_iter().flat_map(|axis| self.edges(axis));
            (self.faces().chain(edges).collect(), None)
        } else {
            (vec![self.cuboid(core + radius)], Some("a rounded box became its outer box"))
        }
    }

    fn cuboid(&self, half: DVec3) -> WorldShape {
        WorldShape::Box { center: self.pose.center, axes: self.pose.axes, half }
    }

    /// The core, grown along each axis in turn.
    fn faces(&self) -> impl Iterator<Item = WorldShape> {
        let grown = DVec3::AXES.into_iter().map(|axis| self.core + axis * self.radius);
        grown.filter(|half| half.min_element() != 0.0).map(|half| self.cuboid(half))
    }

    /// A capsule on each edge of the core that runs along `axis`.
    fn edges(&self, axis: usize) -> impl Iterator<Item = WorldShape> {
        let sides = |axis: usize| {
            let offset = self.pose.axes.col(axis % 3) * self.core[axis % 3];
            [-offset, offset].into_iter().take(if offset == DVec3::ZERO { 1 } else { 2 })
        };
        let offsets = sides(axis + 1).flat_map(move |a| sides(axis + 2).map(move |b| a + b));
        offsets.map(move |offset| WorldShape::Capsule {
            center: self.pose.center + offset,
            axis: self.pose.axes.col(axis),
            radius: self.radius,
            half_height: self.core[axis],
        })
    }
}
