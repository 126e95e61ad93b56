//! Reads a model's file and its vertices.
//!
//! The `gltf` crate parses the file. Its own validation and readers panic on some broken models, so
//! each index and range is looked up here, when it is needed.

use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use foldhash::HashMap;
use glam::{DVec3, Vec3};
use gltf::Gltf;
use gltf::json::accessor::{ComponentType, GenericComponentType, Type};
use gltf::json::mesh::Semantic;
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Buffer, Index, Mesh, Root};
use percent_encoding::percent_decode_str;

use super::project::folder_of;
use super::{Model, broken, is_model_extension};
use crate::diagnostic::{Code, Diagnostic, Error, quoted};
use crate::file::TextFile;

/// Of a model's file, and of all its buffers together.
const MOST_BYTES: usize = 512 << 20;
/// A mesh counts once for each node that has it, so a small file can have very many vertices.
const MOST_VERTICES: u64 = 200_000_000;
const MOST_KEPT_VERTICES: u64 = 10_000_000;
const VERTEX_BYTES: usize = 12;

pub(super) fn parse(file: &Path) -> Result<Gltf, Error> {
    let bytes = read(file, MOST_BYTES)?;
    let stated = bytes.get(8..12).and_then(|it| it.try_into().ok()).map(u32::from_le_bytes);
    if bytes.starts_with(b"glTF") && stated.is_none_or(|it| it < 12 || it as usize > bytes.len()) {
        return Err(broken(file, "it is cut off, or its header has a wrong length"));
    }
    if let Some(pointer) = Diagnostic::if_lfs_pointer(&bytes) {
        return Err(pointer.with_code(Code::BadModel).in_file(file).into());
    }
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
    Gltf::from_slice_without_validation(bytes).map_err(|cause| match file.extension() {
        Some(own) if is_model_extension(&own.to_string_lossy()) => broken(file, cause),
        _ => broken(file, "it is no glTF file").map(|found| {
            found.with_hint(
                "give a `.glb` or `.gltf` file, such as one that a record's `model` names",
            )
        }),
    })
}

fn read(file: &Path, most: usize) -> Result<Vec<u8>, Error> {
    match file.metadata() {
        Ok(it) if it.len() > most as u64 => {
            let error = broken(file, format!("it is larger than {} MiB", MOST_BYTES >> 20));
            Err(error.map(|found| found.with_hint("split it, or export it without its textures")))
        }
        _ => TextFile::read_bytes(file),
    }
}

pub(super) struct Vertices<'m> {
    model: &'m Model,
    root: Root,
    /// The binary chunk of a `.glb`, until a buffer takes it.
    chunk: Option<Vec<u8>>,
    buffers: HashMap<usize, Vec<u8>>,
    most: u64,
    spent: u64,
    spare_bytes: usize,
}

impl<'m> Vertices<'m> {
    pub(super) fn open(model: &'m Model) -> Result<Self, Error> {
        let Gltf { document, blob: chunk } = parse(&model.file)?;
        let (root, buffers) = (document.into_json(), HashMap::default());
        let (most, spare_bytes) = (MOST_VERTICES, MOST_BYTES);
        Ok(Self { model, root, chunk, buffers, most, spent: 0, spare_bytes })
    }

    /// For a caller that keeps them.
    pub(super) fn few(model: &'m Model) -> Result<Self, Error> {
        Ok(Self { most: MOST_KEPT_VERTICES, ..Self::open(model)? })
    }

    pub(super) fn each(
        &mut self,
        mesh: Option<Index<Mesh>>,
        mut visit: impl FnMut(DVec3),
    ) -> Result<(), Error> {
        let Some(mesh) = mesh else { return Ok(()) };
        let primitives = &self.root.get(mesh).ok_or_else(|| self.lacks("a mesh"))?.primitives;
        self.spent += primitives.len() as u64;
        let positions =
            primitives.iter().filter_map(|it| it.attributes.get(&Valid(Semantic::Positions)));
        let positions = Vec::from_iter(positions.copied());
        self.spend(0)?;
        positions.into_iter().try_for_each(|accessor| self.positions(accessor, &mut visit))
    }

