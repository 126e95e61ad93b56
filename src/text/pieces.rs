//! The order of a text's pieces: a treap that finds a piece by offset, and an offset by address.

use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::ops::Range;

use super::recent::Recent;

/// The piece at this index is empty and stands for no piece, so that walks need no `Option`.
const NONE: usize = 0;

#[derive(Debug, Clone, Copy, Default)]
struct Piece {
    address: u32,
    len: u32,
    /// The bytes in this piece and all below it.
    total: u32,
    priority: u32,
    left: u32,
    right: u32,
    parent: u32,
}

/// A sequence of runs of addresses. Every operation takes logarithmic time.
#[derive(Debug, Clone)]
pub(super) struct Pieces {
    pieces: Vec<Piece>,
    root: usize,
    /// Pieces that were spliced out stay in here: their addresses are never asked for.
    by_address: BTreeMap<u32, u32>,
    recent: Recent,
}

impl Pieces {
    /// One run, of the addresses below `len`.
    pub(super) fn new(len: u32) -> Self {
        let (by_address, recent) = Default::default();
        let mut this = Self { pieces: vec![Piece::default()], root: NONE, by_address, recent };
        this.root = this.create(0..len);
        this
    }

    pub(super) fn len(&self) -> usize {
        self.total(self.root as u32) as usize
    }

    /// Where the byte with this address is now.
    #[inline]
    pub(super) fn offset_of(&self, address: u32) -> usize {
        let (first, start) = self.run_of(address);
        (start + (address - first)) as usize
    }

    /// The first address of the run that holds this one, and the offset at which the run starts.
    #[inline]
    pub(super) fn run_of(&self, address: u32) -> (u32, u32) {
        let holds = |&(index, _): &(u32, u32)| {
            let piece = &self.pieces[index as usize];
            address.wrapping_sub(piece.address) < piece.len
        };
        let (index, start) = self.recent.iter().find(holds).unwrap_or_else(|| self.climb(address));
        (self.pieces[index as usize].address, start)
    }

    /// The piece that holds an address, and the offset at which it starts.
    fn climb(&self, address: u32) -> (u32, u32) {
        let Some((_, &found)) = self.by_address.range(..=address).next_back() else {
            return (0, 0);
        };
        let (mut index, mut offset) = (found, self.total(self.pieces[found as usize].left));
        let mut is_in_text = true;
        while index as usize != self.root && index as usize != NONE {
            let above = self.pieces[index as usize].parent;
            let parent = &self.pieces[above as usize];
            if parent.right == index {
                offset += parent.total - self.total(index);
            }
            is_in_text &= parent.left == index || parent.right == index;
            index = above;
        }
        if is_in_text && index as usize == self.root {
            self.recent.note(found, offset);
        }
        (found, offset)
    }

    /// The run that holds the byte at `offset`, and the offset at which the run starts.
    #[inline]
    pub(super) fn run_at(&self, offset: usize) -> (Range<u32>, usize) {
        let holds = |&(index, start): &(u32, u32)| {
            offset.wrapping_sub(start as usize) < self.pieces[index as usize].len as usize
        };
        let found = self.recent.iter().find(holds).or_else(|| self.descend(offset));
        let Some((index, start)) = found else { return (0..0, offset) };
        let Piece { address, len, .. } = self.pieces[index as usize];
        (address..address + len, start as usize)
    }

    /// As [`climb`](Self::climb), for an offset.
    fn descend(&self, offset: usize) -> Option<(u32, u32)> {
        let (mut index, mut skipped) = (self.root, 0);
        while index != NONE {
            let piece = &self.pieces[index];
            let start = skipped + self.total(piece.left) as usize;
            if offset < start {
                index = piece.left as usize;
            } else if offset < start + piece.len as usize {
                self.recent.note(index as u32, start as u32);
                return Some((index as u32, start as u32));
            } else {
                (index, skipped) = (piece.right as usize, start + piece.len as usize);
            }
        }
        None
    }

