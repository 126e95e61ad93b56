//! A [`Holder`] is a record or a part's override: an object that can hold components.
//!
//! A [`ValueInMap`] walks the text from the root, and knows what each value is to the map: a holder, a list of
//! overrides, a component or none of these.

use std::borrow::Cow;

use super::owner::components_of;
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
        self.layout.path_of(entry)
    }

    /// The innermost that holds a byte of the text.
    pub(crate) fn holder_at(&self, offset: usize) -> Option<Holder> {
        self.root_in_map().way_to(offset).last()?.holder
    }

    /// A holder, and every holder inside it.
    pub(crate) fn holders_in(&self, holder: Holder) -> Vec<Holder> {
        let mut found = Vec::new();
        self.in_map(self.document.node(holder.node)).walk(&mut |it| found.extend(it.as_holder()));
        found
    }

    /// The material slots that a holder's colliders and their shapes name, and a brush's own.
    pub(crate) fn slots_worn(&self, holder: Holder) -> impl Iterator<Item = Cow<'_, str>> {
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

    /// Each string `material` in a value, with the object that has it. A renderer needs its slot as much
    /// as a collider does, so any depth counts.
    pub(crate) fn slots_named_in<'a>(&self, value: Node<'a>) -> Vec<(Cow<'a, str>, Node<'a>)> {
        let mut found = Vec::new();
        let own = value.members().filter(|member| self.layout.names_slot(*member));
        found.extend(own.filter_map(|member| Some((member.value.as_str()?, value))));
        let lists = value.items().filter(|item| item.is_container());
        found.extend(lists.flat_map(|list| self.slots_named_in(list)));
        found
    }

    /// Each of those strings in the whole map that names this slot.
    pub(crate) fn uses_of_slot(&self, slot: &str) -> Vec<Node<'_>> {
        let root = self.document.root();
        let list = root.get(&self.layout.materials_key).map(Node::id);
        let named = self.slots_named_in(root).into_iter();
        let users = named.filter(|(name, object)| name == slot && Some(object.id()) != list);
        let members = users.flat_map(|(_, object)| object.members());
        let named = members.filter(|it| self.layout.names_slot(*it) && it.value.is_str(slot));
        named.map(|member| member.value).collect()
    }

    /// The targets of the connections in a holder and in those inside it, each with its place.
    pub(crate) fn targets_under(&self, holder: Holder) -> Vec<(Slot, Node<'_>)> {
        let mut found = Vec::new();
        self.in_map(self.document.node(holder.node)).walk(&mut |it| found.extend(it.targets()));
        found
    }

    /// The form of `connections` is not documented, so a string `target` counts at any depth.
    pub(super) fn targets_in<'a>(&self, connections: Node<'a>) -> Vec<(Slot, Node<'a>)> {
        let mut found = Vec::from_iter(targets_of(connections, &self.layout));
        let lists = connections.items().filter(|item| item.is_container());
        found.extend(lists.flat_map(|list| self.targets_in(list)));
        found
    }

    pub(super) fn root_in_map(&self) -> ValueInMap<'_> {
        let (node, layout) = (self.document.root(), &*self.layout);
        let outside =
            ValueInMap { node, layout, holder: None, role: Role::Other, is_wiring: false };
        outside.as_record().unwrap_or(outside)
    }

    /// The root, and each value inside it down to this one.
    pub(super) fn way_to(&self, node: Node<'_>) -> impl Iterator<Item = ValueInMap<'_>> {
        let mut slots = node.slots().into_iter();
        std::iter::successors(Some(self.root_in_map()), move |list| list.item(slots.next()?.index))
    }

    pub(super) fn in_map(&self, node: Node<'_>) -> ValueInMap<'_> {
        self.way_to(node).last().unwrap_or_else(|| self.root_in_map())
    }
}

/// The members of one object in `connections` that name a record.
pub(super) fn targets_of<'a>(
    object: Node<'a>,
    layout: &Layout,
) -> impl Iterator<Item = (Slot, Node<'a>)> {
    let members = object.members().enumerate().filter(|(_, it)| it.is(&layout.target_key));
    let targets = members.map(move |(index, member)| (object.slot(index), member.value));
    targets.filter(|(_, target)| target.as_str().is_some())
}

/// A value, and what it is to the map.
#[derive(Clone, Copy)]
pub(super) struct ValueInMap<'a> {
    pub(super) node: Node<'a>,
    layout: &'a Layout,
    /// The innermost that it is, or lies in.
    pub(super) holder: Option<Holder>,
    pub(super) role: Role,
    /// Whether it is a holder's `connections`, or lies in them.
    pub(super) is_wiring: bool,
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

impl<'a> ValueInMap<'a> {
    pub(super) fn item(self, index: usize) -> Option<Self> {
        let (node, layout) = (self.node.item(index)?, self.layout);
        let has_key = |key| self.node.member_at(index).is_some_and(|member| member.is(key));
        let is_wiring =
            self.is_wiring || (self.role == Role::Holder && has_key(&layout.connections_key));
        let with = |role| Self { node, role, is_wiring, ..self };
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
        let holds = move |value: &Self| value.node.span().contains(&offset);
        let next = move |list: &Self| list.item(list.node.items_in(offset..offset + 1).start);
        std::iter::successors(Some(self).filter(holds), move |list| next(list).filter(holds))
    }

    /// Visits itself and each list inside it, components aside.
    pub(super) fn walk(self, visit: &mut dyn FnMut(Self)) {
        if self.role != Role::Components {
            visit(self);
            let containers = self.node.items().enumerate().filter(|(_, item)| item.is_container());
            containers.filter_map(|(index, _)| self.item(index)).for_each(|item| item.walk(visit));
        }
    }

    /// Its own members that are a connection's target.
    pub(super) fn targets(self) -> impl Iterator<Item = (Slot, Node<'a>)> {
        self.is_wiring.then(|| targets_of(self.node, self.layout)).into_iter().flatten()
    }

    /// For the root, or an element of an array.
    fn as_record(self) -> Option<Self> {
        let holder = Some(Holder { record: self.node.id(), node: self.node.id() });
        self.node.get_str(TYPE).map(|_| Self { holder, role: Role::Holder, ..self })
    }
}

/// Whether an entry of `children` is an override, and not a record of its own.
#[inline]
pub(super) fn is_override(entry: Node<'_>) -> bool {
    entry.is_object() && entry.get(TYPE).is_none()
}
