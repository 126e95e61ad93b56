//! The one parser. It feeds a [`Sink`]: the outline, or a rowan tree.

use std::ops::Range;

use super::fault::{self, Fault, SyntaxErrors};
use super::lexer::Lexer;
use super::{Kind, MAX_BYTES, MAX_DEPTH, Tag};
use crate::diagnostic::Diagnostic;

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// Receives tokens in order, between the starts and finishes of the nodes that hold them. What lies
/// between two tokens is space and comments, for a sink that wants them to lex.
pub(super) trait Sink {
    fn token(&mut self, kind: Kind, range: Range<usize>);
    /// Comes just before a key's token.
    fn tag(&mut self, _: Tag) {}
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
    let mut lexer = Lexer::new(text, start);
    let mut parser = Parser {
        next: lexer.next_significant(),
        lexer,
        sink,
        faults: SyntaxErrors::new(text),
        previous_end: start,
        open: [0; 2],
        room: MAX_DEPTH.saturating_sub(depth),
    };
    parser.root();
    parser.faults.into_diagnostics()
}

struct Parser<'a, S> {
    lexer: Lexer<'a>,
    sink: &'a mut S,
    faults: SyntaxErrors<'a>,
    /// The token that the lexer is at, which the sink has not had yet.
    next: Option<Kind>,
    /// Where the token before it ends.
    previous_end: usize,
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

    fn container<const IS_OBJECT: bool>(&mut self) {
        let (kind, opener, closer) = match IS_OBJECT {
            true => (Kind::Object, Kind::OpenBrace, Kind::CloseBrace),
            false => (Kind::Array, Kind::OpenBracket, Kind::CloseBracket),
        };
        if self.open[0] + self.open[1] == self.room {
            self.report(Fault::TooDeep);
            return self.skip_rest();
        }
        let opened_at = self.lexer.range();
        self.sink.start(kind, opened_at.start);
        self.bump(opener);
        self.open[usize::from(IS_OBJECT)] += 1;
        loop {
            match self.next {
                Some(next) if next == closer => break self.bump(closer),
                None => break self.faults.report(Fault::Unclosed, opened_at),
                Some(Kind::CloseBrace | Kind::CloseBracket) => {
                    self.report(Fault::WrongCloser);
                    // It is left for a container further out, if there is one that it closes.
                    if self.open[usize::from(!IS_OBJECT)] == 0 {
                        self.skip();
                    }
                    break;
                }
                Some(Kind::Comma | Kind::Colon) => {
                    self.report(Fault::Stray);
                    self.skip();
                }
                Some(first) => {
                    if IS_OBJECT {
                        self.member(first);
                    } else {
                        self.value();
                    }
                    self.comma();
                }
            }
        }
        self.open[usize::from(IS_OBJECT)] -= 1;
        self.sink.finish(kind, self.previous_end);
    }

    #[inline(always)]
    fn comma(&mut self) {
        match self.next {
            Some(Kind::Comma) => self.bump(Kind::Comma),
            None | Some(Kind::CloseBrace | Kind::CloseBracket | Kind::Colon) => {}
            Some(Kind::Error) => self.report(Fault::ExpectedComma),
            Some(_) => {
                self.faults.report(Fault::MissingComma, self.previous_end..self.previous_end)
            }
        }
    }

    #[inline(always)]
    fn member(&mut self, first: Kind) {
        self.sink.start(Kind::Member, self.lexer.range().start);
        if first == Kind::String {
            self.sink.tag(self.lexer.tag());
            self.bump(Kind::String);
        } else {
            self.report(Fault::ExpectedKey);
            if !matches!(first, Kind::OpenBrace | Kind::OpenBracket) {
                self.skip();
            }
        }
        if self.next == Some(Kind::Colon) {
            self.bump(Kind::Colon);
        } else {
            self.report(Fault::ExpectedColon);
        }
        self.value();
        self.sink.finish(Kind::Member, self.previous_end);
    }

    #[inline(always)]
    fn bump(&mut self, kind: Kind) {
        let range = self.lexer.range();
        self.previous_end = range.end;
        self.sink.token(kind, range);
        self.next = self.lexer.next_significant();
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
