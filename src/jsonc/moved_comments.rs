//! Follows a comment from one place to the next, so that one that is moved and then dropped is
//! still reported where it first stood.

use foldhash::HashMap;

use super::Document;
use super::list::TrackedText;
use super::transaction::{CommentId, Remark};
use crate::syntax::tokens;
use crate::text::Buffer;

#[derive(Debug, Clone, Default)]
pub(super) struct CommentIds {
    issued: usize,
    /// The comments that were written again, by their new addresses.
    moved: HashMap<u32, CommentId>,
}

impl CommentIds {
    /// Follows the text into a new buffer, in which each address is what was an offset in `old`.
    pub(super) fn readdress(&mut self, old: &Buffer) {
        let moved = std::mem::take(&mut self.moved).into_iter();
        self.moved = moved.map(|(address, it)| (old.offset_of(address) as u32, it)).collect();
    }

    pub(super) fn forget_places(&mut self) {
        self.moved = HashMap::default();
    }
}

impl Document {
    fn note_comment(&mut self, offset: usize, dropped: Option<String>) -> CommentId {
        let (address, comment_ids) = (self.source.buffer.address_at(offset), &mut self.comment_ids);
        comment_ids.issued += 1;
        let comment_id =
            comment_ids.moved.remove(&address).unwrap_or(CommentId(comment_ids.issued));
        self.journal.note(Remark::Comment { comment_id, offset, dropped });
        comment_id
    }

    /// Reports a comment that is about to be deleted.
    pub(super) fn drop_comment(&mut self, offset: usize, text: &str) {
        self.note_comment(offset, Some(text.to_owned()));
    }

    /// Notes a comment that is about to be taken out, to be written again.
    pub(super) fn lift_comment(&mut self, offset: usize) -> CommentId {
        self.note_comment(offset, None)
    }

    /// Gives the comments in `text`, which now stands at `address`, their ids back.
    pub(super) fn land_comments<'t>(
        &mut self,
        address: u32,
        text: &str,
        comment_ids: impl IntoIterator<Item = &'t CommentId>,
    ) {
        let comments = tokens(text).filter(|(kind, _)| kind.is_comment());
        for (comment_id, (_, range)) in comment_ids.into_iter().zip(comments) {
            self.comment_ids.moved.insert(address + range.start as u32, *comment_id);
        }
    }

    /// Runs `work`, and returns the comments that it dropped in place of reporting them.
    pub(super) fn comments_dropped_by<E>(
        &mut self,
        work: impl FnOnce(&mut Self) -> Result<(), E>,
    ) -> Result<Vec<TrackedText>, E> {
        let first_step = self.journal.len();
        work(self)?;
        let kept = self.journal.notes_from(first_step).filter_map(|remark| match remark {
            Remark::Comment { comment_id, dropped, .. } => {
                Some(TrackedText { text: dropped.take()?, comment_ids: vec![*comment_id] })
            }
            Remark::Warning(_) => None,
        });
        Ok(kept.collect())
    }
}
