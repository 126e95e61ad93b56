//! Unity's scale rules: what space a collider fills, given the place of its GameObject.

use std::f64::consts::{FRAC_PI_2, TAU};

use glam::{DMat3, DVec3};

use super::object::{Class, Collider, Gap};
use super::world::Place;
use crate::import::form::Form;

const BUILT_IN: &str = "0000000000000000e000000000000000";
/// How far a plane's or a quad's box reaches behind its surface, in meters.
const SHEET_THICKNESS: f64 = 0.1;
/// A relative difference below this comes from the 32-bit numbers of the file.
const NOISE: f64 = 1e-4;
/// Corners on a ring of a round mesh's hull.
const SIDES: u32 = 20;

const SKEWED: &str = "it is turned under a non-uniform scale, and the skew is left out";

/// A shape, and how it differs from the collider if it does.
type Converted = (Form, Option<&'static str>);

/// The collider's shape, or why it is skipped.
pub(super) fn of(collider: &Collider, place: &Place) -> Result<Converted, &'static str> {
    let form = match collider.class {
        Class::Box | Class::Sphere | Class::Capsule => primitive,
        Class::Mesh => mesh,
        Class::Terrain => {
            return Err(
                "a terrain's data is binary: export it as raw and import it as `heightmap`",
            );
        }
        Class::Character | Class::Wheel => return Err("it is not level geometry"),
        Class::TwoDimensional => return Err("it belongs to 2D physics"),
    };
    match place.gap {
        Some(Gap::Model) => Err("its place is in a model file, which is not read"),
        Some(Gap::MissingPrefab) => Err("its place is in a prefab or model that was not found"),
        Some(Gap::Dangling) => Err("its GameObject or a transform above it is not in the file"),
        None if place.is_dynamic => Err("a Rigidbody that is not kinematic moves it"),
        None => form(collider, place),
    }
}

/// The absolute world scale, and whether a skew had to be left out to get one.
fn scale(place: &Place) -> (DVec3, bool) {
    let stretch = place.axes.transpose() * place.matrix.matrix3;
    let scale = DVec3::new(stretch.x_axis.x, stretch.y_axis.y, stretch.z_axis.z);
    let skew = stretch - DMat3::from_diagonal(scale);
    (scale.abs(), (0..3).any(|axis| skew.col(axis).length() > NOISE * scale[axis].abs()))
}

fn primitive(collider: &Collider, place: &Place) -> Result<Converted, &'static str> {
    let (scale, is_skewed) = scale(place);
    let (center, radius) = (place.matrix.transform_point3(collider.center), collider.radius.abs());
    let form = match collider.class {
        Class::Sphere => Form::Sphere { center, radius: radius * scale.max_element() },
        Class::Capsule => {
            let along = usize::try_from(collider.direction).ok().filter(|&axis| axis < 3);
            let along = along.ok_or("its direction is none of X, Y and Z")?;
            let radius = radius * scale[(along + 1) % 3].max(scale[(along + 2) % 3]);
            let half_height = collider.height.abs() * scale[along] / 2.0 - radius;
            // Unlike `max`, `clamp` keeps a NaN for the shape list to find.
            let half_height = half_height.clamp(0.0, f64::INFINITY);
            Form::Capsule { center, axis: place.axes.col(along), radius, half_height }
        }
        _ => Form::Box { center, axes: place.axes, half: collider.size.abs() * scale / 2.0 },
    };
    Ok((form, is_skewed.then_some(SKEWED)))
}

/// A mesh takes the whole world matrix, so a stretched sphere is no sphere.
fn mesh(collider: &Collider, place: &Place) -> Result<Converted, &'static str> {
    const ASSET: &str = "its mesh is an asset, and only Unity's built-in meshes are known";
    const PRIMITIVE: Option<&str> = Some("a round mesh became the smooth shape it stands for");
    const HULL: Option<&str> = Some("a round mesh became a hull of 20 sides");
    if collider.mesh.id == 0 {
        return Err("it has no mesh");
    }
    if collider.mesh.guid.as_deref() != Some(BUILT_IN) {
        return Err(ASSET);
    }
    let (scale, is_skewed) = scale(place);
    let is_uniform = !is_skewed && scale.min_element() >= scale.max_element() * (1.0 - NOISE);
    let (center, axes, radius) = (place.matrix.translation, place.axes, scale.max_element() / 2.0);
    let hull = |points: Vec<DVec3>| {
        if scale.min_element() < NOISE {
            return Err("its scale leaves its mesh flat");
        }
        Ok(Form::Hull(points.into_iter().map(|at| place.matrix.transform_point3(at)).collect()))
    };
    Ok(match collider.mesh.id {
        10202 if is_skewed => {
            (hull(corners(DVec3::ZERO, DVec3::AXES.map(|axis| axis / 2.0)))?, None)
        }
        10202 => (Form::Box { center, axes, half: scale / 2.0 }, None),
        10206 => (hull(ring(0.5, 1.0).chain(ring(0.5, -1.0)).collect())?, HULL),
        10207 if is_uniform => (Form::Sphere { center, radius }, PRIMITIVE),
        10207 => (hull(rounded(0.0))?, HULL),
        10208 if is_uniform => {
            (Form::Capsule { center, axis: axes.y_axis, radius, half_height: radius }, PRIMITIVE)
        }
        10208 => (hull(rounded(0.5))?, HULL),
        10209 => sheet(place, 5.0, 1, -1.0)?,
        10210 => sheet(place, 0.5, 2, 1.0)?,
        _ => return Err(ASSET),
    })
}

/// A slab behind a square that reaches `half_side` from the origin. The square lies across the
/// local axis `normal`, and `behind` is the sign of the side that it does not face.
fn sheet(
    place: &Place,
    half_side: f64,
    normal: usize,
    behind: f64,
) -> Result<Converted, &'static str> {
    let (first, second) = ((normal + 1) % 3, (normal + 2) % 3);
    let [u, v] = [first, second].map(|axis| place.matrix.matrix3.col(axis) * half_side);
    let across = u.cross(v).try_normalize().ok_or("it has no size")?;
    let across = across * across.dot(place.axes.col(normal)).signum();
    let center = place.matrix.translation + across * behind * SHEET_THICKNESS / 2.0;

    let mut reaches = [across * SHEET_THICKNESS / 2.0; 3];
    (reaches[first], reaches[second]) = (u, v);
    let form = if u.normalize().dot(v.normalize()).abs() > NOISE {
        Form::Hull(corners(center, reaches))
    } else {
        let [x, y, z] = reaches.map(DVec3::normalize);
        let half = reaches.map(DVec3::length).into();
        Form::Box { center, axes: DMat3::from_cols(x, y, z), half }
    };
    Ok((form, Some("a flat mesh became a slab 0.1 m thick behind its surface")))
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
