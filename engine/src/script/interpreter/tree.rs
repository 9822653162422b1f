//! The tree that a function is lowered to.

use std::ops::Range;

use rhai::{Expr, ImmutableString, Position};

pub(crate) struct Node {
    pub(crate) kind: Kind,
    /// The numbers of the sites inside the node.
    pub(crate) sites: Range<usize>,
}

pub(crate) enum Kind {
    /// An expression that Rhai evaluates.
    Expression(Expr),
    /// Statements that Rhai runs, and whose variables stay in scope. The constants of a file's top level are global.
    Statements {
        block: Expr,
        is_global: bool,
    },
    /// Runs the nodes in order. With a depth, the variables and imports that they add end with the block.
    Block(Vec<Node>, Option<Depth>),
    /// Pushes the operands' values on the operand stack from `first_slot` up, where the body finds them.
    WithOperands {
        operands: Vec<Node>,
        first_slot: usize,
        body: Box<Node>,
    },
    Call(Box<Call>),
    Import {
        site: usize,
        path: ImmutableString,
        alias: ImmutableString,
    },
    If(Box<Condition>, Box<[Node; 2]>),
    /// `&&`, which stops at `false`, or `||`, which stops at `true`.
    ShortCircuit {
        stops_at: bool,
        conditions: Vec<Condition>,
    },
    Coalesce(Vec<Node>),
    /// `?.`: gives the second node's value, unless the first node's value is `()`.
    UnlessUnit(Box<[Node; 2]>),
    Loop(Box<Loop>),
    For(Box<For>),
    Try(Box<Try>),
    Switch(Box<Switch>),
}

/// The numbers of variables, operands and imports that a frame has at one point of its function.
#[derive(Clone, Copy, Default)]
pub(crate) struct Depth {
    pub(crate) variables: usize,
    pub(crate) operands: usize,
    pub(crate) imports: usize,
}

/// A call or an import at which a frame can be suspended.
pub(crate) struct Site {
    pub(crate) position: Position,
    pub(crate) depth: Depth,
}

pub(crate) struct Condition {
    pub(crate) node: Node,
    pub(crate) position: Position,
}

/// `loop`, `while` or `do`.
pub(crate) struct Loop {
    /// The condition, and the value for which the loop goes on.
    pub(crate) condition: Option<(Condition, bool)>,
    pub(crate) tests_first: bool,
    pub(crate) body: Node,
}

/// A `for` loop. The loop keeps its iterable and its count on the operand stack.
pub(crate) struct For {
    pub(crate) iterable: Node,
    pub(crate) position: Position,
    pub(crate) counter: Option<ImmutableString>,
    pub(crate) variable: ImmutableString,
    pub(crate) body: Node,
    pub(crate) depth: Depth,
}

/// `try` and `catch`. The handler keeps the error on the operand stack, because `throw;` raises that error again.
pub(crate) struct Try {
    pub(crate) body: Node,
    pub(crate) variable: Option<ImmutableString>,
    pub(crate) handler: Node,
    pub(crate) depth: Depth,
}

pub(crate) struct Switch {
    /// A `switch` that gives the index of the first arm that matches and has not been ruled out by its guard.
    pub(crate) selector: Expr,
    pub(crate) arms: Vec<Arm>,
}

pub(crate) struct Arm {
    /// The guard, and the operand that is `true` until the guard has failed.
    pub(crate) guard: Option<(Condition, usize)>,
    pub(crate) body: Node,
}

pub(crate) struct Call {
    pub(crate) site: usize,
    /// The whole call, which Rhai evaluates if the callee turns out to be a native function.
    pub(crate) native: Expr,
    /// `None` if the callee can only be a native function.
    pub(crate) dispatch: Option<Dispatch>,
}

/// The parts of a call from which its callee is found.
pub(crate) struct Dispatch {
    pub(crate) namespace: Vec<ImmutableString>,
    pub(crate) name: ImmutableString,
    pub(crate) is_method: bool,
    /// The value before a method's dot, or a plain call's first argument.
    pub(crate) receiver: Option<Receiver>,
    /// The operands that hold the other arguments.
    pub(crate) arguments: Range<usize>,
}

pub(crate) struct Receiver {
    pub(crate) root: Root,
    pub(crate) path: Vec<PathStep>,
    /// The root and the path as an expression, for a path that leads through a getter.
    pub(crate) whole: Expr,
}

pub(crate) enum Root {
    Variable(ImmutableString),
    This,
    Operand(usize),
    /// A name that the scope does not hold, such as `me` or `global::LIMIT`.
    Elsewhere,
}

pub(crate) enum PathStep {
    Property(ImmutableString),
    /// An index, which this operand holds.
    Index(usize),
}
