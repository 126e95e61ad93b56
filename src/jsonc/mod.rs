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
mod moved_comments;
mod patch;
mod pointer;
mod query;
mod serialize;
mod transaction;

pub use bookmark::Bookmark;
pub use changes::{Changes, DroppedComment};
pub use document::Document;
pub use list::CommentPlace;
pub(crate) use list::{Beside, Clipboard, Content, Items, Reach};
pub(crate) use literal::Literal;
pub use patch::Patch;
pub use query::ValueRef;
pub(crate) use serialize::literal;