    fn positions(&mut self, index: Index<Accessor>, visit: impl FnMut(DVec3)) -> Result<(), Error> {
        let file = &self.model.file;
        let accessor = self.root.get(index).ok_or_else(|| self.lacks("an accessor"))?;
        let is_plain = accessor.sparse.is_none()
            && accessor.type_ == Valid(Type::Vec3)
            && matches!(accessor.component_type, Valid(GenericComponentType(ComponentType::F32)));
        let Some(view) = accessor.buffer_view.filter(|_| is_plain) else {
            return Err(broken(file, "its vertices are compressed, quantized or sparse"));
        };
        let view = self.root.get(view).ok_or_else(|| self.lacks("a buffer view"))?;
        let size = |bytes: u64| usize::try_from(bytes).unwrap_or(usize::MAX);
        let [start, skipped] =
            [view.byte_offset, accessor.byte_offset].map(|it| it.map_or(0, |it| size(it.0)));
        let (len, count, buffer) = (size(view.byte_length.0), accessor.count.0, view.buffer);
        let stride = view.byte_stride.map_or(VERTEX_BYTES, |it| it.0).max(VERTEX_BYTES);
        self.spend(count)?;

        let bytes = self.buffer(buffer)?.get(start..).and_then(|it| it.get(..len)?.get(skipped..));
        let vertices = bytes.unwrap_or_default().chunks(stride).take(size(count));
        let vertices = vertices.map_while(|vertex| {
            let numbers: &[[u8; 4]; 3] = vertex.as_chunks().0.first_chunk()?;
            Some(Vec3::from(numbers.map(f32::from_le_bytes)).as_dvec3()).filter(|it| it.is_finite())
        });
        match vertices.map(visit).count() == size(count) {
            true => Ok(()),
            false => Err(broken(file, "its vertices are not finite, or reach past their buffer")),
        }
    }

    fn spend(&mut self, vertices: u64) -> Result<(), Error> {
        self.spent = self.spent.saturating_add(vertices);
        if self.spent <= self.most {
            return Ok(());
        }
        let why = format!("it has more than {} million vertices", self.most / 1_000_000);
        Err(broken(&self.model.file, why).map(|found| found.with_hint("use a simpler model")))
    }

    fn buffer(&mut self, index: Index<Buffer>) -> Result<&[u8], Error> {
        if !self.buffers.contains_key(&index.value()) {
            let bytes = match &self.root.get(index).ok_or_else(|| self.lacks("a buffer"))?.uri {
                Some(uri) => self.fetch(uri)?,
                None => self.chunk.take().ok_or_else(|| self.lacks("a binary chunk"))?,
            };
            self.spare_bytes = self.spare_bytes.saturating_sub(bytes.len());
            self.buffers.insert(index.value(), bytes);
        }
        Ok(&self.buffers[&index.value()])
    }

    fn fetch(&self, uri: &str) -> Result<Vec<u8>, Error> {
        let Model { file, project, .. } = self.model;
        if let Some((_, data)) = uri.strip_prefix("data:").and_then(|it| it.split_once(";base64,"))
        {
            return STANDARD.decode(data).map_err(|_| broken(file, "a buffer is not in base 64"));
        }
        let name = percent_decode_str(uri).decode_utf8_lossy();
        let found = project.find(&folder_of(file), &name).map_err(|miss| {
            let error = broken(file, format!("its buffer {} {}", quoted(uri), miss.phrase()));
            error.map(|found| {
                found.with_hint("put the buffer next to the model, or export a `.glb`")
            })
        });
        read(&found?, self.spare_bytes)
    }

    fn lacks(&self, what: &str) -> Error {
        broken(&self.model.file, format!("it names {what} that it does not have"))
    }
}
