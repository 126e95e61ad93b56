//! Where a collider is, or would go: W10 builds what is missing, W12 and W14 take it down again.

use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::collider::OwnerKind;
use crate::diagnostic::{Diagnostic, Error};
use crate::jsonc::{Content, Node, NodeId, literal};
use crate::map::{Map, Owner};

/// An owner's text, from the outside in, as far as it is there. None of it is ambiguous.
pub(super) struct Site<'a> {
    pub(super) kind: OwnerKind,
    record: NodeId,
    part: Option<&'a str>,
    /// The record again, or a part's override.
    holder: Option<NodeId>,
    components: Option<NodeId>,
    pub(super) component: Option<NodeId>,
}

impl<'a> Site<'a> {
    pub(super) fn find(
        map: &Map,
        record: NodeId,
        part: Option<&'a str>,
    ) -> Result<Self, Diagnostic> {
        let owner = map.owner_in(map.record_of(record), part)?;
        let (holder, components, component) =
            (owner.holder, owner.components()?, owner.component()?);
        let [holder, components, component] =
            [holder, components, component].map(|node| node.map(Node::id));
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
        let holder = self.holder.map(|id| map.document.node(id));
        Owner {
            map,
            kind: self.kind,
            record: map.record_of(self.record),
            part: self.part.map(Into::into),
            holder,
        }
    }

    pub(super) fn component<'m>(&self, map: &'m Map) -> Option<Node<'m>> {
        self.component.map(|id| map.document.node(id))
    }

    /// W10: adds a component, and whatever is missing around it.
    pub(super) fn add_component(
        &self,
        map: &mut Map,
        component: &impl Serialize,
    ) -> Result<(), Error> {
        let layout = map.layout.clone();
        let (document, components) = (&mut map.document, [component]);
        match (self.components, self.holder) {
            (Some(list), _) => {
                document.push_item(list, None, Content::Value(literal(component)?.root()))?
            }
            (None, Some(holder)) => document.push_item(
                holder,
                Some(&layout.components_key),
                Content::Value(literal(&components)?.root()),
            )?,
            (None, None) => {
                let path = self.part.unwrap_or_default();
                let entry = Pair((&layout.part_key, path), (&layout.components_key, components));
                let entry = self.add_override(map, &entry)?;
                map.override_added(self.record, path, entry);
                entry
            }
        };
        Ok(())
    }

    fn add_override(&self, map: &mut Map, entry: &impl Serialize) -> Result<NodeId, Error> {
        if let Some(children) = map.record_of(self.record).children().map(Node::id) {
            return Ok(map.document.push_item(
                children,
                None,
                Content::Value(literal(entry)?.root()),
            )?);
        }
        let (key, list) = (&map.layout.children_key, literal(&[entry])?);
        let children =
            map.document.push_item(self.record, Some(key), Content::Value(list.root()))?;
        Ok(map.document.value_at(Some(map.document.node(children).slot(0)))?.id())
    }

    /// W12 and W14: takes out the component, with the `components` and the override that it leaves
    /// saying nothing. The outermost of them goes in one piece, so no stray comment is left behind.
    pub(super) fn remove_component(&self, map: &mut Map) -> Result<(), Diagnostic> {
        let nodes =
            [self.holder, self.components, self.component].map(|id| Some(map.document.node(id?)));
        let [Some(holder), Some(components), Some(component)] = nodes else { return Ok(()) };
        let emptied_override =
            map.record_of(self.record).children().zip(self.part).filter(|_| holder.len() == 2);
        let (list, item, path) = match emptied_override {
            _ if components.len() > 1 => (components, component, None),
            Some((children, path)) => (children, holder, Some(path)),
            None => (holder, components, None),
        };
        let (slot, item) = (list.slot(list.index_of(item)), item.id());
        if let Some(path) = path {
            map.override_removed(self.record, path, item);
        }
        map.document.remove_item(slot)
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
