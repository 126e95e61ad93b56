//! W6 and L7: lays shapes out one a line, each among the comments that belong to it.
//!
//! A shape owns the comments on its line and those directly above it, and takes them along when it
//! moves. What a blank line sets apart stays where it is. A shape that is gone takes only its
//! end-of-line and inner comments.

use std::ops::Range;

use crate::diagnostic::Diagnostic;
use crate::jsonc::{Document, Line, List, Node, Stretch, Token};
use crate::syntax::{Kind, tokens};
use crate::value::matching::Origin;

/// A comment's offset and text.
pub(super) type Comment = (usize, String);

/// Whether a gap's text ends one line, comma and all, and starts another.
pub(super) fn is_in_order(gap: &str) -> bool {
    let mut rest = tokens(gap).map(|(kind, _)| kind).skip_while(|kind| *kind != Kind::Newline);
    rest.next().is_some() && rest.all(|kind| kind != Kind::Comma)
}

/// A gap, parted among the shapes on its two sides.
#[derive(Clone, Copy, Default)]
struct Parts<'a> {
    /// The rest of the line of the previous shape, or of the opening bracket.
    tail: &'a [Token],
    newline: Option<&'a Token>,
    /// Whole lines, down to the last blank one.
    loose: &'a [Token],
    /// Whole lines directly above the next shape.
    above: &'a [Token],
    /// The start of the line of the next shape, or of the closing bracket.
    lead: &'a [Token],
}

impl<'a> Parts<'a> {
    fn of(list: &'a List, index: usize) -> Self {
        let gap = list.gap(index);
        let Some(first) = gap.find(Kind::Newline) else {
            let after_comma = gap.find(Kind::Comma).map_or(0, |comma| comma + 1);
            let (tail, lead) =
                gap.tokens.split_at(if index == list.len { gap.tokens.len() } else { after_comma });
            return Self { tail, lead, ..Self::default() };
        };
        let (tail, rest) = (&gap.tokens[..first], &gap.tokens[first + 1..]);
        let (middle, lead) =
            rest.split_at(rest.iter().rposition(is_newline).map_or(0, |last| last + 1));
        let is_blank = |line: &&[Token]| {
            line.iter().all(|token| matches!(token.kind, Kind::Space | Kind::Newline))
        };
        let above: usize = middle
            .split_inclusive(is_newline)
            .rev()
            .take_while(|line| !is_blank(line))
            .map(<[_]>::len)
            .sum();
        let (loose, above) = middle.split_at(middle.len() - above);
        Self { tail, newline: Some(&gap.tokens[first]), loose, above, lead }
    }

    /// The next shape's indentation, if it starts a line as it should.
    fn indent(self) -> Option<&'a str> {
        let starts_line =
            self.newline.is_some() && !self.lead.iter().any(|token| token.kind == Kind::Comma);
        starts_line.then(|| {
            self.lead.first().filter(|token| token.kind == Kind::Space).map_or("", Token::text)
        })
    }
}

/// Writes the new text of a stretch of the list, from the first new shape to the last.
pub(super) struct Rows<'a> {
    node: Node<'a>,
    list: List,
    elements: Range<usize>,
    /// What becomes of each old shape in the stretch. `New` stands for gone.
    fates: Vec<Origin>,
    /// The first old shape whose place has not been passed.
    passed: usize,
    /// How many shapes the whole list has after those written so far.
    remaining: usize,
    is_emptied: bool,
    has_trailing_comma: bool,
    outer: Line,
    page: Page,
}

impl<'a> Rows<'a> {
    /// `origins` are those of the shapes to come, and `len` is the whole new list's.
    pub(super) fn open(
        document: &Document,
        node: Node<'a>,
        elements: Range<usize>,
        origins: &[Origin],
        len: usize,
    ) -> Result<Self, Diagnostic> {
        let list = List::read(node, elements.start..=elements.end)?;
        let has_trailing_comma =
            List::read(node, list.len..=list.len)?.gap(list.len).has(Kind::Comma);
        let mut fates = vec![Origin::New; elements.len()];
        origins
            .iter()
            .filter_map(|origin| Some((origin.old()?, origin)))
            .for_each(|(old, origin)| fates[old] = *origin);

        let outer = document.line_at(node.start());
        let previous = elements
            .start
            .checked_sub(1)
            .map(|index| node.source.indent_at(list.item(index).range.start));
        let next = (elements.start..list.len.min(elements.end + 1))
            .find_map(|index| Parts::of(&list, index).indent());
        let indent = previous.or(next.map(str::to_owned)).unwrap_or_else(|| outer.deeper().indent);
        let mut page = Page { indent, newline: outer.newline.to_owned(), ..Page::default() };

        let remaining = len - elements.start;
        page.end_line(
            Parts::of(&list, elements.start),
            elements.start > 0 && (remaining > 0 || has_trailing_comma),
        );
        // L3: the first shapes of a list go below the comments that it holds.
        if list.len == 0 {
            let only = Parts::of(&list, 0);
            page.lines(only.loose);
            page.lines(only.above);
        }
        Ok(Self {
            node,
            list,
            elements,
            fates,
            passed: 0,
            remaining,
            is_emptied: len == 0,
            has_trailing_comma,
            outer,
            page,
        })
    }

