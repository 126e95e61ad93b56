//! Edits hand-written JSONC game maps and changes only the bytes that have to change.

mod collider;
mod diagnostic;

pub use collider::{Field, Geometry, Method, Shape, ShapeKind, State};
pub use diagnostic::{Code, Diagnostic, Error, Location, Severity};
