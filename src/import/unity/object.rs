//! The objects of a scene that bear on collision, and their fields.

use std::rc::Rc;

use glam::{DVec2, DVec3, DVec4};

use super::yaml::{LineFault, Reference, Yaml};
use crate::diagnostic::quoted;

const PLACING: [&str; 3] = ["m_LocalPosition", "m_LocalRotation", "m_LocalScale"];

/// A GameObject, or a component of one.
pub(super) struct Object {
    /// A component's GameObject.
    pub(super) owner: Link,
    /// A transform's parent.
    pub(super) father: Link,
    /// A prefab instance took it out.
    pub(super) removed: bool,
    /// Only a collider has them.
    ids: Option<Rc<FileIds>>,
    /// The instances of a prefab share it until one overrides it.
    pub(super) data: Rc<Data>,
}

/// The file id of the outermost instance around an object, and so on down to its own.
struct FileIds(i64, Option<Rc<FileIds>>);

#[derive(Clone)]
pub(super) enum Data {
    GameObject { name: Rc<str>, is_active: bool, is_editor_only: bool },
    Transform(Transform),
    Body(PhysicsBody),
    Collider(UnityCollider),
}

/// Where a reference to another object of the scene leads.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Link {
    Null,
    /// A file id that has not been looked up yet.
    Id(i64),
    /// An index among the scene's objects.
    To(usize),
    Lost,
}

/// Why an object that is referred to is not there.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub(super) enum WhyMissing {
    Model,
    NotFound,
    NotText,
    #[default]
    Dangling,
}

#[derive(Clone)]
pub(super) struct Transform {
    pub(super) position: DVec3,
    pub(super) rotation: DVec4,
    pub(super) scale: DVec3,
    pub(super) anchors: Option<Box<RectAnchors>>,
    /// Why it places nothing, if it does not.
    pub(super) missing: Option<WhyMissing>,
    /// Which numbers of the position, the rotation and the scale are in a model file.
    assumed: [[bool; 4]; 3],
}

/// A Rigidbody or an ArticulationBody.
#[derive(Clone, Copy)]
pub(super) struct PhysicsBody {
    pub(super) is_articulated: bool,
    pub(super) is_enabled: bool,
    /// It is kinematic, or immovable.
    pub(super) is_fixed: bool,
    /// A bit for each layer that its colliders pass through.
    pub(super) excluded: u32,
}

/// What places a RectTransform in the rectangle of its parent.
#[derive(Clone, Default)]
pub(super) struct RectAnchors {
    pub(super) min: DVec2,
    pub(super) max: DVec2,
    pub(super) position: DVec2,
    pub(super) size_delta: DVec2,
    pub(super) pivot: DVec2,
}

/// Any collider. Fields that its class does not have keep their defaults.
#[derive(Clone)]
pub(super) struct UnityCollider {
    pub(super) class: Class,
    pub(super) is_enabled: bool,
    pub(super) is_trigger: bool,
    pub(super) is_convex: bool,
    /// A bit for each layer that it lets through.
    pub(super) excluded: u32,
    pub(super) material: Reference,
    /// It has a guid even if it is in the same file.
    pub(super) mesh: Reference,
    pub(super) center: DVec3,
    pub(super) size: DVec3,
    pub(super) radius: f64,
    pub(super) height: f64,
    pub(super) direction: i64,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Class {
    Box,
    Sphere,
    Capsule,
    Mesh,
    Terrain,
    Character,
    Wheel,
    TwoDimensional,
}

impl Class {
    fn of(id: u32) -> Option<Self> {
        Some(match id {
            65 => Self::Box,
            135 => Self::Sphere,
            136 => Self::Capsule,
            64 => Self::Mesh,
            154 => Self::Terrain,
            143 => Self::Character,
            146 => Self::Wheel,
            58 | 60 | 61 | 66 | 68 | 70 | 19_719_996 | 893_571_522 => Self::TwoDimensional,
            _ => return None,
        })
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Box => "BoxCollider",
            Self::Sphere => "SphereCollider",
            Self::Capsule => "CapsuleCollider",
            Self::Mesh => "MeshCollider",
            Self::Terrain => "TerrainCollider",
            Self::Character => "CharacterController",
            Self::Wheel => "WheelCollider",
            Self::TwoDimensional => "Collider2D",
        }
    }
}

