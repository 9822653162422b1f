//! A model with its parts found.

use glam::Vec3;

use super::anatomy::{Anatomy, Known};
use super::bones::Bones;
use super::character_desc::Overrides;
use super::face::{self, Bind, Face};
use super::frame::Frame;
use super::gaits::Gaits;
use super::vrm::{LookAt, Vrm};
use crate::base::Reference;
use crate::config::{Diagnostic, suggest};
use crate::gltf::{Model, Tree};

/// How much a format's word on the way that a model faces counts against what its shape says.
const GLTF_CONVENTION: f32 = 0.5;
const VRM_CONVENTION: f32 = 0.8;
const MAX_NAMES_SHOWN: usize = 100;

pub(crate) struct Character {
    pub(crate) model: Model,
    pub(super) anatomy: Anatomy,
    pub(super) frame: Frame,
    pub(super) face: Face,
    pub(super) look_at: Option<LookAt>,
    pub(super) gaits: Gaits,
    /// Joints that turn down over the eyes. Only the built-in character has them.
    pub(super) lids: Vec<usize>,
    pub(super) written_scale: Option<f32>,
    pub(super) format: &'static str,
    pub(super) notes: Vec<String>,
}

pub(crate) enum Unfit {
    /// The cause, and what to do.
    File(String),
    Override(Diagnostic),
}

impl Character {
    pub(crate) fn new(model: Model, overrides: &Overrides) -> Result<Self, Unfit> {
        let (contents, mut notes) = (&*model.0, Vec::new());
        let (bones, vrm, tree) = (Bones::of(contents), Vrm::of(contents), &contents.tree);
        let mut known = told_by(overrides, &bones)?;
        vrm.iter().for_each(|vrm| vrm.tell(&bones, &mut known, &mut notes));
        let mut anatomy = Anatomy::find(&bones, known).ok_or_else(|| Unfit::File(headless(&bones)))?;
        check(overrides, &anatomy, tree)?;

        let convention =
            vrm.as_ref().map_or((Vec3::Z, GLTF_CONVENTION), |vrm| (vrm.forward(), VRM_CONVENTION));
        let mut frame = Frame::find(&bones, &anatomy, overrides.up, overrides.forward, convention);
        if !(frame.height.is_finite() && frame.natural_scale().is_finite() && bones.size.is_finite())
            || frame.height < 1e-9
        {
            return Err(Unfit::File(
                "it has no size, or a boundless one; export it again with its scale applied".into(),
            ));
        }
        // Names may have the sides the wrong way round. The shape cannot.
        let rightwards = |joint: usize| -tree.position(joint).dot(frame.left());
        anatomy.eyes.sort_by(|&a, &b| rightwards(a).total_cmp(&rightwards(b)));
        for limbs in [&mut anatomy.arms, &mut anatomy.legs] {
            limbs.sort_by(|a, b| rightwards(a.lower).total_cmp(&rightwards(b.lower)));
        }
        let mut face = vrm.as_ref().map(Vrm::face).unwrap_or_default();
        face.complete(tree);
        for (binds, written) in [(&mut face.blink, &overrides.blink), (&mut face.mouth, &overrides.mouth)] {
            if let Some(written) = written {
                *binds =
                    written.iter().map(|name| morphs(tree, name)).collect::<Result<Vec<_>, _>>()?.concat();
            }
        }
        let format = vrm.as_ref().map_or("glTF 2.0", |vrm| if vrm.is_old { "VRM 0.x" } else { "VRM 1.0" });
        let (look_at, gaits) =
            (vrm.as_ref().map(Vrm::look_at), Gaits::find(contents, &anatomy, &frame, &overrides.clips)?);
        frame.origin += gaits.idle_offset(contents, &anatomy, &frame);
        Ok(Self {
            anatomy,
            frame,
            face,
            look_at,
            gaits,
            lids: Vec::new(),
            written_scale: overrides.scale,
            format,
            notes,
            model,
        })
    }

    /// Metres for each of the file's units. `eye_height` is the agent's, if the scene gives one.
    pub(crate) fn scale(&self, eye_height: Option<f32>) -> f32 {
        let to_eye_height = eye_height.map(|metres| metres / self.frame.eye_height);
        self.written_scale.or(to_eye_height).unwrap_or_else(|| self.frame.natural_scale())
    }

    /// Metres, at the size that it has by itself.
    pub(crate) fn eye_height(&self) -> f32 {
        self.frame.eye_height * self.scale(None)
    }

