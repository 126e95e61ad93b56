//! Measured points, such as a mesh's vertices, and the corners of their convex hull.
//!
//! Such points are rounded. So those that nearly coincide are one, and one that lies nearly on an
//! edge or a face is no corner.

use foldhash::{HashMap, HashSet};
use glam::{DMat3, DVec3, I64Vec3};

use super::hull::Hull;

/// How much farther out, as a share, a cloud's outermost points are pushed to find its corners.
const FLARE: f64 = 1e-6;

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
    // The flare puts a point that lies nearly on an edge or a face inside. It is applied at unit
    // scale, so that it does the same to a thin cloud.
    let (to_unit, middle) = (unit_scale(&points, 2.0 * noise)?, middle(&points));
    let copies = points.iter().map(|&point| to_unit * (point - middle));
    let hull = Hull::of(&Vec::from_iter(copies.map(|it| it * (1.0 + FLARE * it.length_squared()))));
    let faces = HashSet::from_iter(hull.normals().map(|it| (it * 1e3).round().as_ivec3())).len();
    (faces > 0).then(|| (hull.corners().into_iter().map(|at| points[at]).collect(), faces))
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

#[cfg(test)]
mod tests {
    use glam::DQuat;

    use super::*;

    #[test]
    fn a_turned_lattice_in_32_bits_has_the_corners_of_its_cube() {
        let turn = DQuat::from_axis_angle(DVec3::new(1.0, 2.0, 3.0).normalize(), 0.7);
        let place = |at: u8| DVec3::from([at % 3, at / 3 % 3, at / 9].map(f64::from)) - 1.0;
        let points = Vec::from_iter((0..27).map(|at| (turn * place(at)).as_vec3().as_dvec3()));
        let corners = [0, 2, 6, 8, 18, 20, 24, 26].map(|at| points[at]);
        assert_eq!(hull(&points, 1e-4).unwrap().0, corners);
        assert_eq!(hull(&points[..9], 1e-4), None);
    }
}
