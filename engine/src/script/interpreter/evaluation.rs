//! Hands an expression to Rhai, and lets the expression reach the frame that it belongs to.

use std::cell::Cell;
use std::sync::Arc;

use rhai::{CustomExpr, Dynamic, Engine, EvalAltResult, EvalContext, Expr, INT, NativeCallContext, Position};
use scoped_tls_hkt::scoped_thread_local;

use super::code::Code;
use super::coroutine::Pause;
use super::environment::Environment;
use crate::base::Tick;
use crate::script::script_error::{Fallible, ScriptError};

/// What running any frame needs.
#[derive(Clone, Copy)]
pub(crate) struct Runner<'a> {
    pub(crate) engine: &'a Engine,
    pub(crate) code: &'a Code,
    pub(crate) now: Tick,
    /// Reads the answer of the closure of `wait_until`.
    pub(crate) read_flag: fn(&Dynamic) -> Result<bool, ScriptError>,
}

/// The parts of a frame that Rhai's callbacks need. Those callbacks are `'static`, so a thread-local lends the parts.
#[derive(Clone, Copy)]
pub(super) struct Evaluation<'a> {
    pub(super) operands: &'a [Dynamic],
    pub(super) environment: &'a Arc<Environment>,
    pub(super) site: Option<&'a OpenSite>,
}

/// The one call in an expression that may pause.
pub(super) struct OpenSite {
    pub(super) call_level: usize,
    pub(super) position: Position,
    pub(super) pause: Cell<Option<Pause>>,
}

scoped_thread_local!(static EVALUATION: for<'a> Evaluation<'a>);

impl Evaluation<'_> {
    pub(super) fn run<R>(self, work: impl FnOnce() -> R) -> R {
        EVALUATION.set(self, work)
    }
}

/// Returns the environment of the frame whose code is running.
pub(crate) fn current_environment() -> Arc<Environment> {
    EVALUATION.with(|evaluation| Arc::clone(evaluation.environment))
}

/// Asks for a pause once the native function has returned, and gives that function a value to return, which is dropped.
///
/// This fails unless the interpreter has made the call itself, and so can suspend the caller.
pub(crate) fn pause(call: &NativeCallContext<'_>, pause: Pause) -> Result<Dynamic, ScriptError> {
    let is_this_call =
        |site: &&OpenSite| (site.call_level, site.position) == (call.call_level(), call.call_position());
    let asked = EVALUATION
        .with(|evaluation| evaluation.site.filter(is_this_call).map(|site| site.pause.set(Some(pause))));
    asked.map(Dynamic::from).ok_or_else(|| {
        ScriptError(format!(
            "a script cannot pause here, inside a closure that a function such as `sort` calls; {PAUSE_OUTSIDE}"
        ))
    })
}

pub(crate) const PAUSE_OUTSIDE: &str =
    "wait in a `for` loop first, and keep the results in an array for the closure";

const OPERAND: &str = "$operand";

pub(super) fn register(engine: &mut Engine) {
    register_expression(engine, OPERAND, |_, slot| {
        let slot = slot.as_int().ok().and_then(|slot| usize::try_from(slot).ok());
        let operand = EVALUATION.with(|evaluation| evaluation.operands.get(slot?).cloned());
        operand.ok_or_else(|| "an operand is missing".into())
    });
}

/// Returns an expression whose value is the operand in `slot`.
pub(super) fn placeholder(slot: usize, position: Position) -> Expr {
    custom_expression(OPERAND, (slot as INT).into(), position)
}

pub(super) fn slot_of(placeholder: &Expr) -> Option<usize> {
    let Expr::Custom(custom, _) = placeholder else { return None };
    custom.state.as_int().ok()?.try_into().ok()
}

/// Registers a kind of expression that only the interpreter builds. No script can spell its `key`.
pub(super) fn register_expression(
    engine: &mut Engine,
    key: &'static str,
    evaluate: fn(&mut EvalContext<'_, '_, '_, '_, '_, '_>, &Dynamic) -> Fallible<Dynamic>,
) {
    engine.register_custom_syntax_with_state_raw(
        key,
        |_, _, _| Ok(None),
        false,
        move |context, _, state| evaluate(context, state),
    );
}

pub(super) fn custom_expression(key: &'static str, state: Dynamic, position: Position) -> Expr {
    let custom = CustomExpr {
        inputs: Default::default(),
        tokens: [key.into()].into_iter().collect(),
        state,
        scope_may_be_changed: false,
        self_terminated: false,
    };
    Expr::Custom(custom.into(), position)
}

pub(super) fn as_bool(value: &Dynamic, position: Position) -> Fallible<bool> {
    value
        .as_bool()
        .map_err(|found| EvalAltResult::ErrorMismatchDataType("bool".into(), found.into(), position).into())
}
