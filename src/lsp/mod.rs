//! The language server, which brings dhmap into a text editor.
//!
//! Each feature is a plain function from a [`Draft`](draft::Draft) and a byte offset, and knows nothing
//! of the protocol. It states no rule either: findings are those of `check`, words are those that the
//! readers accept, and every change is the writer's own splices.
//!
//! Only four modules know the protocol. `connection` reads and answers messages, `server` keeps the
//! open files, `file` calls the features, and `position` turns offsets into lines and columns.

mod actions;
mod completion;
mod connection;
mod cursor;
mod draft;
mod file;
mod hover;
mod mend;
mod names;
mod outline;
mod position;
mod server;

pub(crate) use connection::serve;
pub(crate) use server::Server;
