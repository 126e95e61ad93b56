//! Cuts the solid inside a closed mesh into convex pieces.
//!
//! Space is cut into convex cells, and a cell's piece is the hull of the solid in it. The piece's
//! error is how far it reaches past the plane of one of its own faces. The worst piece is cut again
//! and again, as a rule along that plane. So stairs and doorways come out exactly, however small
//! they are beside the whole. A decomposition by voxels, as parry's is, can close them.

use std::cell::Cell;
use std::collections::BTreeMap;

use glam::{DMat3, DVec3};
use parry3d_f64::bounding_volume::Aabb;
use parry3d_f64::math::Vector;
use parry3d_f64::partitioning::{Bvh, BvhBuildStrategy, BvhNode};
use parry3d_f64::query::{Ray, RayCast};
use parry3d_f64::shape::Triangle;

use super::face::{Face, Plane};
use super::{Decomposition, MOST_HULLS, MeshFit, cut_plane, face};
use crate::collider::cloud::{self, middle};
use crate::collider::hull::sides;

/// An error of so many times the noise is none: a face's plane wavers with its corners.
const EXACT: f64 = 7.5;
/// Up to this many pieces, cutting goes on until they are exact.
const FEW_HULLS: usize = 64;
/// Beyond that, it ends at this error, in meters.
const TOLERANCE: f64 = 0.02;
/// Where cutting has to end early, a larger error than this could close a passage.
const WORST_ERROR: f64 = 0.2;
/// How often each face may be cut, on average.
const CUTS_A_FACE: usize = 256;
/// No edge of a real mesh lines up with this.
const ASKEW: DVec3 = DVec3::new(0.534_719_3, 0.712_843_9, 0.453_791_7);

pub(super) struct Solid {
    triangles: Vec<[DVec3; 3]>,
    tree: Bvh,
    noise: f64,
    /// Every point is nearer to the origin than this.
    reach: f64,
}

/// The solid in one cell.
struct Piece {
    /// The cell's faces, which look outwards.
    walls: Vec<Face>,
    /// What the cell holds of the mesh.
    faces: Vec<Face>,
    points: Vec<DVec3>,
    error: f64,
    /// The plane that the points reach farthest past.
    worst: Option<Plane>,
}

impl Solid {
    /// `None` unless the mesh is closed and has its inside behind every face. A room that is turned
    /// inside out has not, and neither has a sheet with two sides.
    pub(super) fn enclosed_by(
        points: &[DVec3],
        triangles: &[[usize; 3]],
        noise: f64,
    ) -> Option<Self> {
        let mut wide = triangles.iter().filter_map(|&it| face(points, it, 30.0 * noise)).peekable();
        if wide.peek().is_none() || !is_closed(points, triangles) {
            return None;
        }
        let triangles: Vec<_> = triangles.iter().map(|it| it.map(|at| points[at])).collect();
        let tree = tree(triangles.iter().map(|corners| &corners[..]));
        let reach = points.iter().map(|point| point.length()).fold(0.0, f64::max) + 1.0;
        let solid = Self { triangles, tree, noise, reach };
        wide.all(|face| solid.contains(middle(&face.corners) - face.plane.normal * 4.0 * noise))
            .then_some(solid)
    }

    /// Whether a ray from `point` leaves the mesh more often than it enters. So shells may overlap.
    fn contains(&self, point: DVec3) -> bool {
        let ray = Ray::new(to_parry(point), to_parry(ASKEW));
        let near = self.tree.leaves(|node| node.aabb().intersects_local_ray(&ray, f64::MAX));
        let crossings = near.filter_map(|index| {
            let [a, b, c] = self.triangles[index as usize].map(to_parry);
            let is_hit = Triangle::new(a, b, c).intersects_local_ray(&ray, f64::MAX);
            is_hit.then(|| (b - a).cross(c - a).dot(ray.dir).signum())
        });
        crossings.sum::<f64>() > 0.0
    }

    /// `None` if the pieces are still far from the mesh when there are too many.
    pub(super) fn cut(&self, faces: Vec<Face>) -> Option<Decomposition> {
        let outwards = DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
        let walls =
            outwards.map(|out| Face::spanning(Plane::through(out * self.reach, out), self.reach));
        let whole = self.piece(walls.collect(), faces)?;

        // By error, which sorts as its bits do, and then by age.
        let mut pieces = BTreeMap::from([((whole.error.to_bits(), 0), whole)]);
        let (mut made, mut cuts_left) = (0, CUTS_A_FACE * self.triangles.len());
        let error = loop {
            let count = pieces.len();
            let worst = pieces.last_entry()?;
            let Piece { error, ref faces, .. } = *worst.get();
            let is_exact = error <= EXACT * self.noise;
            // The measure and the cuts may each be off by the noise.
            let error = error + 2.0 * self.noise;
            if is_exact || (count >= FEW_HULLS && error <= TOLERANCE) {
                break error;
            }
            if count >= MOST_HULLS || cuts_left < faces.len() {
                break Some(error).filter(|&error| error <= WORST_ERROR)?;
            }
            cuts_left -= faces.len();
            for half in self.halves(&worst.remove()) {
                made += 1;
                pieces.insert((half.error.to_bits(), made), half);
            }
        };
        let hulls = pieces.values().filter_map(|piece| cloud::hull(&piece.points, self.noise));
        let mut pieces: Vec<Vec<DVec3>> = hulls.map(|(corners, _)| corners).collect();
        pieces.sort_by_cached_key(|piece| (middle(piece) / self.noise).as_i64vec3().to_array());
        let fit = if made == 0 { MeshFit::Whole } else { MeshFit::Cut(error) };
        Some(Decomposition { pieces, fit })
    }

