//! A map that stays open in a level editor: pending edits, marks, undo, and a file that others
//! change meanwhile. Start at [`Editor`].
//!
//! Pending edits are colliders by meaning, held beside a map that only a save changes. A save
//! turns their net difference into edits for the single writer.

mod baseline;
mod conflict;
mod history;
mod json;
mod marks;
mod merge;
mod outcome;
mod position;
mod reload;
mod save;
mod vet;

use std::borrow::Borrow;
use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;
use std::sync::Arc;

use baseline::Decoded;
pub use conflict::{Conflict, Side};
use history::{History, Step};
use marks::Marks;
use outcome::Subject;
pub use position::Position;
pub use save::Saved;

use crate::collider::Collider;
use crate::diagnostic::{Code, Diagnostic, Error};
use crate::diff::OwnerDiff;
use crate::edit::{Address, Edit, Scope};
use crate::file::TextFile;
use crate::map::{Layout, Map, Owner};

/// Holds collider edits against a baseline, the map as it was last read or saved.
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
    /// The baseline. It has no compiled map, which has had its say by the time of a save.
    map: Map,
    compiled: Option<Arc<Map>>,
    file: Option<TextFile>,
    decoded: Decoded,
    marks: Marks,
    history: History,
    conflicts: BTreeMap<Address, Conflict>,
}

impl Editor {
    /// Edits a map whose text the caller stores. Its layout and its compiled map count.
    pub fn new(mut map: Map) -> Self {
        let compiled = map.compiled.take();
        compiled.as_deref().into_iter().chain([&map]).for_each(baseline::index);
        let (decoded, marks, history, conflicts) = Default::default();
        Self { map, compiled, file: None, decoded, marks, history, conflicts }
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
        self.adopt(self.map.clone().with_layout(layout));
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
        baseline::index(self.compiled.insert(compiled.into()));
    }

    /// The map as it was last read or saved, without pending edits.
    pub fn baseline(&self) -> &Map {
        &self.map
    }

    /// The baseline's text. After a save, that is the new text.
    pub fn text(&self) -> String {
        self.map.text()
    }

    /// The file that it saves to.
    pub fn path(&self) -> Option<&Path> {
        self.file.as_ref().map(|file| &*file.path)
    }

    /// The collider that an owner states now, as [`Owner::collider`] would give it after a save.
    ///
    /// # Errors
    /// Those of [`Map::owner`] and [`Owner::collider`].
    pub fn collider(&self, owner: impl Into<Address>) -> Result<Option<Collider>, Error> {
        Ok(self.find(&owner.into())?.1.after)
    }

    /// What an owner collides with now: as [`Owner::effective_collider`], and with what the
    /// compiled map built for a part in place of a missing component or an `auto` shape.
    ///
    /// # Errors
    /// Those of [`collider`](Self::collider), in either map.
    pub fn effective_collider(&self, owner: impl Into<Address>) -> Result<Option<Collider>, Error> {
        let (owner, held) = self.find(&owner.into())?;
        let compiled = baseline::compiled(self.compiled.as_deref(), &owner)?;
        Ok(outcome::effective(&owner, compiled.as_ref(), held.after))
    }

    /// How an owner differs from the baseline, if it does.
    pub fn mark(&self, owner: impl Into<Address>) -> Option<&OwnerDiff> {
        self.marks.get(&baseline::find(&self.map, &owner.into()).ok()?.1)
    }

    /// Every owner that differs from the baseline, in the order of their addresses.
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
    /// - [`Code::BadEdit`] for a [`Filter`](crate::Filter), `tidy` or `rename_material`.
    pub fn apply(
        &mut self,
        edits: impl IntoIterator<Item = impl Borrow<Edit>>,
    ) -> Result<Vec<Diagnostic>, Error> {
        let (mut step, mut warnings) = (Step::default(), Vec::new());
        for (index, edit) in edits.into_iter().enumerate() {
            let in_edit = |found: Diagnostic| found.in_edit(index);
            let found = self.stage(edit.borrow(), &mut step).map_err(|error| error.map(in_edit))?;
            warnings.extend(found.into_iter().map(in_edit));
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

    /// Ends all groups and takes back their edits for good. Returns the owners that this changed.
    pub fn cancel_group(&mut self) -> Vec<Address> {
        let step = self.history.cancel_group();
        self.marks.follow(step.iter().flat_map(Step::changes).map(OwnerDiff::reversed))
    }

    /// Takes back the last step, saved or not, and returns the owners that this changed. `None` if
    /// there is no such step. It ends all groups first.
    pub fn undo(&mut self) -> Option<Vec<Address>> {
        Some(self.marks.follow(self.history.undo()?.changes().map(OwnerDiff::reversed)))
    }

    /// Makes the last undone step again, and is otherwise as [`undo`](Self::undo).
    pub fn redo(&mut self) -> Option<Vec<Address>> {
        Some(self.marks.follow(self.history.redo()?.changes().cloned()))
    }

    /// Whether there is a step to undo.
    pub fn can_undo(&self) -> bool {
        self.history.can_undo()
    }

    /// Whether there is a step to redo.
    pub fn can_redo(&self) -> bool {
        self.history.can_redo()
    }

    /// An owner, and its way from the baseline to now.
    fn find(&self, address: &Address) -> Result<(Owner<'_>, OwnerDiff), Error> {
        let (owner, key) = baseline::find(&self.map, address)?;
        let held = match self.marks.get(&key) {
            Some(mark) => mark.clone(),
            None => self.decoded.read(&owner, key)?,
        };
        Ok((owner, held))
    }

    /// Adds an edit's outcome to a step that is not yet taken.
    fn stage(&self, edit: &Edit, step: &mut Step) -> Result<Vec<Diagnostic>, Error> {
        edit.validate()?;
        let (owner, held) = self.find(address_of(edit)?)?;
        if let Some(conflict) = self.conflicts.get(&held.address) {
            return Err(conflict.unsettled().into());
        }
        let compiled = match &edit.compiled {
            Some(compiled) => Some((**compiled).clone()),
            None => baseline::compiled(self.compiled.as_deref(), &owner)?,
        };
        let now = step.get(&held.address).unwrap_or(&held).after.clone();
        let subject = Subject {
            owner: &owner,
            base: held.before(),
            now: now.as_ref(),
            compiled: compiled.as_ref(),
        };
        let blamed = |found| owner.blamed(found);
        let (after, warnings) = subject.outcome(edit).map_err(|error| error.map(blamed))?;
        step.push(held.between(now, after));
        Ok(warnings.into_iter().map(blamed).collect())
    }

    fn commit(&mut self, step: Step) {
        self.marks.follow(step.changes().cloned());
        self.history.record(step);
    }
}

/// The rest search the whole map or change spelling, and an editor holds neither.
fn address_of(edit: &Edit) -> Result<&Address, Diagnostic> {
    let message = match &edit.scope {
        _ if edit.op.is_in_place() => format!("an editor does not take `{}`", edit.op),
        Scope::Where(_) => "an editor does not take an edit by `where`".to_owned(),
        Scope::Owner(address) => return Ok(address),
    };
    Err(Diagnostic::new(Code::BadEdit, message)
        .with_hint("give a `set` for each owner, or apply this to the saved map"))
}

impl fmt::Debug for Editor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut editor = f.debug_struct("Editor");
        editor.field("path", &self.path()).field("marks", &self.marks().len());
        editor.field("conflicts", &self.conflicts.len()).finish_non_exhaustive()
    }
}
