//! Files as people save them, read and written so that nothing is ever lost.

#[cfg(feature = "cli")]
mod bytes;
mod encoding;
mod fingerprint;
mod map_file;
mod path;
mod save;
mod settings;
mod text_file;

#[cfg(feature = "cli")]
pub(crate) use bytes::replace_bytes;
#[cfg(feature = "testing")]
pub(crate) use encoding::Encoding;
pub(crate) use fingerprint::Fingerprint;
pub use map_file::MapFile;
pub(crate) use path::from_here;
#[cfg(all(feature = "cli", feature = "import"))]
pub(crate) use save::create;
pub(crate) use save::{Staged, flush_folder, writable};
pub use settings::Settings;
pub(crate) use settings::{Lookup, SETTINGS_FILE};
pub(crate) use text_file::TextFile;
pub use text_file::read_text;
