//! Reads a `.vxterrain` file: little-endian, unpadded, X fastest.

use super::field::HeightField;
use super::{SMALLEST, damaged, in_range};
use crate::diagnostic::{Diagnostic, Error};
use crate::import::input::widened;
use crate::import::world_shape::LARGEST;

const MAGIC: &[u8] = b"VXTERRA1";
/// Samples along a side of an edit layer's chunk.
const CHUNK: usize = 64;

pub(super) fn read(bytes: &[u8]) -> Result<HeightField, Error> {
    let Some(rest) = bytes.strip_prefix(MAGIC) else {
        let other = || damaged("this is not a Vixen terrain: it does not start with `VXTERRA1`");
        return Err(Diagnostic::if_lfs_pointer(bytes).unwrap_or_else(other).into());
    };
    let mut input = Input { rest, length: bytes.len() };
    let mut field = heights(&mut input)?;
    edit_layers(&mut input, &mut field)?;
    paint_layers(&mut input, &mut field)?;
    holes(&mut input, &mut field)?;
    if !input.rest.is_empty() {
        return Err(input.fault(0, "the terrain is over, and the file goes on"));
    }
    Ok(field)
}

fn heights(input: &mut Input<'_>) -> Result<HeightField, Error> {
    input.checked("the version", "1", |version| version == 1)?;
    let is_tile_size = |samples: usize| samples.is_power_of_two() && (4..=1024).contains(&samples);
    let tile = input.checked("the tile size", "a power of two from 4 to 1024", is_tile_size)? - 1;
    let mut side = |what| {
        let tiles = input.checked(what, "at least 1", |tiles| tiles > 0)?;
        Ok::<_, Error>(tiles.saturating_mul(tile).saturating_add(1))
    };
    let size = [side("the count of tiles along X")?, side("the count of tiles along Z")?];
    let mut number = |what, least| {
        let number = widened(input.float(what)?);
        in_range(what, number, least).map(|()| number)
    };
    let spacing = number("the size of a quad", SMALLEST)?;
    let low = number("the lowest height", -LARGEST)?;
    let heights = [low, number("the highest height", low)?];

    let bytes = input.take(size[0].saturating_mul(size[1]).saturating_mul(2), "the heights")?;
    let samples = bytes.as_chunks().0.iter().copied().map(u16::from_le_bytes).collect();
    Ok(HeightField { size, samples, spacing, heights, tile, ..HeightField::default() })
}

fn edit_layers(input: &mut Input<'_>, field: &mut HeightField) -> Result<(), Error> {
    const LAYER: &str = "an edit layer";
    let layers = input.count("edit layers", 6 * 4)?;
    if layers == 0 {
        return Ok(());
    }
    // Only the sum of all layers is clamped.
    let mut sums: Vec<i64> = field.samples.iter().copied().map(i64::from).collect();
    for _ in 0..layers {
        let (_name, _kind) = (input.text(LAYER)?, input.integer(LAYER)?);
        let alpha = input.float(LAYER)?;
        if !alpha.is_finite() {
            return Err(input.fault(4, "an edit layer's alpha is not a finite number"));
        }
        let (visible, _locked) = (input.integer(LAYER)? != 0, input.integer(LAYER)?);
        for _ in 0..input.count("chunks", (2 + CHUNK * CHUNK) * 4)? {
            let chunk = [input.integer(LAYER)?, input.integer(LAYER)?];
            let [left, top] = chunk.map(|at| i64::from(at) * CHUNK as i64);
            let deltas = input.take(CHUNK * CHUNK * 4, LAYER)?.as_chunks().0;
            for (at, &delta) in deltas.iter().enumerate().filter(|_| visible) {
                let (x, z) = (left + (at % CHUNK) as i64, top + (at / CHUNK) as i64);
                if let Some(index) = sample_index(field, x, z) {
                    let change = (i32::from_le_bytes(delta) as f32 * alpha).round_ties_even();
                    sums[index] = sums[index].saturating_add(change as i64);
                }
            }
        }
    }
    field.samples = sums.into_iter().map(|sum| sum.clamp(0, 65535) as u16).collect();
    Ok(())
}

