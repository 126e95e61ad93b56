//! The C ABI of dhmap. It has no rule of its own: each function reads its arguments, makes one
//! call of the library, and hands back the library's JSON.
//!
//! A handle arrives as an `Option` of a reference, which has the layout of a pointer that may be
//! null. So only text needs `unsafe`, in `argument` and in `reply`. The comments on what is `pub`
//! become the header's.

mod argument;
mod editor;
mod handle;
mod map;
mod merge;
mod reply;
mod utf16;

pub use argument::DhmapStr;
pub use editor::*;
pub use map::*;
pub use merge::*;
pub use reply::{DhmapReply, DhmapStatus, dhmap_reply_free};
