//! The checks of one `dh.collider`.

use super::Checker;
use crate::collider::{AUTO_FLAG, OwnerKind, Shape, ShapeKind, State, Word, ZERO, read, rules};
use crate::diagnostic::{Code, Diagnostic, Fix};
use crate::value::{Faults, Member, Node};

const TIDY: &str = "take it out, as the edit `tidy` does";

/// Checks a component, and says whether it has one box, if its shapes can be read.
pub(super) fn check(
    checker: &mut Checker<'_>,
    component: Node<'_>,
    kind: OwnerKind,
) -> Option<bool> {
    let faults = &mut checker.faults;
    let members = read::Members::of(faults, component);
    faults.0.extend(members.flag.map(compiler_mark));
    let state = read::or_default(members.state, |node| read::state(faults, node));
    if let Some(member) = members.was_trigger
        && read::was_trigger(faults, member.value).is_some()
        && state.is_some_and(|state| state != State::Off)
    {
        let message = "`wasTrigger` means nothing unless `state` is `off`";
        let found = Diagnostic::new(Code::StrayWasTrigger, message);
        faults.push(found.with_hint(TIDY).with_fix(Fix::Remove).at(member.key_span()));
    }
    if let Some(member) = members.material {
        material(checker, member.value);
    }

    let Some(list) = members.shapes else {
        return Some(rules::is_one_box(&[Shape::DEFAULT], kind));
    };
    let mut is_one_box = Some(false);
    for (index, node) in checker.faults.array(list.value, "`shapes`")?.items().enumerate() {
        let is_box = shape(checker, node, kind);
        is_one_box = if index == 0 { is_box } else { Some(false) };
    }
    is_one_box
}

/// Checks a shape, and says whether it is a box, if it can be read.
fn shape(checker: &mut Checker<'_>, node: Node<'_>, kind: OwnerKind) -> Option<bool> {
    // Asked apart from decoding, so that a shape's other faults do not hide this one.
    if let Some(slot) = node.get("material") {
        material(checker, slot);
    }
    let faults = &mut checker.faults;
    let Some((shape, flag)) = read::shape(faults, node) else {
        if let Some(sizes) = readable_sizes(node) {
            rules::errors(&sizes, |breach| faults.push(rules::placed(breach, node)));
        }
        faults.0.extend(node.member(AUTO_FLAG).map(compiler_mark));
        return None;
    };
    let mut report = |breach| faults.push(rules::placed(breach, node));
    rules::errors(&shape, &mut report);
    rules::warning(&shape, kind).into_iter().for_each(report);
    faults.0.extend(flag.map(compiler_mark));
    Some(rules::is_one_box(std::slice::from_ref(&shape), kind))
}

/// A stand-in for a shape that cannot be decoded, with those of its sizes that can.
fn readable_sizes(shape: Node<'_>) -> Option<Shape> {
    let length = |key| shape.get(key).and_then(Node::as_f64).filter(|length| length.is_finite());
    let [radius, half_height] = ["radius", "halfHeight"].map(|key| length(key).unwrap_or(1.0));
    let half_extents = || read::vector(&mut Faults::default(), shape.get("halfExtents")?, "");
    match ShapeKind::from_word(&shape.get_str("type")?)? {
        ShapeKind::Box => Some(Shape::cuboid(ZERO, half_extents()?)),
        ShapeKind::Sphere => Some(Shape::sphere(ZERO, radius)),
        ShapeKind::Capsule => Some(Shape::capsule(ZERO, radius, half_height)),
        _ => None,
    }
}

fn material(checker: &mut Checker<'_>, node: Node<'_>) {
    checker.faults.string(node, "`material`");
    checker.slot(node, Code::UnknownMaterial);
}

fn compiler_mark(flag: Member<'_>) -> Diagnostic {
    let key = flag.key();
    let message = format!("`{key}` is the compiler's mark, and a source file may not have it");
    Diagnostic::new(Code::CompilerMark, message)
        .with_hint(TIDY)
        .with_fix(Fix::Remove)
        .at(flag.key_span())
}
