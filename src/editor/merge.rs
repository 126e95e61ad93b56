//! What an editor asks of the merge: one owner's collider field by field, and whole texts.

use std::sync::Arc;

use super::colliders::Subject;
use super::lookup;
use crate::collider::{COLLIDER, Collider, Field, OwnerKind, State, TYPE};
use crate::diagnostic::{Code, Diagnostic, Error, listed};
use crate::edit::Address;
use crate::jsonc::{Changes, Document};
use crate::map::{Map, Owner};
use crate::merge::{self, Merge, Rules, Side};

/// The part of our collider that cannot be carried over.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Clash {
    pub(super) fields: Vec<Field>,
    /// Whether nothing is carried over, because the collider or its owner came or went.
    pub(super) is_whole: bool,
    pub(super) cause: Diagnostic,
}

/// `theirs` with each of our changes that does not clash, and that `owner` takes. What it refused
/// `formerly` too is not their doing, and passes.
pub(super) fn merge_collider(
    owner: &Owner<'_>,
    formerly: Option<&Owner<'_>>,
    [base, ours, theirs]: [Option<&Collider>; 3],
) -> (Option<Collider>, Option<Clash>) {
    if ours == base || ours == theirs {
        return (theirs.cloned(), None);
    }
    let (mut taken, mut fields) = merge_fields([base, ours, theirs].map(Collider::or_default));
    let mut cause = (!fields.is_empty()).then(|| {
        let fields = listed(fields.iter().map(Field::to_string));
        clash(format!("{fields} changed both here and in the file"))
    });

    // A plain object's fields mean nothing without its component.
    let is_whole = owner.kind == OwnerKind::Object && ours.is_some() != theirs.is_some();
    if is_whole && theirs != base {
        cause = Some(clash("the collider was removed on one side and changed on the other".into()));
    }
    // Their map may have lost a material slot, or gained a `dh.trigger`.
    let merged = |taken: &[Field]| overlay(owner.kind, theirs, ours, taken);
    for field in [Field::Material, Field::Shapes] {
        let vet = |owner: &Owner<'_>| vet_field(owner, field, theirs, merged(&taken).as_ref());
        if let Err(error) = vet(owner)
            && formerly.is_none_or(|owner| vet(owner).is_ok())
        {
            taken.retain(|other| *other != field);
            fields.push(field);
            cause.get_or_insert_with(|| error.diagnostics()[0].clone());
        }
    }

    let Some(cause) = cause else {
        let came_or_went = ours.is_some() != base.is_some() && ours.is_none_or(Collider::is_bare);
        let is_theirs = taken.is_empty() && !came_or_went;
        return (if is_theirs { theirs.cloned() } else { merged(&taken) }, None);
    };
    fields.sort();
    let fields = if is_whole { differing(ours, theirs) } else { fields };
    let merged = if is_whole || taken.is_empty() { theirs.cloned() } else { merged(&taken) };
    (merged, Some(Clash { fields, is_whole, cause }))
}

/// One field of a collider, which is equal to another's where they agree in it.
struct FieldOf<'a>(&'a Collider, Field);

impl PartialEq for FieldOf<'_> {
    fn eq(&self, other: &Self) -> bool {
        !self.0.differs_in(self.1, other.0)
    }
}

/// Of the fields in which the sides differ, those in which ours wins, and those that clash.
fn merge_fields([base, ours, theirs]: [&Collider; 3]) -> (Vec<Field>, Vec<Field>) {
    let changer = |field| {
        Side::that_changed(Some(FieldOf(base, field)), FieldOf(ours, field), FieldOf(theirs, field))
    };
    let winner = |field| if changer(field) == Some(Side::Ours) { ours } else { theirs };
    // `wasTrigger` lives only beside `off`, so the two are won or lost together.
    let switch_clashes = changer(Field::State).is_none()
        || (winner(Field::WasTrigger).was_trigger() && winner(Field::State).state() != State::Off);
    let (clashing, mut taken): (Vec<_>, Vec<_>) =
        ours.differing_fields(theirs).partition(|field| match field {
            Field::State | Field::WasTrigger => switch_clashes,
            _ => changer(*field).is_none(),
        });
    taken.retain(|field| changer(*field) == Some(Side::Ours));
    (taken, clashing)
}

