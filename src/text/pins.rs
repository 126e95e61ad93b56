//! Pins that stay with their bytes while the text around them changes.
//!
//! They have a piece table of their own, so they outlast a buffer that is started afresh. While
//! there is no pin, a splice costs nothing here.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use foldhash::HashMap;

use super::MAX_BYTES;
use super::pieces::Pieces;

/// The piece table starts afresh once its splices outnumber the pins by this many.
const SPLICES_ALLOWED: usize = 4096;

/// No two texts give out the same one, so another's pin finds nothing.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Pin(u64);

#[derive(Debug, Clone, Default)]
pub(crate) struct Pins {
    table: Option<Box<Table>>,
    /// How to take back what happened since the outermost open transaction began.
    undo: Vec<Undo>,
    /// Where in `undo` each open transaction began.
    open: Vec<usize>,
}

#[derive(Debug, Clone)]
enum Undo {
    Splice(Range<usize>, usize),
    Put(Pin, Option<usize>),
}

impl Pins {
    pub(crate) fn is_empty(&self) -> bool {
        self.table.as_ref().is_none_or(|table| table.addresses.is_empty())
    }

    /// The pin on the byte at `offset`, which gets one if it has none.
    pub(crate) fn pin(&mut self, offset: usize) -> Pin {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        self.within(offset..offset + 1).pop().map(|(pin, _)| pin).unwrap_or_else(|| {
            let pin = Pin(NEXT.fetch_add(1, Ordering::Relaxed));
            self.put(pin, Some(offset));
            pin
        })
    }

    /// Where a pin's byte is now, unless it is gone.
    pub(crate) fn offset_of(&self, pin: Pin) -> Option<usize> {
        let table = self.table.as_ref()?;
        Some(table.pieces.offset_of(*table.addresses.get(&pin)?))
    }

    /// The pins in a range, in order, each with its offset.
    pub(crate) fn within(&self, range: Range<usize>) -> Vec<(Pin, usize)> {
        self.table.as_ref().map_or(Vec::new(), |table| table.within(range))
    }

    /// Moves a pin to a byte that has none, or takes it away.
    pub(crate) fn put(&mut self, pin: Pin, offset: Option<usize>) {
        self.remember(Undo::Put(pin, self.offset_of(pin)));
        self.table.get_or_insert_with(|| Box::new(Table::new())).put(pin, offset);
    }

    /// Takes away the pins in a range.
    pub(crate) fn clear(&mut self, range: Range<usize>) {
        self.within(range).into_iter().for_each(|(pin, _)| self.put(pin, None));
    }

    /// Follows a splice that put `len` bytes in the place of `range`.
    pub(crate) fn splice(&mut self, range: Range<usize>, len: usize) {
        self.clear(range.clone());
        if let Some(table) = &mut self.table {
            table.splice(range.clone(), len);
            self.remember(Undo::Splice(range.start..range.start + len, range.len()));
        }
    }

    pub(crate) fn begin(&mut self) {
        self.open.push(self.undo.len());
    }

    /// Closes the latest transaction. Unless it is kept, every pin is as it was before it.
    pub(crate) fn end(&mut self, is_kept: bool) {
        let start = self.open.pop().unwrap_or(0);
        if let Some(table) = self.table.as_mut().filter(|_| !is_kept) {
            for step in self.undo.drain(start..).rev() {
                match step {
                    Undo::Splice(range, len) => table.splice(range, len),
                    Undo::Put(pin, offset) => table.put(pin, offset),
                }
            }
        }
        if self.open.is_empty() {
            self.undo.clear();
        }
    }

    fn remember(&mut self, step: Undo) {
        if !self.open.is_empty() {
            self.undo.push(step);
        }
    }
}

#[derive(Debug, Clone)]
struct Table {
    /// Starts out as long as the largest text, so that it need not know this one's length.
    pieces: Pieces,
    next_address: u32,
    splices: usize,
    addresses: HashMap<Pin, u32>,
    by_address: BTreeMap<u32, Pin>,
}

impl Table {
    fn new() -> Self {
        let (next_address, (splices, addresses, by_address)) =
            (MAX_BYTES as u32, Default::default());
        Self { pieces: Pieces::new(next_address), next_address, splices, addresses, by_address }
    }

    fn within(&self, mut range: Range<usize>) -> Vec<(Pin, usize)> {
        let mut found = Vec::new();
        while !range.is_empty() {
            let (run, start) = self.pieces.run_at(range.start);
            let end = range.end.min(start + run.len());
            let [first, after] = [range.start, end].map(|at| run.start + (at - start) as u32);
            let offset = |address: u32| start + (address - run.start) as usize;
            found.extend(self.by_address.range(first..after).map(|(&at, &it)| (it, offset(at))));
            range.start = end.max(range.start + 1);
        }
        found
    }

    fn put(&mut self, pin: Pin, offset: Option<usize>) {
        if let Some(address) = self.addresses.remove(&pin) {
            self.by_address.remove(&address);
        }
        if let Some(offset) = offset {
            let (run, start) = self.pieces.run_at(offset);
            let address = run.start + (offset - start) as u32;
            self.addresses.insert(pin, address);
            self.by_address.insert(address, pin);
        }
    }

    /// There is no pin in `range`.
    fn splice(&mut self, range: Range<usize>, len: usize) {
        let is_full = self.next_address.checked_add(len as u32).is_none();
        if is_full || self.splices > SPLICES_ALLOWED + self.addresses.len() {
            let old = std::mem::replace(self, Self::new());
            for (address, pin) in old.by_address {
                self.put(pin, Some(old.pieces.offset_of(address)));
            }
        }
        let run = self.next_address..self.next_address + len as u32;
        (self.next_address, self.splices) = (run.end, self.splices + 1);
        self.pieces.splice(range, run);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The model is the text itself, as the pin on each byte.
    #[test]
    fn pins_stay_with_their_bytes_through_splices_and_refusals() {
        let mut random = fastrand::Rng::with_seed(16);
        let (mut pins, mut model) = (Pins::default(), vec![None; 60]);
        let (mut given, mut open) = (Vec::new(), Vec::new());
        for _ in 0..8 * SPLICES_ALLOWED {
            let at = random.usize(..model.len());
            match random.u8(..10) {
                0 | 1 => {
                    let pin = pins.pin(at);
                    assert_eq!(*model[at].get_or_insert(pin), pin);
                    given.push(pin);
                }
                2 if open.len() < 3 => {
                    pins.begin();
                    open.push(model.clone());
                }
                2 | 3 => {
                    if let Some(before) = open.pop() {
                        let is_kept = random.bool();
                        pins.end(is_kept);
                        model = if is_kept { model } else { before };
                    }
                }
                _ => {
                    let range = at..(at + random.usize(..4)).min(model.len());
                    let len = if model.len() < 60 { random.usize(1..6) } else { random.usize(..2) };
                    pins.splice(range.clone(), len);
                    model.splice(range, vec![None; len]);
                }
            }
            let marked = model.iter().enumerate().filter_map(|(at, it)| Some(((*it)?, at)));
            assert_eq!(pins.within(0..model.len()), marked.collect::<Vec<_>>());
            for &pin in given.iter().rev().take(8) {
                let wanted = model.iter().position(|it| *it == Some(pin));
                assert_eq!(pins.offset_of(pin), wanted);
            }
        }
    }
}
