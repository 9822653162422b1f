//! Finds the errors that show in one file without running it.

use rhai::{ASTNode, Expr, FnCallExpr, Ident, Position, Stmt};

use super::Linter;
use crate::base::Reference;
use crate::script::api::replacements::{NO_CLOCK, NO_SLEEP};
use crate::script::catalog;
use crate::script::positions::{location, offset};
use crate::script::program::Style;
use crate::script::runtime::errors::KEYS_ARE_NUMBERS;
use crate::simulation::unknown;

impl Linter<'_> {
    pub(crate) fn check_call(&mut self, call: &FnCallExpr, at: Position, style: &Style) {
        let name = call.name.as_str();
        match name {
            "!" => {
                for condition in &call.args {
                    self.check_condition(condition);
                }
            }
            "sleep" | "timestamp" if *style == Style::Plain && self.is_engine_call(call) => {
                let message = if name == "sleep" { NO_SLEEP } else { NO_CLOCK };
                self.problems.push(location(self.source, at).problem(message));
            }
            "wait_for" if call.args.len() > 1 && *style == Style::Plain => {
                let help = "write `wait([a, b])` to pause the script, or `a.wait_for(b)` to make a task wait";
                self.refuse(at, "a plain `wait_for` takes one task or one array", help);
            }
            // Rhai also uses `curry` to make closures, so only a written call is refused. The copies that `curry`
            // makes escape every limit on memory.
            "curry" if self.source.text()[offset(self.source, at)..].starts_with(name) => {
                self.refuse(at, "scripts have no `curry`", "write a closure: `|b| function(a, b)`");
            }
            _ => {}
        }
    }

    pub(crate) fn check_condition(&mut self, condition: &Expr) {
        match condition {
            Expr::And(parts, _) | Expr::Or(parts, _) => {
                for part in parts.iter() {
                    self.check_condition(part);
                }
            }
            Expr::Dot(chain, ..) => self.check_condition(&chain.rhs),
            Expr::FnCall(call, at) | Expr::MethodCall(call, at)
                if call.name == "sense" && self.is_engine_call(call) =>
            {
                self.refuse(*at, "a key is never `true` or `false`", KEYS_ARE_NUMBERS)
            }
            _ => {}
        }
    }

    pub(crate) fn require_one_of(&mut self, argument: &Expr, what: &str, known: &[&str]) {
        if let Some(Reference { name, at }) =
            self.name_lookup(argument).filter(|it| !known.contains(&it.name.as_str()))
        {
            self.problems.push(at.problem(unknown(what, &name, known.iter().copied()).to_string()));
        }
    }

    /// Checks the property that follows a thing and a dot.
    pub(crate) fn check_property(&mut self, chain: &Expr) {
        match chain {
            Expr::Dot(chain, ..) | Expr::Index(chain, ..) => self.check_property(&chain.lhs),
            Expr::Property(property, at) => {
                self.problems.extend(
                    catalog::lacks_property(&property.2).map(|it| location(self.source, *at).problem(it)),
                );
            }
            _ => {}
        }
    }

    /// Refuses a strand or a handler that captures a loop variable. All closures made in a `for` share its one
    /// variable, so they would all see its last value.
    pub(crate) fn check_capture(&mut self, variable: &Ident, outer: &[ASTNode<'_>]) {
        let name = &variable.name;
        let mut is_handed_over = false;
        for node in outer.iter().rev() {
            let block = match node {
                ASTNode::Stmt(Stmt::FnCall(call, _)) | ASTNode::Expr(Expr::FnCall(call, _)) => {
                    is_handed_over |= call.name == "start" || call.name == "on";
                    continue;
                }
                ASTNode::Stmt(Stmt::For(parts, _)) => parts.2.body.statements(),
                ASTNode::Stmt(Stmt::If(parts, _) | Stmt::While(parts, _)) => parts.body.statements(),
                _ => continue,
            };
            if block
                .iter()
                .any(|statement| matches!(statement, Stmt::Var(parts, ..) if parts.0.name == *name))
            {
                return;
            }
            if is_handed_over
                && matches!(node, ASTNode::Stmt(Stmt::For(parts, _)) if [Some(&parts.0), parts.1.as_ref()].into_iter().flatten().any(|own| own.name == *name))
            {
                let message = format!("`{name}` will have its last value by the time that this closure runs");
                return self.refuse(
                    variable.pos,
                    &message,
                    &format!("write `let {name} = {name};` as the first line of the loop"),
                );
            }
        }
    }

    pub(crate) fn refuse(&mut self, at: Position, message: &str, help: &str) {
        self.problems.push(location(self.source, at).problem(message).with_help(help));
    }
}
