//! The shape of a given type around some points.
//!
//! A box lies along the axes of the points' frame, and a capsule along the longest of them. Sizes are
//! rounded up to a tenth of a millimeter. A hull's points are some of those given.

use glam::DVec3;

use super::motion::rounded;
use super::{Bounds, Shape, ShapeKind, cloud, number};
use crate::diagnostic::{Code, Diagnostic};

const DECIMALS: i32 = 4;
const STEP: f64 = 1e-4;
/// What 32 bits lose of a number, as a share of it. A size of `0.3` must not be rounded up for that.
const LOSS: f64 = f32::EPSILON as f64;

pub(crate) fn around(points: &[DVec3], kind: ShapeKind) -> Result<Shape, Diagnostic> {
    let refusal = |message: &str, hint: &str| Diagnostic::new(Code::NoFit, message).with_hint(hint);
    let bounds = Bounds::of(points.iter().copied())
        .ok_or_else(|| refusal("the part has no vertices", "`dhmap parts` shows which have"))?;
    let noise = LOSS * bounds.min.abs().max(bounds.max.abs()).max_element();
    let center = bounds.min.midpoint(bounds.max).map(|it| rounded(it, DECIMALS));
    let half = (bounds.max - center).max(center - bounds.min);
    let up = |length: f64| rounded(((length - noise) / STEP).ceil() * STEP, DECIMALS);
    let farthest = |reach: &dyn Fn(DVec3) -> f64| {
        up(points.iter().map(|point| reach(*point - center)).fold(0.0, f64::max)).max(0.0)
    };
    Ok(match kind {
        ShapeKind::Box => {
            Shape::cuboid(center.to_array(), half.to_array().map(|it| up(it).max(STEP)))
        }
        ShapeKind::Sphere => Shape::sphere(center.to_array(), farthest(&DVec3::length).max(STEP)),
        ShapeKind::Capsule => {
            let (axis, degrees) = match half {
                DVec3 { x, y, z } if y >= x.max(z) => (DVec3::Y, [0, 0, 0]),
                DVec3 { x, z, .. } if x >= z => (DVec3::X, [0, 0, 90]),
                _ => (DVec3::Z, [90, 0, 0]),
            };
            let across = |point: DVec3| point.reject_from_normalized(axis).length();
            let radius = farthest(&across).max(STEP);
            let in_cap = |point| (radius.powi(2) - across(point).powi(2)).max(0.0).sqrt();
            let half_height = farthest(&|point| point.dot(axis).abs() - in_cap(point));
            Shape::capsule(center.to_array(), radius, half_height).with_rotation(degrees)
        }
        ShapeKind::Hull => {
            let hull = cloud::hull(points, noise.max(1e-9));
            let (corners, _) = hull.ok_or_else(|| refusal("the part is flat", "fit a `box`"))?;
            let short = |it: f64| number(rounded(it, 7) as f32);
            Shape::hull(corners.into_iter().map(|corner| corner.to_array().map(short)))
        }
        ShapeKind::Mesh | ShapeKind::Auto => {
            let hint = "fit a `box`, a `sphere`, a `capsule` or a `hull`";
            return Err(refusal(&format!("the compiler builds a shape of type `{kind}`"), hint));
        }
    })
}
