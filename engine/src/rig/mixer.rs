//! Tracks which of a character's own clips are playing, with the time and the blend weight of each.

use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::character::Character;
use crate::base::{Clock, Name, Tick, smooth};
use crate::components::{Playing, TaskLayer};
use crate::gltf::{LocalPose, Trs};

/// The duration of a cross-fade, in seconds.
const FADE_SECONDS: f32 = 0.25;
/// The speed, in metres a second, at which the walk clip reaches full weight.
const WALK_SPEED: f32 = 0.5;
/// The speeds, in metres a second, over which the walk blends into the run.
const RUN_BLEND_SPEEDS: Range<f32> = 2.0..3.0;

/// The playback state of one clip that a task or the personality plays.
#[derive(Clone, Serialize, Deserialize)]
struct ClipState {
    clip: usize,
    layer: TaskLayer,
    since: Tick,
    /// The time in the clip, in seconds, which may be more than the clip's length.
    time: f32,
    /// The blend weight, from 0 to 1.
    weight: f32,
    /// Whether the clip is still requested, so that its weight is rising.
    is_playing: bool,
}

/// The animation state of one agent's character.
#[derive(Clone)]
pub(crate) struct Mixer {
    pub(crate) character: Arc<Character>,
    /// The transform from the file's space to the agent's space.
    pub(crate) fit: Trs,
    clip_states: Vec<ClipState>,
    idle_time: f32,
    /// The phase of the gait cycle, from 0 to 1. The phase follows distance, so that the feet do not slide.
    gait_phase: f32,
    pub(super) walk_weight: f32,
    run_weight: f32,
}

/// What a save keeps of a mixer. Clips are named, because the character's file may change.
#[derive(Serialize, Deserialize)]
pub(crate) struct SavedMixer {
    clips: Vec<(Name, ClipState)>,
    idle_time: f32,
    gait_phase: f32,
    walk_weight: f32,
    run_weight: f32,
}

impl Mixer {
    pub(crate) fn saved(&self) -> SavedMixer {
        let Self { idle_time, gait_phase, walk_weight, run_weight, .. } = *self;
        let clips = self
            .clip_states
            .iter()
            .map(|state| (self.character.clips[state.clip].name.clone(), state.clone()));
        SavedMixer { clips: clips.collect(), idle_time, gait_phase, walk_weight, run_weight }
    }

    pub(crate) fn restore(&mut self, saved: SavedMixer) {
        let clips = &self.character.clips;
        let states = saved.clips.into_iter().filter_map(|(name, state)| {
            let same = clips.get(state.clip).is_some_and(|clip| clip.name == name).then_some(state.clip);
            Some(ClipState {
                clip: same.or_else(|| clips.iter().position(|clip| clip.name == name))?,
                ..state
            })
        });
        self.clip_states = states.collect();
        SavedMixer {
            idle_time: self.idle_time,
            gait_phase: self.gait_phase,
            walk_weight: self.walk_weight,
            run_weight: self.run_weight,
            ..
        } = saved;
    }

    /// Creates a mixer whose idle clip starts at `phase`, from 0 to 1, so that a crowd does not breathe in step.
    pub(crate) fn new(character: Arc<Character>, eye_height: Option<f32>, phase: f32) -> Self {
        let fit = character.basis.fit(character.scale(eye_height));
        let idle_time = character.gaits.idle.map_or(0.0, |idle| phase * character.clips[idle].seconds);
        Self {
            character,
            fit,
            clip_states: Vec::new(),
            idle_time,
            gait_phase: 0.0,
            walk_weight: 0.0,
            run_weight: 0.0,
        }
    }

