//! Reads Rhai's syntax tree, for the linter and the interpreter.

use rhai::{
    AST, ASTNode, Expr, FnCallExpr, FnPtr, ImmutableString, Module, Position, ScriptFuncDef, Shared, Stmt,
};

/// The code of one function or closure, or the top level of a file.
pub(crate) struct FunctionBody<'a> {
    /// `None` for the top level.
    pub(crate) definition: Option<&'a Shared<ScriptFuncDef>>,
    pub(crate) statements: Vec<Stmt>,
}

impl<'a> FunctionBody<'a> {
    pub(crate) fn of(function: &'a Shared<ScriptFuncDef>) -> Self {
        // Rhai exposes a function's statements only through a walk.
        let mut alone = Module::new();
        let mut statements = Vec::new();
        alone.set_script_fn(function.clone());
        AST::new([], alone).walk(&mut |path: &[ASTNode<'_>]| {
            if let [ASTNode::Stmt(statement)] = path {
                statements.push((*statement).clone());
            }
            true
        });
        Self { definition: Some(function), statements }
    }

    /// Returns the function's name, which is empty for the top level.
    pub(crate) fn name(&self) -> &'a str {
        self.definition.map_or("", |function| &function.name)
    }

    pub(crate) fn parameters(&self) -> &'a [ImmutableString] {
        self.definition.map_or(&[], |function| &function.params)
    }
}

/// Returns a file's top level, followed by its functions and closures in no order.
pub(crate) fn bodies(ast: &AST) -> Vec<FunctionBody<'_>> {
    let top = FunctionBody { definition: None, statements: ast.statements().to_vec() };
    [top].into_iter().chain(ast.iter_fn_def().map(FunctionBody::of)).collect()
}

/// Visits each node, with the nodes that it lies in. A closure's body is not inside the closure's node.
pub(crate) fn walk(statements: &[Stmt], mut visit: impl FnMut(&ASTNode<'_>, &[ASTNode<'_>])) {
    for statement in statements {
        any_node(statement.into(), &mut |node, outer| {
            visit(node, outer);
            false
        });
    }
}

pub(crate) fn any_node(
    root: ASTNode<'_>,
    test: &mut dyn FnMut(&ASTNode<'_>, &[ASTNode<'_>]) -> bool,
) -> bool {
    let mut goes_on = |path: &[ASTNode<'_>]| match path.split_last() {
        Some((node, outer)) if test(node, outer) => false,
        // Rhai's walk leaves out the value of a `break`.
        Some((ASTNode::Stmt(Stmt::BreakLoop(Some(value), ..)), _)) => !any_node((&**value).into(), test),
        _ => true,
    };
    match root {
        ASTNode::Stmt(statement) => !statement.walk(&mut Vec::new(), &mut goes_on),
        ASTNode::Expr(expr) => !expr.walk(&mut Vec::new(), &mut goes_on),
        _ => false,
    }
}

/// Returns the call at a node, whether the call is a method call, and its position.
pub(crate) fn call_at<'a>(node: &ASTNode<'a>) -> Option<(&'a FnCallExpr, bool, Position)> {
    match *node {
        ASTNode::Stmt(Stmt::FnCall(call, at)) | ASTNode::Expr(Expr::FnCall(call, at)) => {
            Some((call, false, *at))
        }
        ASTNode::Expr(Expr::MethodCall(call, at)) => Some((call, true, *at)),
        _ => None,
    }
}

/// Returns the name that Rhai has given a closure, and the number of variables that the closure captures.
pub(crate) fn closure_name(expression: &Expr) -> Option<(String, usize)> {
    let (pointer, captured) = match expression {
        // A closure that captures is a block that shares the variables and then curries them.
        Expr::Stmt(block) => match block.statements() {
            [Stmt::Share(_), Stmt::Expr(curried)] if let Expr::FnCall(call, _) = &**curried => {
                (call.args.first()?, call.args.len() - 1)
            }
            _ => return None,
        },
        plain => (plain, 0),
    };
    let Expr::DynamicConstant(pointer, _) = pointer else { return None };
    let name = pointer.read_lock::<FnPtr>()?.fn_name().to_owned();
    Some((name, captured))
}
