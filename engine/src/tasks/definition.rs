//! What a row in the table of tasks says, and all that follows from an action's row.

use std::borrow::Cow;

use glam::Vec3;

use super::Action;
use crate::base::{Name, Place, SECONDS, ThingId};
use crate::components::{Clip, TaskLayer};
use crate::config::Number;

/// The range, in metres, of a distance that a task, a sensor or a sound may name.
pub(crate) const DISTANCE: Number = Number::between(0.0, 10_000.0);

/// One kind of task.
pub(crate) struct TaskDef {
    /// The name of the script function that queues the task.
    pub(crate) name: &'static str,
    /// The name of the task in a sequence file.
    pub(super) title: &'static str,
    pub(crate) parameters: &'static [Parameter],
    /// Makes the action from arguments that fit `parameters`.
    pub(super) build: fn(&mut Arguments) -> Option<Action>,
    /// What the task does, for the manual and for editors.
    #[cfg_attr(not(any(feature = "script", test)), expect(dead_code))]
    pub(crate) help: &'static str,
    pub(crate) performer: PerformerKind,
    pub(super) layer: DefaultLayer,
    pub(super) body: BodyUse,
    pub(super) output: Output,
    /// Whether the modifier `speed` means anything for the task.
    pub(super) takes_speed: bool,
    /// Whether the modifier `within` means anything for the task.
    pub(super) takes_within: bool,
    /// Whether a game's own task or function may have the same name, and is then used in place of this task.
    pub(crate) yields_name: bool,
}

impl TaskDef {
    /// The defaults of a row: an agent's task on the base layer that leaves the feet where they are.
    pub(super) const DEFAULT: Self = Self {
        name: "",
        title: "",
        parameters: &[],
        build: |_| None,
        help: "",
        performer: PerformerKind::Agent,
        layer: DefaultLayer::Fixed(TaskLayer::Base),
        body: BodyUse::InPlace,
        output: Output::None,
        takes_speed: false,
        takes_within: false,
        yields_name: false,
    };

    /// Returns the action for these arguments, or `None` if the arguments do not fit the parameters.
    pub(crate) fn action(&self, arguments: Vec<Argument<Name>>) -> Option<Action> {
        (self.build)(&mut Arguments(arguments.into_iter()))
    }

    /// Returns each list of parameters with which the task can be called, the shortest first.
    #[cfg(any(feature = "script", test))]
    pub(crate) fn overloads(&self) -> impl Iterator<Item = &'static [Parameter]> + use<> {
        let all = self.parameters;
        let required = all.iter().take_while(|parameter| !parameter.is_optional()).count();
        (required..=all.len()).map(move |count| &all[..count])
    }

    /// Returns a call as a script writes it, such as `follow(who, distance)`.
    pub(crate) fn call(&self, parameters: &[Parameter]) -> String {
        let names: Vec<&str> = parameters.iter().map(|parameter| parameter.name).collect();
        format!("{}({})", self.name, names.join(", "))
    }
}

/// The kind of thing that carries a task out.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum PerformerKind {
    Agent,
    /// A target or an obstacle.
    Prop,
    AgentOrProp,
    Door,
}

/// The queue that a task goes into, unless the modifier `layer` names another queue.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum DefaultLayer {
    Fixed(TaskLayer),
    /// The layer that the task's clip belongs to.
    OfClip,
    /// The task stands for other tasks, and takes no place in a queue.
    None,
}

/// How much of the agent's body a task needs. A game can take over any task that needs the body.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum BodyUse {
    /// The task means nothing outside the engine, or its event is all that a game needs.
    None,
    /// The feet stay where they are.
    InPlace,
    /// The agent turns or gets up, and goes nowhere.
    Steps,
    Walks,
}

/// What a running task asks of the agent's gaze or body.
#[derive(Clone, Copy)]
pub(super) enum Output {
    None,
    /// The agent points at the task's place.
    Pointing,
    /// The agent plays the clip that the task names.
    Clip,
    /// The agent looks at the task's place, or aside if the task has no place.
    Look,
    /// The agent glances at the task's place.
    Glance,
    /// The agent shows the expression that the task names.
    Expression,
    /// The agent speaks the task's text.
    Speech,
}

