//! `translate`, `rotate`, `scale`, `mirror` and `snap`: records move in the world.
//!
//! A record takes as much of a motion as it can into its own position, rotation and scale, and then
//! all that is inside it follows. What it cannot take is handed down to its shapes and to the records
//! inside it. That is the scale of a brush, a shear, and everything for a record that has only shapes.

use glam::{DAffine3, DMat3, DVec3};

use crate::collider::frame::{self, Pose};
use crate::collider::motion::{self, Motion};
use crate::collider::{Collider, Geometry, OwnerKind, Shape, ShapeKind, ZERO, read, rules};
use crate::diagnostic::{Code, Diagnostic, Error, quoted};
use crate::edit::{Pivot, Transform};
use crate::jsonc::Document;
use crate::map::{Holder, Record};
use crate::value::{Node, NodeId};
use crate::writer::Writer;
use crate::writer::numbers::Numbers;

impl Writer<'_> {
    pub(super) fn transform(&mut self, records: Vec<Holder>, how: &Transform) -> Result<(), Error> {
        let about = |pivot: &Pivot, axes| -> Result<Motion, Error> {
            let point = match pivot {
                Pivot::Point(point) => DVec3::from(*point),
                Pivot::Record(record) => self.map.find_record(record)?.anchor()?,
            };
            Ok(Motion::about(point, axes))
        };
        let stretch = |pivot, by: [f64; 3]| -> Result<Motion, Error> {
            let reversed = by.iter().position(|factor| *factor < 0.0);
            Ok(Motion { reversed, ..about(pivot, DMat3::from_diagonal(by.into()))? })
        };
        let motion = match how {
            Transform::Translate(by) => Motion::shift((*by).into()),
            Transform::Rotate(by, pivot) => {
                Motion { degrees: *by, ..about(pivot, frame::from_degrees(*by))? }
            }
            Transform::Scale(by, pivot) => stretch(pivot, *by)?,
            Transform::Mirror(axis, pivot) => {
                stretch(pivot, [0, 1, 2].map(|it| if it == *axis as usize { -1.0 } else { 1.0 }))?
            }
            Transform::Snap(grid) => {
                return self.each(&self.map.outermost(records), |writer, record| {
                    let (at, grid) =
                        (writer.map.record_of(record.node).anchor()?, DVec3::from(*grid));
                    let by = (at / grid).round() * grid - at;
                    let by = DVec3::select(grid.cmpeq(DVec3::ZERO), DVec3::ZERO, by);
                    writer.move_in_world(record, Motion::shift(by))
                });
            }
        };
        self.each(&self.map.outermost(records), |writer, record| {
            writer.move_in_world(record, motion)
        })
    }

    pub(super) fn shift(&mut self, record: Holder, by: [f64; 3]) -> Result<(), Error> {
        if by == ZERO { Ok(()) } else { self.move_in_world(record, Motion::shift(by.into())) }
    }

    fn move_in_world(&mut self, holder: Holder, motion: Motion) -> Result<(), Error> {
        let record = self.map.record_of(holder.node);
        if motion::even_scale(motion.matrix.matrix3).is_none() {
            for inner in std::iter::once(record).chain(record.descendants()) {
                let Some(found) = newly_distorted(inner, motion)? else { continue };
                // Force is no way out for shapes that have no `scale` above them to hold the result.
                let is_brush = inner.kind() == Some(OwnerKind::Brush);
                let is_bare = is_brush || inner.first_shape_point().is_some();
                let found = found.of_owner(inner.label().as_deref(), None);
                let is_final = is_bare && inner.ancestors().is_empty();
                if is_final { Err(found) } else { self.map.refuse_unless_forced(found) }?;
            }
        }
        let motion = motion.within(record.outer_frame()?).ok_or_else(|| flat_frame(record))?;
        self.transform_record(holder.node, motion)
    }

    /// Puts a record that has come from the frame `old` back in its place in the world.
    pub(super) fn keep_place(&mut self, holder: Holder, old: DAffine3) -> Result<(), Error> {
        let record = self.map.record_of(holder.node);
        let new = record.outer_frame()?;
        if new == old {
            return Ok(());
        }
        let back = motion::inverse(new).ok_or_else(|| flat_frame(record))?;
        self.transform_record(holder.node, Motion::of(back * old))
    }

    /// The motion is in the frame in which the record stands.
    fn transform_record(&mut self, id: NodeId, motion: Motion) -> Result<(), Error> {
        let (record, layout) = (self.map.record_of(id), self.map.layout.clone());
        let member = |key| Numbers { object: id, key, order: None };
        if record.first_shape_point().is_some() {
            return self.transform_contents(id, motion);
        }
        if motion.is_shift() {
            let old = record.vector(&layout.position_key)?.unwrap_or(ZERO);
            let position = member(&layout.position_key);
            return self.map.edit_numbers(|text| position.put(text, old, motion.point(old)));
        }

        let (old, is_brush) = (record.pose()?, record.kind() == Some(OwnerKind::Brush));
        let (mut new, mut rest) = (motion.pose(old), None);
        if new.is_none() && record.is_only_collision() {
            // With the same axis reversed each time, a second mirror leads back.
            let (reversed, axes) = (motion.reversed, motion.matrix.matrix3);
            let turn = Motion { reversed, ..Motion::about(DVec3::ZERO, axes) };
            rest = turn.within(Pose { position: ZERO, ..old }.matrix());
            new = rest.map(|_| Pose { position: motion.point(old.position), ..old });
        }
        let what = if is_brush { "brush" } else { "record" };
        let mut new = new.ok_or_else(|| sheared(what).at(record.span()))?;
        if new.scale.iter().zip(old.scale).any(|(new, old)| *new == 0.0 && old != 0.0) {
            return Err(vanishes(&layout.scale_key).at(record.span()).into());
        }
        if is_brush && new.scale != old.scale {
            let by = DVec3::from(std::mem::replace(&mut new.scale, old.scale));
            let reversed = by.to_array().iter().position(|factor| *factor < 0.0);
            rest =
                Some(Motion { reversed, ..Motion::about(DVec3::ZERO, DMat3::from_diagonal(by)) });
            let size = record.vector(&layout.size_key)?.unwrap_or([1.0; 3]);
            let sides = motion::scaled(size, by.abs());
            if sides != size && rules::not_positive("", &sides).is_some() {
                return Err(vanishes(&layout.size_key).at(record.span()).into());
            }
            self.map.edit_numbers(|text| member(&layout.size_key).put(text, size, sides))?;
        }
        self.put_pose(id, old, new)?;
        rest.map_or(Ok(()), |rest| self.transform_contents(id, rest))
    }

    /// A record that has only shapes keeps the last member of its pose, even as a default. With none,
    /// the opposite edit would go into its shapes.
    fn put_pose(&mut self, id: NodeId, old: Pose, new: Pose) -> Result<(), Error> {
        let (record, layout) = (self.map.record_of(id), self.map.layout.clone());
        let has_only_shapes = record.has_only_shapes();
        let keys = [&layout.position_key, &layout.rotation_key, &layout.scale_key];
        let [position, rotation, scale] = keys.map(|key| Numbers { object: id, key, order: None });
        let others = [
            (rotation, [old.rotation, new.rotation, ZERO]),
            (scale, [old.scale, new.scale, Pose::NONE.scale]),
        ];
        self.map.edit_numbers(|text| {
            position.put(text, old.position, new.position)?;
            others.into_iter().try_for_each(|(member, [old, new, default])| {
                let spelled = keys.iter().filter(|key| text.node(id).get(key).is_some());
                match has_only_shapes && spelled.count() == 1 {
                    true => member.put(text, old, new),
                    false => member.put_or_drop(text, [old, new, default]),
                }
            })
        })
    }

    /// Moves what is in a record, by a motion in the record's own frame.
    fn transform_contents(&mut self, id: NodeId, motion: Motion) -> Result<(), Error> {
        let record = self.map.record_of(id);
        let is_child = |it: &Record<'_>| it.ancestors().last().is_some_and(|it| it.node.id() == id);
        let children = Vec::from_iter(record.descendants().filter(is_child).map(Record::holder));
        if let Some(owner) = self.map.record_owner(record) {
            let (collider, list) = (owner.read_collider()?, record.shape_list());
            let nodes = Vec::from_iter(list.into_iter().flat_map(Node::elements).map(Node::id));
            let mut shapes = nodes.into_iter().zip(collider.iter().flat_map(Collider::shapes));
            self.map.edit_numbers(|text| {
                shapes.try_for_each(|(node, shape)| move_shape(text, node, shape, motion))
            })?;
        }
        self.each(&children, |writer, child| writer.transform_record(child.node, motion))
    }
}

