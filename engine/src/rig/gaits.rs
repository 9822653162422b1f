//! Finds the clips in which a character stands, walks and runs.

use glam::Vec3;

use super::anatomy::{Anatomy, LimbChain};
use super::basis::ModelBasis;
use super::error::{RigError, unknown_name};
use super::names::other_words_in_clip;
use crate::base::Reference;
use crate::gltf::{LocalPose, ModelData};

const WORDS: [&[&str]; 3] =
    [&["idle", "idling", "stand", "standing"], &["walk", "walking"], &["run", "running", "jog", "jogging"]];
/// The most other words in a gait's name. A name with more, such as `Sit_Chair_Idle`, is for something else.
const MAX_OTHER_WORDS: usize = 1;
/// The fraction of a cycle for which a foot is on the ground, in walking and in running.
const DUTY_FACTORS: [f32; 2] = [0.55, 0.35];
const SAMPLES: u8 = 24;

pub(super) struct GaitClips {
    pub(super) idle: Option<usize>,
    /// The index of the walk clip, and the distance that one cycle covers, in the file's units.
    pub(super) walk: Option<(usize, f32)>,
    /// The index of the run clip, and the distance that one cycle covers, in the file's units.
    pub(super) run: Option<(usize, f32)>,
}

impl GaitClips {
    pub(super) fn find(
        model: &ModelData,
        anatomy: &Anatomy,
        basis: &ModelBasis,
        written: &[Option<Reference>; 3],
    ) -> Result<Self, RigError> {
        let names = || model.clips.iter().map(|clip| clip.name.as_str());
        let [idle, walk, run] = [0, 1, 2].map(|gait| match &written[gait] {
            Some(written) if written.name.is_empty() => Ok(None),
            Some(written) => names()
                .position(|name| name == written.name.as_str())
                .map(Some)
                .ok_or_else(|| unknown_name("clip", written, names())),
            None => {
                let fitting = names()
                    .enumerate()
                    .filter_map(|(clip, name)| Some((other_words_in_clip(name, WORDS[gait])?, clip)));
                Ok(fitting.min().filter(|&(others, _)| others <= MAX_OTHER_WORDS).map(|(_, clip)| clip))
            }
        });
        let with_stride = |clip: Option<usize>, duty_factor: f32| {
            clip.map(|clip| (clip, foot_travel(model, clip, anatomy, basis) / duty_factor))
        };
        Ok(Self {
            idle: idle?,
            walk: with_stride(walk?, DUTY_FACTORS[0]),
            run: with_stride(run?, DUTY_FACTORS[1]),
        })
    }

    /// Returns the horizontal offset of the idle clip's hips from the rest pose, in the file's units. In some files
    /// every clip stands far from the rest pose.
    pub(super) fn idle_offset(&self, model: &ModelData, anatomy: &Anatomy, basis: &ModelBasis) -> Vec3 {
        let mut pose = LocalPose::at_rest(&model.tree);
        if let Some(idle) = self.idle {
            model.clips[idle].blend(&mut pose, 0.0, true, 1.0, |_| true);
        }
        let offset =
            pose.matrix(&model.tree, anatomy.hips).w_axis.truncate() - model.tree.position(anatomy.hips);
        Some(offset.reject_from_normalized(basis.up))
            .filter(|it| it.length() > 0.03 * basis.height)
            .unwrap_or_default()
    }
}

/// Returns how far a foot moves back and forth, in the file's units. The body travels that far while the foot is
/// down.
fn foot_travel(model: &ModelData, clip: usize, anatomy: &Anatomy, basis: &ModelBasis) -> f32 {
    let clip = &model.clips[clip];
    let foot = anatomy.legs.first().map(LimbChain::tip);
    let positions = (0..SAMPLES).filter_map(|sample| {
        let mut pose = LocalPose::at_rest(&model.tree);
        clip.blend(&mut pose, clip.seconds * f32::from(sample) / f32::from(SAMPLES), true, 1.0, |_| true);
        Some(pose.matrix(&model.tree, foot?).w_axis.truncate().dot(basis.forward))
    });
    let (min, max) =
        positions.fold((f32::MAX, f32::MIN), |(min, max), position| (min.min(position), max.max(position)));
    Some(max - min).filter(|&travel| travel > 0.05 * basis.height).unwrap_or(0.4 * basis.height)
}
