//! Chooses between the merge by meaning and the merge of lines.

use std::sync::Arc;

use super::by_lines::ByLines;
use super::by_meaning::{ByMeaning, Merged};
use super::compare::fits;
use super::conflict::{Conflict, ConflictKind};
use super::errors::{self, errors, new_findings};
use super::plan::Winners;
use super::rows::End;
use super::versions::{Side, Versions, WhyByLines};
use super::{NAMES, Outcomes, Rules};
use crate::diagnostic::{Code, Diagnostic, Error};
use crate::jsonc::Document;
use crate::map::Map;

/// What a merge has come to.
#[derive(Debug, Clone)]
pub(super) struct Resolution {
    pub(super) outcomes: Outcomes,
    pub(super) conflicts: Vec<Conflict>,
    pub(super) warnings: Vec<Diagnostic>,
    method: Method,
}

/// How to write a text in which each side wins some conflicts.
#[derive(Debug, Clone)]
enum Method {
    /// There are none.
    Clean,
    Meaning(Box<ByMeaning>),
    Lines(ByLines),
}

/// From so many bytes on, a second thread is worth starting.
const LARGE: usize = 1 << 20;

type Texts<'a> = &'a Versions<Arc<String>>;

impl Resolution {
    pub(super) fn of(texts: Texts<'_>, rules: &Rules) -> Self {
        Self::by_meaning(texts, rules).unwrap_or_else(|(version, found)| {
            let cause = Error::from(found).located(match version {
                "base" => &texts.base,
                "ours" => &texts.ours,
                _ => &texts.theirs,
            });
            let cause = cause.diagnostics()[0].clone().elsewhere(version);
            Self::by_lines(texts, rules, cause.message())
        })
    }

    fn by_meaning(texts: Texts<'_>, rules: &Rules) -> Result<Self, WhyByLines> {
        let has_base = !texts.base.trim().is_empty();
        let mut sources = texts.clone();
        if !has_base {
            sources.base = Arc::new("null".to_owned());
        }
        let parse =
            |text, name| open(text, rules).map_err(|error| (name, error.diagnostics()[0].clone()));
        let is_large = texts.ours.len() > LARGE;
        let ((base, lines), (ours, theirs)) = side_by_side(
            is_large,
            || {
                let lines =
                    texts.changer().is_none().then(|| ByLines::merge(strs(texts)).into_clean());
                (parse(&sources.base, NAMES[0]), lines.flatten())
            },
            || (parse(&texts.ours, NAMES[1]), parse(&texts.theirs, NAMES[2])),
        );
        let maps = Versions { base, ours, theirs }.transpose()?;
        if let Some(side) = texts.changer() {
            return Ok(Self::clean(texts[side].clone()));
        }
        let (plan, Merged { conflicts, outcomes, map, warnings }) =
            ByMeaning::merge(maps, has_base, End::Front)?;

        // Where git's own merge is clean and nothing can be said against it, it is the result.
        if conflicts.iter().all(|conflict| conflict.yields_to_lines)
            && let Some(lines) = lines.map(Arc::new)
        {
            let doubt = conflicts.iter().find(|it| it.kind() == ConflictKind::Ambiguous);
            let is_sound = |by_lines: &Map| {
                let theirs = doubt.and_then(|_| open(&outcomes[1], rules).ok());
                let outcomes =
                    [&map, theirs.as_ref().unwrap_or(&map)].map(|it| it.document().root());
                let known = || plan.maps.each().map(errors);
                fits(by_lines.document().root(), outcomes)
                    && doubt.is_none_or(|_| new_findings(errors(by_lines), &known()).is_empty())
            };
            if lines == outcomes[0] && doubt.is_none() {
                return Ok(Self { warnings, ..Self::clean(lines) });
            }
            if let Some(by_lines) = open(&lines, rules).ok().filter(is_sound) {
                // Where there was doubt, the lines may mean something else than either outcome.
                let warnings = doubt.map_or(warnings, |doubt| {
                    let why = line_merge(doubt.cause().message());
                    let known = plan.maps.each().map(Map::check_records);
                    let new = new_findings(by_lines.check_records(), &known);
                    [vec![why], errors::warnings(&new)].concat()
                });
                return Ok(Self { warnings, ..Self::clean(lines) });
            }
        }
        // Comments may meet only through a choice that is the merge's own: whose additions come first, and
        // which of two items that traded places is the one that moved.
        if outcomes[0] != outcomes[1]
            && conflicts.iter().all(|it| it.kind() == ConflictKind::Comment)
        {
            for (first, end) in
                [(Side::Theirs, End::Front), (Side::Ours, End::Back), (Side::Theirs, End::Back)]
            {
                let maps = [&plan.maps.base, &plan.maps[first], &plan.maps[first.other()]];
                let (_, Merged { outcomes: [text, other], warnings, .. }) =
                    ByMeaning::merge(maps.map(Map::clone).into(), has_base, end)?;
                if text == other {
                    return Ok(Self { warnings, ..Self::clean(text) });
                }
            }
        }
        Ok(match outcomes {
            [ours, theirs] if ours == theirs => Self { warnings, ..Self::clean(ours) },
            _ => Self { outcomes, conflicts, warnings, method: Method::Meaning(Box::new(plan)) },
        })
    }

