//! What an import does to the objects that it made before.
//!
//! The map does not record what the last import wrote. So what no import could have written is a
//! person's, and stays: a state that the object's purpose rules out, a shape's material where the source
//! gives none, and every other member and component. A shape that differs may be the source's change
//! or a person's. It is replaced, with a warning.

use foldhash::{HashMap, HashSet};

use super::collision::{MapObject, Purpose};
use crate::collider::{COLLIDER, Collider, Field, Shape, State, TYPE, Word};
use crate::diagnostic::{Code, Diagnostic, listed, quoted};
use crate::edit::Edit;
use crate::map::{Owner, Record};
use crate::value::Node;

impl MapObject {
    /// The edit that brings `owner` in step with it, and a warning for each thing that this overwrites.
    pub(super) fn edit(&self, id: &str, owner: &Owner<'_>) -> (Edit, Vec<Diagnostic>) {
        let (old, mut warnings) = (owner.read_collider().ok().flatten(), Vec::new());
        let field = |field: Field| owner.components_of(COLLIDER).next()?.get(field.word());
        let mut warn = |what: String, node: Option<Node<'_>>| {
            let found = Diagnostic::new(Code::Overwritten, format!("the import overwrites {what}"))
                .with_hint("if that is a change of yours, make it in the source, or in an object of your own");
            warnings.push(owner.blamed(found.at(node.map_or(owner.span(), Node::span))));
        };

        let was = old.as_ref().map_or(&[][..], Collider::shapes);
        let shapes = with_materials_of(was, &self.shapes);
        let kept = HashSet::from_iter(shapes.iter().map(Shape::key));
        let lost = field(Field::Shapes).into_iter().flat_map(Node::elements).enumerate();
        let mut lost =
            lost.filter(|(at, _)| was.get(*at).is_none_or(|it| !kept.contains(&it.key())));
        if let Some((_, first)) = lost.next() {
            let others = Some(lost.count()).filter(|count| *count > 0);
            let others = others.map_or(String::new(), |count| format!(" and {count} more"));
            warn(format!("the shape {}{others}", quoted(&first.text())), Some(first));
        }

        let (edit, is_trigger) =
            (Edit::set(id).with_shapes(shapes), matches!(self.purpose, Purpose::Trigger { .. }));
        let state = match (self.enabled, is_trigger) {
            (false, _) => State::Off,
            (true, true) => State::Trigger,
            (true, false) => State::Solid,
        };
        match old.map(|old| old.state()) {
            // Only a trigger's source switches it on and off. Solids that are off have another object.
            Some(own) if !is_trigger || own == State::Solid => return (edit, warnings),
            Some(own) if own != state => warn(format!("the state `{own}`"), field(Field::State)),
            _ => {}
        }
        (edit.with_state(state).with_was_trigger(is_trigger && !self.enabled), warnings)
    }
}

/// A shape with no material gets that of the old one with its geometry, or else of the one that it
/// replaces in its place.
fn with_materials_of(old: &[Shape], new: &[Shape]) -> Vec<Shape> {
    let geometry = |shape: &Shape| shape.clone().without_material().key();
    if old.iter().all(|shape| shape.material().is_none()) {
        return new.to_vec();
    }
    let by_geometry = HashMap::from_iter(old.iter().map(|shape| (geometry(shape), shape)));
    let staying = HashSet::from_iter(new.iter().map(geometry));
    let dressed = |(index, shape): (usize, &Shape)| {
        let is_replaced =
            |it: &&Shape| it.kind() == shape.kind() && !staying.contains(&geometry(it));
        let in_place = old.get(index).filter(|it| old.len() == new.len() && is_replaced(it));
        // Of twins, each keeps its own.
        let twin = old.get(index).filter(|it| it.geometry() == shape.geometry());
        let was = twin.or(by_geometry.get(&geometry(shape)).copied()).or(in_place);
        let slot = shape.material().or(was.and_then(Shape::material));
        slot.into_iter().fold(shape.clone(), Shape::with_material)
    };
    new.iter().enumerate().map(dressed).collect()
}

/// For an object that the source no longer has: what people have added to it, and would lose.
pub(super) fn lost_additions(object: Record<'_>) -> Option<Diagnostic> {
    let layout = object.layout;
    let own = [TYPE, &layout.id_key, &layout.name_key, &layout.components_key];
    let members = object.node.members().filter(|member| !own.iter().any(|key| member.is(key)));
    let components = object.node.get(&layout.components_key).into_iter().flat_map(Node::elements);
    let in_components = components.filter_map(|component| match component.get_str(TYPE) {
        Some(name) if name == COLLIDER => Some(component.member(Field::Material.word())?.key()),
        name => name,
    });
    let added = Vec::from_iter(members.map(|member| member.key()).chain(in_components));
    let label = object.label().filter(|_| !added.is_empty())?;
    let message = format!(
        "the source no longer has {}, so its {} would go too",
        quoted(&label),
        listed(added)
    );
    let found = Diagnostic::new(Code::Overwritten, message)
        .with_hint("delete the object, or give it another id to keep it");
    Some(found.at(object.node.get(&layout.id_key)?.span()).of_owner(Some(&label), None))
}
