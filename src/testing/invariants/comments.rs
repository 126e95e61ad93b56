//! L7: what may become of a comment.

use std::collections::HashMap;
use std::ops::Range;

use super::step::Step;
use crate::Changes;
use crate::testing::case::Language;
use crate::testing::model::{Forecast, Path, below};
use crate::testing::reading::{Reading, Spot};
use crate::testing::{Invariant, Violation};

pub(super) fn dropped(changes: &Changes) -> impl Iterator<Item = String> {
    changes.dropped_comments().iter().map(|comment| comment.text().to_owned())
}

impl Step<'_> {
    /// The old comments are the new ones and the reported ones. Only a copy makes more.
    pub(super) fn comments_are_accounted_for(&self) -> Result<(), Violation> {
        let mut balance = HashMap::<&str, isize>::new();
        for (reading, weight) in [(self.before, 1), (self.after, -1)] {
            for comment in &reading.comments {
                *balance.entry(reading.slice(comment)).or_default() += weight;
            }
        }
        for comment in self.changes.dropped_comments() {
            let range = comment.offset()..comment.offset() + comment.text().len();
            let was_there = self.before.comments.contains(&range)
                && self.before.slice(&range) == comment.text();
            self.demand(Invariant::Comments, was_there, || format!("{comment:?} was never there"))?;
            *balance.entry(comment.text()).or_default() -= 1;
        }
        let may_copy = self.edit["op"] == "copy" || self.edit.is_null();
        let wrong =
            balance.into_iter().filter(|(_, lost)| *lost > 0 || *lost < 0 && !may_copy).min();
        wrong.map_or(Ok(()), |(comment, lost)| {
            let fate = if lost > 0 { "is gone, unreported" } else { "is there once too often" };
            self.demand(Invariant::Comments, false, || format!("the comment {comment} {fate}"))
        })
    }

    /// An item that arrives on a line may meet its comments (L2), so edits that move items are not
    /// judged, but for shapes, which each get a line.
    pub(super) fn comments_keep_their_lines(
        &self,
        language: Language,
        forecast: &Forecast,
    ) -> Result<(), Violation> {
        let only_inserts = self.edit["op"] == "add" && forecast.replaced.is_empty();
        if self.changes.is_empty()
            || language == Language::Patch && !(only_inserts || self.edit["op"] == "remove")
        {
            return Ok(());
        }
        let [before, after] = [self.before, self.after].map(Landmarks::of);
        for (comment, item) in &after.neighbours {
            let earlier = |mark: &Landmark<'_>| after.unique(mark).and(before.unique(mark));
            let Some((a, b)) = earlier(comment).zip(earlier(item)) else { continue };
            let were_apart = self.before.breaks(a.end.min(b.end)..a.start.max(b.start));
            self.demand(Invariant::CommentLines, !were_apart, || {
                format!("the comment {} has come to the line of {}", comment.1, item.1)
            })?;
        }
        Ok(())
    }
}

/// What tells a comment or an item in two texts: the keys that lead to an item's list (indexes
/// shift), and its own text.
type Landmark<'a> = (Option<Path>, &'a str);

struct Landmarks<'a> {
    reading: &'a Reading,
    /// `None` for one that stands more than once.
    places: HashMap<Landmark<'a>, Option<Range<usize>>>,
    /// Each comment with the items of its list that are next to it on its line.
    neighbours: Vec<(Landmark<'a>, Landmark<'a>)>,
}

impl<'a> Landmarks<'a> {
    fn of(reading: &'a Reading) -> Self {
        let mut this = Self { reading, places: HashMap::new(), neighbours: Vec::new() };
        reading.comments.iter().for_each(|comment| this.note(None, comment.clone()));
        this.walk(&reading.root, &[]);
        this
    }

    fn note(&mut self, list: Option<Path>, range: Range<usize>) {
        let landmark = (list, self.reading.slice(&range));
        self.places.entry(landmark).and_modify(|place| *place = None).or_insert(Some(range));
    }

    fn unique(&self, landmark: &Landmark<'_>) -> Option<Range<usize>> {
        self.places.get(landmark)?.clone()
    }

    fn walk(&mut self, list: &Spot, path: &[String]) {
        let (reading, mut gap_start) = (self.reading, list.span.start);
        for (index, item) in list.items.iter().enumerate() {
            let range = item.start..item.span.end;
            let gap_end = list.items.get(index + 1).map_or(list.span.end, |next| next.start);
            let ahead = reading.comments_in(gap_start..range.start).iter();
            let ahead = ahead.filter(|comment| !reading.breaks(comment.end..range.start));
            let behind = reading.comments_in(range.end..gap_end).iter();
            let behind = behind.filter(|comment| !reading.breaks(range.end..comment.start));
            self.neighbours.extend(ahead.chain(behind).map(|comment| {
                ((None, reading.slice(comment)), (Some(path.to_vec()), reading.slice(&range)))
            }));
            gap_start = range.end;
            self.note(Some(path.to_vec()), range);
            // A changed shape can take the very field that one which is gone had.
            if path.last().is_none_or(|key| key != "shapes") {
                self.walk(item, &below(path, item.key.as_deref().unwrap_or_default()));
            }
        }
    }
}
