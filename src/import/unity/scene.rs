//! A file's objects, with those of its prefab instances put in and overridden.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::object::{Data, Gap, Link, Object};
use super::project::{self, Project};
use super::yaml::{self, Fault, Node};
use crate::diagnostic::{Code, Diagnostic, Error, quoted};

const PREFAB_INSTANCE: u32 = 1001;
const DEEPEST_NESTING: usize = 64;
/// A few small prefabs that each instance the next many times can stand for billions of objects.
const MOST_OBJECTS: usize = 4_000_000;

// Each key as it is spelled now, and then as it was.
const SOURCE_PREFAB: &[&str] = &["m_SourcePrefab", "m_ParentPrefab"];
const SOURCE_OBJECT: &[&str] = &["m_CorrespondingSourceObject", "m_PrefabParentObject"];
const INSTANCE: &[&str] = &["m_PrefabInstance", "m_PrefabInternal"];

#[derive(Default)]
pub(super) struct Scene {
    pub(super) objects: Vec<Object>,
    /// What each file id stands for. Links go by index, so ids that clash cannot cross them.
    ids: HashMap<i64, Link>,
    /// The likely reason why an id is not among `ids`.
    gap: Gap,
}

/// One file, with its instances not yet put in.
#[derive(Default)]
struct File {
    scene: Scene,
    instances: Vec<Instance>,
    /// For each instance, the id of each stripped document and that of its source object.
    stripped: HashMap<i64, Vec<(i64, i64)>>,
    /// The first component or child that the file lists and does not hold.
    absent: Option<Fault>,
}

struct Instance {
    id: i64,
    line: usize,
    guid: String,
    modification: Node,
}

impl File {
    fn parse(text: &str) -> Result<Self, Fault> {
        let mut file = Self::default();
        let mut written_in_full = HashSet::new();
        let documents = yaml::documents(text)?;
        let present: HashSet<i64> = documents.iter().map(|document| document.id).collect();
        for document in documents {
            if document.class == PREFAB_INSTANCE && !document.is_stripped {
                file.instances.extend(Instance::read(
                    document.id,
                    document.line,
                    document.parse()?,
                )?);
            }
            let Some(blank) = Data::blank(&document) else { continue };
            let fields = document.parse()?;
            let instance = fields.reference_at(INSTANCE)?.id;
            let source = fields.reference_at(SOURCE_OBJECT)?.id;
            if document.is_stripped {
                file.stripped.entry(instance).or_default().push((document.id, source));
                continue;
            }
            file.absent = file.absent.or_else(|| absent(&fields, &present));
            if source != 0 {
                written_in_full.insert(instance);
            }
            if file.scene.ids.insert(document.id, Link::To(file.scene.objects.len())).is_some() {
                let fault = Fault::new(document.line, "an earlier document has the same id");
                return Err(fault.with_hint("a merge may have kept both sides"));
            }
            file.scene.objects.push(Object::read(blank, &fields)?);
        }
        // Unity 5.3 wrote out an instance's objects, overrides and all.
        file.instances.retain(|instance| !written_in_full.contains(&instance.id));
        Ok(file)
    }
}

/// A file that is cut off between two lines still parses, and would lose colliders without a word.
fn absent(fields: &Node, present: &HashSet<i64>) -> Option<Fault> {
    // The key of a component's entry is `component`, or was its class.
    let entries = fields.list("m_Component").flat_map(|entry| &entry.children);
    let mut listed = entries.map(|(_, node)| node).chain(fields.list("m_Children"));
    listed.find_map(|node| {
        let id = Some(node.reference().ok()?.id).filter(|id| *id != 0 && !present.contains(id))?;
        let message = format!("the file lists the object {id}, and does not hold it");
        let hint = "it may be cut off or badly merged, and so lack colliders";
        let found = Diagnostic::new(Code::IncompleteSource, message).with_hint(hint);
        Some(Fault { line: node.line, found })
    })
}

impl Instance {
    /// `None` for the document with which an old prefab file describes itself: it has no source.
    fn read(id: i64, line: usize, fields: Node) -> Result<Option<Self>, Fault> {
        let guid = fields.reference_at(SOURCE_PREFAB)?.guid;
        let modification = fields.children.into_iter().find(|(key, _)| key == "m_Modification");
        let modification = modification.map(|(_, node)| node).unwrap_or_default();
        Ok(guid.map(|guid| Self { id, line, guid, modification }))
    }

    /// What the instance is called, where it says so.
    fn name(&self) -> Option<&str> {
        let names = |change: &&Node| change.get("propertyPath").is_some_and(|p| p.text == "m_Name");
        Some(&self.modification.list("m_Modifications").find(names)?.get("value")?.text)
    }

    /// The objects of `source`, as this instance has them.
    fn overridden(&self, source: &Scene) -> Result<Vec<Object>, Fault> {
        let mut objects = source.objects.clone();
        // Unity keeps overrides of objects that the prefab no longer has.
        let index = |target: &Node| {
            let target = target.reference()?;
            let is_ours = target.guid.is_none_or(|guid| guid == self.guid);
            Ok(source.find(target.id).index().filter(|_| is_ours))
        };
        for change in self.modification.list("m_Modifications") {
            let absent = Node { line: change.line, ..Node::default() };
            let [target, path, value, reference] =
                ["target", "propertyPath", "value", "objectReference"]
                    .map(|key| change.get(key).unwrap_or(&absent));
            if let Some(index) = index(target)? {
                objects[index].data.set(&path.text, value, reference)?;
            }
        }
        for list in ["m_RemovedComponents", "m_RemovedGameObjects"] {
            for target in self.modification.list(list) {
                if let Some(index) = index(target)? {
                    objects[index].removed = true;
                }
            }
        }
        Ok(objects)
    }
}