/// `onto` with these fields of `from`. A part or a brush is left with a bare component only if
/// `from` is one.
pub(super) fn overlay(
    kind: OwnerKind,
    onto: Option<&Collider>,
    from: Option<&Collider>,
    fields: &[Field],
) -> Option<Collider> {
    let merged = Collider::or_default(onto).with_fields_of(Collider::or_default(from), fields);
    let may_be_bare = from.is_some_and(|from| kind == OwnerKind::Object || from.is_bare());
    (may_be_bare || !merged.is_bare()).then_some(merged)
}

fn differing(a: Option<&Collider>, b: Option<&Collider>) -> Vec<Field> {
    Collider::or_default(a).differing_fields(Collider::or_default(b)).collect()
}

/// Fails if their map refuses what `merged` has in one field.
fn vet_field(
    owner: &Owner<'_>,
    field: Field,
    theirs: Option<&Collider>,
    merged: Option<&Collider>,
) -> Result<(), Error> {
    let alone = merged.map(|merged| Collider::or_default(theirs).with_fields_of(merged, &[field]));
    match (field, alone) {
        (Field::Shapes, alone) => {
            let subject =
                Subject { owner, base: theirs, written: theirs, now: theirs, compiled: None };
            subject.vet(alone.as_ref())
        }
        (_, alone) => {
            let slot = alone.as_ref().and_then(Collider::material);
            let new_slot = slot.filter(|_| slot != theirs.and_then(Collider::material));
            Ok(new_slot.map_or(Ok(()), |slot| owner.map.check_slot(slot))?)
        }
    }
}

fn clash(message: String) -> Diagnostic {
    Diagnostic::new(Code::Conflict, message)
}

/// The base, ours and theirs, in the layout and the style of `map`.
fn merge_of(map: &Map, texts: [Arc<String>; 3]) -> Merge {
    let (layout, style) = (map.layout.clone(), map.document().style());
    Merge::by(&Rules { layout, style }, texts)
}

/// What our changes make of their text, if their side wins each conflict.
pub(super) fn merged_for_them(map: &Map, texts: [Arc<String>; 3]) -> Result<Changes, Error> {
    let [.., theirs] = texts.clone();
    let mut merge = merge_of(map, texts);
    merge.settle_all(Side::Theirs);
    Ok(Changes::with_comments_between(&theirs, &merge.text()?))
}

/// A conflict of a merge of whole texts.
pub(super) struct TextClash {
    /// That of its record or part. Outside any, its pointer stands in.
    pub(super) key: Address,
    pub(super) conflict: merge::Conflict,
    pub(super) is_in_collider: bool,
}

/// Their text with our changes. Their side wins each conflict, unless its key `is_ours`.
pub(super) fn merge_texts(
    [base, ours]: [String; 2],
    theirs: &Map,
    is_ours: impl Fn(&Address) -> bool,
) -> Result<(String, Vec<TextClash>), Error> {
    let ours = Arc::new(ours);
    let mut merge = merge_of(theirs, [base.into(), ours.clone(), theirs.text().into()]);
    let ours = (!merge.is_clean()).then(|| Document::share(ours)).transpose()?;
    let mut clashes = Vec::new();
    for (index, conflict) in merge.conflicts().to_vec().into_iter().enumerate() {
        let key = key_of(&conflict, theirs);
        merge.settle(index, if is_ours(&key) { Side::Ours } else { Side::Theirs })?;

        let text = ours.as_ref().filter(|_| conflict.ours().is_some()).unwrap_or(theirs.document());
        let is_in_collider = conflict.kind() != merge::ConflictKind::Comment
            && is_in_collider(text, conflict.pointer());
        clashes.push(TextClash { key, conflict, is_in_collider });
    }
    Ok((merge.text()?, clashes))
}

fn key_of(conflict: &merge::Conflict, theirs: &Map) -> Address {
    let labels = [conflict.id(), conflict.record()].into_iter().flatten();
    let mut keys = labels.map(|label| Address::new(label, conflict.part()));
    let known = keys.clone().find_map(|key| lookup::key(theirs, &key).ok());
    known.or_else(|| keys.next()).unwrap_or_else(|| conflict.pointer().into())
}

fn is_in_collider(text: &Document, pointer: &str) -> bool {
    let ends = pointer.match_indices('/').map(|(at, _)| at).chain([pointer.len()]);
    let mut way = ends.filter_map(|end| text.find_from(text.root(), &pointer[..end]).ok());
    way.any(|value| value.get(TYPE).is_some_and(|name| name.is_str(COLLIDER)))
}
