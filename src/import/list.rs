//! Collects the shapes that any importer finds, and notes what became of each collider of the source.

use indexmap::IndexMap;

use super::collision::{MapObject, Purpose};
use super::world_shape::WorldShape;
use super::{Collision, Entry, Importer, Outcome};
use crate::collider::Shape;
use crate::diagnostic::{Code, Diagnostic, Error, listed, quoted, slip};

/// How many points hulls may have, for each shape that is allowed. A mesh with many points can
/// stand in many places.
const POINTS_A_SHAPE: usize = 128;

/// One source collider, as a reader hands it over.
pub(super) struct SourceCollider<'a> {
    pub(super) source: String,
    pub(super) purpose: Purpose,
    pub(super) enabled: bool,
    /// Each shape, with its material slot.
    pub(super) shapes: Vec<(WorldShape, Option<&'a str>)>,
    /// The ways in which the shapes differ from the source.
    pub(super) approximations: Vec<String>,
}

/// Collects shapes, and accounts for every source collider.
pub(super) struct ShapeList<'a> {
    importer: &'a Importer,
    format: &'static str,
    /// The shapes of each purpose, enabled or not, each with the index of its entry.
    objects: IndexMap<(Purpose, bool), Vec<(Shape, usize)>>,
    shape_count: usize,
    point_count: usize,
    entries: Vec<Entry>,
    warnings: Vec<Diagnostic>,
    /// The names and guids of the source's materials.
    materials: indexmap::IndexSet<String>,
}

impl<'a> ShapeList<'a> {
    pub(super) fn new(importer: &'a Importer, format: &'static str) -> Self {
        Self {
            importer,
            format,
            objects: IndexMap::new(),
            shape_count: 0,
            point_count: 0,
            entries: Vec::new(),
            warnings: Vec::new(),
            materials: indexmap::IndexSet::new(),
        }
    }

    /// The slot for a source material that goes by any of `names`, the first of which wins.
    pub(super) fn slot(&mut self, names: &[&str]) -> Option<&'a str> {
        let names = names.iter().filter(|name| !name.is_empty());
        self.materials.extend(names.clone().map(|&name| name.to_owned()));
        let materials = &self.importer.materials;
        let mut matches = names.filter_map(|name| materials.iter().find(|(from, _)| from == name));
        matches.next().map(|(_, slot)| slot.as_str())
    }

    /// Fails unless `more` shapes still fit.
    pub(super) fn make_room(&self, more: usize) -> Result<(), Error> {
        let limit = self.importer.max_shapes;
        if more <= limit - self.shape_count {
            return Ok(());
        }
        let message = format!("the source takes more shapes than the limit of {limit}");
        let hint = "raise `--max-shapes`, or a terrain's `--tolerance`";
        Err(Diagnostic::new(Code::TooManyShapes, message).with_hint(hint).into())
    }

    fn count_points(&mut self, shapes: &[(WorldShape, Option<&str>)]) -> Result<(), Error> {
        for (shape, _) in shapes {
            self.point_count += if let WorldShape::Hull(points) = shape { points.len() } else { 0 };
        }
        let shapes = self.importer.max_shapes.max(Importer::DEFAULT_MAX_SHAPES);
        let limit = shapes.saturating_mul(POINTS_A_SHAPE);
        if self.point_count <= limit {
            return Ok(());
        }
        let message = format!("the source's hulls take more points than the limit of {limit}");
        Err(Diagnostic::new(Code::TooManyShapes, message).with_hint("raise `--max-shapes`").into())
    }

    pub(super) fn add(&mut self, found: SourceCollider<'_>) -> Result<(), Error> {
        let SourceCollider { source, purpose, enabled, shapes, mut approximations } = found;
        if let Some(flaw) = shapes.iter().find_map(|(shape, _)| shape.flaw()) {
            self.skip(source, flaw);
            return Ok(());
        }
        self.make_room(shapes.len())?;
        self.shape_count += shapes.len();
        self.count_points(&shapes)?;
        let object = self.objects.entry((purpose, enabled)).or_default();
        for (mut shape, slot) in shapes {
            approximations.extend(shape.thicken().map(str::to_owned));
            let shape = shape.into_shape(self.importer.mirror);
            object.push((slot.into_iter().fold(shape, Shape::with_material), self.entries.len()));
        }
        approximations.dedup();
        let reason = (!approximations.is_empty()).then(|| approximations.join("; "));
        let outcome = if reason.is_some() { Outcome::Approximated } else { Outcome::Imported };
        self.entries.push(Entry { source, outcome, reason });
        Ok(())
    }

    pub(super) fn skip(&mut self, source: String, why: &str) {
        let reason = Some(why.to_owned());
        self.entries.push(Entry { source, outcome: Outcome::Skipped, reason });
    }

    /// Notes a part of the source that could not be read, and may hold colliders.
    pub(super) fn warn(&mut self, warning: Diagnostic) {
        self.warnings.push(warning);
    }

    pub(super) fn finish(mut self) -> Result<Collision, Error> {
        if self.importer.strict {
            Error::unless_clean(self.shortfalls())?;
        }
        let unused = self.importer.materials.iter().map(|(from, _)| from);
        for from in unused.filter(|from| !self.materials.contains(*from)) {
            let message = format!("no imported shape has the material {}", quoted(from));
            if let Some(hint) = slip(from, &self.materials) {
                return Err(Diagnostic::new(Code::UnknownValue, message).with_hint(hint).into());
            }
            let hint = match self.materials.len() {
                0 => "the imported shapes have no materials".to_owned(),
                _ => format!("the source has {}", listed(&self.materials)),
            };
            self.warnings.push(Diagnostic::new(Code::UnusedMaterial, message).with_hint(hint));
        }
        let filled = self.objects.into_iter().filter(|(_, shapes)| !shapes.is_empty());
        let objects = filled.map(|((purpose, enabled), shapes)| {
            let (shapes, sources) = shapes.into_iter().unzip();
            MapObject { purpose, enabled, shapes, sources }
        });
        let mut objects: Vec<MapObject> = objects.collect();
        objects.sort_by_key(|object| match object.purpose {
            Purpose::Solids => u8::from(!object.enabled),
            _ => 2,
        });
        let (entries, warnings) = (self.entries, self.warnings);
        let (name, comments) = (self.importer.name.clone(), self.importer.comments);
        Ok(Collision { format: self.format, name, comments, objects, entries, warnings })
    }

    /// One error for each thing that a strict import refuses.
    fn shortfalls(&self) -> Vec<Diagnostic> {
        let inexact = self.entries.iter().filter_map(|entry| {
            let reason = entry.reason()?;
            Some(format!("{} would be {}: {reason}", quoted(&entry.source), entry.outcome))
        });
        let unread = self.warnings.iter().map(|warning| warning.message().to_owned());
        inexact.chain(unread).map(|message| Diagnostic::new(Code::Inexact, message)).collect()
    }
}
