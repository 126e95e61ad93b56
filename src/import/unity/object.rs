//! The objects of a scene that bear on collision, and their fields.

use std::rc::Rc;

use glam::{DVec2, DVec3, DVec4};

use super::yaml::{Document, Fault, Node, Reference};
use crate::diagnostic::quoted;

/// A GameObject, or a component of one.
#[derive(Clone)]
pub(super) struct Object {
    /// A component's GameObject.
    pub(super) owner: Link,
    /// A prefab instance took it out.
    pub(super) removed: bool,
    pub(super) data: Data,
}

#[derive(Clone)]
pub(super) enum Data {
    GameObject { name: Rc<str>, is_active: bool },
    Transform(Transform),
    Rigidbody { is_kinematic: bool },
    Collider(Box<Collider>),
}

/// Where a reference to another object of the scene leads.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Link {
    Null,
    /// A file id that has not been looked up yet.
    Id(i64),
    /// An index among the scene's objects.
    To(usize),
    Lost(Gap),
}

/// Why an object that is referred to is not there.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub(super) enum Gap {
    Model,
    MissingPrefab,
    #[default]
    Dangling,
}

#[derive(Clone)]
pub(super) struct Transform {
    pub(super) father: Link,
    pub(super) position: DVec3,
    pub(super) rotation: DVec4,
    pub(super) scale: DVec3,
    pub(super) anchors: Option<Box<Anchors>>,
}

/// What places a RectTransform in the rectangle of its parent.
#[derive(Clone, Default)]
pub(super) struct Anchors {
    pub(super) min: DVec2,
    pub(super) max: DVec2,
    pub(super) position: DVec2,
    pub(super) size_delta: DVec2,
    pub(super) pivot: DVec2,
}

/// Any collider. Fields that its class does not have keep their defaults.
#[derive(Clone)]
pub(super) struct Collider {
    pub(super) class: Class,
    /// Its own file id, and then that of each instance around it. No edit in Unity changes these.
    pub(super) ids: Vec<i64>,
    pub(super) is_enabled: bool,
    pub(super) is_trigger: bool,
    pub(super) material: Reference,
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
            58 | 60 | 61 | 66 | 68 | 70 | 19_719_996 => Self::TwoDimensional,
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
    pub(super) fn blank(document: &Document<'_>) -> Option<Self> {
        Some(match document.class {
            1 => Self::GameObject { name: "".into(), is_active: true },
            4 | 224 => Self::Transform(Transform {
                father: Link::Null,
                position: DVec3::ZERO,
                rotation: DVec4::W,
                scale: DVec3::ONE,
                anchors: None,
            }),
            54 => Self::Rigidbody { is_kinematic: false },
            class => Self::Collider(Box::new(Collider {
                class: Class::of(class)?,
                ids: vec![document.id],
                is_enabled: true,
                is_trigger: false,
                material: Reference::default(),
                mesh: Reference::default(),
                center: DVec3::ZERO,
                size: DVec3::ONE,
                radius: 0.5,
                height: 1.0,
                direction: 1,
            })),
        })
    }

    /// Sets the field at a property path such as `m_Size.x`. A document's fields and an instance's
    /// overrides both come through here. A field takes `value` or `reference`, as its type asks.
    pub(super) fn set(&mut self, path: &str, value: &Node, reference: &Node) -> Result<(), Fault> {
        let (field, axis) = path.split_once('.').unwrap_or((path, ""));
        let axis = ["x", "y", "z", "w"].iter().position(|&name| name == axis);
        let part = |vector: &mut [f64]| match axis.and_then(|axis| vector.get_mut(axis)) {
            Some(part) => value.number().map(|number| *part = number),
            None => Ok(()),
        };
        match (self, field) {
            (Self::GameObject { name, .. }, "m_Name") => *name = value.text.as_str().into(),
            (Self::GameObject { is_active, .. }, "m_IsActive") => *is_active = value.flag()?,
            (Self::Rigidbody { is_kinematic }, "m_IsKinematic") => *is_kinematic = value.flag()?,
            (Self::Transform(transform), _) => part(transform.vector(field))?,
            (Self::Collider(collider), _) => match path {
                "m_Enabled" => collider.is_enabled = value.flag()?,
                "m_IsTrigger" => collider.is_trigger = value.flag()?,
                "m_Material" => collider.material = reference.reference()?,
                "m_Mesh" => collider.mesh = reference.reference()?,
                "m_Radius" => collider.radius = value.number()?,
                "m_Height" => collider.height = value.number()?,
                "m_Direction" => collider.direction = value.number()?,
                _ if field == "m_Center" => part(collider.center.as_mut())?,
                _ if field == "m_Size" => part(collider.size.as_mut())?,
                _ => {}
            },
            _ => {}
        }
        Ok(())
    }
}

impl Transform {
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
    pub(super) fn read(mut data: Data, fields: &Node) -> Result<Self, Fault> {
        if let Data::Transform(transform) = &mut data {
            transform.father = Link::at(fields, "m_Father")?;
            transform.anchors = fields.get("m_AnchoredPosition").map(|_| Box::default());
        }
        for (key, value) in &fields.children {
            data.set(key, value, value)?;
            for (axis, part) in &value.children {
                // A decimal comma leaves a key with no value, and a number without its fraction.
                if axis.starts_with(|c: char| c.is_ascii_digit()) && value.get("x").is_some() {
                    let message = format!("{} has {} as a key", quoted(key), quoted(axis));
                    return Err(
                        Fault::new(value.line, message).with_hint("write decimals like `1.5`")
                    );
                }
                data.set(&format!("{key}.{axis}"), part, part)?;
            }
        }
        Ok(Self { owner: Link::at(fields, "m_GameObject")?, removed: false, data })
    }

    pub(super) fn relink(&mut self, change: impl Fn(Link) -> Link) {
        self.owner = change(self.owner);
        if let Data::Transform(transform) = &mut self.data {
            transform.father = change(transform.father);
        }
    }
}

impl Link {
    pub(super) fn at(fields: &Node, key: &str) -> Result<Self, Fault> {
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
