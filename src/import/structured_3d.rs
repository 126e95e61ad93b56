//! Typed input for [`Importer::structured_3d`].
//!
//! structured-3d has no file format. The JSON that these types deserialize from is dhmap's own,
//! with the engine's field names.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use glam::DVec3;
use serde::Deserialize;

use super::collision::Purpose;
use super::input::{BadValue, Quaternion, Vector, label, parse_list};
use super::list::{ShapeList, SourceCollider};
use super::world_shape::{NO_SIZE, WorldShape};
use super::{Collision, Importer};
use crate::diagnostic::{Code, Diagnostic, Error, quoted, slip};

/// A `ColliderComponent` with its world transform.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a collider")]
#[must_use]
pub struct Collider {
    name: Option<String>,
    shape: Shape,
    channel: Option<String>,
    #[serde(default)]
    responses: BTreeMap<String, Response>,
    enabled: Option<bool>,
    #[serde(default)]
    transform: Transform,
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase", deny_unknown_fields, expecting = "a shape")]
enum Shape {
    Box { width: f64, height: f64, depth: f64 },
    Sphere { radius: f64 },
    Capsule { radius: f64, height: f64 },
}

#[derive(Debug, Clone, Copy, PartialEq, Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a transform")]
struct Transform {
    position: Vector,
    rotation: Quaternion,
    scale: Option<Vector>,
}

/// How a collider answers a channel. A pair takes the stronger of its two answers.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Response {
    /// The collider is imported as off. An unlisted channel gets this answer.
    #[default]
    Ignore,
    /// The collider is imported as a trigger.
    Overlap,
    /// The collider is imported as solid.
    Block,
}

/// Whom the map is for. In structured-3d only a pair blocks or overlaps, so each collider gets the
/// state that it has towards this one.
#[derive(Debug, Clone, PartialEq, Eq)]
#[must_use]
pub struct Probe {
    channel: String,
    responses: BTreeMap<String, Response>,
}

impl Probe {
    /// A probe on `channel` that itself ignores everything.
    pub fn new(channel: impl Into<String>) -> Self {
        Self { channel: channel.into(), responses: BTreeMap::new() }
    }

    /// Sets how the probe answers colliders on `channel`.
    pub fn with_response(mut self, channel: impl Into<String>, response: Response) -> Self {
        self.responses.insert(channel.into(), response);
        self
    }

    /// Refuses a channel that the source lacks and that is one slip from one that it has, since what
    /// was meant would be imported as off.
    fn check_spelling(&self, colliders: &[Collider]) -> Result<(), Diagnostic> {
        let answered = colliders.iter().flat_map(|it| it.responses.keys().map(String::as_str));
        let known =
            BTreeSet::from_iter(colliders.iter().map(Collider::channel).chain(answered.clone()));
        let is_own = |channel: &&str| self.responses.contains_key(*channel);
        let unknown =
            self.responses.keys().filter(|it| !known.contains(it.as_str()) && **it != self.channel);
        let mut slips =
            unknown.filter_map(|it| Some((it, slip(it, known.iter().filter(|it| !is_own(it)))?)));
        let own = || (!known.contains(&*self.channel)).then(|| slip(&self.channel, answered))?;
        match slips.next().or_else(|| Some((&self.channel, own()?))) {
            Some((channel, hint)) => {
                let message = format!("the source has no channel {}", quoted(channel));
                Err(Diagnostic::new(Code::UnknownValue, message).with_hint(hint))
            }
            None => Ok(()),
        }
    }
}

impl Collider {
    /// Parses a JSONC array of colliders, or one collider.
    ///
    /// ```
    /// use dhmap::import::structured_3d::Collider;
    ///
    /// let text = r#"[{ "shape": { "kind": "sphere", "radius": 0.5 }, "channel": "ball" }]"#;
    /// assert_eq!(Collider::parse_list(text)?, [Collider::sphere(0.5).with_channel("ball")]);
    /// # Ok::<(), dhmap::Error>(())
    /// ```
    ///
    /// # Errors
    /// Every syntax error, or else the first fault of each collider that has one.
    pub fn parse_list(text: impl Into<String>) -> Result<Vec<Self>, Error> {
        parse_list(text.into(), Self::check)
    }

    /// A box of these full sizes along X, Y and Z.
    pub fn cuboid(width: f64, height: f64, depth: f64) -> Self {
        Self::new(Shape::Box { width, height, depth })
    }

    /// A sphere.
    pub fn sphere(radius: f64) -> Self {
        Self::new(Shape::Sphere { radius })
    }

    /// A capsule along Y. `height` leaves out the caps.
    pub fn capsule(radius: f64, height: f64) -> Self {
        Self::new(Shape::Capsule { radius, height })
    }

