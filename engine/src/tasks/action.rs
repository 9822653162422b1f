//! Every task that the engine has: its [`Action`], and its row in the table of tasks.
//!
//! A new task needs a variant, a row and an arm of [`Action::parts`] here, and its steps in `step_list.rs`.

use serde::{Deserialize, Serialize};

use super::definition::{
    Argument, BodyUse, DefaultLayer, OPTIONAL_TIME, Output, PLACE, Parameter, ParameterKind, PerformerKind,
    TIME, TaskDef, distance, number, thing,
};
use crate::base::{Datum, Name, Place, TURN, ThingId};
use crate::components::TaskLayer;
use crate::navigation::SPEED;

/// What a task does. Times are in seconds, lengths in metres and angles in degrees.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Action {
    /// Walks onto a point or marker, or up to any other thing.
    WalkTo(Place),
    /// Keeps about this far behind a thing, until the task is cancelled.
    Follow(ThingId, f32),
    /// Walks to a random point within this radius of where the agent began.
    Wander(f32),
    /// Turns the body to face a place.
    TurnTo(Place),
    /// Turns the body by this angle. A positive angle turns to the agent's left.
    TurnBy(f32),
    /// Does nothing for a time.
    Idle(f32),
    /// Plays a built-in clip or one of the character's own clips, for a time or else once.
    Play(Name, Option<f32>),
    /// Points for a time, after turning round if the place is behind.
    PointAt(Place, f32),
    /// Takes an item that is within reach.
    PickUp(ThingId),
    /// Puts a held item down in front of the agent.
    Drop(ThingId),
    /// Walks to an item and takes it.
    Fetch(ThingId),
    /// Fetches an item if need be, and puts it at a place or into an agent's hands.
    Deliver(ThingId, Place),
    /// Walks to a seat and sits down.
    Sit(ThingId),
    /// Gets up from a seat or a crouch.
    Stand,
    /// Speaks a text for a time.
    Say(Name, f32),
    /// Switches automatic gaze on.
    GazeOn,
    /// Switches automatic gaze off.
    GazeOff,
    /// Switches automatic gaze on, and off when the time is up or the task is cancelled.
    GazeFor(f32),
    /// Looks at a place for a time, wherever the place is, even with gaze off.
    LookAt(Place, f32),
    /// Looks at a place with the eyes for a time, over any other look, and then goes back to that look.
    Glance(Place, f32),
    /// Looks aside for a time, from whatever the agent was looking at.
    LookAway(f32),
    /// Blinks once.
    Blink,
    /// Shows one of the character's expressions or morphs for a time.
    Express(Name, f32),
    /// Crouches, until the agent stands or sits.
    Crouch,
    /// Plays one of the project's sequences.
    RunSequence(Name),
    /// Runs other tasks in turn. [`Simulation::bundle`](crate::Simulation::bundle) makes this action.
    Bundle,
    /// Moves a target or an obstacle straight to a place at this speed.
    MoveTo(Place, f32),
    /// Opens a door.
    Open,
    /// Closes a door.
    Close,
    /// Does one of the [game's own tasks](crate::Project::add_task), given by its name and its arguments.
    Host(Name, Vec<Datum>),
}

