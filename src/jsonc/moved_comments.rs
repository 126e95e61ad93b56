//! Follows a comment from one place to the next, so that one that is moved and then dropped is
//! still reported where it first stood.

use super::Document;
use super::list::TrackedText;
use super::transaction::Remark;
use crate::syntax::comments_in;
use crate::text::Pin;

impl Document {
    fn note_comment(&mut self, offset: usize, dropped: Option<String>) -> Pin {
        let pin = self.moved_comments.at(self.buffer().address_at(offset)).unwrap_or_else(Pin::new);
        self.moved_comments.put(pin, None);
        self.journal.note(Remark::Comment { pin, offset, dropped });
        pin
    }

    /// Reports a comment that is about to be deleted.
    pub(super) fn drop_comment(&mut self, offset: usize, text: &str) {
        self.note_comment(offset, Some(text.to_owned()));
    }

    /// Notes a comment that is about to be taken out, to be written again.
    pub(super) fn lift_comment(&mut self, offset: usize) -> Pin {
        self.note_comment(offset, None)
    }

    /// Gives the comments in `text`, which now stands at `address`, their pins back.
    pub(super) fn land_comments<'t>(
        &mut self,
        address: u32,
        text: &str,
        pins: impl IntoIterator<Item = &'t Pin>,
    ) {
        for (pin, range) in pins.into_iter().zip(comments_in(text)) {
            self.moved_comments.put(*pin, Some(address + range.start as u32));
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
            Remark::Comment { pin, dropped, .. } => {
                Some(TrackedText { text: dropped.take()?, pins: vec![*pin] })
            }
            _ => None,
        });
        Ok(kept.collect())
    }
}
