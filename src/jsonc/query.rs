//! A value read where it stands, without decoding it.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

use super::Document;
use super::pointer::Pointer;
use crate::diagnostic::{Code, Error};
use crate::syntax::Kind;
use crate::value::{Node, members_by_key};

/// A value of a [`Document`], read where it stands.
///
/// [`Document::get`] decodes all of a value. This decodes only what is asked for, and knows how the
/// value is spelled and where it is.
///
/// ```
/// use dhmap::Document;
///
/// let document = Document::parse(r#"{ "size": [4, 1.50 /* m */] }"#)?;
/// let size = document.value("/size")?.unwrap();
/// assert_eq!((size.len(), size.range()), (2, 10..27));
/// let height = size.element(1).unwrap();
/// assert_eq!((&*height.text(), &*height.pointer()), ("1.50", "/size/1"));
/// # Ok::<(), dhmap::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct ValueRef<'a> {
    pub(super) document: &'a Document,
    pub(crate) node: Node<'a>,
}

impl Document {
    /// The value at `pointer` as it stands in the text, or `None` if there is none.
    ///
    /// # Errors
    /// Only those that every pointer can have.
    pub fn value(&self, pointer: &str) -> Result<Option<ValueRef<'_>>, Error> {
        match self.resolve(&Pointer::parse(pointer)?) {
            Ok(node) => Ok(Some(self.value_of(node))),
            Err(found) if found.code() == Code::NotFound => Ok(None),
            Err(found) => Err(self.placed(found.into())),
        }
    }

    pub(crate) fn value_of<'a>(&'a self, node: Node<'a>) -> ValueRef<'a> {
        ValueRef { document: self, node }
    }
}

impl<'a> ValueRef<'a> {
    /// `Object`, `Array`, `String`, `Number`, `True`, `False` or `Null`.
    pub fn kind(self) -> Kind {
        self.node.kind()
    }

    /// The JSON Pointer to it.
    pub fn pointer(self) -> String {
        self.node.pointer()
    }

    /// Its bytes in the document's text.
    pub fn range(self) -> Range<usize> {
        self.node.span()
    }

    /// How it is spelled, with the comments inside it. A number has all its digits here.
    pub fn text(self) -> Cow<'a, str> {
        self.node.text()
    }

    /// What it says, if it is a string.
    pub fn as_str(self) -> Option<Cow<'a, str>> {
        self.node.as_str()
    }

    /// How many members or elements it has.
    pub fn len(self) -> usize {
        self.node.len()
    }

    /// Whether it has no members or elements.
    pub fn is_empty(self) -> bool {
        self.node.item(0).is_none()
    }

    /// The element at `index`, if it is an array that has one.
    pub fn element(self, index: usize) -> Option<Self> {
        self.node.item(index).filter(|_| self.node.is_array()).map(|node| Self { node, ..self })
    }

    /// Its elements. Anything but an array has none.
    pub fn elements(self) -> impl Iterator<Item = Self> {
        self.node.elements().map(move |node| Self { node, ..self })
    }

    /// The value under `key`, if it is an object that has one.
    ///
    /// # Errors
    /// [`Code::RepeatedKey`] if that key stands twice.
    pub fn member(self, key: &str) -> Result<Option<Self>, Error> {
        let found = self.node.find(key).map_err(|found| self.document.placed(found.into()))?;
        Ok(found.map(|(_, node)| Self { node, ..self }))
    }

    /// Its keys and their values, in the order of the text. Anything but an object has none.
    ///
    /// # Errors
    /// [`Code::RepeatedKey`] if any key stands twice.
    pub fn members(self) -> Result<impl Iterator<Item = (Cow<'a, str>, Self)>, Error> {
        let members =
            members_by_key(self.node).map_err(|found| self.document.placed(found.into()))?;
        Ok(members.into_iter().map(move |(key, it)| (key, Self { node: it.value, ..self })))
    }
}

impl fmt::Debug for ValueRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut value = f.debug_struct("ValueRef");
        value.field("kind", &self.kind()).field("range", &self.range()).finish()
    }
}
