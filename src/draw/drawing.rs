//! What there is to draw, in world space, and what has to be left out.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use foldhash::HashMap;
use glam::DAffine3;
use indexmap::IndexMap;

use super::wire::Wire;
use crate::collider::{Bounds, Collider, OwnerKind, Shape, ShapeKind, State, rules, words};
use crate::diagnostic::{Code, Diagnostic, Error, counted};
use crate::file::{Model, Models};
use crate::map::{Owner, Record};
use crate::value::NodeId;

#[derive(Default)]
pub(crate) struct Drawing {
    pub(super) figures: Vec<Figure>,
    /// How many shapes are left out for each reason. What is unreadable counts by owner.
    pub(crate) left_out: IndexMap<Omission, usize>,
    /// Why owners could not be read.
    pub(crate) faults: Vec<Diagnostic>,
    /// For each record that has been asked about, its model if it has one.
    models: HashMap<NodeId, Option<Arc<Model>>>,
}

/// The shapes of one owner, or the bounds of one part.
pub(super) struct Figure {
    pub(super) name: String,
    /// `None` for bounds.
    pub(super) state: Option<State>,
    pub(super) wires: Vec<Wire>,
}

words! {
    /// Why something is not drawn.
    pub(crate) enum Omission {
        Part = "part",
        Disabled = "disabled",
        Mesh = "mesh",
        FlatHull = "flatHull",
        TooLarge = "tooLarge",
        Unreadable = "unreadable",
    }
}

impl Omission {
    fn phrase(self, count: usize) -> String {
        let (noun, rest) = match self {
            Self::Part => ("shape", " on model parts"),
            Self::Disabled => ("shape", " on parts that are not enabled"),
            Self::Mesh => ("shape", " built from a mesh"),
            Self::FlatHull => ("flat hull", ""),
            Self::TooLarge => ("shape", " out of range"),
            Self::Unreadable => ("unreadable owner", ""),
        };
        counted(count, noun) + rest
    }
}

