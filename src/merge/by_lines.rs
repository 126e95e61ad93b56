//! The merge of lines, as git makes it.

use std::sync::Arc;

use similar::{MergeResolution, TextMerge};

use super::conflict::Conflict;
use super::plan::Winners;
use super::versions::{Side, Versions};
use crate::text::LineCounter;

#[derive(Debug, Clone)]
pub(super) struct ByLines {
    /// The text before each conflict, and after the last.
    agreed: Vec<String>,
    /// The lines of each conflict.
    disputed: Vec<Versions<String>>,
}

impl ByLines {
    pub(super) fn merge(texts: Versions<&str>) -> Self {
        let merge = TextMerge::from_lines(texts.base, texts.ours, texts.theirs);
        let (mut agreed, mut disputed, mut text) = (Vec::new(), Vec::new(), String::new());
        for region in merge.regions() {
            let base = region.base_range().filter_map(|line| merge.base_line(line));
            let ours = region.ours_range().filter_map(|line| merge.ours_line(line));
            let theirs = region.theirs_range().filter_map(|line| merge.theirs_line(line));
            match region.resolution() {
                MergeResolution::Conflict => {
                    agreed.push(std::mem::take(&mut text));
                    disputed.push([base.collect(), ours.collect(), theirs.collect()].into());
                }
                MergeResolution::Theirs => text.extend(theirs),
                _ => text.extend(ours),
            }
        }
        agreed.push(text);
        Self { agreed, disputed }
    }

    /// One conflict over the whole of the texts.
    pub(super) fn disputing(texts: Versions<&str>) -> Self {
        Self { agreed: vec![String::new(); 2], disputed: vec![texts.map(str::to_owned)] }
    }

    /// The merged text, if there is no conflict.
    pub(super) fn into_clean(mut self) -> Option<String> {
        self.agreed.pop().filter(|_| self.disputed.is_empty())
    }

    pub(super) fn conflicts(&self) -> Vec<Conflict> {
        let mut counter = LineCounter::default();
        let conflict = |(agreed, disputed): (&String, &Versions<String>)| {
            counter.pass(agreed);
            let conflict = Conflict::of_lines(counter.line + 1, disputed);
            counter.pass(&disputed[Side::Ours]);
            conflict
        };
        self.agreed.iter().zip(&self.disputed).map(conflict).collect()
    }

    pub(super) fn text(&self, winners: Winners<'_>) -> Arc<String> {
        let won =
            |index: usize| self.disputed.get(index).map_or("", |lines| &lines[winners(index)]);
        let parts = self.agreed.iter().enumerate().flat_map(|(index, agreed)| [agreed, won(index)]);
        Arc::new(parts.collect())
    }
}
