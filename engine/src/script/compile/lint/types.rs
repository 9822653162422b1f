//! Infers the types of some of a script's values, without running the script.

use std::collections::BTreeMap;

use rhai::{AST, ASTNode, Expr, FnCallExpr, Stmt};

use crate::components::EngineSignal;
use crate::script::api::Finder;
use crate::script::catalog::{self, PROPERTIES};
use crate::script::syntax::{FunctionBody, closure_name, walk};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Type {
    Thing,
    Task,
    /// A thing's `data`.
    Data,
    /// The data of one of the engine's events.
    Event(EngineSignal),
    /// A field of the data of one of the engine's events.
    Field(&'static str),
    /// A property of a thing or a task.
    Property(&'static str),
    /// The result of `random`.
    Random,
}

/// One step of a chain such as `me.data.hunger`: the type of the value before the step, and the step itself.
pub(crate) type ChainStep<'e> = (Option<Type>, &'e Expr);

/// The inferred types of a script's variables. A type is `None` if it is unknown, or differs between assignments.
#[derive(Default)]
pub(crate) struct Types {
    /// The parameter's type for each closure that handles one of the engine's events, by the closure's name.
    handlers: BTreeMap<String, Option<Type>>,
    /// The types of the handles that each closure captures, by the closure's name and then the variable's name.
    captures: BTreeMap<String, BTreeMap<String, Type>>,
    /// The types of the variables in the function body that was entered last, by name.
    variables: BTreeMap<String, Option<Type>>,
    own_functions: Vec<String>,
}

fn unify(known: &mut BTreeMap<String, Option<Type>>, name: &str, found: Option<Type>) {
    known
        .entry(name.into())
        .and_modify(|known| *known = known.filter(|&it| Some(it) == found))
        .or_insert(found);
}

impl Types {
    pub(crate) fn of(ast: &AST, bodies: &[FunctionBody<'_>]) -> Self {
        let mut types = Self {
            own_functions: ast.iter_functions().map(|it| it.name.into()).collect(),
            ..Self::default()
        };
        for body in bodies {
            walk(&body.statements, |node, _| {
                if let ASTNode::Stmt(Stmt::FnCall(call, _)) | ASTNode::Expr(Expr::FnCall(call, _)) = node
                    && let ("on", [event, handler]) = (call.name.as_str(), &call.args[..])
                    && let Some(closure) = closure_name(handler)
                {
                    let (name, captured) = closure;
                    let has_parameter =
                        ast.iter_functions().any(|it| it.name == name && it.params.len() > captured);
                    unify(&mut types.handlers, &name, engine_event(event).filter(|_| has_parameter));
                }
            });
        }
        // The bodies come in no order, so a second pass is needed to reach the closures within closures.
        for body in bodies.iter().chain(bodies) {
            types.enter(body);
            walk(&body.statements, |node, _| {
                if let ASTNode::Expr(expression) = node
                    && let Some((closure, _)) = closure_name(expression)
                    && let Expr::Stmt(block) = expression
                    && let Some(Stmt::Share(captured)) = block.statements().first()
                {
                    let handles = captured
                        .iter()
                        .filter_map(|(it, _)| Some((it.name.to_string(), types.handle(&it.name)?)));
                    types.captures.insert(closure, handles.collect());
                }
            });
        }
        types
    }

    /// Infers the types of one body's variables. Call this before asking about the expressions in that body. A
    /// variable has a type if all its values in the body have that type.
    pub(crate) fn enter(&mut self, body: &FunctionBody<'_>) {
        let (function, parameters, statements) = (body.name(), body.parameters(), &body.statements);
        let captured = |name: &str| self.captures.get(function)?.get(name).copied();
        self.variables = parameters.iter().map(|name| (name.as_str().into(), captured(name))).collect();
        // A closure's own parameter comes after the variables that it captures.
        if let Some((last, &event)) = parameters.last().zip(self.handlers.get(function)) {
            self.variables.insert(last.as_str().into(), event);
        }
        walk(statements, |node, _| match node {
            ASTNode::Stmt(Stmt::Var(parts, ..)) => self.assign(&parts.0.name, self.type_of(&parts.1)),
            ASTNode::Stmt(Stmt::Assignment(parts)) if let Expr::Variable(variable, ..) = &parts.1.lhs => {
                self.assign(&variable.1, self.type_of(&parts.1.rhs).filter(|_| !parts.0.is_op_assignment()));
            }
            ASTNode::Stmt(Stmt::For(parts, _)) => {
                let is_list_of_things = matches!(&parts.2.expr, Expr::FnCall(call, _) if ["agents", "targets"].contains(&call.name.as_str()) && self.is_engine_call(call));
                self.assign(&parts.0.name, is_list_of_things.then_some(Type::Thing));
                if let Some(counter) = &parts.1 {
                    self.assign(&counter.name, None);
                }
            }
            ASTNode::Stmt(Stmt::TryCatch(parts, _)) if let Expr::Variable(error, ..) = &parts.expr => {
                self.assign(&error.1, None)
            }
            // A closure may assign to a variable that it captures.
            ASTNode::Stmt(Stmt::Share(captured)) => {
                for (variable, _) in captured.iter() {
                    if self.handle(&variable.name).is_none() {
                        self.assign(&variable.name, None);
                    }
                }
            }
            _ => {}
        });
    }

    fn handle(&self, variable: &str) -> Option<Type> {
        self.variables.get(variable).copied()?.filter(|it| matches!(it, Type::Thing | Type::Task))
    }

    fn assign(&mut self, variable: &str, found: Option<Type>) {
        unify(&mut self.variables, variable, found);
    }

    pub(crate) fn is_engine_call(&self, call: &FnCallExpr) -> bool {
        !call.is_qualified() && self.own_functions.iter().all(|own| own != call.name.as_str())
    }

    pub(crate) fn type_of(&self, expression: &Expr) -> Option<Type> {
        match expression {
            Expr::Variable(variable, ..) if variable.1 == "me" => Some(Type::Thing),
            Expr::Variable(variable, ..) if variable.2.is_empty() => {
                *self.variables.get(variable.1.as_str())?
            }
            Expr::FnCall(call, _) => self.type_of_call(call),
            Expr::Dot(..) | Expr::Index(..) => {
                self.chain_steps(expression).last().and_then(|&step| self.type_after(step))
            }
            _ => None,
        }
    }

    fn type_of_call(&self, call: &FnCallExpr) -> Option<Type> {
        match call.name.as_str() {
            _ if !self.is_engine_call(call) => None,
            "random" => Some(Type::Random),
            "wait_event" => engine_event(call.args.first()?),
            // Rhai has a `drop` too, and `wait_for` has two meanings, so the types of these calls are unknown.
            "drop" | "wait_for" => None,
            name => match catalog::overloads_of(name).next()?.return_type {
                "thing" => Some(Type::Thing),
                "task" => Some(Type::Task),
                _ => None,
            },
        }
    }

    /// Returns the steps of a chain of dots and indexes, after the chain's first value.
    pub(crate) fn chain_steps<'e>(&self, chain: &'e Expr) -> Vec<ChainStep<'e>> {
        let mut steps = Vec::new();
        let mut rest = chain;
        let mut before = None;
        let mut is_first = true;
        loop {
            let (step, further) = match rest {
                Expr::Dot(parts, ..) => (&parts.lhs, Some(&parts.rhs)),
                Expr::Index(parts, ..) if is_first || !matches!(parts.lhs, Expr::Variable(..)) => {
                    (&parts.lhs, Some(&parts.rhs))
                }
                last => (last, None),
            };
            if std::mem::take(&mut is_first) {
                before = self.type_of(step);
                // The compiler has rewritten the call in `target("vase").yaw = 1` as an index.
                if let (Expr::Variable(variable, ..), Some(Expr::Dot(found, ..))) = (step, further)
                    && Finder::named(&variable.1).is_some()
                {
                    before = Some(Type::Thing);
                    rest = &found.rhs;
                    continue;
                }
            } else {
                steps.push((before, step));
                before = self.type_after((before, step));
            }
            let Some(further) = further else { return steps };
            // The expression in square brackets is a value of its own, unless it is a plain name.
            if matches!(rest, Expr::Index(..)) && member_name(first_step(further)).is_none() {
                steps.push((None, further));
                return steps;
            }
            rest = further;
        }
    }

    fn type_after(&self, (before, step): ChainStep<'_>) -> Option<Type> {
        if let Expr::MethodCall(call, _) = step {
            return self.type_of_call(call).filter(|_| matches!(before, Some(Type::Thing | Type::Task)));
        }
        let name = member_name(step)?;
        let owner = match before? {
            Type::Thing if name == "data" => return Some(Type::Data),
            Type::Event(signal) => {
                return signal.fields().iter().find(|&&field| field == name).map(|field| Type::Field(field));
            }
            Type::Thing => "thing",
            Type::Task => "task",
            _ => return None,
        };
        PROPERTIES.iter().find(|it| it.owner == owner && it.name == name).map(|it| Type::Property(it.name))
    }
}

fn first_step(chain: &Expr) -> &Expr {
    match chain {
        Expr::Dot(parts, ..) | Expr::Index(parts, ..) => &parts.lhs,
        only => only,
    }
}

/// Returns the name in `.name` or `["name"]`.
pub(crate) fn member_name(step: &Expr) -> Option<&str> {
    match step {
        Expr::Property(property, _) => Some(&property.2),
        Expr::StringConstant(name, _) => Some(name),
        _ => None,
    }
}

fn engine_event(name: &Expr) -> Option<Type> {
    let Expr::StringConstant(name, _) = name else { return None };
    EngineSignal::ALL.into_iter().find(|signal| signal.name() == name.as_str()).map(Type::Event)
}
