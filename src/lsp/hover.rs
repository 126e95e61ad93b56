//! What is shown under the mouse: the collider in effect, and where each of its fields comes from.
//!
//! It is shown on a collider, on what names its owner, and on a target that leads to the owner. A
//! material slot shows its material. All is Markdown, in which the map's own text is escaped.

use std::ops::Range;

use super::cursor::{Cursor, Role};
use super::names::{Name, Referent};
use crate::collider::{Field, OwnerKind, TYPE, Word};
use crate::diagnostic::printable;
use crate::map::{AUTO_COLLISION, Map, Owner};

/// More shapes than this are only counted.
const MOST_SHAPES: usize = 8;

pub(super) fn hover(map: &Map, offset: usize) -> Option<(Range<usize>, String)> {
    let cursor = Cursor::at(map, offset)?;
    let (member, name) = (cursor.member, Name::at(map, offset));
    let holder = match (&name, cursor.role()) {
        (Some(name @ Name { referent: Referent::Slot, .. }), _) => {
            let material = escaped(&name.slot(&name.text)?.value.text());
            return Some((
                name.span.clone(),
                format!("Slot **{}**: {material}", escaped(&name.text)),
            ));
        }
        (Some(Name { referent: Referent::Records(records), .. }), _) => records.first()?.holder(),
        (_, Role::Collider | Role::Shape) => cursor.holder?,
        (_, Role::Record(_) | Role::Root) if member.is(TYPE) => cursor.holder?,
        (_, Role::Override) if member.is(map.layout().part_key_in(cursor.object)) => {
            cursor.holder?
        }
        _ => return None,
    };
    let span = if cursor.is_on_key { member.key_span() } else { member.value.span() };
    let owner = map.owner_of(holder)?;
    let label = owner.part().map(Into::into).or(owner.record.label());
    let heading = format!("**{}** ({})", escaped(&label.unwrap_or("no name".into())), owner.kind());
    let left_out =
        if owner.is_enabled() { "" } else { "\n\nIt is not enabled, so it is left out." };
    Some((span, format!("{heading}{left_out}\n\n{}", collider(&owner))))
}

fn collider(owner: &Owner<'_>) -> String {
    let stated = match owner.read_collider() {
        Ok(stated) => stated,
        Err(error) => {
            return format!(
                "Its collider cannot be read: {}",
                escaped(error.diagnostics()[0].message())
            );
        }
    };
    let Some(collider) = owner.fill_in(stated.clone()) else {
        return match owner.kind() {
            OwnerKind::Part => format!("It gets whatever `{AUTO_COLLISION}` builds."),
            _ => "It has no collider.".to_owned(),
        };
    };
    let component = owner.component().ok().flatten();
    let row = |field: Field, value: String| {
        let is_stated = component.is_some_and(|it| it.get(field.word()).is_some());
        let is_filled_in = collider.differs_in(field, &stated.clone().unwrap_or_default());
        let source = match (is_stated, is_filled_in) {
            (true, true) => "stated, and the brush",
            (true, false) => "stated",
            (false, true) => "the brush",
            (false, false) => "the default",
        };
        format!("| `{field}` | {value} | {source} |\n")
    };
    let mut text = "| Field | In effect | From |\n|---|---|---|\n".to_owned();
    text += &row(Field::State, collider.state().to_string());
    if collider.was_trigger() {
        text += &row(Field::WasTrigger, true.to_string());
    }
    text += &row(Field::Material, collider.material().map_or("the world's".to_owned(), escaped));
    text += &row(Field::Shapes, collider.shapes().len().to_string());
    // Each line starts with a brace, so none can end the block.
    let shapes = collider.shapes().iter().take(MOST_SHAPES).flat_map(serde_json::to_string);
    let shapes = String::from_iter(shapes.map(|shape| format!("{}\n", printable(&shape))));
    if shapes.is_empty() { text } else { format!("{text}\n```json\n{shapes}```") }
}

fn escaped(text: &str) -> String {
    let escape = |c: char| c.is_ascii_punctuation().then_some('\\').into_iter().chain([c]);
    printable(text).chars().flat_map(escape).collect()
}
