//! How a look is carried out: eyes, head, lids and limbs. Does not know why a target was picked.

mod bearing;
mod blink;
mod clips;
mod demeanour;
mod dressed;
mod gaze;
mod head;
mod joints;
mod limbs;
mod pose;
mod pursuit;
mod saccade;
mod wander;

use hecs::World;
use rayon::ThreadPool;

pub(crate) use demeanour::Demeanour;
pub(crate) use dressed::{clip_seconds, unknown_clip};
pub use limbs::{Limb, Limbs};
pub use pose::Pose;
pub(crate) use pose::Stance;

use crate::motion;
use crate::rig::Mixer;
use crate::world::{
    Clip, Clock, Focus, HeadAngles, Joints, Pace, Playing, Posture, Purpose, Regard, Stature, TaskCues,
    TaskLayer, Tick, Transform, for_each_agent, stream, wrap_degrees,
};
use blink::Blinker;
use clips::Gestures;
use demeanour::HeadManner;
use gaze::{Gaze, GazeInputs};
use head::{Head, HeadInputs};
use limbs::Gait;

pub(crate) struct Body {
    /// Its personality's, or its mood's.
    pub(crate) demeanour: Demeanour,
    /// Whether the scene names a character for it, and that character if it can be used.
    pub(crate) is_cast: bool,
    pub(crate) mixer: Option<Box<Mixer>>,
    gaze: Gaze,
    head: Head,
    blinker: Blinker,
    gestures: Gestures,
    gait: Gait,
    idle_since: Option<Tick>,
    /// The heading in the last tick.
    yaw: f32,
}

impl Body {
    pub(crate) fn new(agent: &str, yaw: f32, demeanour: Demeanour, seed: u64, clock: Clock) -> Self {
        Self {
            demeanour,
            is_cast: false,
            mixer: None,
            gaze: Gaze::new(yaw, clock.seconds(), stream(seed, agent, Purpose::Eyes)),
            head: Head::default(),
            blinker: Blinker::new(clock.seconds(), stream(seed, agent, Purpose::Blink)),
            gestures: Gestures::default(),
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
        cues: &TaskCues,
        is_speaking: bool,
        pace: Pace,
        place: (Transform, Stature),
        clock: Clock,
    ) {
        let idle = self.demeanour.idle_clip.as_ref().zip(self.idle_since).map(|(clip, since)| {
            let layer = Clip::named(&clip.name).map_or(TaskLayer::Head, Clip::default_layer);
            Playing { clip: clip.name.clone(), layer, since, rate: 1.0 }
        });
        let playing = || cues.clips.iter().chain(&idle);
        self.mixer.iter_mut().for_each(|mixer| mixer.step(playing(), pace.0, clock));
        let is_built_in = |playing: &&Playing| {
            self.mixer.as_ref().is_none_or(|it| it.character.clip(&playing.clip).is_none())
        };
        self.gestures.step(cues, playing().filter(is_built_in), is_speaking, place, clock);
    }

    fn aim(
        &mut self,
        focus: Focus,
        (transform, stature): (Transform, Stature),
        is_speaking: bool,
        clock: Clock,
    ) {
        // A clip that looks about keeps to nothing.
        let focus = if matches!(focus, Focus::Yielded(_)) && self.gestures.looks_about {
            Focus::Yielded(None)
        } else {
            focus
        };
        let (&Demeanour { eyes, head, blink, .. }, now, seconds) =
            (&self.demeanour, clock.seconds(), clock.seconds_per_tick());
        self.idle_since = matches!(focus, Focus::Idle { .. }).then(|| self.idle_since.unwrap_or(clock.now()));
        let shift = self.gaze.step(&GazeInputs {
            focus,
            eyes: transform.focal_point(stature),
            body_yaw: transform.yaw,
            sweep: self.gestures.sweep,
            now,
            seconds,
            manner: eyes,
        });
        let clip = self
            .mixer
            .as_ref()
            .map(|mixer| (mixer, mixer.level(Some(TaskLayer::Head))))
            .filter(|it| it.1 > 0.0);
        let clip = clip.map(|(mixer, level)| (bearing::vector(mixer.clips_alone(stature.height).0), level));
        let turned = wrap_degrees(transform.yaw - std::mem::replace(&mut self.yaw, transform.yaw));
        let is_animated = matches!(focus, Focus::Yielded(_));
        self.head.step(&HeadInputs {
            gaze: self.gaze.bearing,
            goal: self.gaze.goal,
            shift,
            turning: if is_animated { 0.0 } else { turned / seconds },
            gesture: self.gestures.head + self.gait.bob(),
            room: self.gestures.room,
            clip,
            arms_are_busy: self.gestures.occupies_an_arm(),
            now,
            seconds,
            // An animation is made for a head that faces where the eyes look.
            manner: if is_animated { HeadManner { share: 1.0, joins_above: 0.0, ..head } } else { head },
        });
        self.blinker.step(shift, is_speaking, blink, now);
    }
}

pub(crate) fn animate(world: &World, threads: Option<&ThreadPool>, clock: Clock) {
    type Agent<'a> = (
        &'a mut Body,
        &'a mut Joints,
        &'a TaskCues,
        &'a Regard,
        &'a Pace,
        &'a Transform,
        &'a Stature,
        &'a Posture,
    );
    let is_measured = motion::is_due(clock);
    for_each_agent::<Agent<'_>>(
        world,
        threads,
        |(body, joints, cues, regard, pace, transform, stature, posture)| {
            body.gait.step(*pace, clock.seconds_per_tick());
            body.play_clips(cues, regard.is_speaking, *pace, (*transform, *stature), clock);
            // In between, a joint matters only to eyes that follow a gesture.
            if is_measured
                || body.gestures.moves_an_arm()
                || body.mixer.as_ref().is_some_and(|it| it.level(None) > 0.0)
            {
                *joints = body.joints(*stature, *posture);
            }
        },
    );
}

pub(crate) fn aim(world: &World, threads: Option<&ThreadPool>, clock: Clock) {
    for_each_agent::<(&mut Body, &mut HeadAngles, &Focus, &Regard, &Transform, &Stature)>(
        world,
        threads,
        |(body, head, focus, regard, transform, stature)| {
            body.aim(*focus, (*transform, *stature), regard.is_speaking, clock);
            head.0 = body.head.angles;
        },
    );
}

/// The share of the way to a goal that is covered in `seconds`. The same at any tick rate.
fn easing(seconds: f32, time_constant: f32) -> f32 {
    1.0 - (-seconds / time_constant).exp()
}
