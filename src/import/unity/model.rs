//! Stands in for a prefab or a model that an instance comes from, and that cannot be read.
//!
//! The instance can still be placed, since it always overrides the position and rotation of its root.

use std::collections::BTreeMap;

use super::instance::Instance;
use super::object::{Link, Transform, WhyMissing};
use super::scene::Scene;

/// The ids of the root of every model that Unity 2019 or later imported.
const ROOT_TRANSFORM: i64 = -8_679_921_383_154_817_045;
const ROOT_GAME_OBJECT: i64 = 919_132_149_155_446_097;
/// Before that, each class's objects were counted from its number times this.
const OLD_STRIDE: i64 = 100_000;

/// A source that is not read.
pub(super) struct UnreadSource {
    pub(super) missing: WhyMissing,
    /// That of its file, or else its guid.
    pub(super) name: String,
    /// The id of the root's transform, where the `.meta` file gives it.
    pub(super) root: Option<i64>,
}

impl UnreadSource {
    /// A scene of the root alone.
    pub(super) fn stand_in(&self, instance: &Instance) -> Scene {
        let transform = self.root_transform(instance);
        let paired = transform.and_then(game_object_of);
        // Where the file is not there, only the newer id shows that it is a model. A prefab's root
        // may have a body that moves it.
        let is_model = self.missing == WhyMissing::Model || transform == Some(ROOT_TRANSFORM);
        let (missing, is_placed) = (self.missing, is_model && transform.is_some());
        let place = if is_placed { Transform::assumed() } else { Transform::lost(missing) };

        let mut scene = Scene { missing, ..Scene::default() };
        let links = scene.push_node(&self.name, Link::Null, place);
        // The first name may be that of any node, so it is only for a root that places nothing.
        let named = || instance.names().map(|(id, _)| id);
        let is_paired = is_placed || named().any(|id| Some(id) == paired);
        let ids =
            [if is_paired { paired } else { named().next() }, transform].into_iter().zip(links);
        scene.ids.extend(ids.filter_map(|(id, link)| Some((id?, link))));
        scene
    }

    fn root_transform(&self, instance: &Instance) -> Option<i64> {
        // For each transform that is moved, whether it has a root order, and how many numbers.
        let mut moved: BTreeMap<i64, (bool, usize)> = BTreeMap::new();
        for change in instance.overrides().flatten() {
            match change.path.split('.').next() {
                Some("m_LocalPosition" | "m_LocalRotation") => {
                    moved.entry(change.target).or_default().1 += 1;
                }
                Some("m_RootOrder") => moved.entry(change.target).or_default().0 = true,
                _ => {}
            }
        }
        if moved.contains_key(&ROOT_TRANSFORM) {
            return Some(ROOT_TRANSFORM);
        }
        if self.root.is_some() {
            return self.root.filter(|root| moved.contains_key(root));
        }
        // Another node may be overridden just as fully, and then the root is not known.
        moved.retain(|&id, (_, numbers)| *numbers >= 7 && game_object_of(id).is_some());
        if moved.len() > 1 {
            moved.retain(|_, (has_order, _)| *has_order);
        }
        moved.keys().next().copied().filter(|_| moved.len() == 1)
    }
}

/// The id of the GameObject that a model's transform belongs to, where the one gives the other.
fn game_object_of(transform: i64) -> Option<i64> {
    match transform {
        ROOT_TRANSFORM => Some(ROOT_GAME_OBJECT),
        _ => (transform / OLD_STRIDE == 4).then(|| transform - 3 * OLD_STRIDE),
    }
}

/// The id that an older model's `.meta` file gives the transform of the node `//RootNode`.
pub(super) fn root_in(meta: &str) -> Option<i64> {
    let lines = || meta.lines().filter_map(|line| line.trim().split_once(": "));
    let mut roots = lines().zip(lines().skip(1)).filter(|(_, (_, name))| *name == "//RootNode");
    roots.find_map(|((_, id_above), (key, _))| {
        let id = if key == "second" { id_above } else { key };
        id.parse().ok().filter(|&id| game_object_of(id).is_some())
    })
}
