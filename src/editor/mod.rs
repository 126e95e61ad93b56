//! A map that stays open in a level editor: pending edits, marks, undo, and a file that others
//! change meanwhile. Start at [`Editor`].
//!
//! An editor is two maps and a history. The baseline is the map as it was last read or saved, and
//! the shown map has every edit made, by the same writer as any other. A step of the history is the
//! splices that it made. Marks are how the two maps differ, a save writes the shown one, and a
//! reload is a [merge](crate::merge) of the two with the new text.

mod apply;
mod history;
mod json;
mod keys;
mod marks;
mod position;
mod put_back;
mod reload;
mod restore;
mod save;

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use history::{Direction, History};
use marks::Marks;
pub use position::Position;
use reload::OpenMerge;
pub use save::Saved;

use crate::collider::Collider;
use crate::diagnostic::{Diagnostic, Error};
use crate::diff::OwnerDiff;
use crate::edit::Address;
use crate::file::TextFile;
use crate::map::{Layout, Map, Owner, Record};
pub use crate::merge::{Conflict, Side};
use crate::style::Style;
use crate::text::TextEdit;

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
/// assert_eq!(editor.undo_name(), Some("Disable gate"));
/// editor.undo()?;
/// assert_eq!(editor.text(), text);
/// # Ok::<(), dhmap::Error>(())
/// ```
pub struct Editor {
    baseline: Map,
    shown: Map,
    history: History,
    marks: Marks,
    /// The reloads whose conflicts are not all settled.
    merges: Vec<OpenMerge>,
    file: Option<TextFile>,
}

impl Editor {
    /// Edits a map whose text the caller stores. Its layout, its style and its compiled map count.
    pub fn new(map: Map) -> Self {
        map.compiled.as_deref().into_iter().chain([&map]).for_each(Map::build_index);
        let (history, marks, merges) = Default::default();
        Self { baseline: map.clone(), shown: map, history, marks, merges, file: None }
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

    /// As [`Map::with_layout`].
    #[must_use]
    pub fn with_layout(self, layout: impl Into<Arc<Layout>>) -> Self {
        let layout = layout.into();
        let [baseline, shown] =
            [self.baseline, self.shown].map(|it| it.with_layout(layout.clone()));
        Self { marks: Marks::between(&baseline, &shown), baseline, shown, ..self }
    }

    /// As [`Map::with_style`]. It counts for the text that is written from now on.
    #[must_use]
    pub fn with_style(mut self, style: Style) -> Self {
        self.baseline.set_style(style);
        self.shown.set_style(style);
        self
    }

    /// As [`Map::set_force`]. It counts for the edits that follow.
    pub fn set_force(&mut self, is_forced: bool) {
        self.baseline.set_force(is_forced);
        self.shown.set_force(is_forced);
    }

    /// As [`Map::with_compiled`].
    #[must_use]
    pub fn with_compiled(mut self, compiled: impl Into<Arc<Map>>) -> Self {
        self.set_compiled(compiled);
        self
    }

    /// Replaces the compiled map, after a rebuild. It counts for the edits that follow.
    pub fn set_compiled(&mut self, compiled: impl Into<Arc<Map>>) {
        self.shown.compiled.insert(compiled.into()).build_index();
    }

    /// The map as it was last read or saved, without pending edits.
    pub fn baseline(&self) -> &Map {
        &self.baseline
    }

    /// The map as it is now, with every edit made.
    pub fn map(&self) -> &Map {
        &self.shown
    }

    /// The text as it is now, which is what a save would write.
    pub fn text(&self) -> String {
        self.shown.text()
    }

    /// The file that it saves to.
    pub fn path(&self) -> Option<&Path> {
        self.file.as_ref().map(|file| &*file.path)
    }

    /// A record as it is now.
    ///
    /// # Errors
    /// Those of [`Map::record`].
    pub fn record(&self, id_or_name: &str) -> Result<Record<'_>, Error> {
        Ok(self.shown.find_record(id_or_name).map_err(Diagnostic::nowhere)?)
    }

