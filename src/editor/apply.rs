//! Makes edits in the shown map, as one step of the history.

use std::borrow::Borrow;

use foldhash::{HashMap, HashSet};

use super::keys::{self, Touched};
use super::{Editor, restore};
use crate::collider::rules::displaces_mesh;
use crate::diagnostic::{Code, Diagnostic, Error};
use crate::edit::{Address, Edit, Op, Operation, Scope};
use crate::map::Map;
use crate::text::{TextEdit, splice};
use crate::value::Word;

impl Editor {
    /// Makes edits, all or none, as one step of the history, and returns their warnings. Whatever
    /// they change back to what the baseline means gets the baseline's bytes again.
    ///
    /// # Errors
    /// What [`Map::apply`] would refuse, and besides:
    /// - [`Code::CookedMesh`] for adding or moving a `mesh` shape.
    /// - [`Code::Conflict`] for an owner with a [`Conflict`](super::Conflict) that is not settled.
    pub fn apply(
        &mut self,
        edits: impl IntoIterator<Item = impl Borrow<Edit>>,
    ) -> Result<Vec<Diagnostic>, Error> {
        let edits = Vec::from_iter(edits);
        let edits = Vec::from_iter(edits.iter().map(Borrow::borrow));
        let (mut splices, mut warnings) =
            self.shown.attempt(|map| map.apply_in_order(edits.iter().copied()))?.into_parts();
        // A change of numbers leaves every key as it was, so the new text alone tells what it touched.
        let (undone, mut touched) = (splice::reverse(splices.clone()), Touched::default());
        let edits_colliders =
            edits.iter().any(|it| matches!(it.operation, Operation::Collider(..)));
        let mut as_saved = None;
        if !keys::are_numbers(&splices) {
            self.shown.replay(&undone)?;
            self.shown.reclaim()?;
            touched.add(&self.shown, &splices);
            let untouched = touched.changed().filter(|key| self.is_as_saved(key));
            as_saved = edits_colliders.then(|| untouched.cloned().collect());
            self.shown.replay(&splices)?;
        }
        touched.add(&self.shown, &undone);
        if let Err(refusal) = self.check_editor_rules(&touched, &warnings) {
            self.shown.replay(&undone)?;
            return Err(refusal.into());
        }

        let mut restored = vec![restore::spelling(&self.baseline, &mut self.shown, &undone)?];
        if edits_colliders {
            let net = self.restore_colliders(&edits, &touched, as_saved, &mut warnings);
            // Writing the net difference is an edit too, and may lead back to what the baseline means.
            let places = splice::reverse(net.clone());
            restored.extend([net, restore::spelling(&self.baseline, &mut self.shown, &places)?]);
        }
        splices = splice::compose(splices, splice::all_in_turn(restored));
        self.marks.renew(&touched, [&self.baseline, &self.shown]);
        self.history.record(splices, &self.shown, || {
            step_name(&edits, &touched, [&self.shown, &self.baseline])
        });
        warnings.retain(|found| found.code() != Code::NeedsRebuild);
        Ok(warnings.into_iter().map(Diagnostic::nowhere).collect())
    }

    /// Whether a record or an override has the very text that it has in the baseline.
    fn is_as_saved(&self, key: &Address) -> bool {
        let [was, is] = [&self.baseline, &self.shown].map(|map| keys::find(map, key)?.1);
        was.zip(is)
            .is_some_and(|(was, is)| was.span().len() == is.span().len() && was.text() == is.text())
    }

    fn check_editor_rules(
        &self,
        touched: &Touched,
        warnings: &[Diagnostic],
    ) -> Result<(), Diagnostic> {
        if let Some(conflict) = touched.changed().find_map(|key| self.conflict_at(key)) {
            return Err(conflict);
        }
        let mut moved = warnings.iter().filter(|found| found.code() == Code::NeedsRebuild);
        let Some(found) = moved.find(|found| !self.has_cooked_meshes(found)) else { return Ok(()) };
        let message = "a `mesh` shape can be neither added nor moved in an editor, since its cook is \
                       keyed by its owner and its index";
        let hint = "keep it at its index, or make the edit with `dhmap apply` and rebuild the map";
        let refusal = Diagnostic::new(Code::CookedMesh, message)
            .with_hint(hint)
            .of_owner(found.owner(), found.part());
        Err(found.edit_index().into_iter().fold(refusal, Diagnostic::in_edit))
    }

    /// Whether the meshes of the owner that a warning names stand where they were cooked: as in the
    /// baseline, or as in the compiled map.
    fn has_cooked_meshes(&self, warning: &Diagnostic) -> bool {
        let address = Address::new(warning.owner().unwrap_or_default(), warning.part());
        let Ok(Some(now)) = self.collider(&address) else { return false };
        let saved =
            self.baseline.find_owner(&address).ok().and_then(|it| it.read_collider().ok()?);
        let compiled =
            self.read(&address, |owner| self.shown.in_compiled_map(&owner)).ok().flatten();
        let mut cooked = saved.into_iter().chain(compiled.map(|it| it.collider));
        cooked.any(|it| !displaces_mesh(now.shapes(), |index| it.shapes().get(index).cloned()))
    }

    /// Gives each edited owner the baseline's text with only the net difference written, and returns the
    /// splices. `as_saved` has the owners that had that text before the edits, unless only
    /// numbers have changed.
    fn restore_colliders(
        &mut self,
        edits: &[&Edit],
        touched: &Touched,
        as_saved: Option<HashSet<Address>>,
        warnings: &mut Vec<Diagnostic>,
    ) -> Vec<TextEdit> {
        // For each owner its last edit, which is the one that says what was meant.
        let (mut last, mut last_of_many) = (HashMap::default(), None);
        for (index, edit) in edits.iter().enumerate() {
            match edit.operation.scope() {
                Some(Scope::Owner(address)) => _ = last.insert(self.key(address.clone()), index),
                Some(Scope::Where(_)) => last_of_many = Some(index),
                None => {}
            }
        }
        let mut all = Vec::new();
        for key in touched.changed() {
            let edit = last.get(key).copied().max(last_of_many).map(|index| edits[index]);
            if let Some(Operation::Collider(_, action)) = edit.map(|edit| &edit.operation) {
                let owner = restore::EditedOwner {
                    baseline: &self.baseline,
                    key,
                    action,
                    was_touched: as_saved.as_ref().is_some_and(|keys| !keys.contains(key)),
                };
                all.push(owner.restore(&mut self.shown, warnings));
            }
        }
        splice::all_in_turn(all)
    }
}

/// Such as `Move crate`, or `Delete 3 records`.
fn step_name(edits: &[&Edit], touched: &Touched, maps: [&Map; 2]) -> String {
    let Some(first) = edits.first() else { return String::new() };
    let verb = match first.operation.op() {
        Op::Add => "Add collider to".to_owned(),
        Op::Remove => "Remove collider from".to_owned(),
        Op::RenameMaterial => return "Rename material".to_owned(),
        Op::Set | Op::Patch => "Change".to_owned(),
        other => other.word()[..1].to_uppercase() + &other.word()[1..],
    };
    let named = match (edits, first.operation.scope()) {
        ([_], Some(Scope::Owner(address))) => Some(address),
        _ => touched.changed().next().filter(|_| touched.changed().nth(1).is_none()),
    };
    let Some(address) = named else {
        return format!("{verb} {} records", touched.changed().count());
    };
    let label =
        maps.into_iter().find_map(|map| map.records_called(address.record()).next()?.label());
    format!("{verb} {}", address.part().or(label.as_deref()).unwrap_or(address.record()))
}
