//! The meshes that scenes, prefabs and text assets hold. Each is decoded when it is first needed.

use std::collections::HashMap;

use super::buffers;
use super::project::{self, Project};
use super::yaml::{self, Reference, YamlDocument};
use crate::import::mesh::Mesh;

const MESH: u32 = 43;

#[derive(Default)]
pub(super) struct Meshes {
    /// By guid, a file's meshes by id, or why it has none. The imported file's guid is empty.
    files: HashMap<String, Result<HashMap<i64, MeshAsset>, &'static str>>,
}

struct MeshAsset {
    document: YamlDocument<'static>,
    decoded: Option<Result<Mesh, String>>,
}

impl Meshes {
    /// Takes the meshes of a file that is being read anyway.
    pub(super) fn keep(&mut self, guid: &str, documents: &[YamlDocument<'_>]) {
        self.files.insert(guid.to_owned(), Ok(among(documents)));
    }

    /// The mesh, or why a collider with it is skipped.
    pub(super) fn get(
        &mut self,
        reference: &Reference,
        project: &mut Project,
    ) -> Result<&mut Mesh, &str> {
        let guid = reference.guid.clone().unwrap_or_default();
        let file = self.files.entry(guid).or_insert_with_key(|guid| read(guid, project));
        let stored = file.as_mut().map_err(|why| *why)?.get_mut(&reference.id);
        let MeshAsset { document, decoded } =
            stored.ok_or("its mesh is not in the file it names")?;
        decoded.get_or_insert_with(|| buffers::decode(document)).as_mut().map_err(|why| &**why)
    }
}

fn read(guid: &str, project: &mut Project) -> Result<HashMap<i64, MeshAsset>, &'static str> {
    const NOT_FOUND: &str = "its mesh is in an asset that was not found";
    let asset = project.asset(guid).ok_or(NOT_FOUND)?;
    if !asset.is(&["asset", "mesh", "prefab", "unity"]) {
        return Err("its mesh is in a model file, which is not read");
    }
    if !asset.path.is_file() {
        return Err(NOT_FOUND);
    }
    let text = project::read(&asset.path).map_err(|_| "its mesh's asset cannot be read")?;
    yaml::check_start(&text).map_err(|_| "its mesh is in an asset that is not text")?;
    Ok(among(&yaml::documents(&text).map_err(|_| "its mesh's asset is damaged")?))
}

fn among(documents: &[YamlDocument<'_>]) -> HashMap<i64, MeshAsset> {
    let meshes = documents.iter().filter(|document| document.class == MESH);
    meshes.map(|it| (it.id, MeshAsset { document: it.detached(), decoded: None })).collect()
}
