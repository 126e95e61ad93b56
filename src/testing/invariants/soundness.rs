//! Without force, edits are refused just where their forced result has a new fault.

use std::collections::HashMap;

use super::{Outcome, Run, open, run};
use crate::testing::model::{self, Stop};
use crate::testing::reading::Reading;
use crate::testing::{Invariant, Violation};
use crate::{Code, Diagnostic, Map, Severity};

impl Run<'_> {
    /// Runs one edit or a batch without force, beside what it gave with force.
    pub(super) fn stays_sound(
        &self,
        before: &Reading,
        script: &str,
        forced: &Outcome,
    ) -> Result<(), Violation> {
        let Ok(changes) = &forced.report else { return Ok(()) };
        let unforced =
            run(self.editor, &mut open(&before.text, self.style)?.with_force(false), script)?;
        let new = new_faults(&open(&before.text, self.style)?, &open(&forced.text, self.style)?);
        let is_warned_of = |fault: &String| {
            changes.warnings().iter().any(|it| it.message().to_lowercase().ends_with(fault))
        };
        let takes_a_name = self.takes_a_name(before, script);
        let holds = match &unforced.report {
            Ok(_) => new.is_empty() && takes_a_name != Some(true) && unforced.text == forced.text,
            Err(error) if error.code() == Code::NameTaken => takes_a_name != Some(false),
            // Only an edit in space can distort, and the model knows none.
            Err(error) if error.code() == Code::Distorted => takes_a_name.is_none(),
            Err(error) => new.contains(&error.diagnostics()[0].message().to_lowercase()),
        };
        Invariant::StaysSound
            .demand(holds && new.iter().all(is_warned_of), || {
                let [unforced, forced] = [&unforced, forced].map(Outcome::describe);
                format!("{script} adds {new:?}, and gives {unforced}\nor with force {forced}")
            })
            .map_err(|violation| violation.with_result(&forced.text))
    }

    /// `None` where the model has no opinion, as on a batch.
    fn takes_a_name(&self, before: &Reading, script: &str) -> Option<bool> {
        let edit = Reading::of(script)?.value.filter(|edit| edit.get("path").is_none())?;
        let forecast = model::forecast(before.value.as_ref().filter(|_| edit.is_object())?, &edit);
        (forecast.result != Err(Stop::Open)).then_some(forecast.takes_a_name)
    }
}

/// The messages, in lower case, of errors that `check` finds more often, and of names that newly lead
/// nowhere.
fn new_faults(before: &Map, after: &Map) -> Vec<String> {
    let mut counts = HashMap::<(String, bool), [usize; 2]>::new();
    let is_name =
        |it: &Diagnostic| matches!(it.code(), Code::UnknownTarget | Code::UnknownBrushMaterial);
    for (side, map) in [before, after].into_iter().enumerate() {
        for found in map.check().iter().filter(|it| it.severity() == Severity::Error || is_name(it))
        {
            let text = found.message();
            let text =
                if found.code() == Code::DuplicateId { text.to_lowercase() } else { text.into() };
            counts.entry((text, is_name(found))).or_default()[side] += 1;
        }
    }
    let is_map = after.records().len() > 0;
    counts.retain(|(_, is_name), [was, is]| is_map && is > was && (*was == 0 || !is_name));
    counts.into_keys().map(|(message, _)| message.to_lowercase()).collect()
}
