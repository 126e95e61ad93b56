//! The single writer: every edit, for every kind of owner and record, becomes text here.
//!
//! What an edit makes of a collider is first decided against the text, which is where it can be
//! refused. The list editor then carries that out, and what it changed is read again in its place.

mod colliders;
mod component;
mod in_place;
mod member;
mod place;
mod records;
mod shapes;
mod spelled;

use std::borrow::Borrow;

use in_place::InPlace;

use crate::diagnostic::{Code, Diagnostic, Error};
use crate::edit::{Edit, Filter, Operation};
use crate::jsonc::Changes;
use crate::map::Map;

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
    /// An edit is refused if its owner is not found, if the text that it must change is ambiguous,
    /// or if what it would write breaks a rule of [`check`](Self::check). A fault anywhere else
    /// blocks nothing. [`Diagnostic::edit_index`] says which edit it was.
    pub fn apply(
        &mut self,
        edits: impl IntoIterator<Item = impl Borrow<Edit>>,
    ) -> Result<Changes, Error> {
        self.transact(|map| {
            edits.into_iter().enumerate().try_for_each(|(index, edit)| {
                let mut writer = Writer { map, index: Some(index) };
                writer.write(edit.borrow()).map_err(|error| error.map(|it| it.in_edit(index)))
            })
        })
    }
}

/// Writes one edit, inside a transaction of the map.
pub(crate) struct Writer<'m> {
    map: &'m mut Map,
    /// The edit's place in its batch.
    index: Option<usize>,
}

impl<'m> Writer<'m> {
    pub(crate) fn new(map: &'m mut Map) -> Self {
        Self { map, index: None }
    }

    fn write(&mut self, edit: &Edit) -> Result<(), Error> {
        edit.validate()?;
        self.map.reclaim()?;
        match &edit.operation {
            Operation::Collider(scope, action) => self.act(scope, action, edit),
            Operation::Tidy(scope) => self.in_place(scope, InPlace::Tidy(edit)),
            Operation::RenameMaterial(scope, slots) => self.in_place(scope, InPlace::Rename(slots)),
            Operation::Record(operation) => self.write_records(operation, &mut |_, _| {}),
        }
    }

    fn warn(&mut self, warning: Diagnostic) {
        self.map.warn(self.index.into_iter().fold(warning, Diagnostic::in_edit));
    }

    /// `what` is an owner or a record, and `command` lists those.
    fn warn_of_no_match(&mut self, filter: &Filter, what: &str, command: &str) {
        let found = Diagnostic::new(Code::NoMatch, format!("no {what} matches {filter}"));
        self.warn(found.with_hint(format!("`dhmap {command} --where` previews a selection")));
    }
}
