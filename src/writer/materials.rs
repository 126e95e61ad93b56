//! `renameMaterial`: whatever wears the old slot gets the new one.
//!
//! With `everywhere`, the slot itself is renamed too, and so is every other `material` that names it.
//! If the map has the new slot already, the two
//! are merged: the new one stays as it is, and the old one goes.

use super::Writer;
use super::tidy_or_rename::TidyOrRename;
use crate::diagnostic::{Code, Diagnostic, Error, quoted, slip};
use crate::edit::{MaterialRename, Scope};
use crate::value::Node;

impl Writer<'_> {
    pub(super) fn rename_material(
        &mut self,
        scope: &Scope,
        slots: &MaterialRename,
    ) -> Result<(), Error> {
        self.check_spelling(slots)?;
        self.tidy_or_rename(scope, TidyOrRename::Rename(slots))
    }

    pub(super) fn rename_slot(&mut self, slots: &MaterialRename) -> Result<(), Error> {
        let MaterialRename { from, to } = slots;
        let materials = self.map.document().root().field(&self.map.layout().materials_key)?;
        let find = |slot| materials.map_or(Ok(None), |(_, materials)| materials.find(slot));
        let has_slot = from != to && find(from)?.is_some();
        match (find(from)?.map(|(old, _)| old), find(to)?.is_some()) {
            _ if from == to => {}
            (None, _) => self.check_spelling(slots)?,
            (Some(old), merges) => {
                self.map.edit_item(old, |text| match merges {
                    true => text.delete_record(old),
                    false => text.rename_member(old, to),
                })?;
            }
        }
        self.tidy_or_rename(&Scope::Where(Box::default()), TidyOrRename::Rename(slots))?;
        if has_slot { self.rename_other_uses(slots) } else { Ok(()) }
    }

    /// A renderer's `material` names a slot too, and must not be left with a name that is gone.
    fn rename_other_uses(
        &mut self,
        MaterialRename { from, to }: &MaterialRename,
    ) -> Result<(), Error> {
        let uses = self.map.uses_of_slot(from).into_iter().filter_map(Node::slot_in_parent);
        Vec::from_iter(uses).into_iter().try_for_each(|slot| self.set_string(slot, to))
    }

    /// Refuses a `from` that the map does not know, if it is one slip away from a material that the map
    /// does know. Any other is no error: the edit may have run before, or be meant for other maps.
    fn check_spelling(
        &self,
        MaterialRename { from, to }: &MaterialRename,
    ) -> Result<(), Diagnostic> {
        let is_slot = self.map.slots().is_some_and(|slots| slots.contains(from));
        let mut wearers = self.map.users_of_material(from).into_iter();
        if is_slot || wearers.any(|it| self.map.slots_worn(it).any(|slot| slot == *from)) {
            return Ok(());
        }
        let known = self.map.some_materials().into_iter().filter(|slot| slot != to);
        let Some(hint) = slip(from, known) else { return Ok(()) };
        let message = format!("the map has no material {} to rename", quoted(from));
        self.map
            .refuse_unless_forced(Diagnostic::new(Code::UnknownMaterial, message).with_hint(hint))
    }
}
