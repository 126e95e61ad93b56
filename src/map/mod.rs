//! A document seen as a map: its records, its owners, and their faults.

mod check;
mod index;
mod json;
mod layout;
mod owner;
mod record;
mod select;

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use index::Index;
pub use layout::Layout;
pub use owner::Owner;
use owner::duplicate_override;
use owner::list_field;
pub use record::Record;

use crate::collider::{Compiled, OwnerKind, TYPE};
use crate::diagnostic::{Code, Diagnostic, Error, quoted};
use crate::edit::Address;
use crate::jsonc::{Changes, Document, Node, Patch};

/// An open map. [`apply`](Self::apply) edits its colliders, and [`check`](Self::check) finds its faults.
///
/// Opening is one pass over the text. After that, an edit costs what it changes, whatever the size
/// of the map. [`MapFile`](crate::MapFile) reads and saves one.
///
/// ```
/// use dhmap::{Map, State};
///
/// let map = Map::parse(
///     r#"{ "objects": [
///       { "$type": "boxBrush", "id": "b1", "name": "pier", "size": [8, 1, 2] },
///       { "$type": "object",   "id": "o1", "name": "gull" }
///     ] }"#,
/// )?;
/// assert_eq!(map.owners().count(), 2);
/// let pier = map.owner("pier")?;
/// assert_eq!(pier.collider()?, None); // it states none
/// assert_eq!(pier.effective_collider()?.map(|collider| collider.state()), Some(State::Solid));
/// # Ok::<(), dhmap::Error>(())
/// ```
#[derive(Clone)]
pub struct Map {
    /// Whoever changes it directly keeps `index` true, or calls `reindex`.
    pub(crate) document: Document,
    pub(crate) layout: Arc<Layout>,
    pub(crate) compiled: Option<Arc<Map>>,
    index: Index,
}

impl Map {
    /// Checks the syntax of the whole text, and opens it with the default [`Layout`].
    ///
    /// # Errors
    /// The first 100 syntax errors. No other fault keeps a map from opening.
    pub fn parse(text: impl Into<String>) -> Result<Self, Error> {
        Document::parse(text).map(Self::from)
    }

    /// Finds the map's owners by other names.
    #[must_use]
    pub fn with_layout(self, layout: impl Into<Arc<Layout>>) -> Self {
        Self { layout: layout.into(), index: Index::default(), ..self }
    }

    /// Gives the map as the compiler left it, so that no edit needs a
    /// [`Compiled`] of its own. Owners are matched by id, or else by name.
    #[must_use]
    pub fn with_compiled(mut self, compiled: impl Into<Arc<Map>>) -> Self {
        self.set_compiled(compiled);
        self
    }

    /// As [`with_compiled`](Self::with_compiled), for a map that a [`MapFile`](crate::MapFile) or a
    /// migration lends.
    pub fn set_compiled(&mut self, compiled: impl Into<Arc<Map>>) {
        self.compiled = Some(compiled.into());
    }

    /// The names by which its owners are found.
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// The text as it is now. `Display` writes the same without building a string.
    pub fn text(&self) -> String {
        self.document.text()
    }

    /// The map as plain JSONC.
    pub fn document(&self) -> &Document {
        &self.document
    }

    /// The map as plain JSONC, for edits that are not about colliders. Owners are found anew
    /// afterwards, so make such edits together.
    pub fn document_mut(&mut self) -> &mut Document {
        self.reindex();
        &mut self.document
    }

    /// Applies a JSON Patch to the whole map, as [`Document::patch`] does.
    ///
    /// # Errors
    /// Those of `Document::patch`.
    pub fn patch(&mut self, patch: &Patch) -> Result<Changes, Error> {
        self.document_mut().patch(patch)
    }

