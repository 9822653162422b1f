//! Finds what a script needs, and the mistakes that show without running it.

use std::collections::BTreeSet;
use std::sync::Arc;

use rhai::{AST, ASTNode, Expr, FnCallExpr, Position, Stmt};

use super::Unit;
use super::messages::location;
use crate::config::{Diagnostic, Source};
use crate::world::Reference;

struct Survey<'a> {
    source: &'a Arc<Source>,
    imports: Vec<Reference>,
    personalities: Vec<Reference>,
    calls: Vec<Reference>,
    callable: BTreeSet<String>,
    problems: Vec<Diagnostic>,
}

pub(super) fn survey(
    source: &Arc<Source>,
    ast: AST,
    built_in: &BTreeSet<String>,
) -> Result<Unit, Vec<Diagnostic>> {
    let mut survey = Survey {
        source,
        imports: Vec::new(),
        personalities: Vec::new(),
        calls: Vec::new(),
        callable: ast.iter_functions().map(|function| function.name.to_owned()).collect(),
        problems: Vec::new(),
    };
    ast.walk(&mut |path: &[ASTNode<'_>]| {
        path.last().into_iter().for_each(|node| survey.visit(node));
        true
    });
    let Survey { imports, personalities, mut calls, callable, problems, .. } = survey;
    if !problems.is_empty() {
        return Err(problems);
    }
    calls.retain(|call| !built_in.contains(call.name.as_str()) && !callable.contains(call.name.as_str()));
    Ok(Unit { source: Arc::clone(source), ast, imports, personalities, foreign_calls: calls, callable })
}

impl Survey<'_> {
    fn visit(&mut self, node: &ASTNode<'_>) {
        match node {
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
                self.visit_call(call, *at);
            }
            ASTNode::Expr(Expr::MethodCall(call, at)) => self.visit_call(call, *at),
            // A closure kept in a map is called like a method.
            ASTNode::Expr(Expr::Map(map, _)) => self.callable.extend(map.1.keys().map(ToString::to_string)),
            _ => {}
        }
    }

    fn visit_call(&mut self, call: &FnCallExpr, at: Position) {
        if !call.is_operator_call() && call.name.starts_with(char::is_alphabetic) {
            self.calls.push(self.reference(&call.name, at));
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
