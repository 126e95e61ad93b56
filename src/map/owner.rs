//! One thing that can have a collider.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

use super::{Layout, Map, Record};
use crate::collider::{
    COLLIDER, Collider, Compiled, Field, OwnerKind, Shape, ShapeKind, TYPE, ZERO, read,
};
use crate::diagnostic::{Code, Diagnostic, Error, quoted};
use crate::edit::Address;
use crate::value::{Faults, Naming, Node, wrong_type};

/// A plain object, a brush or a part, in a [`Map`].
#[derive(Clone)]
pub struct Owner<'a> {
    pub(crate) map: &'a Map,
    pub(crate) kind: OwnerKind,
    pub(crate) record: Record<'a>,
    pub(crate) part: Option<Cow<'a, str>>,
    /// The object that has its `components`: the record, or a part's override if there is one.
    pub(crate) holder: Option<Node<'a>>,
}

impl<'a> Owner<'a> {
    /// Whether it is a plain object, a brush or a part.
    pub fn kind(&self) -> OwnerKind {
        self.kind
    }

    /// Its record's id. A part's record is its instance.
    pub fn id(&self) -> Option<Cow<'a, str>> {
        self.record.id()
    }

    /// Its record's name.
    pub fn name(&self) -> Option<Cow<'a, str>> {
        self.record.name()
    }

    /// A part's path.
    pub fn part(&self) -> Option<&str> {
        self.part.as_deref()
    }

    /// How an edit names it: by id, or else by name. `None` if its record has neither, and then
    /// only a [`Filter`](crate::Filter) reaches it.
    pub fn address(&self) -> Option<Address> {
        Some(Address::new(self.id().or_else(|| self.name())?, self.part()))
    }

    /// The JSON Pointer to its record, or to a part's override, for use with the map's
    /// [`Document`](crate::Document). `None` for a part that has no override.
    pub fn pointer(&self) -> Option<String> {
        self.holder.map(Node::pointer)
    }

    /// False for a part whose override says `"enabled": false`. The engine's cook leaves such a
    /// part out, whatever its collider says.
    pub fn is_enabled(&self) -> bool {
        let entry = self.holder.filter(|_| self.kind == OwnerKind::Part);
        entry.and_then(|entry| entry.get("enabled")?.as_bool()) != Some(false)
    }

    /// The collider that it states, or `None` if it has no `dh.collider`.
    ///
    /// # Errors
    /// Every fault that keeps the component from having one meaning. Faults that leave it one,
    /// such as a zero radius, are for [`Map::check`].
    pub fn collider(&self) -> Result<Option<Collider>, Error> {
        self.read_collider().map_err(|error| self.map.document.placed(error))
    }

    /// What it collides with, as far as the map alone decides: a brush's `auto` shape is its exact
    /// box, and a brush with no component has that box in its own material.
    ///
    /// `None` for a plain object with no collider, and for a part with none, which gets what the
    /// compiler builds.
    ///
    /// # Errors
    /// Those of [`collider`](Self::collider).
    pub fn effective_collider(&self) -> Result<Option<Collider>, Error> {
        Ok(self.fill_in(self.collider()?))
    }

    /// As `collider`, with errors not yet given their lines, which takes a pass over the text.
    /// What it collides with if it states this, as far as the map and the compiled map tell.
    pub(crate) fn as_built(&self, stated: Option<Collider>) -> Result<Option<Collider>, Error> {
        let compiled = (self.kind == OwnerKind::Part).then(|| self.map.in_compiled_map(self));
        let Some(compiled) = compiled.transpose()?.flatten() else {
            return Ok(self.fill_in(stated));
        };
        let Some(stated) = stated else {
            return Ok(compiled.is_generated.then_some(compiled.collider));
        };
        let is_built = match compiled.is_generated {
            true => stated.shapes() == [Shape::DEFAULT],
            false => compiled.was_built_from(stated.shapes()),
        };
        Ok(Some(if is_built {
            stated.with_fields_of(&compiled.collider, &[Field::Shapes])
        } else {
            stated
        }))
    }

    pub(crate) fn read_collider(&self) -> Result<Option<Collider>, Error> {
        Ok(self.read_compiled()?.map(|compiled| compiled.collider))
    }

    pub(crate) fn read_compiled(&self) -> Result<Option<Compiled>, Error> {
        let read = Faults::strictly(|faults| match faults.take(self.component())? {
            Some(component) => read::component(faults, component).map(Some),
            None => Some(None),
        });
        read.map_err(|error| error.map(|found| self.blamed(found)))
    }

    /// What the compiler makes of the collider that this owner states.
    pub(crate) fn fill_in(&self, stated: Option<Collider>) -> Option<Collider> {
        if self.kind != OwnerKind::Brush {
            return stated;
        }
        let collider = stated.unwrap_or_else(|| match self.brush_material() {
            Some(slot) => Collider::default().with_material(slot),
            None => Collider::default(),
        });
        let size = self.record.node.get(&self.map.layout.size_key);
        let Some(size) = size.and_then(|size| read::vector(&mut Faults::default(), size, ""))
        else {
            return Some(collider);
        };
        let exact = Shape::cuboid(ZERO, size.map(|side| side / 2.0));
        let shapes = collider.shapes().iter().map(|shape| match (shape.kind(), shape.material()) {
            (ShapeKind::Auto, Some(slot)) => exact.clone().with_material(slot),
            (ShapeKind::Auto, None) => exact.clone(),
            _ => shape.clone(),
        });
        let shapes: Vec<Shape> = shapes.collect();
        Some(collider.with_shapes(shapes))
    }

    pub(crate) fn brush_material(&self) -> Option<Cow<'a, str>> {
        self.record
            .node
            .get_str(&self.map.layout.material_key)
            .filter(|_| self.kind == OwnerKind::Brush)
    }

    /// Its components of one `$type`, however faulty the text around them is.
    pub(crate) fn components_of(
        &self,
        type_name: &'static str,
    ) -> impl Iterator<Item = Node<'a>> + use<'a> {
        let key = &self.map.layout.components_key;
        self.holder.into_iter().flat_map(move |holder| components_of(holder, key, type_name))
    }

    /// Its `components`, if the text has one clear such list.
    pub(crate) fn components(&self) -> Result<Option<Node<'a>>, Diagnostic> {
        self.holder.map_or(Ok(None), |holder| list_field(holder, &self.map.layout.components_key))
    }

    /// Its `dh.collider`, if the text has one clear such component.
    pub(crate) fn component(&self) -> Result<Option<Node<'a>>, Diagnostic> {
        let mut found = None;
        for component in self.components()?.into_iter().flat_map(Node::items) {
            let mut types = component.members().filter(|member| member.compare(TYPE).is_some());
            if types.any(|member| member.value.is_str(COLLIDER)) {
                component.field(TYPE)?;
                if found.replace(component).is_some() {
                    return Err(duplicate_collider(component));
                }
            }
        }
        Ok(found)
    }

    /// Where to point when a finding concerns the owner as a whole.
    pub(crate) fn span(&self) -> Range<usize> {
        let layout = &self.map.layout;
        let path = self
            .holder
            .filter(|_| self.part.is_some())
            .and_then(|entry| entry.get(layout.part_key_in(entry)));
        path.map_or_else(|| self.record.span(), Node::span)
    }

    pub(crate) fn blamed(&self, found: Diagnostic) -> Diagnostic {
        found.of_owner(self.record.label().as_deref(), self.part())
    }

    /// The warning for a brush whose collider has no material.
    pub(crate) fn lost_material(&self, slot: &str) -> Diagnostic {
        let name = self.record.label().map_or("a brush".to_owned(), |label| quoted(&label));
        let message =
            format!("the collision of {name} no longer wears its material {}", quoted(slot));
        let hint =
            "to keep it, give the collider that `material`, which has to be a slot of the map";
        Diagnostic::new(Code::LostMaterial, message).with_hint(hint)
    }
}