impl Drawing {
    pub(crate) fn of<'a>(owners: impl Iterator<Item = Owner<'a>>, models: &Models) -> Self {
        let mut drawing = Self::default();
        for owner in owners {
            if let Err(error) = drawing.add(&owner, models) {
                drawing
                    .faults
                    .extend(error.diagnostics().iter().map(|it| owner.blamed(it.clone())));
                drawing.leave_out(Omission::Unreadable, 1);
            }
        }
        drawing.left_out.sort_by_key(|why, _| *why as u8);
        drawing
    }

    fn add(&mut self, owner: &Owner<'_>, models: &Models) -> Result<(), Error> {
        let collider = owner.fill_in(owner.read_collider()?);
        let shapes = collider.as_ref().map_or(&[][..], Collider::shapes);
        let Some(collider) = collider.as_ref().filter(|_| !shapes.is_empty()) else {
            return Ok(());
        };
        let within = match owner.part() {
            None => Ok(DAffine3::IDENTITY),
            Some(_) if !owner.is_enabled() => Err(Omission::Disabled),
            Some(path) => {
                let model = self.model(owner.record, models);
                let part = model.as_ref().and_then(|model| model.part(path));
                let part = part.filter(|_| !is_moved(owner.record, path));
                part.map(|part| part.frame).ok_or(Omission::Part)
            }
        };
        let place = match within {
            Ok(within) => owner.record.frame()? * within,
            Err(why) => {
                self.leave_out(why, shapes.len());
                return Ok(());
            }
        };
        let mut wires = Vec::new();
        for shape in shapes {
            match wire(shape, place) {
                Ok(wire) => wires.push(wire),
                Err(why) => self.leave_out(why, 1),
            }
        }
        if !wires.is_empty() {
            let name = name(owner.record, owner.part());
            self.figures.push(Figure { name, state: Some(collider.state()), wires });
        }
        Ok(())
    }

    /// Adds the box around the mesh of each part that is `wanted`, in the models of these records.
    pub(crate) fn add_parts<'a>(
        &mut self,
        records: impl Iterator<Item = Record<'a>>,
        models: &Models,
        wanted: impl Fn(Record<'a>, &str) -> bool,
    ) {
        let mut measured = HashMap::default();
        for record in records {
            let Some((model, frame)) = self.model(record, models).zip(record.frame().ok()) else {
                continue;
            };
            let all = measured.entry(Arc::as_ptr(&model)).or_insert_with(|| {
                let all = model.mesh_bounds(|_| DAffine3::IDENTITY);
                all.map_err(|error| self.faults.extend_from_slice(error.diagnostics()))
                    .unwrap_or_default()
            });
            for (part, bounds) in model.parts.iter().zip(all) {
                let Some(Bounds { min, max }) = *bounds else { continue };
                let around =
                    Shape::cuboid(min.midpoint(max).to_array(), ((max - min) / 2.0).to_array());
                if wanted(record, &part.path)
                    && !is_moved(record, &part.path)
                    && let Ok(wire) = wire(&around, frame * part.frame)
                {
                    let name = name(record, Some(&part.path));
                    self.figures.push(Figure { name, state: None, wires: vec![wire] });
                }
            }
        }
    }

    /// A model that is missing is no fault, since the legend counts what that leaves out.
    fn model(&mut self, record: Record<'_>, models: &Models) -> Option<Arc<Model>> {
        record.node.get(&record.layout.model_key)?;
        match self.models.entry(record.node.id()) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(free) => {
                let model = models.of(record);
                let fault = model.as_ref().err().filter(|it| it.code() != Code::ModelNotFound);
                self.faults.extend(fault.cloned());
                free.insert(model.ok()).clone()
            }
        }
    }

    fn leave_out(&mut self, why: Omission, count: usize) {
        *self.left_out.entry(why).or_default() += count;
    }

    pub(crate) fn shape_count(&self) -> usize {
        self.figures.iter().filter(|it| it.state.is_some()).map(|it| it.wires.len()).sum()
    }

    pub(crate) fn part_count(&self) -> usize {
        self.figures.iter().filter(|figure| figure.state.is_none()).count()
    }

    /// Each thing that is not drawn, such as `3 shapes on model parts`.
    pub(super) fn omissions(&self) -> Vec<String> {
        self.left_out.iter().map(|(why, count)| why.phrase(*count)).collect()
    }

    /// One line that counts what is drawn and what is not.
    pub(crate) fn summary(&self) -> String {
        let mut drawn = format!("drew {}", counted(self.shape_count(), "shape"));
        if self.part_count() > 0 {
            drawn += &format!(" and the bounds of {}", counted(self.part_count(), "part"));
        }
        match self.omissions() {
            omissions if omissions.is_empty() => drawn,
            omissions => format!("{drawn}; not drawn: {}", omissions.join(", ")),
        }
    }
}

fn wire(shape: &Shape, place: DAffine3) -> Result<Wire, Omission> {
    if shape.kind() == ShapeKind::Hull && rules::warning(shape, OwnerKind::Object).is_some() {
        return Err(Omission::FlatHull);
    }
    let wire = Wire::of(shape.geometry(), place).ok_or(Omission::Mesh)?;
    if wire.is_in_range() { Ok(wire) } else { Err(Omission::TooLarge) }
}

fn name(record: Record<'_>, part: Option<&str>) -> String {
    let label = record.label().unwrap_or("(no name)".into());
    part.map_or(label.to_string(), |part| format!("{label}: {part}"))
}

/// Whether an override gives a part, or one above it, a transform. The engine does not say how that
/// joins the model's own.
fn is_moved(instance: Record<'_>, path: &str) -> bool {
    let layout = instance.layout;
    let keys = [&layout.position_key, &layout.rotation_key, &layout.scale_key];
    let paths = path.match_indices('/').map(|(slash, _)| &path[..slash]).chain([path]);
    let mut overrides = paths.flat_map(|path| instance.map.overrides_of(instance, path));
    overrides.any(|entry| keys.iter().any(|key| entry.get(key).is_some()))
}
