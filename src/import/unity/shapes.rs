//! Unity's scale rules: what space a collider fills, given the place of its GameObject.

use std::f64::consts::{FRAC_PI_2, TAU};

use glam::{DMat3, DVec3};

use super::meshes::Meshes;
use super::object::{Class, UnityCollider, WhyMissing};
use super::project::Project;
use super::world::{Mover, Placement};
use crate::import::mesh::{Mesh, MeshFit, SLAB_THICKNESS};
use crate::import::world_shape::{NO_SIZE, WorldShape};

/// The guid of Unity's own meshes.
const BUILT_IN: &str = "0000000000000000e000000000000000";
/// A relative difference below this comes from the 32-bit numbers of the file.
const NOISE: f64 = 1e-4;
/// Corners on a ring of a round mesh's hull.
const SIDES: u32 = 20;
/// Unity simplifies a convex mesh that has more faces.
const MOST_FACES: usize = 255;

const SKEWED: &str = "it is turned under a non-uniform scale, and the skew is left out";

/// A shape, and how it differs from the collider if it does.
type Converted = (WorldShape, Option<&'static str>);

/// The collider's shapes and the ways in which they differ from it, or why it is skipped.
pub(super) fn of<'a>(
    collider: &UnityCollider,
    place: &Placement,
    meshes: &'a mut Meshes,
    project: &mut Project,
) -> Result<(Vec<WorldShape>, Vec<String>), &'a str> {
    if let Some(why) = reason_to_skip(collider, place) {
        return Err(why);
    }
    let single = |(shape, how): Converted| (vec![shape], how.map(str::to_owned));
    let (shapes, how) = match collider.class {
        Class::Mesh if collider.mesh.id == 0 => return Err("it has no mesh"),
        Class::Mesh if collider.mesh.guid.as_deref() == Some(BUILT_IN) => {
            single(built_in(collider.mesh.id, place)?)
        }
        Class::Mesh => stored(meshes.get(&collider.mesh, project)?, collider.is_convex, place)?,
        _ => single(primitive(collider, place)?),
    };
    let [is_pose_assumed, is_scale_assumed] = place.assumptions;
    let doubts = [
        (is_pose_assumed, "a part of its model's position or rotation is in the model file"),
        (is_scale_assumed, "its model's scale is in the model file, and is taken as 1"),
        (collider.excluded | place.excluded != 0, "it excludes some layers, and a map has none"),
    ];
    let doubts = doubts.into_iter().filter(|(holds, _)| *holds).map(|(_, how)| how.to_owned());
    Ok((shapes, how.into_iter().chain(doubts).collect()))
}

fn reason_to_skip(collider: &UnityCollider, place: &Placement) -> Option<&'static str> {
    Some(match (collider.class, place.missing, place.mover) {
        _ if place.is_editor_only => "it is under the tag EditorOnly, and so in no build",
        (Class::Terrain, ..) => {
            "a terrain's data is binary: export it as raw and import it as `heightmap`"
        }
        (Class::Character | Class::Wheel, ..) => "it is not level geometry",
        (Class::TwoDimensional, ..) => "it belongs to 2D physics",
        (_, Some(WhyMissing::Model), _) => "its place is in a model file, which is not read",
        (_, Some(WhyMissing::NotFound), _) => {
            "its place is in a prefab or model that was not found"
        }
        (_, Some(WhyMissing::NotText), _) => "its place is in a prefab that is not text",
        (_, Some(WhyMissing::Dangling), _) => {
            "its GameObject or a transform above it is not in the file"
        }
        (.., Some(Mover::Rigidbody)) => "a Rigidbody that is not kinematic moves it",
        (.., Some(Mover::Articulation)) => "an ArticulationBody moves it",
        (.., Some(Mover::Character)) => "a CharacterController moves it",
        _ if collider.excluded | place.excluded == u32::MAX => "it excludes every layer",
        _ => return None,
    })
}

fn stored(
    mesh: &mut Mesh,
    is_convex: bool,
    place: &Placement,
) -> Result<(Vec<WorldShape>, Option<String>), &'static str> {
    let (shapes, fit) = mesh.hulls(place.matrix, place.axes.determinant() < 0.0, is_convex)?;
    let how = match fit {
        MeshFit::Wrapped(faces) if faces > MOST_FACES => {
            Some(format!("its hull keeps all its faces, where Unity keeps {MOST_FACES}"))
        }
        MeshFit::Wrapped(_) | MeshFit::Whole => None,
        MeshFit::Cut(error) => {
            let meters = (error * 1000.0).ceil() / 1000.0;
            Some(format!("a mesh that is not convex became hulls within {meters} m of it"))
        }
        MeshFit::Slabs => Some(format!(
            "a mesh that encloses nothing became slabs {SLAB_THICKNESS} m thick behind its surface"
        )),
    };
    Ok((shapes, how))
}

/// The absolute world scale, and whether a skew had to be left out to get one.
fn scale(place: &Placement) -> (DVec3, bool) {
    let stretch = place.axes.transpose() * place.matrix.matrix3;
    let scale = DVec3::new(stretch.x_axis.x, stretch.y_axis.y, stretch.z_axis.z);
    let skew = stretch - DMat3::from_diagonal(scale);
    (scale.abs(), (0..3).any(|axis| skew.col(axis).length() > NOISE * scale[axis].abs()))
}