impl Data {
    /// What a document of this class holds before its fields are read, if it is one that matters.
    pub(super) fn blank(class: u32) -> Option<Self> {
        let body =
            PhysicsBody { is_articulated: false, is_enabled: true, is_fixed: false, excluded: 0 };
        Some(match class {
            1 => Self::game_object(""),
            4 | 224 => Self::Transform(Transform::IDENTITY),
            54 => Self::Body(body),
            171_741_748 => Self::Body(PhysicsBody { is_articulated: true, ..body }),
            class => Self::Collider(UnityCollider {
                class: Class::of(class)?,
                is_enabled: true,
                is_trigger: false,
                is_convex: false,
                excluded: 0,
                material: Reference::default(),
                mesh: Reference::default(),
                center: DVec3::ZERO,
                size: DVec3::ONE,
                radius: 0.5,
                height: 1.0,
                direction: 1,
            }),
        })
    }

    pub(super) fn game_object(name: &str) -> Self {
        Self::GameObject { name: name.into(), is_active: true, is_editor_only: false }
    }

    /// Sets the field at a property path such as `m_Size.x`. A document's fields and an instance's
    /// overrides both come through here. A field takes `value` or `reference`, as its type asks.
    /// `guid` is that of the file in which they stand.
    pub(super) fn set(
        &mut self,
        path: &str,
        value: &Yaml,
        reference: &Yaml,
        guid: &str,
    ) -> Result<(), LineFault> {
        let (field, axis) = path.split_once('.').unwrap_or((path, ""));
        let axis = ["x", "y", "z", "w"].iter().position(|&name| name == axis);
        let part = |vector: &mut [f64]| match axis.and_then(|axis| vector.get_mut(axis)) {
            Some(part) => value.float().map(|number| *part = number),
            None => Ok(()),
        };
        // All layers are 4294967295, or -1.
        let layers = || value.number::<i64>().map(|bits| bits as u32);
        match self {
            Self::GameObject { name, is_active, is_editor_only } => match field {
                "m_Name" => *name = value.text.as_str().into(),
                "m_IsActive" => *is_active = value.flag()?,
                "m_TagString" => *is_editor_only = value.text == "EditorOnly",
                _ => {}
            },
            Self::Transform(transform) => {
                part(transform.vector(field))?;
                let vector = PLACING.iter().position(|&name| name == field);
                if let Some((vector, axis)) = vector.zip(axis) {
                    transform.assumed[vector][axis] = false;
                }
            }
            Self::Body(body) => match path {
                "m_IsKinematic" if !body.is_articulated => body.is_fixed = value.flag()?,
                "m_Immovable" if body.is_articulated => body.is_fixed = value.flag()?,
                "m_Enabled" if body.is_articulated => body.is_enabled = value.flag()?,
                "m_ExcludeLayers.m_Bits" => body.excluded = layers()?,
                _ => {}
            },
            Self::Collider(collider) => match path {
                "m_Enabled" => collider.is_enabled = value.flag()?,
                "m_IsTrigger" => collider.is_trigger = value.flag()?,
                "m_Convex" => collider.is_convex = value.flag()?,
                "m_ExcludeLayers.m_Bits" => collider.excluded = layers()?,
                "m_Material" => collider.material = reference.reference()?,
                "m_Mesh" => {
                    collider.mesh = reference.reference()?;
                    collider.mesh.guid.get_or_insert_with(|| guid.to_owned());
                }
                "m_Radius" => collider.radius = value.float()?,
                "m_Height" => collider.height = value.float()?,
                "m_Direction" => collider.direction = value.number()?,
                _ if field == "m_Center" => part(collider.center.as_mut())?,
                _ if field == "m_Size" => part(collider.size.as_mut())?,
                _ => {}
            },
        }
        Ok(())
    }
}

impl Transform {
    const IDENTITY: Self = Self {
        position: DVec3::ZERO,
        rotation: DVec4::W,
        scale: DVec3::ONE,
        anchors: None,
        missing: None,
        assumed: [[false; 4]; 3],
    };