impl Scene {
    fn find(&self, id: i64) -> Link {
        self.ids.get(&id).copied().unwrap_or(Link::Lost(self.gap))
    }

    fn add(
        &mut self,
        instance: &Instance,
        source: &Scene,
        stripped: &[(i64, i64)],
    ) -> Result<(), Fault> {
        let offset = self.objects.len();
        let parent = Link::at(&instance.modification, "m_TransformParent")?;
        for mut object in instance.overridden(source)? {
            object.relink(|link| link.shifted(offset));
            match &mut object.data {
                Data::Transform(root) if root.father == Link::Null => root.father = parent,
                Data::Collider(collider) => collider.ids.push(instance.id),
                _ => {}
            }
            self.objects.push(object);
        }
        for (id, link) in &source.ids {
            self.ids.entry((instance.id ^ id) & i64::MAX).or_insert(link.shifted(offset));
        }
        for &(id, source_id) in stripped {
            self.ids.insert(id, source.find(source_id).shifted(offset));
        }
        if source.gap != Gap::Dangling {
            self.gap = source.gap;
        }
        Ok(())
    }

    fn resolve_ids(&mut self) {
        let lost = Link::Lost(Gap::Dangling);
        for object in &mut self.objects {
            object.relink(|link| match link {
                Link::Id(id) => self.ids.get(&id).copied().unwrap_or(lost),
                other => other,
            });
        }
    }
}

/// Loads a file and, once each, the prefabs under it.
pub(super) struct Loader<'a> {
    project: &'a mut Project,
    prefabs: HashMap<String, Rc<Scene>>,
    /// The prefabs being loaded, outermost first.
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
    ) -> Result<(Scene, Vec<Diagnostic>), Error> {
        let (prefabs, open, warnings) = Default::default();
        let mut loader = Self { project, prefabs, open, budget: MOST_OBJECTS, warnings };
        Ok((loader.scene(path)?, loader.warnings))
    }

    fn scene(&mut self, path: &Path) -> Result<Scene, Error> {
        let text = project::read(path)?;
        let located = |fault: Fault| fault.located(&text).in_file(path);
        let File { mut scene, instances, stripped, absent } =
            File::parse(&text).map_err(located)?;
        if let Some(absent) = absent {
            self.warnings.extend_from_slice(located(absent).diagnostics());
        }

        let mut sources = Vec::new();
        for instance in &instances {
            let source = self.source(instance, &located)?;
            let size = source.objects.len().max(source.ids.len());
            self.budget = self.budget.checked_sub(size).ok_or_else(|| {
                let message = format!("the prefab instances come to over {MOST_OBJECTS} objects");
                located(Fault::new(instance.line, message))
            })?;
            sources.push(source);
        }
        for (instance, source) in instances.iter().zip(sources) {
            let stripped = stripped.get(&instance.id).map_or(&[][..], Vec::as_slice);
            scene.add(instance, &source, stripped).map_err(located)?;
        }
        scene.resolve_ids();
        Ok(scene)
    }

    /// The prefab of an instance. One that cannot be had is an empty scene.
    fn source(
        &mut self,
        instance: &Instance,
        located: &dyn Fn(Fault) -> Error,
    ) -> Result<Rc<Scene>, Error> {
        if let Some(prefab) = self.prefabs.get(&instance.guid) {
            return Ok(Rc::clone(prefab));
        }
        let at_instance = |found| located(Fault { line: instance.line, found });
        let is_prefab = |path: &Path| path.extension().is_some_and(|end| end == "prefab");
        let scene = match self.project.asset(&instance.guid) {
            Some(asset) if !is_prefab(&asset.path) => {
                if asset.generates_colliders {
                    let model = file_name(&asset.path);
                    let message = format!("the colliders generated for {model} are not read");
                    let found = Diagnostic::new(Code::UnreadPrefab, message);
                    self.warnings.extend_from_slice(at_instance(found).diagnostics());
                }
                Scene { gap: Gap::Model, ..Scene::default() }
            }
            Some(asset) if asset.path.exists() => {
                let refuse = |message| located(Fault::new(instance.line, message));
                self.check_nesting(&asset.path).map_err(refuse)?;
                self.open.push(asset.path.clone());
                let scene = self.scene(&asset.path)?;
                self.open.pop();
                scene
            }
            _ => {
                let found = self.not_found(instance);
                self.warnings.extend_from_slice(at_instance(found).diagnostics());
                Scene { gap: Gap::MissingPrefab, ..Scene::default() }
            }
        };
        Ok(Rc::clone(self.prefabs.entry(instance.guid.clone()).or_insert(Rc::new(scene))))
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
        let name = instance.name().map_or("an instance".to_owned(), quoted);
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
