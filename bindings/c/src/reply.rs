//! What every function returns, and the one place where a panic stops.

use std::ffi::c_char;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr;

use dhmap::Error;
use serde::Serialize;

/// How a call went, and so what the text of its reply is.
#[repr(C)]
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DhmapStatus {
    /// The text is the answer. It is empty where a function names none.
    Ok = 0,
    /// The library refused, and changed nothing. The text is a JSON array of diagnostics.
    Refused = 1,
    /// The same, for edits, a patch, a filter or a layout that cannot be read. The lines and columns
    /// count in that argument, and not in the map.
    Malformed = 2,
    /// An argument is null, is not UTF-8, or is not one of its words. The text says which.
    BadArgument = 3,
    /// A bug in dhmap, which the text describes. A handle that was in use can only be freed.
    Panic = 4,
}

/// The outcome of a call. Free it with `dhmap_reply_free`, and change no member.
#[repr(C)]
pub struct DhmapReply {
    /// How the call went.
    status: DhmapStatus,
    /// UTF-8, with a NUL after it. Never null.
    text: *const c_char,
    /// Its bytes, without that NUL.
    length: usize,
}

/// Frees the text of a reply. A reply that is all zeros is left alone.
#[unsafe(no_mangle)]
pub extern "C" fn dhmap_reply_free(reply: DhmapReply) {
    if !reply.text.is_null() {
        let bytes = ptr::slice_from_raw_parts_mut(reply.text as *mut u8, reply.length + 1);
        // SAFETY: `run` made this box, of this length. The header has the caller hand each reply
        // back once and unchanged.
        drop(unsafe { Box::from_raw(bytes) });
    }
}

/// A status other than `Ok`, and its text.
pub(crate) struct Failure(pub(crate) DhmapStatus, pub(crate) String);

pub(crate) type Outcome<T = String> = Result<T, Failure>;

impl Failure {
    pub(crate) fn bad_argument(name: &str, fault: &str) -> Self {
        Self(DhmapStatus::BadArgument, format!("`{name}` {fault}"))
    }

    pub(crate) fn malformed(error: Error) -> Self {
        Self(DhmapStatus::Malformed, json(error.diagnostics()))
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self(DhmapStatus::Refused, json(error.diagnostics()))
    }
}

pub(crate) fn json(value: impl Serialize) -> String {
    serde_json::to_string(&value).expect("the library's forms have only strings as keys")
}

pub(crate) fn json_array(items: impl Iterator<Item = impl Serialize>) -> String {
    json(items.collect::<Vec<_>>())
}

/// Does the work of a function that has an answer.
pub(crate) fn run(work: impl FnOnce() -> Outcome) -> DhmapReply {
    // A panic poisons the lock of the handle that is in use, so nothing half-changed is seen again.
    let (status, text) = match catch_unwind(AssertUnwindSafe(work)) {
        Ok(Ok(answer)) => (DhmapStatus::Ok, answer),
        Ok(Err(Failure(status, text))) => (status, text),
        Err(panic) => {
            let message = panic.downcast_ref::<String>().map(String::as_str);
            let message = message.or(panic.downcast_ref::<&str>().copied());
            (DhmapStatus::Panic, message.unwrap_or("dhmap panicked").to_owned())
        }
    };
    let (length, mut bytes) = (text.len(), text.into_bytes());
    bytes.reserve_exact(1);
    bytes.push(0);
    DhmapReply { status, text: Box::into_raw(bytes.into_boxed_slice()).cast(), length }
}

/// Does the work of a function that has none.
pub(crate) fn act(work: impl FnOnce() -> Outcome<()>) -> DhmapReply {
    run(|| work().map(|()| String::new()))
}

#[cfg(test)]
mod tests {
    use std::ffi::CStr;

    use super::*;
    use crate::handle::Lock;

    fn read(reply: DhmapReply) -> (DhmapStatus, String) {
        // SAFETY: `run` ends the text with a NUL, and the reply is not yet freed.
        let text = unsafe { CStr::from_ptr(reply.text) }.to_str().unwrap().to_owned();
        let status = reply.status;
        dhmap_reply_free(reply);
        (status, text)
    }

    #[test]
    fn a_panic_becomes_a_reply_and_retires_the_handle() {
        let lock = Lock::new(7);
        let reply = run(|| panic!("broke at {}", *lock.take()?));
        assert_eq!(read(reply), (DhmapStatus::Panic, "broke at 7".to_owned()));

        let (status, text) = read(run(|| Ok(lock.take()?.to_string())));
        assert_eq!(status, DhmapStatus::Panic);
        assert!(text.contains("an earlier call"), "{text}");

        assert_eq!(read(run(|| panic!("plain"))), (DhmapStatus::Panic, "plain".to_owned()));
    }
}
