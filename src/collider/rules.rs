//! The rules that a decoded shape must keep. `check` and the writer both ask here.

use super::{Geometry, Method, OwnerKind, Shape, ShapeKind, ZERO};
use crate::diagnostic::{Code, Diagnostic};
use crate::value::Node;

/// A hull thinner than this share of its length is flat.
const FLATNESS: f64 = 1e-6;

/// A broken rule, and the key of the field that breaks it.
pub(crate) type FieldFault = (&'static str, Diagnostic);

/// Places a breach at its field in the shape's text.
pub(crate) fn placed((key, found): FieldFault, shape: Node<'_>) -> Diagnostic {
    found.at(shape.get(key).unwrap_or(shape).span())
}

/// Reports the errors in a shape's numbers.
pub(crate) fn errors(shape: &Shape, mut report: impl FnMut(FieldFault)) {
    type Rule = fn(&str, &[f64]) -> Option<Diagnostic>;
    let mut hold = |key: &'static str, numbers: &[f64], rule: Rule| {
        if let Some(found) = not_finite(key, numbers).or_else(|| rule(key, numbers)) {
            report((key, found));
        }
    };
    let any: Rule = |_, _| None;
    match shape.geometry() {
        Geometry::Box { center, half_extents, rotation } => {
            hold("center", center, any);
            hold("halfExtents", half_extents, not_positive);
            hold("rotation", rotation, any);
        }
        Geometry::Sphere { center, radius } => {
            hold("center", center, any);
            hold("radius", &[*radius], not_positive);
        }
        Geometry::Capsule { center, radius, half_height, rotation } => {
            hold("center", center, any);
            hold("radius", &[*radius], not_positive);
            hold("halfHeight", &[*half_height], negative);
            hold("rotation", rotation, any);
        }
        Geometry::Hull { points } => hold("points", points.as_flattened(), any),
        Geometry::Mesh { .. } | Geometry::Auto { .. } => {}
    }
}

fn not_finite(key: &str, numbers: &[f64]) -> Option<Diagnostic> {
    let bad = numbers.iter().find(|number| !number.is_finite())?;
    let found = Diagnostic::new(Code::BadNumber, format!("`{key}` holds {bad}, which JSON cannot"));
    Some(found.with_hint("give a finite number"))
}

fn negative(key: &str, numbers: &[f64]) -> Option<Diagnostic> {
    numbers.iter().find(|number| **number < 0.0)?;
    let found = Diagnostic::new(Code::BadSize, format!("`{key}` must not be negative"));
    Some(found.with_hint("a half height of 0 makes the capsule a sphere"))
}

pub(crate) fn not_positive(key: &str, numbers: &[f64]) -> Option<Diagnostic> {
    let bad = numbers.iter().find(|number| **number <= 0.0)?;
    let found = Diagnostic::new(Code::BadSize, format!("`{key}` must be positive, not {bad:?}"));
    Some(found.with_hint("give a size above 0"))
}

/// What the engine would accept, and not collide with.
pub(crate) fn warning(shape: &Shape, owner: OwnerKind) -> Option<FieldFault> {
    let degenerate = |message: &str| {
        let hint = "the engine skips it: give it four points that are not in one plane";
        Some(("points", Diagnostic::new(Code::DegenerateHull, message).with_hint(hint)))
    };
    match shape.geometry() {
        Geometry::Hull { points } if points.len() < 4 => {
            degenerate("the hull has fewer than four points")
        }
        Geometry::Hull { points } if is_flat(points) => degenerate("the hull is flat"),
        Geometry::Mesh { .. } if owner != OwnerKind::Part => {
            let found = Diagnostic::new(
                Code::MeshOffPart,
                "a `mesh` shape is on an owner that is not a part",
            );
            Some((
                "type",
                found.with_hint("only a model's part has triangles: use a `hull` or a `box`"),
            ))
        }
        _ => None,
    }
}

/// Whether a `dh.trigger` can measure these shapes.
pub(crate) fn is_one_box(shapes: &[Shape], owner: OwnerKind) -> bool {
    match shapes {
        [only] => match only.geometry() {
            Geometry::Box { .. } => true,
            Geometry::Auto { method } => owner == OwnerKind::Brush || *method == Method::Box,
            _ => false,
        },
        _ => false,
    }
}

/// Whether `new` has a `mesh` shape at an index where `old` has not the same one. The cook of a
/// mesh is keyed by that index.
pub(crate) fn displaces_mesh(new: &[Shape], old: impl Fn(usize) -> Option<Shape>) -> bool {
    let mut meshes = new.iter().enumerate().filter(|(_, shape)| shape.kind() == ShapeKind::Mesh);
    meshes.any(|(index, mesh)| old(index).is_none_or(|old| old.geometry() != mesh.geometry()))
}

pub(crate) fn trigger_shape() -> Diagnostic {
    Diagnostic::new(Code::TriggerShape, "the owner of a `dh.trigger` must have exactly one box")
        .with_hint("give its collider one `box` shape, or take the `dh.trigger` off")
}

/// Finds the cloud's longest direction, takes that out, and does so again: what is left of a flat
/// cloud the third time is nothing.
fn is_flat(points: &[[f64; 3]]) -> bool {
    let dot = |a: [f64; 3], b: [f64; 3]| a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
    let (mut axes, mut lengths) = ([ZERO; 3], [0.0; 3]);
    for round in 0..3 {
        for point in points {
            let offset: [f64; 3] = std::array::from_fn(|i| point[i] - points[0][i]);
            let rest = axes[..round].iter().fold(offset, |rest, axis| {
                let along = dot(rest, *axis);
                std::array::from_fn(|i| rest[i] - along * axis[i])
            });
            if dot(rest, rest) > lengths[round] {
                (axes[round], lengths[round]) = (rest, dot(rest, rest));
            }
        }
        if lengths[round] <= lengths[0] * FLATNESS * FLATNESS {
            return true;
        }
        axes[round] = axes[round].map(|part| part / lengths[round].sqrt());
    }
    false
}