fn paint_layers(input: &mut Input<'_>, field: &mut HeightField) -> Result<(), Error> {
    const LAYER: &str = "a paint layer";
    let grid = field.samples.len();
    let mut heaviest = Vec::new();
    for layer in 0..input.count("paint layers", 8 * 4 + grid)? {
        let name = input.text(LAYER)?;
        for _texture in ["albedo", "normal", "surface"] {
            input.text(LAYER)?;
        }
        let _tiling_blend_and_contrast = input.take(3 * 4, LAYER)?;
        field.materials.push([name, input.text(LAYER)?]);
        heaviest.resize(grid, 0);
        field.painted.resize(grid, 0);
        let (weights, row) = (input.take(grid, LAYER)?, field.size[0]);
        // Of layers that weigh the same over a quad's four corners, the first wins.
        for index in 0..grid - row - 1 {
            let corners = [0, 1, row, row + 1].map(|step| u16::from(weights[index + step]));
            let weight: u16 = corners.into_iter().sum();
            if weight > heaviest[index] {
                (heaviest[index], field.painted[index]) = (weight, layer);
            }
        }
    }
    Ok(())
}

fn holes(input: &mut Input<'_>, field: &mut HeightField) -> Result<(), Error> {
    field.holes = vec![false; field.samples.len()];
    for _ in 0..input.count("holes", 2 * 4)? {
        let (x, z) = (input.integer("a hole")?, input.integer("a hole")?);
        if let Some(index) = sample_index(field, x.into(), z.into()) {
            field.holes[index] = true;
        }
    }
    Ok(())
}

fn sample_index(field: &HeightField, x: i64, z: i64) -> Option<usize> {
    let (x, z) = (usize::try_from(x).ok()?, usize::try_from(z).ok()?);
    (x < field.size[0] && z < field.size[1]).then(|| z * field.size[0] + x)
}

/// The bytes not yet read. Nothing is allocated for bytes that are not there.
struct Input<'a> {
    rest: &'a [u8],
    length: usize,
}

impl<'a> Input<'a> {
    fn take(&mut self, length: usize, what: &str) -> Result<&'a [u8], Error> {
        let cut_off = || self.fault(0, &format!("the file is too short for {what}"));
        let (taken, rest) = self.rest.split_at_checked(length).ok_or_else(cut_off)?;
        self.rest = rest;
        Ok(taken)
    }

    fn integer(&mut self, what: &str) -> Result<i32, Error> {
        Ok(i32::from_le_bytes(self.take(4, what)?.as_chunks().0[0]))
    }

    fn float(&mut self, what: &str) -> Result<f32, Error> {
        Ok(f32::from_bits(self.integer(what)?.cast_unsigned()))
    }

    fn text(&mut self, what: &str) -> Result<String, Error> {
        let length = self.count(&format!("bytes of text in {what}"), 1)?;
        Ok(String::from_utf8_lossy(self.take(length, what)?).into_owned())
    }

    /// A count of things that each take `least_size` bytes or more.
    fn count(&mut self, things: &str, least_size: usize) -> Result<usize, Error> {
        let room = self.rest.len().saturating_sub(4) / least_size;
        let rule = format!("from 0 to the {room} that the file has room for");
        self.checked(&format!("the count of {things}"), &rule, |count| count <= room)
    }

    fn checked(
        &mut self,
        what: &str,
        rule: &str,
        obeys: impl Fn(usize) -> bool,
    ) -> Result<usize, Error> {
        let value = self.integer(what)?;
        let broken = || self.fault(4, &format!("{what} is {value}, and must be {rule}"));
        usize::try_from(value).ok().filter(|&value| obeys(value)).ok_or_else(broken)
    }

    /// A fault that starts `back` bytes before the next one to read.
    fn fault(&self, back: usize, problem: &str) -> Error {
        damaged(format!("at byte {}, {problem}", self.length - self.rest.len() - back)).into()
    }
}
