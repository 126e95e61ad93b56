//! Where a collider is, or would go: builds what is missing around it, and takes that down again.

use serde::ser::{Serialize, SerializeMap, Serializer};

use super::member::content;
use crate::collider::OwnerKind;
use crate::diagnostic::{Diagnostic, Error};
use crate::jsonc::{Items, literal};
use crate::map::{Holder, Map, Owner};
use crate::value::{Node, NodeId};

/// An owner's text, from the outside in, as far as it is there. None of it is ambiguous.
pub(super) struct ColliderPlace<'a> {
    pub(super) kind: OwnerKind,
    record: NodeId,
    part: Option<&'a str>,
    holder: Option<Holder>,
    components: Option<NodeId>,
    component: Option<NodeId>,
}

impl<'a> ColliderPlace<'a> {
    pub(super) fn find(
        map: &Map,
        record: NodeId,
        part: Option<&'a str>,
    ) -> Result<Self, Diagnostic> {
        let owner = map.owner_in(map.record_of(record), part)?;
        let holder = owner.holder.map(|node| Holder { record, node: node.id() });
        let [components, component] =
            [owner.components()?, owner.component()?].map(|node| node.map(Node::id));
        Ok(Self { kind: owner.kind, record, part, holder, components, component })
    }

    /// The same owner, looked up anew.
    pub(super) fn again(&self, map: &Map) -> Result<Self, Diagnostic> {
        Self::find(map, self.record, self.part)
    }

    pub(super) fn owner<'m>(&self, map: &'m Map) -> Owner<'m>
    where
        'a: 'm,
    {
        let holder = self.holder.map(|holder| map.document().node(holder.node));
        let (record, part) = (map.record_of(self.record), self.part.map(Into::into));
        Owner { map, kind: self.kind, record, part, holder }
    }

    pub(super) fn component(&self) -> Option<(Holder, NodeId)> {
        self.holder.zip(self.component)
    }

    pub(super) fn faults(&self, map: &Map) -> Vec<Diagnostic> {
        self.holder.map_or(Vec::new(), |holder| map.faults_of(holder))
    }

    pub(super) fn node<'m>(&self, map: &'m Map) -> Option<Node<'m>> {
        self.component.map(|id| map.document().node(id))
    }

    /// Adds a component, and whatever is missing around it.
    pub(super) fn add_component(
        &self,
        map: &mut Map,
        component: &impl Serialize,
    ) -> Result<(), Error> {
        let (layout, components) = (map.layout.clone(), [component]);
        let Some(holder) = self.holder else {
            let path = self.part.unwrap_or_default();
            let key = map.part_key_for(map.record_of(self.record)).to_owned();
            let entry = Pair((&key, path), (&layout.components_key, components));
            return self.add_override(map, &entry);
        };
        let (list, key, value) = match self.components {
            Some(list) => (list, None, literal(component)?),
            None => (holder.node, Some(&*layout.components_key), literal(&components)?),
        };
        map.edit_components(holder, |text| text.push_item(list, key, content(value.root())))?;
        Ok(())
    }

    fn add_override(&self, map: &mut Map, entry: &impl Serialize) -> Result<(), Error> {
        let (instance, layout) = (map.record_of(self.record), map.layout.clone());
        let (list, key, value) = match instance.children() {
            Some(children) => (children, None, literal(entry)?),
            None => (instance.node, Some(&*layout.children_key), literal(&[entry])?),
        };
        let (items, list) = (Items::new_at(list.len()), list.id());
        let value = content(value.root());
        map.edit_items(list, &items, |text| text.push_item(list, key, value))?;
        Ok(())
    }

    /// Takes out the component, with the `components` and the override that it leaves saying
    /// nothing. The outermost of them goes in one piece, so no stray comment is left behind.
    pub(super) fn remove_component(&self, map: &mut Map) -> Result<(), Diagnostic> {
        let Some(((holder, component), components)) = self.component().zip(self.components) else {
            return Ok(());
        };
        let [entry, components, component] =
            [holder.node, components, component].map(|id| map.document().node(id));
        let slot = |list: Node<'_>, item| list.slot(list.index_of(item));
        let instance = map.record_of(self.record);
        let slot = match instance.children().filter(|_| self.part.is_some() && entry.len() == 2) {
            _ if components.len() > 1 => slot(components, component),
            None => slot(entry, components),
            Some(children) => {
                let slot = slot(children, entry);
                return map.edit_item(slot, |text| text.remove_item(slot));
            }
        };
        map.edit_components(holder, |text| text.remove_item(slot))
    }
}

/// An object of two members.
struct Pair<'a, A, B>((&'a str, A), (&'a str, B));

impl<A: Serialize, B: Serialize> Serialize for Pair<'_, A, B> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry(self.0.0, &self.0.1)?;
        map.serialize_entry(self.1.0, &self.1.1)?;
        map.end()
    }
}
