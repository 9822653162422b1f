//! A scene's description of an agent's character: the file, and overrides for what the engine would guess.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::base::{FileName, NameOfOther, Reference};
use crate::config::{FieldVisitor, ListOf, Number, Optional, Settings, Value, ValueParser};

pub(super) const AXES: [(&str, Vec3); 6] = [
    ("+X", Vec3::X),
    ("-X", Vec3::NEG_X),
    ("+Y", Vec3::Y),
    ("-Y", Vec3::NEG_Y),
    ("+Z", Vec3::Z),
    ("-Z", Vec3::NEG_Z),
];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct CharacterDesc {
    pub(crate) path: Reference,
    pub(crate) overrides: Overrides,
}

impl CharacterDesc {
    /// Returns the path of the character's own file, and then of each clip file.
    pub(crate) fn files(&self) -> impl Iterator<Item = &Reference> {
        std::iter::once(&self.path).chain(&self.overrides.clips)
    }
}

/// The parts and axes that a scene names. A field that is left out is guessed, and an empty name means that the
/// character has no such part.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Overrides {
    pub(super) scale: Option<f32>,
    pub(super) up: Option<Vec3>,
    pub(super) forward: Option<Vec3>,
    pub(super) head: Option<Reference>,
    pub(super) neck: Option<Reference>,
    pub(super) spine: Option<Vec<Reference>>,
    /// The left eye, then the right eye.
    pub(super) eyes: [Option<Reference>; 2],
    /// The left upper arm, then the right upper arm.
    pub(super) arms: [Option<Reference>; 2],
    /// The left thigh, then the right thigh.
    pub(super) legs: [Option<Reference>; 2],
    pub(super) blink: Option<Vec<Reference>>,
    pub(super) mouth: Option<Vec<Reference>>,
    /// The idle, walk and run clips, in that order.
    pub(super) gaits: [Option<Reference>; 3],
    /// The paths of the files whose clips the character gets.
    clips: Vec<Reference>,
    /// The names of the meshes that are left out.
    pub(super) hide: Vec<Reference>,
}

impl Settings for Overrides {
    fn describe(&mut self, visitor: &mut impl FieldVisitor) {
        let name = || Optional(NameOrNone);
        let names = || Optional(ListOf(NameOfOther));
        let help = "Files whose [clips](#clips-from-other-files) the character gets.";
        visitor.field("clips", &mut self.clips, ListOf(FileName), help);
        visitor.field(
            "hide",
            &mut self.hide,
            ListOf(NameOfOther),
            "The meshes to leave out, such as spare weapons.",
        );
        visitor.field(
            "scale",
            &mut self.scale,
            Optional(Number::between(1e-6, 1e6)),
            "Metres for each of the file's units.",
        );
        visitor.field("up", &mut self.up, Optional(AnyAxis), "The file's axis that is up, such as `\"+Z\"`.");
        visitor.field(
            "forward",
            &mut self.forward,
            Optional(AnyAxis),
            "The axis that it faces, such as `\"-Y\"`.",
        );
        visitor.field("head", &mut self.head, Optional(NameOfOther), "A joint.");
        visitor.field("neck", &mut self.neck, name(), "The lowest joint of the neck.");
        visitor.field("spine", &mut self.spine, names(), "The joints that twist, from the hips up.");
        let pairs = [
            (["left_eye", "right_eye"], &mut self.eyes, "A joint that hangs from the head."),
            (["left_arm", "right_arm"], &mut self.arms, "The upper arm, or a foreleg."),
            (["left_leg", "right_leg"], &mut self.legs, "The thigh."),
        ];
        for (fields, slots, help) in pairs {
            for (field, slot) in fields.into_iter().zip(slots) {
                visitor.field(field, slot, name(), help);
            }
        }
        visitor.field("blink", &mut self.blink, names(), "The morphs that shut the eyes.");
        visitor.field("mouth", &mut self.mouth, names(), "The morphs that open the mouth.");
        let gaits = [
            ("idle", "The clip that it stands in."),
            ("walk", "The clip that it walks in."),
            ("run", "The clip that it runs in."),
        ];
        for ((field, help), slot) in gaits.into_iter().zip(&mut self.gaits) {
            visitor.field(field, slot, name(), help);
        }
    }
}

pub(crate) struct AnyCharacterDesc;

impl ValueParser for AnyCharacterDesc {
    type Value = CharacterDesc;

    fn read(&self, value: Value<'_>) -> Option<CharacterDesc> {
        if value.is_text() {
            return Some(CharacterDesc { path: FileName.read(value)?, overrides: Overrides::default() });
        }
        let mut fields = value.fields("Character")?;
        let path = fields.required("path", FileName);
        let forward = fields.peek("forward");
        let overrides = fields.finish_into(Overrides::default());
        if overrides.up.zip(overrides.forward).is_some_and(|(up, forward)| up.dot(forward) != 0.0) {
            return forward?.refuse("`forward` and `up` lie along the same axis", "change one of them");
        }
        Some(CharacterDesc { path: path?, overrides })
    }
}

struct NameOrNone;

impl ValueParser for NameOrNone {
    type Value = Reference;

    fn read(&self, value: Value<'_>) -> Option<Reference> {
        Some(Reference { name: value.text()?.as_str().into(), at: value.location() })
    }
}

struct AnyAxis;

impl ValueParser for AnyAxis {
    type Value = Vec3;

    fn read(&self, value: Value<'_>) -> Option<Vec3> {
        let written = value.text()?;
        let is_meant = |name: &str| {
            [name, name.trim_start_matches('+')].iter().any(|it| it.eq_ignore_ascii_case(&written))
        };
        let axis = AXES.into_iter().find(|(name, _)| is_meant(name)).map(|(_, axis)| axis);
        axis.or_else(|| value.expected("an axis, such as \"+Z\" or \"-Y\""))
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_manual_lists_every_field() {
        crate::config::table::assert_manual_lists("characters.md", "character", super::Overrides::default());
    }
}
