//! How a look is carried out: eyes, head, lids and limbs. Does not know why a target was picked.

mod aiming;
mod bearing;
mod blink;
mod character_clips;
mod clips;
mod gaze;
mod head;
mod joints;
mod limbs;
mod pose;
mod pursuit;
mod saccade;
mod settings;
mod spring;
mod wander;

use hecs::World;
use rayon::ThreadPool;

pub(crate) use aiming::aim;
pub(crate) use character_clips::{clip_seconds, unknown_clip};
pub use limbs::{Limb, Limbs};
pub use pose::Pose;
pub(crate) use pose::PoseSnapshot;
pub(crate) use settings::BodySettings;

use crate::base::{Clock, Purpose, Tick, TickOffset, for_each_agent, stream};
use crate::components::{
    Clip, Detail, EyeOffset, Joints, NoTaskOutputs, Playing, Posture, SLOW_UPDATE_SECONDS, Speaking, Speed,
    Striding, TaskLayer, TaskOutputs, Transform,
};
use crate::motion;
use crate::rig::Mixer;
use blink::Blinker;
use clips::Gestures;
use gaze::GazeState;
use head::Head;
use limbs::Gait;

pub(crate) struct Body {
    /// Its personality's, or its mood's.
    pub(crate) body_settings: BodySettings,
    /// Whether the scene names a character for it, and that character if it can be used.
    pub(crate) is_cast: bool,
    pub(crate) mixer: Option<Box<Mixer>>,
    gaze: GazeState,
    head: Head,
    blinker: Blinker,
    /// Most of a crowd makes none.
    gestures: Option<Box<Gestures>>,
    gait: Gait,
    idle_since: Option<Tick>,
    /// The heading in the last tick.
    yaw: f32,
}

impl Body {
    pub(crate) fn new(agent: &str, yaw: f32, body_settings: BodySettings, seed: u64, clock: Clock) -> Self {
        Self {
            body_settings,
            is_cast: false,
            mixer: None,
            gaze: GazeState::new(yaw, clock.seconds(), stream(seed, agent, Purpose::Eyes)),
            head: Head::default(),
            blinker: Blinker::new(clock.seconds(), stream(seed, agent, Purpose::Blink)),
            gestures: None,
            gait: Gait::default(),
            idle_since: None,
            yaw,
        }
    }

    pub(crate) fn reseed(&mut self, agent: &str, seed: u64) {
        self.gaze.random = stream(seed, agent, Purpose::Eyes);
        self.blinker.random = stream(seed, agent, Purpose::Blink);
    }

    /// Head and eyes stay as they are on the body.
    pub(crate) fn teleport(&mut self, from: Transform, to: Transform) {
        self.yaw += to.yaw - from.yaw;
        self.gaze.teleport(to.rotation() * from.rotation().inverse());
    }

    fn play_clips(
        &mut self,
        task_outputs: &TaskOutputs,
        is_speaking: bool,
        pace: Speed,
        place: (Transform, EyeOffset),
        clock: Clock,
    ) {
        if self.plays_nothing() && task_outputs.is_plain() && !is_speaking {
            return;
        }
        let idle = self.body_settings.idle_clip.as_ref().zip(self.idle_since).map(|(clip, since)| {
            let layer = Clip::named(&clip.name).map_or(TaskLayer::Head, Clip::default_layer);
            Playing { clip: clip.name.clone(), layer, since, rate: 1.0 }
        });
        let playing = || task_outputs.clips.iter().chain(&idle);
        self.mixer.iter_mut().for_each(|mixer| mixer.step(playing(), pace.0, clock));
        let is_built_in = |playing: &&Playing| {
            self.mixer.as_ref().is_none_or(|it| it.character.clip(&playing.clip).is_none())
        };
        let mut clips = playing().filter(is_built_in).peekable();
        let is_wanted = clips.peek().is_some() || !task_outputs.is_plain() || is_speaking;
        if is_wanted || self.gestures.is_some() {
            self.gestures.get_or_insert_default().step(task_outputs, clips, is_speaking, place, clock);
            self.gestures.take_if(|gestures| !is_wanted && gestures.have_died_away());
        }
    }

    fn plays_nothing(&self) -> bool {
        self.mixer.is_none() && self.body_settings.idle_clip.is_none() && self.gestures.is_none()
    }

    fn gestures(&self) -> &Gestures {
        self.gestures.as_deref().unwrap_or(&Gestures::NONE)
    }
}

/// Whether an agent only walks, so that `animate` need not read its body.
#[derive(Default)]
pub(crate) struct OnlyWalks(bool);

pub(crate) fn animate(world: &World, threads: Option<&ThreadPool>, clock: Clock) {
    type Moves<'a> = (
        &'a mut Body,
        &'a mut Joints,
        &'a mut Striding,
        &'a mut OnlyWalks,
        &'a TaskOutputs,
        &'a NoTaskOutputs,
        &'a Speaking,
    );
    type Stands<'a> = (&'a Speed, &'a Transform, &'a EyeOffset, &'a Posture, &'a TickOffset, &'a Detail);
    let (measuring, far) = (motion::period(clock), clock.period(SLOW_UPDATE_SECONDS));
    for_each_agent::<(Moves<'_>, Stands<'_>)>(
        world,
        threads,
        |(
            (body, joints, striding, only_walks, task_outputs, no_outputs, &Speaking(is_speaking)),
            (pace, transform, eye_offset, posture, &phase, &detail),
        )| {
            let may_rest = only_walks.0 && (striding.0 || detail == Detail::Far);
            // A far walker begins a gesture on its next turn.
            if may_rest
                && ((detail == Detail::Far && !far.is_due(phase))
                    || (!is_speaking && (no_outputs.0 || task_outputs.is_plain())))
            {
                return;
            }
            body.play_clips(task_outputs, is_speaking, *pace, (*transform, *eye_offset), clock);
            let gestures =
                body.gestures().moves_an_arm() || body.mixer.as_ref().is_some_and(|it| it.level(None) > 0.0);
            only_walks.0 &= body.plays_nothing();
            striding.0 = body.gait.is_swinging() && !gestures && !task_outputs.has_head;
            // In between, a joint matters only to eyes that follow a gesture.
            if gestures || (measuring.is_due(phase) && !striding.0) {
                *joints = body.joints(*eye_offset, *posture);
            }
        },
    );
}

/// The length of a step, and what is the same for every agent in it.
#[derive(Clone, Copy)]
struct Easings {
    seconds: f32,
    swing: f32,
    pursuit: f32,
    vergence: f32,
    drift: f32,
}

impl Easings {
    fn over(seconds: f32) -> Self {
        let constants =
            [limbs::SWING_EASING_SECONDS, pursuit::TIME_CONSTANT, gaze::VERGENCE_EASING, head::DRIFT];
        let [swing, pursuit, vergence, drift] = constants.map(|constant| easing(seconds, constant));
        Self { seconds, swing, pursuit, vergence, drift }
    }
}

/// The share of the way to a goal that is covered in `seconds`. The same at any tick rate.
fn easing(seconds: f32, time_constant: f32) -> f32 {
    1.0 - (-seconds / time_constant).exp()
}
