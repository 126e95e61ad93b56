//! Reads a file and, once each, the prefabs under it. Nothing is put together before all of it is
//! known to be within the limits.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::file::SceneFile;
use super::instance::Instance;
use super::meshes::Meshes;
use super::model::UnreadSource;
use super::object::WhyMissing;
use super::project::{self, Asset, Project};
use super::scene::Scene;
use super::yaml::{self, LineFault};
use crate::diagnostic::{Code, Diagnostic, Error, quoted};

const DEEPEST_NESTING: usize = 64;
/// A few small prefabs that each instance the next twice can stand for billions of objects.
const MOST_OBJECTS: usize = 4_000_000;

/// A file that has been read.
struct LoadedFile {
    path: PathBuf,
    guid: String,
    text: String,
    file: SceneFile,
    /// How many objects it has at most, once its instances are put in.
    size: usize,
}

enum InstanceSource {
    /// An index into the files.
    Prefab(usize),
    UnreadSource(UnreadSource),
}

pub(super) struct Loader<'a> {
    project: &'a mut Project,
    meshes: &'a mut Meshes,
    /// Each after those that it instances.
    files: Vec<LoadedFile>,
    /// By guid.
    sources: HashMap<String, InstanceSource>,
    /// The prefabs being read, outermost first.
    open: Vec<PathBuf>,
    /// How many more objects may be copied.
    budget: usize,
    warnings: Vec<Diagnostic>,
}

impl<'a> Loader<'a> {
    /// The scene, and a warning for each part of it that could not be read.
    pub(super) fn load(
        path: &Path,
        project: &'a mut Project,
        meshes: &'a mut Meshes,
    ) -> Result<(Scene, Vec<Diagnostic>), Error> {
        let (files, sources, open, warnings) = Default::default();
        let mut loader =
            Self { project, meshes, files, sources, open, budget: MOST_OBJECTS, warnings };
        loader.read(path, "", project::read(path)?)?;

        let mut scenes: Vec<Scene> = Vec::new();
        for LoadedFile { path, guid, text, file, size } in loader.files {
            let SceneFile { mut scene, instances, .. } = file;
            scene.objects.reserve_exact(size - scene.objects.len());
            for instance in &instances {
                let source = match &loader.sources[&instance.guid] {
                    InstanceSource::Prefab(index) => &scenes[*index],
                    InstanceSource::UnreadSource(unread) => &unread.stand_in(instance),
                };
                scene.add(instance, source, &guid).map_err(|it| it.located(&text, &path))?;
            }
            scene.resolve_ids();
            scenes.push(scene);
        }
        Ok((scenes.pop().unwrap_or_default(), loader.warnings))
    }

    /// Makes a part of a file, after making one of each prefab under it.
    fn read(&mut self, path: &Path, guid: &str, text: String) -> Result<(), Error> {
        let located = |fault: LineFault| fault.located(&text, path);
        let documents = yaml::documents(&text).map_err(located)?;
        let mut file = SceneFile::read(&documents, guid).map_err(located)?;
        self.meshes.keep(guid, &documents);

        let mut warnings: Vec<LineFault> = file.absent.take().into_iter().collect();
        let mut size = file.scene.objects.len();
        for instance in &file.instances {
            let refuse = |message| located(LineFault::new(instance.line, message));
            if !self.sources.contains_key(&instance.guid) {
                let (source, warning) = self.source(instance, &refuse)?;
                warnings.extend(warning.map(|found| LineFault { line: instance.line, found }));
                self.sources.insert(instance.guid.clone(), source);
            }
            // A node that is not read takes a GameObject and a transform.
            let copied = 2 * instance.stripped.len()
                + match self.sources[&instance.guid] {
                    InstanceSource::Prefab(index) => self.files[index].size,
                    InstanceSource::UnreadSource(_) => 2,
                };
            size += copied;
            self.budget = self.budget.checked_sub(copied).ok_or_else(|| {
                refuse(format!("the prefab instances come to over {MOST_OBJECTS} objects"))
            })?;
        }
        self.warnings.extend(LineFault::all_located(warnings, &text, path));
        self.files.push(LoadedFile {
            path: path.to_owned(),
            guid: guid.to_owned(),
            text,
            file,
            size,
        });
        Ok(())
    }

    /// The source of an instance, and a warning if it may have colliders that are not read.
    fn source(
        &mut self,
        instance: &Instance,
        refuse: &dyn Fn(String) -> Error,
    ) -> Result<(InstanceSource, Option<Diagnostic>), Error> {
        let is_there = |asset: &Asset| !asset.is(&["prefab"]) || asset.path.is_file();
        let Some(asset) = self.project.asset(&instance.guid).filter(is_there) else {
            let unread = UnreadSource {
                missing: WhyMissing::NotFound,
                name: instance.guid.clone(),
                root: None,
            };
            return Ok((InstanceSource::UnreadSource(unread), Some(self.not_found(instance))));
        };
        let name = asset.path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let unread = |missing| {
            InstanceSource::UnreadSource(UnreadSource { missing, name, root: asset.model_root })
        };
        if !asset.is(&["prefab"]) {
            let message =
                format!("the colliders generated for {} are not read", file_name(&asset.path));
            let warning = Diagnostic::new(Code::UnreadPrefab, message);
            return Ok((unread(WhyMissing::Model), asset.generates_colliders.then_some(warning)));
        }
        let text = project::read(&asset.path)?;
        if let Err(LineFault { found, .. }) = yaml::check_start(&text) {
            let prefab = file_name(&asset.path);
            let message = format!("the colliders of {prefab} are left out: {}", found.message());
            let warning = Diagnostic::new(Code::UnreadPrefab, message);
            let warning = found.hint().into_iter().fold(warning, Diagnostic::with_hint);
            return Ok((unread(WhyMissing::NotText), Some(warning)));
        }
        self.check_nesting(&asset.path).map_err(refuse)?;
        self.open.push(asset.path.clone());
        self.read(&asset.path, &instance.guid, text)?;
        self.open.pop();
        Ok((InstanceSource::Prefab(self.files.len() - 1), None))
    }

    fn check_nesting(&self, prefab: &Path) -> Result<(), String> {
        if let Some(start) = self.open.iter().position(|open| open == prefab) {
            let chain = self.open[start..].iter().map(PathBuf::as_path).chain([prefab]);
            let chain: Vec<String> = chain.map(file_name).collect();
            return Err(format!("a prefab contains itself: {}", chain.join(" holds ")));
        }
        if self.open.len() == DEEPEST_NESTING {
            return Err(format!("prefabs nest more than {DEEPEST_NESTING} deep"));
        }
        Ok(())
    }

    fn not_found(&self, instance: &Instance) -> Diagnostic {
        let name = instance.names().next().map_or("an instance".to_owned(), |(_, it)| quoted(it));
        let guid = quoted(&instance.guid);
        let message = format!("the source of {name}, with the guid {guid}, was not found");
        let root = quoted(&self.project.root.to_string_lossy());
        let hint = format!("its colliders are left out; it was sought under {root} (`--project`)");
        Diagnostic::new(Code::UnreadPrefab, message).with_hint(hint)
    }
}

fn file_name(path: &Path) -> String {
    quoted(&path.file_name().unwrap_or_default().to_string_lossy())
}
