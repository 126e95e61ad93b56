//! The public document.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;
use std::sync::Arc;

use serde::Serialize;
use serde_json::Value;

use super::bookmark::Bookmarks;
use super::copies::CopyBudget;
use super::list::{CommentRuns, Reach};
use super::pointer::{Occupant, Pointer};
use super::transaction::Remark;
use super::{Changes, Patch, literal};
use crate::diagnostic::{Code, Diagnostic, Error};
use crate::style::{Line, LineHabits, Pen, Place, Style, align, columns};
use crate::syntax::too_large;
use crate::text::{Buffer, Journal, Pins, TextEdit, splice};
use crate::value::{Faults, IdentityKeys, Node, NodeId, Slot, Source, to_value, validate};

/// Replaced text is kept until it outweighs the document by this much.
const WASTE_ALLOWED: usize = 1 << 20;

/// Any JSON with comments and trailing commas, edited so that only the bytes that must change do.
///
/// Values are addressed by JSON Pointer (RFC 6901). Each edit is all or nothing, and returns the
/// [`Changes`] it made. Its cost follows what it changes, not the size of the
/// document. New text follows the file's habits, as far as its [`Style`] says.
///
/// ```
/// use dhmap::Document;
///
/// let mut document = Document::parse(
///     r#"{
///   "size": [ 4,  1.50], // w, h
///   "tags": ["wet"]
/// }"#,
/// )?;
/// document.set("/size", &[8.0, 1.5])?;
/// document.insert("/tags/-", "dark")?;
/// document.set("/on", &true)?;
/// assert_eq!(
///     document.text(),
///     r#"{
///   "size": [ 8,  1.50], // w, h
///   "tags": ["wet", "dark"],
///   "on": true
/// }"#
/// );
/// # Ok::<(), dhmap::Error>(())
/// ```
///
/// # Errors
/// Besides those that each method lists: [`Code::BadPointer`] for a malformed pointer,
/// [`Code::RepeatedKey`] where a key that has to be followed or changed stands twice, and
/// [`Code::TooDeep`] or [`Code::TooLarge`] for a result that could not be opened again.
#[derive(Clone)]
pub struct Document {
    pub(super) source: Source,
    pub(super) journal: Journal<Remark>,
    /// The comments that the open transaction has written again.
    pub(super) moved_comments: Pins,
    pub(super) copies: CopyBudget,
    pub(super) lines: LineHabits,
    pub(super) comment_runs: CommentRuns,
    /// In the aligned style, the splices whose lines have yet to regain their columns.
    pub(super) unaligned: Vec<TextEdit>,
    pub(super) bookmarks: Bookmarks,
    /// How often the text has been parsed anew, which voids every `NodeId`.
    pub(crate) reloads: usize,
    style: Style,
    /// What tells the items of a list apart, when a replacing value reorders them.
    pub(crate) identity_keys: IdentityKeys,
}

impl Document {
    /// Checks the syntax of the whole text, and opens it.
    ///
    /// # Errors
    /// The first 100 syntax errors.
    pub fn parse(text: impl Into<String>) -> Result<Self, Error> {
        Self::share(Arc::new(text.into()))
    }

    /// Opens a text that the caller keeps too, without a copy.
    pub(crate) fn share(text: Arc<String>) -> Result<Self, Error> {
        let (journal, moved_comments, copies, lines, comment_runs, bookmarks, style, identity_keys) =
            Default::default();
        let source = Source::parse(text)?;
        Ok(Self {
            source,
            journal,
            moved_comments,
            copies,
            lines,
            comment_runs,
            unaligned: Vec::new(),
            reloads: 0,
            bookmarks,
            style,
            identity_keys,
        })
    }

    /// Writes new text in this style, in place of [`Style::Native`].
    #[must_use]
    pub fn with_style(self, style: Style) -> Self {
        Self { style, ..self }
    }

    /// As [`with_style`](Self::with_style), for a document that is lent.
    pub fn set_style(&mut self, style: Style) {
        self.style = style;
    }

    /// The style in which it writes new text.
    pub fn style(&self) -> Style {
        self.style
    }

    /// The text as it is now. `Display` writes the same without building a string.
    pub fn text(&self) -> String {
        self.buffer().text().into_owned()
    }

    /// The value at `pointer`, or `None` if there is none.
    ///
    /// # Errors
    /// [`Code::BadNumber`] if the value holds a number beyond the range of `f64`.
    pub fn get(&self, pointer: &str) -> Result<Option<Value>, Error> {
        match self.resolve(&Pointer::parse(pointer)?).and_then(to_value) {
            Ok(value) => Ok(Some(value)),
            Err(found) if found.code() == Code::NotFound => Ok(None),
            Err(found) => Err(self.placed(found.into())),
        }
    }

