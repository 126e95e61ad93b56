//! A document seen as a map: its records, its owners, and their faults.

mod check;
mod compiled;
mod guard;
mod holder;
mod index;
mod json;
mod layout;
mod owner;
mod patch;
mod record;
mod select;
mod space;
mod transaction;

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

pub(crate) use guard::Guard;
pub(crate) use holder::Holder;
use index::Index;
use index::duplicate_id;
pub use layout::Layout;
#[cfg(feature = "cli")]
pub(crate) use layout::{AUTO_COLLISION, AUTO_COLLISION_MODES};
pub use owner::Owner;
use owner::duplicate_override;
use owner::list_field;
pub use record::Record;
use uuid::Uuid;

use crate::collider::{OwnerKind, TYPE};
use crate::diagnostic::{Code, Diagnostic, Error, quoted};
use crate::edit::Address;
use crate::jsonc::Document;
use crate::style::Style;
use crate::value::{IdentityKeys, Node};

/// An open map. [`apply`](Self::apply) edits its colliders and records, and [`check`](Self::check) finds its faults.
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
    /// Only `index::upkeep` and `transaction` change it.
    document: Document,
    pub(crate) layout: Arc<Layout>,
    pub(crate) compiled: Option<Arc<Map>>,
    /// Makes up an id that no record has. A fuzzer needs the same one on every run.
    pub(crate) new_id: fn(&Map) -> String,
    is_forced: bool,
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
    pub fn with_layout(mut self, layout: impl Into<Arc<Layout>>) -> Self {
        self.layout = layout.into();
        let Layout { id_key, name_key, part_key, components_key, children_key, .. } = &*self.layout;
        let keys = [id_key, name_key, part_key, components_key, children_key].map(String::as_str);
        let keys = IdentityKeys::new(keys, &self.layout.item_keys);
        self.document_mut().identity_keys = keys;
        self
    }

    /// Writes new text in this style, in place of [`Style::Native`].
    #[must_use]
    pub fn with_style(mut self, style: Style) -> Self {
        self.set_style(style);
        self
    }

    /// As [`with_style`](Self::with_style), for a map that a [`MapFile`](crate::MapFile) or a
    /// migration lends.
    pub fn set_style(&mut self, style: Style) {
        self.document.set_style(style);
    }

    /// Lets edits and patches through that would break the map. Each error of [`check`](Self::check)
    /// that they leave is then the warning [`Code::BrokenRecord`].
    ///
    /// ```
    /// use dhmap::{Code, Edit, Map};
    ///
    /// let mut map = Map::parse(r#"{ "materials": {}, "all": [{ "$type": "boxBrush", "id": "b" }] }"#)?;
    /// let edit = Edit::set("b").with_material("ice");
    /// assert_eq!(map.apply([&edit]).unwrap_err().code(), Code::UnknownMaterial);
    /// let changes = map.with_force(true).apply([&edit])?;
    /// assert_eq!(changes.warnings()[0].code(), Code::BrokenRecord);
    /// # Ok::<(), dhmap::Error>(())
    /// ```
    #[must_use]
    pub fn with_force(mut self, is_forced: bool) -> Self {
        self.set_force(is_forced);
        self
    }

    /// As [`with_force`](Self::with_force), for a map that a [`MapFile`](crate::MapFile) or a
    /// migration lends.
    pub fn set_force(&mut self, is_forced: bool) {
        self.is_forced = is_forced;
    }

    /// Fails with the reason, unless edits are forced.
    pub(crate) fn refuse_unless_forced(&self, reason: Diagnostic) -> Result<(), Diagnostic> {
        if self.is_forced { Ok(()) } else { Err(reason.unless_forced()) }
    }

    /// A map of another text, with this one's layout, style and force.
    pub(crate) fn with_text(&self, document: Document) -> Self {
        let map = Self::from(document).with_layout(self.layout.clone());
        map.with_style(self.document.style()).with_force(self.is_forced)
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
            return Err(duplicate_override(second, &self.layout));
        }
        entry.map(|entry| entry.field(self.layout.part_key_in(entry))).transpose()?;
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

    /// The owner that a holder is, or is the override of.
    pub(crate) fn owner_of(&self, holder: Holder) -> Option<Owner<'_>> {
        let (record, entry) = (self.record_of(holder.record), self.document.node(holder.node));
        match holder.is_record() {
            true => self.record_owner(record),
            false => Some(self.part_owner(record, self.part_of(holder)?, Some(entry))),
        }
    }

    fn part_owner<'a>(
        &'a self,
        record: Record<'a>,
        path: Cow<'a, str>,
        holder: Option<Node<'a>>,
    ) -> Owner<'a> {
        Owner { map: self, kind: OwnerKind::Part, record, part: Some(path), holder }
    }
}

impl From<Document> for Map {
    fn from(document: Document) -> Self {
        let (layout, index, new_id) =
            (Arc::default(), Index::default(), |_: &Map| Uuid::new_v4().to_string());
        Self { document, layout, compiled: None, new_id, is_forced: false, index }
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
