//! Edits hand-written JSONC game maps and changes only the bytes that have to change.

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod collider;
mod diagnostic;
pub mod diff;
#[cfg(feature = "cli")]
mod draw;
mod edit;
pub mod editor;
mod file;
#[cfg(feature = "import")]
pub mod import;
mod jsonc;
mod map;
pub mod migrate;
pub mod syntax;
#[cfg(feature = "testing")]
pub mod testing;
mod writer;

pub use collider::{
    Collider, Compiled, Field, Geometry, Method, OwnerKind, Shape, ShapeKind, State,
};
pub use diagnostic::{Code, Diagnostic, Error, Location, Severity};
pub use edit::{Address, Edit, Filter, Target};
pub use editor::Editor;
pub use file::{MapFile, read_text};
pub use jsonc::{Changes, Document, DroppedComment, Patch, TextEdit};
pub use map::{Layout, Map, Owner};
