//! Finds the calls at which a function may have to be suspended.

use rhai::{ASTNode, Expr, FnCallExpr, ImmutableString, Position, Stmt};
use rustc_hash::FxHashSet;

use super::callbacks::CallbackKind;
use crate::script::syntax::{FunctionBody, any_node, call_at, closure_name, walk};

/// What is known about the functions of a script and of all that the script imports. Functions are known by name
/// alone, so a call may count as a site and never be suspended.
pub(super) struct Analysis {
    defined: FxHashSet<ImmutableString>,
    /// The functions that have a site. A recursive function is among them, which keeps its calls off the native stack.
    interpreted: FxHashSet<ImmutableString>,
    /// The names under which a map may hold a closure, which is then called like a method.
    map_keys: FxHashSet<ImmutableString>,
}

impl Analysis {
    pub(super) fn of(bodies: &[&FunctionBody<'_>]) -> Self {
        let name_of = |body: &&FunctionBody<'_>| Some(body.definition?.name.clone());
        let defined: FxHashSet<_> = bodies.iter().filter_map(name_of).collect();
        let mut analysis = Self { interpreted: defined.clone(), defined, map_keys: map_keys(bodies) };
        loop {
            let has_site = |body: &&&FunctionBody<'_>| body.statements.iter().any(|it| analysis.has_site(it));
            let interpreted: FxHashSet<_> = bodies.iter().filter(has_site).filter_map(name_of).collect();
            if interpreted.len() == analysis.interpreted.len() {
                return analysis;
            }
            analysis.interpreted = interpreted;
        }
    }

    pub(super) fn is_interpreted(&self, function: &str) -> bool {
        self.interpreted.contains(function)
    }

    pub(super) fn has_site<'a>(&self, node: impl Into<ASTNode<'a>>) -> bool {
        any_node(node.into(), &mut |node, _| match call_at(node) {
            Some((call, is_method, _)) => self.is_site(call, is_method),
            None => matches!(node, ASTNode::Stmt(Stmt::Import(..))),
        })
    }

    pub(super) fn is_site(&self, call: &FnCallExpr, is_method: bool) -> bool {
        let callback =
            call.args.get(usize::from(!is_method)).filter(|_| CallbackKind::named(&call.name).is_some());
        let may_have_site = |callback: &Expr| match closure_name(callback) {
            Some((name, _)) => self.is_interpreted(&name),
            None => !callback.is_constant(),
        };
        is_pausing(call, is_method)
            // `start` and `on` read the imports and constants of the frame that calls them.
            || matches!(call.name.as_str(), "call" | "start" | "on")
            || self.is_interpreted(&call.name)
            || (is_method && self.map_keys.contains(&call.name))
            || callback.is_some_and(may_have_site)
    }

    /// Returns whether a plain call of this name can reach only a native function that takes no callback.
    pub(super) fn is_native(&self, name: &str) -> bool {
        name != "call" && !self.defined.contains(name) && CallbackKind::named(name).is_none()
    }
}

fn is_pausing(call: &FnCallExpr, is_method: bool) -> bool {
    let arguments = call.args.len() + usize::from(is_method);
    matches!(
        (call.name.as_str(), arguments),
        ("at" | "wait" | "wait_for" | "wait_any", 1) | ("wait_event" | "wait_until", 1 | 2)
    )
}

/// Returns each wait that is written in a closure that one of Rhai's own functions calls, with that function's name.
pub(crate) fn pauses_in_callbacks(bodies: &[FunctionBody<'_>]) -> Vec<(ImmutableString, Position)> {
    const CALLERS: [&str; 6] = ["dedup", "order", "order_by", "sort", "sort_by", "zip"];
    let body_of = |name: &str| bodies.iter().find(|body| body.name() == name);
    let mut found = Vec::new();
    for body in bodies {
        walk(&body.statements, |node, _| {
            if let Some((caller, ..)) = call_at(node)
                && CALLERS.contains(&caller.name.as_str())
                && body_of(&caller.name).is_none()
                && let Some(closure) = caller.args.last().and_then(closure_name).and_then(|it| body_of(&it.0))
            {
                walk(&closure.statements, |node, _| {
                    // `at` is left to be found as the script runs, because a game may have a function of that name.
                    if let Some((call, is_method, position)) = call_at(node)
                        && is_pausing(call, is_method)
                        && call.name != "at"
                        && body_of(&call.name).is_none()
                    {
                        found.push((caller.name.clone(), position));
                    }
                });
            }
        });
    }
    found
}

fn map_keys(bodies: &[&FunctionBody<'_>]) -> FxHashSet<ImmutableString> {
    let mut keys = FxHashSet::default();
    for body in bodies {
        walk(&body.statements, |node, _| match node {
            ASTNode::Expr(Expr::Map(map, _)) => keys.extend(map.0.iter().map(|(key, _)| key.name.clone())),
            ASTNode::Expr(Expr::StringConstant(text, _)) => keys.extend([text.clone()]),
            ASTNode::Stmt(Stmt::Assignment(parts)) => {
                let mut last = &parts.1.lhs;
                while let Expr::Dot(link, ..) | Expr::Index(link, ..) = last {
                    last = &link.rhs;
                }
                if let Expr::Property(property, _) = last {
                    keys.insert(property.2.clone());
                }
            }
            _ => {}
        });
    }
    keys
}
