//! Finds the model that a record names, and holds the map against it.
//!
//! A record names the engine's own file, such as `models/harbor.dh-model`. The model is the `.glb` or
//! `.gltf` of that name. It is looked for from the map's folder, then from the project's, and then
//! from the settings' `models`, where the file's name alone will do too.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use foldhash::HashMap;

use super::project::{Miss, ProjectRoot, folder_of};
use super::{EXTENSIONS, Model, is_model_extension};
use crate::collider::{COLLIDER, Field, OwnerKind, ShapeKind, TYPE, Word, fit};
use crate::diagnostic::{Code, Diagnostic, Error, Severity, locate, quoted};
use crate::edit::{Address, Edit};
use crate::file::{Settings, from_here};
use crate::map::{Map, Record};
use crate::value::Node;

/// A suggestion is the dear part of a finding.
const MOST_SUGGESTIONS: usize = 100;

type ModelOrFault = Result<Arc<Model>, Diagnostic>;

/// The models of one map. Only files under its project are read, and no URL is followed.
///
/// ```
/// use dhmap::{MapFile, Models, Settings, ShapeKind};
///
/// let path = "examples/tavern.dh-map";
/// let (mut file, models) = (MapFile::open(path)?, Models::new(path, &Settings::find(path)?));
/// assert_eq!(models.check(file.map()), []);
/// let edit = models.fit(file.map(), ("furniture", "Bar/Barrel"), ShapeKind::Capsule)?;
/// file.map_mut().apply([edit])?;
/// # Ok::<(), dhmap::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Models {
    project: ProjectRoot,
    beside: PathBuf,
    folder: Option<PathBuf>,
    opened: Arc<Mutex<HashMap<PathBuf, ModelOrFault>>>,
}

impl Models {
    /// For the map at this path.
    pub fn new(map: impl AsRef<Path>, settings: &Settings) -> Self {
        let (project, beside) =
            (ProjectRoot::around(map.as_ref(), settings), folder_of(map.as_ref()));
        Self { project, beside, folder: settings.models(), opened: Arc::default() }
    }

    /// As [`new`](Self::new), but a model that either has opened is not opened again.
    #[must_use]
    pub fn for_another(&self, map: impl AsRef<Path>, settings: &Settings) -> Self {
        Self { opened: self.opened.clone(), ..Self::new(map, settings) }
    }

    /// Each override and `mesh` shape that names no part, and once each model that is missing or broken.
    #[must_use]
    pub fn check(&self, map: &Map) -> Vec<Diagnostic> {
        let (mut found, mut by_name) = (Vec::new(), HashMap::default());
        for record in map.records() {
            let Some(name) = record.node.get_str(&map.layout().model_key) else { continue };
            let model = by_name
                .entry(name)
                .or_insert_with(|| self.of(record).map_err(|why| found.push(why)).ok());
            let Some(model) = model else { continue };
            for (path, entry) in record.overrides() {
                let address = entry.get(map.layout().part_key_in(entry));
                for node in address.into_iter().chain(mesh_nodes(map, entry)) {
                    let Some(name) = node.as_str() else { continue };
                    if !model.by_path.contains_key(&*name) {
                        let unknown = model.unknown_part(&name, found.len() < MOST_SUGGESTIONS);
                        found.push(
                            unknown
                                .at(node.span())
                                .of_owner(record.label().as_deref(), Some(&path)),
                        );
                    }
                }
            }
        }
        if !found.is_empty() {
            locate(&mut found, &map.document().buffer().text());
        }
        found
    }

    /// All that `dhmap check` reports: the map's own findings and these, as the settings weigh them.
    #[cfg(feature = "cli")]
    pub(crate) fn check_all(&self, map: &Map, settings: &Settings) -> Vec<Diagnostic> {
        let mut found = map.check();
        found.extend(self.check(map));
        found.sort_by_key(|it| it.location().map(|place| (place.line(), place.column())));
        settings.weigh(found)
    }

    /// The warning for an edit that would give a part its first override, where the model has no such
    /// part. A model that cannot be read has no say.
    #[cfg(feature = "cli")]
    pub(crate) fn check_new_part(&self, map: &Map, address: &Address) -> Option<Diagnostic> {
        // The error for an unknown record is dear, and is the writer's to give.
        map.records_called(address.record()).next()?;
        let owner = map.find_owner(address).ok().filter(|owner| owner.holder.is_none())?;
        let (path, model) = (address.part()?, self.of(owner.record).ok()?);
        let unknown =
            (!model.by_path.contains_key(path)).then(|| model.unknown_part(path, true))?;
        Some(owner.blamed(unknown.at(owner.span())))
    }

    /// The edit that gives an owner one shape around its part of the model, or around all of it.
    ///
    /// # Errors
    /// If the owner, its model or the part is not found, or the part has no such shape around it.
    pub fn fit(
        &self,
        map: &Map,
        owner: impl Into<Address>,
        kind: ShapeKind,
    ) -> Result<Edit, Error> {
        self.fitted(map, &owner.into(), kind).map_err(|error| map.document().placed(error))
    }