    /// Among the file's own. Exact names go first, and then any that differ only in case.
    pub(crate) fn clip(&self, name: &str) -> Option<usize> {
        let names = || self.model.0.clips.iter().map(|clip| clip.name.as_str());
        names().position(|own| own == name).or_else(|| names().position(|own| own.eq_ignore_ascii_case(name)))
    }

    pub(super) fn tree(&self) -> &Tree {
        &self.model.0.tree
    }
}

pub(super) fn unknown<'a>(
    what: &str,
    written: &Reference,
    known: impl IntoIterator<Item = &'a str>,
) -> Unfit {
    let known: Vec<&str> = known.into_iter().collect();
    let help = suggest(&written.name, known.iter().copied()).unwrap_or_else(|| match known.len() {
        0 => "it has none".into(),
        _ => format!("it has: {}", known[..known.len().min(MAX_NAMES_SHOWN)].join(", ")),
    });
    Unfit::Override(
        written.at.problem(format!("the character has no {what} named `{}`", written.name)).with_help(help),
    )
}

fn headless(bones: &Bones<'_>) -> String {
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

fn morphs(tree: &Tree, written: &Reference) -> Result<Vec<Bind>, Unfit> {
    let binds: Vec<Bind> = face::named(tree, &written.name).collect();
    let all = tree.nodes.iter().flat_map(|node| &node.morphs).map(String::as_str);
    if binds.is_empty() { Err(unknown("morph", written, all)) } else { Ok(binds) }
}

fn told_by(overrides: &Overrides, bones: &Bones<'_>) -> Result<Known, Unfit> {
    let name_of = |joint: &usize| bones.tree.nodes[*joint].name.as_str();
    let joint = |written: &Reference| {
        let found = bones
            .heaviest(bones.joints.iter().filter(|joint| name_of(joint) == written.name.as_str()).copied());
        found.ok_or_else(|| unknown("joint", written, bones.joints.iter().map(name_of)))
    };
    let all = |written: &mut dyn Iterator<Item = &Reference>| {
        written.filter(|written| !written.name.is_empty()).map(joint).collect::<Result<Vec<usize>, Unfit>>()
    };
    let pair = |written: &[Option<Reference>; 2]| {
        written.iter().any(Option::is_some).then(|| all(&mut written.iter().flatten())).transpose()
    };
    Ok(Known {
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
    })
}

/// Refuses joints that exist, but could not do their job.
fn check(overrides: &Overrides, anatomy: &Anatomy, tree: &Tree) -> Result<(), Unfit> {
    let is_among = |written: &Reference, joints: &mut dyn Iterator<Item = usize>| {
        written.name.is_empty()
            || joints.filter(|&joint| tree.nodes[joint].name == written.name.as_str()).count() > 0
    };
    let head = &tree.nodes[anatomy.head].name;
    let mut below = overrides.neck.iter().chain(overrides.spine.iter().flatten());
    let in_head = || {
        anatomy.eyes.iter().copied().filter(|&eye| eye != anatomy.head && tree.is_under(eye, anatomy.head))
    };
    let mut limbs = overrides.arms.iter().chain(&overrides.legs).flatten();
    let uppers = || anatomy.arms.iter().chain(&anatomy.legs).map(|limb| limb.upper);
    let misplaced = None
        .or(below
            .find(|it| !is_among(it, &mut tree.ancestry(anatomy.head).skip(1)))
            .map(|it| (it, format!("does not carry the head, `{head}`"))))
        .or(overrides
            .eyes
            .iter()
            .flatten()
            .find(|it| !is_among(it, &mut in_head()))
            .map(|it| (it, format!("does not hang from the head, `{head}`"))))
        .or(limbs
            .find(|it| !is_among(it, &mut uppers()))
            .map(|it| (it, "has no elbow or knee below it".to_owned())));
    let pairs = [&overrides.eyes, &overrides.arms, &overrides.legs].into_iter();
    let mut twice = pairs.filter(|[left, right]| left == right).filter_map(|[_, right]| right.as_ref());
    let misplaced = misplaced
        .or(twice.find(|it| !it.name.is_empty()).map(|it| (it, "is named for both sides".to_owned())));
    misplaced.map_or(Ok(()), |(written, cause)| {
        Err(Unfit::Override(written.at.problem(format!("`{}` {cause}", written.name))))
    })
}
