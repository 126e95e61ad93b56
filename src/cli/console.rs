//! Standard output and standard error. Nothing else prints.

use std::borrow::Cow;
use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Stderr, Stdout, Write};
use std::num::NonZero;

use anstream::stream::{AsLockedWrite, RawStream};
use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;
use serde_json::json;

use super::{Common, Stop, Verdict, json, snippet};
use crate::diagnostic::{Code, Diagnostic, Error, printable};

pub(super) const BOLD: Style = Style::new().bold();
pub(super) const FAINT: Style = Style::new().dimmed();
pub(super) const ADDED: Style = AnsiColor::Green.on_default();
pub(super) const REMOVED: Style = AnsiColor::Red.on_default();
const HUNK: Style = AnsiColor::Cyan.on_default();

pub(super) struct Console {
    out: BufWriter<AutoStream<Stdout>>,
    err: AutoStream<Stderr>,
    out_is_coloured: bool,
    err_is_coloured: bool,
    /// Whether a person reads standard output, and not a program that needs exact bytes.
    out_is_shown: bool,
    /// After the first failure nothing more is written, and the command goes on to its end.
    out_failure: Option<io::Error>,
    bar: ProgressBar,
    pub(super) is_json: bool,
    max_diagnostics: usize,
    /// What to call the step that a diagnostic's index counts.
    pub(super) step: &'static str,
}

/// A stream that passes every byte on, and whether to colour what goes to it.
fn stream<S: RawStream + AsLockedWrite>(
    raw: S,
    choice: clap::ColorChoice,
) -> (AutoStream<S>, bool) {
    let is_coloured = match choice {
        clap::ColorChoice::Auto => AutoStream::choice(&raw) != ColorChoice::Never,
        choice => choice == clap::ColorChoice::Always,
    };
    (if is_coloured { AutoStream::always(raw) } else { AutoStream::always_ansi(raw) }, is_coloured)
}

impl Console {
    pub(super) fn new(common: &Common) -> Self {
        let (out, out_is_coloured) = stream(io::stdout(), common.color);
        let (err, err_is_coloured) = stream(io::stderr(), common.color);
        Self {
            out: BufWriter::with_capacity(1 << 16, out),
            err,
            out_is_coloured,
            err_is_coloured,
            out_is_shown: io::stdout().is_terminal(),
            out_failure: None,
            bar: ProgressBar::hidden(),
            is_json: common.json,
            max_diagnostics: NonZero::new(common.max_diagnostics).map_or(usize::MAX, usize::from),
            step: "edit",
        }
    }

    /// For an option that needs standard output itself. The parser sees such a conflict only if
    /// `--json` comes after the command.
    pub(super) fn refuse_json_with(&self, option: &str, is_given: bool) -> Result<(), Stop> {
        let message = format!("`{option}` cannot be used with `--json`");
        Stop::usage_if(is_given && self.is_json, &message)
    }

    /// Writes exactly these bytes to standard output.
    pub(super) fn bytes(&mut self, bytes: &[u8]) {
        if self.out_failure.is_some() {
            return;
        }
        let out = &mut self.out;
        self.out_failure = match self.out_is_shown {
            true => self.bar.suspend(|| out.write_all(bytes).and_then(|()| out.flush())),
            false => out.write_all(bytes),
        }
        .err();
    }

    /// Writes text in which users' words are already printable.
    pub(super) fn text(&mut self, text: &str) {
        self.bytes(text.as_bytes());
    }

