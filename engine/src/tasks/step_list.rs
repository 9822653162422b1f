//! The steps that make up each action.

use glam::Vec3;

use super::{Action, Executor};
use crate::base::{Place, ThingId, Tick};

/// Metres between an agent's middle and the thing that it walks up to, or puts an item on.
pub(super) const STAND_OFF: f32 = 0.6;
/// Seconds that it takes to reach for an item, or to put one down.
pub(super) const REACH_SECONDS: f32 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Step {
    /// Only the host ends it.
    Host,
    Hold(f32),
    Play,
    /// Holds an arm out.
    Reach(Place, f32),
    SetGaze(bool),
    Glide(Place, f32),
    StandUp,
    Walk(Place),
    Wander(f32),
    Follow(ThingId, f32),
    Turn(Facing),
    /// Gives way to any task that moves the agent.
    TurnIfBehind(Place),
    Handle(Handling),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Facing {
    Towards(Place),
    By(f32),
    /// As one does after walking there.
    OnArrivalAt(Place),
    As(ThingId),
}

/// Steps that deal with an item or a seat. Those that a task turns out not to need end at once.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Handling {
    CheckItem(ThingId),
    GoToItem(ThingId),
    CheckReach(ThingId),
    Take(ThingId),
    CheckHeld(ThingId),
    Put(ThingId, Option<Place>),
    LeaveOtherSeat(ThingId),
    GoToSeat(ThingId),
    SitDown(ThingId),
}

impl Step {
    pub(super) fn uses_legs(self) -> bool {
        matches!(
            self,
            Self::Walk(_)
                | Self::Wander(_)
                | Self::Follow(..)
                | Self::Turn(_)
                | Self::TurnIfBehind(_)
                | Self::Handle(Handling::GoToItem(_) | Handling::GoToSeat(_))
        )
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Begun {
    pub(super) at: Tick,
    /// Where the step's subject was when the agent last aimed for it.
    pub(super) anchor: Vec3,
    pub(super) errand: Errand,
}

/// A step's walk, when it is the game that walks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Errand {
    None,
    To(Place),
    Done,
}

#[derive(Debug, Default)]
pub(super) struct StepList {
    /// The current step is the last.
    pub(super) steps: Vec<Step>,
    pub(super) begun: Option<Begun>,
}

impl StepList {
    pub(super) fn of(action: &Action) -> Self {
        use Handling::{
            CheckHeld, CheckItem, CheckReach, GoToItem, GoToSeat, LeaveOtherSeat, Put, SitDown, Take,
        };
        use Step::{Handle, Hold, Reach, SetGaze, StandUp, Turn, TurnIfBehind, Walk};
        let take = |item| [Handle(CheckReach(item)), TurnIfBehind(Place::Thing(item)), Handle(Take(item))];
        let fetch =
            |item| [Handle(CheckItem(item)), StandUp, Handle(GoToItem(item))].into_iter().chain(take(item));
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
                let hand_over = [Walk(place), Turn(Facing::Towards(place)), Reach(place, REACH_SECONDS)];
                fetch(item)
                    .chain(hand_over)
                    .chain([Handle(CheckHeld(item)), Handle(Put(item, Some(place)))])
                    .collect()
            }
            Action::Sit(seat) => vec![
                Handle(LeaveOtherSeat(seat)),
                Handle(GoToSeat(seat)),
                Turn(Facing::As(seat)),
                Handle(SitDown(seat)),
            ],
            Action::Play(..) => vec![Step::Play],
            Action::Stand => vec![StandUp],
            Action::GazeOn => vec![SetGaze(true)],
            Action::GazeOff => vec![SetGaze(false)],
            Action::GazeFor(seconds) => vec![SetGaze(true), Hold(seconds)],
            Action::MoveTo(place, speed) => vec![Step::Glide(place, speed)],
            Action::Idle(seconds) | Action::Say(_, seconds) | Action::LookAt(_, seconds) => {
                vec![Hold(seconds)]
            }
            // A group or the game carries these out, so the engine has nothing to do.
            Action::RunSequence(_) | Action::Bundle | Action::Host(..) => vec![Hold(0.0)],
        };
        steps.reverse();
        Self { steps, begun: None }
    }

    pub(super) fn for_host(executor: Executor) -> Self {
        let step = if let Executor::StandIn(seconds) = executor { Step::Hold(seconds) } else { Step::Host };
        Self { steps: vec![step], begun: None }
    }

    pub(super) fn errand(&self) -> Option<Place> {
        if let Errand::To(place) = self.begun?.errand { Some(place) } else { None }
    }

    /// Gives whether there was one.
    pub(super) fn end_errand(&mut self) -> bool {
        let begun = self.begun.as_mut().filter(|begun| begun.errand != Errand::None);
        begun.map(|begun| begun.errand = Errand::Done).is_some()
    }

    pub(super) fn is_with_host(&self) -> bool {
        self.steps.last() == Some(&Step::Host)
    }

    pub(super) fn next(&mut self) {
        self.steps.pop();
        self.begun = None;
    }

    /// After an interruption, a task with a goal works towards it afresh. Others go on where they were.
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
