//! A file's animation clips, and the pose that the clips are blended into.

use glam::{Mat4, Quat, Vec3, Vec4};

use super::file::{GltfFile, damaged};
use super::json::JsonInteger;
use super::schema::{AnimationSamplerJson, ChannelJson};
use super::tree::{AnimatedProperty, Tree, Trs, normalize_or_identity};
use crate::base::Name;

impl AnimatedProperty {
    pub(crate) const ALL: [Self; 4] = [Self::Translation, Self::Rotation, Self::Scale, Self::Weights];

    /// Returns the property's `path` in glTF.
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Translation => "translation",
            Self::Rotation => "rotation",
            Self::Scale => "scale",
            Self::Weights => "weights",
        }
    }

    /// Returns how many numbers make one value, or `None` for morph weights, whose count depends on the mesh.
    pub(super) fn width(self) -> Option<usize> {
        match self {
            Self::Translation | Self::Scale => Some(3),
            Self::Rotation => Some(4),
            Self::Weights => None,
        }
    }
}

/// Every node's transform relative to its parent, and every node's morph weights.
#[derive(Clone)]
pub(crate) struct LocalPose {
    pub(crate) locals: Vec<Trs>,
    pub(crate) weights: Vec<Vec<f32>>,
}

impl LocalPose {
    pub(crate) fn at_rest(tree: &Tree) -> Self {
        let (locals, weights) = tree.nodes.iter().map(|node| (node.rest, node.weights.clone())).unzip();
        Self { locals, weights }
    }

    /// Returns a node's matrix in the file's space.
    pub(crate) fn matrix(&self, tree: &Tree, node: usize) -> Mat4 {
        tree.ancestry(node).fold(Mat4::IDENTITY, |below, above| self.locals[above].matrix() * below)
    }

    pub(crate) fn matrices(&self, tree: &Tree, root: Mat4) -> Vec<Mat4> {
        let mut matrices = vec![root; self.locals.len()];
        for &node in &tree.order {
            matrices[node] =
                tree.nodes[node].parent.map_or(root, |parent| matrices[parent]) * self.locals[node].matrix();
        }
        matrices
    }
}

#[derive(Clone, Copy, PartialEq)]
enum KeyInterpolation {
    Step,
    Linear,
    /// A cubic spline, in which each key has an in-tangent and an out-tangent.
    Cubic,
}

#[derive(Clone)]
pub(crate) struct Channel {
    pub(crate) node: usize,
    pub(crate) property: AnimatedProperty,
    interpolation: KeyInterpolation,
    /// The time of each key, in seconds. There is at least one key.
    pub(crate) times: Vec<f32>,
    values: Vec<f32>,
    width: usize,
}

pub(crate) struct AnimationClip {
    pub(crate) name: Name,
    pub(crate) seconds: f32,
    pub(crate) channels: Vec<Channel>,
}

impl AnimationClip {
    pub(crate) fn new(name: Name, channels: Vec<Channel>) -> Self {
        let seconds = channels.iter().flat_map(|channel| &channel.times).copied().fold(0.0, f32::max);
        Self { name, seconds, channels }
    }

    pub(super) fn read_all(file: &GltfFile, tree: &Tree) -> Result<Vec<Self>, String> {
        let clips = file.json.animations.iter().enumerate().map(|(index, animation)| {
            let channels = animation
                .channels
                .iter()
                .filter_map(|channel| Channel::read(file, tree, channel, &animation.samplers).transpose());
            let channels: Vec<Channel> = channels.collect::<Result<_, _>>()?;
            let name = Some(animation.name.as_str()).filter(|name| !name.trim().is_empty());
            Ok(Self::new(name.map_or_else(|| format!("clip_{index}").as_str().into(), Name::from), channels))
        });
        clips.collect()
    }

    /// Blends the nodes for which `is_in_mask` holds towards the clip's pose at `time` seconds, by a `fraction`
    /// from 0 to 1. A looping clip's root motion, from its first key to its last, is removed, because `navigation`
    /// moves the agent.
    pub(crate) fn blend(
        &self,
        pose: &mut LocalPose,
        time: f32,
        is_loop: bool,
        fraction: f32,
        is_in_mask: impl Fn(usize) -> bool,
    ) {
        for channel in self.channels.iter().filter(|channel| is_in_mask(channel.node)) {
            let value = channel.at(time);
            let local = &mut pose.locals[channel.node];
            match channel.property {
                AnimatedProperty::Translation => {
                    let [now, first, last] =
                        [time, 0.0, self.seconds].map(|time| Vec3::from_array(channel.array_at(time)));
                    let root_motion =
                        if is_loop { (last - first) * time / self.seconds.max(1e-6) } else { Vec3::ZERO };
                    local.translation = local.translation.lerp(now - root_motion, fraction);
                }
                AnimatedProperty::Rotation => {
                    local.rotation = local.rotation.slerp(channel.rotation_at(time), fraction)
                }
                AnimatedProperty::Scale => {
                    local.scale = local.scale.lerp(channel.array_at(time).into(), fraction)
                }
                AnimatedProperty::Weights => {
                    for (morph, weight) in pose.weights[channel.node].iter_mut().enumerate() {
                        *weight += (value(morph) - *weight) * fraction;
                    }
                }
            }
        }
    }
}

