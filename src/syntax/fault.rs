//! Words the parser's errors, and gives each common near miss a message of its own.

use std::ops::Range;

use super::MAX_DEPTH;
use super::scalar::{StringFault, scan_string};
use crate::diagnostic::{Code, Diagnostic, Fix, quoted};
use crate::text::BYTE_ORDER_MARK;

/// Errors past this many are left out: they mostly follow from the first.
const MAX_ERRORS: usize = 100;

const RESTORE: &str = "the file may be cut off: restore it from version control or a backup";

const CURLY_QUOTES: [char; 7] = ['‘', '’', '“', '”', '„', '«', '»'];
const STRAIGHT: &str = "use straight double quotes";

/// What the parser knows when it meets an error.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Fault {
    Empty,
    ExpectedValue,
    ExpectedKey,
    ExpectedColon,
    ExpectedComma,
    MissingComma,
    Stray,
    WrongCloser,
    Unclosed,
    Trailing,
    TooDeep,
}

pub(super) struct SyntaxErrors<'a> {
    text: &'a str,
    found: Vec<Diagnostic>,
    latest_end: Option<usize>,
    closed: bool,
}

impl<'a> SyntaxErrors<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { text, found: Vec::new(), latest_end: None, closed: false }
    }

    /// Keeps one error for each line or item, so that one slip is not reported three times.
    #[cold]
    pub(super) fn report(&mut self, fault: Fault, range: Range<usize>) {
        if self.closed {
            return;
        }
        let since_latest = |end: usize| self.text.get(end..range.start).unwrap_or("");
        let is_echo =
            self.latest_end.is_some_and(|end| !since_latest(end).contains([',', '\n', '\r']));
        self.latest_end = Some(range.end);
        if is_echo && !matches!(fault, Fault::Unclosed | Fault::TooDeep) {
            return;
        }
        // What follows these is words that were never meant as JSON, so its errors would mislead.
        let (token, rest) = (&self.text[range.clone()], &self.text[range.end..]);
        let is_open = token
            .strip_prefix('"')
            .is_some_and(|inside| scan_string(inside.as_bytes()).1 == Some(StringFault::Unclosed));
        let derails = token == "#" || (is_open && closes_later(rest));
        let found = describe(fault, self.text, range);
        self.closed = derails || found.code() == Code::CutOff || self.found.len() + 1 == MAX_ERRORS;
        self.found.push(found);
    }

    /// Ignores all later faults.
    pub(super) fn close(&mut self) {
        self.closed = true;
    }

    pub(super) fn into_diagnostics(mut self) -> Vec<Diagnostic> {
        if self.found.is_empty() {
            return self.found;
        }
        if let Some(cause) = whole_file_cause(self.text, &self.found) {
            return vec![cause];
        }
        if self.found.len() > 1 && self.found.last().is_some_and(|last| last.code() == Code::CutOff)
        {
            // Either an earlier slip hid a bracket, or the cut is what broke the last token.
            if looks_whole(self.text) {
                self.found.pop();
            } else {
                let is_last = |span: &Range<usize>| span.end == self.text.len();
                self.found
                    .retain(|one| one.code() == Code::CutOff || !one.span().is_some_and(is_last));
            }
        }
        self.found
    }
}

fn looks_whole(text: &str) -> bool {
    text.trim_end().ends_with(['}', ']'])
}

pub(crate) fn too_large() -> Diagnostic {
    Diagnostic::new(Code::TooLarge, "the text is larger than 1 GiB, the most that dhmap edits")
        .with_hint("split the map into several files")
}

