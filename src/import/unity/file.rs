//! One scene or prefab as it is written, with its instances not yet put in.

use std::collections::{HashMap, HashSet};

use super::instance::{Instance, Stripped};
use super::object::{Data, Object};
use super::scene::Scene;
use super::yaml::{LineFault, Yaml, YamlDocument};
use crate::diagnostic::{Code, Diagnostic};

const PREFAB_INSTANCE: u32 = 1001;

// Each key as it is spelled now, and then as it was.
const SOURCE_OBJECT: &[&str] = &["m_CorrespondingSourceObject", "m_PrefabParentObject"];
const INSTANCE: &[&str] = &["m_PrefabInstance", "m_PrefabInternal"];

#[derive(Default)]
pub(super) struct SceneFile {
    pub(super) scene: Scene,
    pub(super) instances: Vec<Instance>,
    /// The first component or child that the file lists and does not hold.
    pub(super) absent: Option<LineFault>,
}

impl SceneFile {
    /// `guid` is the file's own.
    pub(super) fn read(documents: &[YamlDocument<'_>], guid: &str) -> Result<Self, LineFault> {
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
                let fault = LineFault::new(document.line, "an earlier document has the same id");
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
fn absent(fields: &Yaml, present: &HashSet<i64>) -> Option<LineFault> {
    // The key of a component's entry is `component`, or was its class.
    let entries = fields.list("m_Component").flat_map(|entry| &entry.children);
    let mut listed = entries.map(|(_, node)| node).chain(fields.list("m_Children"));
    listed.find_map(|node| {
        let id = Some(node.reference().ok()?.id).filter(|id| *id != 0 && !present.contains(id))?;
        let message = format!("the file lists the object {id}, and does not hold it");
        let hint = "it may be cut off or badly merged, and so lack colliders";
        let found = Diagnostic::new(Code::IncompleteSource, message).with_hint(hint);
        Some(LineFault { line: node.line, found })
    })
}