    fn halves(&self, piece: &Piece) -> Vec<Piece> {
        let sides = cut_plane::choose(&piece.faces, &piece.points, self.noise).or(piece.worst);
        let sides = sides.into_iter().flat_map(|plane| [plane, plane.reversed()]);
        let halves = sides.filter_map(|side| {
            let faces = piece.faces.iter().filter_map(|face| face.behind(side, self.noise));
            let mut walls = piece.walls.iter();
            let lid = Face::spanning(side, 2.0 * self.reach);
            let lid = walls.try_fold(lid, |lid, wall| lid.behind(wall.plane, 0.0));
            let walls = piece.walls.iter().filter_map(|wall| wall.behind(side, 0.0));
            self.piece(walls.chain(lid).collect(), faces.collect())
        });
        halves.collect()
    }

    /// `None` for a cell that holds nothing of the solid.
    fn piece(&self, walls: Vec<Face>, faces: Vec<Face>) -> Option<Piece> {
        let corners_of = |faces: &[Face]| -> Vec<DVec3> {
            faces.iter().flat_map(|face| &face.corners).copied().collect()
        };
        let mut points = corners_of(&walls);
        let middle = middle(&points);
        if faces.is_empty() {
            let is_full = !points.is_empty() && self.contains(middle);
            return is_full.then_some(Piece { walls, faces, points, error: 0.0, worst: None });
        }
        // A cell's corner often lies on the mesh, so the ray starts a little way into the cell.
        points.retain(|&corner| {
            faces.iter().all(|face| face.plane.height(corner) <= self.noise)
                || self.contains(corner.move_towards(middle, EXACT * self.noise))
        });
        points.extend(corners_of(&faces));
        points.sort_by_key(|point| point.to_array().map(f64::to_bits));
        points.dedup();
        let (error, worst) = self.farthest_past(&faces, &points);
        Some(Piece { walls, faces, points, error, worst })
    }

    /// How far a point lies in front of a face at most, give or take the noise, and which face.
    fn farthest_past(&self, faces: &[Face], points: &[DVec3]) -> (f64, Option<Plane>) {
        let (tree, farthest) = (tree(points.chunks(1)), Cell::new(0.0));
        let mut worst = None;
        for &Face { plane, .. } in faces {
            let is_farther = |point| plane.height(point) > farthest.get() + self.noise;
            let may_be_farther = |node: &BvhNode| {
                let [low, high] = [node.mins(), node.maxs()].map(|it| it.to_array().into());
                is_farther(DVec3::select(plane.normal.cmpgt(DVec3::ZERO), high, low))
            };
            for point in tree.leaves(may_be_farther).map(|index| points[index as usize]) {
                if is_farther(point) {
                    farthest.set(plane.height(point));
                    worst = Some(plane);
                }
            }
        }
        (farthest.get(), worst)
    }
}

/// Whether the surface has no rim. Each edge counts for its line at the point where it starts, and
/// against it where it ends. Without a rim that cancels, also where one edge meets two shorter ones.
fn is_closed(points: &[DVec3], triangles: &[[usize; 3]]) -> bool {
    let mut sums = vec![DMat3::ZERO; points.len()];
    for (from, to) in triangles.iter().copied().flat_map(sides) {
        let way = (points[to] - points[from]).normalize_or_zero();
        let line = DMat3::from_cols(way * way.x, way * way.y, way * way.z);
        sums[from] += line;
        sums[to] -= line;
    }
    sums.iter().all(|sum| sum.abs_diff_eq(DMat3::ZERO, 1e-3))
}

fn to_parry(point: DVec3) -> Vector {
    point.to_array().into()
}

/// A tree of bounding boxes, whose leaves are numbered as `groups` are.
fn tree<'a>(groups: impl Iterator<Item = &'a [DVec3]>) -> Bvh {
    let bounds = groups.map(|group| Aabb::from_points(group.iter().copied().map(to_parry)));
    Bvh::from_iter(BvhBuildStrategy::Binned, bounds.enumerate())
}
