//! Finds records by structure, and tells their kinds apart.

use std::borrow::Cow;

use super::Layout;
use crate::collider::{OwnerKind, TYPE};
use crate::diagnostic::{Code, Diagnostic, quoted};
use crate::jsonc::{Node, NodeId};

/// An object with a string `$type` that is the root, or an element of an array outside `components`.
#[derive(Clone, Copy)]
pub(crate) struct Record<'a> {
    pub(crate) node: Node<'a>,
    pub(crate) layout: &'a Layout,
}

impl<'a> Record<'a> {
    pub(crate) fn id(self) -> Option<Cow<'a, str>> {
        self.node.get_str(&self.layout.id_key)
    }

    pub(crate) fn name(self) -> Option<Cow<'a, str>> {
        self.node.get_str(&self.layout.name_key)
    }

    /// What a person would call it.
    pub(crate) fn label(self) -> Option<Cow<'a, str>> {
        self.name().or_else(|| self.id())
    }

    pub(crate) fn type_name(self) -> Cow<'a, str> {
        self.node.get_str(TYPE).unwrap_or_default()
    }

    /// The kind of owner that the record itself is, whether or not it has parts too.
    pub(crate) fn kind(self) -> Option<OwnerKind> {
        match self.type_name() {
            name if name == self.layout.object_type => Some(OwnerKind::Object),
            name if name == self.layout.brush_type => Some(OwnerKind::Brush),
            _ => None,
        }
    }

    pub(super) fn not_an_owner(self) -> Diagnostic {
        let hint = if self.is_instance() {
            "an instance's colliders belong to its parts: give a `part`"
        } else {
            "only a plain object, a brush or a part of an instance can"
        };
        let message =
            format!("a record of type {} cannot have a collider", quoted(&self.type_name()));
        Diagnostic::new(Code::NotAnOwner, message).with_hint(hint)
    }

    pub(crate) fn children(self) -> Option<Node<'a>> {
        self.node.get(&self.layout.children_key).filter(|children| children.is_array())
    }

    pub(crate) fn is_instance(self) -> bool {
        self.layout.instance_types.iter().any(|name| *name == self.type_name())
            || self.children().is_some()
    }

    /// The entries of `children` that address a part, each with the part's path.
    pub(crate) fn overrides(self) -> impl Iterator<Item = (Cow<'a, str>, Node<'a>)> {
        let entries = self
            .children()
            .into_iter()
            .flat_map(Node::elements)
            .filter(|entry| is_override(*entry));
        entries.filter_map(move |entry| Some((entry.get_str(&self.layout.part_key)?, entry)))
    }
}

/// Whether an entry of `children` is an override, and not a record of its own.
pub(super) fn is_override(entry: Node<'_>) -> bool {
    entry.is_object() && entry.get(TYPE).is_none()
}

/// Every record under `root`, in the order of the text.
pub(super) fn find_records(root: Node<'_>, layout: &Layout) -> Vec<NodeId> {
    let mut records = Vec::new();
    walk(root, true, layout, &mut records);
    records
}

fn walk(node: Node<'_>, may_be_record: bool, layout: &Layout, records: &mut Vec<NodeId>) {
    if node.is_array() {
        return node
            .items()
            .filter(|item| item.is_container())
            .for_each(|item| walk(item, true, layout, records));
    }
    if may_be_record && node.get_str(TYPE).is_some() {
        records.push(node.id());
    }
    for member in node.members() {
        if member.value.is_container() && !member.is(&layout.components_key) {
            walk(member.value, false, layout, records);
        }
    }
}
