//! The single writer: every collider edit, for every kind of owner, becomes text here.
//!
//! An edit is first planned against the text, which is where it can be refused. The plan is then
//! carried out by the list editor, and what it changed is read again in its place.

mod fields;
mod in_place;
mod plan;
#[cfg(feature = "import")]
mod record;
mod request;
mod shapes;
mod site;

use std::borrow::Borrow;

use plan::Plan;
pub(crate) use request::{DEFAULT_HALF_EXTENT, lost_material, needs_shapes, unknown_method};
use site::Site;

use crate::collider::{COLLIDER, OwnerKind};
use crate::diagnostic::{Code, Diagnostic, Error};
use crate::edit::{Edit, Filter, Op, Scope};
use crate::jsonc::{Changes, NodeId};
use crate::map::{Map, Owner};

impl Map {
    /// Applies collider edits, each to the result of the one before. All apply, or none.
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
                map.write(edit.borrow(), index)
                    .map_err(|error| error.map(|found| found.in_edit(index)))
            })
        })
    }

    /// Runs `work` so that all of it happens or none, and sums up what it changed.
    pub(crate) fn transact(
        &mut self,
        work: impl FnOnce(&mut Self) -> Result<(), Error>,
    ) -> Result<Changes, Error> {
        let transaction = self.document.begin();
        let outcome = work(self);
        if outcome.is_err() && self.document.has_edits_since(&transaction) {
            self.reindex();
        }
        self.document.end(transaction, outcome)
    }

    fn write(&mut self, edit: &Edit, index: usize) -> Result<(), Error> {
        edit.validate()?;
        if self.document.reclaim()? {
            self.reindex();
        }
        match &edit.scope {
            Scope::Owner(address) => {
                let record = self.find_record(address.record())?.node.id();
                self.write_owner(record, address.part(), edit, index)
            }
            Scope::Where(filter) => {
                self.select(filter, edit, index).into_iter().try_for_each(|(record, part)| {
                    self.write_owner(record, part.as_deref(), edit, index)
                })
            }
        }
    }

    /// The record and the part of each owner that an edit by `where` has to visit.
    fn select(
        &mut self,
        filter: &Filter,
        edit: &Edit,
        index: usize,
    ) -> Vec<(NodeId, Option<String>)> {
        let is_passed_over = |owner: &Owner<'_>| {
            matches!(edit.op, Op::Set | Op::Disable | Op::Enable)
                && owner.kind == OwnerKind::Object
                && owner.components_of(COLLIDER).next().is_none()
        };
        let mut has_match = edit.op.is_in_place() && *filter == Filter::new();
        let selected = self
            .owners()
            .filter(|owner| owner.matches(filter) && !is_passed_over(owner))
            .inspect(|_| has_match = true)
            .filter(|owner| !edit.op.is_in_place() || in_place::has_work(owner, edit))
            .map(|owner| (owner.record.node.id(), owner.part.map(String::from)))
            .collect();
        if !has_match {
            let found = Diagnostic::new(Code::NoMatch, format!("no owner matches {filter}"));
            self.document
                .warn(found.with_hint("`dhmap show --where` previews a selection").in_edit(index));
        }
        selected
    }

    fn write_owner(
        &mut self,
        record: NodeId,
        part: Option<&str>,
        edit: &Edit,
        index: usize,
    ) -> Result<(), Error> {
        let outcome = Site::find(self, record, part).map_err(Error::from).and_then(|site| {
            if edit.op.is_in_place() {
                return in_place::write(self, &site, edit);
            }
            let owner = site.owner(self);
            let compiled = owner.compiled_for(edit)?;
            let mut plan = Plan::new(&owner, site.component(self), edit, compiled.as_deref())?;
            let warnings =
                plan.warnings.drain(..).map(|found| owner.blamed(found.or_at(owner.span())));
            for warning in warnings.collect::<Vec<_>>() {
                self.document.warn(warning.in_edit(index));
            }
            fields::write(self, &site, &plan)
        });
        outcome.map_err(|error| {
            let record = self.record_of(record);
            let span = self.owner_in(record, part).map_or(record.node.span(), |owner| owner.span());
            error.map(|found| found.or_at(span.clone()).of_owner(record.label().as_deref(), part))
        })
    }
}
