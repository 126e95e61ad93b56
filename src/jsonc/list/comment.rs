//! Reads and writes the comments beside an item.

use super::attach::{Attached, CommentPlace, Reach, shares_line_end, words};
use super::clipboard::{Clipboard, TrackedText};
use crate::diagnostic::Diagnostic;
use crate::jsonc::Document;
use crate::syntax::{Kind, Token};
use crate::value::{Node, Slot};

/// What some reader or other takes for the end of a line.
fn is_line_break(c: char) -> bool {
    matches!(c, '\n' | '\r' | '\u{b}' | '\u{c}' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

/// The lines of a text, each as a line comment that nothing in it can end.
fn line_comments(text: &str, place: CommentPlace) -> Vec<TrackedText> {
    let text = text.replace("\r\n", "\n");
    let lines: Vec<_> = text.trim_end().split(is_line_break).map(str::trim_end).collect();
    let comment = |line: &str| {
        let line = line.replace(|c: char| c.is_control() && c != '\t', "\u{fffd}");
        TrackedText { text: format!("// {line}").trim_end().to_owned(), pins: Vec::new() }
    };
    match place {
        CommentPlace::Leading => lines.into_iter().map(comment).collect(),
        CommentPlace::Trailing => vec![comment(&lines.join(" "))],
    }
}

/// A comment as a person would quote it.
pub(super) fn prose(comment: &Token) -> String {
    let text = words(comment.text());
    match comment.kind {
        Kind::LineComment => text.strip_prefix(' ').unwrap_or(text).trim_end().to_owned(),
        _ => {
            let text = text.trim().replace("\r\n", "\n");
            text.split(['\n', '\r']).map(str::trim).collect::<Vec<_>>().join("\n")
        }
    }
}

impl Document {
    /// The words of the comments in one place beside an item, or beside the root.
    pub(crate) fn comment_at(
        &self,
        slot: Option<Slot>,
        place: CommentPlace,
    ) -> Result<Option<String>, Diagnostic> {
        let (list, index) = self.read_around(slot)?;
        let attached = place.only(Attached::of(self.buffer(), &list, index, Reach::Own));
        let all: Vec<_> = attached.leading().chain(attached.trailing()).map(prose).collect();
        let between = if place == CommentPlace::Leading { "\n" } else { " " };
        Ok((!all.is_empty()).then(|| all.join(between)))
    }

    /// Replaces or removes them. That was asked for, so they are not reported as dropped.
    pub(crate) fn set_comment_at(
        &mut self,
        slot: Option<Slot>,
        place: CommentPlace,
        text: Option<&str>,
    ) -> Result<(), Diagnostic> {
        if self.comment_at(slot, place)?.as_deref() == text {
            return Ok(());
        }
        let comments = text.map_or(Vec::new(), |text| line_comments(text, place));
        self.put_comments(slot, place, &comments)
    }

    /// Gives an item the comments that the item `from` of another document has in one place, as
    /// they are spelled there.
    pub(crate) fn copy_comments(
        &mut self,
        slot: Option<Slot>,
        place: CommentPlace,
        (other, from): (&Self, Option<Slot>),
    ) -> Result<(), Diagnostic> {
        self.put_comments(slot, place, &other.spelled_comments(from, place)?)
    }

    /// The comments in one place, a line at a time.
    pub(super) fn spelled_comments(
        &self,
        slot: Option<Slot>,
        place: CommentPlace,
    ) -> Result<Vec<TrackedText>, Diagnostic> {
        let (list, index) = self.read_around(slot)?;
        let attached = place.only(Attached::of(self.buffer(), &list, index, Reach::Own));
        let Clipboard { mut above, ahead, behind, .. } =
            Clipboard::default().with_comments(&attached, |_| None);
        let trimmed = |it: TrackedText| TrackedText { text: it.text.trim().to_owned(), ..it };
        above.extend([ahead, behind].into_iter().map(trimmed).filter(|it| !it.text.is_empty()));
        Ok(above)
    }

    /// Comments that are there already keep their lines as they are.
    fn put_comments(
        &mut self,
        slot: Option<Slot>,
        place: CommentPlace,
        comments: &[TrackedText],
    ) -> Result<(), Diagnostic> {
        let present = self.spelled_comments(slot, place)?;
        if present.iter().map(|it| &it.text).eq(comments.iter().map(|it| &it.text)) {
            return Ok(());
        }
        let (list, index) = self.read_around(slot)?;
        let attached = place.only(Attached::of(self.buffer(), &list, index, Reach::Own));
        // A new trailing comment starts where the old one did.
        let padding =
            attached.behind.first().filter(|it| it.is_space()).map_or(" ", |it| it.text());
        self.erase(&attached)?;
        if comments.is_empty() {
            return Ok(());
        }
        // A free comment that the new line makes the item's own is not to be mixed with these.
        self.make_room(slot, place)?;
        let mut free = self.take_comments(slot, place)?;
        if let (CommentPlace::Trailing, [comment]) = (place, comments) {
            return self.put_trailing(slot, &[padding, &comment.text].concat(), &free);
        }
        free.extend((!free.is_empty()).then(TrackedText::default));
        self.put_leading(slot, &[&free, comments].concat(), &TrackedText::default())
    }

    /// Gives an item the start of a line, or a line end of its own.
    fn make_room(&mut self, slot: Option<Slot>, place: CommentPlace) -> Result<(), Diagnostic> {
        let Some(Slot { list: id, index }) = slot else { return Ok(()) };
        if place == CommentPlace::Trailing {
            self.start_line(Some(Slot { list: id, index: index + 1 }))?;
            if !shares_line_end(self.buffer(), &self.read_around(slot)?.0, index) {
                return Ok(());
            }
        }
        self.start_line(slot).map(drop)
    }

    /// Takes the comments in one place out of the text, to be written again.
    fn take_comments(
        &mut self,
        slot: Option<Slot>,
        place: CommentPlace,
    ) -> Result<Vec<TrackedText>, Diagnostic> {
        let (list, index) = self.read_around(slot)?;
        let attached = place.only(Attached::of(self.buffer(), &list, index, Reach::Own));
        let lift = |token: &Token| TrackedText {
            text: token.text().to_owned(),
            pins: vec![self.lift_comment(token.start)],
        };
        let taken = attached.leading().chain(attached.trailing()).map(lift).collect();
        self.erase(&attached).map(|()| taken)
    }

    /// Ends an item's line, which has no comment, with `text`, and writes lines `below` it.
    fn put_trailing(
        &mut self,
        slot: Option<Slot>,
        text: &str,
        below: &[TrackedText],
    ) -> Result<(), Diagnostic> {
        let (list, index) = self.read_around(slot)?;
        let (gap, line) = (list.gap(index + 1), self.line_at(list.item(index).range.start));
        let rest = &gap.tokens[..gap.find(Kind::Newline).unwrap_or(0)];
        let after = rest.iter().rposition(|it| !it.is_space()).map_or(0, |last| last + 1);
        let lines = String::from_iter(below.iter().map(|it| line.line_break() + &it.text));
        let range = gap.bytes(after..rest.len());
        let address = self.splice(range.clone(), &lines)?;
        self.land_comments(address, &lines, below.iter().flat_map(|it| &it.pins));
        self.splice(range.start..range.start, &line.ending(text))?;
        self.read_around(slot).map(drop)
    }

    /// Whether an item has a comment that would go if it did.
    pub(crate) fn has_own_comments(&self, slot: Slot) -> bool {
        let list = self.read_if_commented(slot, Reach::LineEnd).ok().flatten();
        let behind = |list| {
            !Attached::of(self.buffer(), &list, slot.index, Reach::LineEnd).behind.is_empty()
        };
        list.is_some_and(behind) || self.value_at(Some(slot)).is_ok_and(Node::has_comments)
    }
}
