//! Records and overrides alike, and what a value is to the map around it.

use std::borrow::Cow;

use super::owner::components_of;
use super::record::is_override;
use super::{Layout, Map, Record};
use crate::collider::{COLLIDER, Field, OwnerKind, TYPE};
use crate::value::{Node, NodeId, Slot, Word};

/// A record or an override: an object that can hold components and connections.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Holder {
    /// The record itself, or an override's instance.
    pub(crate) record: NodeId,
    pub(crate) node: NodeId,
}

impl Holder {
    pub(crate) fn is_record(self) -> bool {
        self.record == self.node
    }
}

impl<'a> Record<'a> {
    pub(crate) fn holder(self) -> Holder {
        Holder { record: self.node.id(), node: self.node.id() }
    }

    /// Itself, and then its overrides.
    pub(crate) fn holders(self) -> impl Iterator<Item = Holder> {
        let record = self.node.id();
        let overrides = self.overrides().map(move |(_, entry)| Holder { record, node: entry.id() });
        std::iter::once(self.holder()).chain(overrides)
    }
}

impl Map {
    /// The path of the part that a holder is the override of.
    pub(crate) fn part_of(&self, holder: Holder) -> Option<Cow<'_, str>> {
        let entry = (!holder.is_record()).then(|| self.document.node(holder.node))?;
        entry.get_str(&self.layout.part_key)
    }

    /// The innermost that holds a byte of the text.
    pub(crate) fn holder_at(&self, offset: usize) -> Option<Holder> {
        self.root_spot().way_to(offset).last()?.holder
    }

    /// A holder, and every holder inside it.
    pub(crate) fn holders_in(&self, holder: Holder) -> Vec<Holder> {
        let mut found = Vec::new();
        self.spot_of(holder).collect_holders(&mut found);
        found
    }

    /// The material slots that a holder's colliders and their shapes name, and a brush's own.
    pub(super) fn slots_worn(&self, holder: Holder) -> impl Iterator<Item = Cow<'_, str>> {
        let node = self.document.node(holder.node);
        let colliders = components_of(node, &self.layout.components_key, COLLIDER);
        let wearers = colliders.flat_map(|collider| {
            let shapes = collider.get(Field::Shapes.word()).into_iter().flat_map(Node::elements);
            std::iter::once(collider).chain(shapes)
        });
        // Any letter case counts, so that an edit refuses an ambiguous key and does not pass it over.
        let under =
            |object, key| Node::members(object).filter(move |member| member.compare(key).is_some());
        let is_brush =
            holder.is_record() && self.record_of(holder.node).kind() == Some(OwnerKind::Brush);
        let own = under(node, &*self.layout.material_key).filter(move |_| is_brush);
        let worn = wearers.flat_map(move |wearer| under(wearer, Field::Material.word()));
        own.chain(worn).filter_map(|member| member.value.as_str())
    }

    /// The targets of a holder's connections, each with its place.
    pub(crate) fn targets_of(&self, holder: Holder) -> Vec<(Slot, Node<'_>)> {
        let connections = self.document.node(holder.node).get(&self.layout.connections_key);
        connections.map_or(Vec::new(), |connections| self.targets_in(connections))
    }

    /// The form of `connections` is not documented, so a string `target` counts at any depth.
    pub(super) fn targets_in<'a>(&self, connections: Node<'a>) -> Vec<(Slot, Node<'a>)> {
        fn walk<'a>(list: Node<'a>, key: &str, found: &mut Vec<(Slot, Node<'a>)>) {
            for (index, item) in list.items().enumerate() {
                if item.is_container() {
                    walk(item, key, found);
                } else if list.member_at(index).is_some_and(|member| member.is(key)) {
                    found.extend(item.as_str().map(|_| (list.slot(index), item)));
                }
            }
        }
        let mut found = Vec::new();
        walk(connections, &self.layout.target_key, &mut found);
        found
    }

    fn root_spot(&self) -> Spot<'_> {
        let root = self.document.root();
        let outside = Spot { node: root, layout: &self.layout, holder: None, role: Role::Other };
        outside.as_record().unwrap_or(outside)
    }

    /// That of a holder, or else of the root.
    pub(super) fn spot_around(&self, holder: Option<Holder>) -> Spot<'_> {
        holder.map_or_else(|| self.root_spot(), |holder| self.spot_of(holder))
    }

    fn spot_of(&self, holder: Holder) -> Spot<'_> {
        let node = self.document.node(holder.node);
        Spot { node, layout: &self.layout, holder: Some(holder), role: Role::Holder }
    }
}

/// A value, and what it is to the map.
#[derive(Clone, Copy)]
pub(super) struct Spot<'a> {
    pub(super) node: Node<'a>,
    layout: &'a Layout,
    /// The innermost that it is, or lies in.
    pub(super) holder: Option<Holder>,
    pub(super) role: Role,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Holder,
    /// An instance's list of overrides.
    Children,
    /// A `components`, or anything in one.
    Components,
    Other,
}

impl<'a> Spot<'a> {
    pub(super) fn item(self, index: usize) -> Option<Self> {
        let (node, layout) = (self.node.item(index)?, self.layout);
        let with = |role| Self { node, role, ..self };
        let has_key = |key| self.node.member_at(index).is_some_and(|member| member.is(key));
        let is_children = || {
            self.as_holder().is_some_and(Holder::is_record)
                && node.is_array()
                && self.node.get(&layout.children_key).map(Node::id) == Some(node.id())
        };
        Some(match self.role {
            Role::Components => with(Role::Components),
            Role::Children if is_override(node) => {
                let holder = self.holder.map(|instance| Holder { node: node.id(), ..instance });
                Self { holder, ..with(Role::Holder) }
            }
            _ if self.node.is_array() => with(Role::Other).as_record().unwrap_or(with(Role::Other)),
            _ if has_key(&layout.components_key) => with(Role::Components),
            _ if is_children() => with(Role::Children),
            _ => with(Role::Other),
        })
    }

    pub(super) fn as_holder(self) -> Option<Holder> {
        self.holder.filter(|_| self.role == Role::Holder)
    }

    /// Itself and each value inside it that holds a byte of the text, from the outside in.
    pub(super) fn way_to(self, offset: usize) -> impl Iterator<Item = Self> {
        let holds = move |spot: &Self| spot.node.span().contains(&offset);
        let next = move |list: &Self| list.item(list.node.items_in(offset..offset + 1).start);
        std::iter::successors(Some(self).filter(holds), move |list| next(list).filter(holds))
    }

    pub(super) fn collect_holders(self, found: &mut Vec<Holder>) {
        found.extend(self.as_holder());
        if self.role != Role::Components {
            let containers = self.node.items().enumerate().filter(|(_, item)| item.is_container());
            let items = containers.filter_map(|(index, _)| self.item(index));
            items.for_each(|item| item.collect_holders(found));
        }
    }

    /// For the root, or an element of an array.
    fn as_record(self) -> Option<Self> {
        let holder = Some(Holder { record: self.node.id(), node: self.node.id() });
        self.node.get_str(TYPE).map(|_| Self { holder, role: Role::Holder, ..self })
    }
}