/// A cause that explains every error in a broken text.
fn whole_file_cause(text: &str, errors: &[Diagnostic]) -> Option<Diagnostic> {
    if let Some(found) =
        Diagnostic::if_lfs_pointer(text.trim_start_matches(BYTE_ORDER_MARK).as_bytes())
    {
        return Some(found.at(0..0));
    }
    if text.trim_start_matches(BYTE_ORDER_MARK).starts_with("```") {
        let found = syntax("the text is in a Markdown code fence", "take out the lines with ```");
        return Some(found.at(0..0));
    }
    let starts_line = |&at: &usize| at == 0 || text[..at].ends_with(['\n', '\r', '\u{feff}']);
    let is_error = |at| errors.iter().filter_map(Diagnostic::span).any(|span| span.start == at);
    let (at, marker) = ["<<<<<<<", "=======", ">>>>>>>"].into_iter().find_map(|marker| {
        let mut places = memchr::memmem::find_iter(text.as_bytes(), marker).filter(starts_line);
        // A comment can hold a rule of these signs, but git follows its own with a name.
        let at = places.find(|&at| is_error(at) || text[at + marker.len()..].starts_with(' '))?;
        Some((at, marker))
    })?;
    let found = Diagnostic::new(Code::ConflictMarker, "the file holds git conflict markers");
    Some(found.with_hint("finish the merge first").at(at..at + marker.len()))
}

fn syntax(message: impl Into<String>, hint: impl Into<String>) -> Diagnostic {
    Diagnostic::new(Code::Syntax, message).with_hint(hint)
}

fn describe(fault: Fault, text: &str, range: Range<usize>) -> Diagnostic {
    // An empty file has no token at fault, whatever comment or space was lexed last.
    let range = if fault == Fault::Empty { text.len()..text.len() } else { range };
    let token = &text[range.clone()];
    let shown = quoted(token);
    if let Some(found) = near_miss(text, range.clone()) {
        return found;
    }
    let is_word = token.starts_with(|c: char| c.is_alphanumeric() || matches!(c, '_' | '$'));
    let found = match fault {
        Fault::Empty => Diagnostic::new(Code::EmptyFile, "the file is empty: it holds no value")
            .with_hint("restore it from version control, or start it with `{}`"),
        Fault::ExpectedKey if follows_decimal_comma(text, &range) => {
            syntax("a number has a decimal comma", "write a decimal point, as in `1.5`")
        }
        Fault::ExpectedKey if is_word => {
            syntax(format!("the key {shown} is unquoted"), "put it in double quotes")
        }
        Fault::ExpectedKey => {
            syntax(format!("expected a key, found {shown}"), "a member is `\"key\": value`")
        }
        Fault::ExpectedValue => bad_value(token),
        Fault::ExpectedColon => {
            syntax(format!("expected a colon, found {shown}"), "put `:` after the key")
        }
        Fault::ExpectedComma => {
            syntax(format!("expected a comma, found {shown}"), "put `,` between items")
        }
        Fault::MissingComma => {
            syntax("a comma is missing", "put `,` between items").with_fix(Fix::Comma)
        }
        Fault::Stray if token == "," => syntax("a comma has no item before it", "take it out"),
        Fault::Stray => {
            syntax("a colon follows no key", "a comma or a `{` may be missing before it")
        }
        Fault::WrongCloser => {
            let wanted = if token == "}" { "]" } else { "}" };
            syntax(format!("expected `{wanted}`, found {shown}"), "brackets close in reverse order")
        }
        Fault::Unclosed => {
            Diagnostic::new(Code::CutOff, format!("the file ends before this {shown} is closed"))
                .with_hint(RESTORE)
        }
        Fault::Trailing => syntax(
            format!("found {shown} after the end of the value"),
            "a file holds one value: look for a closing bracket too many before this",
        ),
        Fault::TooDeep => {
            Diagnostic::new(Code::TooDeep, format!("nesting is more than {MAX_DEPTH} deep"))
                .with_hint("flatten the value")
        }
    };
    found.at(range)
}

fn follows_decimal_comma(text: &str, range: &Range<usize>) -> bool {
    let before = text[..range.start].strip_suffix(',');
    before.is_some_and(|before| before.ends_with(|c: char| c.is_ascii_digit()))
        && text[range.clone()].starts_with(|c: char| c.is_ascii_digit())
}

