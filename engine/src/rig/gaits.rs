//! Finds the clips in which a character stands, walks and runs.

use glam::Vec3;

use super::anatomy::LimbChain;
use super::character::Character;
use super::error::{RigError, unknown_name};
use super::names::other_words_in_clip;
use crate::base::Reference;
use crate::gltf::{AnimationClip, LocalPose};

const WORDS: [&[&str]; 3] =
    [&["idle", "idling", "stand", "standing"], &["walk", "walking"], &["run", "running", "jog", "jogging"]];
/// The most other words in a gait's name. A name with more, such as `Sit_Chair_Idle`, is for something else.
const MAX_OTHER_WORDS: usize = 1;
/// The fraction of a cycle for which a foot is on the ground, in walking and in running.
const DUTY_FACTORS: [f32; 2] = [0.55, 0.35];
/// How far a fall carries the hips, as a share of the character's height.
const MAX_FALL: f32 = 0.6;
const SAMPLES: u8 = 24;

/// Returns the index of the clip that a name such as `wave` means among a game's clips. Letter case and what exporters
/// add to a name do not count. `idle`, `walk` and `run` are found as they are in a character's file.
///
/// ```
/// # use lookalive_engine::find_clip;
/// let clips = ["Walking_Backwards", "Walking_A", "Armature|Wave_loop"];
/// assert_eq!([find_clip("walk", &clips), find_clip("wave", &clips)], [Some(1), Some(2)]);
/// ```
pub fn find_clip(wanted: &str, clips: &[impl AsRef<str>]) -> Option<usize> {
    let wanted = wanted.to_lowercase();
    let word = [wanted.as_str()];
    let gait = WORDS.into_iter().find(|words| words[0] == word[0]);
    let misfit = |name: &str| {
        // Godot puts the name of a clip's library before a slash.
        let short = name.rsplit(['/', '|']).next().unwrap_or(name);
        [name, short].into_iter().position(|name| name.to_lowercase() == word[0]).or_else(|| {
            let others = other_words_in_clip(short, gait.unwrap_or(&word))?;
            (others <= gait.map_or(0, |_| MAX_OTHER_WORDS)).then_some(2 + others)
        })
    };
    let fitting = clips.iter().enumerate().filter_map(|(clip, name)| Some((misfit(name.as_ref())?, clip)));
    fitting.min().map(|(_, clip)| clip)
}

#[derive(Default)]
pub(super) struct GaitClips {
    pub(super) idle: Option<usize>,
    /// The index of the walk clip, and the distance that one cycle covers, in the file's units.
    pub(super) walk: Option<(usize, f32)>,
    /// The index of the run clip, and the distance that one cycle covers, in the file's units.
    pub(super) run: Option<(usize, f32)>,
}

impl GaitClips {
    pub(super) fn find(character: &Character, written: &[Option<Reference>; 3]) -> Result<Self, RigError> {
        let names = || character.clips.iter().map(|clip| clip.name.as_str());
        let [idle, walk, run] = [0, 1, 2].map(|gait| match &written[gait] {
            Some(written) if written.name.is_empty() => Ok(None),
            Some(written) => names()
                .position(|name| name == written.name.as_str())
                .map(Some)
                .ok_or_else(|| unknown_name("clip", written, names())),
            None => {
                // A clip from a file that the scene lists is meant to be used, whatever else its name says.
                let fitting = names().enumerate().filter_map(|(clip, name)| {
                    Some((
                        clip < character.model.0.clips.len(),
                        other_words_in_clip(name, WORDS[gait])?,
                        clip,
                    ))
                });
                let best = fitting.min().filter(|&(is_own, others, _)| !is_own || others <= MAX_OTHER_WORDS);
                Ok(best.map(|(.., clip)| clip))
            }
        });
        let with_stride = |clip: Option<usize>, duty_factor: f32| {
            clip.map(|clip| (clip, foot_travel(character, &character.clips[clip]) / duty_factor))
        };
        Ok(Self {
            idle: idle?,
            walk: with_stride(walk?, DUTY_FACTORS[0]),
            run: with_stride(run?, DUTY_FACTORS[1]),
        })
    }
}

impl Character {
    /// Returns the horizontal offset of the idle clip's hips from the rest pose, in the file's units. In some files
    /// every clip stands far from the rest pose.
    pub(super) fn idle_offset(&self) -> Vec3 {
        let hips = self.anatomy.hips;
        let offset = self
            .gaits
            .idle
            .map(|idle| self.position_in(&self.clips[idle], 0.0, true, hips) - self.tree().position(hips));
        let offset = offset.map(|offset| offset.reject_from_normalized(self.basis.up));
        offset.filter(|it| it.length() > 0.03 * self.basis.height).unwrap_or_default()
    }

    /// Returns the velocity at which a clip carries the body away, in the space of the hips' parent. A clip that goes no
    /// further than a fall does has none.
    pub(super) fn root_motion_of(&self, clip: &AnimationClip) -> Vec3 {
        let (tree, hips) = (self.tree(), self.anatomy.hips);
        let [first, last] = [0.0, clip.seconds].map(|time| self.position_in(clip, time, false, hips));
        let travel = (last - first).reject_from_normalized(self.basis.up);
        let local = tree.nodes[hips]
            .parent
            .map_or(travel, |it| tree.nodes[it].rest_matrix.inverse().transform_vector3(travel));
        Some(local / clip.seconds)
            .filter(|it| it.is_finite() && travel.length() > MAX_FALL * self.basis.height)
            .unwrap_or_default()
    }

    fn position_in(&self, clip: &AnimationClip, time: f32, is_loop: bool, joint: usize) -> Vec3 {
        let mut pose = LocalPose::at_rest(self.tree());
        clip.blend(&mut pose, time, is_loop, 1.0, |_| true);
        pose.matrix(self.tree(), joint).w_axis.truncate()
    }
}

/// Returns how far a foot moves back and forth, in the file's units. The body travels that far while the foot is
/// down.
fn foot_travel(character: &Character, clip: &AnimationClip) -> f32 {
    let Character { anatomy, basis, .. } = character;
    let foot = anatomy.legs.first().map(LimbChain::tip);
    let positions = (0..SAMPLES).filter_map(|sample| {
        let time = clip.seconds * f32::from(sample) / f32::from(SAMPLES);
        Some(character.position_in(clip, time, true, foot?).dot(basis.forward))
    });
    let (min, max) =
        positions.fold((f32::MAX, f32::MIN), |(min, max), position| (min.min(position), max.max(position)));
    Some(max - min).filter(|&travel| travel > 0.05 * basis.height).unwrap_or(0.4 * basis.height)
}
