//! Copies the comments of a value that was given as JSONC onto the items that were written from it.

use super::attach::{Attached, CommentPlace, Reach};
use super::clipboard::{Clipboard, TrackedText};
use super::comment::prose;
use super::view::List;
use crate::diagnostic::Diagnostic;
use crate::jsonc::Document;
use crate::syntax::{Kind, Token};
use crate::value::{Node, NodeId, Slot};

impl Document {
    /// Gives the item at `slot` each comment beside the item `from` of another document, unless
    /// it is there already. One that it replaces is reported.
    pub(in crate::jsonc) fn adopt_comments(
        &mut self,
        slot: Option<Slot>,
        (other, from): (&Self, Option<Slot>),
    ) -> Result<(), Diagnostic> {
        let (list, index) = other.read_around(from)?;
        let attached = Attached::of(other.buffer(), &list, index, Reach::Own);
        let own: foldhash::HashSet<usize> = attached.leading().map(|it| it.start).collect();
        let previous_line = list.gap(index).find(Kind::Newline).filter(|_| index > 0);
        let first = match previous_line {
            Some(newline)
                if other
                    .comment_at(
                        from.map(|it| Slot { index: index - 1, ..it }),
                        CommentPlace::Trailing,
                    )?
                    .is_some() =>
            {
                newline
            }
            _ => 0,
        };
        let mut free: Vec<&Token> =
            list.gap(index).tokens[first..].iter().filter(|it| !own.contains(&it.start)).collect();
        free.extend(&list.item(index).inner.tokens);
        if index + 1 == list.len {
            let trailing = attached.behind.last().map_or(0, |last| last.end);
            free.extend(
                list.gap(index + 1)
                    .tokens
                    .iter()
                    .filter(|it| it.start >= trailing && from.is_none()),
            );
        }
        for place in [CommentPlace::Leading, CommentPlace::Trailing] {
            let wanted = other.spelled_comments(from, place)?;
            if !wanted.is_empty() {
                self.drop_others(slot, place, &wanted)?;
                self.copy_comments(slot, place, (other, from))?;
            }
        }
        self.adopt_free(slot, free)
    }

    /// Gives an item the comments beside the root of `other`, in place of its own, which are reported.
    pub(in crate::jsonc) fn replace_comments(
        &mut self,
        slot: Option<Slot>,
        other: &Self,
    ) -> Result<(), Diagnostic> {
        let Some(item) = slot else { return self.adopt_comments(None, (other, None)) };
        let trailing = other.spelled_comments(None, CommentPlace::Trailing)?;
        let (old, new) = (self.comments_beside(slot)?, other.comments_beside(None)?);
        let lines = |it: &Clipboard| {
            Vec::from_iter(it.above.iter().chain([&it.ahead]).map(|it| it.text.clone()))
        };
        if lines(&old) != lines(&new) {
            self.drop_leading(item)?;
            self.put_leading(slot, &new.above, &new.ahead)?;
        }
        self.drop_others(slot, CommentPlace::Trailing, &trailing)?;
        self.copy_comments(slot, CommentPlace::Trailing, (other, None))
    }

    /// The same for the comments of the list `from` that follow its last item's line.
    pub(in crate::jsonc) fn adopt_last_comments(
        &mut self,
        list: NodeId,
        other: &Self,
        from: Node<'_>,
    ) -> Result<(), Diagnostic> {
        let (view, last) = (List::read(from, from.len()..=from.len())?, from.len().checked_sub(1));
        let gap = view.gap(view.len);
        let trailing =
            last.map(|last| other.comment_at(Some(from.slot(last)), CommentPlace::Trailing));
        let first = trailing.transpose()?.flatten().and(gap.find(Kind::Newline)).unwrap_or(0);
        self.adopt_free(
            Some(Slot { list, index: self.node(list).len() }),
            gap.tokens[first..].iter().collect(),
        )
    }

    /// Writes above an item those of the comments among `tokens` that are not near it yet.
    fn adopt_free(
        &mut self,
        slot: Option<Slot>,
        mut tokens: Vec<&Token>,
    ) -> Result<(), Diagnostic> {
        tokens.retain(|token| token.is_comment());
        if tokens.is_empty() {
            return Ok(());
        }
        let (list, index) = self.read_around(slot)?;
        let inner = (index < list.len).then(|| &list.item(index).inner.tokens);
        let near = list.gap(index).tokens.iter().chain(inner.into_iter().flatten());
        let near: foldhash::HashSet<String> =
            near.filter(|it| it.is_comment()).map(prose).collect();
        tokens.retain(|token| !near.contains(&prose(token)));
        let tracked =
            |token: &&Token| TrackedText { text: token.text().to_owned(), pins: Vec::new() };
        let mut lines = Vec::from_iter(tokens.iter().map(tracked));
        // A blank line keeps them apart from the item's own.
        let has_own = !lines.is_empty()
            && index < list.len
            && self.comment_at(slot, CommentPlace::Leading)?.is_some();
        lines.extend(has_own.then(TrackedText::default));
        self.put_leading(slot, &lines, &TrackedText::default())
    }

    /// Reports the comments in a place that are about to give way to `wanted`.
    fn drop_others(
        &mut self,
        slot: Option<Slot>,
        place: CommentPlace,
        wanted: &[TrackedText],
    ) -> Result<(), Diagnostic> {
        let (list, index) = self.read_around(slot)?;
        let attached = place.only(Attached::of(self.buffer(), &list, index, Reach::Own));
        for comment in attached.leading().chain(attached.trailing()) {
            if !wanted.iter().any(|line| line.text.contains(comment.text().trim_end())) {
                self.drop_comment(comment.start, comment.text());
            }
        }
        Ok(())
    }
}
