//! The state of one call of a script's function, or of one run of a file's top level.

use std::sync::Arc;

use rhai::{Dynamic, EvalAltResult, Position, Scope};

use super::code::{Code, FunctionId};
use super::environment::{Callee, Environment, Module};
use super::evaluation::Runner;
use super::this::This;
use crate::script::script_error::Fallible;

pub(crate) struct FunctionFrame {
    pub(crate) function: FunctionId,
    /// The site at which the frame is suspended. A frame that has not started has none.
    pub(crate) site: Option<usize>,
    pub(crate) scope: Scope<'static>,
    pub(crate) operands: Vec<Dynamic>,
    pub(crate) this: Option<This>,
    pub(crate) environment: Arc<Environment>,
    /// The number of the environment's imports that were there before the frame started.
    pub(crate) inherited_imports: usize,
}

impl FunctionFrame {
    pub(crate) fn new(
        code: &Code,
        Callee { function, environment }: Callee,
        this: Option<This>,
        arguments: impl IntoIterator<Item = Dynamic>,
    ) -> Self {
        let mut scope = Scope::new();
        if let Some(definition) = &code.function(function).definition {
            scope.extend(definition.params.iter().map(|name| name.as_str()).zip(arguments));
        }
        let inherited_imports = environment.imports.len();
        Self { function, site: None, scope, operands: Vec::new(), this, environment, inherited_imports }
    }

    pub(crate) fn position(&self, code: &Code) -> Position {
        self.site.map_or(Position::START, |site| code.function(self.function).sites[site].position)
    }

    /// Turns the result of the frame's body into the result of the call at `called_at`.
    pub(crate) fn finish(
        &self,
        runner: Runner<'_>,
        result: Fallible<Dynamic>,
        called_at: Position,
    ) -> Fallible<Dynamic> {
        let file = &runner.code.files[self.function.file];
        let definition = runner.code.function(self.function).definition.as_ref();
        let is_import = definition.is_none() && self.function.file != 0;
        let value = result.or_else(|mut error| match (&mut *error, definition) {
            (EvalAltResult::Return(value, _), _) | (EvalAltResult::Exit(value, _), None) => Ok(value.take()),
            (_, None) if is_import => {
                Err(EvalAltResult::ErrorInModule(file.path.to_string(), error, called_at).into())
            }
            (_, None) => Err(error),
            (cause, Some(_)) if cause.is_system_exception() || matches!(cause, EvalAltResult::Exit(..)) => {
                cause.set_position(called_at);
                Err(error)
            }
            (_, Some(function)) => Err(EvalAltResult::ErrorInFunctionCall(
                function.name.to_string(),
                file.path.to_string(),
                error,
                called_at,
            )
            .into()),
        })?;
        if is_import { Ok(Dynamic::from(Arc::new(self.module(runner)?))) } else { Ok(value.flatten()) }
    }

    fn module(&self, runner: Runner<'_>) -> Fallible<Module> {
        let mut variables: Vec<&Dynamic> = self.scope.iter_raw().map(|(.., value)| value).collect();
        variables.reverse();
        let exports = runner.code.files[self.function.file].exports.iter();
        let exports =
            exports.filter_map(|(name, place)| Some((name.clone(), Dynamic::clone(variables.get(*place)?))));
        let Environment { imports, constants, .. } = &*self.environment;
        Module::new(
            runner,
            self.function.file,
            imports[self.inherited_imports..].to_vec(),
            constants.clone(),
            exports,
        )
    }
}
