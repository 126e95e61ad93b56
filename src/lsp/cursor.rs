//! What the cursor is on, and what that is to the map.

use crate::collider::{COLLIDER, Field, TYPE, Word};
use crate::map::{Holder, Map, Record};
use crate::value::{Member, Node};

/// The innermost member whose key or value the cursor is in or touches.
pub(super) struct Cursor<'a> {
    pub(super) map: &'a Map,
    pub(super) object: Node<'a>,
    pub(super) member: Member<'a>,
    pub(super) is_on_key: bool,
    /// The innermost record or override around the object.
    pub(super) holder: Option<Holder>,
    /// The keys that lead to the object from there, or else from the root. An element has none.
    path: Vec<Option<String>>,
}

/// What an object is to the map.
#[derive(Clone, Copy)]
pub(super) enum Role<'a> {
    Root,
    Materials,
    Record(Record<'a>),
    Override,
    /// An element that would be a record if it had a `$type`.
    Entry,
    Component,
    Collider,
    Shape,
    Connection,
    Other,
}

impl<'a> Cursor<'a> {
    pub(super) fn at(map: &'a Map, offset: usize) -> Option<Self> {
        let (mut list, mut path, mut found) = (map.document().root(), Vec::new(), None);
        loop {
            let index = list.index_at(offset);
            let span = list.item_span(index).filter(|it| it.start <= offset && offset <= it.end);
            let Some(value) = span.and_then(|_| list.item(index)) else { break };
            let member = list.member_at(index);
            found = member.map(|member| (list, member)).or(found);
            path.push(member.map(|member| member.key().into_owned()));
            list = value;
        }
        let (object, member) = found?;
        let holder = map.holder_at(object.start());
        path.truncate(object.id().depth.into());
        path.drain(..holder.map_or(0, |it| it.node.depth.into()));
        let is_on_key = offset <= member.key_span().end;
        Some(Self { map, object, member, is_on_key, holder, path })
    }

    pub(super) fn record(&self) -> Option<Record<'a>> {
        Some(self.map.record_of(self.holder?.record))
    }

    pub(super) fn role(&self) -> Role<'a> {
        let layout = self.map.layout();
        let is_collider = |node: Node<'_>| node.get_str(TYPE).is_some_and(|it| it == COLLIDER);
        let is_in_collider = || {
            let component = self.object.slots().into_iter().nth_back(1);
            component.is_some_and(|it| is_collider(self.map.document().node(it.list)))
        };
        match (&self.path[..], self.record()) {
            ([], Some(record)) if record.is_the_map() && self.object.id().depth == 0 => Role::Root,
            ([], Some(record)) if record.node.id() == self.object.id() => Role::Record(record),
            ([], Some(_)) => Role::Override,
            ([], None) => Role::Root,
            ([Some(key)], _) if *key == layout.materials_key && self.object.id().depth == 1 => {
                Role::Materials
            }
            ([Some(key), rest @ ..], Some(_)) if *key == layout.components_key => match rest {
                [None] if is_collider(self.object) => Role::Collider,
                [None] => Role::Component,
                [None, Some(key), None] if key == Field::Shapes.word() && is_in_collider() => {
                    Role::Shape
                }
                _ => Role::Other,
            },
            ([Some(key), ..], Some(_)) if *key == layout.connections_key => Role::Connection,
            ([.., None], _) => Role::Entry,
            _ => Role::Other,
        }
    }

    /// Whether the member's value names a material slot.
    pub(super) fn names_slot(&self) -> bool {
        self.map.layout().names_slot(self.member) && !matches!(self.role(), Role::Materials)
    }

    /// Whether the member's value names a record.
    pub(super) fn is_target(&self) -> bool {
        self.member.is(&self.map.layout().target_key) && matches!(self.role(), Role::Connection)
    }
}
