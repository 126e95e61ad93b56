//! The document's methods for comments, and for values that are given with them.

use super::assign::Wanted;
use super::pointer::{Occupant, Pointer};
use super::{Changes, CommentPlace, Document};
use crate::diagnostic::Error;
use crate::value::validate;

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

    /// As [`set`](Self::set), for a value that is given as JSONC, and with its comments. A new object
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

    fn write_jsonc(
        &mut self,
        pointer: &str,
        jsonc: &str,
        occupant: Occupant,
    ) -> Result<Changes, Error> {
        let (pointer, given) = (Pointer::parse(pointer)?, Self::parse(jsonc)?);
        validate(given.root()).map_err(|found| given.placed(found.into()))?;
        self.edit(|this| {
            let wanted = Wanted { value: given.root(), commented_in: Some(&given) };
            let slot = this.add_at(&pointer, wanted, occupant)?;
            this.adopt_comments(slot, (&given, None))
        })
    }
}
