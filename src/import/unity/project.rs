//! Finds a project's assets by guid. This is the only part of the importers that reads files.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::{model, yaml};
use crate::diagnostic::{Code, Diagnostic, Error, listed, quoted};
use crate::file::TextFile;

const PHYSIC_MATERIAL: u32 = 134;

pub(super) struct Project {
    pub(super) root: PathBuf,
    /// Filled when the first guid is asked for.
    assets: Option<HashMap<String, Vec<Asset>>>,
    /// One for each guid that was asked for and that several assets have.
    pub(super) warnings: Vec<Diagnostic>,
    material_names: HashMap<String, String>,
}

#[derive(Clone)]
pub(super) struct Asset {
    pub(super) path: PathBuf,
    /// It is a model with Generate Colliders switched on.
    pub(super) generates_colliders: bool,
    /// The id of the root transform of an older model.
    pub(super) model_root: Option<i64>,
}

impl Asset {
    pub(super) fn is(&self, extensions: &[&str]) -> bool {
        let own = self.path.extension().unwrap_or_default();
        extensions.iter().any(|extension| own.eq_ignore_ascii_case(extension))
    }

    fn meta(&self) -> PathBuf {
        let mut name = self.path.clone().into_os_string();
        name.push(".meta");
        name.into()
    }
}

impl Project {
    pub(super) fn new(source: &Path, root: Option<&Path>) -> Result<Self, Error> {
        let root = match root {
            Some(root) => {
                fs::read_dir(root).map_err(|cause| Error::io("list", root, cause))?;
                root.to_owned()
            }
            None => default_root(source),
        };
        Ok(Self { root, assets: None, warnings: Vec::new(), material_names: HashMap::new() })
    }

    /// Of several with one guid, the first by path that has more than its `.meta` file.
    pub(super) fn asset(&mut self, guid: &str) -> Option<Asset> {
        let found = self.assets.get_or_insert_with(|| assets(&self.root)).get_mut(guid)?;
        let chosen = found.iter().find(|asset| asset.path.exists()).or(found.first())?.clone();
        let meta = chosen.meta();
        // A link to a folder shows the same file twice.
        found.retain(|other| !same_file::is_same_file(other.meta(), &meta).unwrap_or(true));
        if !found.is_empty() {
            let shown = |meta: PathBuf| {
                meta.strip_prefix(&self.root).unwrap_or(&meta).to_string_lossy().into_owned()
            };
            let others = listed(found.iter().map(Asset::meta).map(shown));
            let (guid, used) = (quoted(guid), quoted(&shown(meta.clone())));
            let message = format!("the guid {guid} of {used} is also that of {others}");
            let hint = "the first is read, and Unity may choose another: delete a copy's `.meta`";
            let warning = Diagnostic::new(Code::DuplicateGuid, message).with_hint(hint);
            self.warnings.push(warning.in_file(&meta));
        }
        *found = vec![chosen.clone()];
        Some(chosen)
    }

    /// The name of a physic material, or nothing if it is not found.
    pub(super) fn material_name(&mut self, guid: &str) -> String {
        if !self.material_names.contains_key(guid) {
            let name = self.asset(guid).and_then(|asset| material_name(&asset.path));
            self.material_names.insert(guid.to_owned(), name.unwrap_or_default());
        }
        self.material_names[guid].clone()
    }
}

/// A name in an old encoding is no reason to refuse a scene.
pub(super) fn read(path: &Path) -> Result<String, Error> {
    let bytes = TextFile::read_bytes(path)?;
    let text = match bytes[..] {
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => TextFile::decode(path, bytes)?.into_text(),
        _ => String::from_utf8(bytes)
            .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned()),
    };
    // Documents and guids are found by `lines`, which knows no lone CR.
    Ok(if text.contains('\n') { text } else { text.replace('\r', "\n") })
}

fn default_root(source: &Path) -> PathBuf {
    let assets_above = |path: &Path| {
        path.ancestors().skip(1).find(|folder| folder.ends_with("Assets")).map(Path::to_owned)
    };
    // The path as it was given makes for shorter messages, but `..` in it can mislead.
    let given = Some(source).filter(|source| !source.iter().any(|part| part == ".."));
    let folder = source.parent().filter(|folder| !folder.as_os_str().is_empty());
    (given.and_then(assets_above))
        .or_else(|| assets_above(&source.canonicalize().ok()?))
        .unwrap_or_else(|| folder.unwrap_or(Path::new(".")).to_owned())
}

/// Every asset by guid, in the order of their paths.
fn assets(root: &Path) -> HashMap<String, Vec<Asset>> {
    let mut walk = ignore::WalkBuilder::new(root);
    // Unity follows links, and passes over hidden files and names that end in `~`.
    walk.standard_filters(false).hidden(true).follow_links(true).sort_by_file_name(Ord::cmp);
    walk.filter_entry(|entry| !entry.file_name().as_encoded_bytes().ends_with(b"~"));
    let mut assets: HashMap<String, Vec<Asset>> = HashMap::new();
    for entry in walk.build().flatten() {
        if entry.path().extension().is_some_and(|extension| extension == "meta")
            && entry.path().is_file()
            && let Ok(meta) = read(entry.path())
            && let Some(guid) = meta.lines().find_map(|line| line.strip_prefix("guid:"))
        {
            assets.entry(guid.trim().to_owned()).or_default().push(Asset {
                path: entry.path().with_extension(""),
                generates_colliders: meta.lines().any(|line| line.trim() == "addColliders: 1"),
                model_root: model::root_in(&meta),
            });
        }
    }
    assets
}

/// `m_Name`, or for a file that cannot be read its own name, which Unity keeps the same.
fn material_name(path: &Path) -> Option<String> {
    let stated = || {
        let text = path.is_file().then(|| read(path))?.ok()?;
        let documents = yaml::documents(&text).ok()?;
        let material = documents.iter().find(|document| document.class == PHYSIC_MATERIAL)?;
        Some(material.parse().ok()?.get("m_Name")?.text.clone())
    };
    stated().or_else(|| Some(path.file_stem()?.to_string_lossy().into_owned()))
}
