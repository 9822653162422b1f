//! The looks that an agent gives the target of its action: one as it sets off, and one as it arrives.

use super::look::{GLANCE_INTERVAL, Look};
use crate::attention::context::AttentionContext;
use crate::attention::perception::viewer::is_within_reach;
use crate::attention::settings::personality::Personality;
use crate::base::{Place, Tick};
use crate::report::{Reason, ScoreTerm};

/// Level metres from a thing at which the second look is due.
const ARRIVING: f32 = 2.0;

#[derive(Clone, Copy, PartialEq)]
enum Owed {
    OnSettingOff,
    OnArriving,
    Nothing,
}

pub(crate) struct Intention {
    pub(crate) place: Place,
    owed: Owed,
    next_try: Tick,
}

impl Intention {
    pub(crate) fn new(place: Place) -> Self {
        Self { place, owed: Owed::OnSettingOff, next_try: Tick::default() }
    }

    /// The look that is due now, if its target can be seen.
    pub(crate) fn take_look(
        &mut self,
        personality: &Personality,
        context: &AttentionContext<'_>,
    ) -> Option<Look> {
        let (AttentionContext { viewer, world_view, .. }, clock) = (*context, context.inputs.clock);
        if self.owed == Owed::Nothing
            || clock.now() < self.next_try
            || personality.interest[ScoreTerm::TaskRelevance] <= 0.0
        {
            return None;
        }
        self.next_try = clock.after(GLANCE_INTERVAL);
        let point = world_view.place(self.place)?;
        let is_arriving = (point - viewer.eyes).with_y(0.0).length() <= ARRIVING;
        if !is_within_reach(point, viewer) || (self.owed == Owed::OnArriving && !is_arriving) {
            return None;
        }
        match self.place.thing() {
            Some(thing) if world_view.is_target(thing) => {
                let seen = world_view.in_plain_sight(viewer, personality, thing, personality.range())?;
                self.owed = if is_arriving { Owed::Nothing } else { Owed::OnArriving };
                Some(Look::at(&seen, Reason::Intent, context))
            }
            // Nobody studies the floor on which they are about to stand.
            _ if is_arriving => None,
            owner => world_view
                .is_point_in_plain_sight(viewer, personality, point, owner, personality.range())
                .then(|| {
                    self.owed = Owed::Nothing;
                    Look::new(
                        Reason::Intent,
                        Some(Place::Point(point)),
                        owner.and_then(|it| world_view.name(it)).cloned(),
                        clock,
                    )
                }),
        }
    }
}