    pub(super) fn lost(missing: WhyMissing) -> Self {
        Self { missing: Some(missing), ..Self::IDENTITY }
    }

    /// That of a model's root, of which only what is overridden is known.
    pub(super) fn assumed() -> Self {
        let three = [true, true, true, false];
        Self { assumed: [three, [true; 4], three], ..Self::IDENTITY }
    }

    /// Whether any of the position or the rotation is assumed, and whether any of the scale is.
    pub(super) fn assumptions(&self) -> [bool; 2] {
        let [position, rotation, scale] = self.assumed.map(|numbers| numbers.contains(&true));
        [position || rotation, scale]
    }

    /// The numbers of a field, or none if it does not matter.
    fn vector(&mut self, field: &str) -> &mut [f64] {
        match (field, &mut self.anchors) {
            ("m_LocalPosition", _) => self.position.as_mut(),
            ("m_LocalRotation", _) => self.rotation.as_mut(),
            ("m_LocalScale", _) => self.scale.as_mut(),
            ("m_AnchorMin", Some(anchors)) => anchors.min.as_mut(),
            ("m_AnchorMax", Some(anchors)) => anchors.max.as_mut(),
            ("m_AnchoredPosition", Some(anchors)) => anchors.position.as_mut(),
            ("m_SizeDelta", Some(anchors)) => anchors.size_delta.as_mut(),
            ("m_Pivot", Some(anchors)) => anchors.pivot.as_mut(),
            _ => &mut [],
        }
    }
}

impl Object {
    pub(super) fn new(data: Data, owner: Link, father: Link) -> Self {
        Self { owner, father, removed: false, ids: None, data: Rc::new(data) }
    }

    /// The document `id` of the file `guid`.
    pub(super) fn read(
        id: i64,
        mut data: Data,
        fields: &Yaml,
        guid: &str,
    ) -> Result<Self, LineFault> {
        let mut father = Link::Null;
        if let Data::Transform(transform) = &mut data {
            father = Link::at(fields, "m_Father")?;
            transform.anchors = fields.get("m_AnchoredPosition").map(|_| Box::default());
        }
        for (key, value) in &fields.children {
            data.set(key, value, value, guid)?;
            for (axis, part) in &value.children {
                // A decimal comma leaves a key with no value, and a number without its fraction.
                if axis.starts_with(|c: char| c.is_ascii_digit()) && value.get("x").is_some() {
                    let message = format!("{} has {} as a key", quoted(key), quoted(axis));
                    return Err(
                        LineFault::new(value.line, message).with_hint("write decimals like `1.5`")
                    );
                }
                data.set(&format!("{key}.{axis}"), part, part, guid)?;
            }
        }
        let ids = matches!(data, Data::Collider(_)).then(|| Rc::new(FileIds(id, None)));
        Ok(Self { ids, ..Self::new(data, Link::at(fields, "m_GameObject")?, father) })
    }

    /// Its copy in the prefab instance with this id.
    pub(super) fn within(&self, instance: i64) -> Self {
        let ids = self.ids.clone().map(|inner| Rc::new(FileIds(instance, Some(inner))));
        Self { ids, data: Rc::clone(&self.data), ..*self }
    }

    /// The file id of each instance around a collider, from the outermost, and then its own. No
    /// edit in Unity changes these.
    pub(super) fn ids(&self) -> impl Iterator<Item = i64> {
        std::iter::successors(self.ids.as_deref(), |ids| ids.1.as_deref()).map(|ids| ids.0)
    }

    pub(super) fn relink(&mut self, change: impl Fn(Link) -> Link) {
        (self.owner, self.father) = (change(self.owner), change(self.father));
    }
}

impl Link {
    pub(super) fn at(fields: &Yaml, key: &str) -> Result<Self, LineFault> {
        let id = fields.reference_at(&[key])?.id;
        Ok(if id == 0 { Self::Null } else { Self::Id(id) })
    }

    pub(super) fn index(self) -> Option<usize> {
        if let Self::To(index) = self { Some(index) } else { None }
    }

    /// The same link, once its scene has been put after `offset` other objects.
    pub(super) fn shifted(self, offset: usize) -> Self {
        self.index().map_or(self, |index| Self::To(index + offset))
    }
}
