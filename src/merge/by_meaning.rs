//! The merge by meaning, from three parsed versions to its two outcomes.

use std::cell::LazyCell;
use std::sync::Arc;

use foldhash::HashMap;

use super::assemble::{CommentSite, assemble};
use super::conflict::Conflict;
use super::decide::{Decider, Obstacle};
use super::plan::{Decision, Winners};
use super::suspects::{REACHES, Suspects, Trail, new_findings};
use super::versions::{Side, Versions};
use super::{Outcomes, Rules};
use crate::diagnostic::Diagnostic;
use crate::map::Map;

#[derive(Debug, Clone)]
pub(super) struct ByMeaning {
    maps: Versions<Map>,
    has_base: bool,
    root: Decision,
    /// The conflict over the comments at each site.
    comments: HashMap<CommentSite, usize>,
}

pub(super) struct Merged {
    pub(super) plan: ByMeaning,
    pub(super) conflicts: Vec<Conflict>,
    pub(super) outcomes: Outcomes,
    /// The outcome in which we win.
    pub(super) map: Map,
    /// Those that `check` gives for it, and for neither side.
    pub(super) warnings: Vec<Diagnostic>,
}

impl ByMeaning {
    /// Merges, and turns each error that only an outcome has into a conflict.
    pub(super) fn merge(
        maps: Versions<Map>,
        has_base: bool,
        rules: &Rules,
    ) -> Result<Merged, Obstacle> {
        let known = LazyCell::new(|| maps.each().map(Map::check));
        let (mut trails, mut suspects, mut reaches) =
            (Vec::new(), Suspects::default(), REACHES.into_iter());
        loop {
            let mut roots = maps.each().map(|map| Some(map.document().root()));
            roots.base = roots.base.filter(|_| has_base);
            let (root, mut conflicts) = Decider::decide(&maps, roots, rules, &suspects)?;
            let (mut comments, mut fresh, mut warnings) =
                (HashMap::default(), Vec::new(), Vec::new());
            let mut outcome = |side: Side, conflicts: &mut Vec<Conflict>| {
                let assembled = assemble(&maps, has_base, &root, &|_| side, &mut |site, texts| {
                    comments.entry(site).or_insert_with(|| {
                        conflicts.push(Conflict::of_comments(&maps, site.value, texts));
                        conflicts.len() - 1
                    });
                    side
                });
                let assembled = assembled.map_err(|found| ("the result", found))?;
                let map = Map::from(assembled.document).with_layout(rules.layout.clone());
                let found = map.check();
                if !found.is_empty() {
                    let (errors, new): (Vec<_>, Vec<_>) =
                        new_findings(found, &known).into_iter().partition(Diagnostic::is_error);
                    let trail = |error| Trail::of(error, &map, &assembled.pieces, &maps);
                    fresh.extend(errors.into_iter().map(trail));
                    if side == Side::Ours {
                        warnings = new.into_iter().map(of_both_sides).collect();
                    }
                }
                Ok::<_, Obstacle>((assembled.text, map))
            };
            let (ours, map) = outcome(Side::Ours, &mut conflicts)?;
            let theirs = match conflicts.is_empty() {
                true => ours.clone(),
                false => outcome(Side::Theirs, &mut conflicts)?.0,
            };
            if let Some(reach) = reaches.next().filter(|_| !fresh.is_empty()) {
                if trails.is_empty() {
                    trails = fresh;
                }
                suspects = Suspects::of(&trails, reach);
                continue;
            }
            drop(known);
            let plan = Self { maps, has_base, root, comments };
            return Ok(Merged { plan, conflicts, outcomes: [ours, theirs], map, warnings });
        }
    }

    /// `fallback` wins where comments meet only in this mix of winners.
    pub(super) fn text(
        &self,
        winners: Winners<'_>,
        fallback: Side,
    ) -> Result<Arc<String>, Diagnostic> {
        let assembled = assemble(&self.maps, self.has_base, &self.root, winners, &mut |site, _| {
            self.comments.get(&site).map_or(fallback, |conflict| winners(*conflict))
        });
        assembled.map(|assembled| assembled.text)
    }
}

/// It has no line, since markers and settled conflicts move those.
fn of_both_sides(found: Diagnostic) -> Diagnostic {
    found
        .nowhere()
        .with_hint("neither side has this alone: look over the result with `dhmap check`")
}
