//! Carries out a decision. A field is rewritten in place, and a new one goes last.

use serde::ser::{Serialize, SerializeMap, Serializer};

use super::decision::Decision;
use super::member::put;
use super::place::ColliderPlace;
use super::read_back;
use super::shapes::{self, DifferingShapes};
use super::stated::Stated;
use crate::collider::{COLLIDER, Change, Field, GENERATED_FLAG, TYPE, optional};
use crate::diagnostic::Error;
use crate::jsonc::Document;
use crate::map::Map;
use crate::value::{Node, NodeId, Word};

/// A decision, and the stretch of the file's list that its shapes replace.
pub(super) struct ComponentPlan<'a> {
    decision: Decision<'a>,
    differing: Option<DifferingShapes>,
}

impl<'a> ComponentPlan<'a> {
    /// `stated` is what the decision was made from.
    pub(super) fn new(decision: Decision<'a>, stated: Stated<'_>) -> Self {
        let list = stated.list().filter(|_| decision.shapes.value().is_some());
        let differing = stated.differing.into_inner().zip(list).map(|(mut differing, list)| {
            differing.widen(list);
            differing
        });
        Self { decision, differing }
    }

    pub(super) fn write(&self, map: &mut Map, place: &ColliderPlace<'_>) -> Result<(), Error> {
        let has_component = self.decision.has_component;
        match (place.component(), has_component) {
            (None, false) => return Ok(()),
            (Some(_), true) if !self.decision.changes_fields() => return Ok(()),
            (None, true) => place.add_component(map, self)?,
            (Some(_), false) => place.remove_component(map)?,
            (Some((holder, component)), true) => {
                map.edit_components(holder, |document| self.update(document, component))?;
            }
        }
        let written = place.again(map)?.node(map);
        Ok(read_back::collider(written, &self.decision, self.differing.as_ref())?)
    }

    fn update(&self, document: &mut Document, component: NodeId) -> Result<(), Error> {
        let decision = &self.decision;
        if decision.clears_generated {
            put(document, component, GENERATED_FLAG, Change::<&()>::Clear)?;
        }
        put(document, component, Field::State.word(), decision.state)?;
        put(document, component, Field::WasTrigger.word(), decision.was_trigger)?;
        put(document, component, Field::Material.word(), decision.material.as_deref())?;
        let list = document.node(component).get(Field::Shapes.word()).map(Node::id);
        match (decision.shapes.as_deref(), list.zip(self.differing.as_ref())) {
            (Change::Set(new), Some((list, differing))) => {
                shapes::rewrite(document, list, new, differing)
            }
            (change, _) => put(document, component, Field::Shapes.word(), change),
        }
    }
}

/// As a new component.
impl Serialize for ComponentPlan<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (mut map, decision) = (serializer.serialize_map(None)?, &self.decision);
        map.serialize_entry(TYPE, COLLIDER)?;
        optional(&mut map, Field::State.word(), decision.state.value())?;
        optional(&mut map, Field::WasTrigger.word(), decision.was_trigger.value())?;
        optional(&mut map, Field::Material.word(), decision.material.value())?;
        optional(&mut map, Field::Shapes.word(), decision.shapes.value())?;
        map.end()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::collider::Shape;
    use crate::diagnostic::Code;

    const BRUSH: &str = r#"{ "$type": "boxBrush", "components": [{
        "$type": "dh.collider", "state": "off", "wasTrigger": true, "material": "ice",
        "shapes": [{ "type": "auto" }]
    }] }"#;

    fn brush() -> (Map, ColliderPlace<'static>) {
        let map = Map::parse(BRUSH).unwrap();
        let place = ColliderPlace::find(&map, map.document().root().id(), None).unwrap();
        (map, place)
    }

    fn with_shapes(shapes: Vec<Shape>) -> Decision<'static> {
        Decision { shapes: Change::Set(shapes.into()), has_component: true, ..Decision::default() }
    }

    #[test]
    fn a_write_that_misses_a_shape_is_refused() {
        let (mut map, place) = brush();
        let list = place.node(&map).unwrap().get("shapes").unwrap();
        let differing = Some(DifferingShapes::between(list, &[Shape::DEFAULT]));
        let plan = ComponentPlan { differing, decision: with_shapes(vec![Shape::DEFAULT; 2]) };
        assert_eq!(plan.write(&mut map, &place).unwrap_err().code(), Code::ReadBack);
    }
}
