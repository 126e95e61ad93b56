//! Sets, adds or removes one member of a record, a component or a shape.

use serde::Serialize;

use super::read_back;
use crate::collider::{Change, Field, Word};
use crate::diagnostic::Error;
use crate::jsonc::{Content, Document, Items, literal};
use crate::map::Map;
use crate::value::{Node, NodeId};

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
        (Some(value), Some(_)) => document.replace_value(slot, content(value.root()))?,
        (Some(value), None) => {
            document.push_item(object, Some(key), content(value.root()))?;
        }
        (None, Some(slot)) => document.remove_item(slot)?,
        (None, None) => {}
    }
    Ok(())
}

/// Makes a member of a record this string. Comments in a value that was none go on lines above it.
pub(super) fn set_text(map: &mut Map, record: NodeId, key: &str, text: &str) -> Result<(), Error> {
    let write = |document: &mut Document| put(document, record, key, Change::Set(text));
    map.edit_items(record, &Items::member(key), |it| match it.node(record).field(key)? {
        Some((slot, _)) => it.keeping_comments(slot, write),
        None => write(it),
    })?;
    Ok(read_back::value(map.document().node(record).get(key), literal(text)?.root())?)
}

/// A part of a collider to be written, in which a list of shapes has one a line in any style.
pub(super) fn content(value: Node<'_>) -> Content<'_> {
    Content::Tabled(value, Field::Shapes.word())
}