fn primitive(collider: &UnityCollider, place: &Placement) -> Result<Converted, &'static str> {
    let (scale, is_skewed) = scale(place);
    let (center, radius) = (place.matrix.transform_point3(collider.center), collider.radius.abs());
    let shape = match collider.class {
        Class::Sphere => WorldShape::Sphere { center, radius: radius * scale.max_element() },
        Class::Capsule => {
            let along = usize::try_from(collider.direction).ok().filter(|&axis| axis < 3);
            let along = along.ok_or("its direction is none of X, Y and Z")?;
            let radius = radius * scale[(along + 1) % 3].max(scale[(along + 2) % 3]);
            let half_height = collider.height.abs() * scale[along] / 2.0 - radius;
            // Unlike `max`, `clamp` keeps a NaN for the shape list to find.
            let half_height = half_height.clamp(0.0, f64::INFINITY);
            WorldShape::Capsule { center, axis: place.axes.col(along), radius, half_height }
        }
        _ => WorldShape::Box { center, axes: place.axes, half: collider.size.abs() * scale / 2.0 },
    };
    Ok((shape, is_skewed.then_some(SKEWED)))
}

/// A mesh takes the whole world matrix, so a stretched sphere is no sphere.
fn built_in(id: i64, place: &Placement) -> Result<Converted, &'static str> {
    const PRIMITIVE: Option<&str> = Some("a round mesh became the smooth shape it stands for");
    const HULL: Option<&str> = Some("a round mesh became a hull of 20 sides");
    let (scale, is_skewed) = scale(place);
    let is_uniform = !is_skewed && scale.min_element() >= scale.max_element() * (1.0 - NOISE);
    let (center, axes, radius) = (place.matrix.translation, place.axes, scale.max_element() / 2.0);
    let hull = |points: Vec<DVec3>| {
        WorldShape::Hull(points.into_iter().map(|at| place.matrix.transform_point3(at)).collect())
    };
    let (shape, how) = match id {
        10202 if is_skewed => (hull(corners(DVec3::ZERO, DVec3::AXES.map(|it| it / 2.0))), None),
        10202 => (WorldShape::Box { center, axes, half: scale / 2.0 }, None),
        10206 => (hull(ring(0.5, 1.0).chain(ring(0.5, -1.0)).collect()), HULL),
        10207 if is_uniform => (WorldShape::Sphere { center, radius }, PRIMITIVE),
        10207 => (hull(rounded(0.0)), HULL),
        10208 if is_uniform => (
            WorldShape::Capsule { center, axis: axes.y_axis, radius, half_height: radius },
            PRIMITIVE,
        ),
        10208 => (hull(rounded(0.5)), HULL),
        10209 => sheet(place, 5.0, 1, -1.0)?,
        10210 => sheet(place, 0.5, 2, 1.0)?,
        _ => return Err("its mesh is a built-in one that is not known"),
    };
    if shape.is_flat() { Err("its scale leaves its mesh flat") } else { Ok((shape, how)) }
}

/// A slab behind a square that reaches `half_side` from the origin. The square lies across the
/// local axis `normal`, and `behind` is the sign of the side that it does not face.
fn sheet(
    place: &Placement,
    half_side: f64,
    normal: usize,
    behind: f64,
) -> Result<Converted, &'static str> {
    let (first, second) = ((normal + 1) % 3, (normal + 2) % 3);
    let [u, v] = [first, second].map(|axis| place.matrix.matrix3.col(axis) * half_side);
    let across = u.cross(v).try_normalize().ok_or(NO_SIZE)?;
    let across = across * across.dot(place.axes.col(normal)).signum();
    let center = place.matrix.translation + across * behind * SLAB_THICKNESS / 2.0;

    let mut reaches = [across * SLAB_THICKNESS / 2.0; 3];
    (reaches[first], reaches[second]) = (u, v);
    let shape = if u.normalize().dot(v.normalize()).abs() > NOISE {
        WorldShape::Hull(corners(center, reaches))
    } else {
        let [x, y, z] = reaches.map(DVec3::normalize);
        let half = reaches.map(DVec3::length).into();
        WorldShape::Box { center, axes: DMat3::from_cols(x, y, z), half }
    };
    Ok((shape, Some("a flat mesh became a slab 0.1 m thick behind its surface")))
}

/// The eight points that lie each of `reaches` forwards or backwards from `center`.
fn corners(center: DVec3, reaches: [DVec3; 3]) -> Vec<DVec3> {
    reaches.into_iter().fold(vec![center], |points, reach| {
        points.into_iter().flat_map(|point| [point - reach, point + reach]).collect()
    })
}

fn ring(radius: f64, y: f64) -> impl Iterator<Item = DVec3> {
    (0..SIDES).map(move |side| {
        let (sin, cos) = (TAU * f64::from(side) / f64::from(SIDES)).sin_cos();
        DVec3::new(radius * cos, y, radius * sin)
    })
}

/// Points on a capsule of radius 0.5 along Y, which with no `half_height` is a sphere.
fn rounded(half_height: f64) -> Vec<DVec3> {
    const RINGS: u32 = 3;
    let mut points = Vec::new();
    for side in [1.0, -1.0] {
        let shares_the_equator = side < 0.0 && half_height == 0.0;
        for step in u32::from(shares_the_equator)..RINGS {
            let (sin, cos) = (FRAC_PI_2 * f64::from(step) / f64::from(RINGS)).sin_cos();
            points.extend(ring(cos / 2.0, side * (half_height + sin / 2.0)));
        }
        points.push(DVec3::Y * side * (half_height + 0.5));
    }
    points
}
