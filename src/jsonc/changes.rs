//! What an edit did to the text.

use std::ops::Range;

use foldhash::HashMap;

use crate::diagnostic::{Code, Diagnostic, quoted};
use crate::syntax::comments_in;
use crate::text::{TextEdit, splice, unified_diff};

/// The result of an edit or a batch of them.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Changes {
    pub(super) edits: Vec<TextEdit>,
    pub(super) warnings: Vec<Diagnostic>,
    pub(super) dropped: Vec<DroppedComment>,
}

impl Changes {
    /// Whether no byte changed.
    pub fn is_empty(&self) -> bool {
        self.edits.is_empty()
    }

    /// The edits that turn the old text into the new. They are sorted and disjoint, and all their
    /// ranges count in the old text, so apply them from the last to the first.
    pub fn text_edits(&self) -> &[TextEdit] {
        &self.edits
    }

    /// What deserves a look, placed in the old text.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// Every comment that went with a removed or replaced value.
    pub fn dropped_comments(&self) -> &[DroppedComment] {
        &self.dropped
    }

    /// The changes that turn one text into another.
    pub(crate) fn between(old: &str, new: &str) -> Self {
        Self { edits: splice::between(old, new), ..Self::default() }
    }

    /// As [`between`](Self::between) for two JSONC texts, with the comments that the new one lacks.
    pub(crate) fn with_comments_between(old: &str, new: &str) -> Self {
        let edited_comments = |text, edits: &[TextEdit]| {
            let is_edited = |comment: &Range<usize>| {
                let next = edits.partition_point(|edit| edit.range().end < comment.start);
                edits.get(next).is_some_and(|edit| edit.start <= comment.end)
            };
            Vec::from_iter(comments_in(text).filter(is_edited))
        };
        // A comment of several lines may have been indented.
        let words = |comment: &str| String::from_iter(comment.split_whitespace());
        let mut changes = Self::between(old, new);
        let mut written = HashMap::<String, Vec<usize>>::default();
        for comment in edited_comments(new, changes.reversed().text_edits()) {
            written.entry(words(&new[comment.clone()])).or_default().push(comment.start);
        }
        for comment in edited_comments(old, &changes.edits) {
            let (text, offset) = (old[comment.clone()].to_owned(), comment.start);
            if written.get_mut(&words(&text)).and_then(Vec::pop).is_none() {
                changes.dropped.push(DroppedComment { text, offset });
            }
        }
        changes
    }

    /// The edits that undo these.
    pub(crate) fn reversed(&self) -> Self {
        Self { edits: splice::reverse(self.edits.clone()), ..Self::default() }
    }

    /// The text edits, and the warnings.
    pub(crate) fn into_parts(self) -> (Vec<TextEdit>, Vec<Diagnostic>) {
        (self.edits, self.warnings)
    }

    /// The changes as the hunks of a unified diff, with three lines of context. `old_text` must be
    /// the text that they were made to.
    pub(crate) fn unified_diff(&self, old_text: &str) -> String {
        unified_diff(old_text, &self.edits)
    }

    /// The warnings, then a warning for each dropped comment, placed in `old_text`.
    pub(crate) fn diagnostics(&self, old_text: &str) -> Vec<Diagnostic> {
        let mut found = self.warnings.clone();
        found.extend(self.dropped.iter().map(|comment| {
            let message = format!("the comment {} is dropped", quoted(&comment.text));
            Diagnostic::new(Code::DroppedComment, message)
                .with_hint("it went with the value it belonged to")
                .at(comment.offset..comment.offset + comment.text.len())
        }));
        crate::diagnostic::locate(&mut found, old_text);
        found
    }
}

/// A comment that an edit deleted.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct DroppedComment {
    pub(super) text: String,
    pub(super) offset: usize,
}

impl DroppedComment {
    /// The whole comment, with its `//` or `/* */`.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Where it started in the old text.
    pub fn offset(&self) -> usize {
        self.offset
    }
}
