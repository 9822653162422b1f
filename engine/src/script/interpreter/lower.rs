//! Lowers statements and expressions to nodes. `lower_calls.rs` lowers calls and chains.
//!
//! Where an expression has a site inside, its operands are hoisted: each is evaluated to the operand stack, in Rhai's
//! order, and Rhai then evaluates the expression with placeholders for them.

use rhai::{ASTFlags, Expr, FlowControl, Position, Stmt, StmtBlock, SwitchCasesCollection};

use super::analysis::Analysis;
use super::chain;
use super::evaluation::placeholder;
use super::tree::{Arm, Condition, Depth, For, Kind, Loop, Node, Site, Switch, Try};
use crate::script::syntax::FunctionBody;

pub(super) struct Lowering<'a> {
    pub(super) analysis: &'a Analysis,
    pub(super) depth: Depth,
    sites: Vec<Site>,
}

pub(super) fn lower(analysis: &Analysis, body: &FunctionBody<'_>) -> (Node, Vec<Site>) {
    let depth = Depth { variables: body.parameters().len(), ..Depth::default() };
    let mut lowering = Lowering { analysis, depth, sites: Vec::new() };
    let node =
        lowering.node(|this| Kind::Block(this.statements(&body.statements, body.definition.is_none()), None));
    (node, lowering.sites)
}

pub(super) fn block_of(statements: impl IntoIterator<Item = Stmt>) -> StmtBlock {
    StmtBlock::new(statements, Position::NONE, Position::NONE)
}

pub(super) fn by_rhai(expr: Expr) -> Node {
    Node { kind: Kind::Expression(expr), sites: 0..0 }
}

fn run_by_rhai(statements: impl IntoIterator<Item = Stmt>, is_global: bool) -> Node {
    Node { kind: Kind::Statements { block: Expr::Stmt(block_of(statements).into()), is_global }, sites: 0..0 }
}

