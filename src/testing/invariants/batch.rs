//! A batch must come to what its edits did one at a time.

use super::{Outcome, Run, open, report, run};
use crate::testing::model::{elements, records};
use crate::testing::reading::Reading;
use crate::testing::{Invariant, Violation};
use crate::value::Node;
use crate::{Changes, Code, DroppedComment, Map, Style};

/// What the edits did one at a time.
#[derive(Default)]
pub(super) struct Steps {
    first_refusal: Option<(usize, Code)>,
    dropped: Vec<String>,
    /// Whether one gave a bare component a field.
    has_filled: bool,
    /// Whether a component went after that. Only a batch knows that it was bare, and keeps it (W14).
    has_emptied: bool,
}

impl Steps {
    pub(super) fn note(&mut self, index: usize, outcome: &Outcome) {
        let refusal = outcome.report.as_ref().err().map(|error| (index, error.code()));
        self.first_refusal = self.first_refusal.or(refusal);
        self.dropped.extend(outcome.dropped());
    }

    pub(super) fn note_bare_components(&mut self, before: &Reading, after: &Reading) {
        let [(all_before, bare_before), (all, bare)] = [before, after].map(colliders);
        self.has_emptied |= self.has_filled && all < all_before;
        self.has_filled |= bare < bare_before;
    }
}

impl Run<'_> {
    /// The steps have led from the `first` text to the `last`.
    pub(super) fn check_batch(
        &self,
        [first, last]: [&Reading; 2],
        script: &Reading,
        steps: Steps,
    ) -> Result<(), Violation> {
        let batch = run(self.editor, &mut open(&first.text, self.style)?, &script.text)?;
        if self.style == Style::Aligned {
            self.stays_sound(first, &script.text, &batch)?;
        }
        let keeps_bare = || {
            steps.has_emptied
                && batch.text != last.text
                && Reading::of(&batch.text).is_some_and(|it| colliders(&it).0 >= colliders(last).0)
                && batch.dropped().iter().all(|comment| steps.dropped.contains(comment))
        };
        let agrees = match &batch.report {
            Ok(_) => {
                let is_same = batch.text == last.text && batch.dropped() == steps.dropped;
                steps.first_refusal.is_none() && (is_same || keeps_bare())
            }
            Err(error) => {
                let index = error.diagnostics().first().and_then(|found| found.edit_index());
                steps.first_refusal == index.map(|index| (index, error.code()))
            }
        };
        let is_placed = |comment: &DroppedComment| {
            first.text.get(comment.offset()..).is_some_and(|rest| rest.starts_with(comment.text()))
        };
        // A copy of a comment has no place in the old text.
        let may_copy =
            script.value.as_ref().is_none_or(|steps| elements(steps).iter().any(records::may_copy));
        let agrees = agrees
            && (may_copy || batch.report.iter().flat_map(Changes::dropped_comments).all(is_placed));
        Invariant::Batch
            .demand(agrees, || format!("as a batch, the edits give {}", batch.describe()))
            .and_then(|()| {
                batch.report.iter().try_for_each(|it| report::check(&first.text, &batch.text, it))
            })
            .map_err(|violation| violation.with_result(&last.text))
    }
}

/// How many colliders a text has, and how many of them say nothing.
fn colliders(reading: &Reading) -> (usize, usize) {
    let Ok(map) = Map::parse(&reading.text) else { return (0, 0) };
    let all = Vec::from_iter(map.owners().filter_map(|owner| owner.component().ok()?));
    let is_solid = |it: &Node<'_>| it.get("state").is_some_and(|state| state.is_str("solid"));
    (all.len(), all.iter().filter(|it| it.len() == 1 + usize::from(is_solid(it))).count())
}
