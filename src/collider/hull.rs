//! The one convex hull, for drawing, fitting and importing.
//!
//! Points are added one at a time, each in place of the faces that it sees. What a point sees is
//! decided in integers, so points in one plane or line, which maps are full of, cannot tear the hull.
//! The order is shuffled, and each face knows the points to come that see it, so that a cloud of any
//! form is expected to take n log n steps (Clarkson and Shor).

use std::collections::BTreeMap;
use std::hash::BuildHasher;

use foldhash::quality::FixedState;
use foldhash::{HashMap, HashSet};
use glam::DVec3;

/// Steps from the middle of a cloud to its edge. A volume then takes at most 114 bits.
const GRID: f64 = (1_u64 << 36) as f64;

type Point = [i128; 3];

/// Three indices, anticlockwise from outside.
type Triangle = [usize; 3];

/// A convex hull as triangles, whose corners are indices of the points. A flat cloud has none.
pub(crate) struct Hull {
    grid: Vec<Point>,
    /// The third corner of the face to the left of each side.
    apexes: BTreeMap<(usize, usize), usize>,
}

impl Hull {
    pub(crate) fn of(points: &[DVec3]) -> Self {
        let (grid, mut seen) = (on_grid(points), HashSet::default());
        let distinct = (0..grid.len()).filter(|&index| seen.insert(grid[index])).collect();
        let hull = Self::around(grid, distinct);
        // A point that came early may have ended up inside an edge, which it would cut in two.
        let corners = hull.corners();
        if corners.len() < hull.vertex_count() { Self::around(hull.grid, corners) } else { hull }
    }

    fn around(grid: Vec<Point>, mut order: Vec<usize>) -> Self {
        order.sort_by_cached_key(|&index| FixedState::default().hash_one(index as u64));
        let shuffled: Vec<Point> = order.iter().map(|&index| grid[index]).collect();
        let faces = faces(&shuffled).unwrap_or_default().into_iter();
        let apexes = faces
            .map(|face| face.map(|at| order[at]))
            .flat_map(|[a, b, c]| [((a, b), c), ((b, c), a), ((c, a), b)]);
        Self { grid, apexes: apexes.collect() }
    }

    /// The unit normal of each triangle.
    pub(super) fn normals(&self) -> impl Iterator<Item = DVec3> {
        let once = self.folds().filter(|&([a, b, c], _)| a < b.min(c));
        once.map(|(face, _)| self.direction(face))
    }

    /// The edges at which it bends.
    #[cfg(any(feature = "cli", test))]
    pub(crate) fn edges(&self) -> impl Iterator<Item = [usize; 2]> {
        /// Faces that meet at less than this angle, in radians, are one face and rounding.
        const LEAST_BEND: f64 = 1e-4;
        let bends = self.folds().filter(|&(face @ [from, to, _], right)| {
            from < to
                && self.direction(face).distance(self.direction([to, from, right])) > LEAST_BEND
        });
        bends.map(|([from, to, _], _)| [from, to])
    }

    fn direction(&self, face: Triangle) -> DVec3 {
        DVec3::from(normal(&self.grid, face).map(|part| part as f64)).normalize()
    }

    /// For each side, the face that starts with it, and the third corner of the face across it.
    fn folds(&self) -> impl Iterator<Item = (Triangle, usize)> {
        let across = |from, to| self.apexes.get(&(to, from)).copied();
        let sides = self.apexes.iter();
        sides.filter_map(move |(&(from, to), &left)| Some(([from, to, left], across(from, to)?)))
    }

    /// By Euler's formula.
    fn vertex_count(&self) -> usize {
        self.apexes.len() / 6 + 2
    }

    /// The points at which three planes or more meet, in their order.
    pub(super) fn corners(&self) -> Vec<usize> {
        let bends = self.folds().filter(|&([a, b, c], across)| sees(&self.grid, [a, c, b])(across));
        let starts: Vec<usize> = bends.map(|([from, ..], _)| from).collect();
        starts.chunk_by(usize::eq).filter(|same| same.len() >= 3).map(|same| same[0]).collect()
    }
}

fn on_grid(points: &[DVec3]) -> Vec<Point> {
    let low = points.iter().copied().fold(DVec3::MAX, DVec3::min) / 2.0;
    let high = points.iter().copied().fold(DVec3::MIN, DVec3::max) / 2.0;
    let (middle, reach) = (low + high, (high - low).max_element());
    let steps = |point: &DVec3| ((point - middle) / reach * GRID).round().to_array();
    points.iter().map(|point| steps(point).map(|at| at.clamp(-GRID, GRID) as i128)).collect()
}

