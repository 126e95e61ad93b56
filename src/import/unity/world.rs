//! What a GameObject takes from its ancestors.

use std::collections::HashMap;

use glam::{DAffine3, DMat3, DQuat, DVec2, DVec3, DVec4};

use super::object::{Anchors, Data, Gap, Link, Transform};
use super::scene::Scene;
use crate::diagnostic::{Code, Diagnostic, Error, quoted};

/// How many names of a path are shown.
const LONGEST_PATH: usize = 16;

/// A GameObject in the world.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub(super) matrix: DAffine3,
    /// The world rotation with the mirrors of negative scales, and no stretch or skew.
    pub(super) axes: DMat3,
    /// Why `matrix` means nothing, if it does not.
    pub(super) gap: Option<Gap>,
    pub(super) is_active: bool,
    pub(super) is_removed: bool,
    /// The nearest Rigidbody is not kinematic.
    pub(super) is_dynamic: bool,
    /// The lower corner and the size of a RectTransform. Other transforms have none.
    rectangle: (DVec2, DVec2),
}

impl Place {
    const ROOT: Self = Self {
        matrix: DAffine3::IDENTITY,
        axes: DMat3::IDENTITY,
        gap: None,
        is_active: true,
        is_removed: false,
        is_dynamic: false,
        rectangle: (DVec2::ZERO, DVec2::ZERO),
    };

    fn lost(gap: Gap) -> Self {
        Self { gap: Some(gap), ..Self::ROOT }
    }

    fn moved_by(self, local: &Transform) -> Self {
        // Unity takes a quaternion of no length for no rotation.
        let rotation = DQuat::from_vec4(local.rotation.normalize_or(DVec4::W));
        let (position, rectangle) = match &local.anchors {
            Some(anchors) => self.anchor(anchors, local.position.z),
            None => (local.position, Self::ROOT.rectangle),
        };
        let matrix = DAffine3::from_scale_rotation_translation(local.scale, rotation, position);
        let mirrors = local.scale.map(|factor| if factor < 0.0 { -1.0 } else { 1.0 });
        let axes = DMat3::from_quat(rotation) * DMat3::from_diagonal(mirrors);
        Self { matrix: self.matrix * matrix, axes: self.axes * axes, rectangle, ..self }
    }

    /// The position and rectangle of a child. Unity often saves a RectTransform's own X and Y as
    /// zero, and works them out from the anchors when it loads.
    fn anchor(&self, anchors: &Anchors, z: f64) -> (DVec3, (DVec2, DVec2)) {
        let (corner, size) = self.rectangle;
        let span = size * (anchors.max - anchors.min);
        let position = corner + size * anchors.min + span * anchors.pivot + anchors.position;
        let size = span + anchors.size_delta;
        (position.extend(z), (-size * anchors.pivot, size))
    }
}

/// A scene's hierarchy. GameObjects are named by their index in the scene.
pub(super) struct World<'a> {
    scene: &'a Scene,
    transforms: HashMap<usize, &'a Transform>,
    /// For each GameObject with a Rigidbody, whether that is kinematic.
    bodies: HashMap<usize, bool>,
    places: HashMap<usize, Place>,
}

impl<'a> World<'a> {
    pub(super) fn new(scene: &'a Scene) -> Self {
        let (mut transforms, mut bodies) = (HashMap::new(), HashMap::new());
        for object in &scene.objects {
            match (object.owner, &object.data) {
                (Link::To(owner), Data::Transform(transform)) => {
                    transforms.insert(owner, transform);
                }
                (Link::To(owner), Data::Rigidbody { is_kinematic }) if !object.removed => {
                    bodies.insert(owner, *is_kinematic);
                }
                _ => {}
            }
        }
        Self { scene, transforms, bodies, places: HashMap::new() }
    }

    pub(super) fn place(&mut self, game_object: Link) -> Result<Place, Error> {
        // Up to the first ancestor whose place is known, and then down again.
        let mut below = Vec::new();
        let mut link = game_object;
        let mut place = loop {
            let index = match link {
                Link::To(index) => index,
                Link::Lost(gap) => break Place::lost(gap),
                Link::Null if !below.is_empty() => break Place::ROOT,
                Link::Null | Link::Id(_) => break Place::lost(Gap::Dangling),
            };
            if let Some(place) = self.places.get(&index) {
                break *place;
            }
            if below.len() > self.transforms.len() {
                let message = format!("{} is its own ancestor", quoted(self.name(link)));
                return Err(Diagnostic::new(Code::BadSource, message).into());
            }
            below.push(index);
            link = self.parent(index);
        };
        for index in below.into_iter().rev() {
            let object = &self.scene.objects[index];
            place = self.transforms.get(&index).map_or(place, |local| place.moved_by(local));
            place.is_active &= matches!(object.data, Data::GameObject { is_active: true, .. });
            place.is_removed |= object.removed;
            place.is_dynamic = self.bodies.get(&index).map_or(place.is_dynamic, |&fixed| !fixed);
            self.places.insert(index, place);
        }
        Ok(place)
    }

    /// The name, or `?` for an object that is not in the scene.
    pub(super) fn name(&self, game_object: Link) -> &'a str {
        match game_object.index().map(|index| &self.scene.objects[index].data) {
            Some(Data::GameObject { name, .. }) => name,
            _ => "?",
        }
    }

    /// The names from the root down, with `/` between.
    pub(super) fn path(&self, game_object: Link) -> String {
        let parent = |link: &Link| Some(self.parent(link.index()?)).filter(|&up| up != Link::Null);
        let ancestors = std::iter::successors(Some(game_object), parent).take(LONGEST_PATH + 1);
        let mut names: Vec<&str> = ancestors.map(|link| self.name(link)).collect();
        if let Some(beyond) = names.get_mut(LONGEST_PATH) {
            *beyond = "…";
        }
        names.reverse();
        names.join("/")
    }

    fn parent(&self, game_object: usize) -> Link {
        let lost = Link::Lost(Gap::Dangling);
        match self.transforms.get(&game_object).map_or(lost, |transform| transform.father) {
            Link::To(father) => Some(self.scene.objects[father].owner)
                .filter(|&up| up != Link::Null)
                .unwrap_or(lost),
            other => other,
        }
    }
}
