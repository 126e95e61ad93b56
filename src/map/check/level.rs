//! Warnings about likely mistakes that the engine may accept, such as a brush with no size, a zero scale,
//! or two solids in one place.
//!
//! No edit is refused for a warning, so no edit pays for this search.

use std::collections::hash_map::Entry;
use std::hash::BuildHasher;

use foldhash::HashMap;
use foldhash::quality::FixedState;
use glam::DVec3;

use super::near_miss;
use crate::collider::{OwnerKind, Shape, State, TYPE, Volume};
use crate::diagnostic::{Code, Diagnostic, quoted};
use crate::map::layout::{AUTO_COLLISION, AUTO_COLLISION_MODES as MODES};
use crate::map::{Map, Record};
use crate::value::{Node, NodeId};

impl Map {
    pub(super) fn likely_mistakes(&self) -> Vec<Diagnostic> {
        let (root, layout) = (self.document.root(), self.layout());
        let mut found = Vec::from_iter(bad_mode(root));
        let entries = if root.is_array() { Some(root) } else { root.get(&layout.objects_key) };
        found.extend(untyped(entries, "entry"));
        // In any other list of the root, records show what the entries are meant to be.
        let lists = root
            .members()
            .filter(|it| !it.is(&layout.children_key) && !it.is(&layout.components_key));
        let has_records = |list: &Node<'_>| list.elements().any(|it| it.get_str(TYPE).is_some());
        let lists =
            lists.map(|it| it.value).filter(|it| entries.is_none_or(|own| own.id() != it.id()));
        found.extend(lists.filter(has_records).flat_map(|list| untyped(Some(list), "entry")));

        let mut solids = HashMap::default();
        for record in self.records() {
            let first = found.len();
            found.extend(bad_mode(record.node).filter(|_| record.node.id() != root.id()));
            found.extend(missing_size(record).into_iter().chain(zero_scale(record)));
            found.extend(self.coinciding(record, &mut solids));
            for holder in record.holders() {
                let node = self.document.node(holder.node);
                found.extend(untyped(node.get(&layout.components_key), "component"));
                let targets = node.get(&layout.connections_key).map(|it| self.targets_in(it));
                found
                    .extend(targets.into_iter().flatten().filter_map(|(_, it)| self.ambiguous(it)));
            }
            // Among `children`, an entry with no `$type` is an override, unless it looks like a record.
            let children = record.children().into_iter().flat_map(Node::elements);
            let is_placed =
                |it: &Node<'_>| it.get(&layout.id_key).or(it.get(&layout.position_key)).is_some();
            let strays = children.filter(|it| layout.path_of(*it).is_none() && is_placed(it));
            found.extend(strays.filter_map(|entry| lacks_type(entry, "entry")));
            found[first..].iter_mut().for_each(|it| it.blame(record.label().as_deref(), None));
        }
        found
    }

    fn ambiguous(&self, target: Node<'_>) -> Option<Diagnostic> {
        let name = target.as_str()?;
        let mut records = self.records_called(&name);
        let first = records.next()?;
        records.find(|other| other.node.id() != first.node.id())?;
        let message = format!("several records answer to the target {}", quoted(&name));
        let found = Diagnostic::new(Code::AmbiguousTarget, message);
        Some(found.with_hint("rename all but one, unless all are meant").at(target.span()))
    }

    /// A warning for each solid shape of a record that fills the same space as an earlier one. `seen`
    /// has the record of each shape so far, by a hash, so that no two shapes are ever compared.
    fn coinciding(&self, record: Record<'_>, seen: &mut HashMap<u64, NodeId>) -> Vec<Diagnostic> {
        let solid = record.collider().ok().flatten().filter(|it| it.state() == State::Solid);
        let Some((collider, frame)) = solid.and_then(|it| Some((it, record.frame().ok()?))) else {
            return Vec::new();
        };
        let hash = |shape: &Shape| Volume::of(shape, frame).map(|volume| fingerprint(&volume));
        let twins = collider.shapes().iter().enumerate().filter_map(|(index, shape)| {
            let earlier = match seen.entry(hash(shape)?) {
                Entry::Occupied(earlier) => self.record_of(*earlier.get()),
                Entry::Vacant(free) => return (free.insert(record.node.id()), None).1,
            };
            let other = match earlier.label() {
                _ if earlier.node.id() == record.node.id() => "an earlier one".to_owned(),
                label => {
                    format!("one of {}", quoted(&label.unwrap_or_else(|| earlier.pointer().into())))
                }
            };
            let message = format!("a solid {} fills the same space as {other}", shape.kind());
            let found = Diagnostic::new(Code::CoincidentSolids, message);
            Some(found.with_hint("move one of them, or take it out").at(record.shape_span(index)))
        });
        twins.collect()
    }
}

