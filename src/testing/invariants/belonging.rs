//! Whose a comment is, stated a second time: an item's own stay with it, and a banner in its place.

use std::ops::Range;

use serde_json::Value;

use super::lists::{Pair, gaps_around, unique};
use super::step::Step;
use crate::testing::language::Language;
use crate::testing::model::{Expected, patch, records};
use crate::testing::reading::{Item, Reading, Spot, blanked, inside, lines};
use crate::testing::{Invariant, Violation};

/// The keys that tell an object from its neighbours, the most telling first.
const NAMING_KEYS: [&str; 4] = ["id", "name", "path", "$type"];

impl<'a> Step<'a> {
    /// Returns how many items took a comment past another item, and changed as well.
    pub(super) fn comments_belong(
        &self,
        language: Language,
        forecast: &Expected,
    ) -> Result<usize, Violation> {
        let top = match language {
            Language::Patch => self.named_list(forecast),
            Language::Edits => self.pair_at(&[]),
        };
        if language == Language::Patch && self.edit["op"] == "move" {
            self.comments_move_along()?;
        }
        let (mut open, mut followed) = (Vec::from_iter(top), 0);
        while let Some(pair) = open.pop() {
            let [was, is] = [(self.before, pair.old.0), (self.after, pair.new.0)]
                .map(|(reading, list)| reading.slice(&list.span));
            if was == is || pair.old.0.kind != pair.new.0.kind {
                continue;
            }
            let survivors = same_items(&pair);
            followed += self.own_comments_stay(&pair, &survivors)?;
            self.banners_stay(&pair)?;
            // A shape that spanned lines is written anew, with its comments above it.
            for [old, new] in survivors.into_iter().filter(|_| !pair.is_written_shape_list) {
                let is_written_shape_list = language == Language::Edits
                    && !records::takes(self.edit)
                    && old.0.key.as_deref() == Some("shapes");
                open.push(Pair { old, new, is_written_shape_list });
            }
        }
        Ok(followed)
    }

    /// A value that a patch moves has its own comments in its new place.
    fn comments_move_along(&self) -> Result<(), Violation> {
        let beside = |reading: &'a Reading, key| {
            let path = patch::steps(&self.edit[key]);
            let list = reading.root.at(path.split_last()?.1)?;
            let item = list.at(&path[path.len() - 1..]).or(list.items.last())?;
            Some(Beside::of(reading, list, item))
        };
        let Some((was, is)) = beside(self.before, "from").zip(beside(self.after, "path")) else {
            return Ok(());
        };
        let leading = was.leading.iter().filter(|it| !is.before.contains(it));
        let left = leading.chain(was.trailing.iter().filter(|it| !is.line_end.contains(it))).next();
        self.demand(Invariant::OwnComments, left.is_none(), || format!("{left:?} is left behind"))
    }

    fn own_comments_stay(
        &self,
        pair: &Pair<'_>,
        survivors: &[[Item<'_>; 2]],
    ) -> Result<usize, Violation> {
        let (before, after) = (self.before, self.after);
        let comments = before.comments_in(pair.old.0.span.clone()).iter();
        let certain = unique(comments.map(|comment| (before.slice(comment), ())));
        let trailing = inside(pair.new).into_iter().flat_map(|new| {
            let comments = Beside::of(after, pair.new.0, new.0).trailing;
            comments.into_iter().map(move |comment| (comment, new))
        });
        let (trailing, mut followed) = (unique(trailing), 0);

        for old in inside(pair.old) {
            let was = Beside::of(before, pair.old.0, old.0);
            let own = was.leading.iter().chain(&was.trailing);
            let own = Vec::from_iter(own.filter(|comment| certain.contains_key(*comment)));
            let place = survivors.iter().position(|[it, _]| it.0.start == old.0.start);
            let Some(place) = place else {
                for (comment, new) in own.iter().filter_map(|it| Some((it, trailing.get(*it)?))) {
                    let is_other = survivors.iter().any(|[_, it]| it.0.start == new.0.start)
                        || name(old.1, "id").zip(name(new.1, "id")).is_some_and(|(a, b)| a != b);
                    self.demand(Invariant::OwnComments, !is_other, || {
                        format!("{comment} has passed to {}", after.slice(&new.0.span))
                    })?;
                }
                continue;
            };
            let new = survivors[place][1];
            let is = Beside::of(after, pair.new.0, new.0);
            for comment in &own {
                let now = if was.leading.contains(comment) { &is.before } else { &is.line_end };
                self.demand(Invariant::OwnComments, now.contains(comment), || {
                    format!("{comment} has not stayed with {}", after.slice(&new.0.span))
                })?;
            }
            let has_passed = survivors
                .iter()
                .any(|[was, is]| (was.0.start < old.0.start) != (is.0.start < new.0.start));
            followed += usize::from(has_passed && !own.is_empty() && old.1 != new.1);
        }
        Ok(followed)
    }

    /// A list's banners keep their order, and one that heads a replaced list goes on heading it.
    fn banners_stay(&self, pair: &Pair<'_>) -> Result<(), Violation> {
        let [old, new] = [(self.before, pair.old.0), (self.after, pair.new.0)].map(banners);
        let mut later = new.iter();
        let stays = |(banner, gap): &&(&str, usize)| {
            let may_sink = *gap > 0 || self.edit["op"] != "replace";
            later.any(|(it, now)| it == banner && (may_sink || *now == 0))
        };
        let stayed = old.iter().take_while(stays).count();
        self.demand(Invariant::OwnComments, stayed == old.len(), || {
            format!("the banner {} has left its place", old[stayed].0)
        })
    }
}

/// The items that are surely the same ones: by key, by identity, or by a meaning that no other has.
fn same_items<'a>(pair: &Pair<'a>) -> Vec<[Item<'a>; 2]> {
    let (olds, news) = (inside(pair.old), inside(pair.new));
    let is_vector = olds.len() == news.len()
        && olds.iter().chain(&news).all(|(spot, value)| spot.key.is_none() && value.is_number());
    let mut found = if is_vector { Vec::new() } else { pair.survivors() };
    for old in olds.iter().filter(|(spot, _)| spot.key.is_none()) {
        let Some(key) = best_key(old.1) else { continue };
        let same_named = |items: &[Item<'a>]| {
            Vec::from_iter(items.iter().filter(|it| name(it.1, key) == name(old.1, key)).copied())
        };
        if let ([_], [new]) = (&same_named(&olds)[..], &same_named(&news)[..])
            && best_key(new.1) == Some(key)
            && name(old.1, key).is_some()
        {
            found.push([*old, *new]);
        }
    }
    found.sort_by_key(|[old, _]| old.0.start);
    found.dedup_by_key(|[old, _]| old.0.start);
    found
}

