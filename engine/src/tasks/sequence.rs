//! A list of tasks written in RON.

use hecs::Entity;

use super::{Action, DISTANCE, Modifier, RATE};
use crate::base::{AnyDatum, AnyName, FileName, Name, NameOfOther, Place, Reference, SECONDS, TURN, ThingId};
use crate::components::{COORDINATE, TaskLayer};
use crate::config::{Fields, Flag, ListOf, Value, ValueParser, Vector, suggest};

/// Each deed, with the names of its arguments.
const DEEDS: [(&str, &[&str]); 22] = [
    ("WalkTo", &["place"]),
    ("Follow", &["who", "distance"]),
    ("Wander", &["radius"]),
    ("TurnTo", &["place"]),
    ("TurnBy", &["degrees"]),
    ("Idle", &["seconds"]),
    ("Play", &["clip", "seconds"]),
    ("PointAt", &["place", "seconds"]),
    ("PickUp", &["item"]),
    ("Drop", &["item"]),
    ("Fetch", &["item"]),
    ("Deliver", &["item", "place"]),
    ("Sit", &["seat"]),
    ("Stand", &[]),
    ("Say", &["text", "seconds"]),
    ("GazeOn", &[]),
    ("GazeOff", &[]),
    ("GazeFor", &["seconds"]),
    ("LookAt", &["place", "seconds"]),
    ("RunSequence", &["name"]),
    ("Bundle", &["tasks"]),
    ("Host", &["task", "with"]),
];

#[derive(Debug, Default, PartialEq)]
pub(crate) struct Sequence {
    pub(super) repeat: bool,
    pub(super) steps: Vec<SequenceStep>,
    /// The sequences that it runs.
    pub(crate) others: Vec<Reference>,
    /// The things that it names.
    pub(crate) things: Vec<Reference>,
    /// The clips that it plays.
    pub(crate) clips: Vec<Reference>,
    /// The game's tasks that it names.
    pub(crate) host_tasks: Vec<Reference>,
}

#[derive(Debug, PartialEq)]
pub(super) struct SequenceStep {
    pub(super) step_def: StepDef,
    /// Indices of steps.
    pub(super) waits_for: Vec<usize>,
    pub(super) needs: Vec<usize>,
    pub(super) modifiers: Vec<Modifier>,
}

#[derive(Debug, PartialEq)]
pub(super) struct StepDef {
    /// Its things are blanks, which `names` fill in as each round is queued.
    pub(super) action: Action,
    pub(super) names: Vec<Name>,
    /// Of a bundle.
    pub(super) parts: Vec<StepDef>,
}

impl Sequence {
    pub(crate) fn read(fields: &mut Fields<'_>) -> Self {
        let mut sequence =
            Self { repeat: fields.optional("repeat", Flag).unwrap_or(false), ..Self::default() };
        if !fields.has_at_most(crate::tasks::queue::MAX_TASKS, "steps") {
            return sequence;
        }
        let written = fields.take("steps").and_then(Value::list).unwrap_or_default();
        let mut steps: Vec<Fields<'_>> = written.into_iter().filter_map(fields_of_step).collect();
        let mut names = Vec::<Option<Name>>::new();
        for written in steps.iter_mut().map(|step| step.take("name")) {
            let name = written.and_then(|written| AnyName.read(written));
            if let Some((written, name)) = written.zip(name.as_ref()).filter(|_| names.contains(&name)) {
                written.report(format!("there is already a step named `{name}`"), None);
            }
            names.push(name);
        }
        for mut fields in steps {
            let step = sequence.read_step(&mut fields, &names);
            sequence.steps.extend(step);
            fields.finish();
        }
        sequence
    }

