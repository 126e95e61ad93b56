//! `rename`, and `renameMaterial` with `everywhere`: a name, and all that goes by it.

use super::Watcher;
use crate::collider::{Change, OwnerKind};
use crate::diagnostic::{Code, Diagnostic, Error, quoted};
use crate::edit::{MaterialRename, Scope};
use crate::jsonc::{Items, literal};
use crate::map::Holder;
use crate::writer::Writer;
use crate::writer::in_place::InPlace;
use crate::writer::member::put;

impl Writer<'_> {
    pub(super) fn rename(
        &mut self,
        record: Holder,
        name: &str,
        watch: Watcher<'_>,
    ) -> Result<(), Error> {
        let (layout, old) = (self.map.layout.clone(), self.map.record_of(record.node).name());
        let old = old.map(String::from);
        if old.as_deref() == Some(name) {
            return Ok(());
        }
        self.check_name_is_free(name, Some(record))?;
        watch(self.map, record);
        self.set_text(record, &layout.name_key, name)?;
        watch(self.map, record);

        // A target that still leads to some record may have meant that one.
        let Some(old) = old.filter(|old| self.map.records_called(old).next().is_none()) else {
            return Ok(());
        };
        let new = literal(name)?;
        for holder in self.map.referrers_to(&old) {
            let targets = self.map.targets_of(holder).into_iter();
            let slots: Vec<_> =
                targets.filter(|(_, it)| it.is_str(&old)).map(|(slot, _)| slot).collect();
            self.map.edit_connections(holder, |text| {
                slots.iter().try_for_each(|slot| text.assign(Some(*slot), new.root()))
            })?;
            watch(self.map, holder);
        }
        Ok(())
    }

    /// A name that is another record's id would lead to that one.
    pub(super) fn check_name_is_free(
        &self,
        name: &str,
        own: Option<Holder>,
    ) -> Result<(), Diagnostic> {
        let others = self.map.records_called(name).filter(|other| Some(other.holder()) != own);
        let Some(other) = others.min_by_key(|other| other.node.start()) else { return Ok(()) };
        let layout = self.map.layout();
        let key = if other.name().is_some_and(|it| it == name) {
            &layout.name_key
        } else {
            &layout.id_key
        };
        let message = format!("{} is the {} of another record", quoted(name), quoted(key));
        let found = Diagnostic::new(Code::NameTaken, message).with_hint("give another name");
        Err(found.at(other.node.get(key).unwrap_or(other.node).span()))
    }

    /// Makes a member of a record this string.
    pub(super) fn set_text(&mut self, record: Holder, key: &str, text: &str) -> Result<(), Error> {
        self.map.edit_items(Some(record), record.node, &Items::member(key), |document| {
            put(document, record.node, key, Change::Set(text))
        })?;
        let is_written = self.node(record).get(key).is_some_and(|value| value.is_str(text));
        Ok(is_written
            .then_some(())
            .ok_or_else(|| Diagnostic::read_back("a name differs from the one given"))?)
    }

    pub(super) fn rename_slot(
        &mut self,
        slots: &MaterialRename,
        watch: Watcher<'_>,
    ) -> Result<(), Error> {
        let (MaterialRename { from, to }, layout) = (slots, self.map.layout.clone());
        if from == to {
            return Ok(());
        }
        let materials = self.map.document().root().field(&layout.materials_key)?;
        if let Some((_, materials)) = materials
            && let Some((slot, _)) = materials.find(from)?
        {
            if let Some((taken, _)) = materials.find(to)? {
                let message = format!("the map has a material slot {} already", quoted(to));
                let found = Diagnostic::new(Code::NameTaken, message).with_hint(format!(
                    "take one of the two out of {} first",
                    quoted(&layout.materials_key)
                ));
                let key = materials.member_at(taken.index).map(|member| member.key_span());
                return Err(key.into_iter().fold(found, Diagnostic::at).into());
            }
            self.map.edit_items(None, slot.list, &Items::one(slot.index), |text| {
                text.rename_member(slot, to)
            })?;
        }

        let wearers = self.map.wearers_of(from);
        self.in_place(&Scope::Where(Box::default()), InPlace::Rename(slots))?;
        self.each(&wearers, |writer, holder| {
            if writer.map.owner_of(holder).is_some_and(|owner| owner.kind == OwnerKind::Brush)
                && writer
                    .node(holder)
                    .field(&layout.material_key)?
                    .is_some_and(|(_, own)| own.is_str(from))
            {
                writer.map.check_slot(to)?;
                writer.set_text(holder, &layout.material_key, to)?;
            }
            watch(writer.map, holder);
            Ok(())
        })
    }
}
