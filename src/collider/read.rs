//! Decodes components and shapes. Whether the values make sense is for [`rules`](super::rules).

use super::{
    AUTO_FLAG, COLLIDER, Collider, Compiled, Field, GENERATED_FLAG, Method, Shape, ShapeKind,
    State, TYPE, Word, ZERO,
};
use crate::diagnostic::{Code, Diagnostic};
use crate::value::{Faults, Member, Node, out_of_range, wrong_type};

/// A component's known members, not yet decoded.
pub(crate) struct Members<'a> {
    pub(crate) state: Option<Member<'a>>,
    pub(crate) was_trigger: Option<Member<'a>>,
    pub(crate) material: Option<Member<'a>>,
    pub(crate) shapes: Option<Member<'a>>,
    pub(crate) flag: Option<Member<'a>>,
}

impl<'a> Members<'a> {
    pub(crate) fn of(faults: &mut Faults, component: Node<'a>) -> Self {
        let mut flag = None;
        let keys = ["state", "wasTrigger", "material", "shapes", TYPE];
        let members = unflagged(component, GENERATED_FLAG, &mut flag);
        let [state, was_trigger, material, shapes, _] =
            faults.members(members, keys, || format!("`{COLLIDER}`"));
        Self { state, was_trigger, material, shapes, flag }
    }
}

/// An object's members but for the compiler's flag, which no hint should offer.
fn unflagged<'a>(
    object: Node<'a>,
    key: &str,
    flag: &mut Option<Member<'a>>,
) -> impl Iterator<Item = Member<'a>> {
    object.members().filter(move |member| !member.is(key) || flag.replace(*member).is_some())
}

/// A whole component, of a source or a compiled map.
pub(crate) fn component(faults: &mut Faults, node: Node<'_>) -> Option<Compiled> {
    let members = Members::of(faults, node);
    let state = or_default(members.state, |node| state(faults, node));
    let was_trigger = or_default(members.was_trigger, |node| was_trigger(faults, node));
    let material = or_default(members.material, |node| material(faults, node).map(Some));
    let is_generated = or_default(members.flag, |node| faults.boolean(node, "`generated`"));
    let mut flags = Vec::new();
    let shapes = or_default(members.shapes, |list| {
        let elements = faults.array(list, "`shapes`")?.elements();
        let shapes = faults.each(elements, |faults, node| {
            let (shape, flag) = shape(faults, node)?;
            flags.push(or_default(flag, |node| faults.boolean(node, "`auto`"))?);
            Some(shape)
        });
        shapes.map(Some)
    });

    let mut collider = Collider::default().with_state(state?).with_was_trigger(was_trigger?);
    if let Some(slot) = material? {
        collider = collider.with_material(slot);
    }
    if let Some(shapes) = shapes? {
        collider = collider.with_shapes(shapes);
    }
    flags.resize(collider.shapes().len(), false);
    Some(Compiled { collider, is_generated: is_generated?, flags })
}

pub(crate) fn state(faults: &mut Faults, node: Node<'_>) -> Option<State> {
    faults.word(node, "`state`")
}

pub(crate) fn was_trigger(faults: &mut Faults, node: Node<'_>) -> Option<bool> {
    faults.boolean(node, "`wasTrigger`")
}

pub(crate) fn material(faults: &mut Faults, node: Node<'_>) -> Option<String> {
    faults.string(node, "`material`").map(String::from)
}

/// Reads a member that may be left out.
pub(crate) fn or_default<'a, T: Default>(
    member: Option<Member<'a>>,
    read: impl FnOnce(Node<'a>) -> Option<T>,
) -> Option<T> {
    member.map_or_else(|| Some(T::default()), |member| read(member.value))
}

/// The keys that a type of shape owns, in the engine page's order.
pub(crate) fn shape_keys(kind: ShapeKind) -> [&'static str; 6] {
    let [a, b, c, d] = match kind {
        ShapeKind::Box => ["center", "halfExtents", "rotation", ""],
        ShapeKind::Sphere => ["center", "radius", "", ""],
        ShapeKind::Capsule => ["center", "radius", "halfHeight", "rotation"],
        ShapeKind::Hull => ["points", "", "", ""],
        ShapeKind::Mesh => ["node", "", "", ""],
        ShapeKind::Auto => ["method", "", "", ""],
    };
    ["type", a, b, c, d, Field::Material.word()]
}

