//! Where a strand begins: at the top of the script, or in a closure that it handed to `start` or `on`.

#![expect(deprecated, reason = "Rhai marks stored contexts as deprecated only to say that they may change")]

use std::rc::Rc;

use rhai::{Dynamic, Engine, FnPtr, NativeCallContext, NativeCallContextStore, Position};

use super::bindings::to_dynamic;
use super::context::{Fallible, Mistake};
use super::{Program, messages};
use crate::config::Location;
use crate::world::Datum;

pub(super) struct Callback {
    function: FnPtr,
    /// The imports and constants of the place where it was handed over, which a plain call would lose.
    surroundings: NativeCallContextStore,
    takes_data: bool,
}

impl Callback {
    pub(super) fn new(
        call: &NativeCallContext<'_>,
        function: FnPtr,
        most_parameters: usize,
        program: &Program,
    ) -> Result<Rc<Self>, Mistake> {
        let family = program.family();
        let mut definitions = family.values().flat_map(|member| member.unit.ast.iter_functions());
        let definition = definitions.find(|definition| definition.name == function.fn_name());
        let parameters =
            definition.map_or(0, |definition| definition.params.len().saturating_sub(function.curry().len()));
        if parameters > most_parameters {
            let forms = if most_parameters == 0 { "`|| { .. }`" } else { "`|| { .. }` or `|data| { .. }`" };
            return Err(Mistake(format!("this closure has too many parameters; write {forms}")));
        }
        let mut surroundings = call.store_data();
        // It gets a stack of its own.
        surroundings.global.level = 0;
        Ok(Rc::new(Self { function, surroundings, takes_data: parameters == 1 }))
    }
}

pub(super) enum Entry {
    Top,
    Call(Rc<Callback>, Datum),
}

impl Entry {
    pub(super) fn location(&self, program: &Program) -> Location {
        let position =
            if let Self::Call(callback, _) = self { callback.surroundings.pos } else { Position::START };
        messages::location(&program.unit.source, position)
    }

    pub(super) fn run(self, engine: &Engine, program: &Program) -> Fallible<()> {
        let Self::Call(callback, data) = self else { return engine.run_ast(&program.unit.ast) };
        let arguments: Vec<Dynamic> = callback.takes_data.then(|| to_dynamic(data)).into_iter().collect();
        callback
            .function
            .call_within_context::<Dynamic>(&callback.surroundings.create_context(engine), arguments)
            .map(drop)
    }
}
