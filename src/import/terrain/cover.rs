//! Covers one tile with few convex pieces.
//!
//! From the first quad that is still bare, a rectangle grows for as long as the hull of its four
//! corners stays within the tolerance. Only the tile's own samples are read, so a change to the
//! ground never reaches past the tiles that hold it.

use super::field::{HeightField, Rectangle};

/// What arithmetic alone can add to the error of a plane.
const NOISE: f64 = 1e-9;

/// The top of one hull.
pub(super) struct HullTop<'a> {
    /// Three or four samples.
    pub(super) corners: Vec<(usize, usize)>,
    pub(super) slot: Option<&'a str>,
    /// The greatest height between this top and the source's surface.
    pub(super) error: f64,
}

/// The pieces of a tile, row by row.
pub(super) struct HullTops<'f, 'a> {
    field: &'f HeightField,
    tile: Rectangle,
    tolerance: f64,
    /// The material slot of a quad. Quads of different slots are not merged.
    slot: &'f dyn Fn(usize, usize) -> Option<&'a str>,
    covered: Vec<bool>,
    next_quad: usize,
    waiting: Vec<HullTop<'a>>,
}

impl<'f, 'a> HullTops<'f, 'a> {
    pub(super) fn new(
        field: &'f HeightField,
        tile: Rectangle,
        tolerance: f64,
        slot: &'f dyn Fn(usize, usize) -> Option<&'a str>,
    ) -> Self {
        let covered = vec![false; tile.size[0] * tile.size[1]];
        Self { field, tile, tolerance, slot, covered, next_quad: 0, waiting: Vec::new() }
    }

    /// The largest rectangle found from this quad, or else those of its triangles that are there.
    fn cover(&mut self, x: usize, z: usize) -> Vec<HullTop<'a>> {
        let slot = (self.slot)(x, z);
        let Some((patch, error)) = self.grow(x, z) else {
            let triangles = [(x, z + 1), (x + 1, z)].map(|side| [(x, z), side, (x + 1, z + 1)]);
            let whole = triangles
                .into_iter()
                .filter(|corners| corners.iter().all(|&(x, z)| !self.field.is_hole(x, z)));
            return whole
                .map(|corners| HullTop { corners: corners.into(), slot, error: 0.0 })
                .collect();
        };
        for (x, z) in places(patch, 0) {
            let index = self.index(x, z);
            self.covered[index] = true;
        }
        let (far_x, far_z) = (x + patch.size[0], z + patch.size[1]);
        vec![HullTop { corners: vec![(x, z), (far_x, z), (far_x, far_z), (x, far_z)], slot, error }]
    }

    /// Grows along X and Z in turn. Steps double and halve, so level ground takes few tries.
    fn grow(&self, x: usize, z: usize) -> Option<(Rectangle, f64)> {
        let mut patch = Rectangle { x, z, size: [1, 1] };
        let mut error = self.fit(patch)?;
        let room = [self.tile.x + self.tile.size[0] - x, self.tile.z + self.tile.size[1] - z];
        let mut steps = [1, 1];
        while steps != [0, 0] {
            for axis in 0..2 {
                let step = steps[axis].min(room[axis] - patch.size[axis]);
                let mut larger = patch;
                larger.size[axis] += step;
                steps[axis] = step / 2;
                if step > 0
                    && let Some(larger_error) = self.fit(larger)
                {
                    (patch, error) = (larger, larger_error);
                    steps[axis] = if patch.size[axis] < 8 { 1 } else { step * 2 };
                }
            }
        }
        Some((patch, error))
    }

    /// The error of one hull for all of `patch`, if such a hull will do.
    fn fit(&self, patch: Rectangle) -> Option<f64> {
        let slot = (self.slot)(patch.x, patch.z);
        let is_free = |(x, z)| !self.covered[self.index(x, z)] && (self.slot)(x, z) == slot;
        if !places(patch, 0).all(is_free) || places(patch, 1).any(|(x, z)| self.field.is_hole(x, z))
        {
            return None;
        }
        errors(self.field, patch).try_fold(0.0, |worst: f64, error| {
            (error <= self.tolerance + NOISE).then_some(worst.max(error))
        })
    }

    fn index(&self, x: usize, z: usize) -> usize {
        (z - self.tile.z) * self.tile.size[0] + (x - self.tile.x)
    }
}

impl<'a> Iterator for HullTops<'_, 'a> {
    type Item = HullTop<'a>;

    fn next(&mut self) -> Option<HullTop<'a>> {
        while self.waiting.is_empty() {
            let (quad, width) = (self.next_quad, self.tile.size[0]);
            if !*self.covered.get(quad)? {
                self.waiting = self.cover(self.tile.x + quad % width, self.tile.z + quad / width);
            }
            self.next_quad += 1;
        }
        self.waiting.pop()
    }
}

/// The quads of `patch`, or with a `border` of 1 its samples.
fn places(patch: Rectangle, border: usize) -> impl Iterator<Item = (usize, usize)> {
    let Rectangle { x, z, size: [width, depth] } = patch;
    (z..z + depth + border).flat_map(move |z| (x..x + width + border).map(move |x| (x, z)))
}

/// The height between the source and the hull of the corners of `patch`, wherever it can peak.
///
/// The hull's top is two planes that meet in a ridge along the higher diagonal. Both surfaces are
/// flat between their edges, so the peak is at a sample, or where the ridge crosses an edge of the
/// source. That makes the bound hold everywhere, and not only at the samples.
fn errors(field: &HeightField, patch: Rectangle) -> impl Iterator<Item = f64> {
    let Rectangle { x, z, size: [width, depth] } = patch;
    let [near, along_x, along_z, far] = [(0, 0), (width, 0), (0, depth), (width, depth)]
        .map(|(right, back)| field.height(x + right, z + back));
    let twist = near + far - along_x - along_z;
    let ridge_follows_quads = twist >= 0.0;
    let top = move |u: f64, v: f64| {
        let twisted = if ridge_follows_quads { u.min(v) } else { (u + v - 1.0).max(0.0) };
        near + (along_x - near) * u + (along_z - near) * v + twist * twisted
    };
    let (wide, deep) = (width as f64, depth as f64);

    let at_samples = places(patch, 1).map(move |(at_x, at_z)| {
        top((at_x - x) as f64 / wide, (at_z - z) as f64 / deep) - field.height(at_x, at_z)
    });
    // Rows, columns and diagonals each cut the ridge into equal parts.
    let diagonals = if ridge_follows_quads { width.abs_diff(depth) } else { width + depth };
    let cuts = [width, depth, diagonals].into_iter();
    let cuts = cuts.flat_map(|parts| (1..parts).map(move |cut| cut as f64 / parts as f64));
    let on_ridge = cuts.map(move |u| {
        let v = if ridge_follows_quads { u } else { 1.0 - u };
        top(u, v) - field.surface(x as f64 + u * wide, z as f64 + v * deep)
    });
    on_ridge.chain(at_samples).map(f64::abs)
}
