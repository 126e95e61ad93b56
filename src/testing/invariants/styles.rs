//! What one edit of one text must have in common in both styles.

use std::collections::HashMap;
use std::ops::Range;

use super::{Outcome, Run, open, run};
use crate::testing::model::same;
use crate::testing::reading::{Reading, Spot, lines};
use crate::testing::{Invariant, Violation};
use crate::{Changes, Error, Style};

impl Run<'_> {
    /// Runs `step` in the native style, beside what it gave in the aligned one.
    pub(super) fn styles_agree(
        &self,
        before: &Reading,
        step: &str,
        aligned: &Outcome,
    ) -> Result<(), Violation> {
        let native = run(self.editor, &mut open(&before.text, Style::Native)?, step)?;
        if let Some(what) = difference(&native, aligned) {
            let texts = format!("{}\n=== and aligned\n{}", native.text, aligned.text);
            let explanation = format!("{step} gives {what} as native and as aligned");
            return Err(Invariant::Styles.broken(explanation).with_result(&texts));
        }
        Invariant::Padding
            .demand(only_pads(before, &native, &aligned.text), || {
                format!("{step} changes more than it does as native, which gives\n{}", native.text)
            })
            .map_err(|violation| violation.with_result(&aligned.text))
    }
}

fn difference(native: &Outcome, other: &Outcome) -> Option<String> {
    let refusal = |outcome: &Outcome| outcome.report.as_ref().err().map(Error::code);
    if refusal(native) != refusal(other) {
        return Some("other refusals".to_owned());
    }
    if native.text == other.text {
        return None;
    }
    let Some((native, other)) = Reading::of(&native.text).zip(Reading::of(&other.text)) else {
        return Some("a syntax error".to_owned());
    };
    if native.value.iter().zip(&other.value).any(|(a, b)| !same(a, b)) {
        return Some("other meanings".to_owned());
    }
    let mut surplus = HashMap::<&str, isize>::new();
    for (reading, weight) in [(&native, 1), (&other, -1)] {
        for comment in &reading.comments {
            *surplus.entry(reading.slice(comment)).or_default() += weight;
        }
    }
    surplus.retain(|_, count| *count != 0);
    surplus.into_keys().min().map(|comment| format!("the comment {comment} other fates"))
}

/// Whether `aligned` is `native` but for padding and decimals on the lines that `native` wrote.
fn only_pads(before: &Reading, native: &Outcome, aligned: &str) -> bool {
    let (mut written, mut copied, mut at) = (Vec::new(), 0, 0);
    for edit in native.report.iter().flat_map(Changes::text_edits) {
        let start = at + edit.range().start - copied;
        (copied, at) = (edit.range().end, start + edit.new_text().len());
        // Whole lines that come or go leave their neighbours alone.
        let texts = || [edit.old_text(), edit.new_text()].into_iter().filter(|it| !it.is_empty());
        let opens = texts().all(|text| text.starts_with(['\n', '\r']));
        let closes = texts().all(|text| text.ends_with(['\n', '\r']));
        written.push((start + usize::from(opens), at + usize::from(!closes)));
    }
    let is_written = |line: &Range<usize>| {
        written.iter().any(|(from, to)| *from <= line.end && line.start < *to)
            || Reading::of(&native.text).is_some_and(|after| is_in_stand_in(before, &after, line))
    };
    let bare = |text: &str| text.replace([' ', '\t', '.', '0'], "");
    let mut pairs = lines(&native.text).zip(lines(aligned));
    bare(&native.text) == bare(aligned)
        && pairs.all(|(line, is)| native.text[line.clone()] == aligned[is] || is_written(&line))
}

/// Whether a line is inside a changed element that may stand where another did. The text edits leave
/// out a line that the two have in common, though it was written.
fn is_in_stand_in(before: &Reading, after: &Reading, line: &Range<usize>) -> bool {
    let (mut old, mut new) = (&before.root, &after.root);
    let holds_line = |item: &Spot| item.span.start < line.start && line.start < item.span.end;
    while let Some(index) = new.items.iter().position(holds_line) {
        let differs = |(a, b): &(&Spot, &Spot)| before.slice(&a.span) != after.slice(&b.span);
        let changed = old.items.iter().zip(&new.items).filter(differs).count();
        let has_shifted = old.items.len() != new.items.len() || changed > 1;
        new = &new.items[index];
        let same_item = match &new.key {
            Some(_) => old.items.iter().find(|item| item.key == new.key),
            None => old.items.get(index).filter(|_| !has_shifted),
        };
        let Some(item) = same_item else { return !before.text.contains(after.slice(&new.span)) };
        old = item;
    }
    false
}
