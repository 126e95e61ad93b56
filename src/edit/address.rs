//! How an edit says which owners it means.

use std::fmt;

use super::Filter;
use crate::diagnostic::printable;

/// Names one owner: a record by its id (in any letter case) or else its name, and a part by its
/// instance and its path.
///
/// A string converts to a record's address, and a pair of strings to a part's.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Address {
    record: String,
    part: Option<String>,
}

impl Address {
    pub(crate) fn new(record: impl Into<String>, part: Option<impl Into<String>>) -> Self {
        Self { record: record.into(), part: part.map(Into::into) }
    }

    /// The record's id or name, which an edits file calls `owner`.
    pub fn record(&self) -> &str {
        &self.record
    }

    /// The part's path.
    pub fn part(&self) -> Option<&str> {
        self.part.as_deref()
    }
}

/// `pier`, or `world: Dock/Crate` for a part.
impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&printable(&self.record))?;
        self.part().map_or(Ok(()), |part| write!(f, ": {}", printable(part)))
    }
}

impl From<String> for Address {
    fn from(record: String) -> Self {
        Self { record, part: None }
    }
}

impl From<&str> for Address {
    fn from(record: &str) -> Self {
        record.to_owned().into()
    }
}

impl From<&String> for Address {
    fn from(record: &String) -> Self {
        record.clone().into()
    }
}

impl<R: Into<String>, P: Into<String>> From<(R, P)> for Address {
    fn from((record, part): (R, P)) -> Self {
        Self::new(record, Some(part))
    }
}

impl From<&Address> for Address {
    fn from(address: &Address) -> Self {
        address.clone()
    }
}

/// The owners of an [`Edit`](crate::Edit): anything that converts to an [`Address`], or a [`Filter`].
#[derive(Debug, Clone, PartialEq)]
pub struct Target(pub(crate) Scope);

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Scope {
    Owner(Address),
    Where(Box<Filter>),
}

impl<A: Into<Address>> From<A> for Target {
    fn from(address: A) -> Self {
        Self(Scope::Owner(address.into()))
    }
}

impl From<Filter> for Target {
    fn from(filter: Filter) -> Self {
        Self(Scope::Where(Box::new(filter)))
    }
}
