//! JSON Patch (RFC 6902).

mod within;

use std::str::FromStr;

use super::Document;
use super::assign::Wanted;
use super::list::Reach;
use super::pointer::{Occupant, Pointer};
use crate::diagnostic::{Code, Diagnostic, Error, quoted};
use crate::value::{Faults, Node, NodeId, validate};

/// A parsed JSON Patch (RFC 6902), for [`Document::patch`].
///
/// Its text may have comments and trailing commas, and a single operation needs no array around
/// it. Integers keep all their digits.
///
/// ```
/// use dhmap::{Document, Patch};
///
/// let mut document = Document::parse(r#"{ "fog": 0.50 /* thin */ }"#)?;
/// let patch = Patch::parse(r#"[{ "op": "move", "from": "/fog", "path": "/haze" }]"#)?;
/// document.patch(&patch)?;
/// assert_eq!(document.text(), r#"{ "haze": 0.50 /* thin */ }"#);
/// # Ok::<(), dhmap::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Patch {
    /// Holds the operations' values.
    source: Document,
    operations: Vec<(Pointer, Operation)>,
    keeps_comments: bool,
}

#[derive(Debug, Clone)]
enum Operation {
    Add(NodeId),
    Remove,
    Replace(NodeId),
    Move(Pointer),
    Copy(Pointer),
    Test(NodeId),
}

const OPERATIONS: [&str; 6] = ["add", "remove", "replace", "move", "copy", "test"];

impl Patch {
    /// Parses a patch.
    ///
    /// # Errors
    /// Every syntax error, or else every malformed operation.
    pub fn parse(text: impl Into<String>) -> Result<Self, Error> {
        let source = Document::parse(text)?;
        let operations = source.read(|faults, root| faults.steps(root, read_operation))?;
        Ok(Self { source, operations, keeps_comments: true })
    }

    /// Whether the comments inside each `value` are written, as [`Document::set_jsonc`] does. They are
    /// unless this says otherwise, which draws a warning.
    #[must_use]
    pub fn with_comments(self, keeps_comments: bool) -> Self {
        Self { keeps_comments, ..self }
    }

    pub(crate) fn apply(&self, document: &mut Document) -> Result<(), Diagnostic> {
        self.apply_with(document, |document| document.reclaim().map(drop))
    }

    /// As `apply`, but frees no text, so the `NodeId`s of what it does not touch stay.
    pub(crate) fn apply_in_place(&self, document: &mut Document) -> Result<(), Diagnostic> {
        self.apply_with(document, |document| {
            document.finish_edit();
            Ok(())
        })
    }

    fn apply_with(
        &self,
        document: &mut Document,
        after_each: fn(&mut Document) -> Result<(), Diagnostic>,
    ) -> Result<(), Diagnostic> {
        for (index, (path, operation)) in self.operations.iter().enumerate() {
            let node = |id: &NodeId| self.source.node(*id);
            let commented_in = self.keeps_comments.then_some(&self.source);
            let wanted = |id| Wanted { value: node(id), commented_in };
            if let (Operation::Add(value) | Operation::Replace(value), None) =
                (operation, commented_in)
            {
                left_out(node(value)).into_iter().for_each(|it| document.warn(it.in_edit(index)));
            }
            let outcome = match operation {
                Operation::Add(value) => {
                    document.add_at(path, wanted(value), Occupant::Shifts).map(drop)
                }
                Operation::Remove => document.remove_at(path),
                Operation::Replace(value) => document.replace_at(path, wanted(value)),
                Operation::Move(from) => document.move_to(from, path, Reach::Moved),
                Operation::Copy(from) => document.copy_to(from, path),
                Operation::Test(value) => document.test_at(path, node(value)),
            };
            outcome.and_then(|()| after_each(document)).map_err(|found| found.in_edit(index))?;
        }
        Ok(())
    }
}

/// The warning for the comments inside a value that is written without them.
fn left_out(value: Node<'_>) -> Option<Diagnostic> {
    let message = match &value.comments()[..] {
        [] => return None,
        [(_, only)] => format!("the comment {} in the patch's value is left out", quoted(only)),
        [(_, first), rest @ ..] => {
            format!(
                "the comment {} and {} more in the patch's value are left out",
                quoted(first),
                rest.len()
            )
        }
    };
    Some(
        Diagnostic::new(Code::DroppedComment, message)
            .with_hint("the patch was told to leave its comments out"),
    )
}

impl FromStr for Patch {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::parse(text)
    }
}

/// Members that an operation does not use are ignored, as the RFC demands.
fn read_operation(faults: &mut Faults, node: Node<'_>) -> Option<(Pointer, Operation)> {
    let object = faults.object(node, "an operation")?;
    let member = |faults: &mut Faults, key: &str| {
        faults.take(object.find(key))?;
        let member = object.member(key);
        faults.required(member, object, key, || "the operation".to_owned())
    };
    let pointer = |faults: &mut Faults, key: &str| {
        let node = member(faults, key)?;
        let text = faults.string(node, &format!("`{key}`"))?;
        faults.take(Pointer::parse(&text).map_err(|found| found.at(node.span())))
    };
    let value = |faults: &mut Faults| {
        let node = member(faults, "value")?;
        faults.take(validate(node)).map(|()| node.id())
    };

    let name = member(faults, "op").and_then(|op| faults.operation(op, &OPERATIONS));
    if name.is_none() && ["owner", "where"].iter().any(|key| object.get(key).is_some()) {
        faults.advise("this looks like an edit, which `dhmap apply` takes");
    }
    let path = pointer(faults, "path");
    let operation = match OPERATIONS[name?] {
        "add" => Operation::Add(value(faults)?),
        "remove" => Operation::Remove,
        "replace" => Operation::Replace(value(faults)?),
        "move" => Operation::Move(pointer(faults, "from")?),
        "copy" => Operation::Copy(pointer(faults, "from")?),
        _ => Operation::Test(value(faults)?),
    };
    Some((path?, operation))
}
