//! A character: a model whose joints, morphs and clips have been identified.

use std::sync::Arc;

use glam::Vec3;

use super::anatomy::{Anatomy, KnownJoints};
use super::basis::ModelBasis;
use super::bones::Bones;
use super::character_desc::Overrides;
use super::error::{MAX_NAMES_SHOWN, RigError, unknown_name};
use super::face::{self, Face, MorphBind};
use super::gaits::GaitClips;
use super::humanoid::Humanoid;
use super::retarget::ClipFile;
use super::sole::{Sole, find_soles};
use super::vrm::{LookAt, Vrm};
use crate::base::Reference;
use crate::gltf::{AnimationClip, Model, ModelData, Tree};

/// The weight of glTF's conventional forward axis, in the vote against the evidence of the model's shape.
const GLTF_FORWARD_WEIGHT: f32 = 0.5;
/// The weight of VRM's conventional forward axis, in the vote against the evidence of the model's shape.
const VRM_FORWARD_WEIGHT: f32 = 0.8;

/// The most nodes of a character. Finding the parts takes time in proportion to the square of their number.
pub(super) const MAX_NODES: usize = 4096;
/// The most clips in a file. Each clip is tried out on the whole skeleton.
const MAX_CLIPS: usize = 2000;

pub(crate) struct Character {
    pub(crate) model: Model,
    /// The model's own clips, and then those from other files.
    pub(crate) clips: Vec<Arc<AnimationClip>>,
    /// For each clip, the velocity that is taken off its hips, so that the body stays with its agent.
    pub(super) root_motion: Vec<Vec3>,
    pub(super) humanoid: Humanoid,
    /// Each joint that follows a copy of itself, with that copy. Parents come first.
    pub(super) twins: Vec<(usize, usize)>,
    pub(super) anatomy: Anatomy,
    pub(super) basis: ModelBasis,
    pub(super) face: Face,
    pub(super) look_at: Option<LookAt>,
    pub(super) gaits: GaitClips,
    pub(super) soles: Option<[Sole; 2]>,
    /// The joints that rotate down over the eyes. Only the built-in character has lid joints.
    pub(super) lids: Vec<usize>,
    pub(super) scale_override: Option<f32>,
    pub(super) format: &'static str,
    pub(super) notes: Vec<String>,
}

