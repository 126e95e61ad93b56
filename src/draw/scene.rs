//! What there is to draw, in world space, and what has to be left out.

use glam::DAffine3;
use indexmap::IndexMap;

use super::wire::Wire;
use crate::collider::{Collider, OwnerKind, Shape, ShapeKind, State, rules, words};
use crate::diagnostic::{Diagnostic, Error};
use crate::map::Owner;

pub(crate) struct Scene {
    pub(super) figures: Vec<Figure>,
    /// How many shapes are left out for each reason. What is unreadable counts by owner.
    pub(crate) left_out: IndexMap<Omission, usize>,
    /// Why owners could not be read.
    pub(crate) faults: Vec<Diagnostic>,
}

/// The shapes of one owner.
pub(super) struct Figure {
    pub(super) name: String,
    pub(super) state: State,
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

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

impl Scene {
    pub(crate) fn of<'a>(owners: impl Iterator<Item = Owner<'a>>) -> Self {
        let mut scene = Self { figures: Vec::new(), left_out: IndexMap::new(), faults: Vec::new() };
        for owner in owners {
            if let Err(error) = scene.add(&owner) {
                scene.faults.extend(error.diagnostics().iter().map(|it| owner.blamed(it.clone())));
                scene.leave_out(Omission::Unreadable, 1);
            }
        }
        scene.left_out.sort_by_key(|why, _| *why as u8);
        scene
    }

    fn add(&mut self, owner: &Owner<'_>) -> Result<(), Error> {
        let collider = owner.fill_in(owner.read_collider()?);
        let shapes = collider.as_ref().map_or(&[][..], Collider::shapes);
        let Some(collider) = collider.as_ref().filter(|_| !shapes.is_empty()) else {
            return Ok(());
        };
        let why = match owner.kind() {
            OwnerKind::Part if owner.is_enabled() => Some(Omission::Part),
            OwnerKind::Part => Some(Omission::Disabled),
            _ => None,
        };
        if let Some(why) = why {
            self.leave_out(why, shapes.len());
            return Ok(());
        }
        let place = owner.record.frame()?;
        let mut wires = Vec::new();
        for shape in shapes {
            match wire(shape, place) {
                Ok(wire) => wires.push(wire),
                Err(why) => self.leave_out(why, 1),
            }
        }
        if !wires.is_empty() {
            let name = owner.record.label().unwrap_or("(no name)".into()).into_owned();
            self.figures.push(Figure { name, state: collider.state(), wires });
        }
        Ok(())
    }

    fn leave_out(&mut self, why: Omission, count: usize) {
        *self.left_out.entry(why).or_default() += count;
    }

    pub(crate) fn shape_count(&self) -> usize {
        self.figures.iter().map(|figure| figure.wires.len()).sum()
    }

    /// Each thing that is not drawn, such as `3 shapes on model parts`.
    pub(super) fn omissions(&self) -> Vec<String> {
        self.left_out.iter().map(|(why, count)| why.phrase(*count)).collect()
    }

    /// One line that counts what is drawn and what is not.
    pub(crate) fn summary(&self) -> String {
        let drawn = format!("drew {}", counted(self.shape_count(), "shape"));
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