    /// `speed` is in metres a second, and `stride` is the share of the usual stride.
    pub(crate) fn step<'a>(
        &mut self,
        playing: impl Iterator<Item = &'a Playing>,
        speed: f32,
        stride: f32,
        seconds: f32,
        clock: Clock,
    ) {
        let Character { gaits, clips, .. } = &*self.character;
        for state in &mut self.clip_states {
            state.is_playing = false;
        }
        for &Playing { ref clip, layer, since, rate } in playing {
            let Some(clip) = self.character.clip(clip) else { continue };
            let is_same = |state: &ClipState| (state.clip, state.layer, state.since) == (clip, layer, since);
            let index = self.clip_states.iter().position(is_same).unwrap_or_else(|| {
                self.clip_states.push(ClipState {
                    clip,
                    layer,
                    since,
                    time: 0.0,
                    weight: 0.0,
                    is_playing: true,
                });
                self.clip_states.len() - 1
            });
            self.clip_states[index].time = rate * clock.seconds_since(since);
            self.clip_states[index].is_playing = true;
        }
        let fade = |weight: f32, wanted: f32| {
            weight + (wanted - weight).clamp(-seconds / FADE_SECONDS, seconds / FADE_SECONDS)
        };
        for index in 0..self.clip_states.len() {
            // A clip keeps its weight while its successor fades in, or the idle clip would show through between
            // them.
            let state = &self.clip_states[index];
            let later = &self.clip_states[index + 1..];
            let successor = later.iter().find(|next| next.layer == state.layer && next.is_playing);
            self.clip_states[index].weight = match successor {
                Some(next) => state.weight * f32::from(u8::from(next.weight < 1.0)),
                None => fade(state.weight, f32::from(u8::from(state.is_playing))),
            };
        }
        self.clip_states.retain(|state| state.is_playing || state.weight > 0.0);

        self.walk_weight = fade(self.walk_weight, (speed / WALK_SPEED).min(1.0));
        self.run_weight = fade(
            self.run_weight,
            ((speed - RUN_BLEND_SPEEDS.start) / (RUN_BLEND_SPEEDS.end - RUN_BLEND_SPEEDS.start))
                .clamp(0.0, 1.0),
        );
        self.idle_time = gaits.idle.map_or(0.0, |idle| looped(self.idle_time + seconds, clips[idle].seconds));
        if let Some(((_, walked), (_, ran))) = gaits.walk.or(gaits.run).zip(gaits.run.or(gaits.walk)) {
            let cycle = (walked + (ran - walked) * self.run_weight) * self.fit.scale.x * stride;
            self.gait_phase = (self.gait_phase + speed * seconds / cycle).fract();
        }
    }

    /// Gives each clip the weight that it would have if the mixer had been stepped in every tick since the clip began.
    pub(crate) fn finish_fades(&mut self, clock: Clock) {
        for state in self.clip_states.iter_mut().filter(|state| state.is_playing) {
            state.weight = (clock.seconds_since(state.since) / FADE_SECONDS).min(1.0);
        }
    }

    /// Returns the greatest blend weight, from 0 to 1, of the clips on `layer`, or on any layer for `None`.
    pub(crate) fn weight(&self, layer: Option<TaskLayer>) -> f32 {
        let clip_states =
            self.clip_states.iter().filter(|state| layer.is_none_or(|layer| layer == state.layer));
        smooth(clip_states.map(|state| state.weight).fold(0.0, f32::max))
    }

    /// Returns how much of the character's locomotion, from 0 to 1, is shown by its own clips.
    pub(super) fn gait_clip_weight(&self) -> f32 {
        let gaits = &self.character.gaits;
        if gaits.walk.is_some() { 1.0 } else { self.run_weight * f32::from(u8::from(gaits.run.is_some())) }
    }

    /// Returns the blend of the idle, walk and run clips, which lies under the clips of the base layer.
    pub(super) fn locomotion_pose(&self) -> LocalPose {
        let Character { gaits, model, clips, .. } = &*self.character;
        let mut pose = LocalPose::at_rest(&model.0.tree);
        if let Some(idle) = gaits.idle {
            clips[idle].blend(&mut pose, self.idle_time, true, 1.0, |_| true);
        }
        for (gait, weight) in [(gaits.walk, self.walk_weight), (gaits.run, self.run_weight)] {
            if let Some((clip, _)) = gait.filter(|_| weight > 0.0) {
                clips[clip].blend(
                    &mut pose,
                    self.gait_phase * clips[clip].seconds,
                    true,
                    smooth(weight),
                    |_| true,
                );
            }
        }
        pose
    }

    /// Blends in the clips that tasks play, each masked to the joints of its layer. `on_base` selects the base
    /// layer, or else all other layers.
    pub(super) fn blend_clips(&self, pose: &mut LocalPose, on_base: bool) {
        let character = &*self.character;
        let tree = self.character.tree();
        let anatomy = &character.anatomy;
        for state in self.clip_states.iter().filter(|state| (state.layer == TaskLayer::Base) == on_base) {
            let top = match state.layer {
                TaskLayer::Head => Some(anatomy.neck.first().copied().unwrap_or(anatomy.head)),
                TaskLayer::LeftArm => anatomy.arms.first().map(|arm| arm.upper),
                TaskLayer::RightArm => anatomy.arms.last().map(|arm| arm.upper),
                TaskLayer::LeftLeg => anatomy.legs.first().map(|leg| leg.upper),
                TaskLayer::RightLeg => anatomy.legs.last().map(|leg| leg.upper),
                _ => None,
            };
            // A face's morphs descend from no joint, so they belong to the head layer and the voice layer.
            let has_face = matches!(state.layer, TaskLayer::Head | TaskLayer::Voice);
            let is_masked_in = |node: usize| {
                on_base
                    || top.is_some_and(|top| tree.is_under(node, top))
                    || (has_face && !tree.nodes[node].morphs.is_empty())
            };
            let clip = &character.clips[state.clip];
            let (time, weight) = (looped(state.time, clip.seconds), smooth(state.weight));
            clip.blend(pose, time, false, weight, is_masked_in);
            if on_base {
                pose.locals[anatomy.hips].translation -= character.root_motion[state.clip] * time * weight;
            }
        }
    }
}

/// Wraps a time into a clip's length, both in seconds. The exact end of the clip stays its end, and does not wrap
/// to 0.
fn looped(time: f32, length: f32) -> f32 {
    if time <= length || length <= 0.0 { time.min(length) } else { time % length }
}
