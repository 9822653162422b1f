//! Runs a script on a stack of its own, so that it can pause anywhere. All `unsafe` code is here.
//!
//! Rhai's callbacks must be `'static`, so they find the running fiber through a thread-local.

use std::cell::{Cell, RefCell};
use std::ptr::NonNull;

use corosensei::stack::{DefaultStack, Stack};
use corosensei::{Coroutine, CoroutineResult, Yielder};

use super::context::Context;
use super::wait::Wait;

/// Address space only: a script touches a few dozen kilobytes unless it nests deeply.
const STACK_BYTES: usize = if cfg!(debug_assertions) { 16 << 20 } else { 4 << 20 };
/// Kept free for whatever runs between two of Rhai's progress checks.
const STACK_RESERVE: usize = 1 << 20;

const MAX_SPARE_STACKS: usize = 64;

thread_local! {
    /// Mapping a new stack would cost more than a whole sensor.
    static SPARE_STACKS: RefCell<Vec<DefaultStack>> = const { RefCell::new(Vec::new()) };
    /// Set while `resume` runs, and taken while `with_context` has it.
    static CONTEXT: Cell<Option<NonNull<()>>> = const { Cell::new(None) };
    /// Set only while the fiber that it belongs to is running.
    static YIELDER: Cell<Option<NonNull<Yielder<(), Wait>>>> = const { Cell::new(None) };
    static STACK_FLOOR: Cell<usize> = const { Cell::new(0) };
}

pub(crate) fn stack() -> std::io::Result<DefaultStack> {
    SPARE_STACKS.with_borrow_mut(Vec::pop).map_or_else(|| DefaultStack::new(STACK_BYTES), Ok)
}

pub(crate) enum FiberStep<T> {
    Paused(Wait),
    Ended(T),
}

pub(crate) struct Fiber<T> {
    /// Taken only by `drop`.
    coroutine: Option<Coroutine<(), Wait, T>>,
    stack_floor: usize,
}

impl<T: 'static> Fiber<T> {
    /// `body` must return soon once `with_context` gives `None`: that is how a fiber is stopped.
    pub(crate) fn new(stack: DefaultStack, body: impl FnOnce() -> T + 'static) -> Self {
        let stack_floor = stack.limit().get() + STACK_RESERVE;
        let coroutine = Coroutine::with_stack(stack, |yielder, ()| {
            YIELDER.set(Some(NonNull::from(yielder)));
            body()
        });
        Self { coroutine: Some(coroutine), stack_floor }
    }

    /// Lends `context` to the script until it pauses or ends.
    pub(crate) fn resume(&mut self, context: &mut Context<'_>) -> FiberStep<T> {
        self.run(Some(NonNull::from(context).cast()))
    }
}

impl<T> Fiber<T> {
    fn run(&mut self, context: Option<NonNull<()>>) -> FiberStep<T> {
        let _outer = Registers::replace(context, self.stack_floor);
        match self.coroutine.as_mut().map(|coroutine| coroutine.resume(())) {
            Some(CoroutineResult::Yield(wait)) => FiberStep::Paused(wait),
            Some(CoroutineResult::Return(result)) => FiberStep::Ended(result),
            None => FiberStep::Paused(Wait::NextTick),
        }
    }
}

impl<T> Drop for Fiber<T> {
    /// Lets the body return by itself. Unwinding it would abort a host built with `panic = "abort"`.
    fn drop(&mut self) {
        if self.coroutine.as_ref().is_some_and(|coroutine| !coroutine.done()) {
            self.run(None);
        }
        if let Some(stack) = self.coroutine.take().filter(Coroutine::done).map(Coroutine::into_stack) {
            // This fails only while the thread is ending.
            let _ = SPARE_STACKS.try_with(|spare| {
                let mut spare = spare.borrow_mut();
                spare.push(stack);
                spare.truncate(MAX_SPARE_STACKS);
            });
        }
    }
}

/// Puts the thread-locals back when a resume ends, also by a panic.
struct Registers(Option<NonNull<()>>, Option<NonNull<Yielder<(), Wait>>>, usize);

impl Registers {
    fn replace(context: Option<NonNull<()>>, stack_floor: usize) -> Self {
        Self(CONTEXT.replace(context), YIELDER.take(), STACK_FLOOR.replace(stack_floor))
    }
}

impl Drop for Registers {
    fn drop(&mut self) {
        CONTEXT.set(self.0);
        YIELDER.set(self.1);
        STACK_FLOOR.set(self.2);
    }
}

/// `None` outside a script, in one that is being stopped, and inside another such call.
pub(crate) fn with_context<R>(work: impl FnOnce(&mut Context<'_>) -> R) -> Option<R> {
    let pointer = CONTEXT.take()?;
    // SAFETY: the pointer comes from the `&mut` that the running `resume` holds and does not use.
    // Taking it out makes this the only reference. `pause` does nothing while it is out, so the
    // reference ends before `resume` returns, and `work` cannot keep a lifetime that it cannot name.
    let result = work(unsafe { pointer.cast::<Context<'_>>().as_mut() });
    CONTEXT.set(Some(pointer));
    Some(result)
}

/// Pauses until the next `resume`, or returns at once where `with_context` would give `None`.
pub(crate) fn pause(wait: Wait) {
    if let Some(yielder) = CONTEXT.get().and_then(|_| YIELDER.take()) {
        // SAFETY: `run` clears the yielder on the way in and out, and only a fiber's own code sets
        // it. So it belongs to the fiber that is running now, on whose stack it lives.
        unsafe { yielder.as_ref() }.suspend(wait);
        YIELDER.set(Some(yielder));
    }
}

pub(crate) fn is_stack_low() -> bool {
    let here = 0_u8;
    std::ptr::from_ref(&here).addr() < STACK_FLOOR.get()
}
