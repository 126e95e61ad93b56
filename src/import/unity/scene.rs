//! A file's objects, with those of its prefab instances put in and overridden.

use std::collections::HashMap;
use std::rc::Rc;

use super::instance::Instance;
use super::object::{Data, Link, Object, Transform, WhyMissing};
use super::yaml::LineFault;

/// What stands in a path for GameObjects whose names are not known.
pub(super) const UNNAMED: &str = "…";

#[derive(Default)]
pub(super) struct Scene {
    pub(super) objects: Vec<Object>,
    /// What each file id stands for. Links go by index, so ids that clash cannot cross them.
    pub(super) ids: HashMap<i64, Link>,
    /// The likely reason why an id is not among `ids`.
    pub(super) missing: WhyMissing,
}

impl Scene {
    pub(super) fn push(&mut self, object: Object) -> Link {
        self.objects.push(object);
        Link::To(self.objects.len() - 1)
    }

    /// Adds a GameObject and its transform for a node that is in no file that can be read.
    pub(super) fn push_node(&mut self, name: &str, father: Link, place: Transform) -> [Link; 2] {
        let game_object = self.push(Object::new(Data::game_object(name), Link::Null, Link::Null));
        [game_object, self.push(Object::new(Data::Transform(place), game_object, father))]
    }

    /// Puts in an instance of `source`. `guid` is that of the file that holds the instance.
    pub(super) fn add(
        &mut self,
        instance: &Instance,
        source: &Scene,
        guid: &str,
    ) -> Result<(), LineFault> {
        let offset = self.objects.len();
        let find = |id| source.ids.get(&id).map(|link| link.shifted(offset));
        let mut root = Link::Lost;
        for object in &source.objects {
            let mut object = object.within(instance.id);
            object.relink(|link| link.shifted(offset));
            if object.father == Link::Null && matches!(*object.data, Data::Transform(_)) {
                (object.father, root) = (instance.parent, Link::To(self.objects.len()));
            }
            self.push(object);
        }
        // Unity keeps overrides of objects that the prefab no longer has.
        for change in instance.overrides() {
            let change = change?;
            if let Some(Link::To(index)) = find(change.target) {
                let data = Rc::make_mut(&mut self.objects[index].data);
                data.set(change.path, change.value, change.reference, guid)?;
            }
        }
        for id in instance.removals() {
            if let Some(Link::To(index)) = find(id?) {
                self.objects[index].removed = true;
            }
        }
        for (id, link) in &source.ids {
            self.ids.entry((instance.id ^ id) & i64::MAX).or_insert(link.shifted(offset));
        }
        let names: HashMap<i64, &str> = instance.names().collect();
        for stripped in &instance.stripped {
            // What the source does not show is still somewhere below its root.
            let link = find(stripped.source).unwrap_or_else(|| {
                let name = names.get(&stripped.source).unwrap_or(&UNNAMED);
                let node = self.push_node(name, root, Transform::lost(source.missing));
                node[usize::from(stripped.is_transform)]
            });
            self.ids.insert(stripped.id, link);
        }
        if source.missing != WhyMissing::Dangling {
            self.missing = source.missing;
        }
        Ok(())
    }

    pub(super) fn resolve_ids(&mut self) {
        for object in &mut self.objects {
            object.relink(|link| match link {
                Link::Id(id) => self.ids.get(&id).copied().unwrap_or(Link::Lost),
                other => other,
            });
        }
    }
}