impl Character {
    pub(crate) fn new(
        model: Model,
        overrides: &Overrides,
        clip_files: &[ClipFile<'_>],
    ) -> Result<Self, RigError> {
        if model.0.tree.nodes.len() > MAX_NODES {
            return Err(RigError::File(format!(
                "it has more than {MAX_NODES} nodes; export the character alone"
            )));
        }
        if model.0.clips.len() > MAX_CLIPS {
            return Err(RigError::File(format!("it has more than {MAX_CLIPS} clips; export fewer")));
        }
        let mut character = Self::identify(without_meshes(model, &overrides.hide)?, overrides, None)?;
        for file in clip_files {
            let clips = file.clips_for(&character)?;
            character.clips.extend(clips.into_iter().map(Arc::new));
        }
        character.root_motion = character.clips.iter().map(|clip| character.root_motion_of(clip)).collect();
        character.gaits = GaitClips::find(&character, &overrides.gaits)?;
        let offset = character.idle_offset();
        character.basis.origin += offset;
        Ok(character)
    }

    /// Finds the joints and the morphs. `known` takes the place of the joints that the overrides name.
    pub(super) fn identify(
        model: Model,
        overrides: &Overrides,
        known: Option<KnownJoints>,
    ) -> Result<Self, RigError> {
        let data = &*model.0;
        let mut notes = Vec::new();
        let bones = Bones::of(data);
        let vrm = Vrm::of(data);
        let tree = &data.tree;
        let mut known = known.map_or_else(|| overridden_joints(overrides, &bones), Ok)?;
        if let Some(vrm) = &vrm {
            vrm.add_known_joints(&bones, &mut known, &mut notes);
        }
        let mut anatomy =
            Anatomy::find(&bones, known).ok_or_else(|| RigError::File(no_head_message(&bones)))?;
        check_overrides(overrides, &anatomy, &bones)?;

        let (conventional_forward, convention_weight) =
            vrm.as_ref().map_or((Vec3::Z, GLTF_FORWARD_WEIGHT), |vrm| (vrm.forward(), VRM_FORWARD_WEIGHT));
        let mut basis = ModelBasis::find(
            &bones,
            &anatomy,
            overrides.up,
            overrides.forward,
            conventional_forward,
            convention_weight,
        );
        if !(basis.height.is_finite() && basis.natural_scale().is_finite() && bones.size.is_finite())
            || basis.height < 1e-9
        {
            return Err(RigError::File(
                "it has no size, or a boundless one; export it again with its scale applied".into(),
            ));
        }
        if let Some(offset) = vrm.as_ref().and_then(Vrm::eye_offset).filter(|_| anatomy.eyes.is_empty()) {
            let height =
                (tree.nodes[anatomy.head].rest_matrix.transform_point3(offset) - basis.origin).dot(basis.up);
            basis.eye_height = Some(height)
                .filter(|it| (0.05..1.5).contains(&(it / basis.height)))
                .unwrap_or(basis.eye_height);
        }
        // Sides are decided by position, because names sometimes have left and right swapped.
        let rightwards = |joint: usize| -tree.position(joint).dot(basis.left());
        anatomy.eyes.sort_by(|&a, &b| rightwards(a).total_cmp(&rightwards(b)));
        for limbs in [&mut anatomy.arms, &mut anatomy.legs] {
            limbs.sort_by(|a, b| rightwards(a.lower).total_cmp(&rightwards(b.lower)));
        }
        let mut face = vrm.as_ref().map(|vrm| vrm.face(tree)).unwrap_or_default();
        face.fill_from_names(tree);
        for (binds, written) in [(&mut face.blink, &overrides.blink), (&mut face.mouth, &overrides.mouth)] {
            if let Some(written) = written {
                *binds =
                    written.iter().map(|name| morphs(tree, name)).collect::<Result<Vec<_>, _>>()?.concat();
            }
        }
        let format = vrm.as_ref().map_or(data.format, Vrm::format_name);
        let look_at = vrm.as_ref().map(Vrm::look_at);
        Ok(Self {
            clips: data.clips.clone(),
            root_motion: Vec::new(),
            humanoid: Humanoid::find(&bones, &anatomy, &basis, vrm.as_ref()),
            twins: tree.order.iter().filter_map(|node| Some((*node, *bones.leaders.get(node)?))).collect(),
            soles: find_soles(data, &anatomy, &basis),
            anatomy,
            basis,
            face,
            look_at,
            gaits: GaitClips::default(),
            lids: Vec::new(),
            scale_override: overrides.scale,
            format,
            notes,
            model,
        })
    }

    /// Returns the metres for each of the file's units. `eye_height` is the agent's, in metres, if the scene sets
    /// it.
    pub(crate) fn scale(&self, eye_height: Option<f32>) -> f32 {
        let to_eye_height = eye_height.map(|metres| metres / self.basis.eye_height);
        self.scale_override.or(to_eye_height).unwrap_or_else(|| self.basis.natural_scale())
    }

    /// Returns the height of the eyes, in metres, when the scene sets no eye height.
    pub(crate) fn eye_height(&self) -> f32 {
        self.basis.eye_height * self.scale(None)
    }

    /// Returns a clip's index. An exact name wins over a name that differs only in case, and a clip file over the
    /// character's own file.
    pub(crate) fn clip(&self, name: &str) -> Option<usize> {
        let find = |is_same: fn(&str, &str) -> bool| {
            let position =
                |clips: &[Arc<AnimationClip>]| clips.iter().position(|clip| is_same(&clip.name, name));
            let (own, listed) = self.clips.split_at(self.model.0.clips.len());
            position(listed).map(|index| own.len() + index).or_else(|| position(own))
        };
        find(|a, b| a == b).or_else(|| find(str::eq_ignore_ascii_case))
    }

    /// Returns the collarbones that hang from the neck, as a Biped's do. They must stay with the chest as the neck turns.
    pub(super) fn collars_on_neck(&self) -> impl Iterator<Item = usize> {
        let (tree, neck) = (self.tree(), &self.anatomy.neck);
        let is_on_neck =
            move |&joint: &usize| tree.nodes[joint].parent.is_some_and(|parent| neck.contains(&parent));
        self.anatomy.arms.iter().filter_map(move |arm| tree.ancestry(arm.upper).take(2).find(is_on_neck))
    }

    pub(super) fn tree(&self) -> &Tree {
        &self.model.0.tree
    }
}

fn without_meshes(model: Model, hidden: &[Reference]) -> Result<Model, RigError> {
    if hidden.is_empty() {
        return Ok(model);
    }
    let name_of = |node: usize| model.0.tree.nodes[node].name.as_str();
    let mut data = ModelData::clone(&model.0);
    for written in hidden {
        let is_hidden =
            |node: usize| model.0.tree.ancestry(node).any(|above| name_of(above) == written.name.as_str());
        let nodes = || model.surfaces().chunk_by(|a, b| a.node == b.node).map(|surfaces| surfaces[0].node);
        if !nodes().any(is_hidden) {
            return Err(unknown_name("mesh", written, nodes().map(name_of)));
        }
        data.surfaces.retain(|surface| !is_hidden(surface.node));
    }
    Ok(data.into())
}

/// Returns the error message for a model in which no head is found.
fn no_head_message(bones: &Bones<'_>) -> String {
    match bones.joints.len() {
        0..=2 => "it has no head, and no skeleton to look for one in; export it with its armature".into(),
        _ => {
            let names = bones
                .joints
                .iter()
                .rev()
                .take(MAX_NAMES_SHOWN)
                .map(|&joint| bones.tree.nodes[joint].name.as_str());
            format!(
                "no joint is named or placed like a head; say which it is with `character: (path: .., head: ..)`. \
                 Its outermost joints are {}",
                names.collect::<Vec<_>>().join(", ")
            )
        }
    }
}

fn morphs(tree: &Tree, written: &Reference) -> Result<Vec<MorphBind>, RigError> {
    let binds: Vec<MorphBind> = face::named(tree, &written.name).collect();
    let all = tree.nodes.iter().flat_map(|node| &node.morphs).map(String::as_str);
    if binds.is_empty() { Err(unknown_name("morph", written, all)) } else { Ok(binds) }
}

fn overridden_joints(overrides: &Overrides, bones: &Bones<'_>) -> Result<KnownJoints, RigError> {
    let name_of = |joint: &usize| bones.tree.nodes[*joint].name.as_str();
    let joint = |written: &Reference| {
        let found = bones
            .heaviest(bones.joints.iter().filter(|joint| name_of(joint) == written.name.as_str()).copied());
        found.ok_or_else(|| unknown_name("joint", written, bones.joints.iter().map(name_of)))
    };
    let all = |written: &mut dyn Iterator<Item = &Reference>| {
        written
            .filter(|written| !written.name.is_empty())
            .map(joint)
            .collect::<Result<Vec<usize>, RigError>>()
    };
    let pair = |written: &[Option<Reference>; 2]| {
        written.iter().any(Option::is_some).then(|| all(&mut written.iter().flatten())).transpose()
    };
    Ok(KnownJoints {
        head: overrides.head.as_ref().map(joint).transpose()?,
        neck: overrides
            .neck
            .as_ref()
            .map(|neck| all(&mut [neck].into_iter()).map(|neck| neck.first().copied()))
            .transpose()?,
        spine: overrides.spine.as_ref().map(|spine| all(&mut spine.iter())).transpose()?,
        eyes: pair(&overrides.eyes)?,
        arms: pair(&overrides.arms)?,
        legs: pair(&overrides.legs)?,
        limbs: Vec::new(),
    })
}

/// Returns an error for an override whose joint exists, but is in the wrong place for its part.
fn check_overrides(overrides: &Overrides, anatomy: &Anatomy, bones: &Bones<'_>) -> Result<(), RigError> {
    let tree = bones.tree;
    let is_among = |written: &Reference, joints: &mut dyn Iterator<Item = usize>| {
        written.name.is_empty()
            || joints.filter(|&joint| tree.nodes[joint].name == written.name.as_str()).count() > 0
    };
    let error = |written: &Reference, cause: &str| {
        Err(RigError::Override(written.at.problem(format!("`{}` {cause}", written.name))))
    };
    let head = &tree.nodes[anatomy.head].name;
    for written in overrides.neck.iter().chain(overrides.spine.iter().flatten()) {
        if !is_among(written, &mut tree.ancestry(anatomy.head).skip(1)) {
            return error(written, &format!("does not carry the head, `{head}`"));
        }
    }
    for written in overrides.eyes.iter().flatten() {
        let mut in_head = anatomy.eyes.iter().copied().filter(|&eye| bones.hangs_from(eye, anatomy.head));
        if !is_among(written, &mut in_head) {
            return error(written, &format!("does not hang from the head, `{head}`"));
        }
    }
    for written in overrides.arms.iter().chain(&overrides.legs).flatten() {
        let mut uppers = anatomy.arms.iter().chain(&anatomy.legs).map(|limb| limb.upper);
        if !is_among(written, &mut uppers) {
            return error(written, "has no elbow or knee below it");
        }
    }
    for [left, right] in [&overrides.eyes, &overrides.arms, &overrides.legs] {
        if let Some(written) = right
            && left == right
            && !written.name.is_empty()
        {
            return error(written, "is named for both sides");
        }
    }
    Ok(())
}
