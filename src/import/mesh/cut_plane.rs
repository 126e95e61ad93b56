//! Chooses a plane that splits a concave piece better than the plane of its deepest face does, if there
//! is one.

use glam::DVec3;

use super::face::{Face, Plane};
use super::{face, shared_edges};

/// How many of a piece's hollows are tried.
const TRIES: usize = 16;
/// A piece with more faces is halved, since a cut along a face may take off only a few.
const CROWD: usize = 128;

/// The faces of a mesh, with their notches.
pub(super) fn faces(points: &[DVec3], triangles: &[[usize; 3]], noise: f64) -> Vec<Face> {
    let mut faces: Vec<_> = triangles.iter().map(|&it| face(points, it, noise)).collect();
    for shared in shared_edges(points, triangles) {
        if let Ok([Some(one), Some(other)]) = faces.get_disjoint_mut(shared.triangles)
            && other.reaches_behind(one.plane.reversed(), noise)
        {
            let normal = shared.edge.cross(one.plane.normal + other.plane.normal).try_normalize();
            one.notch = normal.map(|normal| Plane::through(shared.start, normal));
        }
    }
    faces.into_iter().flatten().collect()
}

/// Best is a cut through a hollow that runs along edges all the way, as around a bent pipe.
pub(super) fn choose(faces: &[Face], points: &[DVec3], noise: f64) -> Option<Plane> {
    let counts = |plane: Plane| {
        [plane, plane.reversed()]
            .map(|side| faces.iter().filter(|face| face.reaches_behind(side, noise)).count())
    };
    let notches: Vec<Plane> = faces.iter().filter_map(|face| face.notch).collect();
    let tried = notches.iter().step_by(notches.len() / TRIES + 1).map(|&it| (it, counts(it)));
    let clean = tried.filter(|&(_, [a, b])| a + b <= faces.len() && a.min(b) > 0);
    let most_even = clean.max_by_key(|&(_, [a, b])| a.min(b)).map(|(plane, _)| plane);
    let halving = || {
        let plane = (faces.len() > CROWD).then(|| median(points))?;
        counts(plane).iter().all(|&count| count < faces.len() * 3 / 4).then_some(plane)
    };
    most_even.or_else(halving)
}

/// The plane through the middle one of `points`, across the axis along which they spread most.
fn median(points: &[DVec3]) -> Plane {
    let low = points.iter().copied().fold(DVec3::MAX, DVec3::min);
    let axis = (points.iter().copied().fold(DVec3::MIN, DVec3::max) - low).max_position();
    let by_axis = |a: &DVec3, b: &DVec3| a[axis].total_cmp(&b[axis]);
    let point = *points.to_vec().select_nth_unstable_by(points.len() / 2, by_axis).1;
    Plane::through(point, DVec3::AXES[axis])
}
