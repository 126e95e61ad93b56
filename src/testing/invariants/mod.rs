//! The checks. This file runs a case in every way that must come to the same.

mod belonging;
mod layout;
mod lists;
mod report;
mod restoring;
mod soundness;
mod step;
mod styles;
#[cfg(test)]
mod tests;
mod text;

pub use text::{check_bytes, check_text};

use self::step::Step;
use super::language::Language;
use super::model::{elements, records};
use super::reading::Reading;
use super::violation::guarded;
use super::{Case, Invariant, Summary, Violation};
use crate::syntax::Kind;
use crate::value::Node;
use crate::{Changes, Code, DroppedComment, Error, Map, Style};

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
        let (Self { case, style, editor }, mut summary) = (*self, Summary::default());
        let steps = match script.root.kind {
            Kind::Array => script.root.items.as_slice(),
            _ => std::slice::from_ref(&script.root),
        };

        let mut open_map = open(&case.map, style)?;
        let (mut latest, mut dropped, mut first_refusal) = (None, Vec::new(), None);
        // W14: only a batch knows that a component was bare before it gave it a field.
        let (mut has_filled, mut refills) = (false, false);
        for (index, step) in steps.iter().map(|step| script.slice(&step.span)).enumerate() {
            let before = latest.as_ref().unwrap_or(first);
            let mut reopened = open(&before.text, style)?;
            let outcome = run(editor, &mut reopened, step)?;
            let in_place = run(editor, &mut open_map, step)?;
            let after = Step::judge((case.language, style), before, step, &outcome, &mut summary)
                .and_then(|after| compare(&outcome, &in_place, step).map(|()| after))
                .map_err(|violation| violation.with_result(&outcome.text))?;
            match &outcome.report {
                Err(error) => first_refusal = first_refusal.or(Some((index, error.code()))),
                Ok(changes) => dropped.extend(dropped_texts(changes)),
            }
            let edit = Reading::of(step).and_then(|reading| reading.value);
            if style == Style::Aligned {
                self.styles_agree(before, step, &outcome)?;
                self.stays_sound(before, step, &outcome)?;
            }
            if let (Language::Patch, Some(edit), Ok(_)) = (case.language, &edit, &outcome.report) {
                summary.restored += usize::from(self.restores(before, edit, &outcome.text)?);
            }
            let is_idempotent = edit.is_some_and(|it| {
                !records::takes(&it) || it["op"] == "move" || it["everywhere"] == true
            });
            if case.language == Language::Edits && outcome.report.is_ok() && is_idempotent {
                let again = run(editor, &mut reopened, step)?;
                Invariant::Idempotence
                    .demand(again.report.is_ok() && again.text == outcome.text, || {
                        format!("the second run of {step} gives {}", again.describe())
                    })
                    .map_err(|violation| violation.with_result(&outcome.text))?;
            }
            if let (Language::Edits, Some(after)) = (case.language, &after) {
                let [(all_before, bare_before), (all, bare)] = [before, after].map(colliders);
                refills |= has_filled && all < all_before;
                has_filled |= bare < bare_before;
            }
            latest = after.or(latest);
        }

        let batch = run(editor, &mut open(&case.map, style)?, &case.script)?;
        if style == Style::Aligned {
            self.stays_sound(first, &case.script, &batch)?;
        }
        let last = latest.as_ref().unwrap_or(first);
        let kept_more = Reading::of(&batch.text).filter(|it| refills && it.text != last.text);
        let last =
            kept_more.as_ref().filter(|it| colliders(it).0 >= colliders(last).0).unwrap_or(last);
        let dropped = match (&kept_more, &batch.report) {
            (Some(_), Ok(changes)) => {
                dropped_texts(changes).filter(|it| dropped.contains(it)).collect()
            }
            _ => dropped,
        };
        let agrees = match &batch.report {
            Ok(changes) => {
                first_refusal.is_none()
                    && batch.text == last.text
                    && dropped_texts(changes).eq(dropped)
            }
            Err(error) => {
                let index = error.diagnostics().first().and_then(|found| found.edit_index());
                first_refusal == index.map(|index| (index, error.code()))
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
                batch
                    .report
                    .iter()
                    .try_for_each(|changes| report::check(&first.text, &last.text, changes))
            })
            .map_err(|violation| violation.with_result(&last.text))?;
        Ok(summary)
    }
}

/// How many colliders a text has, and how many of them say nothing.
fn colliders(reading: &Reading) -> (usize, usize) {
    let Ok(map) = Map::parse(&reading.text) else { return (0, 0) };
    let all = Vec::from_iter(map.owners().filter_map(|owner| owner.component().ok()?));
    let is_solid = |it: &Node<'_>| it.get("state").is_some_and(|state| state.is_str("solid"));
    (all.len(), all.iter().filter(|it| it.len() == 1 + usize::from(is_solid(it))).count())
}

fn dropped_texts(changes: &Changes) -> impl Iterator<Item = String> {
    changes.dropped_comments().iter().map(|comment| comment.text().to_owned())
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
    fn describe(&self) -> String {
        match &self.report {
            Ok(changes) => format!("{changes:?}"),
            Err(error) => format!("the refusal {error}"),
        }
    }
}