fn move_shape(text: &mut Document, id: NodeId, shape: &Shape, motion: Motion) -> Result<(), Error> {
    let member = |key| Numbers { object: id, key, order: Some(read::shape_keys(shape.kind())) };
    let (old, kind) = (shape.geometry().pose(), shape.kind());
    let refusal = |text: &Document, found: Diagnostic| found.at(text.node(id).span());
    let resize = |text: &mut Document, key, length: f64| {
        let by = motion::even_scale(motion.matrix.matrix3);
        let by = by.ok_or_else(|| refusal(text, distorted(kind)))?;
        match motion::scaled([length; 3], DVec3::splat(by)) {
            [0.0, ..] if length != 0.0 => Err(refusal(text, vanishes(key)).into()),
            [new, ..] => member(key).put_one(text, new),
        }
    };
    let new = match *shape.geometry() {
        Geometry::Box { half_extents, .. } => {
            let new = motion.pose(Pose { scale: half_extents, ..old });
            let new = new.ok_or_else(|| refusal(text, distorted(kind)))?;
            if new.scale != half_extents && new.scale.contains(&0.0) {
                return Err(refusal(text, vanishes("halfExtents")).into());
            }
            if !motion.is_shift() {
                member("halfExtents").put(text, half_extents, new.scale.map(f64::abs))?;
            }
            new
        }
        Geometry::Sphere { radius, .. } => {
            resize(text, "radius", radius)?;
            Pose { position: motion.point(old.position), ..old }
        }
        Geometry::Capsule { radius, half_height, .. } => {
            resize(text, "radius", radius)?;
            resize(text, "halfHeight", half_height)?;
            motion.pose(old).ok_or_else(|| refusal(text, distorted(kind)))?
        }
        Geometry::Hull { ref points } => {
            let lists = text.node(id).get("points").into_iter().flat_map(Node::elements);
            let mut lists = Vec::from_iter(lists.map(Node::id)).into_iter().zip(points);
            return lists
                .try_for_each(|(it, old)| member("points").put_in(text, it, motion.point(*old)));
        }
        // A brush's `auto` shape is its box, which has been resized.
        Geometry::Mesh { .. } | Geometry::Auto { .. } => return Ok(()),
    };
    member("center").put(text, old.position, new.position)?;
    member("rotation").put_or_drop(text, [old.rotation, new.rotation, ZERO])
}

