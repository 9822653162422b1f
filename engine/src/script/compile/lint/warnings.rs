//! Warns of the mistakes with which a script runs without an error, but does not do what it says.

use rhai::{ASTFlags, ASTNode, Expr, Position, Stmt};

use super::Linter;
use super::types::{Type, member_name};
use crate::base::{Mentions, Reference};
use crate::config::{is_in_word, suggest, without_comments};
use crate::report::{Reason, TaskState};
use crate::script::catalog::PROPERTIES;
use crate::script::positions::{location, offset};
use crate::script::runtime::errors::TO_WHOLE;
use crate::script::syntax::walk;

impl Linter<'_> {
    fn warn(&mut self, at: Position, message: String, help: impl Into<String>) {
        self.mentions
            .warnings
            .push(location(self.source, at).problem(message).with_help(help).into_warning());
    }

    /// Warns of `${..}` between double quotes, since only backticks interpolate.
    pub(crate) fn check_text(&mut self, text: &str, at: Position) {
        let has_slot = text.split_once("${").is_some_and(|(_, rest)| rest.contains('}'));
        if has_slot && self.source.text()[offset(self.source, at)..].starts_with('"') {
            self.warn(
                at,
                "`${..}` is not filled in between double quotes".into(),
                "put the text between backticks",
            );
        }
    }

    /// Checks each step of a chain such as `me.data.hunger` or `look.target`.
    pub(crate) fn check_chain(&mut self, chain: &Expr) {
        for (before, step) in self.types.chain_steps(chain) {
            let Some(name) = member_name(step) else { continue };
            match before {
                Some(Type::Data) => {
                    let key = self.name_lookup(step).unwrap_or_else(|| self.reference(name, step.position()));
                    self.mentions.data_keys.push(key);
                }
                Some(Type::Event(signal))
                    if !signal.fields().contains(&name) && !self.mentions.map_keys.contains(name) =>
                {
                    let message = format!("the event `{}` has no field `{name}`", signal.name());
                    let help = suggest(name, signal.fields().iter().copied()).unwrap_or_default();
                    self.warn(step.position(), message, help);
                }
                _ => {}
            }
        }
    }

    /// Checks `subject == value`, where the value may be any expression.
    pub(crate) fn check_comparison(&mut self, subject: &Expr, value: &Expr) {
        match (self.types.type_of(subject), value) {
            (Some(Type::Random), Expr::IntegerConstant(..) | Expr::FloatConstant(..)) => {
                let message =
                    "`random` gives a fraction, which is all but never equal to a given number".into();
                self.warn(subject.start_position(), message, format!("compare with `<`, or {TO_WHOLE}"));
            }
            (Some(subject), Expr::StringConstant(text, at)) => {
                self.check_value(subject, self.reference(text, *at))
            }
            _ => {}
        }
    }

    /// Checks the string cases of a `switch`. Rhai keeps only the hashes of the cases, so the strings are read from
    /// the source.
    pub(crate) fn check_switch(&mut self, subject: &Expr, at: Position) {
        let Some(subject) = self.types.type_of(subject) else { return };
        let source = self.source;
        let start = offset(self.source, at);
        let code = without_comments(&source.text()[start..]);
        let mut depth = 0;
        let mut index = 0;
        while let Some(byte) = code.as_bytes().get(index) {
            let length = code[index..].bytes().take_while(|&it| it == b'"').count();
            let next = code.get(index + length..).unwrap_or_default().trim_start();
            let is_case = next.starts_with("=>")
                || next.starts_with("| ")
                || next.split(|c| !is_in_word(c)).next() == Some("if");
            match byte {
                b'{' | b'(' | b'[' => depth += 1,
                b'}' if depth == 1 => return,
                b'}' | b')' | b']' => depth -= 1,
                b'"' if depth == 1 && is_case && length >= 2 => {
                    let span = start + index..start + index + length;
                    let name = source.text()[span.start + 1..span.end - 1].into();
                    self.check_value(subject, Reference { name, at: source.at(span) });
                }
                _ => {}
            }
            index = code.ceil_char_boundary(index + length.max(1));
        }
    }

    /// Records a string that a value is compared with, or warns if the value can never equal that string.
    fn check_value(&mut self, subject: Type, text: Reference) {
        let list: fn(&mut Mentions) -> &mut Vec<Reference> = match subject {
            Type::Property("state") => {
                return self.warn_unless_one_of(
                    "a task's `state`",
                    &TaskState::ALL.map(TaskState::name),
                    &text,
                );
            }
            Type::Field("why") => {
                return self.warn_unless_one_of("the `why` of a look", &Reason::ALL.map(Reason::name), &text);
            }
            Type::Thing
            | Type::Property("name" | "looking_at")
            | Type::Field("agent" | "target" | "source") => |it| &mut it.compared_things,
            Type::Property("mood") => |it| &mut it.compared_moods,
            Type::Property("personality") => |it| &mut it.compared_personalities,
            Type::Property("goal") => |it| &mut it.compared_goals,
            Type::Property("action") => |it| &mut it.compared_actions,
            Type::Field("tag") => |it| &mut it.compared_sounds,
            Type::Property(name)
                if PROPERTIES
                    .iter()
                    .any(|it| it.name == name && !["String", "?"].contains(&it.type_name)) =>
            {
                let problem = text.at.problem(format!("`{name}` is never a text"));
                let help = "leave the quotes out; to search a list, write `\"text\" in list`";
                return self.mentions.warnings.push(problem.with_help(help).into_warning());
            }
            _ => return,
        };
        list(&mut self.mentions).push(text);
    }

    fn warn_unless_one_of(&mut self, what: &str, known: &[&str], Reference { name, at }: &Reference) {
        if !known.contains(&name.as_str()) {
            let problem = at.problem(format!("{what} is never `{name}`"));
            self.mentions
                .warnings
                .push(problem.with_optional_help(suggest(name, known.iter().copied())).into_warning());
        }
    }

    /// Warns of the first unreachable statement in a block.
    pub(crate) fn check_block(&mut self, block: &[Stmt]) {
        let mut statements = block.iter().filter(|statement| !statement.is_noop());
        let Some((help, dead)) = statements.find_map(unreachable_help).zip(statements.next()) else { return };
        let at = match dead {
            Stmt::Assignment(parts) => parts.1.lhs.start_position(),
            Stmt::Expr(expression) => expression.start_position(),
            other => other.position(),
        };
        self.warn(at, "this code can never run".into(), help);
    }

    /// Prepares the warning for a file that only defines functions and constants, and so does nothing when it is
    /// run.
    pub(crate) fn check_top_level(&mut self, top: &[Stmt], first_function: Option<Reference>) {
        let only_defines = top.iter().all(|statement| match statement {
            Stmt::Var(parts, ..) => parts.1.is_constant(),
            other => matches!(other, Stmt::Import(..) | Stmt::Export(..) | Stmt::Noop(_)),
        });
        self.mentions.if_run_from_top =
            first_function.filter(|_| only_defines).map(|Reference { name, at }| {
                let problem = at.problem("this script only defines functions, and nothing calls them");
                problem
                    .with_help(format!("a script runs from its top; add a line such as `{name}();`"))
                    .into_warning()
            });
    }
}

/// Returns the help for the code that follows this statement, if that code is unreachable.
fn unreachable_help(statement: &Stmt) -> Option<&'static str> {
    match statement {
        Stmt::Return(..) | Stmt::BreakLoop(..) => Some("the line before it always leaves the block; remove one of them"),
        Stmt::While(parts, _) if matches!(parts.expr, Expr::Unit(_) | Expr::BoolConstant(true, _)) => {
            (!can_break(parts.body.statements())).then_some(
                "the loop before it never ends; move the code above the loop, or run the loop in `start(|| ..)`",
            )
        }
        _ => None,
    }
}

/// Returns whether the body of a loop has a `break` of its own.
fn can_break(body: &[Stmt]) -> bool {
    let mut found = false;
    walk(body, |node, outer| {
        let is_loop = |node: &ASTNode<'_>| {
            matches!(node, ASTNode::Stmt(Stmt::While(..) | Stmt::Do(..) | Stmt::For(..)))
        };
        found |= matches!(node, ASTNode::Stmt(Stmt::BreakLoop(_, flags, _)) if flags.contains(ASTFlags::BREAK))
            && !outer.iter().any(is_loop);
    });
    found
}
