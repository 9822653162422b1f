//! Finds the parts of a skeleton that a game hands in as bare arrays.

use glam::{Quat, Vec3};

use super::anatomy::KnownJoints;
use super::basis::Build;
use super::body_frame::RestMeasures;
use super::character::{Character, MAX_NODES};
use super::character_desc::Overrides;
use super::face::MorphBind;
use super::skeleton::{BodyPart, MorphRole, Skeleton, SkeletonError, check_hierarchy};
use crate::base::Convention;
use crate::config::composed;
use crate::gltf::{ModelData, SceneNode, Tree, Trs};

/// The height of a person's eyes, as a multiple of the height of the head's joint.
const EYES_OVER_HEAD: f32 = 1.055;

/// One bone of a game's skeleton in its rest pose, relative to its parent, in the game's own [`Convention`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Bone<'a> {
    /// The bone's name, as the artist gave it.
    pub name: &'a str,
    /// The index of the bone's parent. Bones may come in any order.
    pub parent: Option<usize>,
    /// The bone's position.
    pub position: Vec3,
    /// The bone's rotation.
    pub rotation: Quat,
    /// The bone's scale, which must be positive in a bone that gaze turns, and in each bone above one.
    pub scale: Vec3,
    /// What the bone is for, where the game knows that. A part that no bone is given for is found.
    pub part: Option<BodyPart>,
}

impl<'a> Bone<'a> {
    /// Creates a bone with a scale of 1, whose part is left to be found.
    pub fn new(name: &'a str, parent: Option<usize>, position: Vec3, rotation: Quat) -> Self {
        Self { name, parent, position, rotation, scale: Vec3::ONE, part: None }
    }
}

