//! Cuts a script down to the part that the engine calls into, when the script belongs to a sensors file or a plan.

use rhai::{AST, ASTFlags, ASTNode, Expr, Module, ScriptFuncDef, Shared, Stmt};

use crate::script::catalog;
use crate::script::syntax::{FunctionBody, any_node, call_at};

/// The prefix of a function that has been renamed. No designer would choose such a name.
pub(crate) const RENAMED: &str = "_c_0_";

/// Returns the file with only the top-level statements that its functions can see: constants and imports.
pub(crate) fn prelude(whole: &AST) -> AST {
    let kept = whole.statements().iter().filter_map(|statement| match statement {
        // Rhai finds a constant by counting variables, so each variable keeps its slot.
        Stmt::Var(parts, flags, at) if !flags.contains(ASTFlags::CONSTANT) => {
            Some(Stmt::Var(Box::new((parts.0.clone(), Expr::Unit(*at), parts.2)), *flags, *at))
        }
        Stmt::Var(..) | Stmt::Import(..) => Some(statement.clone()),
        _ => None,
    });
    let mut functions = Module::new();
    for function in whole.iter_fn_def() {
        // A script's own helper wins over an engine function that yields its name, unless the helper itself calls that name.
        if catalog::yields_name(&function.name) && !calls_own_name(function) {
            functions.set_script_fn(ScriptFuncDef::clone(function));
        }
        let name = non_shadowing_name(&function.name, function.params.len()).into();
        functions.set_script_fn(ScriptFuncDef { name, ..ScriptFuncDef::clone(function) });
    }
    let mut ast = AST::new(kept, functions);
    ast.set_source(whole.source().unwrap_or_default());
    ast
}

/// Returns a name for a script's function that shadows none of the engine's functions. An action is often named
/// after its task, and Rhai would have `fn sit(seat) { me.sit(seat) }` call itself.
pub(crate) fn non_shadowing_name(function: &str, parameters: usize) -> String {
    if parameters <= 1 && catalog::is_shadowed_by(function, parameters) {
        format!("{RENAMED}{function}")
    } else {
        function.to_owned()
    }
}

fn calls_own_name(function: &Shared<ScriptFuncDef>) -> bool {
    let is_own_call = &mut |node: &ASTNode<'_>, _: &[ASTNode<'_>]| {
        call_at(node).is_some_and(|it| it.0.name == function.name)
    };
    FunctionBody::of(function).statements.iter().any(|statement| any_node(statement.into(), is_own_call))
}
