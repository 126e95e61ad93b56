//! The JSONC document: reading by meaning, and editing under the layout rules L1 to L9.
//!
//! Nothing here knows of colliders.

pub(crate) mod align;
mod assign;
mod buffer;
mod changes;
mod diff;
mod document;
mod edit_json;
mod fields;
mod journal;
mod list;
mod meaning;
mod node;
mod patch;
mod pieces;
mod pointer;
mod render;
mod serialize;
pub(crate) mod splice;
mod style;

pub use changes::{Changes, DroppedComment, TextEdit};
pub use document::Document;
pub(crate) use fields::{Faults, key_case, wrong_type};
pub(crate) use list::{List, Stretch, Token};
pub(crate) use meaning::{out_of_range, same, to_value};
pub(crate) use node::{Case, Member, Node, NodeId, Slot};
pub use patch::Patch;
pub(crate) use render::{Content, render};
pub(crate) use serialize::literal;
pub(crate) use style::Style;