fn bad_value(token: &str) -> Diagnostic {
    let (shown, lower) = (quoted(token), token.to_ascii_lowercase());
    match lower.trim_start_matches(['-', '+']) {
        "nan" | "inf" | "infinity" => {
            syntax(format!("{shown} is not a number that JSON can hold"), "write a finite number")
        }
        word @ ("true" | "false" | "null") => {
            syntax(format!("{shown} is not a value"), format!("write `{word}`"))
        }
        _ if token
            .starts_with(|c: char| c.is_ascii_digit() || matches!(c, '-' | '+' | '.' | '−')) =>
        {
            syntax(
                format!("{shown} is not a valid number"),
                "write it like `0.5`, `-2` or `1e3`, with no unit, `+` or leading zero",
            )
        }
        _ if token.starts_with(char::is_alphabetic) => {
            syntax(format!("the text {shown} is unquoted"), "put it in double quotes")
        }
        _ => syntax(format!("expected a value, found {shown}"), "write a value here, or `null`"),
    }
}

/// Explains a token that is wrong wherever it stands.
fn near_miss(text: &str, range: Range<usize>) -> Option<Diagnostic> {
    let token = &text[range.clone()];
    let cut_off = |inside: &str| {
        Diagnostic::new(Code::CutOff, format!("the file ends inside this {inside}"))
            .with_hint(RESTORE)
    };
    let found = match token.chars().next()? {
        '"' => {
            let at_byte = |at: usize| range.start + 1 + at..range.start + 2 + at;
            match scan_string(&token.as_bytes()[1..]).1? {
                StringFault::Unclosed if token.contains(CURLY_QUOTES) && looks_whole(text) => {
                    syntax("a string ends in a curly quote", STRAIGHT)
                }
                StringFault::Unclosed if text[range.end..].trim().is_empty() => cut_off("string"),
                StringFault::Unclosed if closes_later(&text[range.end..]) => syntax(
                    "a string holds a line break",
                    "write the break as `\\n`, and the string on one line",
                ),
                StringFault::Unclosed => syntax("a string is not closed on its line", "add a `\"`"),
                StringFault::Control(at) => {
                    let hint = "write it as an escape, such as `\\t`";
                    return Some(
                        syntax("a string holds a control character", hint).at(at_byte(at)),
                    );
                }
                StringFault::Escape(at) => {
                    let hint = "write a backslash as `\\\\`";
                    return Some(syntax("a string holds an invalid escape", hint).at(at_byte(at)));
                }
            }
        }
        '/' if token.starts_with("/*") => cut_off("comment"),
        '\'' => syntax("a string is in single quotes", STRAIGHT),
        _ if token.contains(CURLY_QUOTES) => syntax("a string is in curly quotes", STRAIGHT),
        _ if token.contains(['，', '：', '｛', '｝', '［', '］', '＂']) => {
            syntax("the punctuation is full-width", "write `,`, `:`, brackets and quotes in ASCII")
        }
        '#' => syntax("`#` does not start a comment", "start it with `//`"),
        _ => return invisible_character(token, range.start),
    };
    Some(found.at(range))
}

/// Whether the next quote ends a string, and does not start one.
fn closes_later(rest: &str) -> bool {
    let is_escaped = |at: &usize| rest[..*at].ends_with('\\');
    let quote = rest.match_indices('"').map(|(at, _)| at).find(|at| !is_escaped(at));
    let after = quote.map(|at| rest[at + 1..].trim_start_matches([' ', '\t']));
    after.is_some_and(|after| {
        after.is_empty()
            || after.starts_with([',', '}', ']', '\n', '\r'])
            || after.starts_with("//")
    })
}

fn invisible_character(token: &str, start: usize) -> Option<Diagnostic> {
    token.char_indices().find_map(|(at, c)| {
        let name = match c {
            '\u{a0}' | '\u{2007}' | '\u{202f}' => "a no-break space",
            '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' => "a zero-width character",
            _ if c.is_control() => "a control character",
            _ if c.is_whitespace() => "an unusual space",
            _ => return None,
        };
        let message = format!("{name} (U+{:04X}) stands outside a string", u32::from(c));
        let hint = match c {
            '\u{1b}' => "take out the terminal's colour codes",
            _ if c.is_whitespace() => "replace it with an ordinary space",
            _ => "take it out",
        };
        let found = syntax(message, hint);
        Some(found.at(start + at..start + at + c.len_utf8()))
    })
}
