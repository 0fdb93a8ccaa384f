//! Error codes, and the guard that every call runs under.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

use mouthpiece_host::Error;

/// How a call went.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub enum MouthpieceStatus {
    Ok = 0,
    /// A pointer that is needed was null.
    Null = 1,
    /// A number, a name or a file's text is wrong.
    Invalid = 2,
    /// Another call must come first.
    OutOfOrder = 3,
    /// This build has no listener.
    Unsupported = 4,
    /// A fault in Mouthpiece. Free the handle, and please report the message.
    Internal = 5,
    /// The line was made for another take than the sound.
    OtherTake = 6,
}

pub(crate) struct Failure(pub MouthpieceStatus, pub String);

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let status = match error {
            Error::Invalid(_) => MouthpieceStatus::Invalid,
            Error::OutOfOrder(_) => MouthpieceStatus::OutOfOrder,
            Error::OtherTake(_) => MouthpieceStatus::OtherTake,
            Error::Unsupported(_) => MouthpieceStatus::Unsupported,
        };
        Self(status, error.to_string())
    }
}

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

/// Turns an error or a panic into a status, and keeps its message.
pub(crate) fn guarded(call: impl FnOnce() -> Result<(), Failure>) -> MouthpieceStatus {
    let Failure(status, message) = match catch_unwind(AssertUnwindSafe(call)) {
        Ok(Ok(())) => return MouthpieceStatus::Ok,
        Ok(Err(failure)) => failure,
        Err(panic) => {
            let text = panic.downcast_ref::<String>().map(String::as_str);
            let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or_default();
            Failure(MouthpieceStatus::Internal, format!("a fault in Mouthpiece: {text}"))
        }
    };
    let message = CString::new(message.replace('\0', " ")).unwrap_or_default();
    // It is gone only while the thread is ending, when nobody is left to read it.
    LAST_ERROR.try_with(|last| last.replace(message)).ok();
    status
}

/// Why this thread's last failed call failed. It is never null, and lasts until the thread's next failure.
#[unsafe(no_mangle)]
pub extern "C" fn mouthpiece_last_error() -> *const c_char {
    LAST_ERROR.try_with(|last| last.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_status_and_a_message() {
        assert_eq!(guarded(|| panic!("out of {}", 3)), MouthpieceStatus::Internal);
        let message = unsafe { std::ffi::CStr::from_ptr(mouthpiece_last_error()) };
        assert_eq!(message, c"a fault in Mouthpiece: out of 3");
    }
}
