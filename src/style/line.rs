//! Finds out how the text around a place is laid out.

use std::borrow::Cow;
use std::sync::OnceLock;

use super::indent;
use crate::syntax::{Kind, tokens};
use crate::text::{newline_in, with_newline};
use crate::value::{Node, Source};

pub(super) const DEFAULT_UNIT: &str = "  ";

/// The indent unit is judged from this many bytes at the start of the root value, and from at most
/// this many indented lines, so that its cost does not grow with the file.
const SAMPLE_BYTES: usize = 16 * 1024;
const SAMPLE_LINES: usize = 9;

/// What new lines look like at some place.
#[derive(Debug, Clone)]
pub(crate) struct Line {
    /// That of the line on which the new text starts.
    pub(crate) indent: String,
    pub(crate) unit: String,
    /// The file's unit, where `unit` is another that holds near the line.
    pub(crate) file_unit: Option<String>,
    pub(crate) newline: &'static str,
}

impl Default for Line {
    fn default() -> Self {
        Self {
            indent: String::new(),
            unit: DEFAULT_UNIT.to_owned(),
            file_unit: None,
            newline: "\n",
        }
    }
}

impl Line {
    /// A line ending and the indentation.
    pub(crate) fn line_break(&self) -> String {
        [self.newline, &self.indent].concat()
    }

    /// A text with this line's ending in place of each of its own.
    pub(crate) fn ending<'t>(&self, text: &'t str) -> Cow<'t, str> {
        if !text.contains(['\n', '\r']) {
            return text.into();
        }
        with_newline(text, self.newline).into()
    }

    /// With the indent unit that the file has near this item of a list.
    pub(crate) fn near(self, list: Node<'_>, index: usize) -> Self {
        match indent::unit_near(list, index).filter(|unit| *unit != self.unit) {
            Some(unit) => Self { unit, file_unit: self.file_unit.or(Some(self.unit)), ..self },
            None => self,
        }
    }

    /// What stands here for a step that other lists take. `None` is one unit.
    pub(super) fn step<'s>(&'s self, usual: Option<&'s str>) -> &'s str {
        usual.filter(|it| Some(*it) != self.file_unit.as_deref()).unwrap_or(&self.unit)
    }

    pub(crate) fn deeper(&self) -> Self {
        self.indented([self.indent.as_str(), &self.unit].concat())
    }

    pub(crate) fn indented(&self, indent: String) -> Self {
        Self { indent, unit: self.unit.clone(), file_unit: self.file_unit.clone(), ..*self }
    }
}

/// The file's indent unit, and how far into the text an edit could change it.
#[derive(Debug, Clone)]
struct IndentUnit {
    text: String,
    judged_until: usize,
}

/// What is known of a file's lines as a whole.
#[derive(Debug, Clone, Default)]
pub(crate) struct LineHabits {
    indent_unit: OnceLock<IndentUnit>,
    /// A line ending that the current edit took out, which may have been the text's last.
    pub(crate) lost_newline: Option<&'static str>,
}

impl LineHabits {
    /// Follows a splice that took out `old` at the offset `start`.
    pub(crate) fn after_splice(&mut self, start: usize, old: &str) {
        self.lost_newline = self.lost_newline.or_else(|| newline_in(old));
        if self.indent_unit.get().is_some_and(|unit| start <= unit.judged_until) {
            self.indent_unit.take();
        }
    }

    pub(crate) fn unit(&self, source: &Source) -> &str {
        &self.indent_unit.get_or_init(|| source.judge_indent_unit()).text
    }

    /// The line that holds `offset`.
    pub(crate) fn line_at(&self, source: &Source, offset: usize) -> Line {
        let unit = self.unit(source).to_owned();
        let newline = source.newline_at(offset).or(self.lost_newline).unwrap_or("\n");
        Line { indent: source.indent_at(offset), unit, file_unit: None, newline }
    }
}

impl Source {
    /// The indentation of the line that holds `offset`.
    pub(crate) fn indent_at(&self, offset: usize) -> String {
        let line = self.buffer.chunks(self.buffer.line_start(offset)..offset);
        line.flat_map(str::chars).take_while(|c| matches!(c, ' ' | '\t')).collect()
    }

    /// The same for the byte at an address.
    pub(super) fn indent_before(&self, address: u32) -> Cow<'_, str> {
        let run = self.buffer.run_before(address);
        match memchr::memrchr2(b'\n', b'\r', run.as_bytes()).map(|newline| &run[newline + 1..]) {
            Some(line) => {
                line[..line.bytes().take_while(|byte| matches!(byte, b' ' | b'\t')).count()].into()
            }
            None => self.indent_at(self.buffer.offset_of(address)).into(),
        }
    }

    /// The ending of the line that holds `offset`, or of the line before if that one is far off.
    fn newline_at(&self, offset: usize) -> Option<&'static str> {
        let before = || self.buffer.line_start(offset).checked_sub(1);
        let until = |end: usize| self.buffer.line_end(offset..self.buffer.floor(end));
        // Each edit of a minified file would otherwise read to its end.
        let near = until(offset + SAMPLE_BYTES);
        let at = near.or_else(before).or_else(|| until(self.buffer.len()))?;
        let byte = |at: Option<usize>| self.buffer.byte(at?);
        Some(match [byte(at.checked_sub(1)), byte(Some(at)), byte(Some(at + 1))] {
            [_, Some(b'\r'), Some(b'\n')] | [Some(b'\r'), Some(b'\n'), _] => "\r\n",
            [_, Some(b'\r'), _] => "\r",
            _ => "\n",
        })
    }

    /// The commonest step from a line that ends in an opening bracket to the next line.
    fn judge_indent_unit(&self) -> IndentUnit {
        let start = self.root().start();
        let sample = self.buffer.slice(start..self.buffer.floor(start + SAMPLE_BYTES));
        let mut judged_until = start + SAMPLE_BYTES;
        let mut steps: Vec<&str> = Vec::new();
        let mut indent = Cow::Owned(self.indent_at(start));
        let mut opener_indent: Option<Cow<'_, str>> = None;
        let (mut line_start, mut has_tabs) = (None, false);
        for (kind, range) in tokens(&sample).filter(|(kind, _)| *kind != Kind::Space) {
            if kind == Kind::Newline {
                line_start = Some(range.end);
                continue;
            }
            if let Some(line_start) = line_start.take() {
                let this = &sample[line_start..range.start];
                let outer = opener_indent.as_deref().filter(|_| !kind.is_comment());
                steps.extend(
                    outer.and_then(|outer| this.strip_prefix(outer)).filter(|s| !s.is_empty()),
                );
                has_tabs |= this.starts_with('\t');
                indent = Cow::Borrowed(this);
            }
            if steps.len() == SAMPLE_LINES {
                judged_until = start + range.end;
                break;
            }
            if !kind.is_comment() {
                let opens = matches!(kind, Kind::OpenBrace | Kind::OpenBracket);
                opener_indent = opens.then(|| indent.clone());
            }
        }
        let votes = |step: &&&str| steps.iter().filter(|other| other == step).count();
        let fallback = if has_tabs { "\t" } else { DEFAULT_UNIT };
        let text = steps.iter().rev().max_by_key(votes).unwrap_or(&fallback);
        IndentUnit { text: (*text).to_owned(), judged_until }
    }
}
