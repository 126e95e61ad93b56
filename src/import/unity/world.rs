//! What a GameObject takes from its ancestors.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use glam::{DAffine3, DMat3, DQuat, DVec2, DVec3, DVec4};

use super::object::{Class, Data, Link, PhysicsBody, RectAnchors, Transform, WhyMissing};
use super::scene::{Scene, UNNAMED};
use crate::diagnostic::{Code, Diagnostic, Error, quoted};
use crate::import::input::shortened;

/// How many names of a path are shown.
const LONGEST_PATH: usize = 16;

/// A GameObject in the world.
#[derive(Clone, Copy)]
pub(super) struct Placement {
    pub(super) matrix: DAffine3,
    /// The world rotation with the mirrors of negative scales, and no stretch or skew.
    pub(super) axes: DMat3,
    /// Why `matrix` means nothing, if it does not.
    pub(super) missing: Option<WhyMissing>,
    pub(super) is_active: bool,
    pub(super) is_removed: bool,
    pub(super) is_editor_only: bool,
    /// Whether a model file has the true position or rotation of an ancestor, and the true scale.
    pub(super) assumptions: [bool; 2],
    /// What moves it, if anything does.
    pub(super) mover: Option<Mover>,
    /// The layers that the nearest body lets through.
    pub(super) excluded: u32,
    /// It or an ancestor has an ArticulationBody, so none below it is a root.
    is_articulated: bool,
    /// The lower corner and the size of a RectTransform. Other transforms have none.
    rectangle: (DVec2, DVec2),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mover {
    Rigidbody,
    Articulation,
    Character,
}

impl Placement {
    const ROOT: Self = Self {
        matrix: DAffine3::IDENTITY,
        axes: DMat3::IDENTITY,
        missing: None,
        is_active: true,
        is_removed: false,
        is_editor_only: false,
        assumptions: [false; 2],
        mover: None,
        excluded: 0,
        is_articulated: false,
        rectangle: (DVec2::ZERO, DVec2::ZERO),
    };

    const LOST: Self = Self { missing: Some(WhyMissing::Dangling), ..Self::ROOT };

    fn held_by(self, body: PhysicsBody) -> Self {
        let mover = match self.mover {
            Some(Mover::Articulation | Mover::Character) => self.mover,
            // Only the root of an articulation can be immovable.
            _ if body.is_articulated => {
                (self.is_articulated || !body.is_fixed).then_some(Mover::Articulation)
            }
            _ => (!body.is_fixed).then_some(Mover::Rigidbody),
        };
        let is_articulated = self.is_articulated || body.is_articulated;
        Self { mover, is_articulated, excluded: body.excluded, ..self }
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
        let (matrix, axes, missing) =
            (self.matrix * matrix, self.axes * axes, local.missing.or(self.missing));
        let assumptions = [0, 1].map(|kind| self.assumptions[kind] || local.assumptions()[kind]);
        Self { matrix, axes, missing, assumptions, rectangle, ..self }
    }

    /// The position and rectangle of a child. Unity often saves a RectTransform's own X and Y as
    /// zero, and works them out from the anchors when it loads.
    fn anchor(&self, anchors: &RectAnchors, z: f64) -> (DVec3, (DVec2, DVec2)) {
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
    /// Each GameObject's transform, and that one's parent.
    transforms: HashMap<usize, (&'a Transform, Link)>,
    bodies: HashMap<usize, PhysicsBody>,
    /// The GameObjects with a CharacterController.
    characters: HashSet<usize>,
    places: HashMap<usize, Placement>,
}

impl<'a> World<'a> {
    pub(super) fn new(scene: &'a Scene) -> Self {
        let (transforms, bodies, characters, places) = Default::default();
        let mut world = Self { scene, transforms, bodies, characters, places };
        for object in &scene.objects {
            let Link::To(owner) = object.owner else { continue };
            match &*object.data {
                Data::Transform(transform) => {
                    world.transforms.insert(owner, (transform, object.father));
                }
                _ if object.removed => {}
                Data::Body(body) if body.is_enabled => {
                    world.bodies.insert(owner, *body);
                }
                Data::Collider(it) if it.class == Class::Character && it.is_enabled => {
                    world.characters.insert(owner);
                }
                _ => {}
            }
        }
        world
    }

    pub(super) fn place(&mut self, game_object: Link) -> Result<Placement, Error> {
        // Up to the first ancestor whose place is known, and then down again.
        let mut below = Vec::new();
        let mut link = game_object;
        let mut place = loop {
            let index = match link {
                Link::To(index) => index,
                Link::Null if !below.is_empty() => break Placement::ROOT,
                Link::Null | Link::Id(_) | Link::Lost => break Placement::LOST,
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
        for (height, index) in below.into_iter().enumerate().rev() {
            let object = &self.scene.objects[index];
            place = self.transforms.get(&index).map_or(place, |(local, _)| place.moved_by(local));
            place.is_active &= matches!(*object.data, Data::GameObject { is_active: true, .. });
            place.is_editor_only |=
                matches!(*object.data, Data::GameObject { is_editor_only: true, .. });
            place.is_removed |= object.removed;
            place = self.bodies.get(&index).map_or(place, |&body| place.held_by(body));
            if self.characters.contains(&index) {
                place.mover = Some(Mover::Character);
            }
            // Most GameObjects with a collider have no children, and a place is large.
            if height > 0 {
                self.places.insert(index, place);
            }
        }
        Ok(place)
    }

    /// The name, where the object is in the scene.
    pub(super) fn name(&self, game_object: Link) -> &'a str {
        match game_object.index().map(|index| &*self.scene.objects[index].data) {
            Some(Data::GameObject { name, .. }) => name,
            _ => UNNAMED,
        }
    }

    /// The names from the root down, with `/` between.
    pub(super) fn path(&self, game_object: Link) -> String {
        let parent = |link: &Link| Some(self.parent(link.index()?)).filter(|&up| up != Link::Null);
        let ancestors = std::iter::successors(Some(game_object), parent).take(LONGEST_PATH + 1);
        let mut names: Vec<Cow<'_, str>> =
            ancestors.map(|link| shortened(self.name(link))).collect();
        if let Some(beyond) = names.get_mut(LONGEST_PATH) {
            *beyond = UNNAMED.into();
        }
        names.reverse();
        names.join("/")
    }

    fn parent(&self, game_object: usize) -> Link {
        let lost = Link::Lost;
        match self.transforms.get(&game_object).map_or(lost, |&(_, father)| father) {
            Link::To(father) => Some(self.scene.objects[father].owner)
                .filter(|&up| up != Link::Null)
                .unwrap_or(lost),
            other => other,
        }
    }
}