    /// Every plain object and brush, and every part that has an override, in the order of their
    /// records in the text.
    pub fn owners(&self) -> impl Iterator<Item = Owner<'_>> {
        self.records().flat_map(move |record| {
            let parts = record
                .overrides()
                .map(move |(path, entry)| self.part_owner(record, path, Some(entry)));
            self.record_owner(record).into_iter().chain(parts)
        })
    }

    /// The owner at an address. Any path names a part, whether or not it has an override yet.
    ///
    /// # Errors
    /// [`Code::UnknownOwner`], [`Code::NotAnOwner`], or an error that says why the address has
    /// more than one meaning.
    pub fn owner(&self, address: impl Into<Address>) -> Result<Owner<'_>, Error> {
        self.find_owner(&address.into()).map_err(|found| self.document.placed(found.into()))
    }

    pub(crate) fn find_owner(&self, address: &Address) -> Result<Owner<'_>, Diagnostic> {
        let record = self.find_record(address.record())?;
        self.owner_in(record, address.part())
            .map_err(|found| found.of_owner(record.label().as_deref(), address.part()))
    }

    /// The record as an owner or one of its parts, if the text leaves no doubt about it.
    pub(crate) fn owner_in<'a>(
        &'a self,
        record: Record<'a>,
        part: Option<&str>,
    ) -> Result<Owner<'a>, Diagnostic> {
        let type_name = record.node.field(TYPE)?.map_or(record.node, |(_, name)| name);
        let Some(path) = part else {
            return self
                .record_owner(record)
                .ok_or_else(|| record.not_an_owner().at(type_name.span()));
        };
        if !record.is_instance() {
            let message = format!("a record of type {} has no parts", quoted(&record.type_name()));
            let hint = "leave `part` out, or name an instance";
            return Err(Diagnostic::new(Code::NotAnOwner, message)
                .with_hint(hint)
                .at(type_name.span()));
        }
        list_field(record.node, &self.layout.children_key)?;
        let mut overrides = self.overrides_of(record, path);
        let entry = overrides.next();
        if let Some(second) = overrides.next() {
            return Err(duplicate_override(second, &self.layout.part_key));
        }
        entry.map(|entry| entry.field(&self.layout.part_key)).transpose()?;
        Ok(self.part_owner(record, path.to_owned().into(), entry))
    }

    pub(crate) fn record_owner<'a>(&'a self, record: Record<'a>) -> Option<Owner<'a>> {
        Some(Owner {
            map: self,
            kind: record.kind()?,
            record,
            part: None,
            holder: Some(record.node),
        })
    }

    fn part_owner<'a>(
        &'a self,
        record: Record<'a>,
        path: Cow<'a, str>,
        holder: Option<Node<'a>>,
    ) -> Owner<'a> {
        Owner { map: self, kind: OwnerKind::Part, record, part: Some(path), holder }
    }

    /// An owner's collider in the compiled map, if there is such a map and it has one.
    pub(crate) fn compiled_collider(&self, owner: &Owner<'_>) -> Result<Option<Compiled>, Error> {
        let Some((compiled, address)) = self.compiled.as_deref().zip(owner.address()) else {
            return Ok(None);
        };
        let record = address.record();
        if compiled.records_with_id(record).next().is_none()
            && compiled.records_named(record).next().is_none()
        {
            return Ok(None);
        }
        let read = compiled
            .find_owner(&address)
            .map_err(Error::from)
            .and_then(|owner| owner.read_compiled());
        read.map_err(|error| {
            compiled.document.placed(error).map(|found| found.elsewhere("the compiled map"))
        })
    }

    /// Forgets where things are, after an edit that may have moved them.
    pub(crate) fn reindex(&mut self) {
        self.index = Index::default();
    }
}

impl From<Document> for Map {
    fn from(document: Document) -> Self {
        Self { document, layout: Arc::default(), compiled: None, index: Index::default() }
    }
}

impl FromStr for Map {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::parse(text)
    }
}

impl fmt::Display for Map {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.document.fmt(f)
    }
}

impl fmt::Debug for Map {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Map").field("document", &self.document).finish_non_exhaustive()
    }
}
