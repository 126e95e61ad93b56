//! The difference of one owner's collider, and the edits that make it.

use crate::collider::{Collider, Compiled, Field, OwnerKind, State};
use crate::edit::{Address, Edit};
use crate::map::Record;

/// How the collider that one owner states differs: between two maps, or between an
/// [`Editor`](crate::Editor) and its file.
#[derive(Debug, Clone, PartialEq)]
pub struct OwnerDiff {
    pub(crate) address: Address,
    pub(crate) kind: OwnerKind,
    name: Option<String>,
    pub(crate) before: Option<Collider>,
    pub(crate) after: Option<Collider>,
    fields: Vec<Field>,
}

impl OwnerDiff {
    /// How an edit names the owner: by id, or else by name.
    pub fn address(&self) -> &Address {
        &self.address
    }

    /// Whether it is a plain object, a brush or a part.
    pub fn kind(&self) -> OwnerKind {
        self.kind
    }

    /// Its record's name.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// The old collider, or `None` if there was no component.
    pub fn before(&self) -> Option<&Collider> {
        self.before.as_ref()
    }

    /// The new collider, or `None` if there is no component.
    pub fn after(&self) -> Option<&Collider> {
        self.after.as_ref()
    }

    /// The fields that differ. A missing component counts as all defaults, so there are none where
    /// a bare component came or went.
    pub fn fields(&self) -> &[Field] {
        &self.fields
    }

    /// The edits that turn the old collider into the new, on a map that has no compiled map.
    pub fn edits(&self) -> Vec<Edit> {
        let address = &self.address;
        let Some(after) = &self.after else { return vec![Edit::remove(address)] };
        match (self.kind, &self.before) {
            (OwnerKind::Object, None) => {
                vec![
                    self.with_fields(Edit::add(address), after)
                        .with_shapes(after.shapes().to_vec()),
                ]
            }
            (OwnerKind::Part, _) if after.is_bare() => {
                vec![self.with_fields(Edit::add(address), after)]
            }
            // No edit gives a brush a bare component, but W14 leaves one that was authored.
            (OwnerKind::Brush, before) if after.is_bare() => {
                let empty = |edit: Edit| edit.with_compiled(Compiled::authored(after.clone()));
                match before {
                    Some(_) => vec![empty(self.with_fields(Edit::set(address), after))],
                    None => vec![Edit::disable(address), empty(Edit::enable(address))],
                }
            }
            _ => vec![self.with_fields(Edit::set(address), after)],
        }
    }

    fn with_fields(&self, edit: Edit, after: &Collider) -> Edit {
        self.fields.iter().fold(edit, |edit, field| match (field, after.material()) {
            // A stray `wasTrigger` in the old text would come alive beside `off`.
            (Field::State, _) if after.state() == State::Off && self.before.is_some() => {
                edit.with_state(State::Off).with_was_trigger(after.was_trigger())
            }
            (Field::State, _) => edit.with_state(after.state()),
            (Field::WasTrigger, _) if after.state() != State::Off => edit,
            (Field::WasTrigger, _) => edit.with_was_trigger(after.was_trigger()),
            (Field::Material, Some(slot)) => edit.with_material(slot),
            (Field::Material, None) => edit.without(Field::Material),
            (Field::Shapes, _) => edit.with_shapes(after.shapes().to_vec()),
        })
    }

    pub(crate) fn unchanged(
        address: Address,
        kind: OwnerKind,
        record: Record<'_>,
        collider: Option<Collider>,
    ) -> Self {
        let name = record.name().map(String::from);
        Self { address, kind, name, before: collider.clone(), after: collider, fields: Vec::new() }
    }

    /// The same owner, between two other colliders.
    pub(crate) fn between(&self, before: Option<Collider>, after: Option<Collider>) -> Self {
        let [old, new] = [&before, &after].map(|stated| Collider::or_default(stated.as_ref()));
        let fields = old.differing_fields(new).collect();
        Self {
            address: self.address.clone(),
            name: self.name.clone(),
            before,
            after,
            fields,
            ..*self
        }
    }

    pub(crate) fn leading_to(&self, after: Option<Collider>) -> Self {
        self.between(self.before.clone(), after)
    }

    pub(crate) fn reversed(&self) -> Self {
        Self { before: self.after.clone(), after: self.before.clone(), ..self.clone() }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.fields.is_empty() && self.before.is_some() == self.after.is_some()
    }

    /// What a person would call its record.
    pub(crate) fn label(&self) -> &str {
        self.name().unwrap_or(self.address.record())
    }
}
