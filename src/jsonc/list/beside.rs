//! Items that come, go or move together with their own comments.

use crate::diagnostic::Diagnostic;
use crate::jsonc::Document;
use crate::style::{Content, Cutting};
use crate::value::{Node, NodeId, Slot};

/// A place next to an item.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Beside {
    After(Slot),
    Before(Slot),
}

impl Document {
    pub(crate) fn insert_beside(
        &mut self,
        to: Beside,
        key: Option<&str>,
        content: Content<'_>,
    ) -> Result<NodeId, Diagnostic> {
        self.insert_item(to.slot(), key, content)
    }

    pub(crate) fn copy_value(&self, value: Node<'_>) -> Cutting {
        self.copy(value)
    }

    pub(crate) fn delete_item(&mut self, slot: Slot) -> Result<(), Diagnostic> {
        let start = self.value_at(Some(slot))?.start();
        for line in self.take_leading(slot)? {
            self.drop_comment(start.min(self.value_at(Some(slot))?.start()), &line);
        }
        self.drop_line_end_comments(slot)?;
        self.remove_item(slot)
    }

    pub(crate) fn move_item(&mut self, from: Slot, to: Beside) -> Result<NodeId, Diagnostic> {
        let (lines, mut to) = (self.take_leading(from)?, to.slot());
        let cutting = self.cut(from)?;
        self.unlink(from)?;
        to.index -= usize::from(to.list == from.list && to.index > from.index);
        let id = self.insert_item(to, None, Content::Cutting(&cutting))?;
        self.put_lines_above(to, &lines).map(|()| id)
    }

    fn take_leading(&mut self, slot: Slot) -> Result<Vec<String>, Diagnostic> {
        let mut lines = self.take_lines_above(slot)?;
        let leading = lines
            .split_off(lines.iter().rposition(|it| it.contains("----")).map_or(0, |at| at + 1));
        self.put_lines_above(slot, &lines).map(|()| leading)
    }
}

impl Beside {
    fn slot(self) -> Slot {
        match self {
            Self::After(slot) => Slot { index: slot.index + 1, ..slot },
            Self::Before(slot) => slot,
        }
    }
}
