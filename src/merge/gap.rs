//! Merges what stands between two values: a comma or a colon, space, and comments.
//!
//! All three versions have the same values around it, so any one's text would be valid there.

use std::borrow::Cow;
use std::hash::BuildHasher;

use foldhash::quality::FixedState;

use super::rows::Rows;
use super::versions::{Side, Versions};
use crate::matching::origins;
use crate::syntax::{Gap, Kind, Token, comments_in};

/// The text in each version that has it.
pub(super) type Texts<'a> = Versions<Option<&'a str>>;

/// Which of the values around a gap a comment is nearer to.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Near {
    Previous,
    Next,
}

/// Is told of comments that both sides have changed, and says who wins.
pub(super) type SettleComment<'a> = &'a mut dyn FnMut(Near, Texts<'_>) -> Side;

/// A gap in parts, which different sides can change.
struct Parts<'a> {
    /// Up to the comma or the colon, if that comes before any comment.
    separator: &'a str,
    /// The rest of the first line.
    line_end: &'a str,
    /// The further lines, each after the ending of the one before. The next value is on the last.
    lines: Vec<(&'a str, &'a str)>,
    /// Whether the separator leads the last line. `None` if it is among the comments.
    is_separator_last: Option<bool>,
}

impl<'a> Parts<'a> {
    fn of(text: &'a str) -> Self {
        let gap = Gap::of(text);
        let mut leading = gap.tokens.iter().take_while(|it| !it.is_comment() && !it.is_newline());
        let split = leading.find(|it| is_separator(it)).map_or(0, |separator| separator.end);
        let (mut lines, mut end) = (Vec::new(), text.len());
        for ending in gap.tokens.iter().rev().filter(|it| it.is_newline()) {
            lines.push((&text[ending.range()], &text[ending.end..end]));
            end = ending.start;
        }
        lines.reverse();
        let later = gap.tokens.iter().position(|it| it.start >= split && is_separator(it));
        let is_separator_last = match later {
            Some(index) => gap.last_line().filter(|line| *line <= index).map(|_| true),
            None => Some(false),
        };
        Self { separator: &text[..split], line_end: &text[split..end], lines, is_separator_last }
    }

    fn last_line(&self) -> Option<&'a str> {
        self.lines.last().map(|(_, line)| *line)
    }

    /// The indentation of the next value.
    fn indent(&self) -> Option<&'a str> {
        self.last_line().map(|line| &line[..line.len() - line.trim_start().len()])
    }

    fn whole_lines(&self) -> &[(&'a str, &'a str)] {
        self.lines.split_last().map_or(&[], |(_, whole)| whole)
    }
}

fn is_separator(token: &Token) -> bool {
    matches!(token.kind, Kind::Comma | Kind::Colon)
}

/// The comments in a text, less the line endings and the indentation inside them, which are layout.
pub(super) fn comments(text: &str) -> Vec<String> {
    let words = |comment: &str| {
        let lines = comment.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty());
        Vec::from_iter(lines).join("\n")
    };
    comments_in(text).map(|range| words(&text[range])).collect()
}

/// The words of each line that lies wholly in a gap.
pub(super) fn whole_lines(gap: &str) -> Vec<String> {
    Parts::of(gap).whole_lines().iter().map(|(_, line)| line.trim().to_owned()).collect()
}

/// The side whose text to take. A change of a comment wins over a change of space.
fn choose(texts: Texts<'_>, near: Near, settle: SettleComment<'_>) -> Side {
    let by_comments = || texts.map(|text| comments(text.unwrap_or_default())).changer();
    texts.changer().or_else(by_comments).unwrap_or_else(|| settle(near, texts))
}

pub(super) fn merge<'a>(texts: Texts<'a>, settle: SettleComment<'_>) -> Cow<'a, str> {
    if let Some(side) = texts.changer() {
        return texts[side].unwrap_or_default().into();
    }
    let parts = texts.map(|text| Parts::of(text.unwrap_or_default()));
    let [ours, theirs] =
        Side::BOTH.map(|side| parts[side].last_line().and(parts[side].is_separator_last));
    let is_base_alike = parts.base.lines.is_empty() || parts.base.is_separator_last == ours;
    if ours.is_none() || ours != theirs || !is_base_alike {
        return texts[choose(texts, Near::Next, settle)].unwrap_or_default().into();
    }
    let parts = parts.each();
    let indents = parts.map(Parts::indent);
    let indent = indents[indents.changer().unwrap_or(Side::Ours)].unwrap_or_default();
    let lines = parts.map(|parts| {
        let own = parts.indent().unwrap_or_default();
        let shifted = |&(ending, line): &(&str, &str)| match line.strip_prefix(own) {
            Some(rest) if !rest.trim().is_empty() => [ending, indent, rest].concat(),
            _ => [ending, line].concat(),
        };
        Vec::from_iter(parts.whole_lines().iter().map(shifted))
    });

    let mut merged = String::new();
    let mut push = |merged: &mut String, near, texts: Texts<'_>| {
        merged.push_str(texts[choose(texts, near, settle)].unwrap_or_default());
    };
    let first_line = |part: fn(&Parts<'a>) -> &'a str| {
        parts.zip(texts).map(|(it, text)| text.and(Some(part(it))))
    };
    push(&mut merged, Near::Previous, first_line(|parts| parts.separator));
    push(&mut merged, Near::Previous, first_line(|parts| parts.line_end));
    for texts in line_up(&lines) {
        push(&mut merged, Near::Next, texts);
    }
    merged.extend([parts.ours.lines.last().map_or("", |(ending, _)| ending), indent]);
    push(&mut merged, Near::Next, parts.map(|parts| parts.last_line().map(str::trim_start)));
    merged.into()
}

/// The whole lines in their merged order. A line that took a comment's place is a change of it.
fn line_up(lines: &Versions<Vec<String>>) -> Vec<Texts<'_>> {
    let key = |line: &String| FixedState::default().hash_one(line.trim());
    let keys = lines.each().map(|lines| Vec::from_iter(lines.iter().map(key)));
    let matched = Side::BOTH.map(|side| {
        let origins = origins(&keys.base, &keys[side], |gone, fresh| {
            let gone = gone.iter().copied().filter(|at| !lines.base[*at].trim().is_empty());
            gone.zip(fresh.iter().copied().filter(|at| !lines[side][*at].trim().is_empty()))
                .collect()
        });
        origins.into_iter().map(|origin| origin.old()).collect()
    });
    let mut rows = Rows::new(lines.base.len(), matched);
    for added in rows.additions_by_place() {
        let [ours, theirs] =
            Side::BOTH.map(|side| Vec::from_iter(added[side].iter().map(|at| keys[side][*at])));
        for (origin, theirs) in origins(&ours, &theirs, |_, _| vec![]).into_iter().zip(added.theirs)
        {
            origin.old().inspect(|ours| rows.share(added.ours[*ours], theirs));
        }
    }
    let order = rows.order(Side::Ours, &vec![false; rows.rows.len()]);
    let texts = |row: usize| lines.each().zip(rows.rows[row]).map(|(lines, at)| Some(&*lines[at?]));
    order.into_iter().map(texts).collect()
}
