//! Gives a character the clips of another file, whose skeleton may differ.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Quat, Vec3};

use super::character::Character;
use super::character_desc::Overrides;
use super::error::RigError;
use super::face::MorphBind;
use super::humanoid::HumanBone;
use super::pose_editor::PoseEditor;
use super::vrm::Vrm;
use crate::base::Reference;
use crate::gltf::{AnimatedProperty, AnimationClip, Channel, LocalPose, Model, Tree};

/// The keys a second of a clip that is sampled.
const SAMPLE_RATE: f32 = 30.0;
/// The most seconds that one file's clips may last together.
const MAX_SECONDS: f32 = 1200.0;
/// The least cosine of the angle between a bone's offsets in two copies of one skeleton.
const ALIKE: f32 = 0.9;

/// A file that a character's `clips` lists.
pub(crate) struct ClipFile<'a> {
    pub(crate) path: &'a Reference,
    pub(crate) model: &'a Model,
}

impl ClipFile<'_> {
    /// Returns the file's clips as they move `target`. A file's only clip is named after the file, since exporters give
    /// every such clip the same name.
    pub(super) fn clips_for(&self, target: &Character) -> Result<Vec<AnimationClip>, RigError> {
        let Reference { name: path, at } = self.path;
        let unusable = |cause: &str| {
            RigError::Override(at.problem(format!("the clip file {path} cannot be used: {cause}")))
        };
        let clips = &self.model.0.clips;
        if clips.is_empty() {
            return Err(unusable("it has no animation; export it again with its animation"));
        } else if clips.iter().map(|clip| clip.seconds.max(1.0)).sum::<f32>() > MAX_SECONDS {
            return Err(unusable(&format!("its clips last for more than {MAX_SECONDS} s; export fewer")));
        }
        let source = Character::new(self.model.clone(), &Overrides::default(), &[]).map_err(|_| {
            unusable("no skeleton with a head is found in it; export it with its whole skeleton")
        })?;
        let retargeter = Retargeter::new(&source, target);
        let file_name = path.rsplit('/').next().unwrap_or(path);
        let stem = file_name.rsplit_once('.').map_or(file_name, |(stem, _)| stem);
        let retargeted = clips.iter().map(|clip| {
            let steps = (clip.seconds * SAMPLE_RATE).ceil().max(1.0) as u32;
            let times: Vec<f32> = (0..=steps).map(|step| clip.seconds * step as f32 / steps as f32).collect();
            let mut channels = retargeter.copied(clip).unwrap_or_else(|| retargeter.sampled(clip, &times));
            channels.extend(retargeter.morph_channels(clip, &times));
            AnimationClip::new(if clips.len() == 1 { stem.into() } else { clip.name.clone() }, channels)
        });
        Ok(retargeted.collect())
    }
}

struct Retargeter<'a> {
    source: &'a Character,
    target: &'a Character,
    /// The target's node of the same name, for each of the source's nodes that has one.
    namesakes: BTreeMap<usize, usize>,
    source_vrm: Option<Vrm>,
}