    fn fitted(&self, map: &Map, address: &Address, kind: ShapeKind) -> Result<Edit, Error> {
        let record = map.find_record(address.record())?;
        // An object that is no instance has its collider itself, whichever part that is to enclose.
        let own = Address::from(address.record());
        let owner = if record.is_instance() { address } else { &own };
        let (is_part, span) =
            map.find_owner(owner).map(|it| (it.kind == OwnerKind::Part, it.span()))?;
        let refusal = |found: Diagnostic| {
            found
                .with_severity(Severity::Error)
                .or_at(span.clone())
                .of_owner(record.label().as_deref(), address.part())
        };
        let model = self.of(record).map_err(refusal)?;
        let part = address.part().map(|path| match model.by_path.get(path) {
            Some((index, true)) => Ok(*index),
            Some(_) => {
                let message = format!("several parts of the model have the path {}", quoted(path));
                Err(Diagnostic::new(Code::AmbiguousOwner, message).with_hint("rename one of them"))
            }
            None => Err(model.unknown_part(path, true)),
        });
        let points = model.points(part.transpose().map_err(refusal)?, is_part);
        let points = points.map_err(|error| error.map(|it| refusal(in_map(it))))?;
        Ok(Edit::add(owner).with_shapes([fit::around(&points, kind).map_err(refusal)?]))
    }

    /// A record's model. What is wrong is placed in the map.
    pub(crate) fn of(&self, record: Record<'_>) -> Result<Arc<Model>, Diagnostic> {
        let key = &record.layout.model_key;
        let Some((node, name)) = record.node.get(key).and_then(|it| Some((it, it.as_str()?)))
        else {
            let message = format!("the record has no {}", quoted(key));
            let hint = "give it one, or set the layout's `modelKey`";
            return Err(Diagnostic::new(Code::ModelNotFound, message).with_hint(hint));
        };
        let placed = |it: Diagnostic| it.at(node.span()).of_owner(record.label().as_deref(), None);
        let file = self.find(&name).map_err(|miss| {
            let message = format!("the model {} {}", quoted(&name), miss.phrase());
            let hint = "its parts are not checked: put its `.glb` or `.gltf` in the project, and \
                        name the folder as `models` in `.dhmap.jsonc`";
            placed(Diagnostic::new(Code::ModelNotFound, message).with_hint(hint))
        })?;
        let mut opened = self.opened.lock().unwrap_or_else(PoisonError::into_inner);
        let read =
            |file: &PathBuf| Model::read(&from_here(file), self.project.clone()).map(Arc::new);
        let first = |error: Error| in_map(error.diagnostics()[0].clone());
        opened
            .entry(file)
            .or_insert_with_key(|file| read(file).map_err(first))
            .clone()
            .map_err(placed)
    }

    fn find(&self, name: &str) -> Result<PathBuf, Miss> {
        let (folders, file) = name.split_at(name.rfind(['/', '\\']).map_or(0, |slash| slash + 1));
        let (stem, own) = file.rsplit_once('.').unwrap_or((file, ""));
        let own = Some(own).filter(|own| is_model_extension(own));
        let extensions = own.map_or(EXTENSIONS.to_vec(), |own| vec![own]);
        let starts = [&self.beside, &self.project.0].into_iter().chain(&self.folder);
        let flat = self.folder.iter().filter(|_| !name.contains(':')).map(|start| (start, ""));
        let mut worst = Miss::Absent;
        for (start, folders) in starts.map(|start| (start, folders)).chain(flat) {
            for extension in &extensions {
                match self.project.find(start, &format!("{folders}{stem}.{extension}")) {
                    Ok(file) => return Ok(file),
                    Err(miss) => worst = worst.max(miss),
                }
            }
        }
        Err(worst)
    }
}

/// A finding in a model's file, for a report on the map that names it.
fn in_map(found: Diagnostic) -> Diagnostic {
    let file = found.file().unwrap_or(Path::new("")).to_string_lossy().into_owned();
    found.elsewhere(&quoted(&file)).in_no_file()
}

/// The `node` of each `mesh` shape of an override.
fn mesh_nodes<'a>(map: &'a Map, entry: Node<'a>) -> impl Iterator<Item = Node<'a>> {
    let components = entry.get(&map.layout().components_key).into_iter().flat_map(Node::elements);
    let colliders = components.filter(|it| it.get_str(TYPE).is_some_and(|it| it == COLLIDER));
    let shapes = colliders.filter_map(|it| it.get(Field::Shapes.word())).flat_map(Node::elements);
    let is_mesh =
        |shape: &Node<'_>| shape.get("type").is_some_and(|it| it.is_str(ShapeKind::Mesh.word()));
    shapes.filter(is_mesh).filter_map(|shape| shape.get("node"))
}
