//! The merge by meaning, from three parsed versions to its two outcomes.

use std::cell::LazyCell;
use std::sync::Arc;

use foldhash::HashMap;

use super::Outcomes;
use super::assemble::{CommentSite, assemble};
use super::conflict::Conflict;
use super::decide::Decider;
use super::errors::{self, CONTAINERS_TIED, TracedError, new_findings};
use super::moves::Moves;
use super::plan::{Plan, Winners};
use super::rows::End;
use super::ties::{Cause, Ties};
use super::versions::{Side, Versions, WhyByLines};
use crate::diagnostic::Diagnostic;
use crate::map::Map;
use crate::matching::{RecordPairs, Records};

#[derive(Debug, Clone)]
pub(super) struct ByMeaning {
    pub(super) maps: Versions<Map>,
    plan: Plan,
    /// The conflict over the comments at each site.
    comments: HashMap<CommentSite, usize>,
}

pub(super) struct Merged {
    pub(super) conflicts: Vec<Conflict>,
    pub(super) outcomes: Outcomes,
    /// The outcome in which we win.
    pub(super) map: Map,
    /// Those that `check` gives for it, and for neither side.
    pub(super) warnings: Vec<Diagnostic>,
}

impl ByMeaning {
    /// Merges. Each move that cannot be followed, and each error that only an outcome has, ties some
    /// values together, and the plan is made again.
    pub(super) fn merge(
        maps: Versions<Map>,
        has_base: bool,
        compared_from: End,
    ) -> Result<(Self, Merged), WhyByLines> {
        let documents = maps.each().map(Map::document);
        let records = documents.map(|it| Records::of(it.root(), &it.identity_keys));
        let pairs = Side::BOTH.map(|side| RecordPairs::of(&records.base, &records[side]));
        let mut roots = documents.map(|it| Some(it.root()));
        roots.base = roots.base.filter(|_| has_base);

        let known = LazyCell::new(|| maps.each().map(Map::check_records));
        let (mut moves, mut of_moves) = (Moves::of(pairs.each_ref()), Ties::default());
        let (mut traced, mut reach) = (Vec::<TracedError>::new(), 0);
        loop {
            let mut ties = of_moves.clone();
            traced
                .iter()
                .for_each(|error_trace| error_trace.tie(&mut ties, CONTAINERS_TIED[reach]));
            let (plan, mut conflicts) =
                Decider::new(&maps, pairs.each_ref(), &ties, &mut moves, compared_from)
                    .decide(roots)?;
            let failed = moves.take_failed();
            for &record in &failed {
                let ends = Side::BOTH.map(|side| Some((side, record[side]?.start())));
                let cause = Cause::Move(Conflict::of_move(&maps, record).into());
                of_moves.add(cause, ends.into_iter().flatten());
            }
            if !failed.is_empty() {
                continue;
            }

            let (mut comments, mut fresh, mut warnings) = (HashMap::default(), vec![], vec![]);
            let mut outcome = |side: Side, conflicts: &mut Vec<Conflict>| {
                let assembled = assemble(documents, &plan, &|_| side, &mut |site, texts| {
                    comments.entry(site).or_insert_with(|| {
                        conflicts.push(Conflict::of_gap(&maps, site.value, texts));
                        conflicts.len() - 1
                    });
                    side
                });
                let assembled = assembled.map_err(|found| ("the result", found))?;
                let map = maps.ours.with_text(assembled.document);
                let found = map.check_records();
                if !found.is_empty() {
                    let new = new_findings(found, &known);
                    if side == Side::Ours {
                        warnings = errors::warnings(&new);
                    }
                    let trace = |error| TracedError::of(error, &map, &assembled.pieces, &maps);
                    fresh.extend(new.into_iter().filter(Diagnostic::is_error).map(trace));
                }
                Ok::<_, WhyByLines>((assembled.text, map))
            };
            let (ours, map) = outcome(Side::Ours, &mut conflicts)?;
            let theirs = match conflicts.is_empty() {
                true => ours.clone(),
                false => outcome(Side::Theirs, &mut conflicts)?.0,
            };
            if fresh.is_empty() || reach + 1 == CONTAINERS_TIED.len() {
                drop(known);
                let merged = Merged { conflicts, outcomes: [ours, theirs], map, warnings };
                return Ok((Self { maps, plan, comments }, merged));
            }
            match traced.is_empty() {
                true => traced = fresh,
                false => reach += 1,
            }
        }
    }

    /// `fallback` wins where comments meet only in this mix of winners.
    pub(super) fn text(
        &self,
        winners: Winners<'_>,
        fallback: Side,
    ) -> Result<Arc<String>, Diagnostic> {
        let documents = self.maps.each().map(Map::document);
        let assembled = assemble(documents, &self.plan, winners, &mut |site, _| {
            self.comments.get(&site).map_or(fallback, |conflict| winners(*conflict))
        });
        assembled.map(|assembled| assembled.text)
    }
}
