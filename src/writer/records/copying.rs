//! `copy`: records of another map come to the same places in this one.
//!
//! They bring their own comments, and the material slots that they name and this map lacks. Each gets
//! a new id, and keeps its name if that is free. Connections between them lead to the copies.

use glam::DAffine3;
use indexmap::IndexSet;
use serde_json::json;

use crate::diagnostic::{Code, Diagnostic, Error, quoted};
use crate::edit::{Copying, Labels, Scope};
use crate::jsonc::{Content, Items, Reach};
use crate::map::{Holder, Map};
use crate::value::same;
use crate::writer::Writer;

impl Writer<'_> {
    pub(super) fn copy(&mut self, copying: &Copying) -> Result<(), Error> {
        let source = self.map.with_text(copying.source.document().clone());
        let there =
            |error| source.document().placed(error).map(|it| it.elsewhere("the source map"));
        let originals = originals(&source, &copying.scope).map_err(there)?;
        if let (Scope::Where(filter), []) = (&copying.scope, &originals[..]) {
            self.warn_of_no_match(filter, "record", "list");
            return Ok(());
        }

        let (list, mut copies) = (self.record_list()?, Vec::new());
        for (original, _) in &originals {
            let (text, node) = (source.document(), source.document().node(original.node));
            let clipboard = match node.slot_in_parent() {
                Some(slot) => text.copy_item(slot, Reach::Own)?,
                None => text.export_value(node),
            };
            let end = self.map.document().node(list);
            let end = end.slot(end.len());
            copies.push(
                self.insert(end, |it| it.insert_item(end, None, Content::Clipboard(&clipboard)))?,
            );
        }
        self.relabel(&copies, &Labels::default())?;
        let named = originals
            .iter()
            .flat_map(|(it, _)| source.slots_named_in(source.document().node(it.node)));
        let slots: IndexSet<_> = named.map(|(slot, _)| slot).collect();
        slots.iter().try_for_each(|slot| self.bring_slot(&source, slot))?;
        copies.into_iter().zip(&originals).try_for_each(|(copy, (_, frame))| {
            self.each(&[copy], |writer, copy| {
                writer.check_new(writer.slot(copy)?, |_| true);
                writer.keep_place(copy, *frame)?;
                writer.shift(copy, copying.offset)
            })
        })
    }

    fn bring_slot(&mut self, source: &Map, slot: &str) -> Result<(), Error> {
        let (key, root) = (&source.layout().materials_key, self.map.document().root());
        let theirs = source.document().root().get(key).and_then(|it| it.find(slot).ok()?);
        let Some((place, material)) = theirs.filter(|_| root.is_object()) else { return Ok(()) };
        let list = match root.field(key)? {
            Some((_, list)) if list.is_object() => list.id(),
            Some(_) => return Ok(()),
            None => {
                // A first `materials` makes every other slot unknown.
                self.guard.check_all_at_end();
                self.add_empty(root.id(), key, &json!({}))?
            }
        };
        match self.map.document().node(list).get(slot) {
            Some(own) if same(own, material) => {}
            Some(own) => {
                let message =
                    format!("the slot {} has another material in the source", quoted(slot));
                let hint = "the copies wear this map's; rename the slot in the source to keep both";
                self.warn(
                    Diagnostic::new(Code::SlotDiffers, message).with_hint(hint).at(own.span()),
                );
            }
            None => {
                let clipboard = source.document().copy_item(place, Reach::Own)?;
                let member = Content::Clipboard(&clipboard);
                self.map.edit_items(list, &Items::member(slot), |it| {
                    it.push_item(list, Some(slot), member)
                })?;
            }
        }
        Ok(())
    }
}

/// The records to copy, each with the frame in which it stands.
fn originals(source: &Map, scope: &Scope) -> Result<Vec<(Holder, DAffine3)>, Error> {
    let mut records = match scope {
        Scope::Owner(address) => vec![source.find_record(address.record())?.holder()],
        Scope::Where(filter) => {
            source.find_listed(filter)?;
            source.selection(filter)
        }
    };
    let is_named = matches!(scope, Scope::Owner(_));
    records.retain(|it| it.is_record() && (is_named || !source.record_of(it.node).is_the_map()));
    let framed = |it: Holder| Ok((it, source.record_of(it.node).outer_frame()?));
    source.outermost(records).into_iter().map(framed).collect()
}
