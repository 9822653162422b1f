//! A file's animations, and the pose that they are blended into.

use glam::{Mat4, Quat, Vec3, Vec4};
use serde_json::Value;

use super::document::{Document, damaged, list, text, whole};
use super::tree::{Tree, Trs, unit};
use super::write::Property;
use crate::base::Name;

/// Every node's place and morph weights.
#[derive(Clone)]
pub(crate) struct Posing {
    pub(crate) locals: Vec<Trs>,
    pub(crate) weights: Vec<Vec<f32>>,
}

impl Posing {
    pub(crate) fn at_rest(tree: &Tree) -> Self {
        let (locals, weights) = tree.nodes.iter().map(|node| (node.rest, node.weights.clone())).unzip();
        Self { locals, weights }
    }

    /// From the file's origin.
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
enum Interpolation {
    Step,
    Linear,
    /// Each key has a tangent before and after it.
    Cubic,
}

struct Channel {
    node: usize,
    property: Property,
    interpolation: Interpolation,
    /// At least one.
    times: Vec<f32>,
    values: Vec<f32>,
    width: usize,
}

pub(crate) struct Clip {
    pub(crate) name: Name,
    pub(crate) seconds: f32,
    channels: Vec<Channel>,
}

impl Clip {
    pub(super) fn read_all(document: &Document, tree: &Tree) -> Result<Vec<Self>, String> {
        let clips = list(&document.json["animations"]).iter().enumerate().map(|(index, written)| {
            let channels = list(&written["channels"]).iter();
            let channels = channels.filter_map(|channel| {
                Channel::read(document, tree, channel, &written["samplers"]).transpose()
            });
            let channels: Vec<Channel> = channels.collect::<Result<_, _>>()?;
            let name = Some(text(&written["name"])).filter(|name| !name.trim().is_empty());
            Ok(Self {
                name: name.map_or_else(|| format!("clip_{index}").as_str().into(), Name::from),
                seconds: channels.iter().flat_map(|channel| &channel.times).copied().fold(0.0, f32::max),
                channels,
            })
        });
        clips.collect()
    }

    /// Moves the `wanted` nodes a `share` of the way to how the clip has them at `time`. What a looping
    /// clip travels from its first key to its last is taken out, since it is the agent that walks.
    pub(crate) fn blend(
        &self,
        pose: &mut Posing,
        time: f32,
        is_loop: bool,
        share: f32,
        wanted: impl Fn(usize) -> bool,
    ) {
        for channel in self.channels.iter().filter(|channel| wanted(channel.node)) {
            let (value, local) = (channel.at(time), &mut pose.locals[channel.node]);
            match channel.property {
                Property::Translation => {
                    let [now, first, last] =
                        [time, 0.0, self.seconds].map(|time| Vec3::from_array(channel.array_at(time)));
                    let travelled =
                        if is_loop { (last - first) * time / self.seconds.max(1e-6) } else { Vec3::ZERO };
                    local.translation = local.translation.lerp(now - travelled, share);
                }
                Property::Rotation => local.rotation = local.rotation.slerp(channel.rotation_at(time), share),
                Property::Scale => local.scale = local.scale.lerp(channel.array_at(time).into(), share),
                Property::Weights => {
                    let weights = pose.weights[channel.node].iter_mut().enumerate();
                    weights.for_each(|(part, weight)| *weight += (value(part) - *weight) * share);
                }
            }
        }
    }
}

impl Channel {
    /// `None` for one that animates something other than a node.
    fn read(
        document: &Document,
        tree: &Tree,
        channel: &Value,
        samplers: &Value,
    ) -> Result<Option<Self>, String> {
        let node = whole(&channel["target"]["node"]).filter(|&node| node < tree.nodes.len());
        let property =
            Property::ALL.into_iter().find(|property| channel["target"]["path"] == property.name());
        let Some((node, property)) = node.zip(property) else { return Ok(None) };
        let sampler = whole(&channel["sampler"]).map_or(&Value::Null, |index| &samplers[index]);
        let read = |part: &str| {
            Ok::<Vec<f32>, String>(
                document.numbers(&sampler[part])?.0.into_iter().map(|it| it as f32).collect(),
            )
        };
        let (times, values) = (read("input")?, read("output")?);
        let (interpolation, values_per_key) = match text(&sampler["interpolation"]) {
            "STEP" => (Interpolation::Step, 1),
            "CUBICSPLINE" => (Interpolation::Cubic, 3),
            _ => (Interpolation::Linear, 1),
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

    /// The keys before and after `time`, and the share of the way between them.
    fn keys_at(&self, time: f32) -> (usize, usize, f32) {
        let after = self.times.partition_point(|&key| key <= time);
        let (before, after) = (after.saturating_sub(1), after.min(self.times.len() - 1));
        let span = self.times[after] - self.times[before];
        let is_smooth = span > 0.0 && self.interpolation != Interpolation::Step;
        (before, after, if is_smooth { (time - self.times[before]) / span } else { 0.0 })
    }

    fn at(&self, time: f32) -> impl Fn(usize) -> f32 {
        let (before, after, t) = self.keys_at(time);
        move |part| {
            let value = |slot: usize| self.values[slot * self.width + part];
            if self.interpolation != Interpolation::Cubic {
                return value(before) + (value(after) - value(before)) * t;
            }
            let (from, to, span) =
                (value(3 * before + 1), value(3 * after + 1), self.times[after] - self.times[before]);
            let tangents = (1.0 - t) * value(3 * before + 2) - t * value(3 * after);
            from + (to - from) * t * t * (3.0 - 2.0 * t) + span * t * (1.0 - t) * tangents
        }
    }

    fn array_at<const N: usize>(&self, time: f32) -> [f32; N] {
        std::array::from_fn(self.at(time))
    }

    fn rotation_at(&self, time: f32) -> Quat {
        if self.interpolation == Interpolation::Cubic {
            return unit(Quat::from_array(self.array_at(time)));
        }
        let (before, after, share) = self.keys_at(time);
        let key = |key: usize| unit(Quat::from_vec4(Vec4::from_slice(&self.values[4 * key..])));
        key(before).slerp(key(after), share)
    }
}
