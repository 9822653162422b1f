//! Runs code on a stack of its own, so that a script can pause (suspend) anywhere. All `unsafe` code is here.
//!
//! Rhai's callbacks must be `'static`, so they find the running fiber through thread-locals.

use std::any::TypeId;
use std::cell::{Cell, RefCell};
use std::ptr::NonNull;

use corosensei::stack::{DefaultStack, Stack};
use corosensei::{Coroutine, CoroutineResult, Yielder};

/// The size of a fiber's stack. This reserves address space only: a script touches a few dozen kilobytes unless it
/// nests deeply.
const STACK_BYTES: usize = if cfg!(debug_assertions) { 16 << 20 } else { 4 << 20 };
/// The bytes of stack that are kept free for whatever runs between two of Rhai's progress checks.
const STACK_RESERVE: usize = 1 << 20;

const MAX_SPARE_STACKS: usize = 64;

thread_local! {
    /// A pool of unused stacks. Mapping a new stack would cost more than running a whole sensor.
    static SPARE_STACKS: RefCell<Vec<DefaultStack>> = const { RefCell::new(Vec::new()) };
    /// The [`FiberKind`] of the running fiber, which gives the types behind `CONTEXT` and `YIELDER`.
    static KIND: Cell<Option<TypeId>> = const { Cell::new(None) };
    /// The context that `resume` has lent. The pointer is taken out while `with_context` uses it.
    static CONTEXT: Cell<Option<NonNull<()>>> = const { Cell::new(None) };
    /// The yielder of the running fiber. It is set only while that fiber is running.
    static YIELDER: Cell<Option<NonNull<()>>> = const { Cell::new(None) };
    /// The address below which the running fiber's stack counts as low.
    static STACK_FLOOR: Cell<usize> = const { Cell::new(0) };
}

pub(crate) fn stack() -> std::io::Result<DefaultStack> {
    SPARE_STACKS.with_borrow_mut(Vec::pop).map_or_else(|| DefaultStack::new(STACK_BYTES), Ok)
}

/// The types that pass into and out of a fiber.
pub(crate) trait FiberKind: 'static {
    /// The value that the caller lends to the fiber for one resume.
    type Context<'a>;
    /// The value that the fiber passes to its caller when it pauses.
    type Yield: 'static;
}

pub(crate) enum FiberStep<Y, T> {
    Paused(Y),
    Ended(T),
}

/// A stackful coroutine whose body returns a `T`.
pub(crate) struct Fiber<K: FiberKind, T> {
    /// The fiber's coroutine. Only `drop` takes it out.
    coroutine: Option<Coroutine<(), K::Yield, T>>,
    stack_floor: usize,
}

impl<K: FiberKind, T: 'static> Fiber<K, T> {
    /// Creates a fiber that has not started. `body` must return soon once `with_context` returns `None`: that is
    /// how a fiber is stopped.
    pub(crate) fn new(stack: DefaultStack, body: impl FnOnce() -> T + 'static) -> Self {
        let stack_floor = stack.limit().get() + STACK_RESERVE;
        let coroutine = Coroutine::with_stack(stack, |yielder: &Yielder<(), K::Yield>, ()| {
            YIELDER.set(Some(NonNull::from(yielder).cast()));
            body()
        });
        Self { coroutine: Some(coroutine), stack_floor }
    }

    /// Resumes the fiber, and lends it `context` until it pauses or ends.
    pub(crate) fn resume(&mut self, context: &mut K::Context<'_>) -> FiberStep<K::Yield, T> {
        self.run(Some(NonNull::from(context).cast()))
    }
}

impl<K: FiberKind, T> Fiber<K, T> {
    fn run(&mut self, context: Option<NonNull<()>>) -> FiberStep<K::Yield, T> {
        let coroutine = self.coroutine.as_mut().expect("only `drop` takes the coroutine, after its last run");
        let _outer = SavedThreadLocals::replace(TypeId::of::<K>(), context, self.stack_floor);
        match coroutine.resume(()) {
            CoroutineResult::Yield(value) => FiberStep::Paused(value),
            CoroutineResult::Return(result) => FiberStep::Ended(result),
        }
    }
}

impl<K: FiberKind, T> Drop for Fiber<K, T> {
    /// Lets the body return by itself. Unwinding the body would abort a game built with `panic = "abort"`.
    fn drop(&mut self) {
        if self.coroutine.as_ref().is_some_and(|coroutine| !coroutine.done()) {
            self.run(None);
        }
        if let Some(stack) = self.coroutine.take().filter(Coroutine::done).map(Coroutine::into_stack) {
            // The error is ignored because `try_with` fails only while the thread is ending.
            let _ = SPARE_STACKS.try_with(|spare| {
                let mut spare = spare.borrow_mut();
                spare.push(stack);
                spare.truncate(MAX_SPARE_STACKS);
            });
        }
    }
}

/// Restores the thread-locals when a resume ends, even by a panic.
struct SavedThreadLocals {
    kind: Option<TypeId>,
    context: Option<NonNull<()>>,
    yielder: Option<NonNull<()>>,
    stack_floor: usize,
}

impl SavedThreadLocals {
    fn replace(kind: TypeId, context: Option<NonNull<()>>, stack_floor: usize) -> Self {
        Self {
            kind: KIND.replace(Some(kind)),
            context: CONTEXT.replace(context),
            yielder: YIELDER.take(),
            stack_floor: STACK_FLOOR.replace(stack_floor),
        }
    }
}

impl Drop for SavedThreadLocals {
    fn drop(&mut self) {
        KIND.set(self.kind);
        CONTEXT.set(self.context);
        YIELDER.set(self.yielder);
        STACK_FLOOR.set(self.stack_floor);
    }
}

fn is_running<K: FiberKind>() -> bool {
    KIND.get() == Some(TypeId::of::<K>())
}

/// Calls `work` with the running fiber's context. Returns `None` outside a fiber of this kind, in a fiber that is
/// being stopped, and inside another call of this function.
pub(crate) fn with_context<K: FiberKind, R>(work: impl FnOnce(&mut K::Context<'_>) -> R) -> Option<R> {
    if !is_running::<K>() {
        return None;
    }
    let pointer = CONTEXT.take()?;
    // SAFETY: the pointer comes from the `&mut` that the running `resume` holds and does not use, and the check of
    // `KIND` shows that it points to a `K::Context`. Taking the pointer out makes this the only reference. `pause`
    // does nothing while the pointer is out, so the reference ends before `resume` returns, and `work` cannot keep
    // a lifetime that it cannot name.
    let result = work(unsafe { pointer.cast::<K::Context<'_>>().as_mut() });
    CONTEXT.set(Some(pointer));
    Some(result)
}

/// Pauses (suspends) the running fiber until the next `resume`, and passes `value` to the fiber's caller. Returns
/// at once where `with_context` would return `None`.
pub(crate) fn pause<K: FiberKind>(value: K::Yield) {
    if is_running::<K>()
        && CONTEXT.get().is_some()
        && let Some(yielder) = YIELDER.take()
    {
        // SAFETY: `run` clears the yielder on the way in and out, and only a fiber's own code sets it. So the
        // yielder belongs to the fiber that is running now, on whose stack it lives. The check of `KIND` shows that
        // this fiber yields a `K::Yield`.
        unsafe { yielder.cast::<Yielder<(), K::Yield>>().as_ref() }.suspend(value);
        YIELDER.set(Some(yielder));
    }
}

pub(crate) fn is_stack_low() -> bool {
    let here = 0_u8;
    std::ptr::from_ref(&here).addr() < STACK_FLOOR.get()
}
