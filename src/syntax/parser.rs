//! The one parser. It feeds a [`Sink`]: the outline, or a rowan tree.

use std::ops::Range;

use super::Kind;
use super::fault::{self, Fault, Faults};
use super::lexer::Lexer;
use crate::diagnostic::Diagnostic;

/// The largest text, so that offsets fit in 32 bits with room for edits.
pub(crate) const MAX_BYTES: usize = 1 << 30;

/// The deepest nesting. It bounds every recursion over values, this parser's included.
pub(crate) const MAX_DEPTH: usize = 128;

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// Receives every token in order, between the starts and finishes of the nodes that hold it.
pub(super) trait Sink {
    fn token(&mut self, kind: Kind, range: Range<usize>);
    fn start(&mut self, kind: Kind, offset: usize);
    fn finish(&mut self, kind: Kind, offset: usize);
}

/// Parses `text` as a value that lies inside `depth` containers, and returns its errors.
pub(super) fn parse(text: &str, depth: usize, sink: &mut impl Sink) -> Vec<Diagnostic> {
    if text.len() > MAX_BYTES {
        return vec![fault::too_large()];
    }
    let start = if text.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 };
    if start > 0 {
        sink.token(Kind::ByteOrderMark, 0..start);
    }
    let mut parser = Parser {
        lexer: Lexer::new(text, start),
        sink,
        faults: Faults::new(text),
        peeked: None,
        previous_end: start,
        closers: Vec::new(),
        room: MAX_DEPTH.saturating_sub(depth),
    };
    parser.root();
    parser.faults.into_diagnostics()
}

struct Parser<'a, S> {
    lexer: Lexer<'a>,
    sink: &'a mut S,
    faults: Faults<'a>,
    /// A token that has been lexed and not yet given to the sink.
    peeked: Option<Kind>,
    /// Where the last token that is not trivia ends.
    previous_end: usize,
    /// The bracket that each open container waits for.
    closers: Vec<Kind>,
    room: usize,
}

impl<S: Sink> Parser<'_, S> {
    fn root(&mut self) {
        if self.peek().is_none() {
            return self.report(Fault::Empty);
        }
        while !self.value() && self.peek().is_some() {
            self.skip();
        }
        if self.peek().is_some() {
            self.report(Fault::Trailing);
            self.skip_rest();
        }
    }

    /// Parses a value, or else reports that one is missing and takes nothing.
    #[inline]
    fn value(&mut self) -> bool {
        match self.peek() {
            Some(Kind::OpenBrace) => self.container(Kind::Object, Kind::CloseBrace),
            Some(Kind::OpenBracket) => self.container(Kind::Array, Kind::CloseBracket),
            Some(kind) if kind.is_scalar() => self.bump(kind),
            Some(Kind::Error) => {
                self.report(Fault::ExpectedValue);
                self.skip();
            }
            _ => {
                self.report(Fault::ExpectedValue);
                return false;
            }
        }
        true
    }

    fn container(&mut self, kind: Kind, closer: Kind) {
        if self.closers.len() == self.room {
            self.report(Fault::TooDeep);
            return self.skip_rest();
        }
        let opener = self.lexer.range();
        self.sink.start(kind, opener.start);
        self.bump(if kind == Kind::Object { Kind::OpenBrace } else { Kind::OpenBracket });
        self.closers.push(closer);
        loop {
            match self.peek() {
                Some(next) if next == closer => break self.bump(closer),
                None => break self.faults.report(Fault::Unclosed, opener),
                Some(next @ (Kind::CloseBrace | Kind::CloseBracket)) => {
                    self.report(Fault::WrongCloser);
                    if self.closers.contains(&next) {
                        break;
                    }
                    break self.skip();
                }
                Some(Kind::Comma | Kind::Colon) => {
                    self.report(Fault::Stray);
                    self.skip();
                }
                Some(next) => self.item(kind, next),
            }
        }
        self.closers.pop();
        self.sink.finish(kind, self.previous_end);
    }

    /// Parses a member or an element, and the comma after it.
    #[inline]
    fn item(&mut self, container: Kind, first: Kind) {
        if container == Kind::Object {
            self.member(first);
        } else {
            self.value();
        }
        match self.peek() {
            Some(Kind::Comma) => self.bump(Kind::Comma),
            None | Some(Kind::CloseBrace | Kind::CloseBracket | Kind::Colon) => {}
            Some(Kind::Error) => self.report(Fault::ExpectedComma),
            Some(_) => {
                self.faults.report(Fault::MissingComma, self.previous_end..self.previous_end)
            }
        }
    }

    #[inline]
    fn member(&mut self, first: Kind) {
        self.sink.start(Kind::Member, self.lexer.range().start);
        if first == Kind::String {
            self.bump(Kind::String);
        } else {
            self.report(Fault::ExpectedKey);
            if !matches!(first, Kind::OpenBrace | Kind::OpenBracket) {
                self.skip();
            }
        }
        if self.peek() == Some(Kind::Colon) {
            self.bump(Kind::Colon);
        } else {
            self.report(Fault::ExpectedColon);
        }
        self.value();
        self.sink.finish(Kind::Member, self.previous_end);
    }

    /// The next token that is not trivia. Trivia reaches the sink only now, so that a node
    /// finished before this call does not hold the space after it.
    #[inline]
    fn peek(&mut self) -> Option<Kind> {
        while self.peeked.is_none() {
            match self.lexer.next()? {
                kind if kind.is_trivia() => self.sink.token(kind, self.lexer.range()),
                kind => self.peeked = Some(kind),
            }
        }
        self.peeked
    }

    #[inline]
    fn bump(&mut self, kind: Kind) {
        let range = self.lexer.range();
        self.previous_end = range.end;
        self.peeked = None;
        self.sink.token(kind, range);
    }

    fn skip(&mut self) {
        self.bump(Kind::Error);
    }

    fn skip_rest(&mut self) {
        self.faults.close();
        while self.peek().is_some() {
            self.skip();
        }
    }

    /// Reports a fault at the peeked token. At the end of the text the fault is that a
    /// container is unclosed, which the container reports.
    #[cold]
    fn report(&mut self, fault: Fault) {
        if self.peeked.is_some() || fault == Fault::Empty {
            self.faults.report(fault, self.lexer.range());
        }
    }
}
