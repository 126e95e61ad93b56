//! Draws a map's colliders as wireframes.
//!
//! `drawing` puts each shape in the world, `wire` turns it into lines, `view` projects
//! those, and `page` writes the SVG.

mod drawing;
mod page;
mod view;
mod wire;

pub(crate) use drawing::Drawing;
pub(crate) use page::svg;
