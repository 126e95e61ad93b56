//! Clouds of points: joins those that nearly coincide, and finds the corners of their convex hull.

use foldhash::{HashMap, HashSet};
use glam::{DMat3, DVec3, I64Vec3};
#[cfg(feature = "import")]
use parry3d_f64::bounding_volume::Aabb;
use parry3d_f64::math::Vector;
#[cfg(feature = "import")]
use parry3d_f64::partitioning::{Bvh, BvhBuildStrategy};
use parry3d_f64::transformation::try_convex_hull;

/// How much farther out, as a share, a cloud's outermost points are pushed to find its corners.
const FLARE: f64 = 1e-6;

pub(crate) fn to_parry(point: DVec3) -> Vector {
    point.to_array().into()
}

/// A tree of bounding boxes, whose leaves are numbered as `groups` are.
#[cfg(feature = "import")]
pub(crate) fn tree<'a>(groups: impl Iterator<Item = &'a [DVec3]>) -> Bvh {
    let bounds = groups.map(|group| Aabb::from_points(group.iter().copied().map(to_parry)));
    Bvh::from_iter(BvhBuildStrategy::Binned, bounds.enumerate())
}

pub(crate) fn middle(points: &[DVec3]) -> DVec3 {
    points.iter().sum::<DVec3>() / points.len() as f64
}

/// For each point, the index of an earlier one that is within `noise` of it, or else its own.
pub(crate) fn weld(points: &[DVec3], noise: f64) -> Vec<usize> {
    let cell = |point: DVec3| (point / (2.0 * noise)).floor().as_i64vec3();
    let mut cells: HashMap<I64Vec3, Vec<usize>> = HashMap::default();
    let first = |(index, &point): (usize, &DVec3)| {
        let low = cell(point - noise);
        let around = (0..8).map(|bits| low + I64Vec3::new(bits & 1, (bits >> 1) & 1, bits >> 2));
        let mut near = around.filter_map(|cell| cells.get(&cell)).flatten().copied();
        near.find(|&other| points[other].distance(point) <= noise).unwrap_or_else(|| {
            cells.entry(cell(point)).or_default().push(index);
            index
        })
    };
    points.iter().enumerate().map(first).collect()
}

/// The corners of the hull of `points` in their order, and how many faces it has. `None` if it is
/// flat.
pub(crate) fn hull(points: &[DVec3], noise: f64) -> Option<(Vec<DVec3>, usize)> {
    let first = weld(points, noise).into_iter().enumerate();
    let points: Vec<DVec3> = first.filter(|(a, b)| a == b).map(|(at, _)| points[at]).collect();
    // parry takes a thin cloud for a flat one, so it gets a plump copy. The flare puts a point
    // that lies on an edge or a face inside.
    let (to_unit, middle) = (unit_scale(&points, 2.0 * noise)?, middle(&points));
    let copies = points.iter().map(|&point| to_unit * (point - middle));
    let copies: Vec<Vector> =
        copies.map(|point| to_parry(point * (1.0 + FLARE * point.length_squared()))).collect();
    let Ok((corners, triangles)) = try_convex_hull(&copies) else {
        // The engine takes any cloud for its hull.
        return Some((points, 0));
    };
    let directions = triangles.iter().filter_map(|triangle| {
        let [a, b, c] = triangle.map(|at| corners[at as usize]);
        Some(((b - a).cross(c - a).try_normalize()? * 1e3).to_array().map(|it| it.round() as i32))
    });
    let faces = directions.collect::<HashSet<_>>().len();
    let bits = |point: &Vector| point.to_array().map(f64::to_bits);
    let corners: HashSet<_> = corners.iter().map(bits).collect();
    let kept = points.into_iter().zip(&copies).filter(|(_, copy)| corners.contains(&bits(copy)));
    Some((kept.map(|(point, _)| point).collect(), faces))
}

/// What scales a cloud to about 1 along its length, its width and its thickness.
fn unit_scale(points: &[DVec3], thinnest: f64) -> Option<DMat3> {
    let mut rests: Vec<DVec3> = points.iter().map(|&point| point - points[0]).collect();
    let mut rows = [DVec3::ZERO; 3];
    for row in &mut rows {
        let by_length = |a: &DVec3, b: &DVec3| a.length_squared().total_cmp(&b.length_squared());
        let longest =
            rests.iter().copied().max_by(by_length).filter(|it| it.length() > thinnest)?;
        rests.iter_mut().for_each(|rest| *rest = rest.reject_from(longest));
        *row = longest / longest.length_squared();
    }
    Some(DMat3::from_cols(rows[0], rows[1], rows[2]).transpose())
}
