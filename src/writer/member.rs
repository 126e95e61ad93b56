//! One member of a component or a shape.

use serde::Serialize;

use crate::collider::Change;
use crate::diagnostic::Error;
use crate::jsonc::{Content, Document, literal};
use crate::value::NodeId;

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
        (Some(value), Some(_)) => document.replace_value(slot, Content::Value(value.root()))?,
        (Some(value), None) => {
            document.push_item(object, Some(key), Content::Value(value.root()))?;
        }
        (None, Some(slot)) => document.remove_item(slot)?,
        (None, None) => {}
    }
    Ok(())
}
