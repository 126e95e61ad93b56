//! The JSONC document, and everything that changes its text. Nothing here knows of colliders.

mod assign;
mod changes;
mod document;
mod json;
mod list;
mod literal;
mod patch;
mod pointer;
mod serialize;
mod transaction;

pub use changes::{Changes, DroppedComment};
pub use document::Document;
pub(crate) use list::{Beside, Items, List, Stretch, Token};
pub(crate) use literal::Literal;
pub use patch::Patch;
pub(crate) use serialize::literal;

pub(crate) use crate::style::{Content, Line, render};
pub(crate) use crate::text::{TextEdit, splice};
pub(crate) use crate::value::{
    Case, Faults, Member, Node, NodeId, Slot, key_case, out_of_range, same, to_value, wrong_type,
};
