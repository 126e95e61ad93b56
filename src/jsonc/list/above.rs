//! The comment lines above an item, for a move that takes them along.

use super::{List, Token};
use crate::diagnostic::Diagnostic;
use crate::jsonc::{Document, Slot};
use crate::syntax::Kind;

impl Document {
    /// Takes out the lines that hold only comments and stand directly above an item that starts
    /// its line, and returns them without indentation and line ends.
    pub(in crate::jsonc) fn take_lines_above(
        &mut self,
        slot: Slot,
    ) -> Result<Vec<String>, Diagnostic> {
        let list = List::read(self.node(slot.list), slot.index..=slot.index)?;
        let tokens = &list.gap(slot.index).tokens;
        let Some(last) = tokens.iter().rposition(is_newline) else { return Ok(Vec::new()) };
        let is_comment_line = |line: &&[Token]| {
            line.iter().any(|token| token.kind.is_comment())
                && line.iter().all(|token| token.kind != Kind::Comma)
        };
        // The gap's first line is the previous item's.
        let lines: Vec<_> = tokens[..=last].split_inclusive(is_newline).skip(1).collect();
        let kept = lines.iter().rposition(|line| !is_comment_line(line)).map_or(0, |at| at + 1);
        if let Some(first) = lines.get(kept) {
            self.splice(first[0].start..tokens[last].range().end, "")?;
        }
        let bare = |line: &&[Token]| {
            let words = line[..line.len() - 1].iter().skip_while(|token| token.kind == Kind::Space);
            words.map(Token::text).collect()
        };
        Ok(lines[kept..].iter().map(bare).collect())
    }

    /// Writes comment lines directly above an item, which gets a new line if it shares one.
    pub(in crate::jsonc) fn put_lines_above(
        &mut self,
        slot: Slot,
        lines: &[String],
    ) -> Result<(), Diagnostic> {
        if lines.is_empty() {
            return Ok(());
        }
        let list = List::read(self.node(slot.list), slot.index..=slot.index)?;
        let gap = list.gap(slot.index);
        let own = self.line_at(gap.range.end);
        let (range, style, end) = match gap.tokens.iter().rfind(|token| is_newline(token)) {
            Some(newline) => (newline.start..newline.start, own, String::new()),
            None => {
                let space = gap.tokens.last().filter(|token| token.kind == Kind::Space);
                let style = self.line_at(self.node(slot.list).start()).deeper();
                let end = style.line_break();
                (space.map_or(gap.range.end..gap.range.end, Token::range), style, end)
            }
        };
        let text: String = lines.iter().map(|line| style.line_break() + line).collect();
        self.splice(range, &(text + &end))?;
        List::read(self.node(slot.list), slot.index..=slot.index).map(drop)
    }
}

fn is_newline(token: &Token) -> bool {
    token.kind == Kind::Newline
}