impl Skeleton {
    /// Creates a skeleton from a game's bones and the names of its morphs. The head, the neck, the spine, the eyes and the
    /// morphs that blink are found as they are in a character's file, and so is the way that the skeleton faces.
    ///
    /// ```
    /// # use lookalive_engine::{Bone, Convention, Gaze, Skeleton, glam::{Quat, Vec3}};
    /// let bone = |name, parent, y| Bone::new(name, parent, Vec3::Y * y, Quat::IDENTITY);
    /// let bones = [bone("Hips", None, 1.0), bone("Neck", Some(0), 0.5), bone("Head", Some(1), 0.1)];
    /// let skeleton = Skeleton::find(&bones, &["smile", "blink"], Convention::unity())?;
    ///
    /// let aimed = skeleton.aimed(&Gaze::default(), |_| Quat::IDENTITY)?; // asks for a few of the animated rotations
    /// assert!(aimed.bones().iter().map(|&(bone, _)| bone).eq([1, 2]));
    /// assert_eq!(aimed.morphs(), [(1, 0.0)]);
    /// # Ok::<(), lookalive_engine::SkeletonError>(())
    /// ```
    pub fn find(bones: &[Bone<'_>], morphs: &[&str], convention: Convention) -> Result<Self, SkeletonError> {
        let model = ModelData { tree: tree_of(bones, morphs, convention)?, ..ModelData::default() };
        let given = |part| (0..bones.len()).filter(move |&bone| bones[bone].part == Some(part));
        let all = |bones: Vec<usize>| Some(bones).filter(|bones| !bones.is_empty());
        let known = KnownJoints {
            head: given(BodyPart::Head).next(),
            neck: given(BodyPart::Neck).min_by_key(|&bone| model.tree.ancestry(bone).count()).map(Some),
            spine: all(given(BodyPart::Spine).collect()),
            eyes: all(given(BodyPart::LeftEye).chain(given(BodyPart::RightEye)).collect()),
            ..KnownJoints::default()
        };
        let character =
            Character::identify(model.into(), &Overrides::default(), Some(known)).map_err(|_| {
                SkeletonError::new(
                    "no head was found among the bones; give each bone its rest position, and say which bone is the head",
                )
            })?;

        let Character { anatomy, basis, face, .. } = &character;
        let mut parts = vec![None; bones.len()];
        let spine = anatomy.spine.iter().filter(|_| basis.build == Build::Upright);
        let eyes = anatomy.eyes.iter().copied().zip([BodyPart::LeftEye, BodyPart::RightEye]);
        let trunk = spine
            .map(|&bone| (bone, BodyPart::Spine))
            .chain(anatomy.neck.iter().map(|&it| (it, BodyPart::Neck)));
        for (bone, part) in trunk.chain(eyes).chain([(anatomy.head, BodyPart::Head)]) {
            parts[bone] = Some(part);
        }
        let mut roles = vec![(MorphRole::Blink, &face.blink), (MorphRole::Mouth, &face.mouth)];
        if anatomy.eyes.is_empty() {
            roles.extend(face.look.iter().enumerate().map(|(way, binds)| (MorphRole::Look(way), binds)));
        }
        let with_role = |(role, binds): (MorphRole, &Vec<MorphBind>)| {
            binds.iter().map(|bind| (bind.node - bones.len(), bind.morph, role)).collect::<Vec<_>>()
        };
        let meshes = meshes_of(morphs);
        let morphs = roles
            .into_iter()
            .flat_map(with_role)
            .map(|(mesh, morph, role)| (meshes[mesh].start + morph, role));
        let collars: Vec<usize> = character.collars_on_neck().collect();
        let rest = bones.iter().zip(parts).map(|(bone, part)| (bone.parent, bone.rotation, part));
        let skeleton = Self::with_axes(rest, &collars, convention, basis.fit(1.0).rotation)?;
        if let Some(Bone { name, scale, .. }) =
            skeleton.read_bones().iter().map(|&it| bones[it]).find(|it| it.scale.min_element() <= 0.0)
        {
            return Err(SkeletonError::new(format!(
                "`{name}` carries the head or an eye, and has the mirrored or flat scale {scale}"
            )));
        }
        let head_height = (character.tree().position(anatomy.head) - basis.origin).dot(basis.up);
        let lowest = if anatomy.eyes.is_empty() { head_height * EYES_OVER_HEAD } else { 0.0 };
        let measures =
            RestMeasures { feet: basis.origin, head_height, eye_height: basis.eye_height.max(lowest) };
        Ok(skeleton.with_face(morphs.collect(), measures))
    }
}

/// Splits a list of morphs into meshes. A name that comes again begins the morphs of another mesh.
fn meshes_of(morphs: &[&str]) -> Vec<std::ops::Range<usize>> {
    let mut meshes: Vec<std::ops::Range<usize>> = Vec::new();
    for (index, name) in morphs.iter().enumerate() {
        match meshes.last_mut().filter(|mesh| !morphs[mesh.start..mesh.end].contains(name)) {
            Some(mesh) => mesh.end += 1,
            None => meshes.push(index..index + 1),
        }
    }
    meshes
}

/// Returns a node for each bone, in the engine's handedness, and after those a node for each mesh that has morphs.
fn tree_of(bones: &[Bone<'_>], morphs: &[&str], convention: Convention) -> Result<Tree, SkeletonError> {
    if bones.len().max(morphs.len()) > MAX_NODES {
        return Err(SkeletonError::new(format!(
            "a skeleton may have at most {MAX_NODES} bones, and as many morphs"
        )));
    }
    check_hierarchy(&bones.iter().map(|bone| (bone.parent, bone.rotation)).collect::<Vec<_>>())?;
    let mut nodes = Vec::new();
    for &Bone { name, parent, position, rotation, scale, .. } in bones {
        if !(position.is_finite() && scale.is_finite()) {
            return Err(SkeletonError::new(format!(
                "`{name}` has the position {position} and the scale {scale}"
            )));
        }
        let rest = Trs {
            translation: convention.point_to_engine(position),
            rotation: convention.bone_to_engine(rotation).normalize(),
            scale: convention.scale_to_engine(scale),
        };
        nodes.push(SceneNode::new(&composed(name), parent, rest));
    }
    // A mesh lies where the first root does, and so does not add to the skeleton's size.
    let root = bones.iter().position(|bone| bone.parent.is_none());
    for mesh in meshes_of(morphs) {
        let morphs = morphs[mesh].iter().map(|name| composed(name).into()).collect();
        nodes.push(SceneNode { morphs, ..SceneNode::new("", root, Trs::IDENTITY) });
    }
    Ok(Tree::new(nodes, |_| true))
}
