//! The typed `dh.collider` component: what it means, how it is read, and the rules it must keep.

mod action;
#[cfg(any(feature = "import", feature = "models"))]
pub(crate) mod cloud;
mod compiled;
mod component;
#[cfg(feature = "models")]
pub(crate) mod fit;
pub(crate) mod frame;
#[cfg(any(feature = "import", feature = "models"))]
pub(crate) mod hull;
pub(crate) mod motion;
pub(crate) mod read;
pub(crate) mod rules;
mod serialize;
mod shape;
mod volume;
mod word;

pub(crate) use action::{Action, Change, Fields};
pub use compiled::Compiled;
pub use component::Collider;
pub(crate) use serialize::optional;
pub use shape::{Geometry, Shape};
pub(crate) use shape::{ZERO, number};
pub(crate) use volume::{Bounds, Volume};
pub use word::{Field, Method, OwnerKind, ShapeKind, State};

pub(crate) use crate::value::{Word, words};

/// The key that tells one kind of record or component from another.
pub(crate) const TYPE: &str = "$type";
pub(crate) const COLLIDER: &str = "dh.collider";
pub(crate) const TRIGGER: &str = "dh.trigger";
/// The compiler's flag on a collider that it made up.
pub(crate) const GENERATED_FLAG: &str = "generated";
/// The compiler's flag on a shape that an `auto` shape produced.
pub(crate) const AUTO_FLAG: &str = "auto";
