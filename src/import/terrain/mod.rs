//! Height fields. The engine has none, so ground becomes hulls, in one object for each tile.

mod cover;
mod field;
mod heightmap;
mod vixen;

use glam::DVec3;

use field::HeightField;
pub use heightmap::Heightmap;

use super::collision::Purpose;
use super::list::{ShapeList, SourceCollider};
use super::world_shape::{LARGEST, STEP, WorldShape};
use super::{Collision, Importer};
use crate::diagnostic::{Code, Diagnostic, Error};

/// The least spacing and thickness, well above the step to which numbers are rounded.
const SMALLEST: f64 = 0.001;

/// Where a height field stands, and how it becomes hulls.
#[derive(Debug, Clone, Copy, PartialEq)]
#[must_use]
pub struct Terrain {
    origin: [f64; 3],
    tolerance: f64,
    thickness: f64,
}

impl Terrain {
    pub(crate) const DEFAULT_TOLERANCE: f64 = 0.05;
    pub(crate) const DEFAULT_THICKNESS: f64 = 1.0;

    /// Ground that starts at the origin, within 0.05 m of the source and 1 m thick.
    pub fn new() -> Self {
        let (tolerance, thickness) = (Self::DEFAULT_TOLERANCE, Self::DEFAULT_THICKNESS);
        Self { origin: [0.0; 3], tolerance, thickness }
    }

    /// Sets the place of the first sample at height 0, before any mirror.
    pub fn with_origin(self, origin: [f64; 3]) -> Self {
        Self { origin, ..self }
    }

    /// Sets how far above or below the source's surface a hull's top may be, in meters.
    pub fn with_tolerance(self, tolerance: f64) -> Self {
        Self { tolerance, ..self }
    }

    /// Sets how far each hull reaches below its top corners, in meters.
    pub fn with_thickness(self, thickness: f64) -> Self {
        Self { thickness, ..self }
    }

    fn import(&self, field: &HeightField, mut list: ShapeList<'_>) -> Result<Collision, Error> {
        in_range("the tolerance", self.tolerance, 0.0)?;
        in_range("the thickness", self.thickness, SMALLEST)?;
        self.origin.iter().try_for_each(|&at| in_range("the origin", at, -LARGEST))?;

        let slots: Vec<_> =
            field.materials.iter().map(|[name, physics]| list.slot(&[name, physics])).collect();
        let slot = |x, z| field.material(x, z).and_then(|material| slots[material]);
        // Rounding what is written takes up a little of the tolerance.
        let tolerance = (self.tolerance - 2.0 * STEP).max(0.0);
        for (x, z, tile) in field.tiles() {
            let (mut shapes, mut error) = (Vec::new(), 0.0_f64);
            for top in cover::HullTops::new(field, tile, tolerance, &slot) {
                list.make_room(shapes.len() + 1)?;
                shapes.push((self.hull(field, &top.corners), top.slot));
                error = error.max(top.error);
            }
            let how = || format!("triangles were merged within {} m", self.tolerance);
            list.add(SourceCollider {
                source: format!("tile {x}, {z}"),
                purpose: Purpose::Tile { x, z },
                enabled: true,
                shapes,
                approximations: (error > STEP).then(how).into_iter().collect(),
            })?;
        }
        list.finish()
    }

    /// The hull under some samples.
    fn hull(&self, field: &HeightField, corners: &[(usize, usize)]) -> WorldShape {
        let top = corners.iter().map(|&(x, z)| DVec3::from(self.origin) + field.point(x, z));
        let bottom = top.clone().map(|point| point - DVec3::Y * self.thickness);
        WorldShape::Hull(top.chain(bottom).collect())
    }
}

impl Default for Terrain {
    fn default() -> Self {
        Self::new()
    }
}

impl Importer {
    /// Reads the bytes of a Vixen `.vxterrain` file.
    ///
    /// A hull's material is the paint layer whose weights sum highest over a quad's four corners,
    /// by its name or its physics material.
    ///
    /// # Errors
    /// The file is damaged, a setting is out of range, or a limit of this importer is broken.
    pub fn vixen(&self, bytes: &[u8], terrain: &Terrain) -> Result<Collision, Error> {
        terrain.import(&vixen::read(bytes)?, ShapeList::new(self, "vixen"))
    }

    /// Reads a 16-bit grey PNG, or else raw little-endian 16-bit samples.
    ///
    /// ```
    /// use dhmap::import::{Heightmap, Importer, Terrain};
    ///
    /// let level_ground = [0; 2 * 33 * 33];
    /// let heightmap = Heightmap::new(2.0, [0.0, 50.0]);
    /// let collision = Importer::new().heightmap(&level_ground, &heightmap, &Terrain::new())?;
    /// assert_eq!(collision.shape_count(), 1);
    /// # Ok::<(), dhmap::Error>(())
    /// ```
    ///
    /// # Errors
    /// The file is damaged, a setting is out of range, or a limit of this importer is broken.
    pub fn heightmap(
        &self,
        bytes: &[u8],
        heightmap: &Heightmap,
        terrain: &Terrain,
    ) -> Result<Collision, Error> {
        terrain.import(&heightmap.read(bytes)?, ShapeList::new(self, "heightmap"))
    }
}

fn in_range(what: &str, value: f64, least: f64) -> Result<(), Error> {
    if (least..=LARGEST).contains(&value) {
        return Ok(());
    }
    let message = format!("{what} is {value:?}, and must be from {least} to {LARGEST}");
    Err(Diagnostic::new(Code::BadNumber, message).into())
}

/// A source that is damaged, or of another format.
fn damaged(message: impl Into<String>) -> Diagnostic {
    Diagnostic::new(Code::BadSource, message)
}
