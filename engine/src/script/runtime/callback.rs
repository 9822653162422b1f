//! The entry points of a strand: the top of the script, a closure that the script passed to `start` or `on`, or the
//! function of a sensor or an action.

use std::sync::Arc;

use rhai::{Dynamic, FnPtr, Position};

use super::convert;
use super::memory::Reservations;
use super::strand_handle::StrandHandle;
use crate::base::{Datum, Name};
use crate::config::Location;
use crate::script::Program;
use crate::script::interpreter::{Coroutine, Environment, Runner};
use crate::script::positions::location;
use crate::script::prelude::non_shadowing_name;
use crate::script::script_error::Fallible;

/// A closure that a script has passed to the engine, to be run later on a strand of its own.
pub(crate) struct Callback {
    pub(crate) function: FnPtr,
    /// The imports and constants of the place where the closure was passed.
    pub(crate) environment: Arc<Environment>,
    pub(crate) passed_at: Position,
    pub(crate) takes_data: bool,
    /// The memory of the variables that the closure has captured.
    pub(crate) captured: Reservations,
}

pub(crate) enum Entry {
    Top,
    /// Runs a closure with an event's data, or with the handle that `start` gave.
    Call(Arc<Callback>, Datum, Option<StrandHandle>),
    Function(FunctionCall),
}

pub(crate) struct FunctionCall {
    /// The constants and imports of the function's file.
    pub(crate) prelude: Arc<Environment>,
    pub(crate) name: Name,
    pub(crate) arguments: Vec<Dynamic>,
    pub(crate) this: Option<Dynamic>,
}

impl Entry {
    pub(crate) fn location(&self, program: &Program) -> Location {
        match self {
            Self::Call(callback, ..) => location(&program.unit.source, callback.passed_at),
            Self::Function(call) => program.location_of(&call.name),
            Self::Top => location(&program.unit.source, Position::START),
        }
    }

    /// Returns the coroutine that runs from this entry point, or `None` if a native function has run instead.
    pub(crate) fn into_coroutine(self, runner: Runner<'_>) -> Fallible<Option<Coroutine>> {
        match self {
            Self::Top => Ok(Some(Coroutine::from_top(runner.code))),
            Self::Call(callback, data, _) => {
                let Callback { function, environment, passed_at, takes_data, .. } = &*callback;
                let arguments = takes_data.then(|| convert::dynamic(data)).into_iter().collect();
                Coroutine::calling(runner, environment, function, None, arguments, *passed_at)
            }
            Self::Function(FunctionCall { prelude, name, arguments, this }) => {
                let function = FnPtr::new(non_shadowing_name(&name, arguments.len()))?;
                Coroutine::calling(runner, &prelude, &function, this, arguments, Position::NONE)
            }
        }
    }
}