    /// Makes the value at `pointer` mean `value`, by writing only the differences. A missing
    /// member is added, and so is an element just past the end or at `-`. The pointer `""` assigns
    /// the whole document.
    ///
    /// # Errors
    /// [`Code::NotFound`] if the parent is missing, and [`Code::BadNumber`] for NaN or infinity.
    pub fn set(
        &mut self,
        pointer: &str,
        value: &(impl Serialize + ?Sized),
    ) -> Result<Changes, Error> {
        self.write(pointer, &literal(value)?, Occupant::Changes)
    }

    /// As [`set`](Self::set), but in an array the new element goes in ahead of the one at `pointer`.
    ///
    /// # Errors
    /// Those of `set`.
    pub fn insert(
        &mut self,
        pointer: &str,
        value: &(impl Serialize + ?Sized),
    ) -> Result<Changes, Error> {
        self.write(pointer, &literal(value)?, Occupant::Shifts)
    }

    /// As [`set`](Self::set), but a missing member goes in at `index` among its object's members,
    /// or last if they are fewer. A member that is there keeps its place.
    ///
    /// ```
    /// let mut document = dhmap::Document::parse(r#"{ "state": "off" }"#)?;
    /// document.insert_member("/$type", 0, "dh.collider")?;
    /// assert_eq!(document.text(), r#"{ "$type": "dh.collider", "state": "off" }"#);
    /// # Ok::<(), dhmap::Error>(())
    /// ```
    ///
    /// # Errors
    /// Those of `set`.
    pub fn insert_member(
        &mut self,
        pointer: &str,
        index: usize,
        value: &(impl Serialize + ?Sized),
    ) -> Result<Changes, Error> {
        let (pointer, value) = (Pointer::parse(pointer)?, literal(value)?);
        validate(value.root()).map_err(Diagnostic::nowhere)?;
        self.edit(|this| this.add_member_at(&pointer, index, value.root()))
    }

    /// Removes the member or element at `pointer`. Comments outside its value stay.
    ///
    /// # Errors
    /// [`Code::NotFound`] if there is none.
    pub fn remove(&mut self, pointer: &str) -> Result<Changes, Error> {
        let pointer = Pointer::parse(pointer)?;
        self.edit(|this| this.remove_at(&pointer))
    }

    /// Moves a value with its text and its own comments. A banner or a heading above it stays. `to` is
    /// read as by [`insert`](Self::insert), once the value has left `from`. A move to a new key of the
    /// same object renames the member where it stands.
    ///
    /// ```
    /// let mut document = dhmap::Document::parse("[\n  // the first\n  1,\n  2\n]")?;
    /// document.move_value("/0", "/-")?;
    /// assert_eq!(document.text(), "[\n  2,\n  // the first\n  1\n]");
    /// # Ok::<(), dhmap::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Code::NotFound`] if the value or its new parent is missing.
    pub fn move_value(&mut self, from: &str, to: &str) -> Result<Changes, Error> {
        let (from, to) = (Pointer::parse(from)?, Pointer::parse(to)?);
        self.edit(|this| this.move_to(&from, &to, Reach::Moved))
    }

    /// Another name for [`move_value`](Self::move_value).
    ///
    /// # Errors
    /// Those of `move_value`.
    pub fn move_with_comments(&mut self, from: &str, to: &str) -> Result<Changes, Error> {
        self.move_value(from, to)
    }

    /// Applies all of a patch's operations, or none.
    ///
    /// # Errors
    /// [`Code::NotFound`] or [`Code::TestFailed`], with the index of the operation.
    pub fn patch(&mut self, patch: &Patch) -> Result<Changes, Error> {
        self.edit(|this| patch.apply(this))
    }

    /// Lines up the columns of its tables again, as `dhmap align` does. Only spaces inside a line
    /// change, and only in a table that is padded already. A second call changes nothing.
    ///
    /// ```
    /// let mut document = dhmap::Document::parse("{\n  \"ice\":  1,\n  \"iron\": 2,\n  \"stone\": 3\n}")?;
    /// document.align()?;
    /// assert_eq!(document.text(), "{\n  \"ice\":   1,\n  \"iron\":  2,\n  \"stone\": 3\n}");
    /// # Ok::<(), dhmap::Error>(())
    /// ```
    ///
    /// # Errors
    /// Only [`Code::TooLarge`].
    pub fn align(&mut self) -> Result<Changes, Error> {
        self.edit(|this| {
            for (range, space) in align::padding(&this.text()).into_iter().rev() {
                this.splice(range, &space)?;
            }
            this.unaligned.clear();
            Ok(())
        })
    }

    /// Makes the edits of `work` as one: all or none, and with their changes summed up.
    ///
    /// ```
    /// let mut document = dhmap::Document::parse("[1, 2]")?;
    /// let refused = document.all_or_none(|it| it.remove("/0").and(it.remove("/9")).map(drop));
    /// assert_eq!((refused.is_err(), &*document.text()), (true, "[1, 2]"));
    /// # Ok::<(), dhmap::Error>(())
    /// ```
    ///
    /// # Errors
    /// That of `work`.
    pub fn all_or_none(
        &mut self,
        work: impl FnOnce(&mut Self) -> Result<(), Error>,
    ) -> Result<Changes, Error> {
        let transaction = self.begin();
        let outcome = work(self);
        self.end(transaction, outcome)
    }

