//! A grid of heights, whichever file it came from.

use glam::DVec3;

/// Samples in rows along X. Each quad is split from (x, z) to (x + 1, z + 1).
#[derive(Default)]
pub(super) struct HeightField {
    /// Samples along X and along Z: at least two of each.
    pub(super) size: [usize; 2],
    pub(super) samples: Vec<u16>,
    /// Meters between neighbouring samples.
    pub(super) spacing: f64,
    /// The heights of the samples 0 and 65535.
    pub(super) heights: [f64; 2],
    /// Quads along a side of a tile: at least one.
    pub(super) tile: usize,
    /// Whether each sample is a hole. It may be empty.
    pub(super) holes: Vec<bool>,
    /// The names that each material goes by.
    pub(super) materials: Vec<[String; 2]>,
    /// The index into `materials` of the quad that starts at each sample. It may be empty.
    pub(super) painted: Vec<usize>,
}

/// A rectangle of quads.
#[derive(Debug, Clone, Copy)]
pub(super) struct Rectangle {
    pub(super) x: usize,
    pub(super) z: usize,
    pub(super) size: [usize; 2],
}

impl HeightField {
    pub(super) fn height(&self, x: usize, z: usize) -> f64 {
        let [low, high] = self.heights;
        low + f64::from(self.samples[z * self.size[0] + x]) / 65535.0 * (high - low)
    }

    pub(super) fn point(&self, x: usize, z: usize) -> DVec3 {
        DVec3::new(x as f64 * self.spacing, self.height(x, z), z as f64 * self.spacing)
    }

    /// The height of the triangles at a place between samples.
    pub(super) fn surface(&self, x: f64, z: f64) -> f64 {
        let (x0, z0) = ((x as usize).min(self.size[0] - 2), (z as usize).min(self.size[1] - 2));
        let (u, v) = (x - x0 as f64, z - z0 as f64);
        let side = if u > v { self.height(x0 + 1, z0) } else { self.height(x0, z0 + 1) };
        let (near, far) = (self.height(x0, z0), self.height(x0 + 1, z0 + 1));
        near + (side - near) * u.max(v) + (far - side) * u.min(v)
    }

    pub(super) fn is_hole(&self, x: usize, z: usize) -> bool {
        self.holes.get(z * self.size[0] + x) == Some(&true)
    }

    pub(super) fn material(&self, x: usize, z: usize) -> Option<usize> {
        self.painted.get(z * self.size[0] + x).copied()
    }

    /// Each tile's number along X and Z, and its quads. The last ones may be narrow.
    pub(super) fn tiles(&self) -> impl Iterator<Item = (usize, usize, Rectangle)> {
        let ([width, depth], tile) = (self.size.map(|samples| samples - 1), self.tile);
        (0..depth).step_by(tile).flat_map(move |z| {
            (0..width).step_by(tile).map(move |x| {
                let size = [tile.min(width - x), tile.min(depth - z)];
                (x / tile, z / tile, Rectangle { x, z, size })
            })
        })
    }
}
