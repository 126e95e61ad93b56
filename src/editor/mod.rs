//! A map that stays open in a level editor: pending edits, marks, undo, and a file that others
//! change meanwhile. Start at [`Editor`].
//!
//! An edit of records changes a working copy of the text, by edits that can be reversed. An edit of
//! a collider is held by meaning, and written into that copy only by a save, or for an edit of its
//! record to see. So a save writes a collider's net difference.

mod colliders;
mod conflict;
mod draft;
mod history;
mod json;
mod lookup;
mod marks;
mod merge;
mod position;
mod record_clash;
mod records;
mod reload;
mod save;
mod texts;
mod undo;
mod versions;

use std::borrow::Borrow;
use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;
use std::sync::Arc;

use colliders::Subject;
pub use conflict::Conflict;
use draft::Draft;
use history::{History, Step};
use marks::Marks;
pub use position::Position;
pub use save::Saved;
use versions::Version;

use crate::collider::{Action, Collider};
use crate::diagnostic::{Code, Diagnostic, Error};
use crate::diff::{Change, OwnerDiff};
use crate::edit::{Address, Edit, Operation, Scope};
use crate::file::TextFile;
use crate::map::{Layout, Map, Record};
pub use crate::merge::Side;
use crate::style::Style;

/// Holds edits of colliders and records against a baseline, the map as it was last read or saved.
///
/// An edit, an undo and a query cost what the owners concerned do, whatever the size of the map.
/// To that end their diagnostics name the owner, and no line. An [`Address`] that it returns has
/// the owner's id if there is one, even where the edit gave its name.
///
/// ```
/// use dhmap::{Edit, Editor, Field, Map};
///
/// let text = r#"{ "$type": "boxBrush", "name": "gate" } // opens at dawn"#;
/// let mut editor = Editor::new(Map::parse(text)?);
///
/// editor.apply([Edit::disable("gate")])?;
/// assert_eq!(editor.mark("gate").unwrap().fields(), [Field::State]);
/// editor.save()?;
/// assert!(editor.mark("gate").is_none() && editor.text().contains(r#""state": "off""#));
///
/// editor.undo();
/// editor.save()?;
/// assert_eq!(editor.text(), text);
/// # Ok::<(), dhmap::Error>(())
/// ```
pub struct Editor {
    /// Neither it nor the draft has a compiled map, which has had its say by the time of a save.
    baseline: Map,
    /// The baseline's version.
    saved: Version,
    draft: Draft,
    compiled: Option<Arc<Map>>,
    file: Option<TextFile>,
    marks: Marks,
    history: History,
    conflicts: BTreeMap<Address, Conflict>,
}

impl Editor {
    /// Edits a map whose text the caller stores. Its layout, its style and its compiled map count.
    pub fn new(mut map: Map) -> Self {
        let compiled = map.compiled.take();
        compiled.as_deref().into_iter().chain([&map]).for_each(Map::build_index);
        let (saved, versions, marks, history, conflicts) = Default::default();
        let (baseline, draft) = (map.clone(), Draft::new(map, versions, saved));
        Self { baseline, saved, draft, compiled, file: None, marks, history, conflicts }
    }