#[derive(Clone, Copy)]
pub(crate) struct Parameter {
    pub(crate) name: &'static str,
    pub(crate) kind: ParameterKind,
}

#[derive(Clone, Copy)]
pub(crate) enum ParameterKind {
    /// A thing or a point.
    Place,
    Thing,
    /// How long the task lasts.
    Seconds {
        is_optional: bool,
    },
    /// A number in `range`. `what` names the number in the error message for a value that is out of range.
    Number {
        what: &'static str,
        range: Number,
    },
    Text,
    /// The name of an animation clip.
    Clip,
    /// The name of a character's expression or morph.
    Expression,
    /// The name of a sequence file.
    Sequence,
}

impl Parameter {
    pub(super) fn is_optional(&self) -> bool {
        matches!(self.kind, ParameterKind::Seconds { is_optional: true })
    }

    /// For a number, returns its name in an error message and the range of its values.
    pub(crate) fn range(&self) -> Option<(&'static str, Number)> {
        use ParameterKind::{Clip, Expression, Number, Place, Seconds, Sequence, Text, Thing};
        match self.kind {
            Seconds { .. } => Some(("seconds", SECONDS)),
            Number { what, range } => Some((what, range)),
            Place | Thing | Text | Clip | Expression | Sequence => None,
        }
    }
}

pub(super) const PLACE: Parameter = Parameter { name: "place", kind: ParameterKind::Place };
pub(super) const TIME: Parameter =
    Parameter { name: "seconds", kind: ParameterKind::Seconds { is_optional: false } };
pub(super) const OPTIONAL_TIME: Parameter =
    Parameter { kind: ParameterKind::Seconds { is_optional: true }, ..TIME };

pub(super) const fn thing(name: &'static str) -> Parameter {
    Parameter { name, kind: ParameterKind::Thing }
}

pub(super) const fn number(name: &'static str, what: &'static str, range: Number) -> Parameter {
    Parameter { name, kind: ParameterKind::Number { what, range } }
}

pub(super) const fn distance(name: &'static str) -> Parameter {
    number(name, "a distance", DISTANCE)
}

/// The value of one parameter. `N` is a [`Name`], owned or borrowed.
#[derive(Clone, Copy)]
pub(crate) enum Argument<N> {
    Place(Place),
    Thing(ThingId),
    Number(f32),
    Name(N),
}

impl<N> Argument<N> {
    /// Returns the place or the thing that the argument names.
    fn place(&self) -> Option<Place> {
        match *self {
            Self::Place(place) => Some(place),
            Self::Thing(thing) => Some(Place::Thing(thing)),
            Self::Number(_) | Self::Name(_) => None,
        }
    }
}

/// The arguments from which an action is built. Each method takes the next argument, and returns it if it has the
/// method's type.
pub(super) struct Arguments(std::vec::IntoIter<Argument<Name>>);

impl Arguments {
    pub(super) fn place(&mut self) -> Option<Place> {
        self.0.next()?.place()
    }

    pub(super) fn thing(&mut self) -> Option<ThingId> {
        self.place()?.thing()
    }

    pub(super) fn number(&mut self) -> Option<f32> {
        if let Argument::Number(number) = self.0.next()? { Some(number) } else { None }
    }

    pub(super) fn name(&mut self) -> Option<Name> {
        if let Argument::Name(name) = self.0.next()? { Some(name) } else { None }
    }
}

impl Action {
    /// Returns the name of the script function that queues the action.
    pub fn name(&self) -> &str {
        if let Self::Host(name, _) = self { name } else { self.def().name }
    }

