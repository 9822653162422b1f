//! Collects an agent's poses as an animation.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::{Quat, Vec3};

use super::character::Character;
use super::figure::{FaceState, Figure};
use crate::base::Color;
use crate::gltf::{AnimatedProperty, Curve, GlbWriter, Grouping, LocalPose, Model, Performance, Trs};

/// A series of an agent's poses, to be written as a glTF or VRM animation.
pub struct Recording {
    model: Model,
    pub(super) character: Option<Arc<Character>>,
    /// The time of each pose, in seconds, rising from 0.
    pub(super) times: Vec<f32>,
    /// The curves of each node, in the order of [`AnimatedProperty::ALL`]. `None` has the transform from the file's space
    /// to the world's.
    curves: BTreeMap<Option<usize>, [Curve; 4]>,
    pub(super) faces: Vec<FaceState>,
}

impl Recording {
    /// Starts a recording with the pose `first` at time 0.
    pub fn new(first: &Figure) -> Self {
        let nodes = std::iter::once(None).chain(first.model().0.tree.order.iter().copied().map(Some));
        let curves = nodes.map(|node| {
            (
                node,
                AnimatedProperty::ALL
                    .map(|property| Curve::new(node, property, value_of(first, node, property))),
            )
        });
        Self {
            model: first.model().clone(),
            character: first.character.clone(),
            times: vec![0.0],
            curves: curves.collect(),
            faces: Vec::from_iter(first.character.is_some().then(|| first.face.clone())),
        }
    }

    /// Adds a pose, `seconds` after the first pose. A pose is ignored if it is not later than the last pose, or if
    /// it belongs to another model.
    pub fn add(&mut self, seconds: f32, figure: &Figure) {
        if *figure.model() != self.model
            || !seconds.is_finite()
            || self.times.last().is_some_and(|&last| seconds <= last)
        {
            return;
        }
        for curve in self.curves.values_mut().flatten() {
            curve.push(self.times.len(), value_of(figure, curve.node, curve.property));
        }
        self.faces.extend(self.character.is_some().then(|| figure.face.clone()));
        self.times.push(seconds);
    }

    /// Returns a GLB file with the character, in a scene and an animation that are both called `name`. The file has the
    /// source's nodes and morphs, and no others. `color` tints the built-in character's clothes and hair.
    pub fn into_glb(self, name: &str, color: Color) -> Vec<u8> {
        self.write_alone(name, Some(color))
    }

    /// Returns a GLB file as [`into_glb`](Self::into_glb) does, but without meshes, and so without morphs.
    pub fn into_animation(self, name: &str) -> Vec<u8> {
        self.write_alone(name, None)
    }

    fn write_alone(mut self, name: &str, color: Option<Color>) -> Vec<u8> {
        let mut writer = GlbWriter::default();
        let model = self.model.clone();
        let tree = &model.0.tree;
        let roots_of = |skin: usize| {
            model.0.skins[skin].0.iter().map(|joint| tree.ancestry(joint.0).last()).collect::<BTreeSet<_>>()
        };
        // glTF requires a skin's joints to have one root, which an FBX file need not have.
        if model.surfaces().iter().filter_map(|surface| surface.skin).any(|skin| roots_of(skin).len() > 1) {
            self.write(&mut writer, Some(name), color, 0.0);
            return writer.finish(name);
        }
        // A skinned mesh's own transform has no effect, and must not be animated.
        let is_skinned = |node: usize| model.surfaces().iter().any(|it| it.node == node && it.skin.is_some());
        let roots = tree.order.iter().copied().take_while(|&node| tree.nodes[node].parent.is_none());
        for root in roots.filter(|&root| !is_skinned(root) || !tree.nodes[root].children.is_empty()) {
            let placed = (0..self.times.len())
                .map(|key| self.transform(None, key).after(self.transform(Some(root), key)));
            let placed: Vec<Trs> = placed.collect();
            for curve in self.curves.get_mut(&Some(root)).into_iter().flat_map(|curves| &mut curves[..3]) {
                let property = curve.property;
                *curve =
                    Curve::of_keys(curve.node, property, placed.iter().map(|it| it.numbers(property, &[])));
            }
        }
        self.write(&mut writer, None, color, 0.0);
        writer.finish(name)
    }

    /// Adds the model and its curves to a file, starting `delay` seconds late. With a `name`, a new node of that name
    /// places the model, and is returned.
    pub(crate) fn write(
        self,
        writer: &mut GlbWriter,
        name: Option<&str>,
        color: Option<Color>,
        delay: f32,
    ) -> Option<usize> {
        let grouping = name.map_or(Grouping::None, |name| Grouping::Under(name, self.transform(None, 0)));
        let nodes = &self.model.0.tree.nodes;
        let is_needed = |curve: &Curve| match curve.node.map(|node| &nodes[node]) {
            Some(node) => !curve.is_always(&node.rest.numbers(curve.property, &node.weights)),
            None => {
                name.is_some()
                    && matches!(curve.property, AnimatedProperty::Translation | AnimatedProperty::Rotation)
            }
        };
        // One curve is kept and spans the whole time, so that the animation has its length even if nothing moves.
        let mut all =
            self.curves.into_values().flatten().skip_while(|curve| curve.node.is_none() && name.is_none());
        let first = all.next().map(|curve| curve.spanning(self.times.len()));
        let curves: Vec<Curve> = first.into_iter().chain(all.filter(is_needed)).collect();
        let times: Vec<f32> = self.times.iter().map(|time| delay + time).collect();
        let tint = color.map(|color| color.linear());
        writer.add(&Performance { model: &self.model, grouping, tint, times: &times, curves: &curves })
    }

    /// Returns a node's transform at one of the times. `None` stands for the model's place in the world.
    pub(crate) fn transform(&self, node: Option<usize>, key: usize) -> Trs {
        let [translation, rotation, scale, _] = self.curves[&node].each_ref().map(|curve| curve.key(key));
        Trs {
            translation: Vec3::from_slice(translation),
            rotation: Quat::from_slice(rotation),
            scale: Vec3::from_slice(scale),
        }
    }

    /// Returns the joints' pose at one of the times.
    pub(super) fn pose(&self, key: usize) -> LocalPose {
        let mut pose = LocalPose::at_rest(&self.model.0.tree);
        for &node in self.curves.keys().flatten() {
            pose.locals[node] = self.transform(Some(node), key);
        }
        pose
    }

    /// Returns whether any property has changed.
    pub(crate) fn has_moved(&self) -> bool {
        self.curves.values().flatten().any(|curve| curve.values.len() > curve.width)
    }

    /// Returns about how many bytes the keys take.
    pub(crate) fn bytes(&self) -> usize {
        let numbers =
            self.times.len() + self.curves.values().flatten().map(|curve| curve.values.len()).sum::<usize>();
        numbers * size_of::<f32>() + size_of_val(&self.faces[..])
    }
}

fn value_of(figure: &Figure, node: Option<usize>, property: AnimatedProperty) -> Vec<f32> {
    match node {
        Some(node) => figure.pose.locals[node].numbers(property, &figure.pose.weights[node]),
        None => figure.placement.after(figure.fit).numbers(property, &[]),
    }
}
