//! An item's text and comments, taken from one place to be written in another.

use super::attach::{Attached, Reach};
use super::comment::CommentPlace;
use super::gap::Token;
use super::heading;
use super::view::List;
use crate::diagnostic::Diagnostic;
use crate::jsonc::Document;
use crate::jsonc::bookmark::Carried;
use crate::jsonc::transaction::Ticket;
use crate::style::Margin;
use crate::syntax::{Kind, is_banner, tokens};
use crate::value::{Node, Slot};

/// What an insertion or a replacement writes.
#[derive(Clone, Copy)]
pub(crate) enum Content<'a> {
    /// A value of another document, spelled anew.
    Value(Node<'a>),
    /// The same, where an array under this key has one element a line, whatever the file's habits.
    Tabled(Node<'a>, &'a str),
    /// A value that keeps its text.
    Cutting(&'a Cutting),
}

/// Text, and a ticket for each comment in it that was taken out of the document.
#[derive(Debug, Clone, Default)]
pub(in crate::jsonc) struct Passage {
    pub(in crate::jsonc) text: String,
    pub(in crate::jsonc) tickets: Vec<Ticket>,
}

impl Passage {
    pub(super) fn has_banner(&self) -> bool {
        tokens(&self.text).any(|(kind, range)| is_banner(kind, &self.text[range]))
    }
}

#[derive(Debug, Default)]
pub(crate) struct Cutting {
    pub(super) value: Passage,
    pub(super) margin: Margin,
    pub(super) bookmarks: Carried,
    /// Whether the value is still where it was, too.
    pub(super) is_copy: bool,
    /// The lines above it, without indentation and line endings.
    pub(in crate::jsonc) above: Vec<Passage>,
    /// The comments ahead of it on its line, each with the space after it.
    pub(super) ahead: Passage,
    /// Its end-of-line comments, each with the space before it.
    pub(in crate::jsonc) behind: Passage,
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
            Self::Cutting(cutting) => Kind::of_value(&cutting.value.text),
        }
    }

    pub(super) fn behind(self) -> &'a str {
        if let Self::Cutting(cutting) = self { &cutting.behind.text } else { "" }
    }

    pub(super) fn is_foreign(self) -> bool {
        matches!(self, Self::Cutting(it) if it.margin.unit.is_some())
    }

    pub(in crate::jsonc) fn has_leading(self) -> bool {
        matches!(self, Self::Cutting(it) if !it.above.is_empty() || !it.ahead.text.is_empty())
    }
}

impl Document {
    /// The text of a value, with its inner comments.
    pub(crate) fn copy_value(&self, value: Node<'_>) -> Cutting {
        let text = value.text().into_owned();
        let spans_lines = text.contains(['\n', '\r']);
        let indent = if spans_lines { self.source.indent_at(value.start()) } else { String::new() };
        let (value, margin) =
            (Passage { text, tickets: Vec::new() }, Margin { indent, unit: None });
        Cutting { value, margin, is_copy: true, ..Cutting::default() }
    }

    /// As [`copy_value`](Self::copy_value), for another document, whose line endings and
    /// indentation it takes on.
    pub(crate) fn export_value(&self, value: Node<'_>) -> Cutting {
        let mut cutting = Cutting { is_copy: false, ..self.copy_value(value) };
        cutting.margin.unit = Some(self.lines.unit(&self.source).to_owned());
        cutting
    }

    /// A value that someone has given, to be written as it is laid out. Its own lines tell how it is
    /// indented, since the line on which it starts may be that of an operation.
    pub(in crate::jsonc) fn as_given(&self, value: Node<'_>) -> Cutting {
        let cutting = Cutting { is_copy: false, ..self.copy_value(value) };
        Cutting { margin: Margin::of_given(&cutting.value.text), ..cutting }
    }

    /// The same, if it has comments in it. Any other value is spelled anew.
    pub(crate) fn commented(&self, value: Node<'_>) -> Option<Cutting> {
        value.has_comments().then(|| self.as_given(value))
    }

    /// The comments beside an item or the root that a move would take along.
    pub(super) fn comments_beside(&self, slot: Option<Slot>) -> Result<Cutting, Diagnostic> {
        let (list, index) = self.read_around(slot)?;
        let attached = match slot {
            Some(slot) => self.attached(&list, slot, Reach::Moved),
            None => Attached::of(self.buffer(), &list, index, Reach::Own),
        };
        Ok(Cutting::default().with_comments(&attached, |_| None))
    }

    /// An item's value amid those comments, as a text of its own.
    pub(in crate::jsonc) fn item_text(&self, slot: Option<Slot>) -> Result<String, Diagnostic> {
        let Cutting { above, ahead, behind, .. } = self.comments_beside(slot)?;
        let value = self.value_at(slot)?.text();
        let above = above.iter().flat_map(|it| [&it.text, "\n"]);
        Ok(above.chain([&*ahead.text, &value, &behind.text]).collect())
    }

    /// As [`export_value`](Self::export_value), with the item's leading and trailing comments.
    pub(crate) fn copy_item(&self, slot: Slot) -> Result<Cutting, Diagnostic> {
        let list = List::read(self.node(slot.list), slot.index..=slot.index + 1)?;
        let attached = Attached::of(self.buffer(), &list, slot.index, Reach::Own);
        let cutting = self.export_value(self.value_at(Some(slot))?);
        Ok(cutting.with_comments(&attached, |_| None))
    }

    /// Copies an item's value, and takes the comments within `reach` out of the text to go with it.
    /// The item itself is then for [`unlink`](Self::unlink).
    pub(in crate::jsonc) fn cut(
        &mut self,
        slot: Slot,
        reach: Reach,
    ) -> Result<Cutting, Diagnostic> {
        let value = self.value_at(Some(slot))?;
        let (mut cutting, inner) = (self.copy_value(value), value.comments());
        cutting.is_copy = false;
        cutting.bookmarks = self.lift_bookmarks(value);
        cutting.value.tickets =
            inner.iter().map(|(offset, _)| self.lift_comment(*offset)).collect();
        let Some(list) = self.read_if_commented(slot, reach)? else { return Ok(cutting) };
        let attached = self.attached(&list, slot, reach);
        let cutting =
            cutting.with_comments(&attached, |token| Some(self.lift_comment(token.start)));
        self.erase(&attached)?;
        Ok(cutting)
    }

    /// Takes out and reports the comments within `reach` of an item that is about to go.
    pub(in crate::jsonc) fn drop_beside(
        &mut self,
        slot: Slot,
        reach: Reach,
    ) -> Result<(), Diagnostic> {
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

impl Cutting {
    pub(super) fn with_comments(
        self,
        attached: &Attached<'_>,
        mut ticket: impl FnMut(&Token) -> Option<Ticket>,
    ) -> Self {
        let mut passage = |tokens: &mut dyn Iterator<Item = &Token>| {
            let mut passage = Passage::default();
            for token in tokens {
                passage.text.push_str(token.text());
                passage.tickets.extend(token.is_comment().then(|| ticket(token)).flatten());
            }
            passage
        };
        let lines = attached.above.split(Token::is_newline).filter(|line| !line.is_empty());
        let above =
            lines.map(|line| passage(&mut line.iter().skip_while(|token| token.is_space())));
        Self {
            above: above.collect(),
            ahead: passage(&mut attached.ahead.iter()),
            behind: passage(&mut attached.behind.iter().copied()),
            ..self
        }
    }
}
