//! Judges one edit or operation by the texts before and after it.

use std::ops::Range;

use serde_json::Value;

use super::{Outcome, report};
use crate::syntax::Kind;
use crate::testing::language::Language;
use crate::testing::model::{self, Expected, Path, Stop, elements, items, pointer, same, shapes};
use crate::testing::reading::Reading;
use crate::testing::{Invariant, Summary, Violation};
use crate::{Changes, Style};

/// An edit that succeeded.
pub(super) struct Step<'a> {
    pub(super) style: Style,
    pub(super) script: &'a str,
    /// `Null` if serde_json cannot hold it.
    pub(super) edit: &'a Value,
    pub(super) before: &'a Reading,
    pub(super) after: &'a Reading,
    pub(super) changes: &'a Changes,
}

impl Step<'_> {
    /// Returns the new text, if there is one.
    pub(super) fn judge(
        (language, style): (Language, Style),
        before: &Reading,
        script: &str,
        outcome: &Outcome,
        summary: &mut Summary,
    ) -> Result<Option<Reading>, Violation> {
        let reading = Reading::of(script);
        let is_record_patch = reading.as_ref().is_some_and(Reading::is_record_patch);
        let edit = reading.and_then(|reading| reading.value);
        let forecast = before.value.as_ref().zip(edit.as_ref()).map(match language {
            Language::Edits => |(root, edit)| model::forecast(root, edit),
            Language::Patch => |(root, edit)| model::patch::forecast(root, edit),
        });
        let expected = forecast.as_ref().map_or(Err(&Stop::Open), |it| it.result.as_ref());
        summary.run += 1;
        summary.refused += usize::from(outcome.report.is_err());
        summary.changed += usize::from(outcome.text != before.text);
        summary.modelled += usize::from(expected != Err(&Stop::Open));

        let changes = match (&outcome.report, expected) {
            (Err(error), Ok(_)) => {
                return Err(Invariant::Meaning.broken(format!("{script} is refused: {error}")));
            }
            (Ok(_), Err(Stop::Refused(why))) => {
                return Err(Invariant::Meaning.broken(format!("{script} is accepted, yet {why}")));
            }
            (Err(_), Err(_)) => return Ok(None),
            (Ok(changes), _) => changes,
        };
        let after = Reading::of(&outcome.text)
            .ok_or_else(|| Invariant::Parses.broken(format!("{script} leaves a syntax error")))?;
        report::check(&before.text, &after.text, changes)?;

        let edit = edit.as_ref().unwrap_or(&Value::Null);
        let step = Step { style, script, edit, before, after: &after, changes };
        if is_record_patch {
            // The rules for its text are those for each of its operations: see `record_patch`.
            forecast.iter().try_for_each(|forecast| step.meaning(Language::Patch, forecast))?;
            return Ok(Some(after));
        }
        step.comments_are_accounted_for()?;
        step.comments_stay_apart()?;
        step.line_endings()?;
        step.no_litter()?;
        // An edit of records treats its list as a patch would.
        let manner = if model::records::takes(edit) { Language::Patch } else { language };
        if let Some(forecast) = &forecast {
            step.meaning(manner, forecast)?;
            step.locality(forecast)?;
            step.lists(manner, forecast)?;
            summary.followed += step.comments_belong(language, forecast)?;
        }
        if language == Language::Patch {
            step.moved_text()?;
        } else if let Some(forecast @ Expected { result: Ok(_), .. }) = &forecast {
            step.one_shape_a_line(&forecast.written)?;
        }
        Ok(Some(after))
    }

    /// As [`Invariant::demand`], with the edit named.
    pub(super) fn demand(
        &self,
        invariant: Invariant,
        holds: bool,
        explain: impl FnOnce() -> String,
    ) -> Result<(), Violation> {
        invariant.demand(holds, || format!("after {}, {}", self.script, explain()))
    }

    /// Which lines it may pad anew is judged apart, by [`Invariant::Padding`].
    pub(super) fn may_pad(&self) -> bool {
        self.style == Style::Aligned
    }

    /// Whether it is an `add` that overwrites nothing.
    pub(super) fn inserts(&self) -> bool {
        let path = model::patch::steps(&self.edit["path"]);
        let list = path.split_last().and_then(|(_, parent)| self.before.root.at(parent));
        self.edit["op"] == "add"
            && list.is_some_and(|list| {
                list.kind == Kind::Array || self.before.root.at(&path).is_none()
            })
    }

    fn meaning(&self, language: Language, forecast: &Expected) -> Result<(), Violation> {
        let Ok(expected) = &forecast.result else { return Ok(()) };
        let mut found = self.after.value.clone();
        // Which defaults a written shape spells depends on the text that it came from.
        for path in &forecast.written {
            if let Some(list) = found.as_mut().and_then(|root| root.pointer_mut(&pointer(path)))
                && elements(list).iter().all(|shape| shape.get("auto").is_none())
            {
                *list = shapes::list_meaning(list).unwrap_or_default();
            }
        }
        let agrees = found.is_some_and(|found| {
            same(expected, &found) && (language == Language::Patch || in_order(expected, &found))
        });
        self.demand(Invariant::Meaning, agrees, || format!("the model has {expected}"))
    }

    fn locality(&self, forecast: &Expected) -> Result<(), Violation> {
        for edit in self.changes.text_edits() {
            let is_padding = |c| self.may_pad() && matches!(c, ' ' | '\t');
            let text = &self.before.text;
            let start =
                text.len() - text[edit.range().start..].trim_start_matches(is_padding).len();
            let end = text[..edit.range().end].trim_end_matches(is_padding).len();
            // An edit within padding may be of the value on either side of that.
            let is_inside = self.is_inside(start.min(end)..end, &forecast.edited)
                || self.is_inside(start..end.max(start), &forecast.edited)
                || self.unpadded(edit.old_text()) == self.unpadded(edit.new_text());
            self.demand(Invariant::Locality, is_inside, || format!("{edit:?} is out of bounds"))?;
        }
        for comment in self.changes.dropped_comments() {
            let range = comment.offset()..comment.offset() + comment.text().len();
            self.demand(Invariant::Comments, self.is_inside(range, &forecast.replaced), || {
                format!("{comment:?} is dropped from outside the values that are replaced")
            })?;
        }
        Ok(())
    }

    fn is_inside(&self, range: Range<usize>, values: &[Path]) -> bool {
        let mut spans = values.iter().filter_map(|path| Some(&self.before.root.at(path)?.span));
        spans.any(|span| span.start <= range.start && range.end <= span.end)
    }
}

/// W2: whether two equal values have their members in one order, outside shapes.
fn in_order(a: &Value, b: &Value) -> bool {
    let mut pairs = items(a).into_iter().zip(items(b));
    pairs.all(|((key, a), (other, b))| key == other && (key == "shapes" || in_order(a, b)))
}
