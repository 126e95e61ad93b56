//! Carries out a plan (W1, W2), and reads the result back.

use serde::ser::{Serialize, SerializeMap, Serializer};

use super::plan::Plan;
use super::request::Stated;
use super::shapes;
use super::site::Site;
use crate::collider::{COLLIDER, Field, GENERATED_MARK, TYPE, Word, optional};
use crate::diagnostic::{Diagnostic, Error};
use crate::edit::Change;
use crate::jsonc::{Content, Document, Node, NodeId, literal};
use crate::map::Map;

pub(super) fn write(map: &mut Map, site: &Site<'_>, plan: &Plan<'_>) -> Result<(), Error> {
    match (site.component, plan.leaves_component) {
        (None, false) => return Ok(()),
        (Some(_), true) if !plan.changes_fields() => return Ok(()),
        (None, true) => site.add_component(map, plan)?,
        (Some(_), false) => site.remove_component(map)?,
        (Some(component), true) => update(&mut map.document, component, plan)?,
    }
    let is_as_planned = match site.again(map)?.component(map) {
        Some(component) => plan.leaves_component && says(component, plan)?,
        None => !plan.leaves_component,
    };
    if is_as_planned {
        Ok(())
    } else {
        Err(Diagnostic::read_back("the collider differs from the one asked for").into())
    }
}

fn update(document: &mut Document, component: NodeId, plan: &Plan<'_>) -> Result<(), Error> {
    if plan.clears_mark {
        put(document, component, GENERATED_MARK, Change::<&()>::Clear)?;
    }
    put(document, component, Field::State.word(), plan.state)?;
    put(document, component, Field::WasTrigger.word(), plan.was_trigger)?;
    put(document, component, Field::Material.word(), plan.material.as_deref())?;
    let list = document.node(component).get(Field::Shapes.word()).map(Node::id);
    match (plan.shapes.as_deref(), list.zip(plan.window.as_ref())) {
        (Change::Set(new), Some((list, window))) => shapes::rewrite(document, list, new, window),
        (change, _) => put(document, component, Field::Shapes.word(), change),
    }
}

/// Rewrites a member in place, adds it after the last, or takes it out.
pub(super) fn put(
    document: &mut Document,
    object: NodeId,
    key: &str,
    change: Change<impl Serialize>,
) -> Result<(), Error> {
    if change.is_keep() {
        return Ok(());
    }
    let slot = document.node(object).field(key)?.map(|(slot, _)| slot);
    match (change.value().map(literal).transpose()?, slot) {
        (Some(value), Some(_)) => document.replace_value(slot, Content::Value(value.root()))?,
        (Some(value), None) => {
            document.push_item(object, Some(key), Content::Value(value.root()))?;
        }
        (None, Some(slot)) => document.remove_item(slot)?,
        (None, None) => {}
    }
    Ok(())
}

/// Whether each field that the plan changes now says what it should.
fn says(component: Node<'_>, plan: &Plan<'_>) -> Result<bool, Diagnostic> {
    let stated = Stated(Some(component));
    let mut agrees = true;
    for (field, fate) in plan.fates().into_iter().filter(|(_, fate)| !fate.is_keep()) {
        agrees &= match (stated.node(field)?, field) {
            (None, _) => fate == Change::Clear,
            (Some(node), Field::State) => {
                plan.state.value().is_some_and(|state| node.is_str(state.word()))
            }
            (Some(node), Field::WasTrigger) => {
                plan.was_trigger.value().is_some_and(|was| node.as_bool() == Some(*was))
            }
            (Some(node), Field::Material) => {
                plan.material.value().is_some_and(|slot| node.is_str(slot))
            }
            (Some(node), Field::Shapes) => {
                plan.shapes.value().is_some_and(|new| shapes::says(node, new, plan.window.as_ref()))
            }
        };
    }
    Ok(agrees)
}

/// As a new component.
impl Serialize for Plan<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry(TYPE, COLLIDER)?;
        optional(&mut map, Field::State.word(), self.state.value())?;
        optional(&mut map, Field::WasTrigger.word(), self.was_trigger.value())?;
        optional(&mut map, Field::Material.word(), self.material.value())?;
        optional(&mut map, Field::Shapes.word(), self.shapes.value())?;
        map.end()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::collider::{Shape, State};
    use crate::diagnostic::Code;

    const BRUSH: &str = r#"{ "$type": "boxBrush", "components": [{
        "$type": "dh.collider", "state": "off", "wasTrigger": true, "material": "ice",
        "shapes": [{ "type": "auto" }]
    }] }"#;

    fn brush() -> (Map, Site<'static>) {
        let map = Map::parse(BRUSH).unwrap();
        let site = Site::find(&map, map.document.root().id(), None).unwrap();
        (map, site)
    }

    fn with_shapes(shapes: Vec<Shape>) -> Plan<'static> {
        Plan { shapes: Change::Set(shapes.into()), leaves_component: true, ..Plan::default() }
    }

    #[test]
    fn a_text_that_differs_from_the_plan_in_any_field_does_not_read_back() {
        let (map, site) = brush();
        let agrees = |plan| says(site.component(&map).unwrap(), &plan).unwrap();
        assert!(agrees(Plan {
            state: Change::Set(State::Off),
            ..with_shapes(vec![Shape::DEFAULT])
        }));
        assert!(!agrees(Plan { state: Change::Set(State::Trigger), ..Plan::default() }));
        assert!(!agrees(Plan { was_trigger: Change::Set(false), ..Plan::default() }));
        assert!(!agrees(Plan { material: Change::Set("wood".into()), ..Plan::default() }));
        assert!(!agrees(Plan { material: Change::Clear, ..Plan::default() }));
        assert!(!agrees(with_shapes(vec![Shape::sphere([0; 3], 1)])));
        assert!(!agrees(with_shapes(Vec::new())));
    }

    #[test]
    fn a_write_that_misses_a_shape_is_refused() {
        let (mut map, site) = brush();
        let list = site.component(&map).unwrap().get("shapes").unwrap();
        let window = Some(shapes::Window::between(list, &[Shape::DEFAULT]));
        let plan = Plan { window, ..with_shapes(vec![Shape::DEFAULT; 2]) };
        assert_eq!(write(&mut map, &site, &plan).unwrap_err().code(), Code::ReadBack);
    }
}
