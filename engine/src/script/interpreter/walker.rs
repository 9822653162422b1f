//! Walks a function's tree until the function returns or is suspended. `calls.rs` has what happens at a site.

use std::sync::Arc;

use rhai::{Caches, Dynamic, EvalAltResult, EvalContext, Expr, GlobalRuntimeState, ImmutableString};

use super::coroutine::{Returned, Step};
use super::evaluation::{Evaluation, OpenSite, Runner, as_bool};
use super::exceptions::{Field, catching, error_from};
use super::frame::FunctionFrame;
use super::iterables;
use super::tree::{Condition, Depth, For, Kind, Loop, Node, Switch, Try};
use crate::script::script_error::Fallible;

/// Why a node has no value. As in Rhai, `break`, `continue` and `return` travel as errors.
pub(super) enum Interrupt {
    Error(Box<EvalAltResult>),
    /// The frame is suspended, and keeps its variables and operands as they are.
    Suspended,
}

impl From<Box<EvalAltResult>> for Interrupt {
    fn from(error: Box<EvalAltResult>) -> Self {
        Self::Error(error)
    }
}

pub(super) type Flow<T = Dynamic> = Result<T, Interrupt>;

pub(super) struct Walker<'a> {
    pub(super) runner: Runner<'a>,
    pub(super) frame: &'a mut FunctionFrame,
    pub(super) global: GlobalRuntimeState,
    caches: &'a mut Caches,
    /// The site that the walker is on its way down to, and what the call there has returned.
    pub(super) resuming: Option<(usize, Returned)>,
    /// What the frame is suspended for.
    pub(super) suspension: Option<Step>,
}

pub(super) fn advance(
    runner: Runner<'_>,
    frame: &mut FunctionFrame,
    level: usize,
    returned: Option<Returned>,
) -> Step {
    // Rhai's cache does not know which files a call was resolved in. A sensor may also find the cache in use.
    let mut shared = runner.code.caches.try_lock().ok().filter(|_| frame.environment.files.len() == 1);
    let mut own = None;
    let caches = shared.as_deref_mut().unwrap_or_else(|| own.insert(Caches::new()));
    let body = &runner.code.function(frame.function).body;
    let global = frame.environment.for_rhai(runner, frame.function.file, level);
    let mut walker =
        Walker { runner, global, caches, resuming: frame.site.zip(returned), frame, suspension: None };
    match walker.run(body) {
        Ok(value) => Step::Return(Ok(value)),
        Err(Interrupt::Error(error)) => Step::Return(Err(error)),
        Err(Interrupt::Suspended) => walker.suspension.expect("a site says what it suspends the frame for"),
    }
}

