//! The three-way merge of one owner's collider, field by field.

use super::colliders::Subject;
use crate::collider::{Collider, Field, OwnerKind, State};
use crate::diagnostic::{Code, Diagnostic, Error, listed};
use crate::edit::Address;
use crate::jsonc::Changes;
use crate::map::{Map, Owner};
use crate::text::{TextEdit, splice};

/// The part of our collider that cannot be carried over.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Clash {
    pub(super) fields: Vec<Field>,
    /// Whether nothing is carried over, because the collider or its owner came or went.
    pub(super) is_whole: bool,
    pub(super) cause: Diagnostic,
}

/// `theirs` with each of our changes that does not clash. `owner` is in their map.
pub(super) fn merge(
    owner: &Owner<'_>,
    base: Option<&Collider>,
    ours: Option<&Collider>,
    theirs: Option<&Collider>,
) -> (Option<Collider>, Option<Clash>) {
    if ours == base || ours == theirs {
        return (theirs.cloned(), None);
    }
    let mut fields = changed_both_ways([base, ours, theirs].map(Collider::or_default));
    let mut taken = differing(base, ours);
    taken.retain(|field| !fields.contains(field) && differing(ours, theirs).contains(field));
    let mut cause = (!fields.is_empty()).then(|| {
        clash(format!(
            "{} changed both here and in the file",
            listed(fields.iter().map(Field::to_string))
        ))
    });

    // A plain object's fields mean nothing without its component.
    let is_whole = owner.kind == OwnerKind::Object && ours.is_some() != theirs.is_some();
    if is_whole && theirs != base {
        cause = Some(clash("the collider was removed on one side and changed on the other".into()));
    }
    let merged = |taken: &[Field]| overlay(owner.kind, theirs, ours, taken);
    for field in [Field::Material, Field::Shapes] {
        if let Err(error) = vet_field(owner, field, theirs, merged(&taken).as_ref()) {
            taken.retain(|other| *other != field);
            fields.push(field);
            cause.get_or_insert_with(|| error.diagnostics()[0].clone());
        }
    }

    let Some(cause) = cause else {
        let came_or_went = ours.is_some() != base.is_some() && ours.is_none_or(Collider::is_bare);
        return (
            if taken.is_empty() && !came_or_went { theirs.cloned() } else { merged(&taken) },
            None,
        );
    };
    fields.sort();
    let fields = if is_whole { differing(ours, theirs) } else { fields };
    let merged = if is_whole || taken.is_empty() { theirs.cloned() } else { merged(&taken) };
    (merged, Some(Clash { fields, is_whole, cause }))
}

/// `onto` with these fields of `from`. As by W14, a part or a brush is left with a bare component
/// only if `from` is one.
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

pub(super) fn differing(a: Option<&Collider>, b: Option<&Collider>) -> Vec<Field> {
    Collider::or_default(a).differing_fields(Collider::or_default(b)).collect()
}

fn changed_both_ways([base, ours, theirs]: [&Collider; 3]) -> Vec<Field> {
    let is_both_ways = |field| ours.differs_in(field, base) && theirs.differs_in(field, base);
    // `wasTrigger` lives only beside `off`, so the two are won or lost together.
    let loses_was_trigger = |a: &Collider, b: &Collider| {
        a.was_trigger()
            && !base.was_trigger()
            && base.state() == State::Off
            && b.state() != State::Off
    };
    let switch_clashes = (is_both_ways(Field::State) && ours.state() != theirs.state())
        || loses_was_trigger(ours, theirs)
        || loses_was_trigger(theirs, ours);
    let clashes = |field: &Field| match field {
        Field::State | Field::WasTrigger => switch_clashes,
        _ => is_both_ways(*field),
    };
    ours.differing_fields(theirs).filter(clashes).collect()
}

/// Their map may have lost a material slot, or gained a `dh.trigger`.
fn vet_field(
    owner: &Owner<'_>,
    field: Field,
    theirs: Option<&Collider>,
    merged: Option<&Collider>,
) -> Result<(), Error> {
    let subject = Subject { owner, base: theirs, written: theirs, now: theirs, compiled: None };
    let alone = |merged| Collider::or_default(theirs).with_fields_of(merged, &[field]);
    match field {
        Field::Shapes => subject.vet(merged.map(alone).as_ref()),
        _ => {
            let slot = merged
                .and_then(Collider::material)
                .filter(|slot| Some(*slot) != theirs.and_then(Collider::material));
            Ok(slot.map_or(Ok(()), |slot| owner.map.check_slot(slot))?)
        }
    }
}

fn clash(message: String) -> Diagnostic {
    Diagnostic::new(Code::Conflict, message)
}

/// Their text with our changes, and the record and pointer of each that clashes.
pub(super) fn merge_texts(
    base: String,
    ours: String,
    theirs: &Map,
    is_ours: impl Fn(&Address) -> bool,
) -> Result<(String, Vec<(Address, String)>), Error> {
    let their_text = theirs.text();
    let [own, other] =
        [&ours, &their_text].map(|text| Changes::between(&base, text).text_edits().to_vec());
    let meets = |a: &TextEdit, b: &TextEdit| a.start <= b.range().end && b.start <= a.range().end;
    let key = Address::from("");
    if own.iter().any(|a| other.iter().any(|b| a != b && meets(a, b))) {
        return Ok((if is_ours(&key) { ours } else { their_text }, vec![(key, String::new())]));
    }
    let mut both = [own, other].concat();
    both.sort_by_key(|edit| edit.start);
    both.dedup();
    Ok((splice::apply(&base, 0, &both), Vec::new()))
}
