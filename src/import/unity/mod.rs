//! Unity's text scenes and prefabs.
//!
//! `yaml` cuts a file into documents and `object` reads them. `scene` puts prefab instances in
//! their places, with the help of `project`. `world` walks the hierarchy, and `shapes` applies
//! Unity's scale rules.

mod object;
mod project;
mod scene;
mod shapes;
mod world;
mod yaml;

use std::path::Path;

use object::{Collider, Data, Link};
use project::Project;
use scene::Loader;
use world::World;

use super::collision::Role;
use super::list::{Found, ShapeList};
use super::{Collision, Importer};
use crate::diagnostic::Error;

impl Importer {
    /// Reads a text `.unity` scene or `.prefab`, and the prefabs that it instances.
    ///
    /// Prefabs and physic materials are found through the `.meta` files under `project`. By default
    /// that is the nearest `Assets` folder above `source`, or else the folder of `source`.
    ///
    /// # Errors
    /// A file is unreadable or damaged, a prefab contains itself, or a limit of this importer is
    /// broken. A prefab that is not found is one of the [warnings](Collision::warnings).
    pub fn unity(
        &self,
        source: impl AsRef<Path>,
        project: Option<&Path>,
    ) -> Result<Collision, Error> {
        let source = source.as_ref();
        let mut project = Project::new(source, project)?;
        let (scene, warnings) = Loader::load(source, &mut project)?;
        let mut list = ShapeList::new(self, "unity");
        warnings.into_iter().for_each(|warning| list.warn(warning));

        let mut colliders: Vec<(&Collider, Link)> = (scene.objects.iter())
            .filter_map(|object| match &object.data {
                Data::Collider(collider) if !object.removed => Some((&**collider, object.owner)),
                _ => None,
            })
            .collect();
        // Unity moves documents about when it saves, and keeps their ids.
        colliders.sort_by(|(a, _), (b, _)| a.ids.iter().rev().cmp(b.ids.iter().rev()));

        let mut world = World::new(&scene);
        for (collider, owner) in colliders {
            let place = world.place(owner).map_err(|error| error.in_file(source))?;
            if place.is_removed {
                continue;
            }
            // Where names are unknown, the id is what a person can search the file for.
            let id = place.gap.map_or(String::new(), |_| format!(" &{}", collider.ids[0]));
            let source = format!("{} ({}{id})", world.path(owner), collider.class.name());
            let (form, approximation) = match shapes::of(collider, &place) {
                Ok(shape) => shape,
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
            list.add(Found {
                source,
                role: role(collider, world.name(owner)),
                enabled: collider.is_enabled && place.is_active,
                forms: vec![(form, slot)],
                approximations: approximation.into_iter().map(str::to_owned).collect(),
            })?;
        }
        list.finish()
    }
}

fn role(collider: &Collider, name: &str) -> Role {
    if !collider.is_trigger {
        return Role::Solids;
    }
    let ids: Vec<String> = collider.ids.iter().map(i64::to_string).collect();
    Role::Trigger { key: ids.join(" "), label: name.to_owned() }
}
