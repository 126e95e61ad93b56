//! Keeps a signal from ending the process in the middle of a save. `file/interrupt.rs` has Ctrl-C.

/// Makes a write past `ulimit -f` fail as any other, so that its temporary file is taken away.
/// Threads inherit this, so it comes before the first is started.
pub(super) fn survive_the_file_size_limit() {
    #[cfg(unix)]
    nix::sys::signal::SigSet::from(nix::sys::signal::SIGXFSZ).thread_block().ok();
}
