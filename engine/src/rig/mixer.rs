//! Which of a character's own clips are playing, how far they have got, and how much each counts.

use std::sync::Arc;

use super::character::Character;
use crate::base::{Clock, Tick, smooth};
use crate::components::{Playing, TaskLayer};
use crate::gltf::{Posing, Trs};

/// Seconds.
const FADE: f32 = 0.25;
/// Metres a second: at which it is wholly walking, and between which it breaks into a run.
const WALKING: f32 = 0.5;
const RUNNING: (f32, f32) = (2.0, 3.0);

struct Voice {
    clip: usize,
    layer: TaskLayer,
    since: Tick,
    /// Seconds into the clip, which may be more than its length.
    time: f32,
    /// From 0 to 1, and whether that is rising.
    level: f32,
    is_on: bool,
}

/// One agent's character in motion.
pub(crate) struct Mixer {
    pub(crate) character: Arc<Character>,
    /// From the file's space to the agent's.
    pub(crate) fit: Trs,
    voices: Vec<Voice>,
    idle_time: f32,
    /// The share of a cycle. It follows distance, so that the feet do not slide.
    stride: f32,
    pub(super) walking: f32,
    running: f32,
}

impl Mixer {
    /// `phase`, from 0 to 1, keeps a crowd from breathing in step.
    pub(crate) fn new(character: Arc<Character>, eye_height: Option<f32>, phase: f32) -> Self {
        let fit = character.frame.fit(character.scale(eye_height));
        let idle_time =
            character.gaits.idle.map_or(0.0, |idle| phase * character.model.0.clips[idle].seconds);
        Self { character, fit, voices: Vec::new(), idle_time, stride: 0.0, walking: 0.0, running: 0.0 }
    }

    pub(crate) fn step<'a>(&mut self, playing: impl Iterator<Item = &'a Playing>, speed: f32, clock: Clock) {
        let (seconds, Character { gaits, model, .. }) = (clock.seconds_per_tick(), &*self.character);
        self.voices.iter_mut().for_each(|voice| voice.is_on = false);
        for &Playing { ref clip, layer, since, rate } in playing {
            let Some(clip) = self.character.clip(clip) else { continue };
            let is_same = |voice: &Voice| (voice.clip, voice.layer, voice.since) == (clip, layer, since);
            let index = self.voices.iter().position(is_same).unwrap_or_else(|| {
                self.voices.push(Voice { clip, layer, since, time: 0.0, level: 0.0, is_on: true });
                self.voices.len() - 1
            });
            (self.voices[index].time, self.voices[index].is_on) = (rate * clock.seconds_since(since), true);
        }
        let fade = |level: f32, wanted: f32| level + (wanted - level).clamp(-seconds / FADE, seconds / FADE);
        for index in 0..self.voices.len() {
            // Under a clip that is fading in, the last one holds, or the idle would show through between them.
            let (voice, later) = (&self.voices[index], &self.voices[index + 1..]);
            let successor = later.iter().find(|next| next.layer == voice.layer && next.is_on);
            self.voices[index].level = match successor {
                Some(next) => voice.level * f32::from(u8::from(next.level < 1.0)),
                None => fade(voice.level, f32::from(u8::from(voice.is_on))),
            };
        }
        self.voices.retain(|voice| voice.is_on || voice.level > 0.0);

        self.walking = fade(self.walking, (speed / WALKING).min(1.0));
        self.running = fade(self.running, ((speed - RUNNING.0) / (RUNNING.1 - RUNNING.0)).clamp(0.0, 1.0));
        self.idle_time =
            gaits.idle.map_or(0.0, |idle| looped(self.idle_time + seconds, model.0.clips[idle].seconds));
        if let Some(((_, walked), (_, ran))) = gaits.walk.or(gaits.run).zip(gaits.run.or(gaits.walk)) {
            let cycle = (walked + (ran - walked) * self.running) * self.fit.scale.x;
            self.stride = (self.stride + speed * seconds / cycle).fract();
        }
    }

    /// From 0 to 1: how much clips on this layer count, or on any.
    pub(crate) fn level(&self, layer: Option<TaskLayer>) -> f32 {
        let voices = self.voices.iter().filter(|voice| layer.is_none_or(|layer| layer == voice.layer));
        smooth(voices.map(|voice| voice.level).fold(0.0, f32::max))
    }

    /// From 0 to 1: how much of its moving about a clip of its own shows.
    pub(super) fn own_gait(&self) -> f32 {
        let gaits = &self.character.gaits;
        if gaits.walk.is_some() { 1.0 } else { self.running * f32::from(u8::from(gaits.run.is_some())) }
    }

    /// Standing, walking or running, under what plays on the base layer.
    pub(super) fn whole_body(&self) -> Posing {
        let Character { gaits, model, .. } = &*self.character;
        let (clips, mut pose) = (&model.0.clips, Posing::at_rest(&model.0.tree));
        gaits
            .idle
            .into_iter()
            .for_each(|idle| clips[idle].blend(&mut pose, self.idle_time, true, 1.0, |_| true));
        for (gait, share) in [(gaits.walk, self.walking), (gaits.run, self.running)] {
            if let Some((clip, _)) = gait.filter(|_| share > 0.0) {
                clips[clip]
                    .blend(&mut pose, self.stride * clips[clip].seconds, true, smooth(share), |_| true);
            }
        }
        pose
    }

    /// Blends in the clips that tasks play, each on the joints of its layer.
    pub(super) fn add_voices(&self, pose: &mut Posing, on_base: bool) {
        let (character, tree) = (&*self.character, self.character.tree());
        let anatomy = &character.anatomy;
        for voice in self.voices.iter().filter(|voice| (voice.layer == TaskLayer::Base) == on_base) {
            let top = match voice.layer {
                TaskLayer::Head => Some(anatomy.neck.first().copied().unwrap_or(anatomy.head)),
                TaskLayer::LeftArm => anatomy.arms.first().map(|arm| arm.upper),
                TaskLayer::RightArm => anatomy.arms.last().map(|arm| arm.upper),
                TaskLayer::LeftLeg => anatomy.legs.first().map(|leg| leg.upper),
                TaskLayer::RightLeg => anatomy.legs.last().map(|leg| leg.upper),
                _ => None,
            };
            // A face's morphs hang from no joint. They go with the head, and with the voice.
            let has_face = matches!(voice.layer, TaskLayer::Head | TaskLayer::Voice);
            let is_masked_in = |node: usize| {
                on_base
                    || top.is_some_and(|top| tree.is_under(node, top))
                    || (has_face && !tree.nodes[node].morphs.is_empty())
            };
            let clip = &character.model.0.clips[voice.clip];
            clip.blend(pose, looped(voice.time, clip.seconds), false, smooth(voice.level), is_masked_in);
        }
    }
}

/// The very end of a clip is its end, not the next round's start.
fn looped(time: f32, length: f32) -> f32 {
    if time <= length || length <= 0.0 { time.min(length) } else { time % length }
}
