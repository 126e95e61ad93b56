//! Long runs of comments, which the list editor has read once and can then step over.
//!
//! Each removal can leave a comment behind in the same gap. Reading them all again for the next
//! removal would make the work grow with its square.

use std::ops::Range;

use crate::syntax::{Gap, Kind, Token};

/// A gap with fewer tokens is cheap to read.
const LONG_GAP: usize = 48;
/// So many tokens at each end of a gap, which are more than two lines, stay in view.
const MARGIN: usize = 8;
const MOST_RUNS: usize = 16;

/// Sorted ranges that reach from a comment to a comment, and hold no comma and no banner.
#[derive(Debug, Clone, Default)]
pub(in crate::jsonc) struct CommentRuns(Vec<Range<usize>>);

impl CommentRuns {
    pub(super) fn ranges(&self) -> &[Range<usize>] {
        &self.0
    }

    /// Follows a splice that put `len` bytes in the place of those at `old`.
    pub(in crate::jsonc) fn after_splice(&mut self, old: &Range<usize>, len: usize) {
        self.0.retain(|run| run.end < old.start || old.end < run.start);
        for run in self.0.iter_mut().filter(|run| old.end < run.start) {
            *run = run.start + len - old.len()..run.end + len - old.len();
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
        let runs = stretches.filter_map(|tokens: &[Token]| {
            let mut comments = tokens.iter().filter(|token| token.is_comment());
            Some(comments.next()?.start..comments.next_back()?.end)
        });
        let Some(run) = runs.max_by_key(Range::len) else { return };
        self.0.retain(|other| other.end <= run.start || run.end <= other.start);
        if self.0.len() == MOST_RUNS {
            let shortest = self.0.iter().map(Range::len).min();
            self.0.retain(|other| Some(other.len()) != shortest);
        }
        self.0.insert(self.0.partition_point(|other| other.start < run.start), run);
    }
}
