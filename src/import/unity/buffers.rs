//! Decodes a `Mesh` document, whose index and vertex buffers are little-endian bytes in hexadecimal.

use glam::DVec3;

use super::yaml::{LineFault, Yaml, YamlDocument};
use crate::import::input::widened;
use crate::import::mesh::Mesh;

/// The bytes of a number in each vertex format: since Unity 2019, and before.
const FORMAT_SIZES: [&[usize]; 2] =
    [&[4, 2, 1, 1, 2, 2, 1, 1, 2, 2, 4, 4], &[4, 2, 1, 1, 1, 2, 2, 1, 1, 2, 2, 4, 4]];
/// Each stream of vertex data starts at a multiple of this.
const STREAM_ALIGNMENT: usize = 16;

/// The mesh, or why a collider with it is skipped.
pub(super) fn decode(document: &YamlDocument<'_>) -> Result<Mesh, String> {
    let damaged = |fault: LineFault| {
        format!("its mesh is damaged on line {}: {}", fault.line, fault.found.message())
    };
    let fields = document.parse().map_err(damaged)?;
    let is_set = |keys: &[&str]| {
        let node = keys.iter().try_fold(&fields, |node, key| node.get(key));
        node.is_some_and(|node| !matches!(node.text.as_str(), "" | "0"))
    };
    if is_set(&["m_CompressedMesh", "m_Vertices", "m_NumItems"]) {
        return Err("its mesh is compressed".to_owned());
    }
    if is_set(&["m_StreamData", "path"]) {
        return Err("its mesh's vertices are in a binary file".to_owned());
    }
    let read = || {
        let mesh = Mesh::new(points(fields.required("m_VertexData")?)?, triangles(&fields)?);
        let message = "a vertex is missing, or is not a finite number";
        mesh.ok_or_else(|| LineFault::new(document.line, message))
    };
    read().map_err(damaged)
}

/// Where one attribute lies in the vertex data. The first is the position.
struct Channel {
    stream: u8,
    offset: u8,
    format: u8,
    dimension: u8,
}

fn points(data: &Yaml) -> Result<Vec<DVec3>, LineFault> {
    let count: usize = data.required("m_VertexCount")?.number()?;
    if count == 0 {
        return Ok(Vec::new());
    }
    let channel = |node: &Yaml| {
        let number = |key| node.required(key)?.number::<u8>();
        let (stream, offset, format) = (number("stream")?, number("offset")?, number("format")?);
        // The upper half may say how many numbers of a padded attribute count.
        Ok(Channel { stream, offset, format, dimension: number("dimension")? & 0xf })
    };
    let channels = data.list("m_Channels").map(channel).collect::<Result<Vec<_>, LineFault>>()?;
    let Some(position @ Channel { format: 0 | 1, dimension: 3.., .. }) = channels.first() else {
        return Err(LineFault::new(data.line, "the first channel is no position"));
    };
    let buffer = data.required("_typelessdata")?;
    let bytes = bytes(buffer)?;
    let misfit = || LineFault::new(buffer.line, "the vertex data does not fit its channels");
    // The file does not say which Unity wrote it, but only the right sizes add up.
    let mut layouts =
        FORMAT_SIZES.iter().filter_map(|it| stream(&channels, it, count, bytes.len()));
    let (start, stride) = layouts.next().ok_or_else(misfit)?;
    let point = |index: usize| {
        let at = bytes.get(start + index * stride + usize::from(position.offset)..)?;
        let numbers: [f32; 3] = match position.format {
            0 => at.as_chunks().0.first_chunk()?.map(f32::from_le_bytes),
            _ => at.as_chunks().0.first_chunk()?.map(|it| half(u16::from_le_bytes(it))),
        };
        Some(DVec3::from(numbers.map(widened)))
    };
    (0..count).map(point).collect::<Option<_>>().ok_or_else(misfit)
}

/// Where the positions' stream starts and how long a vertex is in it, if the streams of `count`
/// vertices come to `length` bytes.
fn stream(
    channels: &[Channel],
    sizes: &[usize],
    count: usize,
    length: usize,
) -> Option<(usize, usize)> {
    let mut strides = [0_usize; 4];
    for channel in channels.iter().filter(|channel| channel.dimension > 0) {
        let size = sizes.get(usize::from(channel.format))? * usize::from(channel.dimension);
        *strides.get_mut(usize::from(channel.stream))? += size;
    }
    let (mut end, mut found) = (0_usize, None);
    for (stream, stride) in (0..).zip(strides).filter(|&(_, stride)| stride > 0) {
        let start = end.checked_next_multiple_of(STREAM_ALIGNMENT)?;
        end = start.checked_add(stride.checked_mul(count)?)?;
        found = found.or((stream == channels[0].stream).then_some((start, stride)));
    }
    found.filter(|_| length.checked_sub(end).is_some_and(|padding| padding < STREAM_ALIGNMENT))
}

/// A 16-bit float.
fn half(bits: u16) -> f32 {
    let (exponent, fraction) = (i32::from((bits >> 10) & 0x1f), f32::from(bits & 0x3ff));
    let size = match exponent {
        0 => fraction * 2_f32.powi(-24),
        31 => f32::NAN,
        _ => (fraction + 1024.0) * 2_f32.powi(exponent - 25),
    };
    if bits >> 15 == 0 { size } else { -size }
}

/// Those of all submeshes. Lines and points collide with nothing.
fn triangles(fields: &Yaml) -> Result<Vec<[usize; 3]>, LineFault> {
    let or_zero = |node: &Yaml, key| node.get(key).map_or(Ok(0), Yaml::number::<u32>);
    let width = if or_zero(fields, "m_IndexFormat")? == 0 { 2 } else { 4 };
    let bytes = bytes(fields.required("m_IndexBuffer")?)?;
    // Submeshes may overlap, but a small file is not to stand for a huge mesh.
    let mut room = 4 * bytes.len();
    let mut triangles = Vec::new();
    for submesh in fields.list("m_SubMeshes") {
        let first: usize = submesh.required("firstByte")?.number()?;
        let length = submesh.required("indexCount")?.number::<usize>()?.saturating_mul(width);
        let own = bytes.get(first..).and_then(|rest| rest.get(..length)).filter(|_| length <= room);
        let own =
            own.ok_or_else(|| LineFault::new(submesh.line, "the index buffer is too short"))?;
        room -= length;
        let base = or_zero(submesh, "baseVertex")? as usize;
        let index = |bytes: &[u8]| {
            base.saturating_add(bytes.iter().rfold(0, |high, &low| high << 8 | usize::from(low)))
        };
        let indices: Vec<usize> = own.chunks(width).map(index).collect();
        match or_zero(submesh, "topology")? {
            0 => triangles.extend(indices.as_chunks::<3>().0),
            1 => return Err(LineFault::new(submesh.line, "Unity has dropped triangle strips")),
            2 => {
                let quads = indices.as_chunks().0.iter();
                triangles.extend(quads.flat_map(|&[a, b, c, d]| [[a, b, c], [a, c, d]]));
            }
            _ => {}
        }
    }
    Ok(triangles)
}

fn bytes(node: &Yaml) -> Result<Vec<u8>, LineFault> {
    let digit = |byte: u8| char::from(byte).to_digit(16);
    let (pairs, odd) = node.text.as_bytes().as_chunks();
    let bytes = pairs.iter().map(|&[high, low]| Some((digit(high)? << 4 | digit(low)?) as u8));
    let bytes = bytes.collect::<Option<_>>().filter(|_| odd.is_empty());
    bytes.ok_or_else(|| LineFault::new(node.line, "a buffer is not bytes in hexadecimal"))
}
