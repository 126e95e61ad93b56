//! The edges of a convex hull.
//!
//! Points are added one at a time, each in place of the faces that it sees. What a point sees is
//! decided in integers, so points in one plane or line, which maps are full of, cannot tear the hull.

use std::collections::{BTreeMap, BTreeSet};

use glam::DVec3;

/// Steps from the middle of a cloud to its edge. A volume then takes at most 114 bits.
const GRID: f64 = (1_u64 << 36) as f64;
/// Faces that meet at less than this angle, in radians, are one face and rounding.
const LEAST_BEND: f64 = 1e-4;

type Point = [i128; 3];

/// Three indices, anticlockwise from outside.
type Face = [usize; 3];

/// The edges at which the hull bends. A flat cloud has none.
pub(super) fn edges(points: &[DVec3]) -> Vec<[DVec3; 2]> {
    let grid = on_grid(points);
    let direction = |face| DVec3::from(normal(&grid, face).map(|part| part as f64)).normalize();
    let faces = faces(&grid).unwrap_or_default();
    let beside: BTreeMap<_, _> =
        faces.iter().flat_map(|&face| sides(face).map(|side| (side, direction(face)))).collect();
    let bends = beside.iter().filter(|&(&(from, to), left)| {
        from < to && beside.get(&(to, from)).is_none_or(|right| left.distance(*right) > LEAST_BEND)
    });
    bends.map(|(&(from, to), _)| [points[from], points[to]]).collect()
}

fn on_grid(points: &[DVec3]) -> Vec<Point> {
    let low = points.iter().copied().fold(DVec3::MAX, DVec3::min) / 2.0;
    let high = points.iter().copied().fold(DVec3::MIN, DVec3::max) / 2.0;
    let (middle, reach) = (low + high, (high - low).max_element());
    let steps = |point: &DVec3| ((point - middle) / reach * GRID).round().to_array();
    points.iter().map(|point| steps(point).map(|at| at.clamp(-GRID, GRID) as i128)).collect()
}

fn faces(grid: &[Point]) -> Option<Vec<Face>> {
    // From the outside in, so that most inner points are passed over at once.
    let mut order: Vec<usize> = (0..grid.len()).collect();
    order.sort_by_key(|&index| -dot(grid[index], grid[index]));
    let find = |is_wanted: &dyn Fn(usize) -> bool| order.iter().copied().find(|&at| is_wanted(at));
    let a = *order.first()?;
    let b = find(&|b| grid[b] != grid[a])?;
    let c = find(&|c| normal(grid, [a, b, c]) != [0; 3])?;
    let with_normal = |face: Face| (face, normal(grid, face));
    let height = |(face, normal): &(Face, Point), point: usize| {
        dot(*normal, difference(grid[point], grid[face[0]]))
    };
    // Both sides of a triangle. A point off its plane sees one of them, and makes a tetrahedron.
    let mut faces = vec![with_normal([a, b, c]), with_normal([a, c, b])];
    let d = find(&|d| height(&faces[0], d) != 0)?;
    for point in std::iter::once(d).chain(order) {
        let seen = faces.extract_if(.., |face| height(face, point) > 0);
        let seen: BTreeSet<_> = seen.flat_map(|(face, _)| sides(face)).collect();
        let horizon = seen.iter().filter(|&&(from, to)| !seen.contains(&(to, from)));
        faces.extend(horizon.map(|&(from, to)| with_normal([from, to, point])));
    }
    Some(faces.into_iter().map(|(face, _)| face).collect())
}

fn sides([a, b, c]: Face) -> [(usize, usize); 3] {
    [(a, b), (b, c), (c, a)]
}

fn normal(grid: &[Point], [a, b, c]: Face) -> Point {
    let (u, v) = (difference(grid[b], grid[a]), difference(grid[c], grid[a]));
    [u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]]
}

fn difference(a: Point, b: Point) -> Point {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
}

fn dot(a: Point, b: Point) -> i128 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lattice_has_the_edges_of_its_cube() {
        let lattice = (0..125).map(|at| [at % 5, at / 5 % 5, at / 25].map(f64::from).into());
        let edges = edges(&lattice.collect::<Vec<_>>().repeat(2));
        assert_eq!(edges.len(), 12);
        assert!(edges.iter().all(|[from, to]| from.distance(*to) == 4.0));
    }

    #[test]
    fn random_clouds_have_the_edges_that_parry_finds() {
        let mut seed = 7_u32;
        let mut random = || {
            seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            f64::from(seed >> 8) / 1e6
        };
        for count in 4..40 {
            let cloud: Vec<[f64; 3]> = (0..count).map(|_| [random(), random(), random()]).collect();
            let index = |point: [f64; 3]| {
                cloud.iter().position(|&at| DVec3::from(at).distance(point.into()) < 1e-9)
            };
            let pair = |ends: [[f64; 3]; 2]| BTreeSet::from(ends.map(index));
            let ours = edges(&cloud.iter().copied().map(DVec3::from).collect::<Vec<_>>());
            let ours: BTreeSet<_> = ours.iter().map(|ends| pair(ends.map(Into::into))).collect();

            let points: Vec<_> = cloud.iter().copied().map(Into::into).collect();
            let (corners, faces) = parry3d_f64::transformation::convex_hull(&points);
            let sides = faces.iter().flat_map(|face| sides(face.map(|at| at as usize)));
            let theirs = sides.map(|(from, to)| pair([corners[from].into(), corners[to].into()]));
            assert_eq!(ours, theirs.collect(), "{count} points");
        }
    }
}