fn best_key(value: &Value) -> Option<&'static str> {
    NAMING_KEYS.into_iter().find(|key| value.get(key).is_some())
}

fn name(value: &Value, key: &str) -> Option<String> {
    let text = value[key].as_str()?;
    Some(if key == "id" { text.to_lowercase() } else { text.to_owned() })
}

/// The comments beside an item.
struct Beside<'a> {
    /// Those directly above it, and ahead of it on its line.
    before: Vec<&'a str>,
    /// Those of them that are surely about it alone.
    leading: Vec<&'a str>,
    /// Those that end the line on which it ends.
    line_end: Vec<&'a str>,
    /// Those of them that start on that line, if no other item ends there.
    trailing: Vec<&'a str>,
}

impl<'a> Beside<'a> {
    fn of(reading: &'a Reading, list: &Spot, item: &Spot) -> Self {
        let [ahead, behind] = gaps_around(list, item);
        let is_first = ahead.start == list.span.start;
        let ends_alone = is_first || reading.breaks(ahead.start..item.span.end);
        let mut ahead = GapLine::all(reading, ahead).into_iter().skip(1).rev();
        let own_line = ahead.next().map(|line| line.after_comma);
        let above = ahead.take_while(|line| {
            !line.comments.is_empty() && !line.has_comma && !line.comments.iter().any(is_banner)
        });
        let (own_line, above) =
            (own_line.unwrap_or_default(), Vec::from_iter(above.map(|it| it.comments)));
        let sure = above.iter().take_while(|line| !line.iter().any(may_be_heading_or_code));
        let leading = own_line.iter().chain(sure.flatten()).copied().collect();
        let before = [own_line, above.concat()].concat();
        let on_its_line = reading.comments_in(behind.clone()).iter();
        let on_its_line = on_its_line.filter(|it| !reading.breaks(item.span.end..it.start)).count();
        let behind = GapLine::all(reading, behind);
        let line_end = if behind.len() > 1 { behind[0].comments.clone() } else { Vec::new() };
        let trailing = line_end.iter().copied().take(on_its_line).filter(|_| ends_alone).collect();
        Self { before, leading, line_end, trailing }
    }
}

/// One line between two items. A line break inside a comment ends none.
struct GapLine<'a> {
    comments: Vec<&'a str>,
    after_comma: Vec<&'a str>,
    has_comma: bool,
}

impl<'a> GapLine<'a> {
    fn all(reading: &'a Reading, gap: Range<usize>) -> Vec<Self> {
        let bare = String::from_utf8(blanked(reading.slice(&gap)).0).unwrap_or_default();
        let comments = |Range { start, end }: Range<usize>| {
            let found = reading.comments_in(gap.start + start..gap.start + end);
            found.iter().map(|comment| reading.slice(comment)).collect()
        };
        let line = |line: Range<usize>| {
            let comma = bare[line.clone()].find(',');
            Self {
                after_comma: comments(line.start + comma.unwrap_or(0)..line.end),
                comments: comments(line),
                has_comma: comma.is_some(),
            }
        };
        lines(&bare).map(line).collect()
    }
}

/// Such a line need not be about the item below it, and nor need those above it.
fn may_be_heading_or_code(comment: &&str) -> bool {
    let words = comment[2..].trim_end_matches("*/").trim();
    let is_title = words.split(' ').count() < 5 && !words.ends_with('.');
    words.contains(['"', '[', ']', '{', '}'])
        && (words.contains("\":") || !words.starts_with(char::is_alphabetic))
        || words.ends_with(':')
        || (is_title && words.starts_with(|c: char| c.is_alphabetic() && !c.is_lowercase()))
}

fn is_banner(comment: &&str) -> bool {
    let words = comment.strip_prefix("/*").and_then(|it| it.strip_suffix("*/"));
    let words = words.unwrap_or(&comment[2..]).trim();
    "-=*#/~_+─━═".chars().any(|sign| {
        let rule = String::from_iter([sign; 3]);
        words.starts_with(&rule)
            || words.ends_with(&rule)
            || words.contains(&format!("{rule}{sign}"))
    })
}

/// The banners between a list's items, each with the index of the item below it.
fn banners<'a>((reading, list): (&'a Reading, &Spot)) -> Vec<(&'a str, usize)> {
    let of_gap = |(index, gap)| {
        let mut lines = GapLine::all(reading, gap);
        lines.pop();
        let own = lines.into_iter().skip(1).filter(|line| !line.has_comma);
        own.flat_map(|line| line.comments).filter(is_banner).map(move |banner| (banner, index))
    };
    list.gaps().enumerate().flat_map(of_gap).collect()
}
