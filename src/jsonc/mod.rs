//! The JSONC document, and everything that changes its text. Nothing here knows of colliders.

mod assign;
mod bookmark;
mod changes;
mod comments;
mod copies;
mod document;
mod json;
mod list;
mod literal;
mod patch;
mod pointer;
mod query;
mod serialize;
mod tickets;
mod transaction;

pub use bookmark::Bookmark;
pub use changes::{Changes, DroppedComment};
pub use document::Document;
pub use list::CommentPlace;
pub(crate) use list::{Beside, Content, Cutting, Items};
pub(crate) use literal::Literal;
pub use patch::Patch;
pub use query::ValueRef;
pub(crate) use serialize::literal;

pub(crate) use crate::style::{Line, render};
pub(crate) use crate::text::{TextEdit, splice};
pub(crate) use crate::value::{
    Case, Faults, Member, Node, NodeId, Slot, key_case, out_of_range, same, to_value, wrong_type,
};
