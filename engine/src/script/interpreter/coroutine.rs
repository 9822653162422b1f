//! A stack of frames, which runs until it pauses or ends.

use std::sync::Arc;

use rhai::{Dynamic, EvalAltResult, FnPtr, NativeCallContext, Position};

use super::callbacks::CallbackLoop;
use super::code::{Code, FunctionId};
use super::environment::{Callee, Environment};
use super::evaluation::{Evaluation, Runner};
use super::frame::FunctionFrame;
use super::this::This;
use super::walker;
use crate::base::Tick;
use crate::config::Source;
use crate::script::limits::MAX_CALL_LEVELS;
use crate::script::script_error::Fallible;
use crate::script::wait::Wait;

pub(crate) struct Coroutine {
    /// The calls under way, outermost first. The first frame is always a function's.
    pub(crate) frames: Vec<Frame>,
    /// The position of the `start` or the `on` that the coroutine comes from.
    pub(crate) started_at: Position,
}

pub(crate) enum Frame {
    Function(FunctionFrame),
    Callbacks(Box<CallbackLoop>),
    Condition(ConditionPoll),
}

/// A call of `wait_until`.
pub(crate) struct ConditionPoll {
    pub(crate) condition: FnPtr,
    pub(crate) deadline: Option<Tick>,
    /// Whether the condition is running, as opposed to the poll waiting for the next tick.
    pub(crate) is_calling: bool,
}

/// What a native function asks the interpreter to do once the function has returned.
pub(crate) enum Pause {
    For(Wait),
    Until { condition: FnPtr, deadline: Option<Tick> },
}

pub(crate) enum Progress {
    Paused(Wait),
    /// The first frame has returned this value, and had this environment at its end.
    Ended(Dynamic, Arc<Environment>),
}

/// What a frame asks for when it stops running.
pub(crate) enum Step {
    Call(Frame),
    Pause(Wait),
    Return(Fallible<Dynamic>),
}

/// What a suspended frame is resumed with.
pub(crate) struct Returned {
    pub(crate) result: Fallible<Dynamic>,
    /// The receiver that the frame had lent to its callee.
    pub(crate) this: Option<This>,
    /// Whether one of Rhai's own methods may have changed the receiver.
    pub(crate) may_have_changed: bool,
}

impl From<Fallible<Dynamic>> for Returned {
    fn from(result: Fallible<Dynamic>) -> Self {
        Self { result, this: None, may_have_changed: false }
    }
}

impl Coroutine {
    /// Creates a coroutine that runs the top level of the script's own file.
    pub(crate) fn from_top(code: &Code) -> Self {
        let callee =
            Callee { function: FunctionId::top_of(0), environment: Environment::of_own_file().into() };
        Self {
            frames: vec![Frame::Function(FunctionFrame::new(code, callee, None, []))],
            started_at: Position::NONE,
        }
    }

    /// Creates a coroutine that calls a function. A native function is called at once, and then there is no coroutine.
    pub(crate) fn calling(
        runner: Runner<'_>,
        environment: &Arc<Environment>,
        function: &FnPtr,
        this: Option<Dynamic>,
        arguments: Vec<Dynamic>,
        started_at: Position,
    ) -> Fallible<Option<Self>> {
        match call_pointer(runner, environment, function, this, arguments, started_at) {
            Step::Call(frame) => Ok(Some(Self { frames: vec![frame], started_at })),
            Step::Return(Err(error)) => Err(error),
            _ => Ok(None),
        }
    }

    /// Runs the coroutine. `result` is the value of the call at which the coroutine has paused.
    pub(crate) fn resume(&mut self, runner: Runner<'_>, result: Dynamic) -> Fallible<Progress> {
        let mut returned = Some(Ok(result).into());
        loop {
            let mut frame = self.frames.pop().expect("a coroutine is not resumed after its end");
            let level = self.frames.iter().chain([&frame]).filter(|frame| frame.is_call()).count();
            let caller = self.innermost_function();
            let called_at = caller.map_or(self.started_at, |caller| caller.position(runner.code));
            let step = match (&mut frame, caller) {
                (Frame::Function(_), _) if level > MAX_CALL_LEVELS => {
                    Step::Return(Err(EvalAltResult::ErrorStackOverflow(called_at).into()))
                }
                (Frame::Function(frame), _) => walker::advance(runner, frame, level, returned),
                (Frame::Callbacks(callbacks), Some(caller)) => {
                    callbacks.advance(runner.code, &caller.environment, returned)
                }
                (Frame::Condition(poll), Some(caller)) => poll
                    .advance(runner, &caller.environment, returned, called_at)
                    .unwrap_or_else(|error| Step::Return(Err(error))),
                (_, None) => unreachable!("the first frame is a function's"),
            };
            returned = match (step, frame, caller) {
                (Step::Pause(wait), frame, _) => {
                    self.frames.push(frame);
                    return Ok(Progress::Paused(wait));
                }
                (Step::Call(callee), frame, _) => {
                    self.frames.reserve_exact(2);
                    self.frames.extend([frame, callee]);
                    None
                }
                (Step::Return(result), Frame::Function(frame), None) => {
                    let value = frame.finish(runner, result, called_at).or_else(|error| match *error {
                        EvalAltResult::Exit(value, _) => Ok(value),
                        _ => Err(error),
                    })?;
                    return Ok(Progress::Ended(value, frame.environment));
                }
                (Step::Return(result), Frame::Function(frame), _) => Some(Returned {
                    result: frame.finish(runner, result, called_at),
                    this: frame.this,
                    may_have_changed: false,
                }),
                (Step::Return(result), Frame::Callbacks(callbacks), Some(caller)) => Some(Returned {
                    result: result.map_err(|error| {
                        callbacks.wrap(error, &runner.code.files[caller.function.file].path, called_at)
                    }),
                    may_have_changed: callbacks.may_have_changed(runner.code, &caller.environment),
                    this: Some(callbacks.collection),
                }),
                (Step::Return(mut result), ..) => {
                    if let Some(error) = result.as_mut().err().filter(|error| error.position().is_none()) {
                        error.set_position(called_at);
                    }
                    Some(result.into())
                }
            };
        }
    }

