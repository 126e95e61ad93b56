//! An instance of a prefab or a model, and what it changes in its source.

use super::object::Link;
use super::yaml::{LineFault, Yaml, YamlDocument};

/// The key as it is spelled now, and then as it was.
const SOURCE_PREFAB: &[&str] = &["m_SourcePrefab", "m_ParentPrefab"];

pub(super) struct Instance {
    pub(super) id: i64,
    pub(super) line: usize,
    /// That of its source.
    pub(super) guid: String,
    pub(super) parent: Link,
    pub(super) stripped: Vec<Stripped>,
    modification: Yaml,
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
    pub(super) value: &'a Yaml,
    pub(super) reference: &'a Yaml,
}

impl Instance {
    /// `None` for the document with which an old prefab file describes itself: it has no source.
    pub(super) fn read(document: &YamlDocument<'_>) -> Result<Option<Self>, LineFault> {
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

    pub(super) fn overrides(&self) -> impl Iterator<Item = Result<Override<'_>, LineFault>> {
        self.modification.list("m_Modifications").filter_map(|change| {
            let (path, value) = (&change.get("propertyPath")?.text, change.get("value")?);
            let reference = change.get("objectReference")?;
            let target = self.target(change.get("target")?)?;
            Some(target.map(|target| Override { target, path, value, reference }))
        })
    }

    /// The ids of the components and GameObjects that it takes out.
    pub(super) fn removals(&self) -> impl Iterator<Item = Result<i64, LineFault>> {
        let lists = ["m_RemovedComponents", "m_RemovedGameObjects"].into_iter();
        lists.flat_map(|key| self.modification.list(key)).filter_map(|node| self.target(node))
    }

    /// `None` for an object of another source, which Unity keeps after a prefab is exchanged.
    fn target(&self, node: &Yaml) -> Option<Result<i64, LineFault>> {
        let is_ours = node.get("guid").is_none_or(|guid| guid.text == self.guid);
        is_ours.then(|| Ok(node.reference()?.id))
    }

    /// Each name that it gives, with the id of the GameObject.
    pub(super) fn names(&self) -> impl Iterator<Item = (i64, &str)> {
        let names = self.overrides().flatten().filter(|change| change.path == "m_Name");
        names.map(|change| (change.target, change.value.text.as_str()))
    }
}