    fn read_step(&mut self, fields: &mut Fields<'_>, names: &[Option<Name>]) -> Option<SequenceStep> {
        let step_def = fields.require("do").and_then(|value| self.read_step_def(value));
        let [waits_for, needs] = ["wait_for", "needs"].map(|field| {
            let items = fields.take(field).and_then(Value::list).unwrap_or_default();
            items.into_iter().filter_map(|item| step_index(item, names)).collect()
        });
        type Reader = fn(Value<'_>) -> Option<Modifier>;
        let readers: [(&str, Reader); 6] = [
            ("layer", |value| value.one_of("layer", &TaskLayer::ALL, TaskLayer::name).map(Modifier::Layer)),
            ("priority", |value| {
                value.parse().or_else(|| value.expected("a whole number")).map(Modifier::Priority)
            }),
            ("interrupt", |value| Flag.read(value)?.then_some(Modifier::Interrupt)),
            ("timeout", |value| SECONDS.read(value).map(Modifier::Timeout)),
            ("speed", |value| RATE.read(value).map(Modifier::Speed)),
            ("within", |value| DISTANCE.read(value).map(Modifier::Within)),
        ];
        let modifiers = readers.into_iter().filter_map(|(field, read)| {
            let value = fields.take(field)?;
            let modifier = read(value)?;
            match &step_def {
                Some(StepDef { action, .. }) if !modifier.suits(action) => {
                    value.refuse(format!("`{field}` means nothing for {}", action.name()), "leave it out")
                }
                _ => Some(modifier),
            }
        });
        let modifiers = modifiers.collect();
        Some(SequenceStep { step_def: step_def?, waits_for, needs, modifiers })
    }

    fn read_step_def(&mut self, value: Value<'_>) -> Option<StepDef> {
        let (title, fields) = value.call(&DEEDS)?;
        let mut arguments = Arguments { fields, names: Vec::new() };
        let mut parts = Vec::new();
        let action = match title {
            "RunSequence" => arguments.fields.required("name", FileName).map(|other| {
                self.others.push(other.clone());
                Action::RunSequence(other.name)
            }),
            "Play" => arguments.fields.required("clip", NameOfOther).map(|clip| {
                self.clips.push(clip.clone());
                Action::Play(clip.name, arguments.fields.optional("seconds", SECONDS))
            }),
            "Host" => {
                let with = arguments.fields.optional("with", ListOf(AnyDatum)).unwrap_or_default();
                arguments.fields.required("task", NameOfOther).map(|task| {
                    self.host_tasks.push(task.clone());
                    Action::Host(task.name, with)
                })
            }
            "Bundle" => arguments.fields.require("tasks").and_then(Value::list).map(|items| {
                parts.extend(items.into_iter().filter_map(|item| self.read_step_def(item)));
                Action::Bundle
            }),
            _ => arguments.action(title),
        };
        arguments.fields.finish();
        let names = arguments.names.iter().map(|thing| thing.name.clone()).collect();
        self.things.extend(arguments.names);
        Some(StepDef { action: action?, names, parts })
    }
}

struct Arguments<'d> {
    fields: Fields<'d>,
    names: Vec<Reference>,
}

impl Arguments<'_> {
    fn action(&mut self, title: &str) -> Option<Action> {
        Some(match title {
            "WalkTo" => Action::WalkTo(self.place()?),
            "Follow" => Action::Follow(self.thing("who")?, self.fields.required("distance", DISTANCE)?),
            "Wander" => Action::Wander(self.fields.required("radius", DISTANCE)?),
            "TurnTo" => Action::TurnTo(self.place()?),
            "TurnBy" => Action::TurnBy(self.fields.required("degrees", TURN)?),
            "Idle" => Action::Idle(self.seconds()?),
            "PointAt" => Action::PointAt(self.place()?, self.seconds()?),
            "PickUp" => Action::PickUp(self.thing("item")?),
            "Drop" => Action::Drop(self.thing("item")?),
            "Fetch" => Action::Fetch(self.thing("item")?),
            "Deliver" => Action::Deliver(self.thing("item")?, self.place()?),
            "Sit" => Action::Sit(self.thing("seat")?),
            "Stand" => Action::Stand,
            "Say" => Action::Say(self.fields.require("text")?.text()?.as_str().into(), self.seconds()?),
            "GazeOn" => Action::GazeOn,
            "GazeOff" => Action::GazeOff,
            "GazeFor" => Action::GazeFor(self.seconds()?),
            _ => Action::LookAt(self.place()?, self.seconds()?),
        })
    }

    fn seconds(&mut self) -> Option<f32> {
        self.fields.required("seconds", SECONDS)
    }

    fn thing(&mut self, name: &'static str) -> Option<ThingId> {
        let value = self.fields.require(name)?;
        self.blank(value)
    }

    fn place(&mut self) -> Option<Place> {
        let value = self.fields.require("place")?;
        if value.items().is_some() {
            Vector(COORDINATE).read(value).map(Place::Point)
        } else {
            self.blank(value).map(Place::Thing)
        }
    }

    fn blank(&mut self, name: Value<'_>) -> Option<ThingId> {
        self.names.push(NameOfOther.read(name)?);
        Some(ThingId(Entity::DANGLING))
    }
}

fn fields_of_step(step: Value<'_>) -> Option<Fields<'_>> {
    if DEEDS.iter().any(|(title, _)| step.written().starts_with(title)) {
        return step
            .refuse("a step has its task in the field `do`", format!("write `(do: {})`", step.written()));
    }
    step.fields("Step")
}

fn step_index(value: Value<'_>, names: &[Option<Name>]) -> Option<usize> {
    let wanted = AnyName.read(value)?;
    names.iter().position(|name| name.as_ref() == Some(&wanted)).or_else(|| {
        value.report(
            format!("there is no step named `{wanted}`"),
            suggest(&wanted, names.iter().flatten().map(Name::as_str)),
        );
        None
    })
}
