//! The single writer: every edit, for every kind of owner and record, becomes text here.
//!
//! What an edit makes of a collider is first decided against the text. The list editor then carries
//! that out, and what it changed is read again in its place. Each edit tells the guard what it may
//! have broken.

mod colliders;
mod component;
mod decision;
mod materials;
mod member;
mod numbers;
mod place;
mod read_back;
mod records;
mod shapes;
mod stated;
mod tidy_or_rename;

use std::borrow::Borrow;

pub(crate) use decision::is_kept_bare;
use foldhash::HashSet;
use tidy_or_rename::TidyOrRename;

use crate::diagnostic::{Code, Diagnostic, Error};
use crate::edit::{Edit, Filter, Operation, Scope};
use crate::jsonc::Changes;
use crate::map::{Guard, Map};
use crate::value::NodeId;

impl Map {
    /// Applies edits of colliders and records, each to the result of the one before. All apply, or none.
    ///
    /// ```
    /// use dhmap::{Edit, Map};
    ///
    /// let mut map = Map::parse(
    ///     r#"{ "$type": "boxBrush", "name": "gate", "components": [
    ///          { "$type": "dh.collider", "state":   "trigger" } // opens at dawn
    ///        ] }"#,
    /// )?;
    /// let changes = map.apply([Edit::disable("gate")])?;
    /// assert!(map.text().contains(r#""state":   "off", "wasTrigger": true } // opens at dawn"#));
    /// assert_eq!(changes.text_edits()[0].old_text(), "trigger\"");
    /// # Ok::<(), dhmap::Error>(())
    /// ```
    ///
    /// # Errors
    /// An edit is refused if its owner is not found, or if the text that it must change is ambiguous.
    /// The batch is refused if it leaves an error of [`check`](Self::check) that the map did not have, or
    /// a target or a material that newly leads nowhere, unless it is [forced](Self::with_force).
    /// [`Diagnostic::edit_index`] says which edit it was.
    pub fn apply(
        &mut self,
        edits: impl IntoIterator<Item = impl Borrow<Edit>>,
    ) -> Result<Changes, Error> {
        self.all_or_none(|map| map.apply_in_order(edits))
    }

    /// As [`apply`](Self::apply), inside a transaction.
    pub(crate) fn apply_in_order(
        &mut self,
        edits: impl IntoIterator<Item = impl Borrow<Edit>>,
    ) -> Result<(), Error> {
        let mut writer = Writer::new(self);
        for (index, edit) in edits.into_iter().enumerate() {
            writer.guard.edit = Some(index);
            writer.write(edit.borrow()).map_err(|error| error.map(|it| it.in_edit(index)))?;
        }
        writer.finish()
    }
}

/// Writes one batch of edits, inside a transaction of the map.
pub(crate) struct Writer<'m> {
    pub(crate) map: &'m mut Map,
    guard: Guard,
    /// The components that were bare until this batch gave them a field. They stay if it goes again.
    stated_bare: HashSet<NodeId>,
}

impl<'m> Writer<'m> {
    pub(crate) fn new(map: &'m mut Map) -> Self {
        Self { guard: Guard::new(map), map, stated_bare: HashSet::default() }
    }

    /// Refuses the batch if it has broken the map.
    pub(crate) fn finish(self) -> Result<(), Error> {
        self.guard.refuse_new_faults(self.map)
    }

    fn write(&mut self, edit: &Edit) -> Result<(), Error> {
        edit.validate()?;
        // Freeing text would void the ids that are remembered.
        match self.stated_bare.is_empty() {
            true => self.map.reclaim()?,
            false => self.map.finish_edit(),
        }
        if let Some(Scope::Where(filter)) = edit.operation.scope() {
            self.map.find_listed(filter)?;
        }
        match &edit.operation {
            Operation::Collider(scope, action) => self.edit_colliders(scope, action, edit),
            Operation::Tidy(scope) => self.tidy_or_rename(scope, TidyOrRename::Tidy(edit)),
            Operation::RenameMaterial(scope, slots) => self.rename_material(scope, slots),
            Operation::Record(operation) => self.records(operation),
        }
    }

    fn warn(&mut self, warning: Diagnostic) {
        self.map.warn(self.guard.edit.into_iter().fold(warning, Diagnostic::in_edit));
    }

    /// `what` is an owner or a record, and `command` lists those.
    fn warn_of_no_match(&mut self, filter: &Filter, what: &str, command: &str) {
        let found = Diagnostic::new(Code::NoMatch, format!("no {what} matches {filter}"));
        self.warn(found.with_hint(format!("`dhmap {command} --where` previews a selection")));
    }
}
