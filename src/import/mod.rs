//! Brings other engines' collision into a map.
//!
//! An [`Importer`] reads a source into a [`Collision`]: shapes in world meters, and an [`Entry`]
//! for each source collider that says what became of it. Writing that to a map a second time
//! changes only the lines of the shapes that changed.
//!
//! ```
//! use dhmap::Map;
//! use dhmap::import::zero::{Body, Rounding};
//! use dhmap::import::{Importer, Outcome};
//!
//! let floor = Body::cuboid([8.0, 0.5, 8.0], 0.0).with_position([0.0, -0.5, 0.0]);
//! let bodies = [floor.with_static(true), Body::sphere(0.2).with_name("ball")];
//! let collision = Importer::new().zero(&bodies, Rounding::OuterBox)?;
//! assert_eq!(collision.entries()[1].outcome(), Outcome::Skipped); // the ball moves
//!
//! let mut map = Map::parse("{ \"objects\": [] }")?;
//! collision.write_to(&mut map)?;
//! assert!(map.text().contains(r#""center": [0, -0.5, 0], "halfExtents": [8, 0.5, 8]"#));
//! # Ok::<(), dhmap::Error>(())
//! ```

mod collision;
mod id;
mod importer;
mod input;
mod label;
mod list;
mod mesh;
mod reimport;
pub mod structured_3d;
mod terrain;
mod unity;
mod world_shape;
mod write;
pub mod zero;

pub use collision::{Collision, Entry, Outcome};
pub use importer::{Importer, Mirror};
pub use terrain::{Heightmap, Terrain};
