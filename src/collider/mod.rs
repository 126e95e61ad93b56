//! The typed `dh.collider` component.

mod shape;
mod word;

pub use shape::{Geometry, Shape};
pub use word::{Field, Method, ShapeKind, State};
pub(crate) use word::{Word, words};
