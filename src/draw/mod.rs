//! Draws a map's colliders as wireframes.
//!
//! `scene` puts each shape in the world, `wire` turns it into lines, `view` projects
//! those, and `page` writes the SVG.

mod page;
mod scene;
mod view;
mod wire;

pub(crate) use page::svg;
pub(crate) use scene::Scene;
