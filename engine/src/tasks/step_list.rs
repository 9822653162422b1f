//! The steps that make up each action.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::Action;
use crate::base::{Place, ThingId, Tick};
use crate::body::BLINK_SECONDS;

/// The metres between an agent's middle and the thing that the agent walks up to, or puts an item on.
pub(super) const STAND_OFF: f32 = 0.6;
/// The seconds that an agent takes to reach for an item, or to put an item down.
pub(super) const REACH_SECONDS: f32 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Step {
    /// Waits until the game ends the task.
    Host,
    Hold(f32),
    Play,
    /// Holds an arm out towards a place, for this many seconds.
    Reach(Place, f32),
    SetGaze(bool),
    Glide(Place, f32),
    /// Opens a door, or closes it.
    SetDoor(bool),
    StandUp,
    SetCrouch(bool),
    Blink,
    Walk(Place),
    Wander(f32),
    Follow(ThingId, f32),
    Turn(Facing),
    /// Turns towards a place that is behind the agent. The turn is skipped if another task moves the agent.
    TurnIfBehind(Place),
    Handle(Handling),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Facing {
    Towards(Place),
    By(f32),
    /// The way that an agent faces after it has walked to this place.
    OnArrivalAt(Place),
    As(ThingId),
}

/// The steps that deal with an item or a seat. A step that a task turns out not to need ends at once.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Handling {
    CheckItem(ThingId),
    /// Gets up, unless the place is within reach of the seat, or is an item that the agent holds.
    StandUpFor(Place),
    GoToItem(ThingId),
    /// Walks to where an item is to be put, unless the agent is still seated.
    GoToPlace(Place),
    FacePlace(Place),
    CheckReach(ThingId),
    Take(ThingId),
    CheckHeld(ThingId),
    Put(ThingId, Option<Place>),
    LeaveOtherSeat(ThingId),
    GoToSeat(ThingId),
    SitDown(ThingId),
}

/// When a step that has begun next needs to be advanced.
#[derive(Clone, Copy)]
pub(super) enum Wakeup {
    EveryTick,
    WhenWalkerStops,
    /// The step has nothing to do until this many seconds after its start.
    AfterSeconds(f32),
}

impl Step {
    pub(super) fn uses_walker(self) -> bool {
        use Handling::{
            CheckHeld, CheckItem, CheckReach, FacePlace, GoToItem, GoToPlace, GoToSeat, LeaveOtherSeat, Put,
            SitDown, StandUpFor, Take,
        };
        match self {
            Self::Walk(_)
            | Self::Wander(_)
            | Self::Follow(..)
            | Self::Turn(_)
            | Self::TurnIfBehind(_)
            | Self::Handle(GoToItem(_) | GoToPlace(_) | FacePlace(_) | GoToSeat(_)) => true,
            Self::Host
            | Self::Hold(_)
            | Self::Play
            | Self::Reach(..)
            | Self::SetGaze(_)
            | Self::Glide(..)
            | Self::SetDoor(_)
            | Self::StandUp
            | Self::SetCrouch(_)
            | Self::Blink
            | Self::Handle(
                CheckItem(_) | CheckReach(_) | Take(_) | CheckHeld(_) | Put(..) | LeaveOtherSeat(_)
                | SitDown(_) | StandUpFor(_),
            ) => false,
        }
    }

    pub(super) fn wakeup(self) -> Wakeup {
        match self {
            Self::Walk(_)
            | Self::Wander(_)
            | Self::Turn(Facing::By(_) | Facing::OnArrivalAt(_) | Facing::As(_)) => Wakeup::WhenWalkerStops,
            Self::Hold(seconds) => Wakeup::AfterSeconds(seconds),
            Self::Host
            | Self::Play
            | Self::Reach(..)
            | Self::SetGaze(_)
            | Self::Glide(..)
            | Self::SetDoor(_)
            | Self::StandUp
            | Self::SetCrouch(_)
            | Self::Blink
            | Self::Follow(..)
            | Self::Turn(Facing::Towards(_))
            | Self::TurnIfBehind(_)
            | Self::Handle(_) => Wakeup::EveryTick,
        }
    }
}

/// The state of a step that has begun.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct StepState {
    pub(super) started: Tick,
    /// The position of the step's subject when the agent last aimed for that subject.
    pub(super) anchor: Vec3,
    pub(super) host_walk: HostWalk,
    /// Whether the agent has aimed ahead of a subject that was moving.
    pub(super) is_leading: bool,
    /// The bearing, in degrees, from a leader to where the leader has come from.
    pub(super) trail_yaw: f32,
    /// The degrees that a target, an obstacle or an agent that the game moves has turned so far.
    pub(super) turned: f32,
    /// The yaw, in degrees, at which `turned` was last measured for an agent that the game moves.
    pub(super) last_yaw: f32,
}

/// The state of a step's walk, when the game does the walking.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum HostWalk {
    None,
    To(Place),
    Done,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct StepList {
    /// The steps that remain, in reverse order, so that the current step is the last.
    pub(super) steps: Vec<Step>,
    pub(super) step_state: Option<StepState>,
}