    fn write(&mut self, pointer: &str, value: &Self, occupant: Occupant) -> Result<Changes, Error> {
        let pointer = Pointer::parse(pointer)?;
        validate(value.root()).map_err(Diagnostic::nowhere)?;
        self.edit(|this| this.add_at(&pointer, value.root().into(), occupant).map(drop))
    }

    pub(super) fn edit(
        &mut self,
        work: impl FnOnce(&mut Self) -> Result<(), Diagnostic>,
    ) -> Result<Changes, Error> {
        let transaction = self.begin();
        let outcome = self.reclaim().and_then(|_| work(self));
        self.end(transaction, outcome.map_err(Error::from))
    }

    pub(crate) fn buffer(&self) -> &Buffer {
        &self.source.buffer
    }

    pub(crate) fn root(&self) -> Node<'_> {
        self.source.root()
    }

    pub(crate) fn node(&self, id: NodeId) -> Node<'_> {
        self.source.node(id)
    }

    /// The value at `slot`, or the root.
    pub(crate) fn value_at(&self, slot: Option<Slot>) -> Result<Node<'_>, Diagnostic> {
        self.source.value_at(slot)
    }

    /// The line that holds `offset`.
    pub(crate) fn line_at(&self, offset: usize) -> Line {
        self.lines.line_at(&self.source, offset)
    }

    pub(super) fn pen<'p, 'a>(&self, place: &'p Place<'a>, table: Option<&'p str>) -> Pen<'p, 'a> {
        Pen::new(self.style, place, table)
    }

    /// Replaces the bytes at the offsets `range`, and returns the address of `text`. Every change
    /// of the text comes through here, so whatever is derived from it is told.
    pub(super) fn splice(&mut self, range: Range<usize>, text: &str) -> Result<u32, Diagnostic> {
        let (start, old) = (range.start, self.buffer().slice(range.clone()).into_owned());
        self.note_bookmarks(range.clone());
        let address = self.source.buffer.splice(range.clone(), text).ok_or_else(too_large)?;
        self.lines.after_splice(start, &old);
        self.comment_runs.after_splice(&range, text.len());
        let edit = TextEdit { start, old, new: text.to_owned() };
        self.unaligned.extend((self.style == Style::Aligned).then(|| edit.clone()));
        self.journal.edited(edit);
        Ok(address)
    }

    /// Ends one edit: the lines that it wrote regain their columns.
    pub(super) fn keep_columns(&mut self) {
        if !self.unaligned.is_empty() {
            let edits = splice::shrink(splice::in_turn(std::mem::take(&mut self.unaligned)));
            for (range, space) in columns::padding(&self.source, edits).into_iter().rev() {
                // Only a text at the limit of its size has no room, and the edit is good without.
                self.splice(range, &space).ok();
            }
        }
        self.unaligned.clear();
        self.source.buffer.settle();
    }

    /// Reads the root as some typed value, and fails with every fault in it.
    pub(crate) fn read<'a, T>(
        &'a self,
        read: impl FnOnce(&mut Faults, Node<'a>) -> Option<T>,
    ) -> Result<T, Error> {
        Faults::strictly(|faults| read(faults, self.root())).map_err(|error| self.placed(error))
    }

    /// Gives an error's spans their lines and columns.
    pub(crate) fn placed(&self, error: Error) -> Error {
        error.located(&self.buffer().text())
    }

    /// Comes between two edits, so that the next finds the text as it would if it were opened anew.
    pub(crate) fn finish_edit(&mut self) {
        self.keep_columns();
        self.lines.lost_newline = None;
    }

    /// As [`finish_edit`](Self::finish_edit), and frees replaced text once there is much of it.
    /// `true` if it did, which voids every [`NodeId`].
    pub(crate) fn reclaim(&mut self) -> Result<bool, Diagnostic> {
        self.finish_edit();
        let is_due =
            self.buffer().waste() > WASTE_ALLOWED + self.buffer().len().min(Buffer::ADDRESSES / 8);
        if is_due {
            for pins in [&mut self.moved_comments, self.bookmarks.pins()] {
                pins.readdress(&self.source.buffer, |_| {});
            }
            self.reload(self.text())?;
        }
        Ok(is_due)
    }

    /// Starts afresh from `text`. Open transactions go on.
    pub(super) fn reload(&mut self, text: String) -> Result<(), Diagnostic> {
        self.source = Source::parse(Arc::new(text))
            .map_err(|_| Diagnostic::read_back("the text does not parse"))?;
        (self.lines, self.comment_runs, self.unaligned) = Default::default();
        self.reloads += 1;
        Ok(())
    }
}

impl FromStr for Document {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::parse(text)
    }
}

impl fmt::Display for Document {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.buffer().chunks(0..self.buffer().len()).try_for_each(|chunk| f.write_str(chunk))
    }
}

impl fmt::Debug for Document {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Document").field("bytes", &self.buffer().len()).finish_non_exhaustive()
    }
}
