//! Finds the callee at a site, and suspends the frame for a call, an import or a pause.

use std::sync::Arc;

use rhai::{
    BinaryExpr, Dynamic, EvalAltResult, Expr, FnPtr, ImmutableString, Map, OpAssignment, Position, Stmt,
};

use super::callbacks::CallbackLoop;
use super::code::FunctionId;
use super::coroutine::{ConditionPoll, Frame, Pause, Returned, Step};
use super::environment::{Callee, Constants, Module};
use super::evaluation::OpenSite;
use super::frame::FunctionFrame;
use super::lower::block_of;
use super::this::{self, Key, This};
use super::tree::{Call, Dispatch, PathStep, Receiver, Root};
use super::walker::{Flow, Interrupt, Walker};
use crate::script::script_error::Fallible;

/// A script's function that a call reaches by way of its receiver.
struct Method {
    callee: Callee,
    /// The variables that a closure has captured, followed by the call's arguments.
    arguments: Vec<Dynamic>,
    has_this: bool,
}

impl Walker<'_> {
    fn suspend(&mut self, site: usize, step: Step) -> Flow {
        self.frame.site = Some(site);
        self.suspension = Some(step);
        Err(Interrupt::Suspended)
    }

    fn position_of(&self, site: usize) -> Position {
        self.runner.code.function(self.frame.function).sites[site].position
    }

    pub(super) fn import(&mut self, site: usize, path: &ImmutableString, alias: &ImmutableString) -> Flow {
        if let Some((_, returned)) = self.resuming.take() {
            if let Some(module) = returned.result?.try_cast::<Arc<Module>>() {
                self.global.push_import(alias.clone(), module.for_rhai.clone());
                Arc::make_mut(&mut self.frame.environment).imports.push((alias.clone(), module));
                return Ok(Dynamic::UNIT);
            }
        } else if let Some(&file) = self.runner.code.imports.get(path.as_str()) {
            let environment = self.frame.environment.entering(file, &[], Constants::default());
            let callee = Callee { function: FunctionId::top_of(file), environment };
            return self.suspend(site, Step::Call(self.frame_for(callee, None, Vec::new())));
        }
        Err(Box::new(EvalAltResult::ErrorModuleNotFound(path.to_string(), self.position_of(site))).into())
    }

    pub(super) fn call(&mut self, Call { site, native, dispatch }: &Call) -> Flow {
        if let Some((_, Returned { result, this, may_have_changed })) = self.resuming.take() {
            if let Some((receiver, this)) = dispatch.as_ref().and_then(|it| it.receiver.as_ref()).zip(this) {
                self.put_back(receiver, this, may_have_changed);
            }
            return Ok(result?);
        }
        if let Some(frame) = dispatch.as_ref().map(|it| self.dispatch(it)).transpose()?.flatten() {
            return self.suspend(*site, Step::Call(frame));
        }
        let open = OpenSite {
            call_level: self.global.level + 1,
            position: self.position_of(*site),
            pause: None.into(),
        };
        let value = self.evaluate(native, Some(&open))?;
        match open.pause.into_inner() {
            None => Ok(value),
            Some(Pause::For(wait)) => self.suspend(*site, Step::Pause(wait)),
            Some(Pause::Until { condition, deadline }) => {
                let poll = ConditionPoll { condition, deadline, is_calling: false };
                self.suspend(*site, Step::Call(Frame::Condition(poll)))
            }
        }
    }

    fn frame_for(&self, callee: Callee, this: Option<This>, arguments: Vec<Dynamic>) -> Frame {
        Frame::Function(FunctionFrame::new(self.runner.code, callee, this, arguments))
    }

    /// Returns the frame of the callee, or `None` if the callee is a native function that Rhai can call by itself.
    fn dispatch(&mut self, call: &Dispatch) -> Fallible<Option<Frame>> {
        let (code, environment) = (self.runner.code, &self.frame.environment);
        if !call.is_method {
            let count = call.receiver.iter().len() + call.arguments.len();
            let callee = match &*call.namespace {
                [] => environment.find(code, &call.name, count, None),
                namespace => environment.find_imported(code, namespace, &call.name, count),
            };
            if let Some(callee) = callee {
                let first =
                    call.receiver.as_ref().map(|first| self.evaluate(&first.whole, None)).transpose()?;
                let others = self.frame.operands[call.arguments.clone()].iter_mut().map(Dynamic::take);
                let arguments = first.map(Dynamic::flatten).into_iter().chain(others).collect();
                return Ok(Some(self.frame_for(callee, None, arguments)));
            }
        }
        let Some(receiver) = call.receiver.as_ref().filter(|_| call.namespace.is_empty()) else {
            return Ok(None);
        };
        let mut this = self.lend(receiver)?;
        let method = this.with(|value| self.method_of(value, call)).flatten();
        let arguments = &self.frame.operands[call.arguments.clone()];
        let this = match method {
            Some(Method { callee, arguments, has_this: true }) => {
                return Ok(Some(self.frame_for(callee, Some(this), arguments)));
            }
            Some(_) => this,
            None => match CallbackLoop::new(code, &self.frame.environment, &call.name, this, arguments) {
                Ok(callbacks) => return Ok(Some(Frame::Callbacks(callbacks.into()))),
                Err(this) => this,
            },
        };
        self.put_back(receiver, this, false);
        Ok(method.map(|method| self.frame_for(method.callee, None, method.arguments)))
    }

    fn method_of(&self, receiver: &Dynamic, call: &Dispatch) -> Option<Method> {
        let (code, environment) = (self.runner.code, &self.frame.environment);
        let arguments = &self.frame.operands[call.arguments.clone()];
        let this_type = self.runner.engine.map_type_name(receiver.type_name());
        let by_name = |name: &str, captured: &[Dynamic], arguments: &[Dynamic], has_this: bool| {
            let callee = environment.find(
                code,
                name,
                captured.len() + arguments.len(),
                has_this.then_some(this_type),
            )?;
            Some(Method { callee, arguments: [captured, arguments].concat(), has_this })
        };
        let by_pointer = |pointer: &FnPtr, arguments, has_this| {
            by_name(pointer.fn_name(), pointer.curry(), arguments, has_this)
        };
        let map = receiver.read_lock::<Map>();
        if call.name == "call" && receiver.is_fnptr() {
            by_pointer(&*receiver.read_lock()?, arguments, false)
        } else if !call.is_method {
            None
        } else if call.name == "call" {
            let (pointer, others) = arguments.split_first()?;
            by_pointer(&*pointer.read_lock()?, others, true)
        } else if let Some(pointer) =
            map.as_ref().and_then(|map| map.get(call.name.as_str())?.read_lock::<FnPtr>())
        {
            by_pointer(&pointer, arguments, true)
        } else {
            by_name(&call.name, &[], arguments, true)
        }
    }

    fn keys_of(&self, receiver: &Receiver) -> Option<Vec<Key>> {
        let key = |step: &PathStep| match step {
            PathStep::Property(name) => Some(Key::Name(name.clone())),
            PathStep::Index(slot) => Key::of(&self.frame.operands[*slot]),
        };
        receiver.path.iter().map(key).collect()
    }

    fn lend(&mut self, receiver: &Receiver) -> Fallible<This> {
        let lent = self.keys_of(receiver).and_then(|path| match &receiver.root {
            Root::Variable(name) => match self.frame.scope.get_mut(name) {
                Some(variable) => this::lend(variable, &path),
                None => this::lend(&mut self.frame.scope.get(name)?.flatten_clone().into_read_only(), &path),
            },
            Root::This => self.frame.this.as_mut()?.lend(&path),
            Root::Operand(slot) => this::lend(&mut self.frame.operands[*slot], &path),
            Root::Elsewhere => None,
        });
        lent.map_or_else(
            || self.evaluate(&receiver.whole, None).map(|value| This::Moved(value.flatten())),
            Ok,
        )
    }

    /// Ends the loan of a receiver. With `may_have_changed`, a receiver that a getter has made is given to the setter,
    /// as Rhai does after one of its own methods.
    fn put_back(&mut self, receiver: &Receiver, mut lent: This, may_have_changed: bool) {
        let is_back = self.keys_of(receiver).and_then(|path| match &receiver.root {
            Root::Variable(name) => Some(this::put_back(self.frame.scope.get_mut(name)?, &path, &mut lent)),
            Root::This => Some(self.frame.this.as_mut()?.put_back(&path, &mut lent)),
            Root::Operand(slot) => Some(this::put_back(&mut self.frame.operands[*slot], &path, &mut lent)),
            Root::Elsewhere => None,
        });
        if let This::Moved(value) = lent
            && may_have_changed
            && is_back != Some(true)
            && !matches!(receiver.root, Root::Operand(_))
        {
            let parts = BinaryExpr {
                lhs: receiver.whole.clone(),
                rhs: Expr::DynamicConstant(value.into(), Position::NONE),
            };
            let assignment = Stmt::Assignment((OpAssignment::new_assignment(Position::NONE), parts).into());
            // The error is ignored because the receiver may be a constant, or have no setter.
            self.evaluate(&Expr::Stmt(block_of([assignment]).into()), None).ok();
        }
    }
}
