//! A shape in world space, from the reader that works it out to the numbers that are written.

use glam::{DMat3, DVec3};

use super::Mirror;
use crate::collider::{OwnerKind, Shape, frame, rules};

/// Written numbers are multiples of this.
pub(super) const STEP: f64 = 1e-5;
const STEPS_PER_UNIT: f64 = 1e5;
/// No coordinate or size is larger, so every multiple of `STEP` has at most 15 digits.
pub(super) const LARGEST: f64 = 1e9;
/// The half extent that a box gets along an axis on which it has none.
const THINNEST: f64 = 0.0005;

pub(super) const NO_SIZE: &str = "it has no size";
pub(super) const OUT_OF_RANGE: &str = "its place or size is not a finite number below a billion";

/// A shape in world meters.
#[derive(Debug, Clone)]
pub(super) enum WorldShape {
    /// `axes` are perpendicular unit vectors of either handedness.
    Box {
        center: DVec3,
        axes: DMat3,
        half: DVec3,
    },
    Sphere {
        center: DVec3,
        radius: f64,
    },
    /// `axis` is a unit vector.
    Capsule {
        center: DVec3,
        axis: DVec3,
        radius: f64,
        half_height: f64,
    },
    Hull(Vec<DVec3>),
}

impl WorldShape {
    /// Why no map can hold this, if that is so.
    pub(super) fn flaw(&self) -> Option<&'static str> {
        let fits = |vector: &DVec3| vector.abs().cmple(DVec3::splat(LARGEST)).all();
        let (in_range, size) = match self {
            Self::Box { center, axes, half } => {
                (fits(center) && fits(half) && axes.is_finite(), median(*half))
            }
            Self::Sphere { center, radius } => (fits(center) && *radius <= LARGEST, *radius),
            Self::Capsule { center, axis, radius, half_height } => {
                (fits(center) && fits(axis) && radius + half_height <= LARGEST, *radius)
            }
            Self::Hull(points) => (points.iter().all(fits), LARGEST),
        };
        if !in_range {
            return Some(OUT_OF_RANGE);
        }
        (round(size) <= 0.0).then_some(NO_SIZE)
    }

    /// Whether it is a hull that the engine would skip, once its numbers are rounded.
    pub(super) fn is_flat(&self) -> bool {
        self.flaw().is_none()
            && rules::warning(&self.clone().into_shape(None), OwnerKind::Object).is_some()
    }

    /// Gives a flat box the thickness that the engine demands, and says so.
    pub(super) fn thicken(&mut self) -> Option<&'static str> {
        let Self::Box { half, .. } = self else { return None };
        let before = *half;
        *half = half.map(|extent| if round(extent) > 0.0 { extent } else { THINNEST });
        (*half != before).then_some("a flat box became 1 mm thick")
    }

    pub(super) fn into_shape(self, mirror: Option<Mirror>) -> Shape {
        let flip = match mirror {
            None => DVec3::ONE,
            Some(Mirror::X) => DVec3::new(-1.0, 1.0, 1.0),
            Some(Mirror::Z) => DVec3::new(1.0, 1.0, -1.0),
        };
        let point = |point: DVec3| (point * flip).to_array().map(round);
        let degrees = |rotation| frame::to_degrees(rotation).map(round);
        match self {
            Self::Box { center, axes, half } => {
                let rotation = right_handed(DMat3::from_diagonal(flip) * axes);
                Shape::cuboid(point(center), half.to_array().map(round))
                    .with_rotation(degrees(rotation))
            }
            Self::Sphere { center, radius } => Shape::sphere(point(center), round(radius)),
            Self::Capsule { center, axis, radius, half_height } => {
                Shape::capsule(point(center), round(radius), round(half_height))
                    .with_rotation(degrees(tilt(axis * flip)))
            }
            Self::Hull(points) => Shape::hull(points.into_iter().map(point)),
        }
    }
}

fn round(number: f64) -> f64 {
    (number * STEPS_PER_UNIT).round() / STEPS_PER_UNIT
}

fn median(vector: DVec3) -> f64 {
    vector.x.min(vector.y).max(vector.x.max(vector.y).min(vector.z))
}

/// A box is the same with one axis reversed. This reverses the one that points most backwards,
/// which leaves the smallest rotation.
fn right_handed(mut axes: DMat3) -> DMat3 {
    if axes.determinant() < 0.0 {
        let forwardness = DVec3::new(axes.x_axis.x, axes.y_axis.y, axes.z_axis.z);
        *axes.col_mut(forwardness.min_position()) *= -1.0;
    }
    axes
}

/// A rotation that lays +Y along `axis`, either way round, with no needless spin about it.
fn tilt(axis: DVec3) -> DMat3 {
    const NOISE: f64 = 5e-7;
    let leading = [axis.y, axis.z, -axis.x].into_iter().find(|part| part.abs() > NOISE);
    let y = axis * leading.unwrap_or(1.0).signum();
    let across = DVec3::X.cross(y);
    let z = if across.length() > NOISE { across.normalize() } else { DVec3::Z };
    DMat3::from_cols(y.cross(z), y, z)
}
