//! The operations, each with exactly what it takes.

use super::Scope;
use crate::collider::Action;
use crate::jsonc::{Literal, Patch};
use crate::value::words;

/// What is large is boxed, since a batch can be very long.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Operation {
    Collider(Scope, Action),
    Tidy(Scope),
    RenameMaterial(Scope, Box<MaterialRename>),
    Record(RecordOperation),
}

/// An edit of more than a collider.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum RecordOperation {
    Patch(Scope, Box<Patch>),
    Create(Literal, Option<Neighbour>),
    Duplicate(Scope, Box<Labels>),
    Delete(Scope),
    Rename(Scope, String),
    Move(Scope, Neighbour),
    RenameMaterialEverywhere(Box<MaterialRename>),
}

/// A material's old name and its new.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct MaterialRename {
    pub(crate) from: String,
    pub(crate) to: String,
}

/// What a copy is to be called.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Labels {
    pub(crate) id: Option<String>,
    pub(crate) name: Option<String>,
}

/// A place in a list, next to the record with this id or name.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Neighbour {
    pub(crate) record: String,
    pub(crate) is_after: bool,
}

words! {
    /// An operation's `op` in an edits file.
    pub(crate) enum Op {
        Set = "set",
        Add = "add",
        Disable = "disable",
        Enable = "enable",
        Remove = "remove",
        RenameMaterial = "renameMaterial",
        Tidy = "tidy",
        Patch = "patch",
        Create = "create",
        Duplicate = "duplicate",
        Delete = "delete",
        Rename = "rename",
        Move = "move",
    }
}

impl Operation {
    pub(crate) fn op(&self) -> Op {
        match self {
            Self::Collider(_, Action::Set(_)) => Op::Set,
            Self::Collider(_, Action::Add(_)) => Op::Add,
            Self::Collider(_, Action::Disable) => Op::Disable,
            Self::Collider(_, Action::Enable) => Op::Enable,
            Self::Collider(_, Action::Remove) => Op::Remove,
            Self::Tidy(_) => Op::Tidy,
            Self::RenameMaterial(..)
            | Self::Record(RecordOperation::RenameMaterialEverywhere(_)) => Op::RenameMaterial,
            Self::Record(RecordOperation::Patch(..)) => Op::Patch,
            Self::Record(RecordOperation::Create(..)) => Op::Create,
            Self::Record(RecordOperation::Duplicate(..)) => Op::Duplicate,
            Self::Record(RecordOperation::Delete(_)) => Op::Delete,
            Self::Record(RecordOperation::Rename(..)) => Op::Rename,
            Self::Record(RecordOperation::Move(..)) => Op::Move,
        }
    }

    pub(crate) fn scope(&self) -> Option<&Scope> {
        match self {
            Self::Collider(scope, _) | Self::Tidy(scope) | Self::RenameMaterial(scope, _) => {
                Some(scope)
            }
            Self::Record(operation) => operation.scope(),
        }
    }
}

impl RecordOperation {
    pub(crate) fn scope(&self) -> Option<&Scope> {
        match self {
            Self::Patch(scope, _)
            | Self::Duplicate(scope, _)
            | Self::Delete(scope)
            | Self::Rename(scope, _)
            | Self::Move(scope, _) => Some(scope),
            Self::Create(..) | Self::RenameMaterialEverywhere(_) => None,
        }
    }

    /// Whether it can be for a part's override, and not only for a record.
    pub(crate) fn takes_parts(&self) -> bool {
        matches!(self, Self::Patch(..) | Self::Delete(_))
    }

    pub(crate) fn neighbour(&self) -> Option<&Neighbour> {
        match self {
            Self::Create(_, neighbour) => neighbour.as_ref(),
            Self::Move(_, neighbour) => Some(neighbour),
            _ => None,
        }
    }
}
