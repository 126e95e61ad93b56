//! Typed input for [`Importer::zero`].
//!
//! Zero has no file format for bodies. The JSON that a [`Body`] deserializes from is dhmap's own,
//! with the engine's field names.

mod body;
mod rounded;

use glam::{DMat3, DVec3};

pub use body::Body;
use body::Kind;
use rounded::RoundedBox;
pub use rounded::Rounding;

use super::collision::Purpose;
use super::input::{BadValue, label};
use super::list::{ShapeList, SourceCollider};
use super::{Collision, Importer};
use crate::diagnostic::Error;

/// Where a body or a volume is in the world.
#[derive(Clone, Copy)]
struct WorldPose {
    center: DVec3,
    axes: DMat3,
    scale: f64,
}

impl Importer {
    /// Reads the static bodies among `bodies`. Each volume of a compound is an entry of its own.
    ///
    /// # Errors
    /// A body has sizes that Zero refuses, or a limit of this importer is broken.
    pub fn zero(&self, bodies: &[Body], rounding: Rounding) -> Result<Collision, Error> {
        BadValue::among(None, bodies, Body::check)?;
        let mut list = ShapeList::new(self, "zero");
        for (index, body) in bodies.iter().enumerate() {
            let name = label(body.name.as_deref(), "body", index);
            if body.shape == Kind::Compound && body.volumes.is_empty() {
                list.skip(name, "the compound has no volumes");
                continue;
            }
            for (source, volume, pose) in volumes(body, name) {
                if !body.is_static {
                    list.skip(source, "the body is not static");
                    continue;
                }
                let Some(rounded) = RoundedBox::of(volume, pose) else {
                    list.skip(source, "a mesh is an asset of its own, which is not read");
                    continue;
                };
                let (shapes, approximation) = rounded.shapes(rounding);
                let unscaled = (body.shape != Kind::Compound && body.scale() != 1.0)
                    .then_some("`scale` is left out, since only a compound takes it");
                let approximations = approximation.into_iter().chain(unscaled);
                list.add(SourceCollider {
                    source,
                    purpose: Purpose::Solids,
                    enabled: body.collides() && volume.collides(),
                    shapes: shapes.into_iter().map(|shape| (shape, None)).collect(),
                    approximations: approximations.map(str::to_owned).collect(),
                })?;
            }
        }
        list.finish()
    }
}

/// A compound's volumes in their order, or else the body itself, each with its name and pose.
fn volumes(body: &Body, name: String) -> Vec<(String, &Body, WorldPose)> {
    let (center, axes) = (body.position.get(), body.rotation.axes());
    if body.shape != Kind::Compound {
        return vec![(name, body, WorldPose { center, axes, scale: 1.0 })];
    }
    let mut volumes: Vec<_> = body.volumes.iter().enumerate().collect();
    volumes.sort_by(|(_, a), (_, b)| a.order.total_cmp(&b.order));
    let placed = volumes.into_iter().map(|(index, volume)| {
        let pose = WorldPose {
            center: center + axes * volume.position.get() * body.scale(),
            axes: axes * volume.rotation.axes(),
            scale: body.scale() * volume.scale(),
        };
        (format!("{name}/{}", label(volume.name.as_deref(), "volume", index)), volume, pose)
    });
    placed.collect()
}
