//! `renameMaterial` and `tidy`, which change single members and lay nothing out anew.

use super::member::{put, set_text};
use super::place::ColliderPlace;
use super::read_back;
use crate::collider::{
    AUTO_FLAG, COLLIDER, Change, Field, GENERATED_FLAG, Method, OwnerKind, Shape, State, ZERO, read,
};
use crate::diagnostic::Error;
use crate::edit::{Edit, MaterialRename};
use crate::map::{Map, Owner};
use crate::value::{Faults, Member, Node, NodeId, Word};

/// A member of a component or a shape.
type MemberOf = (NodeId, &'static str);

#[derive(Clone, Copy)]
pub(super) enum TidyOrRename<'a> {
    Rename(&'a MaterialRename),
    /// The edit may say what the owner was compiled from.
    Tidy(&'a Edit),
}

impl<'a> TidyOrRename<'a> {
    /// Whether it would change anything of this owner. One that it would not is never refused,
    /// however ambiguous its text.
    pub(super) fn has_work(self, owner: &Owner<'_>) -> bool {
        let has_members = |component| !members_to_change(component, owner.kind, self).is_empty();
        owner.components_of(COLLIDER).any(has_members) || self.own_material(owner).is_some()
    }

    /// The new material of a brush that wears the old one itself.
    fn own_material(self, owner: &Owner<'_>) -> Option<&'a str> {
        let Self::Rename(MaterialRename { from, to }) = self else { return None };
        let key = &owner.record.layout.material_key;
        let is_it = |member: Member<'_>| member.compare(key).is_some() && member.value.is_str(from);
        (owner.kind == OwnerKind::Brush && from != to && owner.record.node.members().any(is_it))
            .then_some(to)
    }

    pub(super) fn write(self, map: &mut Map, place: &ColliderPlace<'_>) -> Result<(), Error> {
        let (record, layout) = (place.owner(map).record.node.id(), map.layout.clone());
        if let Some(slot) = self.own_material(&place.owner(map)) {
            set_text(map, record, &layout.material_key, slot)?;
        }
        let Some((holder, id)) = place.component() else { return Ok(()) };
        let component = map.document().node(id);
        let found = members_to_change(component, place.kind, self);
        if found.is_empty() {
            return Ok(());
        }
        let document = map.document();
        found.iter().try_for_each(|(object, key)| document.node(*object).field(key).map(drop))?;
        let (change, before) = match self {
            Self::Rename(slots) => (Change::Set(&*slots.to), None),
            Self::Tidy(edit) => {
                let own = found.iter().filter(|(object, _)| *object == id).count();
                if own + 1 == component.len() && is_implied(&place.owner(map), edit)? {
                    return Ok(place.remove_component(map)?);
                }
                (Change::Clear, read_back::meaning(component))
            }
        };
        map.edit_components(holder, |text| {
            found.iter().try_for_each(|(object, key)| put(text, *object, key, change))
        })?;
        Ok(read_back::members(map.document().node(id), &found, change, before)?)
    }
}

/// A bare component goes only where that leaves the collision as it is: a part with no component gets what `autoCollision`
/// builds, and a brush with none wears its own material.
fn is_implied(owner: &Owner<'_>, edit: &Edit) -> Result<bool, Error> {
    let is_plain_brush = owner.kind == OwnerKind::Brush && owner.brush_material().is_none();
    Ok(is_plain_brush
        && owner.compiled_from_edit_or_map(edit)?.is_none_or(|compiled| compiled.is_generated))
}

fn members_to_change(
    component: Node<'_>,
    kind: OwnerKind,
    edit: TidyOrRename<'_>,
) -> Vec<MemberOf> {
    let mut found = Vec::new();
    // Any letter case is looked for, so that an ambiguous key is refused and not passed over.
    let mut look = |object: Node<'_>, key: &'static str, is_wanted: &dyn Fn(Node<'_>) -> bool| {
        let is_it = |member: Member<'_>| member.compare(key).is_some() && is_wanted(member.value);
        found.extend(object.members().any(is_it).then_some((object.id(), key)));
    };
    let list = component.get(Field::Shapes.word());
    let shapes = list.into_iter().flat_map(Node::elements);
    if let TidyOrRename::Rename(MaterialRename { from, to }) = edit {
        for object in std::iter::once(component).chain(shapes).filter(|_| from != to) {
            look(object, Field::Material.word(), &|slot| slot.is_str(from));
        }
        return found;
    }

    let state = component.get(Field::State.word());
    let is_on = state.is_none_or(|state| {
        state.is_str(State::Solid.word()) || state.is_str(State::Trigger.word())
    });
    look(component, GENERATED_FLAG, &|_| true);
    look(component, Field::State.word(), &|state| state.is_str(State::Solid.word()));
    // Alone beside `off`, a false `wasTrigger` says that the author wrote the component.
    let keeps_bare_component = kind != OwnerKind::Object && component.len() == 3;
    look(component, Field::WasTrigger.word(), &|was| {
        was.as_bool().is_some_and(|was| is_on || !(was || keeps_bare_component))
    });
    if kind != OwnerKind::Object && list.is_some_and(is_default_list) {
        look(component, Field::Shapes.word(), &|_| true);
        return found;
    }
    for shape in shapes {
        look(shape, AUTO_FLAG, &|_| true);
        look(shape, "rotation", &|rotation| {
            read::vector(&mut Faults::default(), rotation, "") == Some(ZERO)
        });
        look(shape, "method", &|method| method.is_str(Method::Default.word()));
    }
    found
}

fn is_default_list(list: Node<'_>) -> bool {
    let only = list.elements().next().filter(|_| list.len() == 1);
    only.and_then(read::sound_shape).is_some_and(|(shape, _)| shape == Shape::DEFAULT)
}
