//! Long runs of comments, which the list editor has read once and can then step over.
//!
//! Each removal can leave a comment behind in the same gap. Reading them all again for the next
//! edit there would make the work grow with its square.

use std::ops::Range;

use super::heading;
use crate::syntax::{Gap, Kind, Token};

/// A gap with fewer tokens is cheap to read.
const LONG_GAP: usize = 48;
/// So many tokens at each end of a gap, which are more than two lines, stay in view.
const MARGIN: usize = 8;
const MOST_RUNS: usize = 16;

/// Reaches from a comment to a comment, and holds no comma and no banner.
#[derive(Debug, Clone)]
struct Run {
    range: Range<usize>,
    /// So many bytes at its end have no say in what is a heading.
    plain: usize,
}

/// Sorted by their place.
#[derive(Debug, Clone, Default)]
pub(in crate::jsonc) struct CommentRuns(Vec<Run>);

impl CommentRuns {
    pub(super) fn ranges(&self) -> Vec<Range<usize>> {
        self.0.iter().map(|run| run.range.clone()).collect()
    }

    /// What even the search for a heading can step over.
    pub(super) fn plain_ranges(&self) -> Vec<Range<usize>> {
        let runs = self.0.iter().filter(|run| run.plain > 0);
        runs.map(|run| run.range.end - run.plain..run.range.end).collect()
    }

    /// Follows a splice that put `len` bytes in the place of those at `old`.
    pub(in crate::jsonc) fn after_splice(&mut self, old: &Range<usize>, len: usize) {
        self.0.retain(|run| run.range.end < old.start || old.end < run.range.start);
        for Run { range, .. } in self.0.iter_mut().filter(|run| old.end < run.range.start) {
            *range = range.start + len - old.len()..range.end + len - old.len();
        }
    }

    /// Remembers the longest run in the middle of a long gap.
    pub(super) fn note(&mut self, gap: &Gap) {
        let lines = gap.find(Kind::Newline).zip(gap.last_line());
        let Some((first, last)) = lines.filter(|(first, last)| last - first >= LONG_GAP) else {
            return;
        };
        let middle = &gap.tokens[first + MARGIN..last - MARGIN];
        let stretches = middle.split(|token| token.kind == Kind::Comma || token.is_banner());
        let runs = stretches.filter_map(|tokens| self.run_in(tokens));
        let Some(run) = runs.max_by_key(|run| run.range.len()) else { return };
        let Range { start, end } = run.range;
        self.0.retain(|other| other.range.end <= start || end <= other.range.start);
        if self.0.len() == MOST_RUNS {
            let shortest = self.0.iter().map(|other| other.range.len()).min();
            self.0.retain(|other| Some(other.range.len()) != shortest);
        }
        self.0.insert(self.0.partition_point(|other| other.range.start < start), run);
    }

    /// From the first comment to the last. A token may stand for an earlier run.
    fn run_in(&self, tokens: &[Token]) -> Option<Run> {
        let first = tokens.iter().position(Token::is_comment)?;
        let last = tokens.iter().rposition(Token::is_comment)?;
        let range = tokens[first].start..tokens[last].end;
        let (mut lines_in_view, mut plain_from) = (0, None);
        for line in tokens[first..=last].split_inclusive(Token::is_newline) {
            let holds = |run: &&Run| line.iter().any(|token| token.range() == run.range);
            if let Some(earlier) = self.0.iter().rfind(holds) {
                plain_from = (earlier.plain > 0).then(|| earlier.range.end - earlier.plain);
                lines_in_view = 0;
            } else if heading::is_boundary(line) {
                (lines_in_view, plain_from) = (0, None);
            } else if lines_in_view < heading::OPENING_LINES {
                lines_in_view += 1;
            } else if plain_from.is_none() {
                plain_from = line.iter().find(|token| token.is_comment()).map(|it| it.start);
            }
        }
        Some(Run { plain: plain_from.map_or(0, |from| range.end - from), range })
    }
}
