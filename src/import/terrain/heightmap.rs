//! Reads a grid of 16-bit samples, raw or as a PNG.

use std::io::Cursor;

use super::field::HeightField;
use super::{SMALLEST, damaged, in_range};
use crate::diagnostic::{Diagnostic, Error};
use crate::import::world_shape::LARGEST;

const PNG_SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";
/// Deflate cannot make data smaller than this many times.
const BEST_COMPRESSION: usize = 1032;
/// A PNG of 16,385 by 16,385 takes half a gigabyte once it is decoded.
const MOST_PNG_SAMPLES: usize = 16_385 * 16_385;

/// What a heightmap's file does not say about itself.
///
/// A row of samples runs along +X, and the rows follow each other along +Z.
#[derive(Debug, Clone, Copy, PartialEq)]
#[must_use]
pub struct Heightmap {
    spacing: f64,
    heights: [f64; 2],
    width: Option<usize>,
    tile: usize,
}

impl Heightmap {
    pub(crate) const DEFAULT_TILE: usize = 64;

    /// Samples `spacing` meters apart, where 0 and 65535 stand for the two `heights`.
    pub fn new(spacing: f64, heights: [f64; 2]) -> Self {
        Self { spacing, heights, width: None, tile: Self::DEFAULT_TILE }
    }

    /// Sets how many samples make a row of a raw file, which is otherwise taken to be square.
    pub fn with_width(self, samples: usize) -> Self {
        Self { width: Some(samples), ..self }
    }

    /// Sets how many quads make a side of a tile. The default is 64.
    pub fn with_tile(self, quads: usize) -> Self {
        Self { tile: quads, ..self }
    }

    pub(super) fn read(&self, bytes: &[u8]) -> Result<HeightField, Error> {
        let Self { spacing, heights, width, tile } = *self;
        in_range("the spacing", spacing, SMALLEST)?;
        in_range("the lowest height", heights[0], -LARGEST)?;
        in_range("the highest height", heights[1], heights[0])?;
        in_range("the tile size", tile as f64, 1.0)?;

        let (row, samples) =
            if bytes.starts_with(PNG_SIGNATURE) { png(bytes)? } else { raw(bytes, width)? };
        if let Some(width) = width.filter(|&width| width != row) {
            return Err(damaged(format!("the PNG is {row} samples wide, not {width}")).into());
        }
        if row < 2 || samples.len() / row < 2 {
            return Err(damaged("a heightmap takes at least 2 by 2 samples").into());
        }
        let size = [row, samples.len() / row];
        Ok(HeightField { size, samples, spacing, heights, tile, ..HeightField::default() })
    }
}

/// The length of a row, and the samples.
fn raw(bytes: &[u8], width: Option<usize>) -> Result<(usize, Vec<u16>), Error> {
    if let Some(found) = Diagnostic::if_lfs_pointer(bytes) {
        return Err(found.into());
    }
    let (pairs, odd) = bytes.as_chunks();
    let row = width.unwrap_or(pairs.len().isqrt());
    let rows = if width.is_some() { pairs.len().checked_div(row).unwrap_or(0) } else { row };
    if !odd.is_empty() || row * rows != pairs.len() {
        let grid = width.map_or("a square".to_owned(), |width| format!("rows of {width}"));
        let found = damaged(format!("{} bytes of 16-bit samples do not make {grid}", bytes.len()));
        return Err(found.with_hint("`--width` gives the number of samples in a row").into());
    }
    Ok((row, pairs.iter().copied().map(u16::from_le_bytes).collect()))
}

/// The length of a row, and the samples.
fn png(bytes: &[u8]) -> Result<(usize, Vec<u16>), Error> {
    let unreadable = |cause| damaged(format!("the PNG cannot be read: {cause}"));
    let mut reader = png::Decoder::new(Cursor::new(bytes)).read_info().map_err(unreadable)?;
    if reader.output_color_type() != (png::ColorType::Grayscale, png::BitDepth::Sixteen) {
        let hint = "export it with one channel of 16 bits; 8 bits would make terraces";
        return Err(damaged("the PNG is not 16-bit grey").with_hint(hint).into());
    }
    let (width, depth) = reader.info().size();
    let count = (width as usize).saturating_mul(depth as usize);
    let room = (bytes.len().saturating_mul(BEST_COMPRESSION) / 2).min(MOST_PNG_SAMPLES);
    if count > room {
        let message = format!(
            "the PNG claims {width} by {depth} samples; at most {room} are read from its {} bytes",
            bytes.len()
        );
        return Err(damaged(message).into());
    }
    let mut pixels = vec![0; count * 2];
    reader.next_frame(&mut pixels).map_err(unreadable)?;
    Ok((width as usize, pixels.as_chunks().0.iter().copied().map(u16::from_be_bytes).collect()))
}