impl StepList {
    pub(super) fn of(action: &Action) -> Self {
        use Handling::{
            CheckHeld, CheckItem, CheckReach, FacePlace, GoToItem, GoToPlace, GoToSeat, LeaveOtherSeat, Put,
            SitDown, StandUpFor, Take,
        };
        use Step::{Handle, Hold, Reach, SetGaze, StandUp, Turn, TurnIfBehind, Walk};
        let take = |item| [Handle(CheckReach(item)), TurnIfBehind(Place::Thing(item)), Handle(Take(item))];
        let fetch = |item| {
            [Handle(CheckItem(item)), Handle(StandUpFor(Place::Thing(item))), Handle(GoToItem(item))]
                .into_iter()
                .chain(take(item))
        };
        let mut steps = match *action {
            Action::WalkTo(place) => vec![StandUp, Walk(place), Turn(Facing::OnArrivalAt(place))],
            Action::Follow(leader, distance) => vec![StandUp, Step::Follow(leader, distance)],
            Action::Wander(radius) => vec![StandUp, Step::Wander(radius)],
            Action::TurnTo(place) => vec![StandUp, Turn(Facing::Towards(place))],
            Action::TurnBy(degrees) => vec![StandUp, Turn(Facing::By(degrees))],
            Action::PointAt(place, seconds) => vec![TurnIfBehind(place), Reach(place, seconds)],
            Action::PickUp(item) => [Handle(CheckItem(item))].into_iter().chain(take(item)).collect(),
            Action::Drop(item) => vec![Handle(CheckHeld(item)), Handle(Put(item, None))],
            Action::Fetch(item) => fetch(item).collect(),
            Action::Deliver(item, place) => {
                let hand_over = [
                    Handle(StandUpFor(place)),
                    Handle(GoToPlace(place)),
                    Handle(FacePlace(place)),
                    Reach(place, REACH_SECONDS),
                ];
                fetch(item)
                    .chain(hand_over)
                    .chain([Handle(CheckHeld(item)), Handle(Put(item, Some(place)))])
                    .collect()
            }
            Action::Sit(seat) => vec![
                Handle(LeaveOtherSeat(seat)),
                Handle(GoToSeat(seat)),
                Turn(Facing::As(seat)),
                Step::SetCrouch(false),
                Handle(SitDown(seat)),
            ],
            Action::Play(..) => vec![Step::Play],
            Action::Stand => vec![StandUp, Step::SetCrouch(false)],
            Action::Crouch => vec![StandUp, Step::SetCrouch(true)],
            Action::Blink => vec![Step::Blink, Hold(BLINK_SECONDS)],
            Action::GazeOn => vec![SetGaze(true)],
            Action::GazeOff => vec![SetGaze(false)],
            Action::GazeFor(seconds) => vec![SetGaze(true), Hold(seconds)],
            Action::Open => vec![Step::SetDoor(true)],
            Action::Close => vec![Step::SetDoor(false)],
            Action::MoveTo(place, speed) => vec![Step::Glide(place, speed)],
            Action::Idle(seconds)
            | Action::Say(_, seconds)
            | Action::LookAt(_, seconds)
            | Action::Glance(_, seconds)
            | Action::LookAway(seconds)
            | Action::Express(_, seconds) => {
                vec![Hold(seconds)]
            }
            // A group or the game carries these out, so the engine has nothing to do.
            Action::RunSequence(_) | Action::Bundle | Action::Host(..) => vec![Hold(0.0)],
        };
        steps.reverse();
        Self { steps, step_state: None }
    }

    pub(super) fn host_walk(&self) -> Option<Place> {
        if let HostWalk::To(place) = self.step_state?.host_walk { Some(place) } else { None }
    }

    /// Marks the game's walk as done. Returns whether the current step had such a walk.
    pub(super) fn end_host_walk(&mut self) -> bool {
        let Some(step_state) =
            self.step_state.as_mut().filter(|step_state| step_state.host_walk != HostWalk::None)
        else {
            return false;
        };
        step_state.host_walk = HostWalk::Done;
        true
    }

    pub(super) fn is_with_host(&self) -> bool {
        self.steps.last() == Some(&Step::Host)
    }

    pub(super) fn next(&mut self) {
        self.steps.pop();
        self.step_state = None;
    }

    /// Prepares the steps for resuming after an interruption. A task with a goal starts again, and other tasks go on
    /// where they were.
    pub(super) fn start_over_if_needed(&mut self, action: &Action) {
        if self.is_with_host() || matches!(action, Action::Host(..)) {
            return;
        }
        if let Action::TurnBy(_) = action {
            self.steps.push(Step::StandUp);
        } else if let Action::GazeFor(_) = action {
            self.steps.push(Step::SetGaze(true));
        } else if action.seconds().is_none() {
            *self = Self::of(action);
        }
    }
}
