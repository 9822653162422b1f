//! The two looks that an agent gives the target of its action: the first as the agent sets off, and the second as it
//! arrives.

use serde::{Deserialize, Serialize};

use super::look::Look;
use crate::attention::context::AttentionContext;
use crate::attention::perception::viewer::is_within_reach;
use crate::attention::settings::personality::Personality;
use crate::base::Place;
use crate::report::{Reason, ScoreTerm};

/// The horizontal distance from the target, in metres, at which the second look is due.
const ARRIVAL_DISTANCE: f32 = 2.0;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum NextLook {
    OnSettingOff,
    OnArriving,
    Nothing,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Intention {
    pub(crate) place: Place,
    next_look: NextLook,
    /// Whether the first look has been tried. Further tries wait for the slow updates.
    has_tried: bool,
}

impl Intention {
    pub(crate) fn new(place: Place) -> Self {
        Self { place, next_look: NextLook::OnSettingOff, has_tried: false }
    }

    /// Returns the look that is due now, if the look's target can be seen.
    pub(crate) fn take_look(
        &mut self,
        personality: &Personality,
        context: &AttentionContext<'_>,
    ) -> Option<Look> {
        let AttentionContext { viewer, world_view, .. } = *context;
        let clock = context.inputs.clock;
        if self.next_look == NextLook::Nothing
            || (self.has_tried && !context.is_slow_update)
            || personality.interest[ScoreTerm::TaskRelevance] <= 0.0
        {
            return None;
        }
        self.has_tried = true;
        let point = world_view.place(self.place)?;
        let is_arriving = (point - viewer.eyes).with_y(0.0).length() <= ARRIVAL_DISTANCE;
        if !is_within_reach(point, viewer) || (self.next_look == NextLook::OnArriving && !is_arriving) {
            return None;
        }
        match self.place.thing() {
            Some(thing) if world_view.is_target(thing) => {
                let seen = world_view.in_plain_sight(viewer, personality, thing, personality.range())?;
                self.next_look = if is_arriving { NextLook::Nothing } else { NextLook::OnArriving };
                Some(Look::at(&seen, Reason::Intent, context))
            }
            // People do not look at the floor on which they are about to stand.
            _ if is_arriving => None,
            owner => {
                if !world_view.is_point_in_plain_sight(viewer, personality, point, owner, personality.range())
                {
                    return None;
                }
                self.next_look = NextLook::Nothing;
                let name = owner.and_then(|thing| world_view.name(thing)).cloned();
                Some(Look::new(Reason::Intent, Some(Place::Point(point)), name, clock))
            }
        }
    }
}
