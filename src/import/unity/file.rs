//! One scene or prefab as it is written, with its instances not yet put in.

use std::collections::{HashMap, HashSet};

use super::object::{Data, Link, Object};
use super::scene::Scene;
use super::yaml::{Document, Fault, Node};
use crate::diagnostic::{Code, Diagnostic};

const PREFAB_INSTANCE: u32 = 1001;

// Each key as it is spelled now, and then as it was.
const SOURCE_PREFAB: &[&str] = &["m_SourcePrefab", "m_ParentPrefab"];
const SOURCE_OBJECT: &[&str] = &["m_CorrespondingSourceObject", "m_PrefabParentObject"];
const INSTANCE: &[&str] = &["m_PrefabInstance", "m_PrefabInternal"];

#[derive(Default)]
pub(super) struct File {
    pub(super) scene: Scene,
    pub(super) instances: Vec<Instance>,
    /// The first component or child that the file lists and does not hold.
    pub(super) absent: Option<Fault>,
}

pub(super) struct Instance {
    pub(super) id: i64,
    pub(super) line: usize,
    /// That of its source.
    pub(super) guid: String,
    pub(super) parent: Link,
    pub(super) stripped: Vec<Stripped>,
    modification: Node,
}

/// A document that lets a file refer to an object of an instance.
pub(super) struct Stripped {
    pub(super) id: i64,
    /// The object's id in the instance's source.
    pub(super) source: i64,
    pub(super) is_transform: bool,
}

/// One overridden property of an object in an instance's source.
pub(super) struct Override<'a> {
    pub(super) target: i64,
    pub(super) path: &'a str,
    pub(super) value: &'a Node,
    pub(super) reference: &'a Node,
}

impl File {
    /// `guid` is the file's own.
    pub(super) fn read(documents: &[Document<'_>], guid: &str) -> Result<Self, Fault> {
        let mut file = Self::default();
        let mut written_in_full = HashSet::new();
        let mut stripped: HashMap<i64, Vec<Stripped>> = HashMap::new();
        let present: HashSet<i64> = documents.iter().map(|document| document.id).collect();
        for document in documents {
            if document.class == PREFAB_INSTANCE && !document.is_stripped {
                file.instances.extend(Instance::read(document)?);
            }
            let Some(blank) = Data::blank(document.class) else { continue };
            let fields = document.parse()?;
            let instance = fields.reference_at(INSTANCE)?.id;
            let source = fields.reference_at(SOURCE_OBJECT)?.id;
            if document.is_stripped {
                let is_transform = matches!(blank, Data::Transform(_));
                let found = Stripped { id: document.id, source, is_transform };
                stripped.entry(instance).or_default().push(found);
                continue;
            }
            file.absent = file.absent.or_else(|| absent(&fields, &present));
            if source != 0 {
                written_in_full.insert(instance);
            }
            if file.scene.ids.contains_key(&document.id) {
                let fault = Fault::new(document.line, "an earlier document has the same id");
                return Err(fault.with_hint("a merge may have kept both sides"));
            }
            let link = file.scene.push(Object::read(document.id, blank, &fields, guid)?);
            file.scene.ids.insert(document.id, link);
        }
        // Unity 5.3 wrote out an instance's objects, overrides and all.
        file.instances.retain(|instance| !written_in_full.contains(&instance.id));
        for instance in &mut file.instances {
            instance.stripped = stripped.remove(&instance.id).unwrap_or_default();
        }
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
    fn read(document: &Document<'_>) -> Result<Option<Self>, Fault> {
        let fields = document.parse()?;
        let Some(guid) = fields.reference_at(SOURCE_PREFAB)?.guid else { return Ok(None) };
        let modification = fields.children.into_iter().find(|(key, _)| key == "m_Modification");
        let mut modification = modification.map(|(_, node)| node).unwrap_or_default();
        let lists = modification.children.iter_mut().filter(|(key, _)| key == "m_Modifications");
        for (_, change) in lists.flat_map(|(_, list)| &mut list.children) {
            change.fill_in(&["target", "propertyPath", "value", "objectReference"]);
        }
        let parent = Link::at(&modification, "m_TransformParent")?;
        let (id, line) = (document.id, document.line);
        Ok(Some(Self { id, line, guid, parent, stripped: Vec::new(), modification }))
    }

    pub(super) fn overrides(&self) -> impl Iterator<Item = Result<Override<'_>, Fault>> {
        self.modification.list("m_Modifications").filter_map(|change| {
            let (path, value) = (&change.get("propertyPath")?.text, change.get("value")?);
            let reference = change.get("objectReference")?;
            let target = self.target(change.get("target")?)?;
            Some(target.map(|target| Override { target, path, value, reference }))
        })
    }

    /// The ids of the components and GameObjects that it takes out.
    pub(super) fn removals(&self) -> impl Iterator<Item = Result<i64, Fault>> {
        let lists = ["m_RemovedComponents", "m_RemovedGameObjects"].into_iter();
        lists.flat_map(|key| self.modification.list(key)).filter_map(|node| self.target(node))
    }

    /// `None` for an object of another source, which Unity keeps after a prefab is exchanged.
    fn target(&self, node: &Node) -> Option<Result<i64, Fault>> {
        let is_ours = node.get("guid").is_none_or(|guid| guid.text == self.guid);
        is_ours.then(|| Ok(node.reference()?.id))
    }

    /// Each name that it gives, with the id of the GameObject.
    pub(super) fn names(&self) -> impl Iterator<Item = (i64, &str)> {
        let names = self.overrides().flatten().filter(|change| change.path == "m_Name");
        names.map(|change| (change.target, change.value.text.as_str()))
    }
}