impl Action {
    /// Returns the action's row in the table, and the action's arguments in the order of the row's parameters.
    #[inline]
    pub(super) fn parts(&self) -> (&'static TaskDef, [Option<Argument<&Name>>; 2]) {
        use Argument::{Name, Number, Place, Thing};
        match *self {
            Self::WalkTo(place) => (&WALK_TO, [Some(Place(place)), None]),
            Self::Follow(who, distance) => (&FOLLOW, [Some(Thing(who)), Some(Number(distance))]),
            Self::Wander(radius) => (&WANDER, [Some(Number(radius)), None]),
            Self::TurnTo(place) => (&TURN_TO, [Some(Place(place)), None]),
            Self::TurnBy(degrees) => (&TURN_BY, [Some(Number(degrees)), None]),
            Self::Idle(seconds) => (&IDLE, [Some(Number(seconds)), None]),
            Self::Play(ref clip, seconds) => (&PLAY, [Some(Name(clip)), seconds.map(Number)]),
            Self::PointAt(place, seconds) => (&POINT_AT, [Some(Place(place)), Some(Number(seconds))]),
            Self::PickUp(item) => (&PICK_UP, [Some(Thing(item)), None]),
            Self::Drop(item) => (&DROP, [Some(Thing(item)), None]),
            Self::Fetch(item) => (&FETCH, [Some(Thing(item)), None]),
            Self::Deliver(item, place) => (&DELIVER, [Some(Thing(item)), Some(Place(place))]),
            Self::Sit(seat) => (&SIT, [Some(Thing(seat)), None]),
            Self::Stand => (&STAND, [None, None]),
            Self::Say(ref text, seconds) => (&SAY, [Some(Name(text)), Some(Number(seconds))]),
            Self::GazeOn => (&GAZE_ON, [None, None]),
            Self::GazeOff => (&GAZE_OFF, [None, None]),
            Self::GazeFor(seconds) => (&GAZE_FOR, [Some(Number(seconds)), None]),
            Self::LookAt(place, seconds) => (&LOOK_AT, [Some(Place(place)), Some(Number(seconds))]),
            Self::Glance(place, seconds) => (&GLANCE, [Some(Place(place)), Some(Number(seconds))]),
            Self::LookAway(seconds) => (&LOOK_AWAY, [Some(Number(seconds)), None]),
            Self::Blink => (&BLINK, [None, None]),
            Self::Express(ref name, seconds) => (&EXPRESS, [Some(Name(name)), Some(Number(seconds))]),
            Self::Crouch => (&CROUCH, [None, None]),
            Self::RunSequence(ref sequence) => (&RUN_SEQUENCE, [Some(Name(sequence)), None]),
            Self::MoveTo(place, speed) => (&MOVE_TO, [Some(Place(place)), Some(Number(speed))]),
            Self::Open => (&OPEN, [None, None]),
            Self::Close => (&CLOSE, [None, None]),
            Self::Bundle => (&BUNDLE, [None, None]),
            Self::Host(_, ref arguments) => {
                // A game's task is about the first thing among its arguments.
                (&HOST, [arguments.iter().find_map(Datum::thing).map(Thing), None])
            }
        }
    }
}

/// The table of tasks. The RON reader, the script bindings, the range checks, the game's takeovers and the manual all
/// read this table.
pub(crate) const TASKS: &[&TaskDef] = &[
    &WALK_TO,
    &FOLLOW,
    &WANDER,
    &TURN_TO,
    &TURN_BY,
    &IDLE,
    &PLAY,
    &POINT_AT,
    &PICK_UP,
    &DROP,
    &FETCH,
    &DELIVER,
    &SIT,
    &CROUCH,
    &STAND,
    &SAY,
    &GAZE_ON,
    &GAZE_OFF,
    &GAZE_FOR,
    &LOOK_AT,
    &GLANCE,
    &LOOK_AWAY,
    &BLINK,
    &EXPRESS,
    &RUN_SEQUENCE,
    &MOVE_TO,
    &OPEN,
    &CLOSE,
];

const WALK_TO: TaskDef = TaskDef {
    name: "walk_to",
    title: "WalkTo",
    parameters: &[PLACE],
    build: |it| Some(Action::WalkTo(it.place()?)),
    help: "[Walks](levels.md#walking) onto a point or a marker, and takes the marker's yaw if the marker has one. Stops 0.6 m from the outline of any other thing, and faces that thing.",
    body: BodyUse::Walks,
    takes_speed: true,
    takes_within: true,
    ..TaskDef::DEFAULT
};

const FOLLOW: TaskDef = TaskDef {
    name: "follow",
    title: "Follow",
    parameters: &[thing("who"), distance("distance")],
    build: |it| Some(Action::Follow(it.thing()?, it.number()?)),
    help: "Keeps behind someone until the task is cancelled. Several followers spread out.",
    body: BodyUse::Walks,
    takes_speed: true,
    ..TaskDef::DEFAULT
};

const WANDER: TaskDef = TaskDef {
    name: "wander",
    title: "Wander",
    parameters: &[distance("radius")],
    build: |it| Some(Action::Wander(it.number()?)),
    help: "Walks to a random point within the radius of the agent's `at`.",
    body: BodyUse::Walks,
    takes_speed: true,
    takes_within: true,
    ..TaskDef::DEFAULT
};

const TURN_TO: TaskDef = TaskDef {
    name: "turn_to",
    title: "TurnTo",
    parameters: &[PLACE],
    build: |it| Some(Action::TurnTo(it.place()?)),
    help: "Turns the body to face the place.",
    body: BodyUse::Steps,
    takes_speed: true,
    ..TaskDef::DEFAULT
};

const TURN_BY: TaskDef = TaskDef {
    name: "turn_by",
    title: "TurnBy",
    parameters: &[number("degrees", "a turn", TURN)],
    build: |it| Some(Action::TurnBy(it.number()?)),
    help: "Turns an agent, a target or an obstacle. A positive angle turns to its left.",
    performer: PerformerKind::AgentOrProp,
    body: BodyUse::Steps,
    takes_speed: true,
    ..TaskDef::DEFAULT
};

const IDLE: TaskDef = TaskDef {
    name: "idle",
    title: "Idle",
    parameters: &[TIME],
    build: |it| Some(Action::Idle(it.number()?)),
    help: "Does nothing for that time.",
    ..TaskDef::DEFAULT
};

