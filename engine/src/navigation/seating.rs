//! Moves an agent as it sits down, crouches and gets up.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::base::{ThingId, smooth};
use crate::components::{Posture, Transform};

const SECONDS_TO_SIT: f32 = 0.7;
const SECONDS_TO_CROUCH: f32 = 0.45;
/// The share of its eye height by which a crouch lowers an agent.
const CROUCH: f32 = 0.36;
/// The height of the underside of the hips, as a fraction of eye height.
const HIP: f32 = 0.45;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Seat {
    pub(crate) thing: ThingId,
    /// Where the agent stands before it sits down and after it gets up.
    pub(crate) front: Vec3,
    /// The point of the seat's top that is sat on.
    pub(crate) top: Vec3,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Seating {
    pub(crate) eye_height: f32,
    /// The agent's seat, from the start of sitting down to the end of getting up.
    pub(crate) seat: Option<Seat>,
    pub(crate) wants_to_sit: bool,
    progress: f32,
    pub(crate) wants_to_crouch: bool,
    /// The progress of crouching, from 0 to 1.
    crouch: f32,
}

impl Seating {
    pub(crate) fn is_settled(&self) -> bool {
        self.crouch == f32::from(self.wants_to_crouch)
            && if self.wants_to_sit { self.progress == 1.0 } else { self.seat.is_none() }
    }

    pub(crate) fn sit_at_once(&mut self, seat: Seat) {
        *self = Self {
            eye_height: self.eye_height,
            seat: Some(seat),
            wants_to_sit: true,
            progress: 1.0,
            ..Self::default()
        };
    }

    /// Leaves the seat at once. Call it when the agent is put somewhere else.
    pub(crate) fn leave(&mut self) {
        self.seat = None;
        self.wants_to_sit = false;
        self.progress = 0.0;
    }

    /// Moves the seat's points with whatever carries the agent.
    pub(crate) fn carry(&mut self, before: Transform, now: Transform) {
        if let Some(Seat { front, top, .. }) = &mut self.seat {
            [*front, *top] = [*front, *top].map(|point| now.point_to_world(before.point_to_local(point)));
        }
    }

    pub(super) fn step(&mut self, transform: &mut Transform, seconds: f32) -> Posture {
        let Some(Seat { front, top, .. }) = self.seat else {
            if self.crouch == 0.0 && !self.wants_to_crouch {
                return Posture::default();
            }
            let change = if self.wants_to_crouch { seconds } else { -seconds } / SECONDS_TO_CROUCH;
            self.crouch = (self.crouch + change).clamp(0.0, 1.0);
            return Posture { sitting: 0.0, lowered: smooth(self.crouch) * CROUCH * self.eye_height };
        };
        let change = if self.wants_to_sit { seconds } else { -seconds } / SECONDS_TO_SIT;
        self.progress = (self.progress + change).clamp(0.0, 1.0);
        if self.progress == 0.0 {
            self.seat = None;
        }
        let sitting = smooth(self.progress);
        transform.position = front.lerp(top.with_y(front.y), sitting);
        let hip = HIP * self.eye_height;
        Posture { sitting, lowered: sitting * (hip - (top.y - front.y)).clamp(-hip, hip) }
    }
}
