//! Actions as names and arguments, for a game that is written in another language.

use crate::base::{Datum, Name, Place};
use crate::simulation::error::{refused, unknown};
use crate::simulation::{Error, Simulation};
use crate::tasks::{Action, Argument, ParameterKind, TASKS};

impl Simulation {
    /// Returns the action that a script's call of this name would queue, such as `look_at` with a thing and a number.
    /// A place is a thing, a thing's name or a vector.
    pub fn action(&self, name: &str, arguments: &[Datum]) -> Result<Action, Error> {
        let own_names = || self.extensions.tasks.own_names();
        if own_names().any(|own| own == name) {
            return Ok(Action::Host(name.into(), arguments.into()));
        }
        let known = || TASKS.iter().map(|def| -> &str { def.name }).chain(own_names());
        let def = TASKS.iter().find(|def| def.name == name).ok_or_else(|| unknown("task", name, known()))?;
        let misfit = || {
            let given: Vec<String> = arguments.iter().map(Datum::described).collect();
            refused(format!(
                "the task is `{}`, and was given: {}",
                def.call(def.parameters),
                given.join(", ")
            ))
        };
        let converted = def.parameters.iter().zip(arguments).map(|(parameter, argument)| {
            Ok(match (parameter.kind, argument) {
                (ParameterKind::Place | ParameterKind::Thing, Datum::Text(name)) => {
                    let known = self.by_name.keys().map(|name| name.as_str());
                    Argument::Thing(self.find(name).ok_or_else(|| unknown("thing", name, known))?)
                }
                (_, Datum::Text(text)) => Argument::Name(text.as_str().into()),
                (_, &Datum::Thing(thing, _)) => Argument::Thing(thing),
                (_, &Datum::Vector(point)) => Argument::Place(point.into()),
                (_, &Datum::Integer(number)) => Argument::Number(number as f32),
                (_, &Datum::Number(number)) => Argument::Number(number as f32),
                _ => return Err(misfit()),
            })
        });
        let action = def.action(converted.collect::<Result<_, _>>()?);
        action.filter(|action| action.arguments().count() == arguments.len()).ok_or_else(misfit)
    }

    /// Returns the arguments from which [`action`](Self::action) makes this action. A thing that has been removed is
    /// [`Datum::Nothing`].
    pub fn arguments(&self, action: &Action) -> Vec<Datum> {
        if let Action::Host(_, arguments) = action {
            return arguments.clone();
        }
        let datum = |argument: Argument<&Name>| match argument {
            Argument::Thing(thing) | Argument::Place(Place::Thing(thing)) => {
                self.name_of(thing).map_or(Datum::Nothing, |name| Datum::Thing(thing, name))
            }
            Argument::Place(Place::Point(point)) => Datum::Vector(point),
            Argument::Number(number) => Datum::Number(number.into()),
            Argument::Name(name) => Datum::Text(name.to_string()),
        };
        action.arguments().map(datum).collect()
    }
}