/// A hull while it grows. Faces are known by their index.
struct Growing<'a> {
    grid: &'a [Point],
    /// Each face, and in order the points to come that see it. One that is gone has none.
    faces: Vec<(Triangle, Vec<usize>)>,
    left_of: HashMap<(usize, usize), usize>,
    /// For each point, the faces that it is the first to see, and so will replace.
    replaced_by: Vec<Vec<usize>>,
}

/// `None` for a flat cloud. No point may be there twice.
fn faces(grid: &[Point]) -> Option<Vec<Triangle>> {
    let all = || 0..grid.len();
    let c = all().skip(2).find(|&c| normal(grid, [0, 1, c]) != [0; 3])?;
    let ([a, b, c], d) = [[0, 1, c], [1, 0, c]]
        .into_iter()
        .find_map(|face| Some((face, all().find(|&d| sees(grid, face)(d))?)))?;

    let replaced_by = vec![Vec::new(); grid.len()];
    let mut hull = Growing { grid, faces: Vec::new(), left_of: HashMap::default(), replaced_by };
    for face in [[b, a, c], [a, b, d], [b, c, d], [c, a, d]] {
        hull.add_face(face, all().collect());
    }
    all().for_each(|point| hull.add_point(point));
    let left: HashSet<usize> = hull.left_of.into_values().collect();
    Some(left.into_iter().map(|index| hull.faces[index].0).collect())
}

impl Growing<'_> {
    fn add_face(&mut self, face: Triangle, mut watchers: Vec<usize>) {
        let (index, is_seen_by) = (self.faces.len(), sees(self.grid, face));
        watchers.retain(|&point| is_seen_by(point));
        if let Some(&first) = watchers.first() {
            self.replaced_by[first].push(index);
        }
        self.left_of.extend(sides(face).map(|side| (side, index)));
        self.faces.push((face, watchers));
    }

    fn add_point(&mut self, point: usize) {
        let seen = std::mem::take(&mut self.replaced_by[point]);
        let mut fan = Vec::new();
        for (face, watchers) in seen.iter().map(|&index| &self.faces[index]) {
            for (from, to) in sides(*face) {
                let (_, beyond) = &self.faces[self.left_of[&(to, from)]];
                if beyond.first() != Some(&point) {
                    // Whoever sees the new face saw one of the two that met at its base.
                    fan.push(([from, to, point], union(watchers, beyond)));
                }
            }
        }
        for index in seen {
            let (face, _) = std::mem::take(&mut self.faces[index]);
            for side in sides(face) {
                self.left_of.remove(&side);
            }
        }
        fan.into_iter().for_each(|(face, watchers)| self.add_face(face, watchers));
    }
}

/// Of two sorted lists. The stable sort merges them in one pass.
fn union(a: &[usize], b: &[usize]) -> Vec<usize> {
    let mut both = [a, b].concat();
    both.sort();
    both.dedup();
    both
}

/// Tells whether a point is outside the plane of a face.
fn sees(grid: &[Point], face: Triangle) -> impl Fn(usize) -> bool {
    let normal = normal(grid, face);
    let level = dot(normal, grid[face[0]]);
    move |point| dot(normal, grid[point]) > level
}

pub(crate) fn sides([a, b, c]: Triangle) -> [(usize, usize); 3] {
    [(a, b), (b, c), (c, a)]
}

fn normal(grid: &[Point], [a, b, c]: Triangle) -> Point {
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
    use std::collections::BTreeSet;

    use super::*;

    fn edges(points: &[DVec3]) -> Vec<[DVec3; 2]> {
        Hull::of(points).edges().map(|ends| ends.map(|at| points[at])).collect()
    }

    #[test]
    fn a_lattice_has_the_edges_of_its_cube() {
        let lattice = (0..125).map(|at| [at % 5, at / 5 % 5, at / 25].map(f64::from).into());
        let edges = edges(&lattice.collect::<Vec<_>>().repeat(2));
        assert_eq!(edges.len(), 12);
        assert!(edges.iter().all(|[from, to]| from.distance(*to) == 4.0));
    }

    #[test]
    fn a_cone_has_its_rim_and_its_slopes_and_a_flat_cloud_has_nothing() {
        let rim = (0..500).map(|at| (f64::from(at) * std::f64::consts::TAU / 500.0).sin_cos());
        let mut cloud: Vec<DVec3> = rim.map(|(x, z)| DVec3::new(x, 0.0, z)).collect();
        for count in [0, 1, 2, 3, 500] {
            assert!(edges(&cloud[..count]).is_empty());
        }
        cloud.extend([DVec3::ZERO, DVec3::Y]);
        assert_eq!(edges(&cloud).len(), 1000);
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
