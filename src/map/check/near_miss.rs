//! Names that are nearly known ones. The engine passes over them, so their author gets no word.

use crate::collider::{COLLIDER, TRIGGER, TYPE};
use crate::diagnostic::{Code, Diagnostic, quoted};
use crate::map::{Layout, Owner};
use crate::value::{Member, Node};

/// Whether `word` is `known` but for letter case and a slip of the fingers. A map has many names
/// that dhmap does not know, so a short name is allowed less: `game` is no miss of `name`.
fn is_near(word: &str, known: &str) -> bool {
    // Nearly every name ends here, before anything is allocated.
    let (own, other) = (word.as_bytes(), known.as_bytes());
    let starts_alike =
        |len| own.get(..len).zip(other.get(..len)).is_some_and(|(a, b)| a.eq_ignore_ascii_case(b));
    let ends_alike = own.last() == other.last() && !known.starts_with('$');
    if own.len().abs_diff(other.len()) > 2 || !(starts_alike(1) || ends_alike) || word == known {
        return false;
    }
    let [word, known] = [word, known].map(str::to_lowercase);
    match (strsim::osa_distance(&word, &known), known.len()) {
        (0, _) | (1, 5..) => true,
        // Two letters changed places.
        (1, 3..) => strsim::levenshtein(&word, &known) == 2,
        (2, 10..) => starts_alike(3),
        _ => false,
    }
}

fn near_miss(what: &str, word: &str, known: &str) -> Diagnostic {
    let message =
        format!("the {what} {} is not {}, and is passed over", quoted(word), quoted(known));
    Diagnostic::new(Code::NearMiss, message).with_meant(Some(known))
}

/// A plural, such as `positions`, is another word and no slip.
pub(super) fn of_key(member: Member<'_>, known: &[&str]) -> Option<Diagnostic> {
    let key = member.key();
    let meant =
        known.iter().find(|known| is_near(&key, known) && key.strip_suffix('s') != Some(known))?;
    Some(near_miss("key", &key, meant).at(member.key_span()))
}

fn of_type<'k>(
    object: Node<'_>,
    known: impl Iterator<Item = &'k str> + Clone,
) -> Option<Diagnostic> {
    let node = object.get(TYPE)?;
    let name = node.as_str().filter(|name| known.clone().all(|known| known != name))?;
    let lacks_prefix =
        |known: &str| known.strip_prefix("dh.").is_some_and(|rest| name.eq_ignore_ascii_case(rest));
    let meant = known.clone().find(|known| is_near(&name, known) || lacks_prefix(known))?;
    Some(near_miss("type", &name, meant).at(node.span()))
}

pub(super) fn of_record(record: Node<'_>, layout: &Layout) -> Option<Diagnostic> {
    let known = [&layout.object_type, &layout.brush_type].into_iter().chain(&layout.instance_types);
    of_type(record, known.map(String::as_str))
}

pub(super) fn of_component(component: Node<'_>) -> Option<Diagnostic> {
    of_type(component, [COLLIDER, TRIGGER].into_iter())
}

impl Owner<'_> {
    /// Warnings for an edit that is about to add a collider to this owner: what may be meant as
    /// its collider, its components or its override already.
    pub(crate) fn near_misses(&self) -> Vec<Diagnostic> {
        let key = &*self.record.layout.components_key;
        let Some(holder) = self.holder else {
            return super::part_key::missing_in(self.record).into_iter().collect();
        };
        let components = holder.get(key).into_iter().flat_map(Node::elements);
        let types = components.filter_map(|component| of_type(component, [COLLIDER].into_iter()));
        holder.members().filter_map(|member| of_key(member, &[key])).chain(types).collect()
    }
}
