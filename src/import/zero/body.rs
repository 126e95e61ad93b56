//! A body as its author gives it.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::diagnostic::{Code, Error, choices};
use crate::import::input::{BadValue, Quaternion, Vector, parse_list};

/// The fields that are read, for a hint.
const READ: &str = "shape halfExtents rounding radius halfHeight volumes position rotation scale \
    isStatic collisionEnabled name order";
/// The engine's other fields. They do not bear on a static primitive, and are passed over.
const PASSED_OVER: &str = "mesh meshScale mass collisionGroup solverOrder maximumLinearVelocity \
    maximumAngularVelocity customMassProperties inverseMass inverseInertia authoredMassFrame \
    rotationalEnergyCoefficient massFramePosition massFrameX massFrameY massFrameZ massFrameW \
    mass_properties";

/// A `Body` with its entity's transform, or one `CollisionVolume` of a compound.
///
/// ```
/// use dhmap::import::zero::Body;
///
/// let top = Body::cuboid([1.0, 0.0, 0.5], 0.05).with_position([0.0, 0.8, 0.0]);
/// let leg = Body::capsule(0.05, 0.35).with_position([0.0, 0.4, 0.0]).with_order(1);
/// let table = Body::compound([top, leg]).with_name("table").with_static(true);
/// ```
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a body")]
#[must_use]
pub struct Body {
    pub(super) name: Option<String>,
    pub(super) shape: Kind,
    pub(super) half_extents: Option<Vector>,
    pub(super) rounding: Option<f64>,
    pub(super) radius: Option<f64>,
    pub(super) half_height: Option<f64>,
    #[serde(default)]
    pub(super) volumes: Vec<Body>,
    #[serde(default)]
    pub(super) position: Vector,
    #[serde(default)]
    pub(super) rotation: Quaternion,
    scale: Option<f64>,
    /// A float, since some writers spell every number as one.
    #[serde(default)]
    pub(super) order: f64,
    #[serde(default)]
    pub(super) is_static: bool,
    #[serde(alias = "collision_enabled")]
    collision_enabled: Option<bool>,
    #[serde(flatten)]
    others: BTreeMap<String, IgnoredAny>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Kind {
    Box,
    Sphere,
    Capsule,
    Compound,
    Mesh,
}

impl Body {
    /// Parses a JSONC array of bodies, or one body.
    ///
    /// ```
    /// use dhmap::import::zero::Body;
    ///
    /// let text = r#"[{ "shape": "sphere", "radius": 2, "isStatic": true }]"#;
    /// assert_eq!(Body::parse_list(text)?, [Body::sphere(2.0).with_static(true)]);
    /// # Ok::<(), dhmap::Error>(())
    /// ```
    ///
    /// # Errors
    /// Every syntax error, or else the first fault of each body that has one.
    pub fn parse_list(text: impl Into<String>) -> Result<Vec<Self>, Error> {
        parse_list(text.into(), Self::check)
    }

    /// A box whose core has these half extents, with `rounding` added all around the core.
    pub fn cuboid(half_extents: [f64; 3], rounding: f64) -> Self {
        let half_extents = Some(half_extents.into());
        Self { half_extents, rounding: Some(rounding), ..Self::new(Kind::Box) }
    }

    /// A sphere.
    pub fn sphere(radius: f64) -> Self {
        Self { radius: Some(radius), ..Self::new(Kind::Sphere) }
    }

    /// A capsule along Y. `half_height` leaves out the caps.
    pub fn capsule(radius: f64, half_height: f64) -> Self {
        Self { radius: Some(radius), half_height: Some(half_height), ..Self::new(Kind::Capsule) }
    }

    /// A compound, whose volumes are placed in its frame.
    pub fn compound(volumes: impl IntoIterator<Item = Self>) -> Self {
        Self { volumes: volumes.into_iter().collect(), ..Self::new(Kind::Compound) }
    }

    /// A mesh, which an import reports as skipped.
    pub fn mesh() -> Self {
        Self::new(Kind::Mesh)
    }

    /// Names it in the report.
    pub fn with_name(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// Sets its position: a body's in the world, a volume's in its compound.
    pub fn with_position(self, position: [f64; 3]) -> Self {
        Self { position: position.into(), ..self }
    }

    /// Sets its rotation, a quaternion `[x, y, z, w]`.
    pub fn with_rotation(self, rotation: [f64; 4]) -> Self {
        Self { rotation: rotation.into(), ..self }
    }

    /// Sets the uniform scale of a compound or a volume.
    pub fn with_scale(self, scale: f64) -> Self {
        Self { scale: Some(scale), ..self }
    }

    /// Sets a volume's place among those of its compound.
    pub fn with_order(self, order: i32) -> Self {
        Self { order: order.into(), ..self }
    }

    /// Sets `isStatic`, which is false at first. Only static bodies are imported.
    pub fn with_static(self, is_static: bool) -> Self {
        Self { is_static, ..self }
    }

    /// Sets `collisionEnabled`, which is true at first.
    pub fn with_collision_enabled(self, enabled: bool) -> Self {
        Self { collision_enabled: Some(enabled), ..self }
    }

    fn new(shape: Kind) -> Self {
        Self {
            name: None,
            shape,
            half_extents: None,
            rounding: None,
            radius: None,
            half_height: None,
            volumes: Vec::new(),
            position: Vector::default(),
            rotation: Quaternion::default(),
            scale: None,
            order: 0.0,
            is_static: false,
            collision_enabled: None,
            others: BTreeMap::new(),
        }
    }

    pub(super) fn scale(&self) -> f64 {
        self.scale.unwrap_or(1.0)
    }

    pub(super) fn collides(&self) -> bool {
        self.collision_enabled != Some(false)
    }

    pub(super) fn check(&self) -> Result<(), BadValue> {
        self.check_fields()?;
        BadValue::among(Some("volumes"), &self.volumes, |volume| match volume.shape {
            Kind::Compound => {
                Err(BadValue::new(Code::UnknownValue, "shape", "cannot be a compound in a volume"))
            }
            _ => volume.check_fields(),
        })
    }

    fn check_fields(&self) -> Result<(), BadValue> {
        let is_unknown = |key: &&String| !PASSED_OVER.split(' ').any(|known| known == *key);
        if let Some(key) = self.others.keys().find(is_unknown) {
            let hint = choices(key, &READ.split(' ').collect::<Vec<_>>());
            return Err(
                BadValue::new(Code::UnknownField, key, "is no field of a body").with_hint(hint)
            );
        }
        self.rotation.check("rotation")?;
        BadValue::unless_positive("scale", self.scale())?;
        if self.shape != Kind::Compound && !self.volumes.is_empty() {
            return Err(BadValue::new(Code::UnknownField, "volumes", "belongs to a compound only"));
        }
        let missing = |field| BadValue::new(Code::MissingField, field, "is missing");
        let radius = || BadValue::unless_positive("radius", self.radius.ok_or(missing("radius"))?);
        match self.shape {
            Kind::Box => {
                let core = self.half_extents.ok_or(missing("halfExtents"))?.get().min_element();
                let rounding = self.rounding.unwrap_or(0.0);
                BadValue::if_negative("rounding", rounding)?;
                BadValue::if_negative("halfExtents", core)?;
                BadValue::unless_positive("halfExtents", core + rounding)
            }
            Kind::Sphere => radius(),
            Kind::Capsule => {
                radius()?;
                BadValue::if_negative("halfHeight", self.half_height.ok_or(missing("halfHeight"))?)
            }
            Kind::Compound | Kind::Mesh => Ok(()),
        }
    }
}
