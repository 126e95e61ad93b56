//! What an edit did to the text.

use crate::diagnostic::{Code, Diagnostic, quoted};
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
        Self { edits: splice::shrink(splice::replacing(old, new)), ..Self::default() }
    }

    /// These changes together with `earlier` edits of `old_text`, which made the text that they
    /// count in. Warnings are placed in that text for good, so they are left out.
    pub(crate) fn preceded_by(mut self, earlier: Vec<TextEdit>, old_text: &str) -> Self {
        splice::rewind(&earlier, self.dropped.iter_mut().map(|comment| &mut comment.offset));
        self.dropped.retain(|comment| {
            old_text.get(comment.offset..).is_some_and(|rest| rest.starts_with(&comment.text))
        });
        let edits = splice::shrink(splice::compose(earlier, self.edits));
        Self { edits, warnings: Vec::new(), dropped: self.dropped }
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