    /// Every record as it is now, in the order of the text.
    pub fn records(&self) -> impl ExactSizeIterator<Item = Record<'_>> {
        self.shown.records()
    }

    /// The collider that an owner states now.
    ///
    /// # Errors
    /// Those of [`Map::owner`] and [`Owner::collider`].
    pub fn collider(&self, owner: impl Into<Address>) -> Result<Option<Collider>, Error> {
        self.read(&owner.into(), |owner| owner.read_collider())
    }

    /// What an owner collides with now: as [`Owner::effective_collider`], and with what the compiled
    /// map built for a part in place of a missing component or an `auto` shape.
    ///
    /// # Errors
    /// Those of [`collider`](Self::collider), in either map.
    pub fn effective_collider(&self, owner: impl Into<Address>) -> Result<Option<Collider>, Error> {
        self.read(&owner.into(), |owner| owner.as_built(owner.read_collider()?))
    }

    /// How an owner, or any other record, differs from the baseline, if it does.
    pub fn mark(&self, owner: impl Into<Address>) -> Option<&OwnerDiff> {
        self.marks.get(&self.key(owner.into()), [&self.baseline, &self.shown])
    }

    /// Every owner and record that differs from the baseline, in the order of their addresses.
    pub fn marks(&self) -> impl ExactSizeIterator<Item = &OwnerDiff> {
        self.marks.all([&self.baseline, &self.shown]).into_iter()
    }

    /// Makes all edits until the matching [`end_group`](Self::end_group) one step, as for a drag.
    /// Groups nest, and the outermost counts.
    pub fn begin_group(&mut self) {
        self.history.begin_group();
    }

    /// Ends a group. One that changed nothing in the end leaves no step.
    pub fn end_group(&mut self) {
        self.history.end_group(&self.shown);
    }

    /// Ends all groups and takes back their edits for good. The steps that could be redone before
    /// still can. Returns the owners and records that this changed.
    ///
    /// # Errors
    /// Those of [`undo`](Self::undo). The group is then a step like any other.
    pub fn cancel_group(&mut self) -> Result<Vec<Address>, Error> {
        let edits = self.history.cancel_group(&self.shown)?;
        self.play(&edits)
    }

    /// Takes back the last step, saved or not, and returns the owners and records that this changed,
    /// or `None` if there is no step. It ends all groups first.
    ///
    /// # Errors
    /// [`Code::LineMerge`](crate::Code::LineMerge) if the step is from before a reload, and cannot
    /// be told apart from what that brought. Nothing has then changed.
    pub fn undo(&mut self) -> Result<Option<Vec<Address>>, Error> {
        self.take(Direction::Undo)
    }

    /// Makes the last undone step again, and is otherwise as [`undo`](Self::undo).
    ///
    /// # Errors
    /// Those of `undo`.
    pub fn redo(&mut self) -> Result<Option<Vec<Address>>, Error> {
        self.take(Direction::Redo)
    }

    /// Whether there is a step to undo.
    pub fn can_undo(&self) -> bool {
        self.undo_name().is_some()
    }

    /// Whether there is a step to redo.
    pub fn can_redo(&self) -> bool {
        self.redo_name().is_some()
    }

    /// The name of the step that [`undo`](Self::undo) would take back, such as `Move crate`.
    pub fn undo_name(&self) -> Option<&str> {
        self.history.name(Direction::Undo, &self.shown)
    }

    /// The name of the step that [`redo`](Self::redo) would make again.
    pub fn redo_name(&self) -> Option<&str> {
        self.history.name(Direction::Redo, &self.shown)
    }

    /// Names the open group, or else the last step. Until then a step is named after its first edit.
    pub fn name_step(&mut self, name: impl Into<String>) {
        self.history.rename(name.into());
    }

    fn take(&mut self, direction: Direction) -> Result<Option<Vec<Address>>, Error> {
        let Some(edits) = self.history.take(direction, &self.shown)? else { return Ok(None) };
        let changed = self.play(&edits)?;
        self.history.prepare(direction, &self.shown);
        Ok(Some(changed))
    }

    /// Makes splices in the shown map, and returns the owners and records that they changed.
    fn play(&mut self, edits: &[TextEdit]) -> Result<Vec<Address>, Error> {
        let touched = keys::replay(&mut self.shown, edits)?;
        self.marks.renew(&touched, [&self.baseline, &self.shown]);
        Ok(touched.changed().cloned().collect())
    }

    fn read<T>(
        &self,
        address: &Address,
        read: impl FnOnce(Owner<'_>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let found = self.shown.find_owner(address).map_err(Error::from).and_then(read);
        found.map_err(|error| error.map(Diagnostic::nowhere))
    }

    /// The one address under which a record, or a part of it, is known. It may be gone by now.
    fn key(&self, address: Address) -> Address {
        let found =
            [&self.shown, &self.baseline].into_iter().find_map(|map| keys::key(map, &address));
        found.unwrap_or(address)
    }
}

impl fmt::Debug for Editor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut editor = f.debug_struct("Editor");
        editor.field("path", &self.path()).field("marks", &self.marks().len());
        editor.field("conflicts", &self.conflicts().len()).finish_non_exhaustive()
    }
}
