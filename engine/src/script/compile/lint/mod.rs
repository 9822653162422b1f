//! Walks a script's syntax tree once, to collect the names and calls in the script and to find mistakes.

mod errors;
mod types;
mod warnings;

use std::collections::BTreeSet;
use std::sync::Arc;

use rhai::{AST, ASTNode, Expr, FnCallExpr, Ident, Position, Stmt};
use types::{Type, Types, member_name};

use crate::base::{Mentions, Name, Reference};
use crate::components::{EngineSignal, TaskLayer};
use crate::config::{Diagnostic, Source};
use crate::script::api::Finder;
use crate::script::interpreter::{PAUSE_OUTSIDE, pauses_in_callbacks};
use crate::script::positions::location;
use crate::script::program::{Call, Style, definition_of};
use crate::script::syntax::{bodies, walk};
use crate::script::{Unit, catalog};

struct Linter<'a> {
    source: &'a Arc<Source>,
    types: Types,
    mentions: Mentions,
    /// The positions of the strings that look a name up or are compared with a name, and so define no name.
    lookups: BTreeSet<Position>,
    aliases: Vec<(Name, Name)>,
    calls: Vec<Call>,
    problems: Vec<Diagnostic>,
}

pub(crate) fn lint(source: &Arc<Source>, ast: AST) -> Unit {
    let bodies = bodies(&ast);
    let mut linter = Linter {
        source,
        types: Types::of(&ast, &bodies),
        mentions: Mentions::default(),
        lookups: BTreeSet::new(),
        aliases: Vec::new(),
        calls: Vec::new(),
        problems: Vec::new(),
    };
    for body in &bodies {
        linter.types.enter(body);
        linter.check_block(&body.statements);
        walk(&body.statements, |node, outer| linter.visit(node, outer));
    }
    linter.problems.extend(pauses_in_callbacks(&bodies).into_iter().map(|(caller, position)| {
        let cause = format!("a script cannot pause inside the closure of `{caller}`");
        location(source, position).problem(cause).with_help(PAUSE_OUTSIDE)
    }));
    let functions = ast.iter_fn_def().filter(|function| !function.name.contains('$'));
    let first = functions.min_by_key(|function| (function.name != "main", function.body.start_position()));
    let first =
        first.map(|it| Reference { name: it.name.as_str().into(), at: definition_of(&it.name, source) });
    linter.check_top_level(ast.statements(), first);
    let Linter { mentions, aliases, calls, problems, .. } = linter;
    Unit { source: Arc::clone(source), ast, mentions, aliases, calls, problems }
}

