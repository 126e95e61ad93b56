//! How long a new list may get on one line.

use std::ops::Range;

use super::decimals;
use crate::syntax::Kind;
use crate::text::Buffer;
use crate::value::Node;

/// A list that takes more bytes than this is broken, unless the file has such lines.
pub(crate) const WIDEST: usize = 120;

/// About how many bytes a value takes on one line, or else a number past `limit`.
pub(super) fn of(value: Node<'_>, limit: usize) -> usize {
    if !value.is_container() {
        return value.spelling().len();
    }
    let (mut width, mut members) = (2 * usize::from(value.is_object()), value.members());
    for item in value.items() {
        width += members.next().map_or(0, |member| member.key_spelling().len() + 2) + 2;
        if width > limit {
            break;
        }
        width += as_item(item, limit - width);
    }
    width
}

/// The same for an item of a list. An array of objects takes only its bracket, since it breaks its
/// own lines.
pub(crate) fn as_item(value: Node<'_>, limit: usize) -> usize {
    if value.elements().next().is_some_and(Node::is_object) { 1 } else { of(value, limit) }
}

/// How many bytes some text takes. The zeros that the edit at hand has written do not count, so both
/// styles break a line in one place.
pub(crate) fn in_text(buffer: &Buffer, range: Range<usize>) -> usize {
    range.len() - buffer.fresh_chunks(range).map(decimals::zeros_in).sum::<usize>()
}

/// How many of a long list's items fill a line, if they are numbers.
pub(super) fn row_len(list: Node<'_>) -> Option<usize> {
    let width = |item: Node<'_>| (item.kind() == Kind::Number).then(|| item.spelling().len() + 2);
    let widest = list.elements().map(width).try_fold(0, |most, it| Some(it?.max(most)))?;
    [16, 8, 4].into_iter().find(|len| widest > 0 && len * widest <= WIDEST)
}

pub(crate) fn is_on_one_line(list: Node<'_>) -> bool {
    !list.source.buffer.spans_lines(list.span())
}