    /// Writes a shape, with `freed` comments from inside it on lines above.
    pub(super) fn push(&mut self, origin: Origin, text: &str, freed: &[String]) {
        match origin {
            Origin::Kept(old) | Origin::Paired(old) if old >= self.passed => self.pass(old + 1),
            _ => {
                let is_leaving = |fate: &&Origin| matches!(fate, Origin::New | Origin::Moved(_));
                self.pass(
                    self.passed + self.fates[self.passed..].iter().take_while(is_leaving).count(),
                );
            }
        }
        let around =
            |old: usize| [0, 1].map(|side| Parts::of(&self.list, self.elements.start + old + side));
        let [before, after] = origin.old().map(around).unwrap_or_default();
        self.remaining -= 1;
        self.page.start_line(before, freed);
        self.page.shape(text);
        self.page.end_line(after, self.remaining > 0 || self.has_trailing_comma);
    }

    /// Writes what stays at the places of the old shapes before `until`.
    fn pass(&mut self, until: usize) {
        for old in self.passed..until {
            let index = self.elements.start + old;
            let before = Parts::of(&self.list, index);
            self.page.lines(before.loose);
            if self.fates[old] == Origin::New {
                self.page.lines(before.above);
                comments(before.lead).for_each(|(_, comment)| self.page.comment_line(&comment));
                self.page
                    .dropped
                    .extend(self.node.item(index).into_iter().flat_map(Node::comments));
                self.page.dropped.extend(comments(Parts::of(&self.list, index + 1).tail));
            }
        }
        self.passed = until;
    }

    /// The new text, and the comments that are not in it.
    pub(super) fn close(mut self) -> (Stretch, Vec<Comment>) {
        self.pass(self.fates.len());
        let (mut page, mut last) = (self.page, Parts::of(&self.list, self.elements.end));
        if self.list.len == 0 {
            last = Parts { loose: &[], above: &[], ..last };
        }
        page.lines(last.loose);
        if self.elements.end < self.list.len {
            page.start_line(last, &[]);
        } else if last.newline.is_some() {
            page.lines(last.above);
            page.lines(last.lead);
        } else {
            page.text.push_str(&self.outer.indent);
        }
        if self.is_emptied && page.text.trim().is_empty() {
            page.text.clear();
        }
        let range = self.list.gap(self.elements.start).range.start
            ..self.list.gap(self.elements.end).range.end;
        (
            Stretch { elements: self.elements, range, text: page.text, values: page.shapes },
            page.dropped,
        )
    }
}

/// The text so far. A line that has no indentation or ending of its own takes the previous one's.
#[derive(Default)]
struct Page {
    text: String,
    shapes: Vec<Range<usize>>,
    dropped: Vec<Comment>,
    indent: String,
    newline: String,
}

impl Page {
    fn copy(&mut self, tokens: &[Token]) {
        self.text.extend(tokens.iter().map(Token::text));
    }

    /// Copies lines, less a comma that stands in one: commas are written beside their shapes.
    fn lines(&mut self, tokens: &[Token]) {
        for line in tokens.split_inclusive(is_newline) {
            let Some(comma) = line.iter().position(|token| token.kind == Kind::Comma) else {
                self.copy(line);
                continue;
            };
            let (before, after) = (&line[..comma], trim_start(&line[comma + 1..]));
            let ends_line = after.first().is_some_and(is_newline);
            let before = if ends_line { trim_end(before) } else { before };
            if !(before.is_empty() && ends_line) {
                self.copy(before);
                self.copy(after);
            }
        }
    }

    fn comment_line(&mut self, comment: &str) {
        self.text.extend([&self.indent, comment, &self.newline]);
    }

    fn start_line(&mut self, before: Parts<'_>, freed: &[String]) {
        if let Some(indent) = before.indent() {
            indent.clone_into(&mut self.indent);
        }
        self.lines(before.above);
        freed.iter().for_each(|comment| self.comment_line(comment));
        self.text.push_str(&self.indent);
        self.lines(trim_start(before.lead));
    }

    fn shape(&mut self, text: &str) {
        self.shapes.push(self.text.len()..self.text.len() + text.len());
        self.text.push_str(text);
    }

    fn end_line(&mut self, after: Parts<'_>, has_comma: bool) {
        let (first, mut rest) = match after.tail.iter().position(|token| token.kind == Kind::Comma)
        {
            Some(comma) => (&after.tail[..comma], &after.tail[comma + 1..]),
            None => (&[][..], after.tail),
        };
        match after.newline {
            Some(newline) => newline.text().clone_into(&mut self.newline),
            None => rest = trim_end(rest),
        }
        self.copy(if has_comma { first } else { trim_end(first) });
        self.text.push_str(if has_comma { "," } else { "" });
        self.copy(rest);
        self.text.push_str(&self.newline);
    }
}

fn is_newline(token: &Token) -> bool {
    token.kind == Kind::Newline
}

fn trim_start(tokens: &[Token]) -> &[Token] {
    &tokens[usize::from(tokens.first().is_some_and(|token| token.kind == Kind::Space))..]
}

fn trim_end(tokens: &[Token]) -> &[Token] {
    match tokens {
        [kept @ .., last] if last.kind == Kind::Space => kept,
        _ => tokens,
    }
}

fn comments(tokens: &[Token]) -> impl Iterator<Item = Comment> {
    tokens
        .iter()
        .filter(|token| token.kind.is_comment())
        .map(|token| (token.start, token.text().to_owned()))
}
