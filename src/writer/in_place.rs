//! `renameMaterial` and `tidy`, which change single members and lay nothing out anew.

use super::fields::put;
use super::site::Site;
use crate::collider::{
    AUTO_MARK, COLLIDER, Collider, Field, GENERATED_MARK, Method, OwnerKind, Shape, State, Word,
    ZERO, read,
};
use crate::diagnostic::{Diagnostic, Error};
use crate::edit::{Change, Edit};
use crate::jsonc::{Faults, Member, Node, NodeId};
use crate::map::{Map, Owner};

/// A member of a component or a shape.
type Target = (NodeId, &'static str);

/// Whether the edit would change anything of this owner. One that it would not is never refused,
/// however ambiguous its text.
pub(super) fn has_work(owner: &Owner<'_>, edit: &Edit) -> bool {
    owner.components_of(COLLIDER).any(|component| !targets(component, owner.kind, edit).is_empty())
}

pub(super) fn write(map: &mut Map, site: &Site<'_>, edit: &Edit) -> Result<(), Error> {
    let Some(component) = site.component(map) else { return Ok(()) };
    let found = targets(component, site.kind, edit);
    if found.is_empty() {
        return Ok(());
    }
    found.iter().try_for_each(|(object, key)| map.document.node(*object).field(key).map(drop))?;
    let change = edit.rename.as_deref().map_or(Change::Clear, |(_, to)| Change::Set(to.as_str()));
    change.value().map(|slot| map.check_slot(slot)).transpose()?;

    let id = component.id();
    let is_emptied = change == Change::Clear
        && found.iter().filter(|(object, _)| *object == id).count() + 1 == component.len();
    if is_emptied && is_implied(&site.owner(map), edit)? {
        return Ok(site.remove_component(map)?);
    }
    let before = meaning(component).filter(|_| change == Change::Clear);
    found.iter().try_for_each(|(object, key)| put(&mut map.document, *object, key, change))?;
    Ok(read_back(map.document.node(id), &found, change, before)?)
}

/// Fails unless each target is as `change` says, and the component means what it did `before`.
fn read_back(
    component: Node<'_>,
    targets: &[Target],
    change: Change<&str>,
    before: Option<Collider>,
) -> Result<(), Diagnostic> {
    let document = component.source;
    let says = |(object, key): &Target| match (document.node(*object).get(key), change) {
        (Some(node), Change::Set(slot)) => node.is_str(slot),
        (node, _) => node.is_none() && change == Change::Clear,
    };
    if targets.iter().all(says) && (before.is_none() || before == meaning(component)) {
        return Ok(());
    }
    Err(Diagnostic::read_back("a member differs from the one asked for"))
}

fn meaning(component: Node<'_>) -> Option<Collider> {
    read::component(&mut Faults::default(), component).map(|read| read.collider)
}

/// W14, where it leaves the collision as it is: a part with no component gets what `autoCollision`
/// builds, and a brush with none wears its own material.
fn is_implied(owner: &Owner<'_>, edit: &Edit) -> Result<bool, Error> {
    let is_plain_brush = owner.kind == OwnerKind::Brush && owner.brush_material().is_none();
    Ok(is_plain_brush && owner.compiled_for(edit)?.is_none_or(|compiled| compiled.is_generated))
}

fn targets(component: Node<'_>, kind: OwnerKind, edit: &Edit) -> Vec<Target> {
    let mut found = Vec::new();
    // Any letter case is looked for, so that an ambiguous key is refused and not passed over.
    let mut look = |object: Node<'_>, key: &'static str, is_wanted: &dyn Fn(Node<'_>) -> bool| {
        let is_it = |member: Member<'_>| member.compare(key).is_some() && is_wanted(member.value);
        found.extend(object.members().any(is_it).then_some((object.id(), key)));
    };
    let list = component.get(Field::Shapes.word());
    let shapes = list.into_iter().flat_map(Node::elements);
    if let Some((from, to)) = edit.rename.as_deref() {
        for object in std::iter::once(component).chain(shapes).filter(|_| from != to) {
            look(object, Field::Material.word(), &|slot| slot.is_str(from));
        }
        return found;
    }

    let state = component.get(Field::State.word());
    let is_on = state.is_none_or(|state| {
        state.is_str(State::Solid.word()) || state.is_str(State::Trigger.word())
    });
    look(component, GENERATED_MARK, &|_| true);
    look(component, Field::State.word(), &|state| state.is_str(State::Solid.word()));
    look(component, Field::WasTrigger.word(), &|was| {
        was.as_bool().is_some_and(|was| is_on || !was)
    });
    if kind != OwnerKind::Object && list.is_some_and(is_default_list) {
        look(component, Field::Shapes.word(), &|_| true);
        return found;
    }
    for shape in shapes {
        look(shape, AUTO_MARK, &|_| true);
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::jsonc::Document;

    #[test]
    fn a_wrong_member_or_a_changed_meaning_does_not_read_back() {
        let [icy, bare] = [r#", "material": "ice""#, ""]
            .map(|rest| Document::parse(format!(r#"{{ "$type": "dh.collider"{rest} }}"#)).unwrap());
        let passes = |after: &Document, change, before: Option<&Document>| {
            let (targets, before) =
                ([(after.root().id(), "material")], before.and_then(|old| meaning(old.root())));
            read_back(after.root(), &targets, change, before).is_ok()
        };
        assert!(passes(&icy, Change::Set("ice"), None));
        assert!(!passes(&icy, Change::Set("wood"), None));
        assert!(!passes(&bare, Change::Set("ice"), None));
        assert!(passes(&bare, Change::Clear, Some(&bare)));
        assert!(!passes(&icy, Change::Clear, None));
        assert!(!passes(&bare, Change::Clear, Some(&icy)));
    }
}
