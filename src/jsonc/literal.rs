//! A JSON value that an edit carries.

use std::sync::Arc;

use serde::ser::{self, Serialize, Serializer};

use super::Document;
use crate::diagnostic::Diagnostic;
use crate::value::{Node, same, to_value, validate};

/// Kept as text, so that an integer has all its digits.
#[derive(Debug, Clone)]
pub(crate) struct Literal(Arc<Document>);

impl Literal {
    /// Fails on a value that cannot be written.
    pub(crate) fn of(value: Node<'_>) -> Result<Self, Diagnostic> {
        validate(value)?;
        let copy = Document::parse(value.text());
        Ok(Self(copy.map_err(|_| Diagnostic::read_back("a value does not parse alone"))?.into()))
    }

    pub(crate) fn document(&self) -> &Document {
        &self.0
    }

    pub(crate) fn node(&self) -> Node<'_> {
        self.0.root()
    }
}

impl From<Document> for Literal {
    fn from(document: Document) -> Self {
        Self(document.into())
    }
}

impl PartialEq for Literal {
    fn eq(&self, other: &Self) -> bool {
        same(self.node(), other.node())
    }
}

impl Serialize for Literal {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        to_value(self.node()).map_err(ser::Error::custom)?.serialize(serializer)
    }
}