impl fmt::Debug for Owner<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut owner = f.debug_struct("Owner");
        owner.field("kind", &self.kind).field("id", &self.id()).field("name", &self.name());
        owner.field("part", &self.part).finish()
    }
}

pub(super) fn components_of<'a>(
    holder: Node<'a>,
    key: &'a str,
    type_name: &'static str,
) -> impl Iterator<Item = Node<'a>> {
    let lists = holder.members().filter(move |member| member.is(key));
    let components = lists.flat_map(|member| member.value.elements());
    let wanted = Naming::Type.identity(type_name);
    components.filter(move |component| {
        component.get_str(TYPE).is_some_and(|name| Naming::Type.identity(name) == wanted)
    })
}

/// The array under `key`, if there is one clear such member.
pub(super) fn list_field<'a>(object: Node<'a>, key: &str) -> Result<Option<Node<'a>>, Diagnostic> {
    match object.field(key)? {
        Some((_, list)) if !list.is_array() => Err(wrong_type(list, &quoted(key), "an array")),
        found => Ok(found.map(|(_, list)| list)),
    }
}

/// Where to point when a finding concerns a component as a whole.
pub(super) fn type_span(component: Node<'_>) -> Range<usize> {
    component.get(TYPE).unwrap_or(component).span()
}

pub(super) fn duplicate_collider(second: Node<'_>) -> Diagnostic {
    Diagnostic::new(Code::DuplicateCollider, "the owner has two colliders")
        .with_hint("put their shapes into one")
        .at(type_span(second))
}

pub(super) fn duplicate_override(second: Node<'_>, layout: &Layout) -> Diagnostic {
    let path = second.get(layout.part_key_in(second)).unwrap_or(second);
    let message =
        format!("the part {} has two overrides", quoted(&path.as_str().unwrap_or_default()));
    Diagnostic::new(Code::DuplicateOverride, message)
        .with_hint("merge them into one")
        .at(path.span())
}
