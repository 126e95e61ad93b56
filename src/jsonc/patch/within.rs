//! A patch inside an edit, whose pointers start at some value of the document.

use serde::ser::{self, Serialize, Serializer};

use super::{Operation, Patch, Pointer, read_operation};
use crate::diagnostic::{Code, Diagnostic};
use crate::jsonc::Items;
use crate::value::{Faults, Node, NodeId, same, to_value};

impl Patch {
    /// Reads one that is a value of an edits file.
    pub(crate) fn read(faults: &mut Faults, node: Node<'_>) -> Option<Self> {
        faults.steps(node, read_operation)?;
        Self::parse(node.text()).ok()
    }

    /// The pointers at which it changes something.
    pub(crate) fn changed_paths(&self) -> impl Iterator<Item = &[String]> + Clone {
        self.operations
            .iter()
            .flat_map(|(path, operation)| match operation {
                Operation::Test(_) => [None, None],
                Operation::Move(from) => [Some(from.steps()), Some(path.steps())],
                _ => [None, Some(path.steps())],
            })
            .flatten()
    }

    /// The pointers at which it reads or changes something.
    pub(crate) fn paths(&self) -> impl Iterator<Item = &[String]> {
        self.operations
            .iter()
            .flat_map(|(path, operation)| match operation {
                Operation::Move(from) | Operation::Copy(from) => {
                    [Some(from.steps()), Some(path.steps())]
                }
                _ => [None, Some(path.steps())],
            })
            .flatten()
    }

    /// The same patch for a document in which its root is the value at `pointer`.
    pub(crate) fn under(&self, pointer: &str) -> Result<Self, Diagnostic> {
        let prefixed = |path: &Pointer| Pointer::parse(&format!("{pointer}{path}"));
        let operation = |(path, operation): &(Pointer, Operation)| {
            let operation = match operation {
                Operation::Add(value) if path.steps().is_empty() => Operation::Replace(*value),
                Operation::Remove | Operation::Move(_) | Operation::Copy(_)
                    if path.steps().is_empty() =>
                {
                    let message = "a patch cannot remove its own record, or move or copy over it";
                    let hint = "use the edit `delete`, or the operation `replace`";
                    return Err(Diagnostic::new(Code::BadPointer, message).with_hint(hint));
                }
                Operation::Move(from) => Operation::Move(prefixed(from)?),
                Operation::Copy(from) => Operation::Copy(prefixed(from)?),
                other => other.clone(),
            };
            Ok((prefixed(path)?, operation))
        };
        let operations = self.operations.iter().map(operation).collect::<Result<_, _>>()?;
        Ok(Self { operations, source: self.source.clone(), ..*self })
    }

    /// The innermost list that holds all it changes if it starts at `root`, and those items of it.
    /// `None` if it may replace the whole document.
    pub(crate) fn reach(&self, root: Node<'_>) -> Option<(NodeId, Items)> {
        let paths = self.changed_paths();
        let Some(first) = paths.clone().next() else { return Some((root.id(), Items::new_at(0))) };
        if paths.clone().any(<[String]>::is_empty) {
            return root.slot_in_parent().map(|slot| (slot.list, Items::one(slot.index)));
        }
        let (mut list, mut depth) = (root, 0);
        let all_pass = |depth: usize| {
            paths.clone().all(|path| path.len() > depth + 1 && path[depth] == first[depth])
        };
        while let Some(inner) = all_pass(depth)
            .then(|| list.at_step(&first[depth]))
            .flatten()
            .filter(|it| it.is_container())
        {
            (list, depth) = (inner, depth + 1);
        }
        let mut steps: Vec<String> = paths.map(|path| path[depth].clone()).collect();
        let len = || list.len();
        let items = match &steps[..] {
            [only] if list.is_array() => {
                let index = only.parse().map_or(len(), |index: usize| index.min(len()));
                Items::At(index..len().min(index + 1))
            }
            _ if list.is_array() => Items::At(0..len()),
            _ => {
                steps.sort();
                steps.dedup();
                Items::Keyed(steps)
            }
        };
        Some((list.id(), items))
    }
}

impl<'a> Node<'a> {
    /// The item at one step of a pointer.
    pub(crate) fn at_step(self, step: &str) -> Option<Node<'a>> {
        if self.is_array() { self.item(step.parse().ok()?) } else { Some(self.find(step).ok()??.1) }
    }
}

/// By meaning.
impl PartialEq for Patch {
    fn eq(&self, other: &Self) -> bool {
        self.keeps_comments == other.keeps_comments && same(self.source.root(), other.source.root())
    }
}

/// As it was given, without its comments.
impl Serialize for Patch {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        to_value(self.source.root()).map_err(ser::Error::custom)?.serialize(serializer)
    }
}
