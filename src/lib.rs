//! Edits hand-written JSONC game maps, and changes only the bytes that have to change.
//!
//! ```
//! use dhmap::{Edit, Map, State};
//!
//! let mut map = Map::parse(
//!     r#"{ "$type": "boxBrush", "name": "gate", "size": [3, 2.00, 1], "components": [
//!   { "$type": "dh.collider", "state":   "off" }  // until the tide is in
//! ] }"#,
//! )?;
//! map.apply([Edit::set("gate").with_state(State::Trigger)])?;
//! assert_eq!(
//!     map.text(),
//!     r#"{ "$type": "boxBrush", "name": "gate", "size": [3, 2.00, 1], "components": [
//!   { "$type": "dh.collider", "state":   "trigger" }  // until the tide is in
//! ] }"#
//! );
//! # Ok::<(), dhmap::Error>(())
//! ```
//!
//! # Where to start
//!
//! | To | Use |
//! |---|---|
//! | change colliders and records, or check a map | [`Map`] and [`Edit`] |
//! | read a map from a file, and save it safely | [`MapFile`] |
//! | keep a map open in a level editor, with marks, undo and merging | [`editor`] |
//! | run a script over a folder of maps | [`migrate`] |
//! | edit any JSONC by pointer or by JSON Patch | [`Document`] |
//! | choose how closely new text follows the file | [`Style`] and [`Settings`] |
//! | compare two maps | [`diff`] |
//! | merge three versions of a map | [`merge`] |
//! | walk a syntax tree that holds every byte | [`syntax`] |
//! | check part paths against a model, or fit a shape to a part | `Models` |
//! | bring in another engine's collision | `import` |
//! | fuzz a round trip | `testing` |
//!
//! Every call that can fail returns an [`Error`], whose [`Code`] can be matched, and has then
//! changed nothing. The library does not panic on input, does not print, and has no `unsafe`.
//!
//! # Features
//!
//! | Feature | Adds | Default |
//! |---|---|---|
//! | `cli` | the `dhmap` command | yes |
//! | `import` | the module `import` | yes |
//! | `models` | `Model` and `Models`, which read glTF; `cli` brings it | yes |
//! | `testing` | the module `testing` | no |
//!
//! # Limits
//!
//! - The engine documents the collider and not the file around it, so some names are assumed.
//!   [`Layout`] lists them, and replaces them.
//! - A text is at most 1 GiB, nested at most 128 deep. One with a syntax error is never edited.
//! - Only [`Style::Aligned`] adjusts padding, and only on the lines that an edit changes.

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
#[cfg(feature = "cli")]
mod lsp;
mod map;
mod matching;
pub mod merge;
pub mod migrate;
mod style;
pub mod syntax;
#[cfg(feature = "testing")]
pub mod testing;
mod text;
mod value;
mod writer;

pub use collider::{
    Collider, Compiled, Field, Geometry, Method, OwnerKind, Shape, ShapeKind, State,
};
pub use diagnostic::{Code, Diagnostic, Error, Location, Severity};
pub use edit::{Address, Axis, Edit, Filter, Pivot, Target};
pub use editor::Editor;
pub use file::{MapFile, Settings, read_text};
#[cfg(feature = "models")]
pub use file::{Model, Models};
pub use jsonc::{Bookmark, Changes, CommentPlace, Document, DroppedComment, Patch, ValueRef};
pub use map::{Layout, Map, Owner, Record};
pub use style::Style;
pub use text::TextEdit;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

#[cfg(doctest)]
#[doc = include_str!("../docs/guide.md")]
struct Guide;
