//! Backs a surface that encloses nothing, such as a floor or the inside of a room, with slabs.

use glam::DVec3;

use super::face::{Face, area, edges};
use super::{Decomposition, MeshFit, SLAB_THICKNESS, face, shared_edges};

/// An outline with this many corners grows no further.
const MOST_CORNERS: usize = 64;
/// Each round can double a part's size.
const MOST_ROUNDS: usize = 20;

/// Joins neighbouring triangles for as long as they stay flat and convex.
pub(super) fn outlines(points: &[DVec3], triangles: &[[usize; 3]], noise: f64) -> Decomposition {
    let mut parts: Vec<Option<Face>> =
        triangles.iter().map(|&triangle| face(points, triangle, noise)).collect();
    let mut shared_edges = shared_edges(points, triangles);
    // The longest edges first, which makes quads.
    shared_edges.sort_by(|a, b| b.edge.length().total_cmp(&a.edge.length()));
    // A union-find: the part that each triangle, or its part, went into.
    let mut parents: Vec<usize> = (0..parts.len()).collect();
    for _ in 0..MOST_ROUNDS {
        let count = shared_edges.len();
        shared_edges.retain(|shared| {
            let [a, b] = shared.triangles.map(|triangle| find_root(&mut parents, triangle));
            let (Some(one), Some(other), true) = (&parts[a], &parts[b], a != b) else {
                return false;
            };
            let Some(both) = joined(one, other, noise) else { return true };
            (parts[a], parts[b], parents[b]) = (Some(both), None, a);
            false
        });
        if shared_edges.len() == count {
            break;
        }
    }
    let pieces = parts.into_iter().flatten().map(|part| part.corners).collect();
    Decomposition { pieces, fit: MeshFit::Slabs }
}

fn find_root(parents: &mut [usize], mut part: usize) -> usize {
    while parents[part] != part {
        parents[part] = parents[parents[part]];
        part = parents[part];
    }
    part
}

/// The two as one, if they lie in one plane and fill the outline around them.
fn joined(one: &Face, other: &Face, noise: f64) -> Option<Face> {
    let plane = one.plane;
    let is_level = plane.normal.dot(other.plane.normal) > 0.0
        && other.corners.iter().all(|&corner| plane.height(corner).abs() <= 2.0 * noise);
    if !is_level || one.corners.len() + other.corners.len() > MOST_CORNERS {
        return None;
    }
    let corners = outline([&one.corners[..], &other.corners[..]].concat(), plane.normal, noise);
    let gained = (area(&corners) - area(&one.corners) - area(&other.corners)).length();
    let longest = edges(&corners).map(|(from, to)| from.distance(to)).fold(0.0, f64::max);
    (gained <= noise * longest).then_some(Face::new(corners, plane))
}

/// The corners of the convex polygon around points of one plane, which faces `normal`.
fn outline(mut points: Vec<DVec3>, normal: DVec3, noise: f64) -> Vec<DVec3> {
    // Along a direction that no edge is likely to lie across, so that noise decides no order.
    let (u, v) = normal.any_orthonormal_pair();
    let along = u + v * 0.381_966;
    points.sort_by(|a, b| along.dot(*a).total_cmp(&along.dot(*b)));
    let side = |points: &mut dyn Iterator<Item = &DVec3>| {
        let mut chain: Vec<DVec3> = Vec::new();
        for &next in points {
            while let [.., before, last] = chain[..]
                && (last - before).cross(next - before).dot(normal) <= noise * before.distance(next)
            {
                chain.pop();
            }
            chain.push(next);
        }
        chain.pop();
        chain
    };
    [side(&mut points.iter()), side(&mut points.iter().rev())].concat()
}

/// An outline in the world, and the same again behind it.
pub(super) fn slab(outline: Vec<DVec3>, is_mirrored: bool) -> Vec<DVec3> {
    let front = area(&outline).normalize_or_zero() * if is_mirrored { -1.0 } else { 1.0 };
    let back = outline.iter().map(|&corner| corner - front * SLAB_THICKNESS);
    outline.iter().copied().chain(back).collect()
}