impl Channel {
    /// Returns a channel that is linear between its keys, or `None` if there are no keys or no values.
    pub(crate) fn linear(
        node: usize,
        property: AnimatedProperty,
        times: Vec<f32>,
        values: Vec<f32>,
    ) -> Option<Self> {
        let width = values.len().checked_div(times.len()).filter(|&width| width > 0)?;
        Some(Self { node, property, interpolation: KeyInterpolation::Linear, times, values, width })
    }

    /// Returns the same keys for another node.
    pub(crate) fn on_node(&self, node: usize) -> Self {
        Self { node, ..self.clone() }
    }

    /// Returns `None` for a channel that animates something other than a node.
    fn read(
        file: &GltfFile,
        tree: &Tree,
        channel: &ChannelJson,
        samplers: &[AnimationSamplerJson],
    ) -> Result<Option<Self>, String> {
        let node = channel.target.node.get().filter(|&node| node < tree.nodes.len());
        let property =
            AnimatedProperty::ALL.into_iter().find(|property| channel.target.path == property.name());
        let Some((node, property)) = node.zip(property) else { return Ok(None) };
        // A missing sampler has no accessors, so reading its keys reports the damage.
        let missing = AnimationSamplerJson::default();
        let sampler = channel.sampler.item_of(samplers).unwrap_or(&missing);
        let read = |accessor: JsonInteger| -> Result<Vec<f32>, String> {
            Ok(file.numbers(accessor)?.0.into_iter().map(|number| number as f32).collect())
        };
        let times = read(sampler.input)?;
        let values = read(sampler.output)?;
        let (interpolation, values_per_key) = match sampler.interpolation.as_str() {
            "STEP" => (KeyInterpolation::Step, 1),
            "CUBICSPLINE" => (KeyInterpolation::Cubic, 3),
            _ => (KeyInterpolation::Linear, 1),
        };
        let width = property.width().unwrap_or(tree.nodes[node].morphs.len());
        if width > 0 && values.len() != times.len() * width * values_per_key {
            return Err(damaged("a clip's keys and values differ in number"));
        }
        Ok((width > 0 && !times.is_empty()).then_some(Self {
            node,
            property,
            interpolation,
            times,
            values,
            width,
        }))
    }

    /// Returns the indices of the keys before and after `time`, and the fraction of the way between them.
    fn keys_at(&self, time: f32) -> (usize, usize, f32) {
        let after = self.times.partition_point(|&key| key <= time);
        let before = after.saturating_sub(1);
        let after = after.min(self.times.len() - 1);
        let span = self.times[after] - self.times[before];
        let is_smooth = span > 0.0 && self.interpolation != KeyInterpolation::Step;
        (before, after, if is_smooth { (time - self.times[before]) / span } else { 0.0 })
    }

    /// Returns a function from the index of a component to its value at `time`.
    pub(crate) fn at(&self, time: f32) -> impl Fn(usize) -> f32 {
        let (before, after, t) = self.keys_at(time);
        move |part| {
            let value = |slot: usize| self.values[slot * self.width + part];
            if self.interpolation != KeyInterpolation::Cubic {
                return value(before) + (value(after) - value(before)) * t;
            }
            let from = value(3 * before + 1);
            let to = value(3 * after + 1);
            let span = self.times[after] - self.times[before];
            let tangents = (1.0 - t) * value(3 * before + 2) - t * value(3 * after);
            from + (to - from) * t * t * (3.0 - 2.0 * t) + span * t * (1.0 - t) * tangents
        }
    }

    pub(crate) fn array_at<const N: usize>(&self, time: f32) -> [f32; N] {
        std::array::from_fn(self.at(time))
    }

    fn rotation_at(&self, time: f32) -> Quat {
        if self.interpolation == KeyInterpolation::Cubic {
            return normalize_or_identity(Quat::from_array(self.array_at(time)));
        }
        let (before, after, fraction) = self.keys_at(time);
        let key =
            |key: usize| normalize_or_identity(Quat::from_vec4(Vec4::from_slice(&self.values[4 * key..])));
        key(before).slerp(key(after), fraction)
    }
}
