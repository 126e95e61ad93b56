//! The concrete syntax tree, for tools and fuzzers.
//!
//! A [`Tree`] holds every byte of any text, broken text included. To edit, use a
//! [`Document`](crate::Document), which runs the same parser and builds trees only where it writes.
//!
//! ```
//! use dhmap::syntax::{Kind, Tree};
//!
//! let text = "[1, /* two */ 2 3]";
//! let tree = Tree::parse(text);
//! assert_eq!(tree.to_string(), text);
//! assert_eq!(tree.errors().len(), 1);
//!
//! let comment = tree.root().descendants().find(|element| element.kind() == Kind::BlockComment);
//! assert_eq!(comment.map(|comment| comment.range()), Some(4..13));
//! ```

mod banner;
mod block;
mod fault;
mod gap;
mod gap_buffer;
mod key_table;
mod kind;
mod lexer;
mod nodes;
mod outline;
mod parser;
mod scalar;
mod tag;
mod tree;

pub(crate) use banner::is_banner;
pub(crate) use fault::too_large;
pub(crate) use gap::{Gap, Token, is_blank};
pub(crate) use key_table::{Candidates, KeyTable};
pub use kind::Kind;
pub(crate) use lexer::{comments_in, tokens};
pub(crate) use nodes::{Filler, ListNode};
pub(crate) use outline::{Entries, Entry, Outline, ValueId};
pub(crate) use scalar::{number_at, scalar_at, string_at, unescape};
pub(crate) use tag::Tag;
pub use tree::{Element, Tree};

pub(crate) use crate::text::MAX_BYTES;

/// The deepest nesting. It bounds every recursion over values, the parser's included.
pub(crate) const MAX_DEPTH: usize = 128;
