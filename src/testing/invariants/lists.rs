//! What must be true of each list that an edit changes, seen before and after.

use std::collections::HashMap;
use std::ops::Range;

use serde_json::Value;

use super::step::Step;
use crate::testing::language::Language;
use crate::testing::model::{Expected, items, patch, pointer, same, shapes};
use crate::testing::reading::{Item, Reading, Spot, blanked, inside};
use crate::testing::{Invariant, Violation};

/// One value in the old text and in the new.
pub(super) struct Pair<'a> {
    pub(super) old: Item<'a>,
    pub(super) new: Item<'a>,
    pub(super) is_written_shape_list: bool,
}

impl<'a> Step<'a> {
    pub(super) fn lists(&self, language: Language, forecast: &Expected) -> Result<(), Violation> {
        let pairs = match language {
            Language::Edits => self.changed_values(forecast),
            Language::Patch => Vec::from_iter(self.named_list(forecast)),
        };
        for pair in pairs {
            self.trailing_comma(&pair)?;
            self.comment_lines(&pair, language)?;
            if language == Language::Edits {
                self.kept_text(&pair)?;
            }
        }
        Ok(())
    }

    pub(super) fn pair_at(&self, path: &[String]) -> Option<Pair<'a>> {
        let [old, new] = [self.before, self.after].map(|reading| {
            Some((reading.root.at(path)?, reading.value.as_ref()?.pointer(&pointer(path))?))
        });
        Some(Pair { old: old?, new: new?, is_written_shape_list: false })
    }

    /// The list that an operation edits, if there is only one, and no other text takes its place.
    pub(super) fn named_list(&self, forecast: &Expected) -> Option<Pair<'a>> {
        let is_overwritten = self.edit.get("from").is_some() && !forecast.replaced.is_empty();
        let path = forecast.edited.first().filter(|_| !is_overwritten)?;
        self.pair_at(path).filter(|_| forecast.edited.iter().all(|other| other == path))
    }

    /// Every value whose text differs, as far down as it is certain which old one it was.
    fn changed_values(&self, forecast: &Expected) -> Vec<Pair<'a>> {
        let root = self.after.value.as_ref().filter(|_| forecast.result.is_ok());
        let written = forecast.written.iter().filter_map(|path| root?.pointer(&pointer(path)));
        let written = Vec::from_iter(written);
        let (mut found, mut open) = (Vec::new(), Vec::from_iter(root.and(self.pair_at(&[]))));
        while let Some(Pair { old, new, .. }) = open.pop() {
            if self.before.slice(&old.0.span) == self.after.slice(&new.0.span) {
                continue;
            }
            let is_written_shape_list = written.iter().any(|list| std::ptr::eq(*list, new.1));
            found.push(Pair { old, new, is_written_shape_list });
            let (olds, news) = (inside(old), inside(new));
            let keeps_places = !is_written_shape_list && olds.len() == news.len();
            open.extend(olds.iter().enumerate().filter_map(|(index, &old)| {
                let new = match &old.0.key {
                    Some(_) => news.iter().find(|new| new.0.key == old.0.key),
                    None => news.get(index).filter(|_| keeps_places),
                };
                Some(Pair { old, new: *new?, is_written_shape_list: false })
            }));
        }
        found
    }

    /// L8.
    fn trailing_comma(&self, Pair { old, new, .. }: &Pair<'_>) -> Result<(), Violation> {
        let has_comma = |reading: &Reading, list: &Spot| {
            let last_gap = list.items.last()?.span.end..list.span.end;
            Some(blanked(reading.slice(&last_gap).trim_end_matches([']', '}'])).0.contains(&b','))
        };
        let habits = has_comma(self.before, old.0).zip(has_comma(self.after, new.0));
        let holds = old.0.kind != new.0.kind || habits.is_none_or(|(was, is)| was == is);
        self.demand(Invariant::TrailingComma, holds, || {
            format!("the list is {}", self.after.slice(&new.0.span))
        })
    }

    /// W5, W7 and L1: other members, components, overrides and shapes keep their text.
    fn kept_text(&self, pair: &Pair<'_>) -> Result<(), Violation> {
        let keeps = |old: Item<'_>, new: Item<'_>| {
            let (was, is) = (self.before.slice(&old.0.span), self.after.slice(&new.0.span));
            self.demand(Invariant::KeptText, self.unpadded(was) == self.unpadded(is), || {
                format!("{was} is now {is}")
            })
        };
        if same(pair.old.1, pair.new.1) {
            return keeps(pair.old, pair.new);
        }
        let is_kept = |[(spot, value), _]: &[Item<'_>; 2]| match pair.is_written_shape_list {
            true => value.get("auto").is_none() && !self.before.breaks(spot.span.clone()),
            false => pair.old.0.items.len() != pair.new.0.items.len() && spot.key.is_none(),
        };
        pair.survivors().into_iter().filter(is_kept).try_for_each(|[old, new]| keeps(old, new))
    }

    /// An operation with a `from` moves that item alone.
    fn may_move(&self, item: &Spot) -> bool {
        let from = self.edit.get("from").map(patch::steps);
        from.is_none_or(|from| self.before.root.at(&from).is_some_and(|it| it.start == item.start))
    }

    /// L7.
    fn comment_lines(&self, pair: &Pair<'_>, language: Language) -> Result<(), Violation> {
        // An item that a patch moves may arrive beside a comment (L2). A shape gets a new line.
        let may_meet =
            language == Language::Patch && !self.inserts() && self.edit["op"] != "remove";
        let (before, after) = (self.before, self.after);
        let [old_comments, new_comments] =
            [(before, pair.old), (after, pair.new)].map(|(reading, list)| {
                let comments = reading.comments_in(list.0.span.clone()).iter();
                unique(comments.map(|range| (reading.slice(range), range)))
            });
        let apart = |reading: &Reading, comment: &Range<usize>, item: &Spot| {
            reading.breaks(comment.end.min(item.span.end)..comment.start.max(item.start))
        };
        for [old, new] in pair.survivors() {
            // In a vector, a comment belongs to a position and not to the number there.
            let is_coordinate = old.0.key.is_none() && old.1.is_number();
            let [ahead, behind] = gaps_around(pair.old.0, old.0);
            // So it does at the end of a line that has several items, once the last of them moves.
            let is_free = may_meet
                && self.may_move(old.0)
                && old.0.key.is_none()
                && ahead.start > pair.old.0.span.start
                && !before.breaks(ahead.start..old.0.span.end);
            let ends_line = blanked(before.slice(&behind)).0.iter().any(|it| b"\n\r".contains(it));
            let owned = before
                .comments_in(behind)
                .iter()
                .filter(|_| ends_line && !is_coordinate && !is_free);
            let owned = owned.filter(|it| !apart(before, it, old.0)).map(|it| before.slice(it));
            let met =
                gaps_around(pair.new.0, new.0).into_iter().flat_map(|gap| after.comments_in(gap));
            let met =
                met.filter(|it| !may_meet && !apart(after, it, new.0)).map(|it| after.slice(it));

            for comment in owned.chain(met) {
                let Some((was, is)) = old_comments.get(comment).zip(new_comments.get(comment))
                else {
                    continue;
                };
                let is_apart = apart(after, is, new.0);
                self.demand(
                    Invariant::CommentLines,
                    apart(before, was, old.0) == is_apart,
                    || {
                        let fate = if is_apart { "left" } else { "come to" };
                        format!("{comment} has {fate} the line of {}", after.slice(&new.0.span))
                    },
                )?;
            }
        }
        Ok(())
    }
}

