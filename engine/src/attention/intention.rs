//! The looks that an agent gives the target of its action: one as it sets off, and one as it arrives.

use super::look::{GLANCE_INTERVAL, Look, is_within_reach};
use super::mind::Moment;
use super::personality::Personality;
use crate::world::{Place, Reason, Tick};

/// Level metres from a thing at which the second look is due.
const ARRIVING: f32 = 2.0;

#[derive(Clone, Copy, PartialEq)]
enum Owed {
    OnSettingOff,
    OnArriving,
    Nothing,
}

pub(super) struct Intention {
    pub(super) place: Place,
    owed: Owed,
    next_try: Tick,
}

impl Intention {
    pub(super) fn new(place: Place) -> Self {
        Self { place, owed: Owed::OnSettingOff, next_try: Tick::default() }
    }

    /// The look that is due now, if its target can be seen.
    pub(super) fn take_look(&mut self, personality: &Personality, moment: &Moment<'_>) -> Option<Look> {
        let (Moment { viewer, surroundings, .. }, clock) = (*moment, moment.inputs.clock);
        if self.owed == Owed::Nothing
            || clock.now() < self.next_try
            || personality.interest.task_relevance <= 0.0
        {
            return None;
        }
        self.next_try = clock.after(GLANCE_INTERVAL);
        let point = surroundings.place(self.place)?;
        let is_arriving = (point - viewer.eyes).with_y(0.0).length() <= ARRIVING;
        if !is_within_reach(point, viewer) || (self.owed == Owed::OnArriving && !is_arriving) {
            return None;
        }
        match self.place.thing() {
            Some(thing) if surroundings.is_target(thing) => {
                let seen = surroundings.in_plain_sight(viewer, personality, thing, personality.range())?;
                self.owed = if is_arriving { Owed::Nothing } else { Owed::OnArriving };
                Some(Look::at(&seen, Reason::Intent, moment))
            }
            // Nobody studies the floor on which they are about to stand.
            _ if is_arriving => None,
            owner => surroundings
                .is_point_in_plain_sight(viewer, personality, point, owner, personality.range())
                .then(|| {
                    self.owed = Owed::Nothing;
                    Look::new(
                        Reason::Intent,
                        Some(Place::Point(point)),
                        owner.and_then(|it| surroundings.name(it)).cloned(),
                        clock,
                    )
                }),
        }
    }
}