    /// Edits a file, which [`save`](Self::save) writes as a [`MapFile`](crate::MapFile) would.
    ///
    /// # Errors
    /// Those of [`MapFile::open`](crate::MapFile::open).
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let file = TextFile::read(path.as_ref())?;
        let editor = Self::new(file.document()?.into());
        Ok(Self { file: Some(file), ..editor })
    }

    /// As [`Map::with_layout`]. Any edits made so far are replayed as by [`reload`](Self::reload).
    #[must_use]
    pub fn with_layout(mut self, layout: impl Into<Arc<Layout>>) -> Self {
        let layout = layout.into();
        // The text stays, so there is nothing to merge, and no more than its size could be refused.
        if self.adopt(self.baseline.clone().with_layout(layout.clone())).is_err() {
            self.baseline = self.baseline.with_layout(layout.clone());
            self.draft.map = self.draft.map.with_layout(layout);
        }
        self
    }

    /// As [`Map::with_style`]. It counts for the text that is written from now on.
    #[must_use]
    pub fn with_style(mut self, style: Style) -> Self {
        self.baseline.set_style(style);
        self.draft.map.set_style(style);
        self
    }

    /// As [`Map::with_compiled`].
    #[must_use]
    pub fn with_compiled(mut self, compiled: impl Into<Arc<Map>>) -> Self {
        self.set_compiled(compiled);
        self
    }

    /// Replaces the compiled map, after a rebuild. It counts for the edits that follow.
    pub fn set_compiled(&mut self, compiled: impl Into<Arc<Map>>) {
        self.compiled.insert(compiled.into()).build_index();
    }

    /// The map as it was last read or saved, without pending edits.
    pub fn baseline(&self) -> &Map {
        &self.baseline
    }

    /// A record as it is now, with every edit of records made.
    ///
    /// # Errors
    /// Those of [`Map::record`].
    pub fn record(&self, id_or_name: &str) -> Result<Record<'_>, Error> {
        Ok(lookup::record(&self.draft.map, &id_or_name.into())?)
    }

    /// Every record as it is now, in the order of the text.
    pub fn records(&self) -> impl ExactSizeIterator<Item = Record<'_>> {
        self.draft.map.records()
    }

    /// The baseline's text. After a save, that is the new text.
    pub fn text(&self) -> String {
        self.baseline.text()
    }

    /// The file that it saves to.
    pub fn path(&self) -> Option<&Path> {
        self.file.as_ref().map(|file| &*file.path)
    }

    /// The collider that an owner states now, as [`Owner::collider`](crate::Owner::collider)
    /// would give it after a save.
    ///
    /// # Errors
    /// Those of [`Map::owner`] and [`Owner::collider`](crate::Owner::collider).
    pub fn collider(&self, owner: impl Into<Address>) -> Result<Option<Collider>, Error> {
        Ok(self.draft.find(&owner.into())?.1.after)
    }

    /// What an owner collides with now: as
    /// [`Owner::effective_collider`](crate::Owner::effective_collider), and with what the compiled
    /// map built for a part in place of a missing component or an `auto` shape.
    ///
    /// # Errors
    /// Those of [`collider`](Self::collider), in either map.
    pub fn effective_collider(&self, owner: impl Into<Address>) -> Result<Option<Collider>, Error> {
        let (owner, held) = self.draft.find(&owner.into())?;
        let compiled = lookup::compiled(self.compiled.as_deref(), &owner)?;
        Ok(colliders::effective(&owner, compiled.as_ref(), held.after))
    }

    /// How an owner, or any other record, differs from the baseline, if it does.
    pub fn mark(&self, owner: impl Into<Address>) -> Option<&OwnerDiff> {
        let address = owner.into();
        let key = |map| lookup::key(map, &address);
        self.marks.get(&key(&self.draft.map).or_else(|_| key(&self.baseline)).unwrap_or(address))
    }

    /// Every owner and record that differs from the baseline, in the order of their addresses.
    pub fn marks(&self) -> impl ExactSizeIterator<Item = &OwnerDiff> {
        self.marks.iter()
    }

    /// Makes edits, all or none, as one step of the history, and returns their warnings.
    ///
    /// # Errors
    /// What [`Map::apply`] would refuse, and besides:
    /// - [`Code::CookedMesh`] for adding or moving a `mesh` shape.
    /// - [`Code::Conflict`] for an owner with a [`Conflict`] that is not settled.
    /// - The faults of an owner whose collider cannot be read.
    /// - [`Code::BadEdit`] for `tidy`, `rename_material`, or a collider edit by [`Filter`](crate::Filter).
    pub fn apply(
        &mut self,
        edits: impl IntoIterator<Item = impl Borrow<Edit>>,
    ) -> Result<Vec<Diagnostic>, Error> {
        let (mut step, mut warnings) = (Step::default(), Vec::new());
        for (index, edit) in edits.into_iter().enumerate() {
            let in_edit = |found: Diagnostic| found.nowhere().in_edit(index);
            match self.stage(edit.borrow(), &mut step) {
                Ok(found) => warnings.extend(found.into_iter().map(in_edit)),
                Err(error) => return self.abandon(&step, error.map(in_edit)),
            }
        }
        self.commit(step);
        Ok(warnings)
    }

    /// Makes all edits until the matching [`end_group`](Self::end_group) one step, as for a drag.
    /// Groups nest, and the outermost counts.
    pub fn begin_group(&mut self) {
        self.history.begin_group();
    }

    /// Ends a group. One that changed nothing in the end leaves no step.
    pub fn end_group(&mut self) {
        self.history.end_group();
    }

    /// Whether there is a step to undo.
    pub fn can_undo(&self) -> bool {
        self.history.can_undo()
    }

    /// Whether there is a step to redo.
    pub fn can_redo(&self) -> bool {
        self.history.can_redo()
    }

    /// Makes an edit, and adds it to a step that is not yet in the history.
    fn stage(&mut self, edit: &Edit, step: &mut Step) -> Result<Vec<Diagnostic>, Error> {
        edit.validate()?;
        // The rest search every collider or change spelling, and an editor holds colliders by meaning.
        let message = match &edit.operation {
            Operation::Record(operation) => return self.edit_records(operation, step),
            Operation::Collider(Scope::Owner(address), action) => {
                return self.edit_collider(address, action, edit, step);
            }
            Operation::Collider(..) => {
                "an editor does not take a collider edit by `where`".to_owned()
            }
            other => format!("an editor does not take `{}`", other.op()),
        };
        let hint = "give a `set` for each owner, or apply this to the saved map";
        Err(Diagnostic::new(Code::BadEdit, message).with_hint(hint).into())
    }

    fn edit_collider(
        &mut self,
        address: &Address,
        action: &Action,
        edit: &Edit,
        step: &mut Step,
    ) -> Result<Vec<Diagnostic>, Error> {
        let (owner, held) = self.draft.find(address)?;
        self.check_is_settled(&held.address)?;
        let compiled = match &edit.compiled {
            Some(compiled) => Some((**compiled).clone()),
            None => lookup::compiled(self.compiled.as_deref(), &owner)?,
        };
        let (base, now, compiled) = (self.base_of(&held), held.after(), compiled.as_ref());
        let blamed = |found| owner.blamed(found);
        let outcome =
            Subject { owner: &owner, base, written: held.before(), now, compiled }.outcome(action);
        let (after, warnings) = outcome.map_err(|error| error.map(blamed))?;
        let warnings = warnings.into_iter().map(blamed).collect();
        step.extend(self.show(&held.address, after));
        Ok(warnings)
    }

    /// The collider that the baseline states for an owner, or that a new record came with.
    fn base_of<'a>(&'a self, held: &'a OwnerDiff) -> Option<&'a Collider> {
        match self.marks.get(&held.address) {
            Some(mark) if mark.record_change() == Some(Change::Added) => held.before(),
            Some(mark) => mark.before(),
            None => held.after(),
        }
    }

    /// Shows another collider for an owner, if that is there, and returns the change.
    fn show(&mut self, key: &Address, collider: Option<Collider>) -> Option<OwnerDiff> {
        self.draft.show(key, collider).inspect(|change| self.marks.follow(change.clone()))
    }
}

impl fmt::Debug for Editor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut editor = f.debug_struct("Editor");
        editor.field("path", &self.path()).field("marks", &self.marks().len());
        editor.field("conflicts", &self.conflicts.len()).finish_non_exhaustive()
    }
}