    /// Names it in the report. A trigger is known by its name from one import to the next.
    pub fn with_name(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// Puts it on a channel other than `default`.
    pub fn with_channel(self, channel: impl Into<String>) -> Self {
        Self { channel: Some(channel.into()), ..self }
    }

    /// Sets how it answers colliders on `channel`.
    pub fn with_response(mut self, channel: impl Into<String>, response: Response) -> Self {
        self.responses.insert(channel.into(), response);
        self
    }

    /// Switches it on, as it is at first, or off.
    pub fn with_enabled(self, enabled: bool) -> Self {
        Self { enabled: Some(enabled), ..self }
    }

    /// Sets its world position.
    pub fn with_position(mut self, position: [f64; 3]) -> Self {
        self.transform.position = position.into();
        self
    }

    /// Sets its world rotation, a quaternion `[x, y, z, w]`.
    pub fn with_rotation(mut self, rotation: [f64; 4]) -> Self {
        self.transform.rotation = rotation.into();
        self
    }

    /// Sets its world scale.
    pub fn with_scale(mut self, scale: [f64; 3]) -> Self {
        self.transform.scale = Some(scale.into());
        self
    }

    fn new(shape: Shape) -> Self {
        let (responses, transform) = Default::default();
        Self { name: None, shape, channel: None, responses, enabled: None, transform }
    }

    fn check(&self) -> Result<(), BadValue> {
        self.transform.rotation.check("transform/rotation")
    }

    fn channel(&self) -> &str {
        self.channel.as_deref().unwrap_or("default")
    }

    fn response(&self, probe: &Probe) -> Response {
        let answers = [self.responses.get(&probe.channel), probe.responses.get(self.channel())];
        answers.into_iter().flatten().copied().max().unwrap_or_default()
    }

    /// `None` if it has no volume, and so takes part in nothing. Only a size's magnitude counts.
    fn world_shape(&self) -> Option<WorldShape> {
        let Transform { position, rotation, scale } = self.transform;
        let (center, axes) = (position.get(), rotation.axes());
        let scale = scale.map_or(DVec3::ONE, Vector::get).abs();
        Some(match self.shape {
            Shape::Box { width, height, depth } => {
                let half = DVec3::new(width, height, depth).abs() * scale / 2.0;
                half.cmpne(DVec3::ZERO).all().then_some(WorldShape::Box { center, axes, half })?
            }
            Shape::Sphere { radius } => {
                WorldShape::Sphere { center, radius: radius.abs() * scale.max_element() }
            }
            Shape::Capsule { radius, height } => WorldShape::Capsule {
                center,
                axis: axes.y_axis,
                radius: radius.abs() * scale.max_element(),
                half_height: height.abs() * scale.y / 2.0,
            },
        })
    }
}

impl Importer {
    /// Reads structured-3d colliders, each in the state that it has towards `probe`.
    ///
    /// ```
    /// use dhmap::import::Importer;
    /// use dhmap::import::structured_3d::{Collider, Probe, Response};
    ///
    /// let wall = Collider::cuboid(8.0, 3.0, 0.5).with_channel("wall");
    /// let ball = Probe::new("ball").with_response("wall", Response::Block);
    /// assert_eq!(Importer::new().structured_3d(&[wall], &ball)?.shape_count(), 1);
    /// # Ok::<(), dhmap::Error>(())
    /// ```
    ///
    /// # Errors
    /// A rotation has no length, a channel of the probe is misspelt, or a limit of this importer is broken.
    pub fn structured_3d(&self, colliders: &[Collider], probe: &Probe) -> Result<Collision, Error> {
        BadValue::among(None, colliders, Collider::check)?;
        probe.check_spelling(colliders)?;
        let mut list = ShapeList::new(self, "structured-3d");
        let mut name_counts: HashMap<&str, usize> = HashMap::new();
        for (index, collider) in colliders.iter().enumerate() {
            let (name, response) = (collider.name.as_deref(), collider.response(probe));
            let purpose = if response == Response::Overlap {
                let name = name.unwrap_or_default();
                let count = name_counts.entry(name).and_modify(|count| *count += 1).or_default();
                Purpose::Trigger { key: format!("{count} {name}"), label: name.to_owned() }
            } else {
                Purpose::Solids
            };
            let source = label(name, "collider", index);
            let Some(shape) = collider.world_shape() else {
                list.skip(source, NO_SIZE);
                continue;
            };
            list.add(SourceCollider {
                source,
                purpose,
                enabled: collider.enabled != Some(false) && response != Response::Ignore,
                shapes: vec![(shape, None)],
                approximations: Vec::new(),
            })?;
        }
        list.finish()
    }
}
