//! The space around the items of a value that the file already has.
//!
//! A habit is voted on by hundreds of values. So where only the space just before a value matters, this
//! looks at those few bytes. Every other question goes to the value's [`Gap`](crate::syntax::Gap).

use std::borrow::Cow;

use super::Line;
use crate::syntax::{Kind, Token, is_blank};
use crate::value::{Member, Node};

/// What stands before an item or a closing bracket.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Spacing {
    Tight,
    Space,
    Tab,
    /// A new line, so much deeper than the one on which the list opens. `None` is one unit.
    Break {
        deeper: Option<Cow<'static, str>>,
        after_blank: bool,
    },
}

impl Spacing {
    pub(super) const INDENTED: Self = Self::Break { deeper: None, after_blank: false };
    pub(super) const FLUSH: Self =
        Self::Break { deeper: Some(Cow::Borrowed("")), after_blank: false };

    pub(crate) fn breaks(&self) -> bool {
        matches!(self, Self::Break { .. })
    }

    /// The line that it starts, in a list that opens on `outer`.
    pub(crate) fn line(&self, outer: &Line) -> Option<Line> {
        let Self::Break { deeper, .. } = self else { return None };
        Some(outer.indented([&outer.indent, outer.step(deeper.as_deref())].concat()))
    }

    pub(crate) fn write(&self, out: &mut String, outer: &dyn Fn() -> Line) {
        match self {
            Self::Tight => {}
            Self::Space => out.push(' '),
            Self::Tab => out.push('\t'),
            Self::Break { deeper, after_blank } => {
                let outer = outer();
                let blank = if *after_blank { outer.newline } else { "" };
                out.extend([blank, outer.newline, &outer.indent, outer.step(deeper.as_deref())]);
            }
        }
    }
}

/// A longer gap is a pile of comments, and shows no habit.
pub(super) const LONGEST_GAP: usize = 1024;

const BLANKS: &[u8] = b" \t";
const SPACE: &[u8] = b" \t\n\r";
const LINE_END: [char; 2] = ['\n', '\r'];

/// `text` less the ASCII `signs` at its end. It decodes no characters, as `trim_end_matches` would.
#[inline(always)]
fn trimmed<'t>(text: &'t str, signs: &[u8]) -> &'t str {
    let is_kept = |byte| signs.iter().all(|sign| *sign != byte);
    &text[..text.bytes().rposition(is_kept).map_or(0, |last| last + 1)]
}

/// The address of a list's item, or of its closing bracket if there is no such item.
fn address(list: Node<'_>, index: usize) -> u32 {
    let closer = || list.source.outline.closer(list.id.value).unwrap_or(0);
    list.entries().nth(index).map_or_else(closer, |entry| entry.start)
}

/// Whether an item, or the closing bracket, is the first thing on its line, comments aside.
pub(super) fn starts_line(list: Node<'_>, index: usize) -> bool {
    let (buffer, address) = (&list.source.buffer, address(list, index));
    let ends_line = |before: &str| {
        before.ends_with(LINE_END)
            || before.ends_with('/') && buffer.spans_lines(list.gap(index.min(list.len())))
    };
    match trimmed(buffer.run_before(address), BLANKS) {
        "" => ends_line(trimmed(&buffer.before(address), BLANKS)),
        at_hand => ends_line(at_hand),
    }
}

/// What stands before an item or the closing bracket. `None` where that shows no habit: after a
/// comment on the same line, and after a comma that starts the line.
pub(super) fn before_item(list: Node<'_>, index: usize) -> Option<Spacing> {
    let before = list.source.buffer.before(address(list, index));
    let (rest, spacing) = read(list, &before);
    let leads_line = |rest: &str| trimmed(rest, BLANKS).ends_with(LINE_END);
    let is_odd = rest.ends_with('/') || rest.strip_suffix(',').is_some_and(leads_line);
    (spacing.breaks() || !is_odd).then_some(spacing)
}

/// Whether space stands before a member's colon, and what stands after it.
pub(super) fn around_colon(member: Member<'_>) -> Option<(bool, Spacing)> {
    let value = member.value;
    let before = value.source.buffer.before(value.source.outline.start(value.id.value));
    let rest = trimmed(&before, SPACE);
    let has_space = rest.strip_suffix(':')?.ends_with([' ', '\t']);
    let key_line = || value.source.indent_before(member.address());
    Some((has_space, classify(&before[rest.len()..], key_line)))
}

pub(super) fn has_trailing_comma(list: Node<'_>) -> bool {
    list.read_gap(list.len()).has(Kind::Comma)
}

/// The blank line between an item and the one before it, if there is one: the space that is on it.
/// A gap with a banner, or in which blank lines set a heading apart, shows no habit.
pub(super) fn blank_line(list: Node<'_>, index: usize) -> Option<Option<String>> {
    let gap = (list.gap(index).len() <= LONGEST_GAP).then(|| list.read_gap(index))?;
    if gap.whole_lines().next().is_none() {
        return Some(None);
    }
    if gap.below_first_line()?.iter().any(Token::is_banner) {
        return None;
    }
    let lines = Vec::from_iter(gap.whole_lines().map(|line| &gap.tokens[line]));
    let runs = lines.chunk_by(|a, b| is_blank(a) && is_blank(b));
    let mut blanks = runs.map(|run| run[0]).filter(|line| is_blank(line));
    let space =
        |line: &[Token]| if line[0].is_space() { line[0].text().to_owned() } else { String::new() };
    Some(blanks.next().map(space)).filter(|_| blanks.next().is_none())
}

fn read<'t>(list: Node<'_>, before: &'t str) -> (&'t str, Spacing) {
    let rest = trimmed(before, SPACE);
    let opener = list.source.outline.start(list.id.value);
    (rest, classify(&before[rest.len()..], || list.source.indent_before(opener)))
}

fn classify<'t>(space: &str, outer_indent: impl FnOnce() -> Cow<'t, str>) -> Spacing {
    let Some(newline) = trimmed(space, BLANKS).len().checked_sub(1) else {
        return match space {
            "" => Spacing::Tight,
            "\t" => Spacing::Tab,
            _ => Spacing::Space,
        };
    };
    let (above, indent) = (&space[..newline], &space[newline + 1..]);
    let is_crlf = above.ends_with('\r') && space[above.len()..].starts_with('\n');
    Spacing::Break {
        deeper: indent.strip_prefix(&*outer_indent()).map(|deeper| deeper.to_owned().into()),
        after_blank: above[..above.len() - usize::from(is_crlf)].contains(LINE_END),
    }
}
