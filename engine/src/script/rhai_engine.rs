//! Sets up the Rhai engine with limits, `me` and imports, and with no access to the real clock.

use std::sync::Arc;

use rhai::debugger::{DebuggerCommand, DebuggerEvent};
use rhai::{
    ASTNode, Dynamic, Engine, EvalAltResult, Expr, GlobalRuntimeState, Module, ModuleResolver,
    OptimizationLevel, Position, Scope, Shared, Stmt,
};

use super::api::{self, Finder, replacements};
use super::interpreter;
use super::limits::{MAX_CALL_LEVELS, MAX_ITEMS, MAX_NAMES, MAX_NESTING, MAX_TEXT_BYTES};
use super::runtime::context::{in_script, with_context};
use super::runtime::metering::ScriptPosition;
use super::runtime::script_state::Access;
use super::runtime::value_limits;
use super::script_error::{Fallible, ScriptError};
use crate::report::EventKind;

/// The cost of a `print`, in Rhai operations. The cost stops a loop that prints and never waits before the loop
/// floods the log.
const PRINT_COST: u64 = 500;

pub(crate) fn new() -> Engine {
    let mut engine = Engine::new();
    // Rhai's defaults differ between debug and release builds, so every limit is stated.
    set_syntax(&mut engine)
        .set_max_call_levels(MAX_CALL_LEVELS)
        .set_max_array_size(MAX_ITEMS)
        .set_max_map_size(MAX_ITEMS)
        .set_max_string_size(MAX_TEXT_BYTES)
        .set_module_resolver(Imports)
        .on_print(print)
        .on_debug(|text, _, _| print(text))
        .on_progress(|_| {
            let may_go_on = with_context(|context| {
                context.spend(1);
                context.run.overrun.is_none()
            });
            (may_go_on == Some(false)).then_some(Dynamic::UNIT)
        });
    provide_names(&mut engine);
    watch_memory(&mut engine);
    replacements::register(&mut engine);
    api::register(&mut engine);
    interpreter::register(&mut engine);
    engine
}

pub(crate) fn set_syntax(engine: &mut Engine) -> &mut Engine {
    engine
        .set_max_expr_depths(MAX_NESTING, MAX_NESTING)
        .set_optimization_level(OptimizationLevel::None)
        .set_max_functions(MAX_NAMES)
        .disable_symbol("eval")
}

#[expect(deprecated, reason = "Rhai marks these hooks as deprecated only to say that they may change")]
fn provide_names(engine: &mut Engine) {
    engine.on_def_var(|_, variable, place| Ok(variable.name() != "me" && place.scope().len() < MAX_NAMES));
    engine.on_var(|name, _, place| match name {
        "me" => in_script(|context| match &context.script.me {
            Some(me) => Ok(Some(Dynamic::from(me.clone()))),
            None if context.script.access == Access::ReadOnly => Err(ScriptError(
                "only the functions of local keys and of actions have a `me`; this runs once for all agents"
                    .into(),
            )),
            None => {
                Err(ScriptError("the scene's script has no `me`; get an agent with `agent(\"name\")`".into()))
            }
        }),
        _ => {
            for value in place
                .scope()
                .get(name)
                .into_iter()
                .chain(place.this_ptr())
                .filter(|it| value_limits::may_grow(it))
            {
                with_context(|context| {
                    context.spend_on_use(value);
                    context.run.call_stack.note_use(place.call_level());
                });
            }
            Ok(Finder::named(name).map(Dynamic::from))
        }
    });
}

/// Registers the hook that measures a script's memory. Only the debugger's hook can see the variables between two
/// statements, and can see `this` where no variable is named.
#[expect(deprecated, reason = "Rhai marks this hook as deprecated only to say that it may change")]
fn watch_memory(engine: &mut Engine) {
    engine.register_debugger(
        |_, debugger| debugger,
        |place, event, node, _, _| {
            // Rhai does not report a statement that is only an expression, so each call counts as a statement too.
            let call = match node {
                ASTNode::Stmt(Stmt::FnCall(call, _))
                | ASTNode::Expr(Expr::FnCall(call, _) | Expr::MethodCall(call, _)) => {
                    Some(call).filter(|call| !call.is_operator_call())
                }
                _ => None,
            };

            if (call.is_some() || node.is_stmt())
                && matches!(event, DebuggerEvent::Start | DebuggerEvent::Step)
            {
                let scope = place.scope();
                let this = place.this_ptr();
                let call_level = place.call_level();
                with_context(|context| context.measure_variables(ScriptPosition { scope, this, call_level }));
            }
            Ok(DebuggerCommand::StepInto)
        },
    );
}

fn print(text: &str) {
    with_context(|context| {
        context.spend(PRINT_COST + text.len() as u64 / 16);
        let agent = context.script.me.as_ref().map(|me| me.name.clone());
        if !context.is_skipping() {
            let subject = agent.as_ref().and_then(|name| context.simulation.find(name));
            context
                .simulation
                .report_about([subject, None], EventKind::Print { agent, text: text.to_owned() });
        }
    });
}

/// Resolves an import in a closure that Rhai calls by itself, to the version that the running script was loaded with.
struct Imports;

impl ModuleResolver for Imports {
    fn resolve(
        &self,
        engine: &Engine,
        _: Option<&str>,
        path: &str,
        at: Position,
    ) -> Fallible<Shared<Module>> {
        self.resolve_raw(engine, &mut engine.new_global_runtime_state(), &mut Scope::new(), path, at)
    }

    fn resolve_raw(
        &self,
        engine: &Engine,
        global: &mut GlobalRuntimeState,
        _: &mut Scope<'_>,
        path: &str,
        at: Position,
    ) -> Fallible<Shared<Module>> {
        let imported = in_script(|context| {
            let programs = context.script.program.with_all_imports();
            Ok(programs.values().find_map(|program| program.imports.get(path)).map(Arc::clone))
        })?;
        let unit =
            &imported.as_ref().ok_or_else(|| EvalAltResult::ErrorModuleNotFound(path.into(), at))?.unit;
        Module::eval_ast_as_new_raw(engine, &mut Scope::new(), global, &unit.ast)
            .map(Shared::new)
            .map_err(|error| EvalAltResult::ErrorInModule(unit.source.path().into(), error, at).into())
    }
}