const PLAY: TaskDef = TaskDef {
    name: "play",
    title: "Play",
    parameters: &[Parameter { name: "clip", kind: ParameterKind::Clip }, OPTIONAL_TIME],
    build: |it| Some(Action::Play(it.name()?, it.number())),
    help: "Plays `\"wave\"` (2 s, `right_arm`), `\"nod\"` or `\"shake_head\"` (1.2 s, `head`), `\"look_around\"` (4.5 s, `head`), or a clip of the agent's [character](characters.md#how-it-moves). Without a time, the clip plays once.",
    layer: DefaultLayer::OfClip,
    output: Output::Clip,
    takes_speed: true,
    ..TaskDef::DEFAULT
};

const POINT_AT: TaskDef = TaskDef {
    name: "point_at",
    title: "PointAt",
    parameters: &[PLACE, TIME],
    build: |it| Some(Action::PointAt(it.place()?, it.number()?)),
    help: "Points at the place, after turning round if the place is behind.",
    layer: DefaultLayer::Fixed(TaskLayer::RightArm),
    output: Output::Pointing,
    ..TaskDef::DEFAULT
};

const PICK_UP: TaskDef = TaskDef {
    name: "pick_up",
    title: "PickUp",
    parameters: &[thing("item")],
    build: |it| Some(Action::PickUp(it.thing()?)),
    help: "Takes a target with `item: true` that is within 1.2 m. A held item is not lookable.",
    ..TaskDef::DEFAULT
};

const DROP: TaskDef = TaskDef {
    name: "drop",
    title: "Drop",
    parameters: &[thing("item")],
    build: |it| Some(Action::Drop(it.thing()?)),
    help: "Puts a held item down in front of the agent.",
    ..TaskDef::DEFAULT
};

const FETCH: TaskDef = TaskDef {
    name: "fetch",
    title: "Fetch",
    parameters: &[thing("item")],
    build: |it| Some(Action::Fetch(it.thing()?)),
    help: "Walks to the item and takes it.",
    body: BodyUse::Walks,
    takes_speed: true,
    ..TaskDef::DEFAULT
};

const DELIVER: TaskDef = TaskDef {
    name: "deliver",
    title: "Deliver",
    parameters: &[thing("item"), PLACE],
    build: |it| Some(Action::Deliver(it.thing()?, it.place()?)),
    help: "Fetches the item if need be, and puts it at a point, on a thing, or into an agent's hands.",
    body: BodyUse::Walks,
    takes_speed: true,
    ..TaskDef::DEFAULT
};

const SIT: TaskDef = TaskDef {
    name: "sit",
    title: "Sit",
    parameters: &[thing("seat")],
    build: |it| Some(Action::Sit(it.thing()?)),
    help: "Walks to a target with `seat: true` and sits down.",
    body: BodyUse::Walks,
    takes_speed: true,
    ..TaskDef::DEFAULT
};

const STAND: TaskDef = TaskDef {
    name: "stand",
    title: "Stand",
    parameters: &[],
    build: |_| Some(Action::Stand),
    help: "Gets up from a seat or a crouch. A walk or a turn gets up from a seat by itself.",
    body: BodyUse::Steps,
    ..TaskDef::DEFAULT
};

const SAY: TaskDef = TaskDef {
    name: "say",
    title: "Say",
    parameters: &[Parameter { name: "text", kind: ParameterKind::Text }, TIME],
    build: |it| Some(Action::Say(it.name()?, it.number()?)),
    help: "Shows the text, and moves the mouth.",
    layer: DefaultLayer::Fixed(TaskLayer::Voice),
    output: Output::Speech,
    body: BodyUse::None,
    ..TaskDef::DEFAULT
};

const GAZE_ON: TaskDef = TaskDef {
    name: "gaze_on",
    title: "GazeOn",
    parameters: &[],
    build: |_| Some(Action::GazeOn),
    help: "Switches automatic gaze on.",
    layer: DefaultLayer::Fixed(TaskLayer::Gaze),
    body: BodyUse::None,
    ..TaskDef::DEFAULT
};

const GAZE_OFF: TaskDef = TaskDef {
    name: "gaze_off",
    title: "GazeOff",
    parameters: &[],
    build: |_| Some(Action::GazeOff),
    help: "Switches automatic gaze off.",
    layer: DefaultLayer::Fixed(TaskLayer::Gaze),
    body: BodyUse::None,
    ..TaskDef::DEFAULT
};

