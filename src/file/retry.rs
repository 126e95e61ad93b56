//! Waits for a file that another program is using, but not for long.

use std::error::Error as _;
use std::io;
use std::path::Path;
use std::time::{Duration, Instant};

use super::system;
use crate::diagnostic::Error;

const FIRST_PAUSE: Duration = Duration::from_millis(1);
const LONGEST_PAUSE: Duration = Duration::from_millis(50);

/// Repeats `attempt` while it finds the file in use. `action` completes "cannot …".
pub(super) fn while_in_use<T>(
    action: &str,
    path: &Path,
    mut attempt: impl FnMut() -> Result<T, Error>,
) -> Result<T, Error> {
    let (start, mut pause) = (Instant::now(), FIRST_PAUSE);
    loop {
        match attempt() {
            Err(error) if is_in_use(&error) => {}
            outcome => return outcome,
        }
        if start.elapsed() > system::PATIENCE {
            let cause =
                io::Error::new(io::ErrorKind::ResourceBusy, "it is in use by another program");
            let hint = "the file is as it was: close it in that program, and try again";
            return Err(Error::io(action, path, cause).map(|found| found.with_hint(hint)));
        }
        std::thread::sleep(pause);
        pause = LONGEST_PAUSE.min(2 * pause);
    }
}

fn is_in_use(error: &Error) -> bool {
    error.source().and_then(|cause| cause.downcast_ref()).is_some_and(system::is_in_use)
}