/// The same for two shapes that fill the same space to a tenth of a millimeter, however they are
/// turned and in whatever order their points come.
fn fingerprint(Volume { points, ball }: &Volume) -> u64 {
    // The grid is shifted, so that no number that a person would write lies on the edge of a cell.
    let cell = |point: DVec3| (point * 1e4 + 0.437_219).floor().as_i64vec3();
    let hasher = FixedState::default();
    let mut corners = Vec::from_iter(points.iter().map(|point| hasher.hash_one(cell(*point))));
    corners.sort_unstable();
    corners.dedup();
    // How far it reaches in six directions settles an ellipsoid.
    let reach = |direction: DVec3| (ball.transpose() * direction).length();
    let reaches =
        [0.0, 1.0].map(|turn| cell(DVec3::AXES.map(|axis| reach((axis - turn).abs())).into()));
    hasher.hash_one((corners, reaches))
}

fn bad_mode(object: Node<'_>) -> Option<Diagnostic> {
    let mode = object.get(AUTO_COLLISION).filter(|it| !MODES.iter().any(|mode| it.is_str(mode)))?;
    let word = mode.as_str().unwrap_or_else(|| mode.text());
    let message = format!("{} is no known mode of `{AUTO_COLLISION}`", quoted(&word));
    let found = Diagnostic::new(Code::BadAutoCollision, message);
    Some(found.with_choices(&word, &MODES).at(mode.span()))
}

fn untyped<'a>(list: Option<Node<'a>>, what: &'a str) -> impl Iterator<Item = Diagnostic> {
    list.into_iter().flat_map(Node::elements).filter_map(move |entry| lacks_type(entry, what))
}

fn lacks_type(entry: Node<'_>, what: &str) -> Option<Diagnostic> {
    if !entry.is_object() || entry.get_str(TYPE).is_some() || misspells(entry, TYPE) {
        return None;
    }
    let message = format!("the {what} has no `{TYPE}` that is a string, and is passed over");
    let found =
        Diagnostic::new(Code::MissingType, message).with_hint(format!("give it a `{TYPE}`"));
    Some(found.at(entry.start()..entry.start() + 1))
}

fn missing_size(record: Record<'_>) -> Option<Diagnostic> {
    let key = &record.layout.size_key;
    let is_sized = record.node.get(key).is_some();
    if is_sized || record.kind() != Some(OwnerKind::Brush) || misspells(record.node, key) {
        return None;
    }
    let found = Diagnostic::new(Code::MissingSize, format!("the brush has no {}", quoted(key)));
    Some(found.with_hint("give its full size, such as `[1, 1, 1]`").at(record.span()))
}

fn zero_scale(record: Record<'_>) -> Option<Diagnostic> {
    let key = &record.layout.scale_key;
    let scale = record.node.get(key).filter(|_| record.kind() != Some(OwnerKind::Brush))?;
    let zero = scale.elements().find(|factor| factor.as_f64() == Some(0.0))?;
    let message = format!("a {} of 0 flattens the record and all inside it", quoted(key));
    let found = Diagnostic::new(Code::ZeroScale, message);
    Some(found.with_hint("1 leaves an axis as it is").at(zero.span()))
}

/// That is reported already, and more helpfully.
fn misspells(object: Node<'_>, key: &str) -> bool {
    object.members().any(|member| near_miss::of_key(member, &[key]).is_some())
}
