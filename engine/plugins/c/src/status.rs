//! Turns errors and panics into a status and a message.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

use lookalive_engine::{Error, ErrorKind, LoadError, ProjectError, SkeletonError};

use crate::enums::LaStatus;

#[derive(Debug)]
pub(crate) struct Failure(pub(crate) LaStatus, pub(crate) String);

pub(crate) type Fallible<T = ()> = Result<T, Failure>;

pub(crate) fn fail<T>(status: LaStatus, message: impl Into<String>) -> Fallible<T> {
    Err(Failure(status, message.into()))
}

thread_local!(static LAST_ERROR: RefCell<CString> = RefCell::default());

/// Returns the cause of the latest failure on this thread, or an empty text. The text is valid until the next failure on
/// this thread.
#[unsafe(no_mangle)]
pub extern "C" fn la_last_error() -> *const c_char {
    LAST_ERROR.try_with(|text| text.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

/// Runs the body of a call, so that no panic reaches the caller.
pub(crate) fn guarded(work: impl FnOnce() -> Fallible) -> LaStatus {
    let result = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
        fail(LaStatus::Panic, format!("Lookalive has a fault: {}", message.unwrap_or("no message")))
    });
    let Err(Failure(status, message)) = result else { return LaStatus::Ok };
    // A call from a destructor, as a thread ends, may find the thread's message gone.
    _ = LAST_ERROR.try_with(|text| text.replace(c_text(&message)));
    status
}

/// A zero byte would end the text early, so it becomes the character that depicts one.
pub(crate) fn c_text(text: &str) -> CString {
    CString::new(text).or_else(|_| CString::new(text.replace('\0', "\u{2400}"))).unwrap_or_default()
}

/// Returns the option that an integer from the game stands for.
pub(crate) fn chosen<T: Copy>(what: &str, code: u32, options: &[(u32, T)]) -> Fallible<T> {
    let found = options.iter().find(|option| option.0 == code);
    found.map_or_else(|| fail(LaStatus::OutOfRange, format!("{code} is not {what}")), |option| Ok(option.1))
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let status = match error.kind() {
            ErrorKind::Removed => LaStatus::StaleHandle,
            ErrorKind::WrongKind => LaStatus::WrongKind,
            ErrorKind::OutOfRange => LaStatus::OutOfRange,
            ErrorKind::UnknownName => LaStatus::UnknownName,
            ErrorKind::NameTaken => LaStatus::NameTaken,
            ErrorKind::WrongDriver => LaStatus::WrongDriver,
            ErrorKind::LimitReached => LaStatus::LimitReached,
            ErrorKind::BadFile => LaStatus::BadFile,
            _ => LaStatus::Unsuited,
        };
        Self(status, error.to_string())
    }
}

impl From<ProjectError> for Failure {
    fn from(error: ProjectError) -> Self {
        let status = match error {
            ProjectError::NoScene(_) => LaStatus::UnknownName,
            ProjectError::BadOption(_) => LaStatus::OutOfRange,
            _ => LaStatus::BadFile,
        };
        Self(status, error.to_string())
    }
}

impl From<LoadError> for Failure {
    fn from(error: LoadError) -> Self {
        let status = match error {
            LoadError::Newer(_) => LaStatus::SaveNewer,
            LoadError::OtherProject(_) => LaStatus::SaveOfOtherProject,
            LoadError::BrokenScene(_) => LaStatus::BadFile,
            _ => LaStatus::SaveDamaged,
        };
        Self(status, error.to_string())
    }
}

impl From<SkeletonError> for Failure {
    fn from(error: SkeletonError) -> Self {
        Self(LaStatus::Unsuited, error.to_string())
    }
}
