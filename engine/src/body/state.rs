//! The components that hold the state of an agent's body.

use std::sync::Arc;

use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::blink::Blinker;
use super::gait::Gait;
use super::gaze::GazeState;
use super::gestures::{Gestures, NO_GESTURES, Playback, Talking};
use super::head::Head;
use super::settings::BodySettings;
use super::stance::Stance;
use crate::base::{Clock, Name, Purpose, Tick, Unlinked, stream, unlinked};
use crate::components::{Clip, Playing, Talk, TaskLayer, Transform};
use crate::rig::Mixer;

/// What an agent's body has at any level of detail.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Animator {
    /// The settings of the agent's personality, or of its current mood.
    #[serde(skip, default = "Unlinked::unlinked")]
    pub(crate) settings: Arc<BodySettings>,
    /// Whether the scene names a character for the agent.
    pub(crate) is_cast: bool,
    /// The animation state of the character that the scene names, if that character can be used.
    #[serde(skip)]
    pub(crate) mixer: Option<Box<Mixer>>,
}

/// The body of an agent in full detail.
#[derive(Serialize, Deserialize)]
pub(crate) struct Body {
    pub(crate) animator: Animator,
    pub(super) gaze: GazeState,
    pub(super) head: Head,
    pub(super) blinker: Blinker,
    /// The built-in gestures that are playing or fading out. They are boxed because most of a crowd makes no
    /// gestures.
    pub(super) gestures: Option<Box<Gestures>>,
    pub(super) gait: Gait,
    pub(super) stance: Stance,
    /// The random number that makes this agent's sway, beats and nods its own.
    pub(super) sway_key: u64,
    /// The present size of the sway, as a multiple of the usual.
    pub(super) sway: f32,
    pub(super) idle_since: Option<Tick>,
    /// The body's yaw in the last tick, in degrees.
    pub(super) yaw: f32,
}

impl Body {
    pub(crate) fn new(agent: &str, yaw: f32, animator: Animator, seed: u64, clock: Clock) -> Self {
        Self {
            animator,
            gaze: GazeState::new(yaw, clock.seconds(), stream(seed, agent, Purpose::Eyes)),
            head: Head::default(),
            blinker: Blinker::new(clock.seconds(), stream(seed, agent, Purpose::Blink)),
            gestures: None,
            gait: Gait::default(),
            stance: Stance::default(),
            sway: 0.0,
            sway_key: stream(seed, agent, Purpose::Sway).random(),
            idle_since: None,
            yaw,
        }
    }

    pub(crate) fn reseed(&mut self, agent: &str, seed: u64) {
        self.gaze.random = stream(seed, agent, Purpose::Eyes);
        self.blinker.random = stream(seed, agent, Purpose::Blink);
        self.sway_key = stream(seed, agent, Purpose::Sway).random();
    }

    /// Adjusts for a teleport, so that the head and the eyes keep their angles relative to the body.
    pub(crate) fn teleport(&mut self, from: Transform, to: Transform) {
        self.yaw += to.yaw - from.yaw;
        self.gaze.teleport(to.rotation() * from.rotation().inverse());
    }

    /// Moves what the eyes remember with whatever carries the agent. The eyes then rest on what rides with the agent,
    /// and pursue what passes by.
    pub(crate) fn carry(&mut self, before: Transform, now: Transform) {
        let turn = crate::base::wrap_degrees(now.yaw - before.yaw);
        self.yaw += turn;
        self.gaze.carry(glam::Quat::from_rotation_y(turn.to_radians()), |point| {
            now.point_to_world(before.point_to_local(point))
        });
    }

    /// Advances the character's clips by `seconds`, and the gestures by `gesture_seconds`.
    pub(super) fn play_clips(
        &mut self,
        playback: Playback<'_>,
        [seconds, gesture_seconds]: [f32; 2],
        clock: Clock,
    ) {
        let Playback { task_outputs, talk, speed, .. } = playback;
        if self.plays_nothing() && task_outputs.is_plain() && talk == Talk::Silent {
            return;
        }
        let idle = self.animator.settings.idle_clip.as_ref().zip(self.idle_since).map(|(clip, since)| {
            let layer = Clip::named(&clip.name).map_or(TaskLayer::Head, Clip::default_layer);
            Playing { clip: clip.name.clone(), layer, since, rate: 1.0 }
        });
        let playing = || task_outputs.clips.iter().chain(&idle);
        if let Some(mixer) = &mut self.animator.mixer {
            mixer.step(playing(), speed.0, self.gait.stride, seconds, clock);
        }
        let is_built_in = |playing: &&Playing| {
            self.animator.mixer.as_ref().is_none_or(|it| it.character.clip(&playing.clip).is_none())
        };
        let mut clips = playing().filter(is_built_in).peekable();
        let is_wanted = clips.peek().is_some() || !task_outputs.is_plain() || talk != Talk::Silent;
        if is_wanted || self.gestures.is_some() {
            self.gestures.get_or_insert_default().step(
                playback,
                clips,
                Talking {
                    key: self.sway_key,
                    amount: if self.animator.settings.head.speed == 0.0 {
                        0.0
                    } else {
                        self.animator.settings.head.talk
                    },
                },
                gesture_seconds,
                clock,
            );
            self.gestures.take_if(|gestures| !is_wanted && gestures.have_faded_out());
        }
    }

    pub(crate) fn blink(&mut self, clock: Clock) {
        self.blinker.blink(clock.seconds());
    }

    /// Returns the expressions that show or are fading, each with its weight from 0 to 1.
    pub(crate) fn expressions(&self) -> &[(Name, f32)] {
        &self.gestures().expressions
    }

    pub(super) fn plays_nothing(&self) -> bool {
        self.animator.mixer.is_none() && self.animator.settings.idle_clip.is_none() && self.gestures.is_none()
    }

    pub(super) fn gestures(&self) -> &Gestures {
        self.gestures.as_deref().unwrap_or(&NO_GESTURES)
    }
}

unlinked!(BodySettings);
