//! The errors that bindings return to Rhai.

use rhai::EvalAltResult;

pub(crate) type Fallible<T> = Result<T, Box<EvalAltResult>>;

/// An error in a script, worded for the designer.
pub(crate) struct ScriptError(pub(crate) String);

impl From<crate::simulation::Error> for ScriptError {
    fn from(error: crate::simulation::Error) -> Self {
        Self(error.to_string())
    }
}

impl From<ScriptError> for Box<EvalAltResult> {
    fn from(error: ScriptError) -> Self {
        error.0.into()
    }
}
