//! What all handles share: how one is made, and its lock.

use std::mem::MaybeUninit;
use std::sync::{Mutex, MutexGuard};

use crate::argument::required;
use crate::reply::{DhmapReply, DhmapStatus, Failure, Outcome, act};

/// Lets the calls on one handle take turns. No function holds two, so none can deadlock.
pub(crate) struct Lock<T>(Mutex<T>);

impl<T> Lock<T> {
    pub(crate) fn new(value: T) -> Self {
        Self(Mutex::new(value))
    }

    pub(crate) fn take(&self) -> Outcome<MutexGuard<'_, T>> {
        let retired = "an earlier call on this handle panicked, so it can only be freed";
        self.0.lock().map_err(|_| Failure(DhmapStatus::Panic, retired.to_owned()))
    }
}

/// Gives the caller a new handle, or null if it cannot be made.
pub(crate) fn create<T>(
    out: Option<&mut MaybeUninit<Option<Box<T>>>>,
    make: impl FnOnce() -> Outcome<T>,
) -> DhmapReply {
    act(|| {
        let out = required(out, "out")?.write(None);
        *out = Some(Box::new(make()?));
        Ok(())
    })
}
