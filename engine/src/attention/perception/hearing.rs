//! The sounds that an agent has heard.

use std::collections::VecDeque;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::base::{Clock, LazyBox, Name, SharedDefault, ThingId, Tick};

const MAX_SOUNDS_KEPT: usize = 64;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Sound {
    pub(crate) from: Vec3,
    pub(crate) source: Option<ThingId>,
    pub(crate) tag: Name,
    pub(crate) at: Tick,
}

/// The sounds that an agent has heard, the latest first.
pub(crate) type Hearing = LazyBox<Sounds>;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Sounds(VecDeque<Sound>);

impl SharedDefault for Sounds {
    const DEFAULT: &'static Self = &Self(VecDeque::new());
}

impl Sounds {
    pub(crate) fn keep(&mut self, sound: Sound) {
        self.0.truncate(MAX_SOUNDS_KEPT - 1);
        self.0.push_front(sound);
    }

    pub(crate) fn within(&self, seconds: f32, clock: Clock) -> impl Iterator<Item = &Sound> {
        self.0.iter().take_while(move |sound| clock.seconds_since(sound.at) <= seconds)
    }
}
