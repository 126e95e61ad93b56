//! Ctrl-C during one of the command line's saves.
//!
//! Until a command starts to write, a signal ends it at once. From then on the signal only sets a
//! flag, so that the command can take its temporary files away and undo what is half done. The
//! library leaves signals to its host.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

/// Whether an interrupt has come since [`defer_interrupts`].
pub(crate) static INTERRUPT: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// From now on Ctrl-C, `SIGTERM` and `SIGHUP` only set [`INTERRUPT`]. If that cannot be arranged,
/// every file is still whole.
pub(crate) fn defer_interrupts() {
    ctrlc::set_handler(|| INTERRUPT.store(true, Ordering::Relaxed)).ok();
}
