//! The document's methods for comments, and for values that are given with them.

use super::assign::Wanted;
use super::pointer::{Occupant, Pointer};
use super::{Changes, CommentPlace, Content, Document, ValueRef};
use crate::diagnostic::{Diagnostic, Error};
use crate::value::{Node, Slot, validate};

impl Document {
    /// The words of the comments in one place beside the value at `pointer`, without their `//` or
    /// `/* */`. Leading comments come a line each.
    ///
    /// ```
    /// use dhmap::{CommentPlace, Document};
    ///
    /// let mut document = Document::parse("{\n  \"fog\": 0.5 // thin\n}")?;
    /// assert_eq!(document.comment("/fog", CommentPlace::Trailing)?.as_deref(), Some("thin"));
    /// document.set_comment("/fog", CommentPlace::Leading, "Halved for the night map.")?;
    /// document.remove_comment("/fog", CommentPlace::Trailing)?;
    /// assert_eq!(document.text(), "{\n  // Halved for the night map.\n  \"fog\": 0.5\n}");
    /// # Ok::<(), dhmap::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Code::NotFound`](crate::Code::NotFound) if there is no such value.
    pub fn comment(&self, pointer: &str, place: CommentPlace) -> Result<Option<String>, Error> {
        let slot = self.existing(&Pointer::parse(pointer)?);
        slot.and_then(|slot| self.comment_at(slot, place))
            .map_err(|found| self.placed(found.into()))
    }

    /// Makes `text` the comment in that place, as `//` comments that nothing in it can end. A
    /// trailing comment has one line, so there each line break becomes a space. An item that shares
    /// its line is given one of its own. A leading line that holds a rule, such as `----`, is written
    /// too, but is a banner from then on, and so no longer the item's.
    ///
    /// # Errors
    /// Those of [`comment`](Self::comment).
    pub fn set_comment(
        &mut self,
        pointer: &str,
        place: CommentPlace,
        text: &str,
    ) -> Result<Changes, Error> {
        let pointer = Pointer::parse(pointer)?;
        self.edit(|this| this.set_comment_at(this.existing(&pointer)?, place, Some(text)))
    }

    /// Takes out the comments in that place, if there are any.
    ///
    /// # Errors
    /// Those of [`comment`](Self::comment).
    pub fn remove_comment(&mut self, pointer: &str, place: CommentPlace) -> Result<Changes, Error> {
        let pointer = Pointer::parse(pointer)?;
        self.edit(|this| this.set_comment_at(this.existing(&pointer)?, place, None))
    }

    /// As [`set`](Self::set), for a value that is given as JSONC, with its comments and the spelling
    /// of its numbers and strings. A new object
    /// or array that holds comments keeps its layout, in this file's indentation and line endings.
    ///
    /// ```
    /// let mut document = dhmap::Document::parse("{\n  \"sky\": 1\n}")?;
    /// document.set_jsonc("/fog", "0.5 // thin")?;
    /// assert_eq!(document.text(), "{\n  \"sky\": 1,\n  \"fog\": 0.5 // thin\n}");
    /// # Ok::<(), dhmap::Error>(())
    /// ```
    ///
    /// # Errors
    /// The syntax errors of `jsonc`, and those of `set`.
    pub fn set_jsonc(&mut self, pointer: &str, jsonc: &str) -> Result<Changes, Error> {
        self.write_jsonc(pointer, jsonc, Occupant::Changes)
    }

    /// As [`insert`](Self::insert), for a value that is given as for [`set_jsonc`](Self::set_jsonc).
    ///
    /// # Errors
    /// Those of `set_jsonc`.
    pub fn insert_jsonc(&mut self, pointer: &str, jsonc: &str) -> Result<Changes, Error> {
        self.write_jsonc(pointer, jsonc, Occupant::Shifts)
    }

    /// Puts a value that is given as JSONC in the place of the one at `pointer`, as it is laid out and
    /// with its comments. The old value's own comments go with it.
    ///
    /// ```
    /// let mut document = dhmap::Document::parse("[\n  1, // one\n  [ 2.0] // two\n]")?;
    /// let second = document.value("/1")?.unwrap().to_jsonc()?;
    /// let changes = document.replace_jsonc("/0", &second)?;
    /// assert_eq!(document.text(), "[\n  [ 2.0], // two\n  [ 2.0] // two\n]");
    /// assert_eq!(changes.dropped_comments()[0].text(), "// one");
    /// # Ok::<(), dhmap::Error>(())
    /// ```
    ///
    /// # Errors
    /// The syntax errors of `jsonc`, and [`Code::NotFound`](crate::Code::NotFound).
    pub fn replace_jsonc(&mut self, pointer: &str, jsonc: &str) -> Result<Changes, Error> {
        let (pointer, given) = (Pointer::parse(pointer)?, Self::given(jsonc)?);
        self.edit(|this| {
            let slot = this.existing(&pointer)?;
            if this.value_at(slot)?.text() != given.root().text() {
                this.replace_value(slot, Content::Clipboard(&given.as_given(given.root())))?;
            }
            this.replace_comments(slot, &given)
        })
    }

    fn given(jsonc: &str) -> Result<Self, Error> {
        let given = Self::parse(jsonc)?;
        validate(given.root()).map_err(|found| given.placed(found.into()))?;
        Ok(given)
    }

    fn write_jsonc(
        &mut self,
        pointer: &str,
        jsonc: &str,
        occupant: Occupant,
    ) -> Result<Changes, Error> {
        let (pointer, given) = (Pointer::parse(pointer)?, Self::given(jsonc)?);
        self.edit(|this| {
            let wanted = Wanted { value: given.root(), commented_in: Some(&given) };
            let slot = this.add_at(&pointer, wanted, occupant)?;
            this.adopt_spelling(slot, &given, given.root())?;
            this.adopt_comments(slot, (&given, None))
        })
    }

    /// Spells each scalar in the value at `slot` as `wanted` does, which means the same.
    fn adopt_spelling(
        &mut self,
        slot: Option<Slot>,
        given: &Self,
        wanted: Node<'_>,
    ) -> Result<(), Diagnostic> {
        let own = self.value_at(slot)?;
        if !wanted.is_container() && own.spelling() != wanted.spelling() {
            return self.replace_value(slot, Content::Clipboard(&given.as_given(wanted)));
        }
        let (list, mut members) = (own.id(), wanted.members());
        for (index, item) in wanted.items().enumerate() {
            let slot = match members.next() {
                Some(member) => self.node(list).find(&member.key())?.map(|(slot, _)| slot),
                None => Some(Slot { list, index }),
            };
            slot.map_or(Ok(()), |slot| self.adopt_spelling(Some(slot), given, item))?;
        }
        Ok(())
    }
}

impl ValueRef<'_> {
    /// Its text with the comments that a move would take along, as [`Document::set_jsonc`] takes it.
    ///
    /// # Errors
    /// None, but for a bug in dhmap.
    pub fn to_jsonc(self) -> Result<String, Error> {
        Ok(self.document.item_text(self.node.slot_in_parent())?)
    }
}