impl<'a> Pair<'a> {
    /// The items that are surely the same ones: by key, or by a meaning that no other has.
    pub(super) fn survivors(&self) -> Vec<[Item<'a>; 2]> {
        let [old, new] = [self.old, self.new].map(|list| {
            unique(inside(list).into_iter().map(|(spot, value)| {
                let shape = self.is_written_shape_list.then(|| shapes::meaning(value)).flatten();
                let meaning = || spelling(shape.as_ref().unwrap_or(value));
                (spot.key.clone().ok_or_else(meaning), (spot, value))
            }))
        });
        let both = old.into_iter().filter_map(|(name, old)| Some([old, *new.get(&name)?]));
        let mut both = Vec::from_iter(both);
        both.sort_by_key(|[old, _]| old.0.start);
        both
    }
}

/// The entries whose key stands only once.
pub(super) fn unique<K: Eq + std::hash::Hash, V>(
    entries: impl Iterator<Item = (K, V)>,
) -> HashMap<K, V> {
    let mut found = HashMap::new();
    for (key, value) in entries {
        found.entry(key).and_modify(|first| *first = None).or_insert(Some(value));
    }
    found.into_iter().filter_map(|(key, value)| Some((key, value?))).collect()
}

pub(super) fn gaps_around(list: &Spot, item: &Spot) -> [Range<usize>; 2] {
    let index = list.items.partition_point(|other| other.start < item.start);
    let previous = list.items[..index].last().map_or(list.span.start, |previous| previous.span.end);
    let next = list.items.get(index + 1).map_or(list.span.end, |next| next.start);
    [previous..item.start, item.span.end..next]
}

/// A text that is the same for values that mean the same.
fn spelling(value: &Value) -> String {
    let inner = items(value).into_iter().map(|(step, item)| format!("{step:?}{}", spelling(item)));
    let mut inner = Vec::from_iter(inner);
    inner.sort();
    match (value, value.as_f64()) {
        (Value::Array(_), _) => format!("[{}]", inner.concat()),
        (Value::Object(_), _) => format!("{{{}}}", inner.concat()),
        (_, Some(number)) => (number + 0.0).to_string(),
        _ => value.to_string(),
    }
}
