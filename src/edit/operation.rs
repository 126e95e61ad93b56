//! The operations, each with exactly what it takes.

use super::{Copying, Scope, Transform};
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
    Transform(Scope, Box<Transform>),
    Copy(Box<Copying>),
    RenameMaterialEverywhere(Box<MaterialRename>),
}

/// A material's old name and its new.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct MaterialRename {
    pub(crate) from: String,
    pub(crate) to: String,
}

/// What a duplicate is to be called, how many there are to be, and how far apart.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Labels {
    pub(crate) id: Option<String>,
    pub(crate) name: Option<String>,
    pub(crate) count: Option<u32>,
    pub(crate) offset: [f64; 3],
}

/// A place in a list, next to or inside the record with this id or name.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Neighbour {
    pub(crate) record: String,
    pub(crate) side: Side,
}

words! {
    pub(crate) enum Side {
        Before = "before",
        After = "after",
        Into = "into",
    }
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
        Translate = "translate",
        Rotate = "rotate",
        Scale = "scale",
        Mirror = "mirror",
        Snap = "snap",
        Copy = "copy",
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
            Self::Record(RecordOperation::Copy(_)) => Op::Copy,
            Self::Record(RecordOperation::Transform(_, how)) => match **how {
                Transform::Translate(_) => Op::Translate,
                Transform::Rotate(..) => Op::Rotate,
                Transform::Scale(..) => Op::Scale,
                Transform::Mirror(..) => Op::Mirror,
                Transform::Snap(_) => Op::Snap,
            },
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
            | Self::Transform(scope, _)
            | Self::Move(scope, _) => Some(scope),
            Self::Create(..) | Self::Copy(_) | Self::RenameMaterialEverywhere(_) => None,
        }
    }

    /// Its `owner` or `where`, which for a `copy` is about another map.
    pub(super) fn spelled_scope(&self) -> Option<&Scope> {
        if let Self::Copy(copying) = self { Some(&copying.scope) } else { self.scope() }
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
