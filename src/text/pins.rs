//! Pins that stay with their bytes while the text around them changes.
//!
//! A pin is a name for an address of the [`Buffer`]. So a splice costs only the pins on the bytes that it
//! takes out.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use foldhash::HashMap;

use super::Buffer;

/// No two texts give out the same one, so another's pin finds nothing.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Pin(u64);

impl Pin {
    pub(crate) fn new() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// A byte has at most one pin.
#[derive(Debug, Clone, Default)]
pub(crate) struct Pins {
    addresses: HashMap<Pin, u32>,
    by_address: BTreeMap<u32, Pin>,
}

impl Pins {
    pub(crate) fn is_empty(&self) -> bool {
        self.addresses.is_empty()
    }

    pub(crate) fn at(&self, address: u32) -> Option<Pin> {
        self.by_address.get(&address).copied()
    }

    pub(crate) fn address_of(&self, pin: Pin) -> Option<u32> {
        self.addresses.get(&pin).copied()
    }

    /// The pins at some offsets of the text, in order, each with its offset.
    pub(crate) fn within(&self, buffer: &Buffer, range: Range<usize>) -> Vec<(Pin, usize)> {
        let runs = buffer.runs(if self.is_empty() { 0..0 } else { range });
        let pins = runs.flat_map(|(run, start)| {
            let first = run.start;
            self.by_address.range(run).map(move |(at, pin)| (*pin, start + (at - first) as usize))
        });
        pins.collect()
    }

    /// Moves a pin to a byte that has none, or takes it away. Returns where it was.
    pub(crate) fn put(&mut self, pin: Pin, address: Option<u32>) -> Option<u32> {
        let old = self.addresses.remove(&pin).inspect(|old| _ = self.by_address.remove(old));
        if let Some(address) = address {
            self.addresses.insert(pin, address);
            self.by_address.insert(address, pin);
        }
        old
    }

    /// Follows the text from `old` into a new buffer, in which addresses are offsets. `shift` moves the
    /// offsets, if the text is not the same.
    pub(crate) fn readdress(&mut self, old: &Buffer, shift: impl FnOnce(&mut [usize])) {
        let pins = std::mem::take(self).addresses.into_iter();
        let (pins, mut offsets): (Vec<_>, Vec<_>) =
            pins.map(|(pin, at)| (pin, old.offset_of(at))).unzip();
        shift(&mut offsets);
        for (pin, offset) in pins.into_iter().zip(offsets) {
            self.put(pin, Some(offset as u32));
        }
    }
}
