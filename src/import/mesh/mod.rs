//! Triangle meshes. The engine collides with those of its own models only, so others become hulls.
//!
//! A mesh that encloses a solid is cut into convex pieces (`solid`). Any other is only a surface,
//! and gets a slab behind each of its flat parts (`sheet`).

mod cut_plane;
mod face;
mod sheet;
mod solid;

use foldhash::HashMap;
use glam::{DAffine3, DMat3, DVec3};

use crate::collider::cloud;
use crate::collider::hull::sides;
use face::Face;
use solid::Solid;

use super::world_shape::{LARGEST, NO_SIZE, OUT_OF_RANGE, WorldShape};

/// How far a slab reaches behind its surface, in meters.
pub(super) const SLAB_THICKNESS: f64 = 0.1;
const MOST_TRIANGLES: usize = 100_000;
const MOST_HULLS: usize = 2000;
/// Points that are nearer than this, in meters, are one point.
const NOISE: f64 = 1e-4;

/// A triangle's front is the side to which `(b - a) × (c - a)` points.
pub(super) struct Mesh {
    /// All finite.
    points: Vec<DVec3>,
    /// Indices into `points`.
    triangles: Vec<[usize; 3]>,
    /// What has been worked out, by whether one hull was asked for and by the power of two that the
    /// mesh was scaled by. So a mesh that stands in many places is cut once.
    decomposed: HashMap<(bool, i32), Result<Decomposition, &'static str>>,
}

/// Convex point sets that stand for a mesh.
struct Decomposition {
    pieces: Vec<Vec<DVec3>>,
    fit: MeshFit,
}

/// How hulls stand for a mesh.
#[derive(Debug, Clone, Copy)]
pub(super) enum MeshFit {
    /// One hull around all points, with so many faces.
    Wrapped(usize),
    /// The mesh is convex.
    Whole,
    /// No hull reaches farther than so many meters past a face that it stands for.
    Cut(f64),
    /// Slabs behind a surface.
    Slabs,
}

impl Mesh {
    pub(super) fn new(points: Vec<DVec3>, triangles: Vec<[usize; 3]>) -> Option<Self> {
        let is_sound = points.iter().all(|point| point.is_finite())
            && triangles.as_flattened().iter().all(|&index| index < points.len());
        is_sound.then(|| Self { points, triangles, decomposed: HashMap::default() })
    }

    /// The hulls of the mesh under `matrix`, or why there are none. With `wrap`, whatever is not
    /// flat becomes one hull. `is_mirrored` tells front from back even where `matrix` flattens.
    pub(super) fn hulls(
        &mut self,
        matrix: DAffine3,
        is_mirrored: bool,
        wrap: bool,
    ) -> Result<(Vec<WorldShape>, MeshFit), &'static str> {
        if !matrix.is_finite() {
            return Err(OUT_OF_RANGE);
        }
        // Scaled by this, the mesh is no smaller than in the world, and so neither is any error.
        let power = (stretch(matrix.matrix3).log2() - 1e-6).ceil().clamp(-64.0, 64.0) as i32;
        let scale = 2_f64.powi(power);
        let found = self.decomposed.entry((wrap, power)).or_insert_with(|| {
            let scaled = self.points.iter().map(|&point| point * scale);
            decompose(scaled.collect(), &self.triangles, wrap)
        });
        let Decomposition { pieces, fit } = found.as_ref().map_err(|why| *why)?;
        let placed = pieces.iter().map(|piece| {
            let points = piece.iter().map(|&point| matrix.transform_point3(point / scale));
            WorldShape::Hull(match fit {
                MeshFit::Slabs => sheet::slab(points.collect(), is_mirrored),
                _ => points.collect(),
            })
        });
        let shapes: Vec<WorldShape> = placed.filter(|shape| !shape.is_flat()).collect();
        if shapes.is_empty() { Err(NO_SIZE) } else { Ok((shapes, *fit)) }
    }
}

/// No length grows by more than this factor. Without a skew, it is the largest scale.
fn stretch(matrix: DMat3) -> f64 {
    ((matrix.transpose() * matrix).abs() * DVec3::ONE).max_element().sqrt()
}

fn decompose(
    points: Vec<DVec3>,
    triangles: &[[usize; 3]],
    wrap: bool,
) -> Result<Decomposition, &'static str> {
    let reach = points.iter().map(|point| point.abs().max_element()).fold(0.0, f64::max);
    if reach > LARGEST {
        return Err(OUT_OF_RANGE);
    }
    // Far from the origin, the steps of a 32-bit number are coarser than the usual noise.
    let noise = NOISE.max(reach * 4.0 * f64::from(f32::EPSILON));
    if wrap && let Some((corners, faces)) = cloud::hull(&points, noise) {
        return Ok(Decomposition { pieces: vec![corners], fit: MeshFit::Wrapped(faces) });
    }
    if triangles.len() > MOST_TRIANGLES {
        return Err("its mesh has over 100,000 triangles");
    }
    let first = cloud::weld(&points, noise);
    let triangles: Vec<[usize; 3]> = triangles.iter().map(|it| it.map(|at| first[at])).collect();
    match Solid::enclosed_by(&points, &triangles, noise) {
        Some(solid) => solid.cut(cut_plane::faces(&points, &triangles, noise)),
        None => Some(sheet::outlines(&points, &triangles, noise)),
    }
    .filter(|found| found.pieces.len() <= MOST_HULLS)
    .ok_or("its mesh is too intricate for 2,000 hulls")
}

/// An edge that two triangles share.
struct SharedEdge {
    triangles: [usize; 2],
    start: DVec3,
    edge: DVec3,
}

fn shared_edges(points: &[DVec3], triangles: &[[usize; 3]]) -> Vec<SharedEdge> {
    let (mut owners, mut shared_edges) = (HashMap::default(), Vec::new());
    for (index, &triangle) in triangles.iter().enumerate() {
        for (from, to) in sides(triangle) {
            if let Some(other) = owners.remove(&[to, from]) {
                let (start, edge) = (points[from], points[to] - points[from]);
                shared_edges.push(SharedEdge { triangles: [other, index], start, edge });
            } else {
                owners.insert([from, to], index);
            }
        }
    }
    shared_edges
}

fn face(points: &[DVec3], triangle: [usize; 3], noise: f64) -> Option<Face> {
    Face::triangle(triangle.map(|at| points[at]), noise)
}
