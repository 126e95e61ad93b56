//! When an edit gives a value the meaning that it has in the baseline, this gives it the baseline's text
//! too. So a drag or a toggle there and back leaves no trace. Text that would cost a comment is not restored.

use std::ops::Range;

use foldhash::HashSet;

use super::marks::is_rest_same;
use super::{keys, put_back};
use crate::collider::{Action, COLLIDER, Collider, Field, OwnerKind, TYPE};
use crate::diagnostic::{Code, Diagnostic, Error};
use crate::edit::Address;
use crate::map::{Map, Owner};
use crate::text::{TextEdit, splice};
use crate::value::{Node, same};
use crate::writer::{Writer, is_kept_bare};

/// Restores the largest value around each of these places that means what the baseline's does, and
/// returns the splices.
pub(super) fn spelling(
    baseline: &Map,
    map: &mut Map,
    places: &[TextEdit],
) -> Result<Vec<TextEdit>, Diagnostic> {
    let (mut edits, mut differing) = (Vec::<TextEdit>::new(), HashSet::default());
    for range in places.iter().map(TextEdit::range) {
        if edits.last().is_some_and(|last| last.range().end >= range.end) {
            continue;
        }
        let is_same = |[was, now]: &[Node<'_>; 2]| {
            let is_same = !differing.contains(&now.id()) && same(*was, *now);
            differing.extend((!is_same).then(|| now.id()));
            is_same
        };
        let outwards = beside_baseline(baseline, map, &range).into_iter().rev();
        let restored = outwards.take_while(is_same).filter_map(put_back::value);
        if let Some(edit) = restored.last().filter(|edit| edit.old != edit.new) {
            edits.truncate(edits.partition_point(|earlier| earlier.start < edit.start));
            edits.push(edit);
        }
    }
    let edits = splice::shrink(edits);
    map.replay(&edits).map(|()| edits)
}

/// Each value around a range with the baseline's in its place, from its record or override
/// inwards, as far as the baseline has one.
fn beside_baseline<'a>(
    baseline: &'a Map,
    map: &'a Map,
    range: &Range<usize>,
) -> Vec<[Node<'a>; 2]> {
    let mut values = Vec::from_iter(keys::lists_around(map.document().root(), range));
    let inner = values.last().and_then(|list| list.item(list.index_at(range.start)));
    values.extend(inner.filter(|it| it.start() <= range.start && range.end <= it.span().end));
    let mut pairs = Vec::<[Node<'_>; 2]>::new();
    for now in values {
        let key = keys::holder_of(map, now).and_then(|holder| keys::key_of(map, holder));
        let was = match (key, pairs.last()) {
            (Some(key), _) => {
                pairs.clear();
                keys::find(baseline, &key).and_then(|it| it.1)
            }
            (None, None) => Some(baseline.document().root()),
            (None, Some([was, list])) => {
                let index = list.index_of(now);
                list.member_at(index)
                    .map_or_else(|| was.item(index), |member| was.get(&member.key()))
            }
        };
        let Some(was) = was else { break };
        pairs.push([was, now]);
    }
    pairs
}

/// An owner whose collider has just been edited.
pub(super) struct EditedOwner<'a> {
    pub(super) baseline: &'a Map,
    pub(super) key: &'a Address,
    pub(super) action: &'a Action,
    /// Whether earlier edits may have left traces in its text.
    pub(super) was_touched: bool,
}

