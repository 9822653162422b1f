//! Finds what a script needs, and the mistakes that show without running it.

use std::collections::BTreeSet;
use std::sync::Arc;

use rhai::{AST, ASTNode, Expr, FnCallExpr, Ident, Position, Stmt};

use super::Unit;
use super::messages::location;
use super::program::Call;
use crate::config::{Diagnostic, Source};
use crate::world::Reference;

struct Survey<'a> {
    source: &'a Arc<Source>,
    imports: Vec<Reference>,
    personalities: Vec<Reference>,
    sequences: Vec<Reference>,
    keys: Vec<Reference>,
    calls: Vec<Call>,
    callable: BTreeSet<String>,
    problems: Vec<Diagnostic>,
}

pub(super) fn survey(source: &Arc<Source>, ast: AST) -> Result<Unit, Vec<Diagnostic>> {
    let mut survey = Survey {
        source,
        imports: Vec::new(),
        personalities: Vec::new(),
        sequences: Vec::new(),
        keys: Vec::new(),
        calls: Vec::new(),
        callable: ast.iter_functions().map(|function| function.name.to_owned()).collect(),
        problems: Vec::new(),
    };
    ast.walk(&mut |path: &[ASTNode<'_>]| {
        path.split_last().into_iter().for_each(|(node, outer)| survey.visit(node, outer));
        true
    });
    let Survey { imports, personalities, sequences, keys, mut calls, callable, problems, .. } = survey;
    if !problems.is_empty() {
        return Err(problems);
    }
    calls.retain(|call| !callable.contains(call.function.name.as_str()));
    Ok(Unit {
        source: Arc::clone(source),
        ast,
        imports,
        personalities,
        sequences,
        keys,
        foreign_calls: calls,
        callable,
    })
}

impl Survey<'_> {
    fn visit(&mut self, node: &ASTNode<'_>, outer: &[ASTNode<'_>]) {
        match node {
            ASTNode::Stmt(Stmt::Import(import, at)) if import.1.name.is_empty() => {
                self.refuse(
                    *at,
                    "an import needs a name to be called by",
                    "write `import \"file\" as name;` and call `name::function()`",
                );
            }
            ASTNode::Stmt(Stmt::Share(captured)) => {
                captured.iter().for_each(|(variable, _)| self.visit_capture(variable, outer))
            }
            ASTNode::Stmt(Stmt::Import(import, at)) => match &import.0 {
                Expr::StringConstant(name, at) => self.imports.push(self.reference(name, *at)),
                _ => self.refuse(
                    *at,
                    "an import needs a plain name in quotes",
                    "write `import \"name\" as name;`",
                ),
            },
            ASTNode::Stmt(Stmt::Assignment(assignment)) => {
                self.visit_assignment(&assignment.1.lhs, &assignment.1.rhs)
            }
            ASTNode::Stmt(Stmt::FnCall(call, at)) | ASTNode::Expr(Expr::FnCall(call, at)) => {
                if call.name == "wait_for" && call.args.len() > 1 && !call.is_qualified() {
                    let help =
                        "write `wait([a, b])` to pause the script, or `a.wait_for(b)` to make a task wait";
                    self.refuse(*at, "a plain `wait_for` takes one task or one array", help);
                }
                self.visit_call(call, *at, call.args.len());
            }
            ASTNode::Expr(Expr::MethodCall(call, at)) => self.visit_call(call, *at, call.args.len() + 1),
            // A closure kept in a map is called like a method.
            ASTNode::Expr(Expr::Map(map, _)) => self.callable.extend(map.1.keys().map(ToString::to_string)),
            _ => {}
        }
    }

    fn visit_call(&mut self, call: &FnCallExpr, at: Position, arguments: usize) {
        if !call.is_operator_call() && call.name.starts_with(char::is_alphabetic) {
            self.calls.push(Call {
                function: self.reference(&call.name, at),
                arguments,
                is_qualified: call.is_qualified(),
            });
        }
        match (call.name.as_str(), call.args.last()) {
            ("run_sequence", Some(Expr::StringConstant(name, at))) => {
                self.sequences.push(self.reference(name, *at))
            }
            ("sense", Some(Expr::StringConstant(name, at)))
                if !call.is_qualified() && !self.callable.contains("sense") =>
            {
                self.keys.push(self.reference(name, *at))
            }
            _ => {}
        }
    }

    /// All closures made in a `for` share its one variable, so strands would all see its last value.
    fn visit_capture(&mut self, variable: &Ident, outer: &[ASTNode<'_>]) {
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

    fn visit_assignment(&mut self, assigned: &Expr, value: &Expr) {
        let mut last = assigned;
        while let Expr::Dot(chain, ..) | Expr::Index(chain, ..) = last {
            last = &chain.rhs;
        }
        match last {
            Expr::Property(property, _) => self.callable.insert(property.2.to_string()),
            Expr::StringConstant(key, _) => self.callable.insert(key.to_string()),
            _ => return,
        };
        if let (Expr::Dot(chain, ..), Expr::StringConstant(name, at)) = (assigned, value)
            && matches!(&chain.lhs, Expr::Variable(variable, ..) if variable.1 == "me")
            && matches!(&chain.rhs, Expr::Property(property, _) if property.2 == "personality")
        {
            self.personalities.push(self.reference(name, *at));
        }
    }

    fn reference(&self, name: &str, at: Position) -> Reference {
        Reference { name: name.into(), at: location(self.source, at) }
    }

    fn refuse(&mut self, at: Position, message: &str, help: &str) {
        self.problems.push(location(self.source, at).problem(message).with_help(help));
    }
}
