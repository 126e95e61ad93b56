//! Where a record is in the world.
//!
//! A record's `scale`, `rotation` and `position` lead from its own frame to that of the record around
//! it, and so on out to the world. A brush's `scale` never scales it. A plain object that has nothing
//! but shapes has no frame of its own: its shapes say where it is.

use glam::{DAffine3, DVec3};

use std::ops::Range;

use super::{Holder, Map, Record};
use crate::collider::frame::Pose;
use crate::collider::{
    Bounds, COLLIDER, Collider, Field, Geometry, OwnerKind, ShapeKind, TRIGGER, TYPE, Volume, Word,
    ZERO, read,
};
use crate::diagnostic::{Error, quoted};
use crate::value::{Faults, Node};

impl Map {
    /// Those of some records that lie in none of the others, in the order of the text.
    pub(crate) fn outermost(&self, mut records: Vec<Holder>) -> Vec<Holder> {
        let node = |holder: &Holder| self.document.node(holder.node);
        records.sort_by_cached_key(|record| node(record).start());
        records.dedup_by(|inner, outer| node(outer).span().contains(&node(inner).start()));
        records
    }
}

impl<'a> Record<'a> {
    /// The vector under `key`, if it states one.
    pub(crate) fn vector(self, key: &str) -> Result<Option<[f64; 3]>, Error> {
        let Some((_, node)) = self.node.field(key)? else { return Ok(None) };
        // The name is made only for a message.
        let sound = read::vector(&mut Faults::default(), node, "").ok_or(());
        sound.or_else(|()| Faults::strictly(|it| read::vector(it, node, &quoted(key)))).map(Some)
    }

    pub(crate) fn pose(self) -> Result<Pose, Error> {
        let is_brush = self.kind() == Some(OwnerKind::Brush);
        let scale = if is_brush { None } else { self.vector(&self.layout.scale_key)? };
        Ok(Pose {
            position: self.vector(&self.layout.position_key)?.unwrap_or(ZERO),
            rotation: self.vector(&self.layout.rotation_key)?.unwrap_or(ZERO),
            scale: scale.unwrap_or(Pose::NONE.scale),
        })
    }

    /// The records around it, from the outside in.
    pub(crate) fn ancestors(self) -> Vec<Self> {
        // Most records stand in a list of the root, and finding the way to one is the dear part.
        let (own, root) = (self.node.id(), self.map.document.root());
        if own.depth <= 2 && root.is_object() && root.get(TYPE).is_none() {
            return Vec::new();
        }
        let holders = self.map.way_to(self.node).filter_map(|value| value.as_holder());
        let around = holders.filter(|holder| holder.is_record() && holder.node != own);
        around.map(|holder| self.map.record_of(holder.node)).collect()
    }

    /// The records inside it, at any depth.
    pub(crate) fn descendants(self) -> impl Iterator<Item = Self> {
        let inside = self.map.holders_in(self.holder()).into_iter().skip(1);
        inside.filter(|it| it.is_record()).map(move |it| self.map.record_of(it.node))
    }

    /// From the frame in which it stands to the world.
    pub(crate) fn outer_frame(self) -> Result<DAffine3, Error> {
        let mut around = self.ancestors().into_iter();
        around.try_fold(DAffine3::IDENTITY, |frame, it| Ok(frame * it.pose()?.matrix()))
    }

    /// From its own frame to the world.
    pub(crate) fn frame(self) -> Result<DAffine3, Error> {
        Ok(self.outer_frame()? * self.pose()?.matrix())
    }

    /// What it collides with, as far as the map alone decides.
    pub(crate) fn collider(self) -> Result<Option<Collider>, Error> {
        let Some(owner) = self.map.record_owner(self) else { return Ok(None) };
        Ok(owner.fill_in(owner.read_collider()?))
    }

    /// The list of shapes that its collider spells out.
    pub(crate) fn shape_list(self) -> Option<Node<'a>> {
        self.map.record_owner(self)?.component().ok()??.get(Field::Shapes.word())
    }

    /// Where to point when a finding concerns it as a whole.
    pub(crate) fn span(self) -> Range<usize> {
        let label = self.node.get(&self.layout.name_key).or(self.node.get(&self.layout.id_key));
        label.unwrap_or(self.node).span()
    }

    /// Where to point when a finding concerns one of its shapes.
    pub(crate) fn shape_span(self, index: usize) -> Range<usize> {
        self.shape_list().and_then(|list| list.item(index)).map_or_else(|| self.span(), Node::span)
    }

    /// Whether it is a plain object with nothing that would stay behind if only its shapes and the
    /// records inside it moved.
    pub(crate) fn is_only_collision(self) -> bool {
        let mut components = self.node.get(&self.layout.components_key).into_iter();
        let is_known = |name: &str| [COLLIDER, TRIGGER].contains(&name);
        let is_meshed = |kind| matches!(kind, ShapeKind::Mesh | ShapeKind::Auto);
        self.kind() == Some(OwnerKind::Object)
            && self.node.get(&self.layout.model_key).is_none()
            && self.overrides().next().is_none()
            && components
                .all(|it| it.items().all(|it| it.get_str(TYPE).is_some_and(|it| is_known(&it))))
            && self.collider().is_ok_and(|collider| {
                collider.iter().flat_map(Collider::shapes).all(|it| !is_meshed(it.kind()))
            })
    }

    /// Whether it is only collision, and has no record inside.
    pub(crate) fn has_only_shapes(self) -> bool {
        self.is_only_collision() && self.descendants().next().is_none()
    }

    /// For a record that has nothing but shapes: the middle of the first, or a hull's first point.
    pub(crate) fn first_shape_point(self) -> Option<[f64; 3]> {
        let layout = self.layout;
        let keys = [&layout.position_key, &layout.rotation_key, &layout.scale_key];
        let has_pose = keys.iter().any(|key| !matches!(self.node.field(key), Ok(None)));
        if has_pose || !self.has_only_shapes() {
            return None;
        }
        match self.collider().ok()??.shapes().first()?.geometry() {
            Geometry::Hull { points } => points.first().copied(),
            other => Some(other.pose().position),
        }
    }

    /// The point of the world that stands for it.
    pub(crate) fn anchor(self) -> Result<DVec3, Error> {
        Ok(self.frame()?.transform_point3(self.first_shape_point().unwrap_or(ZERO).into()))
    }

    /// The box around its shapes, or else around its position. `None` if it states neither, or they
    /// cannot be read.
    pub(crate) fn bounds(self) -> Option<Bounds> {
        let (frame, collider) = (self.frame().ok()?, self.collider().ok()?);
        let shapes = collider.iter().flat_map(Collider::shapes);
        let shapes = shapes.filter_map(|shape| Volume::of(shape, frame)?.bounds());
        let position = || self.node.get(&self.layout.position_key).map(|_| frame.translation);
        shapes.reduce(Bounds::union).or_else(|| position().map(Bounds::at))
    }
}
