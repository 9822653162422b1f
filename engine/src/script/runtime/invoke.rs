//! Calls into Rhai at a strand's entry point.

#![expect(deprecated, reason = "Rhai marks stored contexts as deprecated only to say that they may change")]

use rhai::{
    AST, ASTFlags, ASTNode, Dynamic, Engine, Expr, FnPtr, Module, NativeCallContext, ScriptFuncDef, Stmt,
};

use super::callback::{CAPTURE, Callback, Entry, FunctionCall, SharedCallback};
use super::context::{in_script, with_context};
use super::convert;
use super::memory::Reservations;
use super::script_error::Fallible;
use crate::script::{Program, catalog};

/// Runs a strand from its entry point to its end. This function is the body of the strand's fiber.
pub(crate) fn run(entry: Entry, engine: &Engine, program: &Program) -> Fallible<()> {
    let returned = match entry {
        Entry::Top => return engine.run_ast(&program.unit.ast),
        Entry::Call(callback, data, _) => {
            let arguments: Vec<Dynamic> =
                callback.takes_data.then(|| convert::dynamic(data)).into_iter().collect();
            let call = callback.call_context.create_context(engine);
            return callback.function.call_within_context::<Dynamic>(&call, arguments).map(drop);
        }
        Entry::Prelude => engine.eval_ast(&prelude(engine, &program.unit.ast)?)?,
        Entry::Function(FunctionCall { prelude, name, arguments, mut this }) => {
            let call = prelude.call_context.create_context(engine);
            let function = FnPtr::new(non_shadowing_name(&name, arguments.len()))?;
            let returned = function.call_raw(&call, this.as_mut(), arguments)?.flatten();
            // `this` outlives the call, so it may grow a little in each call.
            if let Some(this) = &this {
                with_context(|context| context.check_persistent(this));
            }
            returned
        }
    };
    in_script(|context| {
        context.script.returned = Some(returned);
        Ok(())
    })
}

pub(crate) fn register(engine: &mut Engine) {
    engine.register_fn(CAPTURE, |call: NativeCallContext<'_>| -> Fallible<SharedCallback> {
        Ok(Callback::new(&call, FnPtr::new(CAPTURE)?, false, Reservations::default()))
    });
}

/// Returns the file with only the top-level statements that its functions can see: constants and imports.
fn prelude(engine: &Engine, whole: &AST) -> Fallible<AST> {
    let kept = whole.statements().iter().filter_map(|statement| match statement {
        // Rhai finds a constant by counting variables, so each variable keeps its slot.
        Stmt::Var(parts, flags, at) if !flags.contains(ASTFlags::CONSTANT) => {
            Some(Stmt::Var(Box::new((parts.0.clone(), Expr::Unit(*at), parts.2)), *flags, *at))
        }
        Stmt::Var(..) | Stmt::Import(..) => Some(statement.clone()),
        _ => None,
    });
    let capture = engine.compile(format!("{CAPTURE}()"))?;
    let mut functions = Module::new();
    for function in whole.iter_fn_def() {
        // A script's own helper wins over an engine function that yields its name, unless the helper itself calls that name.
        if catalog::yields_name(&function.name) && !calls_own_name(function) {
            functions.set_script_fn(ScriptFuncDef::clone(function));
        }
        let name = non_shadowing_name(&function.name, function.params.len()).into();
        functions.set_script_fn(ScriptFuncDef { name, ..ScriptFuncDef::clone(function) });
    }
    let mut ast = AST::new(kept.chain(capture.statements().iter().cloned()), functions);
    ast.set_source(whole.source().unwrap_or_default());
    Ok(ast)
}

/// Returns a name for a script's function that shadows none of the engine's functions. An action is often named
/// after its task, and Rhai would have `fn sit(seat) { me.sit(seat) }` call itself.
fn non_shadowing_name(function: &str, parameters: usize) -> String {
    if parameters <= 1 && catalog::is_shadowed_by(function, parameters) {
        format!("{CAPTURE}{function}")
    } else {
        function.to_owned()
    }
}

fn calls_own_name(function: &ScriptFuncDef) -> bool {
    let mut is_other = |path: &[ASTNode<'_>]| match path.last() {
        Some(
            ASTNode::Stmt(Stmt::FnCall(call, _))
            | ASTNode::Expr(Expr::FnCall(call, _) | Expr::MethodCall(call, _)),
        ) => call.name != function.name,
        _ => true,
    };
    let mut alone = Module::new();
    alone.set_script_fn(function.clone());
    !AST::new([], alone).walk(&mut is_other)
}
