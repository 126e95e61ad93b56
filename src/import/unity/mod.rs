//! Unity's text scenes and prefabs.
//!
//! `yaml` cuts a file into documents, and `file` and `object` read them. `loader` finds the
//! prefabs with the help of `project`, and `scene` puts their instances in place, or what `model`
//! knows of one that is not read. `world` walks the hierarchy, and `shapes` applies Unity's rules,
//! to the `meshes` that `buffers` decodes too.

mod buffers;
mod file;
mod instance;
mod loader;
mod meshes;
mod model;
mod object;
mod project;
mod scene;
mod shapes;
mod world;
mod yaml;

use std::path::Path;

use loader::Loader;
use meshes::Meshes;
use object::{Data, Object, UnityCollider};
use project::Project;
use world::World;

use super::collision::Purpose;
use super::list::{ShapeList, SourceCollider};
use super::{Collision, Importer};
use crate::diagnostic::Error;

impl Importer {
    /// Reads a text `.unity` scene or `.prefab`, and the prefabs that it instances.
    ///
    /// Prefabs, meshes and physic materials are found through the `.meta` files under `project`. By default
    /// that is the nearest `Assets` folder above `source`, or else the folder of `source`.
    ///
    /// # Errors
    /// A file is unreadable or damaged, a prefab contains itself, or a limit of this importer is
    /// broken. A prefab that is not found or not text is one of the [warnings](Collision::warnings).
    pub fn unity(
        &self,
        source: impl AsRef<Path>,
        project: Option<&Path>,
    ) -> Result<Collision, Error> {
        let source = source.as_ref();
        let mut project = Project::new(source, project)?;
        let mut meshes = Meshes::default();
        let (scene, warnings) = Loader::load(source, &mut project, &mut meshes)?;
        let mut list = ShapeList::new(self, "unity");

        let mut colliders: Vec<(&UnityCollider, &Object)> = (scene.objects.iter())
            .filter_map(|object| match &*object.data {
                Data::Collider(collider) if !object.removed => Some((collider, object)),
                _ => None,
            })
            .collect();
        // Unity moves documents about when it saves, and keeps their ids.
        colliders.sort_by(|(_, a), (_, b)| a.ids().cmp(b.ids()));

        let mut world = World::new(&scene);
        for (collider, object) in colliders {
            let owner = object.owner;
            let place = world.place(owner).map_err(|error| error.in_file(source))?;
            if place.is_removed {
                continue;
            }
            // Where names are unknown, the id is what a person can search the file for.
            let id = place.missing.and(object.ids().last());
            let id = id.map_or(String::new(), |id| format!(" &{id}"));
            let source = format!("{} ({}{id})", world.path(owner), collider.class.name());
            let (shapes, approximations) =
                match shapes::of(collider, &place, &mut meshes, &mut project) {
                    Ok(shapes) => shapes,
                    Err(why) => {
                        list.skip(source, why);
                        continue;
                    }
                };
            // Finding a material's name means a walk over the whole project.
            let slot = match collider.material.guid.as_deref() {
                Some(guid) if !self.materials.is_empty() => {
                    list.slot(&[guid, &project.material_name(guid)])
                }
                _ => None,
            };
            list.add(SourceCollider {
                source,
                purpose: purpose(collider, object, world.name(owner)),
                enabled: collider.is_enabled && place.is_active,
                shapes: shapes.into_iter().map(|shape| (shape, slot)).collect(),
                approximations,
            })?;
        }
        project.warnings.into_iter().chain(warnings).for_each(|warning| list.warn(warning));
        list.finish()
    }
}

fn purpose(collider: &UnityCollider, object: &Object, name: &str) -> Purpose {
    if !collider.is_trigger {
        return Purpose::Solids;
    }
    let mut ids: Vec<String> = object.ids().map(|id| id.to_string()).collect();
    ids.reverse();
    Purpose::Trigger { key: ids.join(" "), label: name.to_owned() }
}
