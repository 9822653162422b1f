//! Finds what a model's joints and morphs are for, and poses them. This module does not know why an agent looks or
//! walks.

mod anatomy;
mod bare_skeleton;
mod basis;
mod bones;
mod built_in;
mod character;
mod character_desc;
mod error;
mod face;
mod figure;
mod foot_placement;
mod gaits;
mod humanoid;
mod look_at_chain;
mod mixer;
mod names;
mod pose_editor;
mod posing;
mod recording;
mod report;
mod retarget;
mod skeleton;
mod sole;
mod twins;
mod vrm;
mod vrm_animation;
mod vrm_schema;

pub use bare_skeleton::Bone;
pub(crate) use bones::bounds;
pub(crate) use built_in::BUILT_IN;
pub(crate) use character::Character;
pub(crate) use character_desc::{AnyCharacterDesc, CharacterDesc, Overrides};
pub use error::BakeError;
pub(crate) use error::RigError;
pub(crate) use face::unknown_expression;
pub use figure::Figure;
pub(crate) use foot_placement::{FootStep, Footing};
pub(crate) use mixer::{Mixer, SavedMixer};
pub(crate) use posing::{LimbTarget, PoseTargets};
pub use recording::Recording;
pub use report::Rig;
pub(crate) use retarget::ClipFile;
pub use skeleton::{Aimed, BodyPart, Skeleton, SkeletonError};
