//! The report of what was found in a character file.

use super::anatomy::LimbChain;
use super::basis::{Build, nearest_axis};
use super::character::Character;
use super::character_desc::AXES;
use super::face::MorphBind;

/// The parts that [`Project::rig`](crate::Project::rig) found in a file. Joints, morphs and clips have the file's
/// own names.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Rig {
    /// The file's format: `glTF 2.0`, `VRM 0.x`, `VRM 1.0` or `FBX`.
    pub format: &'static str,
    /// The metres for each of the file's units.
    pub scale: f32,
    /// The character's height, in metres, at `scale`.
    pub height: f32,
    /// The height of the eyes, in metres, at `scale`.
    pub eye_height: f32,
    /// The file's axis that is up, such as `+Y`.
    pub up: &'static str,
    /// The file's axis that the character faces, such as `+Z`.
    pub forward: &'static str,
    /// Each scene field that names one joint, such as `head` or `left_eye`, with the joint if one was found.
    pub joints: Vec<(&'static str, Option<String>)>,
    /// The joints of the spine, from the hips up.
    pub spine: Vec<String>,
    /// The morphs that shut the eyes.
    pub blink: Vec<String>,
    /// The morphs that open the mouth.
    pub mouth: Vec<String>,
    /// The gaits `idle`, `walk` and `run`, each with its clip if one was found.
    pub gaits: Vec<(&'static str, Option<String>)>,
    /// The name of every clip in the file.
    pub clips: Vec<String>,
    /// The name of every mesh in the file.
    pub meshes: Vec<String>,
    /// The name, in lower case, of every VRM expression and morph in the file.
    pub expressions: Vec<String>,
    /// Sentences on what is missing or odd in the file, and on the consequences.
    pub notes: Vec<String>,
    /// Whether the head was found only by the skeleton's shape, as it may be in a model that is no character.
    pub is_head_guessed: bool,
}

impl Character {
    pub(crate) fn report(&self) -> Rig {
        let Self { anatomy, basis, face, gaits, .. } = self;
        let tree = self.tree();
        let clips = &self.clips;
        let scale = self.scale(None);
        let name = |joint: usize| tree.nodes[joint].name.clone();
        let axis = |direction| {
            AXES.into_iter().find(|axis| Some(axis.1) == nearest_axis(direction)).map_or("", |axis| axis.0)
        };
        let upper = |limbs: &[LimbChain], side: usize| limbs.get(side).map(|limb| limb.upper);
        let joints = [
            ("head", Some(anatomy.head)),
            ("neck", anatomy.neck.first().copied()),
            ("left_eye", anatomy.eyes.first().copied()),
            ("right_eye", anatomy.eyes.get(1).copied()),
            ("left_arm", upper(&anatomy.arms, 0)),
            ("right_arm", upper(&anatomy.arms, 1)),
            ("left_leg", upper(&anatomy.legs, 0)),
            ("right_leg", upper(&anatomy.legs, 1)),
        ];
        let morphs = |binds: &[MorphBind]| {
            let names = binds.iter().map(|bind| tree.nodes[bind.node].morphs[bind.morph].clone());
            names.collect::<std::collections::BTreeSet<_>>().into_iter().collect()
        };
        let gaits =
            [("idle", gaits.idle), ("walk", gaits.walk.map(|it| it.0)), ("run", gaits.run.map(|it| it.0))];
        Rig {
            format: self.format,
            scale,
            height: basis.height * scale,
            eye_height: self.eye_height(),
            up: axis(basis.up),
            forward: axis(basis.forward),
            joints: joints.map(|(field, joint)| (field, joint.map(name))).into(),
            spine: anatomy.spine.iter().copied().map(name).collect(),
            blink: morphs(&face.blink),
            mouth: morphs(&face.mouth),
            gaits: gaits.map(|(field, clip)| (field, clip.map(|clip| clips[clip].name.to_string()))).into(),
            clips: clips.iter().map(|clip| clip.name.to_string()).collect(),
            meshes: self
                .model
                .surfaces()
                .chunk_by(|a, b| a.node == b.node)
                .map(|it| name(it[0].node))
                .collect(),
            expressions: face.expressions.keys().cloned().collect(),
            notes: (self.doubts().map(|doubt| format!("It {doubt}.")))
                .chain(self.model.0.warnings.iter().map(|cause| format!("A texture is missing: {cause}.")))
                .chain(self.notes.iter().cloned())
                .chain(self.remarks().map(String::from))
                .collect(),
            is_head_guessed: self.anatomy.is_head_guessed,
        }
    }

    /// Returns what may well be a mistake, each as the rest of a sentence about the character.
    pub(crate) fn doubts(&self) -> impl Iterator<Item = String> {
        let head = &self.tree().nodes[self.anatomy.head].name;
        let meshless = self.model.surfaces().is_empty().then(|| {
            "has no mesh, so nothing is drawn; a file of clips belongs in another character's `clips`"
                .to_owned()
        });
        let guessed = self.anatomy.is_head_guessed.then(|| {
            format!("has no joint that is named like a head and moves a mesh, so `{head}` was found by the skeleton's shape; if that is right, write `head: {head:?}`")
        });
        meshless.into_iter().chain(guessed)
    }

    fn remarks(&self) -> impl Iterator<Item = &'static str> {
        let Self { anatomy, face, gaits, .. } = self;
        let has_eyes = !anatomy.eyes.is_empty();
        let has_look = face.look.iter().any(|binds| !binds.is_empty());
        let vrm_bones = self.look_at.is_some_and(|look_at| !look_at.uses_morphs);
        let vrm_morphs = self.look_at.is_some() && !vrm_bones;
        let remarks = [
            (!self.twins.is_empty(), "It has more than one skeleton, and the others follow the largest."),
            (self.scale(None) != 1.0, "Its size is not plausible in metres, so it is scaled."),
            (
                self.basis.forward.abs().max_element() < 1.0,
                "It stands at an angle to its axes, which is made up for.",
            ),
            (
                self.basis.build == Build::Level,
                "It stands on two legs with a level trunk, so its arms move only to gesture.",
            ),
            (
                self.basis.build == Build::OnAllFours,
                "It stands on four legs, so its arms walk and do not gesture.",
            ),
            (anatomy.neck.is_empty(), "It has no neck, so the head makes the whole turn."),
            (vrm_bones && !has_eyes, "It asks for its eye bones to be turned, but has none."),
            (vrm_bones && has_eyes, "Its eyes turn only as far as its VRM range maps say."),
            (
                has_eyes && vrm_morphs && !has_look,
                "Its eyes do not move, because its look expressions have no morphs.",
            ),
            (!has_eyes && has_look, "Its eyes move by morphs."),
            (!has_eyes && !has_look, "It has no eyes to turn, so only the head shows where it looks."),
            (face.blink.is_empty(), "It has no morph that shuts the eyes, so it does not blink."),
            (anatomy.arms.is_empty(), "It has no arms, so it does not wave or point."),
            (gaits.idle.is_none(), "It has no idle clip, so it stands as the built-in character does."),
            (gaits.walk.is_none(), "It has no walk clip, so it walks as the built-in character does."),
        ];
        remarks.into_iter().filter_map(|(applies, remark)| applies.then_some(remark))
    }
}