const GAZE_FOR: TaskDef = TaskDef {
    name: "gaze_for",
    title: "GazeFor",
    parameters: &[TIME],
    build: |it| Some(Action::GazeFor(it.number()?)),
    help: "Switches automatic gaze on for that time. Gaze is off afterwards, even if it was on before or the task is cancelled.",
    layer: DefaultLayer::Fixed(TaskLayer::Gaze),
    body: BodyUse::None,
    ..TaskDef::DEFAULT
};

const LOOK_AT: TaskDef = TaskDef {
    name: "look_at",
    title: "LookAt",
    parameters: &[PLACE, TIME],
    build: |it| Some(Action::LookAt(it.place()?, it.number()?)),
    help: "Looks at the place, whatever is in the way.",
    layer: DefaultLayer::Fixed(TaskLayer::Look),
    output: Output::Look,
    takes_speed: true,
    body: BodyUse::None,
    ..TaskDef::DEFAULT
};

const GLANCE: TaskDef = TaskDef {
    name: "glance",
    title: "Glance",
    build: |it| Some(Action::Glance(it.place()?, it.number()?)),
    help: "Looks at the place with the eyes. A glance starts at once over any other look, and then goes back to that look.",
    layer: DefaultLayer::Fixed(TaskLayer::Glance),
    output: Output::Glance,
    yields_name: true,
    ..LOOK_AT
};

const LOOK_AWAY: TaskDef = TaskDef {
    name: "look_away",
    title: "LookAway",
    parameters: &[TIME],
    build: |it| Some(Action::LookAway(it.number()?)),
    help: "Looks aside from whatever the agent was looking at, or else from its partner.",
    yields_name: true,
    ..LOOK_AT
};

const BLINK: TaskDef = TaskDef {
    name: "blink",
    title: "Blink",
    build: |_| Some(Action::Blink),
    help: "Blinks once, which takes 0.3 s.",
    layer: DefaultLayer::Fixed(TaskLayer::Lids),
    body: BodyUse::None,
    yields_name: true,
    ..TaskDef::DEFAULT
};

const EXPRESS: TaskDef = TaskDef {
    name: "express",
    title: "Express",
    parameters: &[Parameter { name: "expression", kind: ParameterKind::Expression }, TIME],
    build: |it| Some(Action::Express(it.name()?, it.number()?)),
    help: "Fades in one of the character's VRM expressions or morphs. The built-in character has `\"happy\"`, `\"sad\"`, `\"angry\"` and `\"surprised\"`.",
    layer: DefaultLayer::Fixed(TaskLayer::Face),
    output: Output::Expression,
    ..BLINK
};

const CROUCH: TaskDef = TaskDef {
    name: "crouch",
    title: "Crouch",
    build: |_| Some(Action::Crouch),
    help: "Crouches until `stand` or `sit`. A crouched agent is a third lower, and walks at about half its speed.",
    layer: DefaultLayer::Fixed(TaskLayer::Base),
    ..BLINK
};

const RUN_SEQUENCE: TaskDef = TaskDef {
    name: "run_sequence",
    title: "RunSequence",
    parameters: &[Parameter { name: "sequence", kind: ParameterKind::Sequence }],
    build: |it| Some(Action::RunSequence(it.name()?)),
    help: "Plays a [sequence](tasks.md#sequences) from configs/sequences/.",
    layer: DefaultLayer::None,
    body: BodyUse::None,
    ..TaskDef::DEFAULT
};

const MOVE_TO: TaskDef = TaskDef {
    name: "move_to",
    title: "MoveTo",
    parameters: &[PLACE, number("speed", "a speed", SPEED)],
    build: |it| Some(Action::MoveTo(it.place()?, it.number()?)),
    help: "Moves a target or an obstacle in a straight line at that many metres a second.",
    performer: PerformerKind::Prop,
    body: BodyUse::None,
    ..TaskDef::DEFAULT
};

const OPEN: TaskDef = TaskDef {
    name: "open",
    title: "Open",
    build: |_| Some(Action::Open),
    help: "Opens a [door](doors.md), as in `target(\"gate\").open()`. Fails if the door is locked.",
    performer: PerformerKind::Door,
    yields_name: true,
    body: BodyUse::None,
    ..TaskDef::DEFAULT
};

const CLOSE: TaskDef = TaskDef {
    name: "close",
    title: "Close",
    build: |_| Some(Action::Close),
    help: "Closes a door, once nobody is in the doorway.",
    ..OPEN
};

/// The row for bundles. Bundles and the game's tasks take lists, so they are read apart from the table.
pub(super) const BUNDLE: TaskDef = TaskDef {
    name: "bundle",
    title: "Bundle",
    body: BodyUse::None,
    takes_speed: true,
    takes_within: true,
    ..TaskDef::DEFAULT
};

pub(super) const HOST: TaskDef = TaskDef { name: "a task of the game's", title: "Host", ..BUNDLE };
