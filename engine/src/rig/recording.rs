//! Collects an agent's poses as an animation.

use glam::Vec4;

use super::figure::Figure;
use crate::base::Color;
use crate::gltf::{AnimatedProperty, Curve, Model, Trs, write_glb};

/// Values that differ by less than this count as unchanged.
const TOLERANCE: f32 = 1e-6;

/// A series of an agent's poses, to be written as a glTF animation.
pub struct Recording {
    model: Model,
    fit: Trs,
    /// The time of each pose, in seconds, rising from 0.
    times: Vec<f32>,
    /// One curve for each property of each node. A curve holds a single value until that value first changes.
    curves: Vec<Curve>,
}

impl Recording {
    /// Starts a recording with the pose `first` at time 0.
    pub fn new(first: &Figure) -> Self {
        let nodes = std::iter::once(None).chain(first.model().0.tree.order.iter().copied().map(Some));
        let curves = nodes.flat_map(|node| {
            AnimatedProperty::ALL.map(|property| {
                let values = value_of(first, node, property);
                Curve { node, property, width: values.len(), values }
            })
        });
        let curves = curves.filter(|curve| curve.width > 0).collect();
        Self { model: first.model().clone(), fit: first.fit, times: vec![0.0], curves }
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
        for Curve { node, property, values, width } in &mut self.curves {
            let mut value = value_of(figure, *node, *property);
            let last = &values[values.len() - *width..];
            // A rotation has two quaternions, and players interpolate the long way round if the sign flips between
            // keys.
            if *property == AnimatedProperty::Rotation
                && Vec4::from_slice(&value).dot(Vec4::from_slice(last)) < 0.0
            {
                for part in &mut value {
                    *part = -*part;
                }
            }
            if values.len() == *width {
                if nearly_equal(&value, last) {
                    continue;
                }
                *values = values.repeat(self.times.len());
            }
            values.extend(value);
        }
        self.times.push(seconds);
    }

    /// Returns a GLB file with the character and one animation, both called `name`. `color` tints the built-in
    /// character's clothes and hair.
    pub fn into_glb(mut self, name: &str, color: Color) -> Vec<u8> {
        let nodes = &self.model.0.tree.nodes;
        self.curves.retain(|curve| match curve.node.map(|node| &nodes[node]) {
            Some(node) => !nearly_equal(&curve.values, &part_of(node.rest, &node.weights, curve.property)),
            None => curve.property != AnimatedProperty::Scale,
        });
        // One curve must span the whole time, so that the animation keeps its length even if nothing moves.
        if let Some(first) = self.curves.first_mut().filter(|curve| curve.values.len() == curve.width) {
            first.values = first.values.repeat(self.times.len());
        }
        write_glb(&self.model.0, name, self.fit, color.linear(), &self.times, &self.curves)
    }
}

fn nearly_equal(one: &[f32], other: &[f32]) -> bool {
    one.len() == other.len() && one.iter().zip(other).all(|(a, b)| (a - b).abs() < TOLERANCE)
}

fn value_of(figure: &Figure, node: Option<usize>, property: AnimatedProperty) -> Vec<f32> {
    match node {
        Some(node) => part_of(figure.pose.locals[node], &figure.pose.weights[node], property),
        None => part_of(figure.placement, &[], property),
    }
}

fn part_of(transform: Trs, weights: &[f32], property: AnimatedProperty) -> Vec<f32> {
    match property {
        AnimatedProperty::Translation => transform.translation.to_array().into(),
        AnimatedProperty::Rotation => transform.rotation.normalize().to_array().into(),
        AnimatedProperty::Scale => transform.scale.to_array().into(),
        AnimatedProperty::Weights => weights.into(),
    }
}
