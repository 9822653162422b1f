//! The entry points of a strand: the top of the script, a closure that the script passed to `start` or `on`, or the
//! function of a sensor or an action.

#![expect(deprecated, reason = "Rhai marks stored contexts as deprecated only to say that they may change")]

use rhai::{Dynamic, FnPtr, NativeCallContext, NativeCallContextStore, Position};

use super::memory::Reservations;
use super::strand_handle::StrandHandle;
use crate::base::{Datum, Name};
use crate::config::Location;
use crate::script::Program;
use crate::script::positions::location;

/// A callback behind Rhai's own pointer type, which is `Send + Sync` if another crate in the game switches on
/// Rhai's feature `sync`.
pub(crate) type SharedCallback = rhai::Shared<Callback>;

/// A closure that a script has passed to the engine, to be run later on a strand of its own.
pub(crate) struct Callback {
    pub(crate) function: FnPtr,
    /// The imports and constants of the place where the closure was passed, which a plain call would lose.
    pub(crate) call_context: NativeCallContextStore,
    pub(crate) takes_data: bool,
    /// The memory of the variables that the closure has captured.
    _captured: Reservations,
}

impl Callback {
    pub(crate) fn new(
        call: &NativeCallContext<'_>,
        function: FnPtr,
        takes_data: bool,
        captured: Reservations,
    ) -> SharedCallback {
        let mut call_context = call.store_data();
        // The callback runs on a stack of its own, so its call depth starts at 0.
        call_context.global.level = 0;

        SharedCallback::new(Self { function, call_context, takes_data, _captured: captured })
    }
}

pub(crate) enum Entry {
    Top,
    /// Runs a closure with an event's data, or with the handle that `start` gave.
    Call(SharedCallback, Datum, Option<StrandHandle>),
    /// Runs the constants and imports of a file of functions, and returns the [`Callback`] that holds them.
    Prelude,
    Function(FunctionCall),
}

pub(crate) struct FunctionCall {
    pub(crate) prelude: SharedCallback,
    pub(crate) name: Name,
    pub(crate) arguments: Vec<Dynamic>,
    pub(crate) this: Option<Dynamic>,
}

impl Entry {
    pub(crate) fn location(&self, program: &Program) -> Location {
        match self {
            Self::Call(callback, ..) => location(&program.unit.source, callback.call_context.pos),
            Self::Function(call) => program.location_of(&call.name),
            Self::Top | Self::Prelude => location(&program.unit.source, Position::START),
        }
    }
}

/// The name of the function that ends a prelude. No designer would choose this name.
pub(crate) const CAPTURE: &str = "_c_0_";
