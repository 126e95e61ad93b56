//! The one parser. It feeds a [`Sink`]: the outline, or a rowan tree.

use std::ops::Range;

use super::fault::{self, Fault, SyntaxErrors};
use super::lexer::Lexer;
use super::{Kind, MAX_BYTES, MAX_DEPTH, Tag};
use crate::diagnostic::Diagnostic;
use crate::text::BYTE_ORDER_MARK;

/// Receives tokens in order, between the starts and finishes of the nodes that hold them. What lies
/// between two tokens is space and comments, for a sink that wants them to lex.
pub(super) trait Sink {
    /// What it has to remember of a node until that is finished.
    type Open;

    fn token(&mut self, kind: Kind, range: Range<usize>);
    fn key(&mut self, _: Tag, range: Range<usize>) {
        self.token(Kind::String, range);
    }
    fn start(&mut self, kind: Kind, offset: usize) -> Self::Open;
    fn finish(&mut self, kind: Kind, open: Self::Open);
}

/// Parses `text` as a value that lies inside `depth` containers, and returns the sink and the errors.
pub(super) fn parse<S: Sink>(text: &str, depth: usize, mut sink: S) -> (S, Vec<Diagnostic>) {
    if text.len() > MAX_BYTES {
        return (sink, vec![fault::too_large()]);
    }
    let start = if text.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 };
    if start > 0 {
        sink.token(Kind::ByteOrderMark, 0..start);
    }
    let mut lexer = Lexer::new(text, start);
    let mut parser = Parser {
        next: lexer.next(),
        lexer,
        sink,
        faults: SyntaxErrors::new(text),
        open: [0; 2],
        room: MAX_DEPTH.saturating_sub(depth),
    };
    parser.root();
    (parser.sink, parser.faults.into_diagnostics())
}

struct Parser<'a, S> {
    lexer: Lexer<'a>,
    sink: S,
    faults: SyntaxErrors<'a>,
    /// The token that the lexer is at, which the sink has not had yet.
    next: Option<Kind>,
    /// How many arrays, and how many objects, are open.
    open: [usize; 2],
    room: usize,
}

impl<S: Sink> Parser<'_, S> {
    fn root(&mut self) {
        if self.next.is_none() {
            return self.report(Fault::Empty);
        }
        while !self.value() && self.next.is_some() {
            self.skip();
        }
        if self.next.is_some() {
            self.report(Fault::Trailing);
            self.skip_rest();
        }
    }

    /// Parses a value, or else reports that one is missing and takes nothing.
    #[inline(always)]
    fn value(&mut self) -> bool {
        match self.next {
            Some(kind) if kind.is_scalar() => self.bump(kind),
            Some(Kind::OpenBrace) => self.container::<true>(),
            Some(Kind::OpenBracket) => self.container::<false>(),
            _ => return self.no_value(),
        }
        true
    }

    /// Text that is no token stands in for a value.
    #[cold]
    fn no_value(&mut self) -> bool {
        let is_error = self.next == Some(Kind::Error);
        self.report(Fault::ExpectedValue);
        if is_error {
            self.skip();
        }
        is_error
    }

    fn container<const IS_OBJECT: bool>(&mut self) {
        let (kind, opener, closer) = match IS_OBJECT {
            true => (Kind::Object, Kind::OpenBrace, Kind::CloseBrace),
            false => (Kind::Array, Kind::OpenBracket, Kind::CloseBracket),
        };
        if self.open[0] + self.open[1] == self.room {
            self.report(Fault::TooDeep);
            return self.skip_rest();
        }
        let opened_at = self.lexer.range().start;
        let node = self.sink.start(kind, opened_at);
        self.bump(opener);
        self.open[usize::from(IS_OBJECT)] += 1;
        loop {
            match self.next {
                Some(Kind::String) if IS_OBJECT => self.member(true),
                Some(Kind::Number) if !IS_OBJECT => self.bump(Kind::Number),
                Some(next) if next == closer => break self.bump(closer),
                Some(Kind::OpenBrace | Kind::OpenBracket | Kind::String) if !IS_OBJECT => {
                    self.value();
                }
                _ => match self.unusual_item(IS_OBJECT, opened_at) {
                    true => continue,
                    false => break,
                },
            }
            self.comma(closer);
        }
        self.open[usize::from(IS_OBJECT)] -= 1;
        self.sink.finish(kind, node);
    }

    /// Takes whatever else stands where an item is due, and says whether the container goes on.
    /// Kept apart, the common cases compile to a few comparisons and not to a jump table.
    #[inline(never)]
    fn unusual_item(&mut self, is_object: bool, opened_at: usize) -> bool {
        match self.next {
            None => {
                self.faults.report(Fault::Unclosed, opened_at..opened_at + 1);
                return false;
            }
            Some(Kind::CloseBrace | Kind::CloseBracket) => {
                self.report(Fault::WrongCloser);
                // It is left for a container further out, if there is one that it closes.
                if self.open[usize::from(!is_object)] == 0 {
                    self.skip();
                }
                return false;
            }
            Some(Kind::Comma | Kind::Colon) => {
                self.report(Fault::Stray);
                self.skip();
                return true;
            }
            Some(_) if is_object => self.member(false),
            Some(_) => _ = self.value(),
        }
        self.comma(if is_object { Kind::CloseBrace } else { Kind::CloseBracket });
        true
    }

    #[inline(always)]
    fn comma(&mut self, closer: Kind) {
        if self.next == Some(Kind::Comma) {
            self.bump(Kind::Comma);
        } else if self.next != Some(closer) {
            self.no_comma();
        }
    }

    #[cold]
    fn no_comma(&mut self) {
        match self.next {
            None | Some(Kind::CloseBrace | Kind::CloseBracket | Kind::Colon) => {}
            Some(Kind::Error) => self.report(Fault::ExpectedComma),
            Some(_) => {
                let end = self.lexer.previous_end();
                self.faults.report(Fault::MissingComma, end..end);
            }
        }
    }

    #[inline(always)]
    fn member(&mut self, has_key: bool) {
        let node = self.sink.start(Kind::Member, self.lexer.range().start);
        if has_key {
            self.sink.key(self.lexer.tag(), self.lexer.range());
            self.next = self.lexer.next();
        } else {
            self.report(Fault::ExpectedKey);
            if !matches!(self.next, Some(Kind::OpenBrace | Kind::OpenBracket)) {
                self.skip();
            }
        }
        if self.next == Some(Kind::Colon) {
            self.bump(Kind::Colon);
        } else {
            self.report(Fault::ExpectedColon);
        }
        self.value();
        self.sink.finish(Kind::Member, node);
    }

    #[inline(always)]
    fn bump(&mut self, kind: Kind) {
        self.sink.token(kind, self.lexer.range());
        self.next = self.lexer.next();
    }

    #[cold]
    fn skip(&mut self) {
        self.bump(Kind::Error);
    }

    fn skip_rest(&mut self) {
        self.faults.close();
        while self.next.is_some() {
            self.skip();
        }
    }

    /// Reports a fault at the next token. At the end of the text the fault is that a container is
    /// unclosed, which the container reports.
    #[cold]
    fn report(&mut self, fault: Fault) {
        if self.next.is_some() || fault == Fault::Empty {
            self.faults.report(fault, self.lexer.range());
        }
    }
}