    /// Returns whether the engine has started the coroutine, as opposed to a script's `start` or `on`.
    pub(crate) fn is_from_engine(&self) -> bool {
        self.started_at.is_none()
    }

    fn innermost_function(&self) -> Option<&FunctionFrame> {
        self.frames
            .iter()
            .rev()
            .find_map(|frame| if let Frame::Function(it) = frame { Some(it) } else { None })
    }

    /// Returns each function's call level, its number of variables, and all the values that it holds.
    pub(crate) fn calls(&self) -> impl Iterator<Item = (usize, usize, impl Iterator<Item = &Dynamic>)> {
        let mut level = 0;
        self.frames.iter().filter_map(move |frame| {
            level += usize::from(frame.is_call());
            let Frame::Function(FunctionFrame { scope, operands, this, .. }) = frame else { return None };
            let this = if let Some(This::Moved(value)) = this { Some(value) } else { None };
            Some((level, scope.len(), scope.iter_raw().map(|(.., value)| value).chain(operands).chain(this)))
        })
    }

    /// Returns the position, in the script's own file, of the outermost call that is under way.
    pub(crate) fn outermost_position(&self, code: &Code) -> Position {
        match self.frames.first() {
            Some(Frame::Function(frame)) if frame.function.file == 0 => frame.position(code),
            _ => Position::NONE,
        }
    }

    /// Returns the file and the position of the call at which the coroutine is paused.
    pub(crate) fn pause_point<'c>(&self, code: &'c Code) -> Option<(&'c Arc<Source>, Position)> {
        let frame = self.innermost_function()?;
        Some((&code.files[frame.function.file].source, frame.position(code)))
    }
}

impl Frame {
    /// Returns whether the frame counts towards the depth of calls, which a file's top level does not.
    fn is_call(&self) -> bool {
        !matches!(self, Self::Function(frame) if frame.function.index == 0)
    }
}

impl ConditionPoll {
    fn advance(
        &mut self,
        runner: Runner<'_>,
        environment: &Arc<Environment>,
        returned: Option<Returned>,
        called_at: Position,
    ) -> Fallible<Step> {
        let answer = match returned.filter(|_| std::mem::take(&mut self.is_calling)) {
            Some(returned) => returned.result,
            None => match call_pointer(runner, environment, &self.condition, None, Vec::new(), called_at) {
                Step::Return(answer) => answer,
                call => {
                    self.is_calling = true;
                    return Ok(call);
                }
            },
        };
        let holds = (runner.read_flag)(&answer?)?;
        let is_over = holds || self.deadline.is_some_and(|deadline| runner.now >= deadline);
        Ok(if is_over { Step::Return(Ok(holds.into())) } else { Step::Pause(Wait::NextTick) })
    }
}

/// Returns the frame of the script's function that a pointer names, or else the result of Rhai's own call.
fn call_pointer(
    runner: Runner<'_>,
    environment: &Arc<Environment>,
    function: &FnPtr,
    this: Option<Dynamic>,
    arguments: Vec<Dynamic>,
    called_at: Position,
) -> Step {
    let count = function.curry().len() + arguments.len();
    let this_type = this.as_ref().map(|this| runner.engine.map_type_name(this.type_name()));
    if let Some(callee) = environment.find(runner.code, function.fn_name(), count, this_type) {
        let arguments = function.iter_curry().cloned().chain(arguments);
        return Step::Call(Frame::Function(FunctionFrame::new(
            runner.code,
            callee,
            this.map(This::Moved),
            arguments,
        )));
    }
    let global = environment.for_rhai(runner, environment.files.last().copied().unwrap_or(0), 0);
    let context = NativeCallContext::from((runner.engine, function.fn_name(), None, &global, called_at));
    let evaluation = Evaluation { operands: &[], environment, site: None };
    Step::Return(evaluation.run(|| function.call_raw(&context, None, arguments)))
}