impl Linter<'_> {
    fn visit(&mut self, node: &ASTNode<'_>, outer: &[ASTNode<'_>]) {
        match node {
            ASTNode::Stmt(
                Stmt::If(parts, _) | Stmt::While(parts, _) | Stmt::Do(parts, ..) | Stmt::TryCatch(parts, _),
            ) => {
                self.check_block(parts.body.statements());
                self.check_block(parts.branch.statements());
            }
            ASTNode::Stmt(Stmt::For(parts, _)) => self.check_block(parts.2.body.statements()),
            ASTNode::Stmt(Stmt::Block(block)) | ASTNode::Expr(Expr::Stmt(block)) => {
                self.check_block(block.statements())
            }
            ASTNode::Stmt(Stmt::Switch(parts, at)) => self.check_switch(&parts.0, *at),
            ASTNode::Expr(Expr::StringConstant(text, at)) => self.check_text(text, *at),
            ASTNode::Expr(chain @ (Expr::Dot(..) | Expr::Index(..))) if !is_rest_of_chain(chain, outer) => {
                self.check_chain(chain)
            }
            _ => {}
        }
        match node {
            ASTNode::Stmt(Stmt::Share(captured)) => {
                for (variable, _) in captured.iter() {
                    self.check_capture(variable, outer);
                }
            }
            ASTNode::Stmt(Stmt::Import(import, at)) => self.visit_import(&import.0, &import.1, *at),
            ASTNode::Stmt(Stmt::Assignment(assignment)) => {
                self.visit_assignment(&assignment.1.lhs, &assignment.1.rhs)
            }
            ASTNode::Stmt(Stmt::FnCall(call, at)) | ASTNode::Expr(Expr::FnCall(call, at)) => {
                let style = if call.is_qualified() {
                    Style::Qualified(call.namespace.to_string().as_str().into())
                } else {
                    Style::Plain
                };
                self.visit_call(call, *at, style, outer);
            }
            ASTNode::Expr(Expr::MethodCall(call, at)) => self.visit_call(call, *at, Style::Method, outer),
            ASTNode::Stmt(Stmt::If(parts, _) | Stmt::While(parts, _)) => self.check_condition(&parts.expr),
            ASTNode::Expr(Expr::Dot(chain, ..)) if self.is_thing(&chain.lhs) => {
                self.check_property(&chain.rhs)
            }
            ASTNode::Expr(Expr::Index(chain, ..)) if is_finder(&chain.lhs) => {
                if let Expr::Dot(found, ..) = &chain.rhs {
                    self.check_property(&found.rhs);
                    if let Expr::StringConstant(name, _) = &found.lhs {
                        self.mentions.handles.insert(name.as_str().into());
                    }
                }
            }
            ASTNode::Expr(Expr::Map(map, _)) => {
                self.mentions.map_keys.extend(map.1.keys().map(ToString::to_string))
            }
            ASTNode::Expr(Expr::InterpolatedString(parts, _)) => self.note_beginning(parts),
            ASTNode::Expr(Expr::StringConstant(text, at)) if !self.lookups.contains(at) => {
                self.mentions.texts.insert(text.as_str().into());
            }
            _ => {}
        }
    }

    fn visit_import(&mut self, file: &Expr, alias: &Ident, at: Position) {
        match self.name_lookup(file) {
            _ if alias.name.is_empty() => {
                let help = "write `import \"file\" as name;` and call `name::function()`";
                self.refuse(at, "an import needs a name to be called by", help);
            }
            Some(file) => {
                self.aliases.push((alias.name.as_str().into(), file.name.clone()));
                self.mentions.imports.push(file);
            }
            None => {
                self.refuse(at, "an import needs a plain name in quotes", "write `import \"name\" as name;`")
            }
        }
    }

    fn visit_call(&mut self, call: &FnCallExpr, at: Position, style: Style, outer: &[ASTNode<'_>]) {
        let name = call.name.as_str();
        let arguments = call.args.len();
        match name {
            "+" => self.note_beginning(&call.args),
            "==" | "!=" if let [left, right] = &call.args[..] => {
                self.visit_comparison(left, right);
                self.visit_comparison(right, left);
            }
            "contains"
                if let [list, tag] = &call.args[..]
                    && self.types.type_of(list) == Some(Type::Property("tags")) =>
            {
                let tag = self.name_lookup(tag);
                self.mentions.tags.extend(tag);
            }
            "remove" | "move_to" | "launch" | "fetch" | "pick_up" | "deliver" => {
                self.mentions.moves_things = true
            }
            "add_target" => self.mentions.adds_targets = true,
            "add_agent" => self.mentions.adds_agents = true,
            _ => self.check_call(call, at, &style),
        }
        let given = arguments + usize::from(style == Style::Method);
        let form =
            catalog::overloads_of(name).map(|form| form.all_parameters()).find(|all| all.len() == given);
        // A name inside `try` may well be missing on purpose.
        if self.is_engine_call(call)
            && !outer.iter().any(|node| matches!(node, ASTNode::Stmt(Stmt::TryCatch(..))))
        {
            for (parameter, argument) in form.iter().flatten().rev().zip(call.args.iter().rev()) {
                self.visit_argument(name, parameter, argument);
            }
        }
        if !call.is_operator_call() && name.starts_with(char::is_alphabetic) {
            self.calls.push(Call { function: self.reference(name, at), arguments, style });
        }
    }

    fn visit_argument(&mut self, function: &str, parameter: &str, argument: &Expr) {
        if let ("agent" | "target", Expr::StringConstant(name, _)) = (function, argument) {
            self.mentions.handles.insert(name.as_str().into());
        }
        let list: fn(&mut Mentions) -> &mut Vec<Reference> = match (function, parameter) {
            (_, "place" | "other_place" | "who" | "item" | "seat" | "target") => |it| &mut it.things,
            (_, "clip") => |it| &mut it.clips,
            (_, "expression") => |it| &mut it.expressions,
            (_, "sequence") => |it| &mut it.sequences,
            (_, "key") => |it| &mut it.keys,
            ("agents" | "targets", _) => |it| &mut it.tags,
            ("on" | "wait_event", "event") if matches!(argument, Expr::StringConstant(name, _) if name.contains('.')) =>
            {
                return self.require_one_of(
                    argument,
                    "engine event",
                    &EngineSignal::ALL.map(EngineSignal::name),
                );
            }
            ("on" | "wait_event", "event") => |it| &mut it.events,
            (_, "layer") => {
                return self.require_one_of(argument, "layer", &TaskLayer::ALL.map(TaskLayer::name));
            }
            _ => return,
        };
        let named = self.name_lookup(argument);
        list(&mut self.mentions).extend(named);
    }

    fn visit_comparison(&mut self, subject: &Expr, value: &Expr) {
        self.name_lookup(value);
        match value {
            // Rhai treats a number and a boolean as unequal, and raises no error.
            Expr::BoolConstant(..) => self.check_condition(subject),
            _ => self.check_comparison(subject, value),
        }
    }

    /// Returns whether the call is to one of the engine's functions, rather than to the script's own or an
    /// import's.
    fn is_engine_call(&self, call: &FnCallExpr) -> bool {
        self.types.is_engine_call(call)
    }

    /// Returns whether the expression is certain to be a thing.
    fn is_thing(&self, expression: &Expr) -> bool {
        is_me(expression)
            || matches!(expression, Expr::FnCall(call, _) if Finder::placeholder_for(&call.name).is_some() && self.is_engine_call(call))
    }

    fn note_beginning(&mut self, parts: &[Expr]) {
        if let [Expr::StringConstant(text, _), _, ..] = parts
            && !text.is_empty()
        {
            self.mentions.beginnings.insert(text.as_str().into());
        }
    }

    /// Marks a string literal as the lookup of a name, and returns the name. Returns `None` for any other
    /// expression.
    fn name_lookup(&mut self, value: &Expr) -> Option<Reference> {
        let Expr::StringConstant(name, at) = value else { return None };
        self.lookups.insert(*at);
        Some(self.reference(name, *at))
    }

    fn visit_assignment(&mut self, assigned: &Expr, value: &Expr) {
        let mut last = assigned;
        while let Expr::Dot(chain, ..) | Expr::Index(chain, ..) = last {
            last = &chain.rhs;
        }
        let Some(key) = member_name(last) else { return };
        self.mentions.map_keys.insert(key.into());
        self.mentions.moves_things |= key == "position";
        if let Expr::Dot(chain, ..) = assigned
            && let Expr::Property(property, _) = &chain.rhs
            && is_me(&chain.lhs)
        {
            match property.2.as_str() {
                "personality" if let Some(named) = self.name_lookup(value) => {
                    self.mentions.personalities.push(named)
                }
                "gaze_override" if let Some(named) = self.name_lookup(value) => {
                    self.mentions.things.push(named)
                }
                _ => {}
            }
        }
    }

    fn reference(&self, name: &str, at: Position) -> Reference {
        Reference { name: name.into(), at: location(self.source, at) }
    }
}

fn is_me(expression: &Expr) -> bool {
    matches!(expression, Expr::Variable(variable, ..) if variable.1 == "me")
}

fn is_finder(expression: &Expr) -> bool {
    matches!(expression, Expr::Variable(variable, ..) if Finder::named(&variable.1).is_some())
}

/// Returns whether the expression is the tail of a chain. Rhai stores `a.b.c` as `a.(b.c)`, and the inner part is
/// no value of its own.
fn is_rest_of_chain(expression: &Expr, outer: &[ASTNode<'_>]) -> bool {
    matches!(outer.last(), Some(ASTNode::Expr(Expr::Dot(chain, ..))) if std::ptr::eq(&chain.rhs, expression))
}
