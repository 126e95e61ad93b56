//! The checks. This file runs a case in every way that must come to the same.

mod batch;
mod belonging;
mod layout;
mod lists;
mod record_patch;
mod report;
mod restoring;
mod soundness;
mod step;
mod styles;
#[cfg(test)]
mod tests;
mod text;

pub use text::{check_bytes, check_text};

use self::batch::Steps;
use self::step::Step;
use super::language::Language;
use super::model::records;
use super::reading::Reading;
use super::violation::guarded;
use super::{Case, Invariant, Summary, Violation};
use crate::{Changes, Code, Error, Map, Style};

/// What is judged: it runs a script on a map. The tests bring wrong ones.
pub(super) type Editor<'a> = &'a dyn Fn(&mut Map, &str) -> Result<Changes, Error>;

/// What a run left: the text, and its report or its refusal.
struct Outcome {
    text: String,
    report: Result<Changes, Error>,
}

/// A case in one style.
#[derive(Clone, Copy)]
struct Run<'a> {
    case: &'a Case,
    style: Style,
    editor: Editor<'a>,
}

impl Case {
    /// In each style, runs the edits one at a time, in place and reopened, and as a batch, and checks
    /// every invariant. All that is with force, and [`Invariant::StaysSound`] then runs them without.
    /// It goes on after a refusal. Where a text does not parse, there is nothing to run.
    ///
    /// # Errors
    /// The first violation.
    pub fn check(&self) -> Result<Summary, Violation> {
        check_case(self, &|map, script| self.language.run(map, script))
            .map_err(|violation| violation.with_input(self.to_string()))
    }
}

fn check_case(case: &Case, editor: Editor<'_>) -> Result<Summary, Violation> {
    let readings = guarded(|| {
        let both = text::read(&case.map)?.zip(Reading::of(&case.script));
        Ok(both.filter(|_| case.language.accepts(&case.script)))
    });
    let Some((map, script)) = readings? else { return Ok(Summary::default()) };
    let in_style = |style| {
        guarded(|| Run { case, style, editor }.check(&map, &script))
            .map_err(|violation| violation.in_style(style))
    };
    let summary = in_style(Style::Native)?;
    in_style(Style::Aligned).map(|_| summary)
}

impl Run<'_> {
    fn check(&self, first: &Reading, script: &Reading) -> Result<Summary, Violation> {
        let (mut summary, mut open_map) = (Summary::default(), open(&first.text, self.style)?);
        let (mut latest, mut steps) = (None, Steps::default());
        for (index, step) in script.root.steps().iter().enumerate() {
            let (before, step) = (latest.as_ref().unwrap_or(first), script.slice(&step.span));
            let mut reopened = open(&before.text, self.style)?;
            let outcome = run(self.editor, &mut reopened, step)?;
            let in_place = run(self.editor, &mut open_map, step)?;
            let manner = (self.case.language, self.style);
            let after = Step::judge(manner, before, step, &outcome, &mut summary)
                .and_then(|after| compare(&outcome, &in_place, step).map(|()| after))
                .map_err(|violation| violation.with_result(&outcome.text))?;
            self.check_other_ways(before, step, (&outcome, &mut reopened), &mut summary)?;
            steps.note(index, &outcome);
            if let (Language::Edits, Some(after)) = (self.case.language, &after) {
                steps.note_bare_components(before, after);
            }
            latest = after.or(latest);
        }
        self.check_batch([first, latest.as_ref().unwrap_or(first)], script, steps)?;
        Ok(summary)
    }

    /// Runs one step in the other ways that say something about it. `map` is as the step left it.
    fn check_other_ways(
        &self,
        before: &Reading,
        step: &str,
        (outcome, map): (&Outcome, &mut Map),
        summary: &mut Summary,
    ) -> Result<(), Violation> {
        let reading = Reading::of(step).filter(|_| outcome.report.is_ok());
        let edit = reading.as_ref().and_then(|reading| reading.value.as_ref());
        let record_patch = reading.as_ref().filter(|it| it.is_record_patch());
        if let Some(patch) = record_patch {
            self.patches_as_the_map_would(before, patch, outcome)?;
        }
        if self.style == Style::Aligned {
            if record_patch.is_none() {
                self.styles_agree(before, step, outcome)?;
            }
            self.stays_sound(before, step, outcome)?;
        }
        match (self.case.language, edit) {
            (Language::Patch, Some(operation)) => {
                summary.restored += usize::from(self.restores(before, operation, &outcome.text)?);
            }
            (Language::Edits, Some(edit)) if records::is_idempotent(edit) => {
                let again = run(self.editor, map, step)?;
                Invariant::Idempotence
                    .demand(again.report.is_ok() && again.text == outcome.text, || {
                        format!("the second run of {step} gives {}", again.describe())
                    })
                    .map_err(|violation| violation.with_result(&outcome.text))?;
            }
            _ => {}
        }
        Ok(())
    }
}

fn open(text: &str, style: Style) -> Result<Map, Violation> {
    Map::parse(text)
        .map(|map| map.with_style(style).with_force(true))
        .map_err(|error| Invariant::Parses.broken(error.to_string()).with_result(text))
}

fn run(editor: Editor<'_>, map: &mut Map, script: &str) -> Result<Outcome, Violation> {
    let before = map.text();
    let outcome = Outcome { report: editor(map, script), text: map.text() };
    if let Err(error) = &outcome.report {
        let explain = || format!("{script} is refused: {error}");
        Invariant::NoReadBack.demand(error.code() != Code::ReadBack, explain)?;
        Invariant::Refusal
            .demand(outcome.text == before, explain)
            .map_err(|violation| violation.with_result(&outcome.text))?;
    }
    Ok(outcome)
}

fn compare(reopened: &Outcome, in_place: &Outcome, step: &str) -> Result<(), Violation> {
    let [a, b] = [reopened, in_place].map(|it| it.report.as_ref().map_err(Error::diagnostics));
    Invariant::Reopening.demand(reopened.text == in_place.text && a == b, || {
        let [in_place, reopened] = [in_place, reopened].map(Outcome::describe);
        format!("{step} gives, on the open map, {in_place}\nand on a reopened one {reopened}")
    })
}

impl Outcome {
    /// The texts of the comments that it reports as dropped.
    fn dropped(&self) -> Vec<String> {
        let comments = self.report.iter().flat_map(Changes::dropped_comments);
        comments.map(|comment| comment.text().to_owned()).collect()
    }

    fn describe(&self) -> String {
        match &self.report {
            Ok(changes) => format!("{changes:?}"),
            Err(error) => format!("the refusal {error}"),
        }
    }
}