    /// Of two sides that parse, it makes no text that does not, and no clean one with a new error.
    pub(super) fn by_lines(texts: Texts<'_>, rules: &Rules, why: &str) -> Self {
        let mut resolution = Self::of_lines(ByLines::merge(strs(texts)));
        let known = texts.each().map(|text| open(text, rules).ok());
        if known.ours.is_some() && known.theirs.is_some() {
            let is_sound = |text: &Arc<String>| {
                open(text, rules).is_ok_and(|map| {
                    let known =
                        || known.each().map(|map| map.as_ref().map(errors).unwrap_or_default());
                    !resolution.conflicts.is_empty()
                        || new_findings(errors(&map), &known()).is_empty()
                })
            };
            if !resolution.outcomes.iter().all(is_sound) {
                resolution = Self::of_lines(ByLines::disputing(strs(texts)));
            }
        }
        Self { warnings: vec![line_merge(why)], ..resolution }
    }

    /// The text if each conflict is won as `winners` say. `fallback` wins what is not listed.
    pub(super) fn text(
        &self,
        winners: Winners<'_>,
        fallback: Side,
    ) -> Result<Arc<String>, Diagnostic> {
        let wins_all = |side: Side| (0..self.conflicts.len()).all(|index| winners(index) == side);
        match (&self.method, Side::BOTH.into_iter().position(wins_all)) {
            (Method::Meaning(plan), None) => plan.text(winners, fallback),
            (Method::Lines(lines), None) => Ok(lines.text(winners)),
            (_, sole_winner) => Ok(self.outcomes[sole_winner.unwrap_or(0)].clone()),
        }
    }

    fn of_lines(lines: ByLines) -> Self {
        match Side::BOTH.map(|side| lines.text(&|_| side)) {
            [ours, theirs] if ours == theirs => Self::clean(ours),
            outcomes => Self {
                outcomes,
                conflicts: lines.conflicts(),
                warnings: Vec::new(),
                method: Method::Lines(lines),
            },
        }
    }

    fn clean(text: Arc<String>) -> Self {
        Self {
            outcomes: [text.clone(), text],
            conflicts: Vec::new(),
            warnings: Vec::new(),
            method: Method::Clean,
        }
    }
}

fn side_by_side<A: Send, B: Send>(
    is_large: bool,
    first: impl FnOnce() -> A + Send,
    second: impl FnOnce() -> B + Send,
) -> (A, B) {
    if is_large { rayon::join(first, second) } else { (first(), second()) }
}

fn line_merge(why: &str) -> Diagnostic {
    Diagnostic::new(Code::LineMerge, format!("merged by lines, not by meaning: {why}"))
        .with_hint("look over the result")
}

fn open(text: &Arc<String>, rules: &Rules) -> Result<Map, Error> {
    Ok(Map::from(Document::share(text.clone())?.with_style(rules.style))
        .with_layout(rules.layout.clone()))
}

fn strs(texts: Texts<'_>) -> Versions<&str> {
    texts.each().map(|text| text.as_str())
}
