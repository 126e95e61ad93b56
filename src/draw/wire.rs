//! A shape as lines in the world.

use std::f64::consts::{PI, TAU};

use glam::{DAffine3, DVec3};

use crate::collider::Geometry;
use crate::collider::hull::Hull;

/// Straight pieces in half a circle.
const ARC_STEPS: u32 = 24;
/// Nothing is drawn farther out, in meters, so that no sum or product overflows.
const FARTHEST: f64 = 1e12;

/// Points that are joined in order.
pub(super) type Polyline = Vec<DVec3>;

pub(super) enum Wire {
    Edges(Vec<[DVec3; 2]>),
    /// A capsule along the Y of `place`, which may stretch it. A sphere has no `half_height`.
    Round {
        place: DAffine3,
        radius: f64,
        half_height: f64,
    },
}

impl Wire {
    /// `None` for a shape that comes from a mesh.
    pub(super) fn of(geometry: &Geometry, owner: DAffine3) -> Option<Self> {
        let place = owner * geometry.pose().matrix();
        let edges = |edges: Vec<[DVec3; 2]>| {
            Self::Edges(
                edges.iter().map(|ends| ends.map(|at| place.transform_point3(at))).collect(),
            )
        };
        Some(match *geometry {
            Geometry::Box { half_extents, .. } => edges(box_edges(half_extents.into())),
            Geometry::Sphere { radius, .. } => Self::Round { place, radius, half_height: 0.0 },
            Geometry::Capsule { radius, half_height, .. } => {
                Self::Round { place, radius, half_height }
            }
            Geometry::Hull { ref points } => {
                let points: Vec<DVec3> = points.iter().copied().map(DVec3::from).collect();
                edges(Hull::of(&points).edges().map(|ends| ends.map(|at| points[at])).collect())
            }
            Geometry::Mesh { .. } | Geometry::Auto { .. } => return None,
        })
    }

    pub(super) fn is_in_range(&self) -> bool {
        let lines = self.lines(DVec3::Y);
        !lines.is_empty() && lines.iter().flatten().all(|point| point.length() <= FARTHEST)
    }

    /// The lines to show someone who looks along `sight`. For a round shape these are its outline
    /// from there, and the rings at which its ends begin.
    pub(super) fn lines(&self, sight: DVec3) -> Vec<Polyline> {
        let (place, radius, half_height) = match *self {
            Self::Edges(ref edges) => return edges.iter().map(|ends| ends.to_vec()).collect(),
            Self::Round { place, radius, half_height } => (place, radius, half_height),
        };
        // In the shape's own frame it is round, however it is stretched in the world.
        let sight = (place.matrix3.inverse() * sight).normalize_or(DVec3::Z);
        let across = DVec3::Y.cross(sight).normalize_or(DVec3::X);
        let (up, end) = (sight.cross(across), DVec3::Y * half_height);
        let arc = |center: DVec3, from: DVec3, through: DVec3, angle: f64| {
            let steps = (angle / PI) as u32 * ARC_STEPS;
            (0..=steps).map(move |step| {
                let (sin, cos) = (angle * f64::from(step) / f64::from(steps)).sin_cos();
                place.transform_point3(center + (from * cos + through * sin) * radius)
            })
        };
        let mut outline: Polyline =
            arc(end, across, up, PI).chain(arc(-end, -across, -up, PI)).collect();
        outline.push(outline[0]);
        let ends = [end, -end].into_iter().take(if half_height == 0.0 { 1 } else { 2 });
        let rings = ends.map(|center| arc(center, DVec3::X, DVec3::Z, TAU).collect());
        std::iter::once(outline).chain(rings).collect()
    }
}

fn box_edges(half: DVec3) -> Vec<[DVec3; 2]> {
    let reach = |axis: usize| DVec3::AXES[axis % 3] * half;
    let along = |axis: usize| {
        [(-1.0, -1.0), (-1.0, 1.0), (1.0, -1.0), (1.0, 1.0)].map(|(first, second)| {
            let middle = reach(axis + 1) * first + reach(axis + 2) * second;
            [middle - reach(axis), middle + reach(axis)]
        })
    };
    (0..3).flat_map(along).collect()
}
