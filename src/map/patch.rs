//! A JSON Patch of a map or of one record, and what it breaks.

use foldhash::{HashMap, HashSet};

use super::check::{Reach, Touched};
use super::{Holder, Map};
use crate::collider::decision::lost_material;
use crate::collider::{COLLIDER, Field};
use crate::diagnostic::{Code, Diagnostic, Error};
use crate::jsonc::{Changes, Patch};
use crate::text::TextEdit;
use crate::value::Word;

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
            let reach = is_short.then(|| patch.reach(map.document.root())).flatten();
            let warnings = map.warnings_of(None, |map| match reach {
                Some((list, items)) => {
                    map.edit_items(None, list, &items, |text| patch.apply_in_place(text))
                }
                None => patch.apply(map.document_mut()),
            })?;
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
        let is_inside = reach.as_ref().is_some_and(|(list, _)| list.depth >= holder.node.depth);
        let around = is_inside.then_some(holder);
        self.warnings_of(around, |map| match reach {
            Some((list, items)) => {
                map.edit_items(around, list, &items, |text| patch.apply_in_place(text))
            }
            None => patch.apply_in_place(map.document_mut()),
        })
    }

    /// Does `work`, and returns a warning for each fault that it leaves where there was none.
    fn warnings_of(
        &mut self,
        around: Option<Holder>,
        work: impl FnOnce(&mut Self) -> Result<(), Diagnostic>,
    ) -> Result<Vec<Diagnostic>, Diagnostic> {
        let transaction = self.begin();
        let outcome = work(self);
        let done = self.pass_on(transaction);
        outcome?;
        let mut faults = self.faults(self.touched_by(around, &done.reversed()), None);
        if faults.is_empty() {
            return Ok(faults);
        }

        // Most patches leave no fault, so only now is the old text worth a look.
        let (owners, old_faults) = self.look_back(&done, |map| {
            let touched = map.touched_by(around, &done);
            let label = |holder: &Holder| map.record_of(holder.record).label().map(String::from);
            (
                touched.keys().map(label).collect::<HashSet<_>>(),
                map.faults(touched, Some(Reach::Holder)),
            )
        })?;
        let mut old = HashMap::<_, usize>::default();
        old_faults.iter().for_each(|fault| *old.entry(likeness(fault)).or_default() += 1);

        faults.retain(|fault| {
            let had_surface = || owners.contains(&fault.owner().map(String::from));
            let was_there = old.get_mut(&likeness(fault)).filter(|count| **count > 0);
            was_there.map(|count| *count -= 1).is_none() && (fault.is_error() || had_surface())
        });
        Ok(faults
            .into_iter()
            .map(|it| if it.is_error() { broken_record(&it) } else { it })
            .collect())
    }

    /// The holders that these edits would touch.
    fn touched_by(&self, around: Option<Holder>, changes: &Changes) -> Touched {
        self.touched(around, changes.text_edits().iter().map(TextEdit::range))
    }

    fn faults(&self, touched: Touched, at_least: Option<Reach>) -> Vec<Diagnostic> {
        let of_one = |(holder, reach): (Holder, Reach)| {
            let reach = at_least.unwrap_or(reach);
            let surface = (reach != Reach::Members).then(|| self.unworn_material(holder)).flatten();
            self.errors_of(holder, reach).into_iter().chain(surface)
        };
        touched.into_iter().flat_map(of_one).collect()
    }

    /// A warning for a brush that has its own material, and a collider that has none.
    fn unworn_material(&self, holder: Holder) -> Option<Diagnostic> {
        let brush = self.owner_of(holder)?;
        let (slot, collider) = (brush.brush_material()?, brush.components_of(COLLIDER).next()?);
        let is_unworn = collider.get(Field::Material.word()).is_none();
        is_unworn.then(|| brush.blamed(lost_material(&slot).at(brush.span())))
    }
}

/// Equal for one fault before a patch and after it, though its record has moved or been renamed.
fn likeness(fault: &Diagnostic) -> (Code, String) {
    (fault.code(), fault.message().to_owned())
}

fn broken_record(error: &Diagnostic) -> Diagnostic {
    let message = format!("the patch leaves an error ({}): {}", error.code(), error.message());
    let mut found = Diagnostic::new(Code::BrokenRecord, message)
        .with_hint(error.hint().unwrap_or("`dhmap check` lists a map's faults"))
        .of_owner(error.owner(), error.part());
    *found.span_mut() = error.span().cloned();
    found
}
