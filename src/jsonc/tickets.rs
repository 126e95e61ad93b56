//! Follows a comment from one place to the next, so that one that is moved and then dropped is
//! still reported where it first stood.

use foldhash::HashMap;

use super::Document;
use super::list::Passage;
use super::transaction::{Remark, Ticket};
use crate::syntax::tokens;
use crate::text::Buffer;

#[derive(Debug, Clone, Default)]
pub(super) struct Tickets {
    issued: usize,
    /// The comments that were written again, by their new addresses.
    moved: HashMap<u32, Ticket>,
}

impl Tickets {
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
    fn note_comment(&mut self, offset: usize, dropped: Option<String>) -> Ticket {
        let (address, tickets) = (self.source.buffer.address_at(offset), &mut self.tickets);
        tickets.issued += 1;
        let ticket = tickets.moved.remove(&address).unwrap_or(Ticket(tickets.issued));
        self.journal.note(Remark::Comment { ticket, offset, dropped });
        ticket
    }

    /// Reports a comment that is about to be deleted.
    pub(super) fn drop_comment(&mut self, offset: usize, text: &str) {
        self.note_comment(offset, Some(text.to_owned()));
    }

    /// Notes a comment that is about to be taken out, to be written again.
    pub(super) fn lift_comment(&mut self, offset: usize) -> Ticket {
        self.note_comment(offset, None)
    }

    /// Gives the comments in `text`, which now stands at `address`, their tickets back.
    pub(super) fn land_comments<'t>(
        &mut self,
        address: u32,
        text: &str,
        tickets: impl IntoIterator<Item = &'t Ticket>,
    ) {
        let comments = tokens(text).filter(|(kind, _)| kind.is_comment());
        for (ticket, (_, range)) in tickets.into_iter().zip(comments) {
            self.tickets.moved.insert(address + range.start as u32, *ticket);
        }
    }

    /// Runs `work`, and returns the comments that it dropped in place of reporting them.
    pub(super) fn salvage<E>(
        &mut self,
        work: impl FnOnce(&mut Self) -> Result<(), E>,
    ) -> Result<Vec<Passage>, E> {
        let first_step = self.journal.len();
        work(self)?;
        let salvaged = self.journal.notes_from(first_step).filter_map(|remark| match remark {
            Remark::Comment { ticket, dropped, .. } => {
                Some(Passage { text: dropped.take()?, tickets: vec![*ticket] })
            }
            Remark::Warning(_) => None,
        });
        Ok(salvaged.collect())
    }
}