    /// `text` in a style, if standard output has colours.
    pub(super) fn paint<'t>(&self, style: Style, text: &'t str) -> Cow<'t, str> {
        if self.out_is_coloured { format!("{style}{text}{style:#}").into() } else { text.into() }
    }

    /// The line above what is said of one map among several.
    pub(super) fn heading(&self, title: impl Display) -> String {
        format!("{}\n", self.paint(BOLD, &printable(&format!("== {title}"))))
    }

    /// Writes a file: its bytes for a program, or its text made printable for a terminal.
    pub(super) fn file(&mut self, text: &str, bytes: &[u8]) {
        match self.out_is_shown {
            true => self.text(&text.lines().map(|line| printable(line) + "\n").collect::<String>()),
            false => self.bytes(bytes),
        }
    }

    /// Writes a unified diff: exact for a program, or coloured and printable for a person.
    pub(super) fn diff(&mut self, diff: &str) {
        if !self.out_is_shown && !self.out_is_coloured {
            return self.text(diff);
        }
        let lines = diff.lines().enumerate().map(|(index, line)| {
            let style = match line.as_bytes().first() {
                _ if index < 2 => BOLD,
                Some(b'@') => HUNK,
                Some(b'-') => REMOVED,
                Some(b'+') => ADDED,
                _ => Style::new(),
            };
            format!("{}\n", self.paint(style, &printable(line)))
        });
        self.text(&lines.collect::<String>());
    }

    /// Writes the one value that `--json` prints.
    pub(super) fn json(&mut self, value: &impl Serialize) {
        self.text(&(json::spell(value, "") + "\n"));
    }

    /// Writes a line of status to standard error.
    pub(super) fn say(&mut self, line: &str) {
        self.error_text(&format!("{}\n", printable(line)));
    }

    fn error_text(&mut self, text: &str) {
        // Keeps the two streams in order where they go to one place.
        if self.out_failure.is_none() {
            self.out_failure = self.out.flush().err();
        }
        // A failure here has nowhere to be reported.
        self.bar.suspend(|| self.err.write_all(text.as_bytes())).ok();
    }

    /// Those of one file's diagnostics that are to be shown. Errors are the last to be left out.
    pub(super) fn capped<'d>(&self, found: &'d [Diagnostic]) -> Vec<&'d Diagnostic> {
        let errors = found.iter().filter(|found| found.is_error()).count();
        let mut warnings = 0..self.max_diagnostics.saturating_sub(errors);
        found
            .iter()
            .filter(|found| found.is_error() || warnings.next().is_some())
            .take(self.max_diagnostics)
            .collect()
    }

    /// Writes one file's diagnostics to standard error, unless they go into the JSON.
    pub(super) fn diagnostics(&mut self, found: &[Diagnostic]) {
        if self.is_json {
            return;
        }
        let shown = self.capped(found);
        for diagnostic in &shown {
            self.error_text(&snippet::render(diagnostic, self.step, self.err_is_coloured));
        }
        if shown.len() < found.len() {
            self.say(&format!(
                "{} more are not shown: `--max-diagnostics 0` shows all",
                found.len() - shown.len()
            ));
        }
    }

    /// Reports an error that ends the command.
    pub(super) fn refusal(&mut self, error: &Error) {
        self.diagnostics(error.diagnostics());
        if self.is_json {
            self.json(&json!({ "diagnostics": self.capped(error.diagnostics()) }));
        }
    }

    pub(super) fn usage(&mut self, message: &str) {
        self.say(&format!("error: {message}"));
        self.error_text("\nFor more information, try '--help'.\n");
    }

    /// Shows a terminal how far a run over several files is.
    pub(super) fn start_progress(&mut self, action: &'static str, files: usize) {
        self.bar.finish_and_clear();
        let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}");
        if let (2.., Ok(style)) = (files, style) {
            self.bar = ProgressBar::new(files as u64).with_message(action).with_style(style);
        }
    }

    pub(super) fn advance(&self) {
        self.bar.inc(1);
    }

    pub(super) fn end_progress(&self) {
        self.bar.finish_and_clear();
    }

    /// Fails if output was lost. A reader that has gone away, as `head` does, has lost nothing.
    pub(super) fn close(mut self) -> Verdict {
        self.end_progress();
        let failure = self.out_failure.take().or_else(|| self.out.flush().err());
        let Some(cause) = failure.filter(|cause| cause.kind() != io::ErrorKind::BrokenPipe) else {
            return Verdict::Pass;
        };
        let found = Diagnostic::new(Code::Io, format!("cannot write to standard output: {cause}"));
        self.error_text(&snippet::render(&found, self.step, self.err_is_coloured));
        Verdict::Fail
    }
}
