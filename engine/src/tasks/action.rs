//! The things that a task can do.

use std::borrow::Cow;

use glam::Vec3;

use crate::base::{Datum, Name, Place, ThingId};
use crate::components::{Clip, TaskLayer};

/// What a task does. Times are in seconds, lengths in metres and angles in degrees.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Action {
    /// Walks onto a point or marker, or up to any other thing.
    WalkTo(Place),
    /// Keeps about this far behind a thing, until it is cancelled.
    Follow(ThingId, f32),
    /// Walks to a random point within this radius of where the agent began.
    Wander(f32),
    /// Turns the body to face a place.
    TurnTo(Place),
    /// Turns the body; positive is to its left.
    TurnBy(f32),
    /// Does nothing for a time.
    Idle(f32),
    /// Plays a built-in clip or one of the character's own: for a time, or else once.
    Play(Name, Option<f32>),
    /// Points for a time, after turning round if the place is behind.
    PointAt(Place, f32),
    /// Takes an item that is within reach.
    PickUp(ThingId),
    /// Puts a held item down in front.
    Drop(ThingId),
    /// Walks to an item and takes it.
    Fetch(ThingId),
    /// Fetches an item if need be, and puts it at a place or into an agent's hands.
    Deliver(ThingId, Place),
    /// Walks to a seat and sits down.
    Sit(ThingId),
    /// Gets up.
    Stand,
    /// Speaks a text for a time.
    Say(Name, f32),
    /// Switches automatic gaze on.
    GazeOn,
    /// Switches automatic gaze off.
    GazeOff,
    /// Switches automatic gaze on, and off when the time is up or the task is cancelled.
    GazeFor(f32),
    /// Looks at a place for a time, wherever it is, even with gaze off.
    LookAt(Place, f32),
    /// Plays one of the project's sequences.
    RunSequence(Name),
    /// What [`Simulation::bundle`](crate::Simulation::bundle) makes.
    Bundle,
    /// Moves a target, not an agent, straight to a place at this speed.
    MoveTo(Place, f32),
    /// One of the [game's own](crate::Project::add_task), by its name and with its arguments.
    Host(Name, Vec<Datum>),
}

impl Action {
    /// The name of the script function that queues it.
    pub fn name(&self) -> &str {
        if let Self::Host(name, _) = self { name } else { self.kind() }
    }

    pub(super) fn owned_name(&self) -> Cow<'static, str> {
        if let Self::Host(name, _) = self { name.to_string().into() } else { self.kind().into() }
    }

    pub(crate) fn kind(&self) -> &'static str {
        match self {
            Self::WalkTo(_) => "walk_to",
            Self::Follow(..) => "follow",
            Self::Wander(_) => "wander",
            Self::TurnTo(_) => "turn_to",
            Self::TurnBy(_) => "turn_by",
            Self::Idle(_) => "idle",
            Self::Play(..) => "play",
            Self::PointAt(..) => "point_at",
            Self::PickUp(_) => "pick_up",
            Self::Drop(_) => "drop",
            Self::Fetch(_) => "fetch",
            Self::Deliver(..) => "deliver",
            Self::Sit(_) => "sit",
            Self::Stand => "stand",
            Self::Say(..) => "say",
            Self::GazeOn => "gaze_on",
            Self::GazeOff => "gaze_off",
            Self::GazeFor(_) => "gaze_for",
            Self::LookAt(..) => "look_at",
            Self::RunSequence(_) => "run_sequence",
            Self::Bundle => "bundle",
            Self::MoveTo(..) => "move_to",
            Self::Host(..) => "a task of the game's",
        }
    }

    pub(super) fn default_layer(&self) -> TaskLayer {
        match self {
            Self::Play(clip, _) => Clip::named(clip).map_or(TaskLayer::Base, Clip::default_layer),
            Self::PointAt(..) => TaskLayer::RightArm,
            Self::Say(..) => TaskLayer::Voice,
            Self::GazeOn | Self::GazeOff | Self::GazeFor(_) => TaskLayer::Gaze,
            Self::LookAt(..) => TaskLayer::Look,
            _ => TaskLayer::Base,
        }
    }

    /// The thing that it handles or follows, and the place that it names.
    fn parts(&self) -> (Option<ThingId>, Option<Place>) {
        match *self {
            Self::WalkTo(place)
            | Self::TurnTo(place)
            | Self::PointAt(place, _)
            | Self::LookAt(place, _)
            | Self::MoveTo(place, _) => (None, Some(place)),
            Self::Follow(thing, _)
            | Self::PickUp(thing)
            | Self::Drop(thing)
            | Self::Fetch(thing)
            | Self::Sit(thing) => (Some(thing), None),
            Self::Deliver(item, place) => (Some(item), Some(place)),
            Self::Host(_, ref arguments) => {
                let place = |argument: &Datum| match *argument {
                    Datum::Thing(thing, _) => Some(Place::Thing(thing)),
                    _ => None,
                };
                (None, arguments.iter().find_map(place))
            }
            _ => (None, None),
        }
    }

    /// Puts the next of `things` in place of each that it has, in the order in which they are written.
    pub(super) fn fill_in(&mut self, mut things: impl Iterator<Item = Option<ThingId>>) {
        let mut fill = |blank: &mut ThingId| *blank = things.next().flatten().unwrap_or(*blank);
        if let Self::Follow(blank, _)
        | Self::PickUp(blank)
        | Self::Drop(blank)
        | Self::Fetch(blank)
        | Self::Sit(blank)
        | Self::Deliver(blank, _) = self
        {
            fill(blank);
        }
        if let Self::WalkTo(Place::Thing(blank))
        | Self::TurnTo(Place::Thing(blank))
        | Self::PointAt(Place::Thing(blank), _)
        | Self::LookAt(Place::Thing(blank), _)
        | Self::Deliver(_, Place::Thing(blank)) = self
        {
            fill(blank);
        }
    }

    pub(crate) fn things(&self) -> impl Iterator<Item = ThingId> + use<> {
        let (thing, place) = self.parts();
        thing.into_iter().chain(place.and_then(Place::thing))
    }

    /// The place that it names, or else its thing.
    pub(super) fn place(&self) -> Option<Place> {
        let (thing, place) = self.parts();
        place.or(thing.map(Place::Thing))
    }

    pub(crate) fn point(&self) -> Option<Vec3> {
        if let (_, Some(Place::Point(point))) = self.parts() { Some(point) } else { None }
    }

    pub(crate) fn seconds(&self) -> Option<f32> {
        match *self {
            Self::Idle(seconds)
            | Self::Play(_, Some(seconds))
            | Self::PointAt(_, seconds)
            | Self::Say(_, seconds)
            | Self::GazeFor(seconds)
            | Self::LookAt(_, seconds) => Some(seconds),
            _ => None,
        }
    }

    pub(super) fn walks(&self) -> bool {
        matches!(
            self,
            Self::WalkTo(_)
                | Self::Follow(..)
                | Self::Wander(_)
                | Self::Fetch(_)
                | Self::Deliver(..)
                | Self::Sit(_)
        )
    }

    pub(super) fn moves_the_body(&self) -> bool {
        self.walks() || matches!(self, Self::TurnTo(_) | Self::TurnBy(_) | Self::Stand)
    }
}
