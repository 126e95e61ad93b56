//! Files as people save them, read and written so that nothing is ever lost.

#[cfg(feature = "cli")]
mod bytes;
mod encoding;
mod fingerprint;
#[cfg(feature = "cli")]
mod interrupt;
mod map_file;
#[cfg(feature = "models")]
mod model;
mod path;
mod retry;
mod save;
mod settings;
mod system;
mod text_file;

#[cfg(feature = "cli")]
pub(crate) use bytes::save_bytes;
#[cfg(feature = "testing")]
pub(crate) use encoding::Encoding;
pub(crate) use fingerprint::Fingerprint;
#[cfg(feature = "cli")]
pub(crate) use interrupt::{INTERRUPT, defer_interrupts};
pub use map_file::MapFile;
#[cfg(feature = "models")]
pub use model::{Model, Models};
pub(crate) use path::from_here;
#[cfg(all(feature = "cli", feature = "import"))]
pub(crate) use save::create;
#[cfg(feature = "cli")]
pub(crate) use save::interrupted;
pub(crate) use save::{Staged, flush_folder, writable};
pub use settings::Settings;
pub(crate) use settings::{Lookup, SETTINGS_FILE};
pub(crate) use text_file::TextFile;
pub use text_file::read_text;
