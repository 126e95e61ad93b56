//! The pieces of a text that were looked up last. An edit reads the same few again and again.
//!
//! Remembering them saves about a fifth of a save of many edits.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};

const SLOTS: usize = 8;

/// Each slot has a piece's index and the offset at which it starts, or zeros. Threads may read one
/// text at once, and a slot is true whichever of them wrote it.
#[derive(Debug, Default)]
pub(super) struct Recent {
    slots: [AtomicU64; SLOTS],
    latest: AtomicUsize,
}

impl Clone for Recent {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Recent {
    /// Indexes and offsets, the latest first.
    #[inline]
    pub(super) fn iter(&self) -> impl Iterator<Item = (u32, u32)> {
        let latest = self.latest.load(Relaxed);
        (0..SLOTS).map(move |age| unpack(self.slots[(latest + age) % SLOTS].load(Relaxed)))
    }

    pub(super) fn note(&self, index: u32, start: u32) {
        let latest = (self.latest.load(Relaxed) + SLOTS - 1) % SLOTS;
        self.slots[latest].store(pack(index, start), Relaxed);
        self.latest.store(latest, Relaxed);
    }

    /// Follows a splice that puts `len` bytes in the place of those at the offsets `old`.
    pub(super) fn after_splice(&mut self, old: Range<u32>, len: u32) {
        for slot in self.slots.iter_mut().map(AtomicU64::get_mut) {
            let (index, start) = unpack(*slot);
            if start >= old.end && *slot != 0 {
                *slot = pack(index, start - old.end + old.start + len);
            } else if start >= old.start {
                *slot = 0;
            }
        }
    }
}

fn pack(index: u32, start: u32) -> u64 {
    u64::from(index) << 32 | u64::from(start)
}

#[inline]
fn unpack(slot: u64) -> (u32, u32) {
    ((slot >> 32) as u32, slot as u32)
}
