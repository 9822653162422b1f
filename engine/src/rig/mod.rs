//! Finds what a model's joints and morphs are for, and poses them. Does not know why anyone looks or walks.

mod anatomy;
mod bones;
mod built_in;
mod character;
mod character_desc;
mod column;
mod face;
mod figure;
mod frame;
mod gaits;
mod mixer;
mod names;
mod posing;
mod puppet;
mod recording;
mod report;
mod skeleton;
mod vrm;

pub(crate) use bones::bounds;
pub(crate) use built_in::BUILT_IN;
pub(crate) use character::{Character, Unfit};
pub(crate) use character_desc::{AnyCharacterDesc, CharacterDesc, Overrides};
pub use figure::Figure;
pub(crate) use mixer::Mixer;
pub(crate) use posing::{Direction, LimbDirection};
pub use recording::Recording;
pub use report::Rig;
pub use skeleton::{BodyPart, Skeleton, SkeletonError};
