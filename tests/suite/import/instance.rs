//! Writes prefab instances.

use super::scene::{document, guid};

#[derive(Default)]
pub(super) struct Instance<'a> {
    pub(super) id: i64,
    pub(super) source: u32,
    pub(super) parent: i64,
    /// The target, the property's path and its value.
    pub(super) changes: &'a [(i64, &'a str, &'a str)],
    /// The list, and what is in it.
    pub(super) removed: &'a [(&'a str, i64)],
}

impl Instance<'_> {
    pub(super) fn target(&self, id: i64) -> String {
        format!("{{fileID: {id}, guid: {},\n        type: 3}}", guid(self.source))
    }

    pub(super) fn text(&self) -> String {
        let mut fields =
            format!("m_Modification:;   m_TransformParent: {{fileID: {}}}", self.parent);
        fields += ";   m_Modifications:";
        for &(id, path, value) in self.changes {
            let (value, reference) =
                if value.starts_with('{') { ("", value) } else { (value, "{fileID: 0}") };
            fields += &format!(
                ";   - target: {};     propertyPath: {path};     value: {value};     objectReference: {reference}",
                self.target(id)
            );
        }
        for &(list, id) in self.removed {
            fields += &format!(";   {list}:;   - {}", self.target(id));
        }
        document(1001, self.id, &format!("{fields}; m_SourcePrefab: {}", self.target(100_100_000)))
    }

    /// The document that lets this file refer to the source's object `source` as `id`.
    pub(super) fn stripped(&self, class: u32, id: i64, source: i64) -> String {
        let fields = format!(
            "m_CorrespondingSourceObject: {}; m_PrefabInstance: {{fileID: {}}}",
            self.target(source),
            self.id
        );
        document(class, format!("{id} stripped"), &fields)
    }
}