impl EditedOwner<'_> {
    /// Makes the owner's text the baseline's with only the net difference written, and returns the
    /// splices. Where that cannot be done, the writer's text stays.
    pub(super) fn restore(&self, map: &mut Map, warnings: &mut Vec<Diagnostic>) -> Vec<TextEdit> {
        let restored = map.attempt(|map| {
            let (saved, owner) = (self.baseline.find_owner(self.key)?, map.find_owner(self.key)?);
            let (before, written) = (saved.read_collider()?, owner.read_collider()?);
            let after = self.meant(&owner, before.as_ref(), written.as_ref())?;
            if after == before {
                let is_moot = |found: &Diagnostic| {
                    matches!(found.code(), Code::LostMaterial | Code::UnknownMethod)
                        && (found.owner(), found.part())
                            == (owner.record.label().as_deref(), self.key.part())
                };
                warnings.retain(|found| !is_moot(found));
            } else if after == written && (!self.was_touched || is_kept_bare(owner.component()?)) {
                // No net difference would write the `"wasTrigger": false` that keeps a bare component.
                return Ok(());
            }
            if after != written {
                Writer::new(map).make_collider(self.key, written.as_ref(), after.as_ref())?;
            }
            if before.is_some() == after.is_some() && self.put_back(map)? && before != after {
                Writer::new(map).make_collider(self.key, before.as_ref(), after.as_ref())?;
            }
            let is_as_meant = map.find_owner(self.key)?.read_collider()? == after;
            is_as_meant
                .then_some(())
                .ok_or_else(|| Diagnostic::new(Code::BadEdit, "it is not restored").into())
        });
        restored.map(|changes| changes.into_parts().0).unwrap_or_default()
    }

    /// A host hands back what it was shown, such as a brush's box for its `auto` shape. That asks for
    /// what the baseline has, unless it is an `add`.
    fn meant(
        &self,
        owner: &Owner<'_>,
        before: Option<&Collider>,
        written: Option<&Collider>,
    ) -> Result<Option<Collider>, Error> {
        let [saved, now] = [before, written].map(Collider::or_default);
        let with_saved_shapes = |it: &Collider| it.with_fields_of(saved, &[Field::Shapes]);
        let gives_shapes =
            self.action.fields().is_some_and(|fields| fields.shapes.value().is_some());
        Ok(match self.action {
            _ if owner.kind == OwnerKind::Object => written.cloned(),
            Action::Add(_) => written.cloned(),
            // The compiled map does not say by which method its shapes were built. The baseline does.
            Action::Remove => {
                let compiled = owner.map.in_compiled_map(owner)?;
                let is_source = before.is_some()
                    && compiled.is_some_and(|it| it.was_built_from(saved.shapes()));
                written.map(|it| if is_source { with_saved_shapes(it) } else { it.clone() })
            }
            _ => {
                let shown = owner.as_built(before.cloned())?;
                let is_handed_back =
                    gives_shapes && shown.as_ref().is_some_and(|it| it.shapes() == now.shapes());
                let after = if is_handed_back { with_saved_shapes(now) } else { now.clone() };
                let is_as_shown =
                    before.is_none() && shown.is_some_and(|it| with_saved_shapes(&it) == after);
                // With no component, a brush wears its own material and not the world's.
                let loses_surface =
                    before.is_none() && is_handed_back && owner.brush_material().is_some();
                match after.is_bare() && saved.is_bare() && !loses_surface {
                    _ if gives_shapes && !is_handed_back => written.cloned(),
                    true => before.cloned(),
                    false if is_as_shown => None,
                    false => written.and(Some(after)),
                }
            }
        })
    }

    /// Gives the owner the baseline's component, in as much of the baseline's text around it as still
    /// means the same: the list of components, and a part's override. Says whether it could.
    fn put_back(&self, map: &mut Map) -> Result<bool, Diagnostic> {
        let (saved, owner) = (self.baseline.find_owner(self.key)?, map.find_owner(self.key)?);
        let (layout, lists) = (map.layout(), [saved.components()?, owner.components()?]);
        let [was, is] = lists.map(|list| {
            let others = list.into_iter().flat_map(Node::items);
            Vec::from_iter(
                others.filter(|it| !it.get(TYPE).is_some_and(|name| name.is_str(COLLIDER))),
            )
        });
        let has_same_others =
            was.len() == is.len() && was.iter().zip(&is).all(|(a, b)| same(*a, *b));
        let is_same_override =
            self.key.part().is_some() && is_rest_same([saved.holder, owner.holder], layout, true);
        let levels = [
            (saved.holder.filter(|_| is_same_override), owner.holder, owner.record.children()),
            (lists[0].filter(|_| has_same_others), lists[1], owner.holder),
            (saved.component()?, owner.component()?, lists[1]),
        ];
        let found = levels
            .into_iter()
            .find_map(|(was, now, list)| Some((was?.id(), now.map(Node::id), list?.id())));
        let children =
            owner.record.children().filter(|it| it.len() == 0 && saved.record.children().is_none());
        let empty = children.filter(|it| self.key.part().is_some() && !it.has_comments());
        match (found, empty.and_then(Node::slot_in_parent)) {
            (Some((was, now, list)), _) => {
                put_back::item(map, self.baseline.document().node(was), now, list)
            }
            // The first override of an instance made that list.
            (None, Some(empty)) => put_back::remove(map, empty).map(|()| true),
            (None, None) => Ok(false),
        }
    }
}