impl<'a> Retargeter<'a> {
    fn new(source: &'a Character, target: &'a Character) -> Self {
        let bare_names = |tree: &'a Tree| {
            tree.order
                .iter()
                .filter_map(|&node| Some((tree.nodes[node].name.rsplit([':', '|']).next()?, node)))
        };
        let followers: BTreeSet<usize> = target.twins.iter().map(|twin| twin.0).collect();
        let by_name: BTreeMap<&str, usize> =
            bare_names(target.tree()).filter(|(_, node)| !followers.contains(node)).collect();
        let namesakes =
            bare_names(source.tree()).filter_map(|(name, node)| Some((node, *by_name.get(name)?))).collect();
        Self { source, target, namesakes, source_vrm: Vrm::of(&source.model.0) }
    }

    /// Copies a clip joint by joint, which keeps the face and any other extra joints. Returns `None` unless the two
    /// skeletons have the same names and the same joint axes.
    fn copied(&self, clip: &AnimationClip) -> Option<Vec<Channel>> {
        let (from, to) = (self.source.tree(), self.target.tree());
        let hips = self.source.anatomy.hips;
        let offsets = |node: usize| {
            Some([from.nodes[node].rest.translation, to.nodes[*self.namesakes.get(&node)?].rest.translation])
        };
        let limbs = self
            .source
            .humanoid
            .0
            .iter()
            .filter(|(bone, _)| !matches!(bone, HumanBone::Hips | HumanBone::Finger { .. }));
        let offsets: Vec<[Vec3; 2]> = limbs.map(|(_, joint)| offsets(joint.node)).collect::<Option<_>>()?;
        let [own_size, other_size] =
            [0, 1].map(|side| offsets.iter().map(|pair| pair[side].length()).sum::<f32>());
        let is_alike = |[own, other]: &[Vec3; 2]| {
            own.length() < 0.01 * own_size || own.dot(*other) > ALIKE * own.length() * other.length()
        };
        let animated: BTreeSet<usize> = clip.channels.iter().map(|channel| channel.node).collect();
        let top = from.ancestry(hips).filter(|node| animated.contains(node)).last().unwrap_or(hips);
        let above = |tree: &Tree, node: usize| {
            tree.nodes[node]
                .parent
                .map_or(Quat::IDENTITY, |it| tree.nodes[it].rest_matrix.to_scale_rotation_translation().1)
        };
        let stands_alike = above(from, top).dot(above(to, *self.namesakes.get(&top)?)).abs() > 0.999;
        let ratio = Some(other_size / own_size)
            .filter(|it| it.is_finite() && stands_alike && offsets.iter().all(is_alike))?;

        let mut channels = Vec::new();
        for channel in &clip.channels {
            let Some(&node) = self.namesakes.get(&channel.node) else { continue };
            channels.extend(match channel.property {
                AnimatedProperty::Weights => None,
                AnimatedProperty::Translation => {
                    // The hips go where the clip puts them. Any other joint keeps the target's proportions.
                    let own_rest =
                        to.nodes[node].rest.translation - from.nodes[channel.node].rest.translation * ratio;
                    let base = if from.is_under(hips, channel.node) { Vec3::ZERO } else { own_rest };
                    let values = channel
                        .times
                        .iter()
                        .flat_map(|&time| (base + Vec3::from(channel.array_at(time)) * ratio).to_array());
                    Channel::linear(node, channel.property, channel.times.clone(), values.collect())
                }
                _ => Some(channel.on_node(node)),
            });
        }
        // A joint that never moves in the clip is stored as the source's rest pose.
        let still =
            self.namesakes.iter().filter(|(own, _)| !animated.contains(own) && from.is_under(**own, top));
        channels.extend(still.filter_map(|(&own, &node)| {
            Channel::linear(
                node,
                AnimatedProperty::Rotation,
                vec![0.0],
                from.nodes[own].rest.rotation.to_array().into(),
            )
        }));
        Some(channels)
    }

    /// Gives each humanoid bone the direction that it has in the source at each of the `times`.
    fn sampled(&self, clip: &AnimationClip, times: &[f32]) -> Vec<Channel> {
        let Self { source, target, .. } = *self;
        let rotated = target.humanoid.0.values().map(|joint| (joint.node, AnimatedProperty::Rotation));
        let moved = rotated.chain([(target.anatomy.hips, AnimatedProperty::Translation)]);
        let mut curves: Vec<_> = moved.map(|(node, property)| (node, property, Vec::new())).collect();
        let at_rest = |character: &'a Character| {
            PoseEditor::new(character, LocalPose::at_rest(character.tree()), character.basis.fit(1.0))
        };
        for &time in times {
            let (mut from, mut to) = (at_rest(source), at_rest(target));
            clip.blend(&mut from.pose, time, false, 1.0, |_| true);
            to.set_human_pose(&from.human_pose());
            for (node, property, values) in &mut curves {
                values.extend(to.pose.locals[*node].numbers(*property, &[]));
            }
        }
        curves
            .into_iter()
            .filter_map(|(node, property, values)| Channel::linear(node, property, times.into(), values))
            .collect()
    }

    /// Drives the target's morphs by the source's morphs of the same names, and by a VRM animation's expressions.
    fn morph_channels(&self, clip: &AnimationClip, times: &[f32]) -> Vec<Channel> {
        let expressions = self.source_vrm.as_ref().map(Vrm::expression_nodes).unwrap_or_default();
        let mut drivers = BTreeMap::<usize, BTreeMap<usize, (&Channel, usize, f32)>>::new();
        for channel in &clip.channels {
            let names: Vec<&str> = match channel.property {
                AnimatedProperty::Weights => {
                    self.source.tree().nodes[channel.node].morphs.iter().map(String::as_str).collect()
                }
                AnimatedProperty::Translation => {
                    expressions.iter().filter(|it| it.1 == channel.node).map(|it| it.0).take(1).collect()
                }
                _ => continue,
            };
            let face = &self.target.face;
            for (part, name) in names.into_iter().enumerate() {
                let binds = match name {
                    "blink" => &face.blink,
                    "aa" => &face.mouth,
                    _ => face.expression(name).unwrap_or_default(),
                };
                for &MorphBind { node, morph, weight, .. } in binds {
                    drivers.entry(node).or_default().insert(morph, (channel, part, weight));
                }
            }
        }
        let channels = drivers.iter().filter_map(|(&node, drivers)| {
            let at = |&time: &f32| {
                let rest = self.target.tree().nodes[node].weights.iter().enumerate();
                rest.map(move |(morph, &rest)| {
                    drivers
                        .get(&morph)
                        .map_or(rest, |&(channel, part, weight)| weight * channel.at(time)(part))
                })
            };
            Channel::linear(
                node,
                AnimatedProperty::Weights,
                times.into(),
                times.iter().flat_map(at).collect(),
            )
        });
        channels.collect()
    }
}
