//! W8: which fields of a shape or a collider are written, and in what order.

use serde::ser::{Serialize, SerializeMap, Serializer};

use super::{
    AUTO_FLAG, Collider, Compiled, Field, GENERATED_FLAG, Geometry, Method, Shape, Word, ZERO,
};

/// As a map spells a new shape: no zero `rotation`, and no `method` of `default`.
impl Serialize for Shape {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Flagged(self, false).serialize(serializer)
    }
}

/// A shape, and whether it has the `auto` flag.
struct Flagged<'a>(&'a Shape, bool);

impl Serialize for Flagged<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(shape, is_flagged) = *self;
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("type", shape.kind().word())?;
        match shape.geometry() {
            Geometry::Box { center, half_extents, rotation } => {
                map.serialize_entry("center", center)?;
                map.serialize_entry("halfExtents", half_extents)?;
                optional(&mut map, "rotation", (*rotation != ZERO).then_some(rotation))?;
            }
            Geometry::Sphere { center, radius } => {
                map.serialize_entry("center", center)?;
                map.serialize_entry("radius", radius)?;
            }
            Geometry::Capsule { center, radius, half_height, rotation } => {
                map.serialize_entry("center", center)?;
                map.serialize_entry("radius", radius)?;
                map.serialize_entry("halfHeight", half_height)?;
                optional(&mut map, "rotation", (*rotation != ZERO).then_some(rotation))?;
            }
            Geometry::Hull { points } => map.serialize_entry("points", points)?,
            Geometry::Mesh { node } => optional(&mut map, "node", node.as_ref())?,
            Geometry::Auto { method } => {
                optional(&mut map, "method", (*method != Method::Default).then_some(method))?;
            }
        }
        optional(&mut map, "material", shape.material())?;
        optional(&mut map, AUTO_FLAG, is_flagged.then_some(true))?;
        map.end()
    }
}

/// All four fields, defaults included. The world's material is `null`.
impl Serialize for Collider {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry(&Field::State, &self.state())?;
        map.serialize_entry(&Field::WasTrigger, &self.was_trigger())?;
        map.serialize_entry(&Field::Material, &self.material())?;
        map.serialize_entry(&Field::Shapes, self.shapes())?;
        map.end()
    }
}

/// As the `compiled` member of an edit.
impl Serialize for Compiled {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let collider = &self.collider;
        let shapes = collider.shapes().iter().zip(&self.flags);
        let shapes: Vec<_> =
            shapes.map(|(shape, &is_flagged)| Flagged(shape, is_flagged)).collect();
        let mut map = serializer.serialize_map(None)?;
        optional(&mut map, GENERATED_FLAG, self.is_generated.then_some(true))?;
        map.serialize_entry(&Field::State, &collider.state())?;
        optional(&mut map, Field::WasTrigger.word(), collider.was_trigger().then_some(true))?;
        optional(&mut map, Field::Material.word(), collider.material())?;
        map.serialize_entry(&Field::Shapes, &shapes)?;
        map.end()
    }
}

/// Writes a member only if it has a value.
pub(crate) fn optional<M: SerializeMap>(
    map: &mut M,
    key: &str,
    value: Option<impl Serialize>,
) -> Result<(), M::Error> {
    value.map_or(Ok(()), |value| map.serialize_entry(key, &value))
}
