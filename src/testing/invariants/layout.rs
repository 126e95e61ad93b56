//! What must be true of the new text's layout.

use serde_json::Value;

use super::step::Step;
use crate::testing::model::{Path, items, pointer, same, shapes};
use crate::testing::reading::Spot;
use crate::testing::{Invariant, Violation};

/// A value, and where it is.
type Item<'a> = (&'a Spot, &'a Value);

impl Step<'_> {
    /// L8.
    pub(super) fn line_endings(&self) -> Result<(), Violation> {
        let [before, after] = [self.before, self.after].map(|reading| {
            let pairs = reading.text.matches("\r\n").count();
            let alone = |end: char| reading.text.matches(end).count() > pairs;
            let kinds = [("LF", alone('\n')), ("CR", alone('\r')), ("CRLF", pairs > 0)];
            Vec::from_iter(kinds.into_iter().filter_map(|(name, is)| is.then_some(name)))
        });
        let holds = before.len() != 1 || after.is_empty() || after == before;
        self.demand(Invariant::LineEndings, holds, || format!("{before:?} has become {after:?}"))
    }

    /// W6.
    pub(super) fn one_shape_a_line(&self, written: &[Path]) -> Result<(), Violation> {
        for list in written.iter().filter_map(|path| self.after.root.at(path)) {
            let (after, text) = (self.after, self.after.slice(&list.span));
            let ends = [list.span.start].into_iter().chain(list.items.iter().map(|it| it.span.end));
            let starts = list.items.iter().map(|shape| shape.start).chain([list.span.end]);
            let holds = match list.items.as_slice() {
                [] => text == "[]" || text.contains('/'),
                shapes => {
                    shapes.iter().all(|shape| !after.breaks(shape.span.clone()))
                        && ends.zip(starts).all(|(end, start)| after.breaks(end..start))
                }
            };
            self.demand(Invariant::OneShapeALine, holds, || format!("the list is {text}"))?;
        }
        Ok(())
    }

    /// W5, W7 and L1: other members, components, overrides and shapes keep their text.
    pub(super) fn kept_text(&self, written: &[Path]) -> Result<(), Violation> {
        let (Some(old), Some(new)) = (&self.before.value, &self.after.value) else { return Ok(()) };
        let lists = written.iter().filter_map(|path| new.pointer(&pointer(path)));
        self.keeps((&self.before.root, old), (&self.after.root, new), &Vec::from_iter(lists))
    }

    fn keeps(&self, old: Item<'_>, new: Item<'_>, written: &[&Value]) -> Result<(), Violation> {
        let (was, is) = (self.before.slice(&old.0.span), self.after.slice(&new.0.span));
        if was == is || same(old.1, new.1) {
            return self.demand(Invariant::KeptText, was == is, || format!("{was} is now {is}"));
        }
        let (olds, news) = (inside(old), inside(new));
        if written.iter().any(|list| std::ptr::eq(*list, new.1)) {
            let keepable = |(spot, shape): Item<'_>| {
                shape.get("auto").is_none() && !self.before.breaks(spot.span.clone())
            };
            self.survivors_keep(&olds, &news, keepable, shapes::meaning)
        } else if old.1.is_array() && olds.len() != news.len() {
            self.survivors_keep(&olds, &news, |_| true, |value| Some(value.clone()))
        } else {
            olds.iter().enumerate().try_for_each(|(index, old)| {
                let new = match &old.0.key {
                    Some(_) => news.iter().find(|new| new.0.key == old.0.key),
                    None => news.get(index),
                };
                new.map_or(Ok(()), |new| self.keeps(*old, *new, written))
            })
        }
    }

    /// An element that stood once, and whose meaning is still in the list, is there with its text.
    fn survivors_keep(
        &self,
        olds: &[Item<'_>],
        news: &[Item<'_>],
        keepable: impl Fn(Item<'_>) -> bool,
        meaning: impl Fn(&Value) -> Option<Value>,
    ) -> Result<(), Violation> {
        let [old_meanings, new_meanings] =
            [olds, news].map(|list| Vec::from_iter(list.iter().map(|item| meaning(item.1))));
        let texts: std::collections::HashSet<&str> =
            news.iter().map(|new| self.after.slice(&new.0.span)).collect();
        for (old, meant) in olds.iter().zip(&old_meanings).filter(|(old, _)| keepable(**old)) {
            let was = self.before.slice(&old.0.span);
            let holds = texts.contains(was)
                || !new_meanings.contains(meant)
                || old_meanings.iter().filter(|other| *other == meant).count() > 1;
            self.demand(Invariant::KeptText, holds, || format!("{was} has lost its text"))?;
        }
        Ok(())
    }
}

fn inside((spot, value): Item<'_>) -> Vec<Item<'_>> {
    spot.items.iter().zip(items(value).into_iter().map(|(_, item)| item)).collect()
}