impl Lowering<'_> {
    pub(super) fn node(&mut self, build: impl FnOnce(&mut Self) -> Kind) -> Node {
        let first = self.sites.len();
        Node { kind: build(self), sites: first..self.sites.len() }
    }

    pub(super) fn add_site(&mut self, position: Position) -> usize {
        self.sites.push(Site { position, depth: self.depth });
        self.sites.len() - 1
    }

    /// Builds a node whose operands `build` hoists.
    pub(super) fn with_operands(&mut self, build: impl FnOnce(&mut Self, &mut Vec<Node>) -> Node) -> Node {
        self.node(|this| {
            let first_slot = this.depth.operands;
            let mut operands = Vec::new();
            let body = Box::new(build(this, &mut operands));
            this.depth.operands = first_slot;
            Kind::WithOperands { operands, first_slot, body }
        })
    }

    /// Adds a node to the operands, and returns the placeholder for its value.
    pub(super) fn push(&mut self, operands: &mut Vec<Node>, node: Node, position: Position) -> Expr {
        operands.push(node);
        self.depth.operands += 1;
        placeholder(self.depth.operands - 1, position)
    }

    /// Makes each expression an operand, and leaves its placeholder in its place.
    pub(super) fn hoist<'e>(
        &mut self,
        operands: &mut Vec<Node>,
        exprs: impl IntoIterator<Item = &'e mut Expr>,
    ) {
        for expr in exprs {
            let node = self.expression(expr);
            *expr = self.push(operands, node, expr.start_position());
        }
    }

    fn statements(&mut self, statements: &[Stmt], is_global: bool) -> Vec<Node> {
        let marked: Vec<_> = statements.iter().map(|it| (it, self.analysis.has_site(it))).collect();
        let runs = marked.chunk_by(|a, b| !a.1 && !b.1).map(|run| {
            let node = match run {
                [(statement, true)] => self.statement(statement, is_global),
                _ => run_by_rhai(run.iter().map(|it| it.0.clone()), is_global),
            };
            self.depth.variables += run.iter().filter(|it| adds_variable(it.0)).count();
            self.depth.imports += usize::from(matches!(run[0].0, Stmt::Import(..)));
            node
        });
        runs.collect()
    }

    fn block(&mut self, block: &StmtBlock) -> Node {
        let depth = self.depth;
        let node = self.node(|this| Kind::Block(this.statements(block.statements(), false), Some(depth)));
        self.depth = depth;
        node
    }

    fn condition(&mut self, expr: &Expr) -> Condition {
        Condition { node: self.expression(expr), position: expr.position() }
    }

    fn statement(&mut self, statement: &Stmt, is_global: bool) -> Node {
        match statement {
            Stmt::Expr(expr) => self.expression(expr),
            Stmt::FnCall(call, position) => self.function_call(call, *position),
            Stmt::Block(block) => self.block(block),
            Stmt::If(parts, _) => self.node(|this| {
                let condition = this.condition(&parts.expr);
                Kind::If(condition.into(), [this.block(&parts.body), this.block(&parts.branch)].into())
            }),
            Stmt::While(parts, _) => self.node(|this| this.conditional_loop(parts, true, true)),
            Stmt::Do(parts, flags, _) => {
                self.node(|this| this.conditional_loop(parts, false, !flags.contains(ASTFlags::NEGATED)))
            }
            Stmt::For(parts, _) => self.node(|this| {
                let (variable, counter, FlowControl { expr, body, .. }) = &**parts;
                let depth = this.depth;
                let iterable = this.expression(expr);
                this.depth.operands += 2;
                this.depth.variables += 1 + usize::from(counter.is_some());
                let body = this.block(body);
                this.depth = depth;
                let (variable, counter) = (variable.name.clone(), counter.as_ref().map(|it| it.name.clone()));
                Kind::For(
                    For { iterable, position: expr.start_position(), counter, variable, body, depth }.into(),
                )
            }),
            Stmt::TryCatch(parts, _) => self.node(|this| {
                let variable =
                    if let Expr::Variable(it, ..) = &parts.expr { Some(it.1.clone()) } else { None };
                let depth = this.depth;
                let body = this.block(&parts.body);
                this.depth.operands += 1;
                this.depth.variables += usize::from(variable.is_some());
                let handler = this.block(&parts.branch);
                this.depth = depth;
                Kind::Try(Try { body, variable, handler, depth }.into())
            }),
            Stmt::Switch(parts, position) => self.switch(parts.0.clone(), parts.1.clone(), *position),
            Stmt::Import(parts, _) if let Expr::StringConstant(path, position) = &parts.0 => {
                self.node(|this| Kind::Import {
                    site: this.add_site(*position),
                    path: path.clone(),
                    alias: parts.1.name.clone(),
                })
            }
            _ => self.with_operands(|this, operands| {
                let mut statement = statement.clone();
                match &mut statement {
                    Stmt::Var(parts, ..) => this.hoist(operands, [&mut parts.1]),
                    Stmt::Return(Some(value), ..) | Stmt::BreakLoop(Some(value), ..) => {
                        this.hoist(operands, [&mut **value]);
                    }
                    Stmt::Assignment(parts) => {
                        let (root, mut links) = chain::split(&parts.1.lhs);
                        this.hoist(operands, [&mut parts.1.rhs]);
                        this.hoist(operands, links.iter_mut().flat_map(chain::Link::arguments));
                        parts.1.lhs = chain::join(&root, &links);
                    }
                    _ => {}
                }
                run_by_rhai([statement], is_global)
            }),
        }
    }

    fn conditional_loop(&mut self, parts: &FlowControl, tests_first: bool, goes_on_if: bool) -> Kind {
        // Rhai parses `loop` as a `while` whose condition is `()`.
        let is_endless = tests_first && parts.expr.is_unit();
        let condition = (!is_endless).then(|| (self.condition(&parts.expr), goes_on_if));
        Kind::Loop(Loop { condition, tests_first, body: self.block(&parts.body) }.into())
    }

    fn switch(&mut self, mut value: Expr, mut cases: SwitchCasesCollection, position: Position) -> Node {
        self.with_operands(|this, operands| {
            this.hoist(operands, [&mut value]);
            let mut written = Vec::new();
            for (index, arm) in (0..).zip(&mut cases.expressions) {
                let guard = (!matches!(arm.lhs, Expr::BoolConstant(..))).then(|| {
                    let is_open = this.push(operands, by_rhai(Expr::BoolConstant(true, position)), position);
                    (std::mem::replace(&mut arm.lhs, is_open), this.depth.operands - 1)
                });
                written
                    .push((guard, std::mem::replace(&mut arm.rhs, Expr::IntegerConstant(index, position))));
            }
            let selector = Expr::Stmt(block_of([Stmt::Switch((value, cases).into(), position)]).into());
            this.node(|this| {
                let arms = written.into_iter().map(|(guard, body)| Arm {
                    guard: guard.map(|(guard, slot)| (this.condition(&guard), slot)),
                    body: this.expression(&body),
                });
                Kind::Switch(Switch { selector, arms: arms.collect() }.into())
            })
        })
    }

    pub(super) fn expression(&mut self, expr: &Expr) -> Node {
        match expr {
            _ if !self.analysis.has_site(expr) => by_rhai(expr.clone()),
            Expr::Stmt(block) => self.block(block),
            Expr::FnCall(call, position) => self.function_call(call, *position),
            Expr::Dot(..) | Expr::Index(..) => self.chain(expr),
            Expr::And(parts, _) | Expr::Or(parts, _) => self.node(|this| Kind::ShortCircuit {
                stops_at: matches!(expr, Expr::Or(..)),
                conditions: parts.iter().map(|part| this.condition(part)).collect(),
            }),
            Expr::Coalesce(parts, _) => {
                self.node(|this| Kind::Coalesce(parts.iter().map(|part| this.expression(part)).collect()))
            }
            _ => self.with_operands(|this, operands| {
                let mut expr = expr.clone();
                match &mut expr {
                    Expr::Array(items, _) => this.hoist(operands, items),
                    Expr::Map(map, _) => this.hoist(operands, map.0.iter_mut().map(|entry| &mut entry.1)),
                    Expr::InterpolatedString(parts, position) => {
                        // A part becomes text at once, because a task's text changes while a later part waits.
                        for part in parts.iter_mut().filter(|part| !this.analysis.has_site(&**part)) {
                            *part = Expr::InterpolatedString([part.take()].into(), *position);
                        }
                        this.hoist(operands, parts);
                    }
                    _ => {}
                }
                by_rhai(expr)
            }),
        }
    }
}

/// Returns whether a statement adds a variable to the scope. A `let` that shadows a variable of its own block reuses
/// that variable's place.
pub(super) fn adds_variable(statement: &Stmt) -> bool {
    matches!(statement, Stmt::Var(parts, ..) if parts.2.is_none())
}
