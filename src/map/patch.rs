//! A JSON Patch of a map or of one record, and what it breaks.

use foldhash::{HashMap, HashSet};

use super::check::{Reach, Touched};
use super::{Holder, Map};
use crate::collider::decision::lost_material;
use crate::collider::{COLLIDER, Field};
use crate::diagnostic::{Code, Diagnostic, Error};
use crate::jsonc::{Changes, Document, Items, Patch};
use crate::text::TextEdit;
use crate::value::{NodeId, Word};

impl Map {
    /// Applies a JSON Patch to the whole map, as [`Document::patch`](crate::Document::patch) does.
    ///
    /// It warns with [`Code::BrokenRecord`] of each error of [`check`](Self::check) that it gives a
    /// record that it touches, and with [`Code::LostMaterial`] of a brush that it costs its surface.
    ///
    /// # Errors
    /// Those of `Document::patch`.
    pub fn patch(&mut self, patch: &Patch) -> Result<Changes, Error> {
        self.transact(|map| {
            map.reclaim()?;
            // A long patch may change anything, and frees text on its way.
            let is_short = patch.paths().nth(1).is_none();
            let warnings = match is_short.then(|| patch.reach(map.document.root())).flatten() {
                Some(reach) => map.patch_items(None, reach, patch)?,
                None => map.patch_anywhere(|text| patch.apply(text))?,
            };
            warnings.into_iter().for_each(|warning| map.warn(warning));
            Ok(())
        })
    }

    /// Applies a patch whose pointers start at a holder, and returns its warnings.
    pub(crate) fn patch_holder(
        &mut self,
        holder: Holder,
        patch: &Patch,
    ) -> Result<Vec<Diagnostic>, Diagnostic> {
        let node = self.document.node(holder.node);
        let (reach, patch) = (patch.reach(node), patch.under(&node.pointer())?);
        match reach {
            Some(reach) => self.patch_items(
                (reach.0.depth >= holder.node.depth).then_some(holder),
                reach,
                &patch,
            ),
            None => self.patch_anywhere(|text| patch.apply_in_place(text)),
        }
    }

    /// For a patch that changes only these items, which are checked before it and after.
    fn patch_items(
        &mut self,
        around: Option<Holder>,
        (list, items): (NodeId, Items),
        patch: &Patch,
    ) -> Result<Vec<Diagnostic>, Diagnostic> {
        let len = self.document.node(list).len();
        let is_deep = patch.changed_paths().flatten().any(|step| self.reaches_deep(step));
        let faults = |map: &Self| {
            let list = map.document.node(list);
            let (indexes, inside) = (items.indexes(list, len), list.start() + 1);
            let spans = indexes.iter().map(|index| list.item_span(*index).unwrap_or_default());
            let spans = spans.chain(indexes.is_empty().then_some(inside..inside));
            map.faults(map.touched(around, spans), is_deep.then_some(Reach::Holder))
        };
        let old = faults(self);
        self.edit_items(around, list, &items, |text| patch.apply_in_place(text))?;
        Ok(faults(self).warnings_since(old))
    }

    /// What this touches is known only afterwards. Most patches leave no fault, so only one that does
    /// is worth a copy of the map as it was.
    fn patch_anywhere(
        &mut self,
        apply: impl FnOnce(&mut Document) -> Result<(), Diagnostic>,
    ) -> Result<Vec<Diagnostic>, Diagnostic> {
        let transaction = self.begin();
        let outcome = apply(self.document_mut());
        let done = self.pass_on(transaction);
        outcome?;
        let undone = done.reversed();
        let new = self.faults(self.touched_by(&undone), None);
        if new.found.is_empty() {
            return Ok(Vec::new());
        }
        let mut old = self.clone();
        old.replay(undone.text_edits())?;
        Ok(new.warnings_since(old.faults(old.touched_by(&done), Some(Reach::Holder))))
    }

    /// The holders that these edits would touch.
    fn touched_by(&self, changes: &Changes) -> Touched {
        self.touched(None, changes.text_edits().iter().map(TextEdit::range))
    }

    fn faults(&self, touched: Touched, at_least: Option<Reach>) -> Findings {
        let mut findings = Findings::default();
        for (holder, reach) in touched {
            let reach = at_least.unwrap_or(reach);
            findings.found.extend(self.errors_of(holder, reach));
            if reach != Reach::Members {
                findings.found.extend(self.unworn_material(holder));
                findings.records.insert(self.record_of(holder.record).label().map(String::from));
            }
        }
        findings
    }

    /// A warning for a brush that has its own material, and a collider that has none.
    fn unworn_material(&self, holder: Holder) -> Option<Diagnostic> {
        let brush = self.owner_of(holder)?;
        let (slot, collider) = (brush.brush_material()?, brush.components_of(COLLIDER).next()?);
        let is_unworn = collider.get(Field::Material.word()).is_none();
        is_unworn.then(|| brush.blamed(lost_material(&slot).at(brush.span())))
    }
}

/// What is wrong with some holders.
#[derive(Default)]
struct Findings {
    found: Vec<Diagnostic>,
    /// The labels of the records whose components were looked at.
    records: HashSet<Option<String>>,
}

impl Findings {
    /// A warning for each that is new. A fault is the same one though its record has moved or been
    /// renamed, and only a brush that was there can have lost its surface.
    fn warnings_since(self, old: Self) -> Vec<Diagnostic> {
        let mut unmatched = HashMap::<_, usize>::default();
        old.found.iter().for_each(|it| {
            *unmatched.entry((it.code(), it.message().to_owned())).or_default() += 1
        });
        let is_new = |fault: &Diagnostic| {
            let count = unmatched.get_mut(&(fault.code(), fault.message().to_owned()));
            count.filter(|count| **count > 0).map(|count| *count -= 1).is_none()
        };
        let warning = |fault: Diagnostic| match fault.is_error() {
            true => Some(broken_record(&fault)),
            false => old.records.contains(&fault.owner().map(String::from)).then_some(fault),
        };
        self.found.into_iter().filter(is_new).filter_map(warning).collect()
    }
}

fn broken_record(error: &Diagnostic) -> Diagnostic {
    let message = format!("the patch leaves an error ({}): {}", error.code(), error.message());
    let mut found = Diagnostic::new(Code::BrokenRecord, message)
        .with_hint(error.hint().unwrap_or("`dhmap check` lists a map's faults"))
        .of_owner(error.owner(), error.part());
    *found.span_mut() = error.span().cloned();
    found
}
