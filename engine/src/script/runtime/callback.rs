//! Where a strand begins: at the top of the script, in a closure that it handed to `start` or `on`, or
//! in the function of a sensor or an action.

#![expect(deprecated, reason = "Rhai marks stored contexts as deprecated only to say that they may change")]

use rhai::{
    AST, ASTFlags, Dynamic, Engine, Expr, FnPtr, Module, NativeCallContext, NativeCallContextStore, Position,
    ScriptFuncDef, Stmt,
};

use super::context::{Context, Fallible, ScriptError, in_script};
use super::memory::Holding;
use super::{convert, errors, fiber};
use crate::base::{Datum, Name};
use crate::config::Location;
use crate::script::{Program, catalog};

/// Rhai's own pointer, which is `Send + Sync` if another crate in the game switches on its feature `sync`.
pub(crate) type SharedCallback = rhai::Shared<Callback>;

pub(crate) struct Callback {
    function: FnPtr,
    /// The imports and constants of the place where it was handed over, which a plain call would lose.
    surroundings: NativeCallContextStore,
    takes_data: bool,
    /// The memory of the variables that the closure has captured.
    _captured: Holding,
}

impl Callback {
    pub(crate) fn new(
        call: &NativeCallContext<'_>,
        function: FnPtr,
        most_parameters: usize,
        context: &mut Context<'_>,
    ) -> Result<SharedCallback, ScriptError> {
        let captured = context.hold(function.curry(), Holding::default());
        let family = context.script.program.family();
        let mut definitions = family.values().flat_map(|member| member.unit.ast.iter_functions());
        let definition = definitions.find(|definition| definition.name == function.fn_name());
        let parameters =
            definition.map_or(0, |definition| definition.params.len().saturating_sub(function.curry().len()));
        if parameters > most_parameters {
            let forms = if most_parameters == 0 { "`|| { .. }`" } else { "`|| { .. }` or `|data| { .. }`" };
            return Err(ScriptError(format!("this closure has too many parameters; write {forms}")));
        }
        Ok(Self::capturing(call, function, parameters == 1, captured))
    }

    fn capturing(
        call: &NativeCallContext<'_>,
        function: FnPtr,
        takes_data: bool,
        captured: Holding,
    ) -> SharedCallback {
        let mut surroundings = call.store_data();
        // It gets a stack of its own.
        surroundings.global.level = 0;

        SharedCallback::new(Self { function, surroundings, takes_data, _captured: captured })
    }
}

pub(crate) enum Entry {
    Top,
    Call(SharedCallback, Datum),
    /// The constants and imports of a file of functions. It returns the [`Callback`] that has them.
    Prelude,
    Function(FunctionCall),
}

pub(crate) struct FunctionCall {
    pub(crate) prelude: SharedCallback,
    pub(crate) name: Name,
    pub(crate) arguments: Vec<Dynamic>,
    pub(crate) this: Option<Dynamic>,
}

impl Entry {
    pub(crate) fn location(&self, program: &Program) -> Location {
        match self {
            Self::Call(callback, _) => errors::location(&program.unit.source, callback.surroundings.pos),
            Self::Function(call) => program.location_of(&call.name),
            Self::Top | Self::Prelude => errors::location(&program.unit.source, Position::START),
        }
    }

    pub(crate) fn run(self, engine: &Engine, program: &Program) -> Fallible<()> {
        let returned = match self {
            Self::Top => return engine.run_ast(&program.unit.ast),
            Self::Call(callback, data) => {
                let arguments: Vec<Dynamic> =
                    callback.takes_data.then(|| convert::dynamic(data)).into_iter().collect();
                let call = callback.surroundings.create_context(engine);
                return callback.function.call_within_context::<Dynamic>(&call, arguments).map(drop);
            }
            Self::Prelude => engine.eval_ast(&prelude(engine, &program.unit.ast)?)?,
            Self::Function(FunctionCall { prelude, name, arguments, mut this }) => {
                let call = prelude.surroundings.create_context(engine);
                let function = FnPtr::new(unshadowing(&name, arguments.len()))?;
                let returned = function.call_raw(&call, this.as_mut(), arguments)?.flatten();
                // It outlives the call, so it may grow by a little in each.
                fiber::with_context(|context| this.iter().for_each(|this| context.check_kept(this)));
                returned
            }
        };
        in_script(|context| {
            context.script.returned = Some(returned);
            Ok(())
        })
    }
}

/// The function that ends a prelude. Its name is no designer's.
pub(crate) const CAPTURE: &str = "_c_0_";

pub(crate) fn register(engine: &mut Engine) {
    engine.register_fn(CAPTURE, |call: NativeCallContext<'_>| -> Fallible<SharedCallback> {
        Ok(Callback::capturing(&call, FnPtr::new(CAPTURE)?, false, Holding::default()))
    });
}

/// The file with only the lines that its functions can see: constants and imports.
fn prelude(engine: &Engine, whole: &AST) -> Fallible<AST> {
    let kept = whole.statements().iter().filter_map(|statement| match statement {
        // Rhai finds a constant by counting variables, so each keeps its place.
        Stmt::Var(parts, flags, at) if !flags.contains(ASTFlags::CONSTANT) => {
            Some(Stmt::Var(Box::new((parts.0.clone(), Expr::Unit(*at), parts.2)), *flags, *at))
        }
        Stmt::Var(..) | Stmt::Import(..) => Some(statement.clone()),
        _ => None,
    });
    let capture = engine.compile(format!("{CAPTURE}()"))?;
    let mut functions = Module::new();
    for function in whole.iter_fn_def() {
        let name = unshadowing(&function.name, function.params.len()).into();
        functions.set_script_fn(ScriptFuncDef { name, ..ScriptFuncDef::clone(function) });
    }
    let mut ast = AST::new(kept.chain(capture.statements().iter().cloned()), functions);
    ast.set_source(whole.source().unwrap_or_default());
    Ok(ast)
}

/// An action is often named after its task, and Rhai would have `fn sit(seat) { me.sit(seat) }` call itself.
fn unshadowing(function: &str, parameters: usize) -> String {
    if parameters <= 1 && catalog::is_shadowed_by(function, parameters) {
        format!("{CAPTURE}{function}")
    } else {
        function.to_owned()
    }
}