    pub(super) fn owned_name(&self) -> Cow<'static, str> {
        if let Self::Host(name, _) = self { name.to_string().into() } else { self.def().name.into() }
    }

    pub(crate) fn def(&self) -> &'static TaskDef {
        self.parts().0
    }

    pub(crate) fn arguments(&self) -> impl Iterator<Item = Argument<&Name>> {
        self.parts().1.into_iter().flatten()
    }

    /// Returns each argument that is a number, with its parameter.
    pub(crate) fn numbers(&self) -> impl Iterator<Item = (&'static Parameter, f32)> {
        self.def().parameters.iter().zip(self.arguments()).filter_map(|(parameter, argument)| {
            if let Argument::Number(number) = argument { Some((parameter, number)) } else { None }
        })
    }

    pub(super) fn default_layer(&self) -> TaskLayer {
        match (self.def().layer, self.arguments().next()) {
            (DefaultLayer::Fixed(layer), _) => layer,
            (DefaultLayer::OfClip, Some(Argument::Name(clip))) => {
                Clip::named(clip).map_or(TaskLayer::Base, Clip::default_layer)
            }
            (DefaultLayer::OfClip | DefaultLayer::None, _) => TaskLayer::Base,
        }
    }

    /// Returns a copy of the action in which each thing is replaced by the next item of `things`. A `None` keeps the
    /// thing.
    pub(super) fn with_things(&self, mut things: impl Iterator<Item = Option<ThingId>>) -> Self {
        if self.things().next().is_none() {
            return self.clone();
        }
        let arguments = self.arguments().map(|argument| match argument {
            Argument::Thing(old) | Argument::Place(Place::Thing(old)) => {
                Argument::Thing(things.next().flatten().unwrap_or(old))
            }
            Argument::Place(point) => Argument::Place(point),
            Argument::Number(number) => Argument::Number(number),
            Argument::Name(name) => Argument::Name(name.clone()),
        });
        self.def().action(arguments.collect()).unwrap_or_else(|| self.clone())
    }

    pub(crate) fn things(&self) -> impl Iterator<Item = ThingId> + use<> {
        self.parts().1.map(|argument| argument?.place()?.thing()).into_iter().flatten()
    }

    /// Returns where the action leads, which is the last place or thing that it names.
    pub(super) fn place(&self) -> Option<Place> {
        self.arguments().filter_map(|argument| argument.place()).last()
    }

    /// Returns the first argument that is a name or a text.
    pub(super) fn text(&self) -> Option<&Name> {
        self.arguments()
            .find_map(|argument| if let Argument::Name(name) = argument { Some(name) } else { None })
    }

    pub(crate) fn point(&self) -> Option<Vec3> {
        if let Place::Point(point) = self.place()? { Some(point) } else { None }
    }

    /// Returns the seconds for which the action lasts, if it was given a time.
    pub(crate) fn seconds(&self) -> Option<f32> {
        let time =
            self.numbers().find(|(parameter, _)| matches!(parameter.kind, ParameterKind::Seconds { .. }));
        time.map(|(_, seconds)| seconds)
    }

    pub(super) fn walks(&self) -> bool {
        self.def().body == BodyUse::Walks
    }

    pub(super) fn moves_the_body(&self) -> bool {
        matches!(self.def().body, BodyUse::Walks | BodyUse::Steps)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::table::assert_manual_has;
    use crate::tasks::TASKS;

    #[test]
    fn each_row_builds_the_action_that_leads_back_to_it() {
        let sample = |parameter: &Parameter| match parameter.kind {
            ParameterKind::Place => Argument::Place(Place::Point(Vec3::X)),
            ParameterKind::Thing => Argument::Thing(ThingId(hecs::Entity::DANGLING)),
            ParameterKind::Seconds { .. } | ParameterKind::Number { .. } => Argument::Number(2.0),
            ParameterKind::Text
            | ParameterKind::Clip
            | ParameterKind::Sequence
            | ParameterKind::Expression => Argument::Name("a".into()),
        };
        for def in TASKS {
            for parameters in def.overloads() {
                let action = def.action(parameters.iter().map(sample).collect()).unwrap();
                assert_eq!((action.name(), action.arguments().count()), (def.name, parameters.len()));
                assert!(format!("{action:?}").starts_with(def.title));
                assert_eq!(action.with_things(std::iter::empty()), action);
            }
        }
    }

    #[test]
    fn the_manual_lists_every_task() {
        let mut table = "| task | layer | what the task does |\n|---|---|---|\n".to_owned();
        for def in TASKS {
            let calls: Vec<String> = def.overloads().map(|it| format!("`{}`", def.call(it))).collect();
            let layer = match def.layer {
                DefaultLayer::Fixed(layer) => format!("`{}`", layer.name()),
                DefaultLayer::OfClip => "the clip's".into(),
                DefaultLayer::None => "none".into(),
            };
            table += &format!("| {} | {layer} | {} |\n", calls.join(", "), def.help);
        }
        assert_manual_has("tasks.md", "tasks", &table);
    }
}