impl Walker<'_> {
    /// Has Rhai evaluate an expression.
    pub(super) fn evaluate(&mut self, expr: &Expr, site: Option<&OpenSite>) -> Fallible<Dynamic> {
        self.evaluate_in_scope(expr, site, true)
    }

    #[expect(deprecated, reason = "Rhai marks this function as deprecated only to say that it may change")]
    fn evaluate_in_scope(
        &mut self,
        expr: &Expr,
        site: Option<&OpenSite>,
        is_own_block: bool,
    ) -> Fallible<Dynamic> {
        let FunctionFrame { scope, operands, this, environment, .. } = &mut *self.frame;

        let mut evaluate = |this: Option<&mut Dynamic>| {
            let mut context =
                EvalContext::new(self.runner.engine, &mut self.global, self.caches, scope, this);
            Evaluation { operands, environment, site }
                .run(|| context.eval_expression_tree_raw(&expr.into(), is_own_block))
        };
        // If another strand has removed the value of `this`, only a use of `this` fails.
        this.as_mut()
            .and_then(|this| this.with(|this| evaluate(Some(this))))
            .unwrap_or_else(|| evaluate(None))
    }

    /// Returns whether the node has already run, or is not on the way to the site that is being resumed.
    fn skips(&self, node: &Node) -> bool {
        self.resuming.as_ref().is_some_and(|(site, _)| !node.sites.contains(site))
    }

    fn is_resuming_in(&self, node: &Node) -> bool {
        self.resuming.is_some() && !self.skips(node)
    }

    /// Returns the items from the one that is being resumed onwards, or all of them.
    fn remaining<'t, T>(&self, items: &'t [T], node_of: fn(&T) -> &Node) -> &'t [T] {
        &items[items.iter().take_while(|item| self.skips(node_of(item))).count()..]
    }

    fn run(&mut self, node: &Node) -> Flow {
        match &node.kind {
            Kind::Expression(expr) => Ok(self.evaluate(expr, None)?),
            Kind::Statements { block, is_global } => {
                self.global.scope_level = (!is_global).into();
                Ok(self.evaluate_in_scope(block, None, false)?)
            }
            Kind::Block(nodes, depth) => {
                let result =
                    self.remaining(nodes, |it| it).iter().try_fold(Dynamic::UNIT, |_, node| self.run(node));
                if let Some(depth) = depth { self.unwind(result, *depth) } else { result }
            }
            Kind::WithOperands { operands, first_slot, body } => {
                let result = self.push_all(operands).and_then(|()| self.run(body));
                if !matches!(result, Err(Interrupt::Suspended)) {
                    self.frame.operands.truncate(*first_slot);
                }
                result
            }
            Kind::Call(call) => self.call(call),
            Kind::Import { site, path, alias } => self.import(*site, path, alias),
            Kind::If(condition, branches) => {
                let holds = if self.skips(&condition.node) {
                    !self.skips(&branches[0])
                } else {
                    self.test(condition)?
                };
                self.run(&branches[usize::from(!holds)])
            }
            Kind::ShortCircuit { stops_at, conditions } => {
                for condition in self.remaining(conditions, |it| &it.node) {
                    if self.test(condition)? == *stops_at {
                        return Ok((*stops_at).into());
                    }
                }
                Ok((!stops_at).into())
            }
            Kind::Coalesce(nodes) => {
                let mut values = self.remaining(nodes, |it| it).iter().map(|node| self.run(node));
                values.find(|value| !value.as_ref().is_ok_and(Dynamic::is_unit)).unwrap_or(Ok(Dynamic::UNIT))
            }
            Kind::UnlessUnit(nodes) => {
                let is_unit = !self.skips(&nodes[0]) && self.run(&nodes[0])?.is_unit();
                if is_unit { Ok(Dynamic::UNIT) } else { self.run(&nodes[1]) }
            }
            Kind::Loop(parts) => self.conditional_loop(parts),
            Kind::For(parts) => {
                let result = self.for_loop(parts);
                self.unwind(result, parts.depth)
            }
            Kind::Try(parts) => {
                let result = self.try_catch(parts);
                self.unwind(result, parts.depth)
            }
            Kind::Switch(parts) => self.switch(parts),
        }
    }

    /// Drops what a node has added to the frame, unless the frame is suspended inside the node.
    fn unwind(&mut self, result: Flow, depth: Depth) -> Flow {
        if !matches!(result, Err(Interrupt::Suspended)) {
            self.frame.scope.rewind(depth.variables);
            self.frame.operands.truncate(depth.operands);
            let imports = self.frame.inherited_imports + depth.imports;
            if self.frame.environment.imports.len() > imports {
                Arc::make_mut(&mut self.frame.environment).imports.truncate(imports);
                self.global.truncate_imports(imports);
            }
        }
        result
    }

    fn push_all(&mut self, operands: &[Node]) -> Flow<()> {
        for operand in self.remaining(operands, |it| it) {
            let value = self.run(operand)?.flatten();
            self.frame.operands.push(value);
        }
        Ok(())
    }

    fn test(&mut self, condition: &Condition) -> Flow<bool> {
        Ok(as_bool(&self.run(&condition.node)?, condition.position)?)
    }

    fn run_loop_body(&mut self, body: &Node) -> Flow<Lap> {
        match self.run(body) {
            Err(Interrupt::Error(error)) => match *error {
                EvalAltResult::LoopBreak(true, value, _) => Ok(Lap::Broken(value)),
                EvalAltResult::LoopBreak(false, ..) => Ok(Lap::Continued),
                _ => Err(error.into()),
            },
            result => result.map(|_| Lap::Completed),
        }
    }

    fn conditional_loop(&mut self, Loop { condition, tests_first, body }: &Loop) -> Flow {
        let mut tests = if self.resuming.is_some() { self.skips(body) } else { *tests_first };
        loop {
            if let Some((condition, goes_on_if)) = condition.as_ref().filter(|_| tests)
                && self.test(condition)? != *goes_on_if
            {
                return Ok(Dynamic::UNIT);
            }
            tests = match self.run_loop_body(body)? {
                Lap::Broken(value) => return Ok(value),
                // In Rhai, `continue` skips the condition of a `do`.
                Lap::Continued => *tests_first,
                Lap::Completed => true,
            };
        }
    }

    fn for_loop(&mut self, parts: &For) -> Flow {
        if !self.is_resuming_in(&parts.body) {
            let iterable = iterables::prepared(self.run(&parts.iterable)?.flatten());
            let iterable = iterable.ok_or_else(|| Box::new(EvalAltResult::ErrorFor(parts.position)))?;
            self.frame.operands.extend([iterable, Dynamic::ZERO]);
            for name in parts.counter.iter().chain([&parts.variable]) {
                self.frame.scope.push(name.as_str(), ());
            }
        }
        while self.resuming.is_some() || self.take_next_item(parts).is_some() {
            if let Lap::Broken(value) = self.run_loop_body(&parts.body)? {
                return Ok(value);
            }
        }
        Ok(Dynamic::UNIT)
    }

    fn take_next_item(&mut self, parts: &For) -> Option<()> {
        let [iterable, count] = self.frame.operands.last_chunk_mut()?;
        let taken = count.as_int().ok()?;
        let item = iterables::item(iterable, taken)?;
        *count = taken.checked_add(1)?.into();
        let mut set = |name: &ImmutableString, value: Dynamic| {
            // Writing through the lock reaches the closures that have captured the variable, as in Rhai.
            *self.frame.scope.get_mut(name)?.write_lock::<Dynamic>()? = value;
            Some(())
        };
        parts.counter.as_ref().map_or(Some(()), |counter| set(counter, taken.into()))?;
        set(&parts.variable, item)
    }

    fn try_catch(&mut self, Try { body, variable, handler, depth }: &Try) -> Flow {
        if !self.is_resuming_in(handler) {
            let caught = match self.run(body) {
                Err(Interrupt::Error(error)) if error.is_catchable() => error.to_value(),
                other => return other,
            };
            if let Some(name) = variable {
                let value = self.evaluate(&catching(caught.clone()), None).or_else(|error| match *error {
                    EvalAltResult::Return(value, _) => Ok(value),
                    _ => Err(error),
                })?;
                self.frame.scope.push(name.as_str(), value);
            }
            self.frame.operands.push(caught);
        }
        match self.run(handler) {
            Err(Interrupt::Error(error)) => Err(Interrupt::Error(match *error {
                EvalAltResult::ErrorRuntime(value, position) if value.is_unit() => {
                    let mut caught = error_from(&self.frame.operands[depth.operands]);
                    caught.set_position(position);
                    caught
                }
                _ => error,
            })),
            result => result.map(|_| Dynamic::UNIT),
        }
    }

    fn switch(&mut self, Switch { selector, arms }: &Switch) -> Flow {
        loop {
            let arm = if self.resuming.is_some() {
                let is_in_guard = |(guard, _): &(Condition, usize)| !self.skips(&guard.node);
                arms.iter().find(|arm| !self.skips(&arm.body) || arm.guard.as_ref().is_some_and(is_in_guard))
            } else {
                self.evaluate(selector, None)?.as_int().ok().map(|index| &arms[index as usize])
            };
            let Some(arm) = arm else { return Ok(Dynamic::UNIT) };
            match &arm.guard {
                Some((guard, slot)) if !self.skips(&guard.node) && !self.test(guard)? => {
                    self.frame.operands[*slot] = Dynamic::FALSE;
                }
                _ => return self.run(&arm.body),
            }
        }
    }
}

/// How one run of a loop's body has ended.
enum Lap {
    Completed,
    Continued,
    Broken(Dynamic),
}