/// A shape, and its `auto` flag if it has one.
pub(crate) fn shape<'a>(
    faults: &mut Faults,
    node: Node<'a>,
) -> Option<(Shape, Option<Member<'a>>)> {
    faults.object(node, "a shape")?;
    let kind = node.member("type");
    let kind = faults.required(kind, node, "type", || "a shape".to_owned())?;
    let kind: ShapeKind = faults.word(kind, "shape `type`")?;

    let (mut flag, owner) = (None, || format!("a shape of type `{kind}`"));
    let [_, a, b, c, d, slot] =
        faults.members(unflagged(node, AUTO_FLAG, &mut flag), shape_keys(kind), owner);
    let slot = or_default(slot, |node| material(faults, node).map(Some));
    let placement = |faults: &mut Faults, member: Option<Member<'_>>, name: &str| {
        member.map_or(Some(ZERO), |member| vector(faults, member.value, name))
    };
    let length = |faults: &mut Faults, member: Option<Member<'a>>, key: &str, name: &str| {
        let node = faults.required(member, node, key, owner)?;
        number(faults, node, name)
    };

    let turned = |shape: Shape, by| if by == ZERO { shape } else { shape.with_rotation(by) };

    // Each field is read before any is demanded, so that one run reports them all.
    let shape = match kind {
        ShapeKind::Box => {
            let (center, rotation) =
                (placement(faults, a, "`center`"), placement(faults, c, "`rotation`"));
            let half_extents = faults.required(b, node, "halfExtents", owner)?;
            let half_extents = vector(faults, half_extents, "`halfExtents`")?;
            turned(Shape::cuboid(center?, half_extents), rotation?)
        }
        ShapeKind::Sphere => {
            let (center, radius) =
                (placement(faults, a, "`center`"), length(faults, b, "radius", "`radius`"));
            Shape::sphere(center?, radius?)
        }
        ShapeKind::Capsule => {
            let (center, rotation) =
                (placement(faults, a, "`center`"), placement(faults, d, "`rotation`"));
            let radius = length(faults, b, "radius", "`radius`");
            let half_height = length(faults, c, "halfHeight", "`halfHeight`");
            turned(Shape::capsule(center?, radius?, half_height?), rotation?)
        }
        ShapeKind::Hull => {
            let points = faults.required(a, node, "points", owner)?;
            let points = faults.array(points, "`points`")?.elements();
            Shape::hull(faults.each(points, |faults, point| vector(faults, point, "a point"))?)
        }
        ShapeKind::Mesh => {
            Shape::mesh(or_default(a, |node| faults.string(node, "`node`").map(Some))?.as_deref())
        }
        ShapeKind::Auto => {
            Shape::auto(or_default::<Method>(a, |node| faults.word(node, "`method`"))?)
        }
    };
    let shape = match slot? {
        Some(slot) => shape.with_material(slot),
        None => shape,
    };
    Some((shape, flag))
}

/// A shape that has no fault but perhaps a flag.
pub(crate) fn sound_shape(node: Node<'_>) -> Option<(Shape, Option<Member<'_>>)> {
    let mut faults = Faults::default();
    shape(&mut faults, node).filter(|_| faults.0.is_empty())
}

#[inline(always)]
fn number(faults: &mut Faults, node: Node<'_>, name: &str) -> Option<f64> {
    let number = node.as_f64().filter(|number| number.is_finite());
    if number.is_none() {
        faults.push(no_number(node, name));
    }
    number
}

#[cold]
fn no_number(node: Node<'_>, name: &str) -> Diagnostic {
    if node.as_f64().is_some() { out_of_range(node) } else { wrong_type(node, name, "a number") }
}

pub(crate) fn vector(faults: &mut Faults, node: Node<'_>, name: &str) -> Option<[f64; 3]> {
    let mut items = node.elements();
    let (Some(x), Some(y), Some(z), None) =
        (items.next(), items.next(), items.next(), items.next())
    else {
        return faults.take(Err(no_vector(node, name)));
    };
    let name = "a coordinate";
    let (x, y, z) = (number(faults, x, name), number(faults, y, name), number(faults, z, name));
    Some([x?, y?, z?])
}

#[cold]
fn no_vector(node: Node<'_>, name: &str) -> Diagnostic {
    if !node.is_array() {
        return wrong_type(node, name, "an array of three numbers");
    }
    let text = node.text();
    let has_decimal_comma = node.len() > 3 && text.matches(", ").count() == 2;
    let hint = if has_decimal_comma {
        "a number may have a decimal comma: write it like `1.5`"
    } else {
        "write it as `[x, y, z]`"
    };
    let message = format!("{name} must have three numbers, not {}", node.len());
    Diagnostic::new(Code::BadVector, message).with_hint(hint).at(node.span())
}