/// The first of a record's shapes that is true to its type in the world, and would not stay so.
fn newly_distorted(record: Record<'_>, motion: Motion) -> Result<Option<Diagnostic>, Error> {
    let Some(collider) = record.collider()? else { return Ok(None) };
    let frame = record.frame()?.matrix3;
    Ok(collider.shapes().iter().enumerate().find_map(|(index, shape)| {
        let is_true = |axes| match shape.kind() {
            ShapeKind::Box => motion::square_lengths(axes).is_some(),
            ShapeKind::Sphere | ShapeKind::Capsule => motion::even_scale(axes).is_some(),
            _ => true,
        };
        let axes = frame * shape.geometry().pose().matrix().matrix3;
        (is_true(axes) && !is_true(motion.matrix.matrix3 * axes))
            .then(|| distorted(shape.kind()).at(record.shape_span(index)))
    }))
}

fn distorted(kind: ShapeKind) -> Diagnostic {
    if kind == ShapeKind::Box {
        return sheared("box");
    }
    let message = format!("the {kind} would be stretched unevenly, and it has only one radius");
    Diagnostic::new(Code::Distorted, message).with_hint("scale evenly, or make it a `hull` first")
}

fn sheared(what: &str) -> Diagnostic {
    let message =
        format!("the {what} would be sheared, since it is turned against an uneven scale");
    Diagnostic::new(Code::Distorted, message).with_hint("scale evenly, or along its own axes")
}

fn vanishes(key: &str) -> Diagnostic {
    let message = format!("{} would be too small to write", quoted(key));
    Diagnostic::new(Code::BadSize, message).with_hint("scale by a larger factor")
}

fn flat_frame(record: Record<'_>) -> Diagnostic {
    Diagnostic::new(Code::Distorted, "a record around this one has a zero scale, which flattens it")
        .with_hint("give that record a scale other than 0")
        .at(record.span())
}
