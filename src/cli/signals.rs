//! Keeps a signal from ending the process in the middle of a save.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// Makes a write past `ulimit -f` fail as any other, so that its temporary file is taken away.
/// Threads inherit this, so it comes before the first is started.
pub(super) fn survive_the_file_size_limit() {
    #[cfg(unix)]
    nix::sys::signal::SigSet::from(nix::sys::signal::SIGXFSZ).thread_block().ok();
}

/// From now on Ctrl-C, `SIGTERM` and `SIGHUP` only set `flag`. If that cannot be arranged, every
/// file is still whole.
pub(super) fn defer_interrupts(flag: Arc<AtomicBool>) {
    ctrlc::set_handler(move || flag.store(true, Ordering::Relaxed)).ok();
}
