//! A list that keeps its spare room where it was last changed.
//!
//! A script tends to work through a long array in order. With a `Vec`, each of its removals would
//! move the whole rest of the array.

use std::ops::{Index, Range};

#[derive(Debug, Clone)]
pub(super) struct GapBuffer<T> {
    slots: Vec<T>,
    /// The slots that hold no item.
    gap: Range<usize>,
}

impl<T: Copy> GapBuffer<T> {
    pub(super) fn new(items: Vec<T>) -> Self {
        Self { gap: items.len()..items.len(), slots: items }
    }

    pub(super) fn len(&self) -> usize {
        self.slots.len() - self.gap.len()
    }

    fn slot(&self, index: usize) -> usize {
        if index < self.gap.start { index } else { index + self.gap.len() }
    }

    /// Puts `new` in the place of the items at the indexes `old`.
    pub(super) fn splice(&mut self, old: Range<usize>, new: &[T]) {
        if let ([only], 1) = (new, old.len()) {
            let slot = self.slot(old.start);
            return self.slots[slot] = *only;
        }
        let Range { start, end } = self.gap;
        let resumes = old.end + self.gap.len();
        match old.end < start {
            true => self.slots.copy_within(old.end..start, resumes),
            false => self.slots.copy_within(end..resumes, start),
        }
        self.gap = old.start..resumes;
        if new.len() > self.gap.len() {
            let room = new.len() + self.slots.len() / 8;
            self.slots.splice(resumes..resumes, std::iter::repeat_n(new[0], room));
            self.gap.end += room;
        }
        self.gap.start += new.len();
        self.slots[old.start..self.gap.start].copy_from_slice(new);
    }
}

impl<T: Copy> Index<usize> for GapBuffer<T> {
    type Output = T;

    #[inline]
    fn index(&self, index: usize) -> &T {
        &self.slots[self.slot(index)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_a_vec() {
        let mut model: Vec<usize> = (0..20).collect();
        let mut list = GapBuffer::new(model.clone());
        for step in 0..500 {
            let start = step * 7919 % (model.len() + 1);
            let old = start..(start + step % 3).min(model.len());
            let new: Vec<usize> = (0..step % 4).map(|n| 100 * step + n).collect();
            list.splice(old.clone(), &new);
            model.splice(old, new);
            assert_eq!((0..list.len()).map(|index| list[index]).collect::<Vec<_>>(), model);
        }
    }
}
