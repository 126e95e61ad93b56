//! Which of the comment lines directly above an item are about more than that item.
//!
//! Code that is commented out is an item of its own. It stays, and so does all above it.
//!
//! A heading has no mark, so it is known by how it reads and where it stands:
//!
//! ```text
//! [
//!   // Lights            <- a title: a few words with a capital and no full stop, or ending in `:`
//!   { "name": "sun" },   <- opens a group: it is first, or follows a blank line
//!   { "name": "lamp" },  <- goes on: it follows directly, with no comment of its own
//!                        <- a blank line ends the group
//!   // Sounds
//! ```
//!
//! A move leaves a title that has all these signs. A delete leaves whatever has enough of them.

use super::attach::{Reach, lines_above, words};
use super::view::List;
use crate::syntax::{Kind, Token, is_blank, tokens};
use crate::value::Node;

const MOST_WORDS: usize = 4;
/// The end of a group is sought among so many items.
const LONGEST_GROUP: usize = 64;
/// Whether comments open with a title shows in so many of their lines.
pub(super) const OPENING_LINES: usize = 2;

/// How many tokens of the lines above the item `index` stay when it goes. `list` has the gap before it.
pub(super) fn len(node: Node<'_>, list: &List, index: usize, reach: Reach) -> usize {
    let (gap, above) = (list.gap(index), lines_above(list.gap(index)));
    if above.is_empty() || matches!(reach, Reach::LineEnd | Reach::Own) {
        return 0;
    }
    let lines = Vec::from_iter(gap.tokens[above.clone()].split_inclusive(Token::is_newline));
    let len_of = |count: usize| lines[..count].iter().map(|line| line.len()).sum();
    if let Some(last) = lines.iter().rposition(|line| is_code(prose(line))) {
        return len_of(last + 1);
    }

    let higher = gap.tokens[..above.start].split_inclusive(Token::is_newline).skip(1).last();
    let follows_blank = higher.is_some_and(is_blank);
    let opens = follows_blank || (index == 0 && higher.is_none());
    let mut below = (index + 1..node.len()).take(LONGEST_GROUP).map(|next| group_break(node, next));
    let goes_on = below.clone().next() == Some(None);
    let end = below.find_map(|group_break| group_break);
    let is_grouped = (follows_blank && index > 0) || end == Some(GroupBreak::Blank);
    let runs_on = lines.get(1).is_some_and(|next| prose(next).starts_with(char::is_lowercase));
    let is_title = is_title(prose(lines[0])) && !runs_on;
    let is_sentence = lines.last().is_some_and(|last| prose(last).ends_with(['.', '!', '?']));
    match reach {
        Reach::Deleted if is_title && (goes_on || (opens && end != Some(GroupBreak::Comment))) => {
            len_of(1)
        }
        Reach::Deleted if opens && goes_on && (is_grouped || !is_sentence) => above.len(),
        _ if is_title && opens && goes_on && is_grouped => len_of(1),
        _ => 0,
    }
}

/// Whether an item's own comments can only start below this line: it is blank, or code.
pub(super) fn is_boundary(line: &[Token]) -> bool {
    is_blank(line) || is_code(prose(line))
}

#[derive(Clone, Copy, PartialEq)]
enum GroupBreak {
    Blank,
    Comment,
}

/// What sets the item `index` apart from the one before it.
fn group_break(list: Node<'_>, index: usize) -> Option<GroupBreak> {
    let gap = list.read_gap(index);
    match gap.below_first_line()?.iter().find(|token| !token.is_space())?.kind {
        Kind::Newline => Some(GroupBreak::Blank),
        kind => kind.is_comment().then_some(GroupBreak::Comment),
    }
}

fn prose(line: &[Token]) -> &str {
    line.iter().find(|token| token.is_comment()).map_or("", |it| words(it.text()).trim())
}

fn is_title(words: &str) -> bool {
    let is_short = words.split_whitespace().count() <= MOST_WORDS;
    let has_capital = words.starts_with(|c: char| c.is_alphabetic() && !c.is_lowercase());
    words.ends_with(':')
        || (is_short && has_capital && !words.ends_with(['.', '!', '?', ',', '。']))
}

fn is_code(words: &str) -> bool {
    let kinds = || tokens(words).map(|(kind, _)| kind);
    let is_json = kinds().all(|kind| kind != Kind::Error)
        && kinds().any(|kind| matches!(kind, Kind::Comma | Kind::OpenBracket | Kind::String));
    is_json || words.starts_with(['{', '}', ']']) || words.contains("\":")
}
