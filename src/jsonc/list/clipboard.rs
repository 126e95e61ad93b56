//! An item's text and comments, taken from one place to be written in another.

use super::attach::{Attached, CommentPlace, Reach};
use super::heading;
use super::view::List;
use crate::diagnostic::Diagnostic;
use crate::jsonc::Document;
use crate::jsonc::bookmark::LiftedBookmarks;
use crate::style::Margin;
use crate::syntax::{Kind, Token, is_banner, tokens};
use crate::text::Pin;
use crate::value::{Node, Slot};

/// What an insertion or a replacement writes.
#[derive(Clone, Copy)]
pub(crate) enum Content<'a> {
    /// A value of another document, spelled anew.
    Value(Node<'a>),
    /// The same, where an array under this key has one element a line, whatever the file's habits.
    Tabled(Node<'a>, &'a str),
    /// A value that keeps its text.
    Clipboard(&'a Clipboard),
}

/// Text, and the pin of each comment in it that was taken out of the document.
#[derive(Debug, Clone, Default)]
pub(in crate::jsonc) struct TrackedText {
    pub(in crate::jsonc) text: String,
    pub(in crate::jsonc) pins: Vec<Pin>,
}

impl TrackedText {
    pub(super) fn has_banner(&self) -> bool {
        tokens(&self.text).any(|(kind, range)| is_banner(kind, &self.text[range]))
    }
}

#[derive(Debug, Default)]
pub(crate) struct Clipboard {
    pub(super) value: TrackedText,
    pub(super) margin: Margin,
    pub(super) bookmarks: LiftedBookmarks,
    /// Whether the value is still where it was, too.
    pub(super) is_copy: bool,
    /// The lines above it, without indentation and line endings.
    pub(in crate::jsonc) above: Vec<TrackedText>,
    /// The comments ahead of it on its line, each with the space after it.
    pub(super) ahead: TrackedText,
    /// Its end-of-line comments, each with the space before it.
    pub(in crate::jsonc) behind: TrackedText,
}

impl<'a> Content<'a> {
    pub(super) fn value(self) -> Option<Node<'a>> {
        if let Self::Value(node) | Self::Tabled(node, _) = self { Some(node) } else { None }
    }

    pub(super) fn table(self) -> Option<&'a str> {
        if let Self::Tabled(_, key) = self { Some(key) } else { None }
    }

    pub(super) fn kind(self) -> Kind {
        match self {
            Self::Value(node) | Self::Tabled(node, _) => node.kind(),
            Self::Clipboard(clipboard) => Kind::of_value(&clipboard.value.text),
        }
    }

    pub(super) fn behind(self) -> &'a str {
        if let Self::Clipboard(clipboard) = self { &clipboard.behind.text } else { "" }
    }

    pub(super) fn is_foreign(self) -> bool {
        matches!(self, Self::Clipboard(it) if it.margin.unit.is_some())
    }

    pub(in crate::jsonc) fn has_leading(self) -> bool {
        matches!(self, Self::Clipboard(it) if !it.above.is_empty() || !it.ahead.text.is_empty())
    }
}

impl Document {
    /// The text of a value, with its inner comments.
    pub(crate) fn copy_value(&self, value: Node<'_>) -> Clipboard {
        let text = value.text().into_owned();
        let spans_lines = text.contains(['\n', '\r']);
        let indent = if spans_lines { self.source.indent_at(value.start()) } else { String::new() };
        let (value, margin) =
            (TrackedText { text, pins: Vec::new() }, Margin { indent, unit: None });
        Clipboard { value, margin, is_copy: true, ..Clipboard::default() }
    }

    /// As [`copy_value`](Self::copy_value), for another document, whose line endings and
    /// indentation it takes on.
    pub(crate) fn export_value(&self, value: Node<'_>) -> Clipboard {
        let mut clipboard = Clipboard { is_copy: false, ..self.copy_value(value) };
        clipboard.margin.unit = Some(self.lines.unit(&self.source).to_owned());
        clipboard
    }

    /// A value that someone has given, to be written as it is laid out. Its own lines tell how it is
    /// indented, since the line on which it starts may be that of an operation.
    pub(in crate::jsonc) fn as_given(&self, value: Node<'_>) -> Clipboard {
        let clipboard = Clipboard { is_copy: false, ..self.copy_value(value) };
        Clipboard { margin: Margin::of_given(&clipboard.value.text), ..clipboard }
    }

    /// The same, if it has comments in it. Any other value is spelled anew.
    pub(crate) fn commented(&self, value: Node<'_>) -> Option<Clipboard> {
        value.has_comments().then(|| self.as_given(value))
    }

    /// The comments beside an item or the root that a move would take along.
    pub(super) fn comments_beside(&self, slot: Option<Slot>) -> Result<Clipboard, Diagnostic> {
        let (list, index) = self.read_around(slot)?;
        let attached = match slot {
            Some(slot) => self.attached(&list, slot, Reach::Moved),
            None => Attached::of(self.buffer(), &list, index, Reach::Own),
        };
        Ok(Clipboard::default().with_comments(&attached, |_| None))
    }

    /// An item's value amid those comments, as a text of its own.
    pub(in crate::jsonc) fn item_text(&self, slot: Option<Slot>) -> Result<String, Diagnostic> {
        let Clipboard { above, ahead, behind, .. } = self.comments_beside(slot)?;
        let value = self.value_at(slot)?.text();
        let above = above.iter().flat_map(|it| [&it.text, "\n"]);
        Ok(above.chain([&*ahead.text, &value, &behind.text]).collect())
    }