    /// Puts a run in the place of the bytes at the offsets `range`.
    pub(super) fn splice(&mut self, range: Range<usize>, run: Range<u32>) {
        self.recent.after_splice(range.start as u32..range.end as u32, run.end - run.start);
        let (before, rest) = self.cut(self.root, range.start as u32);
        let after = if range.is_empty() { rest } else { self.cut(rest, range.len() as u32).1 };
        let new = self.create(run);
        let front = self.join(before, new);
        self.root = self.join(front, after);
    }

    fn total(&self, index: u32) -> u32 {
        self.pieces[index as usize].total
    }

    fn create(&mut self, run: Range<u32>) -> usize {
        if run.is_empty() {
            return NONE;
        }
        let (index, len) = (self.pieces.len(), run.end - run.start);
        let priority = foldhash::quality::FixedState::default().hash_one(index) as u32;
        self.pieces.push(Piece {
            address: run.start,
            len,
            total: len,
            priority,
            ..Piece::default()
        });
        self.by_address.insert(run.start, index as u32);
        index
    }

    fn link(&mut self, index: usize, left: usize, right: usize) -> usize {
        let below = self.pieces[left].total + self.pieces[right].total;
        self.pieces[left].parent = index as u32;
        self.pieces[right].parent = index as u32;
        let piece = &mut self.pieces[index];
        (piece.left, piece.right, piece.total) = (left as u32, right as u32, below + piece.len);
        index
    }

    /// Divides a tree into its first `offset` bytes and the rest.
    fn cut(&mut self, tree: usize, offset: u32) -> (usize, usize) {
        let (before, severed, after) = self.split(tree, offset);
        let severed = self.create(severed);
        (before, self.join(severed, after))
    }

    /// As `cut`, but the end of a piece that straddles `offset` is returned apart.
    fn split(&mut self, tree: usize, offset: u32) -> (usize, Range<u32>, usize) {
        if tree == NONE {
            return (NONE, 0..0, NONE);
        }
        let piece = self.pieces[tree];
        let (left, right, start) =
            (piece.left as usize, piece.right as usize, self.total(piece.left));
        if offset <= start {
            let (before, severed, after) = self.split(left, offset);
            (before, severed, self.link(tree, after, right))
        } else if offset >= start + piece.len {
            let (before, severed, after) = self.split(right, offset - start - piece.len);
            (self.link(tree, left, before), severed, after)
        } else {
            self.pieces[tree].len = offset - start;
            let severed = piece.address + (offset - start)..piece.address + piece.len;
            (self.link(tree, left, NONE), severed, right)
        }
    }

    fn join(&mut self, first: usize, second: usize) -> usize {
        let (a, b) = (self.pieces[first], self.pieces[second]);
        if first == NONE || second == NONE {
            first.max(second)
        } else if a.priority > b.priority {
            let right = self.join(a.right as usize, second);
            self.link(first, a.left as usize, right)
        } else {
            let left = self.join(first, b.left as usize);
            self.link(second, left, b.right as usize)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pieces_agree_with_a_plain_list_of_addresses() {
        let mut model: Vec<u32> = (0..200).collect();
        let (mut pieces, mut next) = (Pieces::new(200), 200);
        for step in 0..300_usize {
            let start = step * 7919 % (model.len() + 1);
            let range = start..(start + step % 4).min(model.len());
            let run = next..next + (step % 5) as u32;
            next = run.end;
            model.splice(range.clone(), run.clone());
            pieces.splice(range, run);

            assert_eq!(pieces.len(), model.len());
            for (offset, &address) in model.iter().enumerate() {
                let (run, start) = pieces.run_at(offset);
                assert_eq!(run.start + (offset - start) as u32, address);
                assert_eq!(pieces.offset_of(address), offset);
            }
        }
    }
}
