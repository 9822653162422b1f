//! The clips in which a character stands, walks and runs.

use glam::Vec3;

use super::anatomy::{Anatomy, Limb};
use super::character::{Unfit, unknown};
use super::frame::Frame;
use super::names::distance_of_clip;
use crate::base::Reference;
use crate::gltf::{Contents, Posing};

const WORDS: [&[&str]; 3] =
    [&["idle", "idling", "stand", "standing"], &["walk", "walking"], &["run", "running", "jog", "jogging"]];
/// A name with more other words than this, as `Sit_Chair_Idle` has, is for something else.
const MAX_OTHER_WORDS: usize = 1;
/// The share of a cycle for which a foot is on the ground, in walking and in running.
const STANCE: [f32; 2] = [0.55, 0.35];
const SAMPLES: u8 = 24;

pub(super) struct Gaits {
    pub(super) idle: Option<usize>,
    /// Each with the way that one cycle covers, in the file's units.
    pub(super) walk: Option<(usize, f32)>,
    pub(super) run: Option<(usize, f32)>,
}

impl Gaits {
    pub(super) fn find(
        model: &Contents,
        anatomy: &Anatomy,
        frame: &Frame,
        written: &[Option<Reference>; 3],
    ) -> Result<Self, Unfit> {
        let names = || model.clips.iter().map(|clip| clip.name.as_str());
        let [idle, walk, run] = [0, 1, 2].map(|gait| match &written[gait] {
            Some(written) if written.name.is_empty() => Ok(None),
            Some(written) => names()
                .position(|name| name == written.name.as_str())
                .map(Some)
                .ok_or_else(|| unknown("clip", written, names())),
            None => {
                let fitting = names()
                    .enumerate()
                    .filter_map(|(clip, name)| Some((distance_of_clip(name, WORDS[gait])?, clip)));
                Ok(fitting.min().filter(|&(others, _)| others <= MAX_OTHER_WORDS).map(|(_, clip)| clip))
            }
        });
        let with_stride = |clip: Option<usize>, snapshot: f32| {
            clip.map(|clip| (clip, swing(model, clip, anatomy, frame) / snapshot))
        };
        Ok(Self { idle: idle?, walk: with_stride(walk?, STANCE[0]), run: with_stride(run?, STANCE[1]) })
    }

    /// How far the idle clip stands from the rest pose, on the level. Some files' clips all stand well off it.
    pub(super) fn idle_offset(&self, model: &Contents, anatomy: &Anatomy, frame: &Frame) -> Vec3 {
        let mut pose = Posing::at_rest(&model.tree);
        self.idle.into_iter().for_each(|idle| model.clips[idle].blend(&mut pose, 0.0, true, 1.0, |_| true));
        let offset =
            pose.matrix(&model.tree, anatomy.hips).w_axis.truncate() - model.tree.position(anatomy.hips);
        Some(offset.reject_from_normalized(frame.up))
            .filter(|it| it.length() > 0.03 * frame.height)
            .unwrap_or_default()
    }
}

/// How far a foot goes back and forth, which is how far the body travels while that foot is down.
fn swing(model: &Contents, clip: usize, anatomy: &Anatomy, frame: &Frame) -> f32 {
    let (clip, foot) = (&model.clips[clip], anatomy.legs.first().map(Limb::tip));
    let places = (0..SAMPLES).filter_map(|sample| {
        let mut pose = Posing::at_rest(&model.tree);
        clip.blend(&mut pose, clip.seconds * f32::from(sample) / f32::from(SAMPLES), true, 1.0, |_| true);
        Some(pose.matrix(&model.tree, foot?).w_axis.truncate().dot(frame.forward))
    });
    let (least, most) =
        places.fold((f32::MAX, f32::MIN), |(least, most), place| (least.min(place), most.max(place)));
    Some(most - least).filter(|&way| way > 0.05 * frame.height).unwrap_or(0.4 * frame.height)
}