    /// As [`export_value`](Self::export_value), with the item's comments within `reach`.
    pub(crate) fn copy_item(&self, slot: Slot, reach: Reach) -> Result<Clipboard, Diagnostic> {
        let list = List::read(self.node(slot.list), slot.index..=slot.index + 1)?;
        let attached = self.attached(&list, slot, reach);
        let clipboard = self.export_value(self.value_at(Some(slot))?);
        Ok(clipboard.with_comments(&attached, |_| None))
    }

    /// Copies an item's value, and takes the comments within `reach` out of the text to go with it.
    /// The item itself is then for [`unlink`](Self::unlink).
    pub(in crate::jsonc) fn cut(
        &mut self,
        slot: Slot,
        reach: Reach,
    ) -> Result<Clipboard, Diagnostic> {
        let value = self.value_at(Some(slot))?;
        let (mut clipboard, inner) = (self.copy_value(value), value.comments());
        clipboard.is_copy = false;
        clipboard.bookmarks = self.lift_bookmarks(value);
        clipboard.value.pins = inner.iter().map(|(offset, _)| self.lift_comment(*offset)).collect();
        let Some(list) = self.read_if_commented(slot, reach)? else { return Ok(clipboard) };
        let attached = self.attached(&list, slot, reach);
        let clipboard =
            clipboard.with_comments(&attached, |token| Some(self.lift_comment(token.start)));
        self.erase(&attached)?;
        Ok(clipboard)
    }

    /// Takes out and reports the comments within `reach` of an item that is about to go.
    pub(crate) fn drop_beside(&mut self, slot: Slot, reach: Reach) -> Result<(), Diagnostic> {
        let Some(list) = self.read_if_commented(slot, reach)? else { return Ok(()) };
        self.drop_all(&self.attached(&list, slot, reach))
    }

    /// The same for those ahead of it that a move would take along.
    pub(super) fn drop_leading(&mut self, slot: Slot) -> Result<(), Diagnostic> {
        let (list, _) = self.read_around(Some(slot))?;
        self.drop_all(&CommentPlace::Leading.only(self.attached(&list, slot, Reach::Moved)))
    }

    fn drop_all(&mut self, attached: &Attached<'_>) -> Result<(), Diagnostic> {
        for comment in attached.leading().chain(attached.trailing()) {
            self.drop_comment(comment.start, comment.text());
        }
        self.erase(attached)
    }

    /// Takes out and reports the comments between a member's key and its value.
    pub(crate) fn drop_after_key(&mut self, slot: Slot) -> Result<(), Diagnostic> {
        let list = self.skim(slot.list, slot.index..=slot.index + 1)?;
        let inner = list.item(slot.index).inner.tokens.iter();
        inner.rev().filter(|token| token.is_comment()).try_for_each(|comment| {
            self.drop_comment(comment.start, comment.text());
            self.splice(comment.range(), "").map(drop)
        })
    }

    fn attached<'l>(&self, list: &'l List, slot: Slot, reach: Reach) -> Attached<'l> {
        let attached = Attached::of(self.buffer(), list, slot.index, reach);
        let staying = heading::len(self.node(slot.list), list, slot.index, reach);
        Attached { above: &attached.above[staying..], ..attached }
    }

    /// The gaps around an item, unless it is plain that they hold no comment.
    pub(super) fn read_if_commented(
        &self,
        slot: Slot,
        reach: Reach,
    ) -> Result<Option<List>, Diagnostic> {
        let (node, gaps) = (self.node(slot.list), slot.index..=slot.index + 1);
        let has_slash = |gap| self.buffer().chunks(node.gap(gap)).any(|chunk| chunk.contains('/'));
        Ok(match reach {
            Reach::LineEnd if has_slash(slot.index + 1) => Some(self.skim(slot.list, gaps)?),
            Reach::LineEnd => None,
            _ if gaps.clone().any(has_slash) => Some(List::read(node, gaps)?),
            _ => None,
        })
    }

    pub(super) fn erase(&mut self, attached: &Attached<'_>) -> Result<(), Diagnostic> {
        let behind = attached.behind.iter().map(|token| token.range());
        let leading = [attached.above, attached.ahead].into_iter();
        let leading = leading.filter_map(|tokens| Some(tokens.first()?.start..tokens.last()?.end));
        leading.chain(behind).rev().try_for_each(|range| self.splice(range, "").map(drop))
    }
}

impl Clipboard {
    pub(super) fn with_comments(
        self,
        attached: &Attached<'_>,
        mut pin: impl FnMut(&Token) -> Option<Pin>,
    ) -> Self {
        let mut tracked = |tokens: &mut dyn Iterator<Item = &Token>| {
            let mut tracked = TrackedText::default();
            for token in tokens {
                tracked.text.push_str(token.text());
                tracked.pins.extend(token.is_comment().then(|| pin(token)).flatten());
            }
            tracked
        };
        let lines = attached.above.split(Token::is_newline).filter(|line| !line.is_empty());
        let above =
            lines.map(|line| tracked(&mut line.iter().skip_while(|token| token.is_space())));
        Self {
            above: above.collect(),
            ahead: tracked(&mut attached.ahead.iter()),
            behind: tracked(&mut attached.behind.iter().copied()),
            ..self
        }
    }
}
