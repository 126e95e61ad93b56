//! A height field as Vixen defines it, and rays cast down on what an import made of it.

use dhmap::Map;

use super::Random;
use super::physics::{Body, Vector, bodies};

#[derive(Clone)]
pub(super) struct Ground {
    pub(super) tile_samples: usize,
    /// Along X and Z.
    pub(super) samples: [usize; 2],
    pub(super) spacing: f32,
    pub(super) range: [f32; 2],
    pub(super) heights: Vec<u16>,
    pub(super) holes: Vec<[i32; 2]>,
}

pub(super) fn integers(numbers: impl IntoIterator<Item = i32>) -> Vec<u8> {
    numbers.into_iter().flat_map(i32::to_le_bytes).collect()
}

impl Ground {
    /// Rolling hills of tiles that have 8 samples a side.
    pub(super) fn hills(tiles: [usize; 2]) -> Self {
        let samples = tiles.map(|tiles| tiles * 7 + 1);
        let height = |at: usize| {
            let (x, z) = ((at % samples[0]) as f64, (at / samples[0]) as f64);
            (30_000.0 + 2_500.0 * (x / 4.0).sin() * (z / 5.0).cos() + 300.0 * x) as u16
        };
        let heights = (0..samples[0] * samples[1]).map(height).collect();
        Self { tile_samples: 8, samples, spacing: 1.5, range: [-8.0, 8.0], heights, holes: vec![] }
    }

    pub(super) fn raw(&self) -> Vec<u8> {
        self.heights.iter().flat_map(|height| height.to_le_bytes()).collect()
    }

    /// The `.vxterrain` file, with these edit layers and paint layers.
    pub(super) fn file_with(&self, edits: &[Vec<u8>], paints: &[Vec<u8>]) -> Vec<u8> {
        let [x, z] = self.samples.map(|samples| (samples - 1) / (self.tile_samples - 1));
        let floats = [self.spacing, self.range[0], self.range[1]].map(f32::to_le_bytes);
        let list = |items: &[Vec<u8>]| [integers([items.len() as i32]), items.concat()].concat();
        [
            b"VXTERRA1".to_vec(),
            integers([1, self.tile_samples, x, z].map(|number| number as i32)),
            floats.concat(),
            self.raw(),
            list(edits),
            list(paints),
            list(&self.holes.iter().copied().map(integers).collect::<Vec<_>>()),
        ]
        .concat()
    }

    pub(super) fn file(&self) -> Vec<u8> {
        self.file_with(&[], &[])
    }

    /// The height at a place that is given in quads, or `None` over a hole.
    fn surface(&self, x: f64, z: f64) -> Option<f64> {
        let (left, near, u, v) = (x as i32, z as i32, x.fract(), z.fract());
        let weights = match u >= v {
            true => [([left, near], 1.0 - u), ([left + 1, near], u - v), ([left + 1, near + 1], v)],
            false => {
                [([left, near], 1.0 - v), ([left, near + 1], v - u), ([left + 1, near + 1], u)]
            }
        };
        let [low, high] = self.range.map(f64::from);
        let weighted = weights.into_iter().map(|([x, z], weight)| {
            let sample = f64::from(self.heights[z as usize * self.samples[0] + x as usize]);
            (!self.holes.contains(&[x, z]))
                .then_some(weight * (low + sample / 65535.0 * (high - low)))
        });
        weighted.sum()
    }

    /// Casts rays down on both triangles of every quad, beside each of its corners, and so on both
    /// sides of every seam. `place` leads from the source's meters to the map's. Gives how many
    /// rays passed through holes, and the greatest miss of the others.
    pub(super) fn survey(&self, map: &Map, place: impl Fn(Vector) -> Vector) -> (usize, f64) {
        const EDGE: f64 = 1e-4;
        let (bodies, mut random) = (bodies(map), Random(5));
        let boxes: Vec<_> = bodies.iter().map(|body| body.shape.compute_aabb(&body.pose)).collect();
        let world = |x: f64, y, z: f64| {
            place(Vector::new(x * f64::from(self.spacing), y, z * f64::from(self.spacing)))
        };
        let sky = f64::from(self.range[1]) + 1.0;
        let (mut through, mut worst) = (0, 0.0_f64);
        for z in (0..self.samples[1] - 1).map(|z| z as f64) {
            let middle = world(0.0, 0.0, z + 0.5).z;
            let row = bodies
                .iter()
                .zip(&boxes)
                .filter(|(_, it)| it.mins.z < middle && middle < it.maxs.z);
            let row: Vec<_> = row.collect();
            for x in (0..self.samples[0] - 1).map(|x| x as f64) {
                let middle = world(x + 0.5, 0.0, 0.0).x;
                let near = row.iter().filter(|(_, it)| it.mins.x < middle && middle < it.maxs.x);
                let near: Vec<&Body> = near.map(|(body, _)| *body).collect();
                let (a, b) = (random.between(0.51, 0.99), random.between(0.01, 0.49));
                let (far, rim) = (1.0 - EDGE, 1.0 - 2.0 * EDGE);
                for (u, v) in [
                    (a, b),
                    (b, a),
                    (0.5, 0.499),
                    (EDGE, 2.0 * EDGE),
                    (far, EDGE),
                    (EDGE, far),
                    (far, rim),
                ] {
                    let from = world(x + u, sky, z + v);
                    let hit = near.iter().filter_map(|body| body.cast(from, Vector::NEG_Y));
                    match (hit.reduce(f64::min), self.surface(x + u, z + v)) {
                        (None, None) => through += 1,
                        (Some(fall), Some(height)) => {
                            worst = worst.max((sky - fall - height).abs())
                        }
                        (fall, height) => panic!("at {from}, fell {fall:?} towards {height:?}"),
                    }
                }
            }
        }
        (through, worst)
    }

    /// Asserts that there is ground exactly on the lines at which tiles meet.
    pub(super) fn assert_seams_are_closed(&self, map: &Map) {
        let bodies = bodies(map);
        let boxes: Vec<_> = bodies.iter().map(|body| body.shape.compute_aabb(&body.pose)).collect();
        let quads = self.samples.map(|samples| samples - 1);
        for axis in 0..2 {
            for seam in (0..quads[axis]).step_by(self.tile_samples - 1).skip(1) {
                for along in 0..quads[1 - axis] {
                    let mut at = [along as f64 + 0.5; 2];
                    at[axis] = seam as f64;
                    let Some(height) = self.surface(at[0], at[1]) else { continue };
                    let [x, z] = at.map(|quads| quads * f64::from(self.spacing));
                    let buried = Vector::new(x, height - 0.3, z);
                    let mut near =
                        bodies.iter().zip(&boxes).filter(|(_, it)| it.contains_local_point(buried));
                    assert!(
                        near.any(|(body, _)| body.distance(buried) < 1e-6),
                        "a gap at {buried}"
                    );
                }
            }
        }
    }

    /// Raises every sample of a tile, its edges too.
    pub(super) fn raise_tile(&mut self, tile: [usize; 2], by: u16) {
        let [xs, zs] =
            tile.map(|at| at * (self.tile_samples - 1)..=(at + 1) * (self.tile_samples - 1));
        for z in zs {
            xs.clone().for_each(|x| self.heights[z * self.samples[0] + x] += by);
        }
    }
}
