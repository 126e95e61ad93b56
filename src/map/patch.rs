//! A JSON Patch of a map or of one record, and what it may break.

use super::{Guard, Holder, Layout, Map};
use crate::collider::TYPE;
use crate::diagnostic::{Diagnostic, Error};
use crate::jsonc::{Changes, Items, Patch};
use crate::value::{Node, NodeId};

/// A patch with more pointers than this may change anything, and frees text on its way.
const FEW_PATHS: usize = 16;

impl Map {
    /// Applies a JSON Patch to the whole map, as [`Document::patch`](crate::Document::patch) does.
    ///
    /// It warns with [`Code::LostMaterial`](crate::Code::LostMaterial) of a brush that it costs its
    /// surface.
    ///
    /// # Errors
    /// Those of `Document::patch`, and each fault that it would give the map, unless that is
    /// [forced](Self::with_force).
    pub fn patch(&mut self, patch: &Patch) -> Result<Changes, Error> {
        self.all_or_none(|map| {
            map.reclaim()?;
            let (mut guard, is_short) = (Guard::new(map), patch.paths().nth(FEW_PATHS).is_none());
            guard.edit = patch.paths().nth(1).is_none().then_some(0);
            match is_short.then(|| patch.reach(map.document.root())).flatten() {
                Some(reach) => map.patch_items(reach, patch, &mut guard)?,
                None => patch.apply(map.document_mut()).map(|()| guard.check_all_at_end())?,
            }
            guard.refuse_new_faults(map)
        })
    }

    /// Applies a patch whose pointers start at a holder.
    pub(crate) fn patch_holder(
        &mut self,
        holder: Holder,
        patch: &Patch,
        guard: &mut Guard,
    ) -> Result<(), Diagnostic> {
        let node = self.document.node(holder.node);
        match (patch.reach(node), patch.under(&node.pointer())?) {
            (Some(reach), patch) => self.patch_items(reach, &patch, guard),
            (None, patch) => {
                patch.apply_in_place(self.document_mut()).map(|()| guard.check_all_at_end())
            }
        }
    }

    /// For a patch that changes only these items, which are checked before it and after.
    fn patch_items(
        &mut self,
        (list, items): (NodeId, Items),
        patch: &Patch,
        guard: &mut Guard,
    ) -> Result<(), Diagnostic> {
        let Layout { components_key, connections_key, materials_key, inherits_key, .. } =
            self.layout();
        let is_any =
            |step: &String, keys: &[&str]| keys.iter().any(|it| it.eq_ignore_ascii_case(step));
        // These say what other values are, or which slots the whole map has.
        let reaches_far = patch.changed_paths().any(|path| {
            path.last().is_some_and(|step| is_any(step, &[TYPE]))
                || (list.depth == 0
                    && path.first().is_some_and(|it| is_any(it, &[materials_key, inherits_key])))
        });
        let mut steps = patch.changed_paths().flatten();
        let is_deep = steps.any(|step| is_any(step, &[components_key, connections_key]));
        let has_slots = self.slot_list().map(Node::id) == Some(list);

        let len = self.document.node(list).len();
        let look = |map: &Self, guard: &mut Guard| {
            let indexes = items.indexes(map.document.node(list), len);
            (!reaches_far).then(|| map.look_at(list, &indexes, is_deep, guard))?
        };
        let before = look(self, guard);
        self.edit_items(list, &items, |text| patch.apply_in_place(text))?;
        match before.zip(look(self, guard)) {
            Some((before, after)) => {
                guard.compare(&before.faults, after.faults);
                self.note_lost_labels(before.labels.difference(&after.labels), guard);
            }
            None => guard.check_all_at_end(),
        }
        let is_lost =
            |slot: &String| !self.has_slot(slot) && !self.users_of_material(slot).is_empty();
        if has_slots && matches!(&items, Items::Keyed(slots) if slots.iter().any(is_lost)) {
            guard.check_all_at_end();
        }
        Ok(())
    }
}
