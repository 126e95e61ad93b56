//! Written shapes as parry sees them. Nothing here shares code with the importers.

use dhmap::{Geometry, Map, Shape};
use parry3d_f64::math::Pose;
pub(super) use parry3d_f64::math::{Rotation, Vector};
use parry3d_f64::query::Ray;
use parry3d_f64::shape::SharedShape;

use super::{Random, shapes};

/// How far a written surface may be from the source's, in meters.
const SLACK: f64 = 5e-4;
/// No shape in these tests reaches farther from its middle.
const REACH: f64 = 200.0;

pub(super) struct Body {
    pub(super) pose: Pose,
    pub(super) shape: SharedShape,
}

impl Body {
    pub(super) fn of(shape: &Shape) -> Self {
        let (center, [x, y, z], shape) = match *shape.geometry() {
            Geometry::Box { center, half_extents: [x, y, z], rotation, .. } => {
                (center, rotation, SharedShape::cuboid(x, y, z))
            }
            Geometry::Sphere { center, radius, .. } => {
                (center, [0.0; 3], SharedShape::ball(radius))
            }
            Geometry::Capsule { center, radius, half_height, rotation, .. } => {
                (center, rotation, SharedShape::capsule_y(half_height, radius))
            }
            Geometry::Hull { ref points, .. } => {
                let points: Vec<Vector> = points.iter().copied().map(Vector::from).collect();
                ([0.0; 3], [0.0; 3], SharedShape::convex_hull(&points).unwrap())
            }
            ref other => panic!("an import wrote {other:?}"),
        };
        let turns = [(Vector::Z, z), (Vector::Y, y), (Vector::X, x)];
        let rotation = turns.into_iter().fold(Rotation::IDENTITY, |so_far, (axis, degrees)| {
            Rotation::from_axis_angle(axis, degrees.to_radians()) * so_far
        });
        Self { pose: Pose::from_parts(center.into(), rotation), shape }
    }

    pub(super) fn distance(&self, point: Vector) -> f64 {
        self.shape.distance_to_point(&self.pose, point, true)
    }

    /// How far a ray goes before it hits.
    pub(super) fn cast(&self, from: Vector, direction: Vector) -> Option<f64> {
        self.shape.cast_ray(&self.pose, &Ray::new(from, direction), f64::MAX, true)
    }
}

pub(super) fn bodies(map: &Map) -> Vec<Body> {
    shapes(map).iter().map(Body::of).collect()
}

/// Asserts that the shapes of `map` together fill the convex space in which `contains` holds.
/// `middle` is a point of it. The space's surface is found by bisection, and compared with where
/// rays hit and with which side of the shapes points are on.
#[track_caller]
pub(super) fn assert_fills(map: &Map, middle: Vector, contains: impl Fn(Vector) -> bool) {
    let (bodies, mut random) = (bodies(map), Random(1));
    assert!(contains(middle));
    for _ in 0..30 {
        let outwards = random.vector(-1.0, 1.0).normalize();
        let at = |distance: f64| middle + outwards * distance;
        let (surface, _) = (0..40).fold((0.0, REACH), |(inside, outside): (f64, f64), _| {
            let between = inside.midpoint(outside);
            if contains(at(between)) { (between, outside) } else { (inside, between) }
        });
        let hits = bodies.iter().filter_map(|body| body.cast(at(surface + 1.0), -outwards));
        let miss = hits.fold(f64::INFINITY, f64::min) - 1.0;
        assert!(miss.abs() < SLACK, "off by {miss} towards {outwards}:\n{map}");

        let is_in = |point| bodies.iter().any(|body| body.distance(point) < 1e-5);
        let inside = [random.between(0.0, surface), surface - SLACK];
        assert!(inside.into_iter().all(|distance| is_in(at(distance))), "hollow:\n{map}");
        assert!(!is_in(at(surface + 10.0 * SLACK)), "too large:\n{map}");
    }
}

/// The distance from a point to the stretch of one axis within `half_length` of the origin.
pub(super) fn distance_to_axis(mut point: Vector, axis: usize, half_length: f64) -> f64 {
    point[axis] -= point[axis].clamp(-half_length, half_length);
    point.length()
}
