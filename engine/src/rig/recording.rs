//! Collects an agent's poses as an animation.

use glam::Vec4;

use super::figure::Figure;
use crate::base::Color;
use crate::gltf::{Curve, Model, Property, Trs, write_glb};

/// Values nearer than this count as unchanged.
const STILL: f32 = 1e-6;

/// An agent's performance, to be written as a glTF animation.
pub struct Recording {
    model: Model,
    fit: Trs,
    /// Seconds, rising from 0.
    times: Vec<f32>,
    /// Each keeps a single value until that first changes.
    curves: Vec<Curve>,
}

impl Recording {
    /// Begins with this pose, at time 0.
    pub fn new(first: &Figure) -> Self {
        let nodes = std::iter::once(None).chain(first.model().0.tree.order.iter().copied().map(Some));
        let curves = nodes.flat_map(|node| {
            Property::ALL.map(|property| {
                let values = value_of(first, node, property);
                Curve { node, property, width: values.len(), values }
            })
        });
        let curves = curves.filter(|curve| curve.width > 0).collect();
        Self { model: first.model().clone(), fit: first.fit, times: vec![0.0], curves }
    }

    /// Adds a pose, `seconds` after the first. It is ignored if it is not later than the last, or is another model's.
    pub fn add(&mut self, seconds: f32, figure: &Figure) {
        if *figure.model() != self.model
            || !seconds.is_finite()
            || self.times.last().is_some_and(|&last| seconds <= last)
        {
            return;
        }
        for Curve { node, property, values, width } in &mut self.curves {
            let (mut value, last) = (value_of(figure, *node, *property), &values[values.len() - *width..]);
            // The same rotation has two quaternions. Players interpolate the long way round between them.
            if *property == Property::Rotation && Vec4::from_slice(&value).dot(Vec4::from_slice(last)) < 0.0 {
                value.iter_mut().for_each(|part| *part = -*part);
            }
            if values.len() == *width {
                if same(&value, last) {
                    continue;
                }
                *values = values.repeat(self.times.len());
            }
            values.extend(value);
        }
        self.times.push(seconds);
    }

    /// A GLB file with the character and one animation, both called `name`. `color` dresses the built-in character.
    pub fn into_glb(mut self, name: &str, color: Color) -> Vec<u8> {
        let nodes = &self.model.0.tree.nodes;
        self.curves.retain(|curve| match curve.node.map(|node| &nodes[node]) {
            Some(node) => !same(&curve.values, &part_of(node.rest, &node.weights, curve.property)),
            None => curve.property != Property::Scale,
        });
        // One curve spans the whole time, even if nothing moves.
        if let Some(first) = self.curves.first_mut().filter(|curve| curve.values.len() == curve.width) {
            first.values = first.values.repeat(self.times.len());
        }
        write_glb(&self.model.0, name, self.fit, color.linear(), &self.times, &self.curves)
    }
}

fn same(one: &[f32], other: &[f32]) -> bool {
    one.len() == other.len() && one.iter().zip(other).all(|(a, b)| (a - b).abs() < STILL)
}

fn value_of(figure: &Figure, node: Option<usize>, property: Property) -> Vec<f32> {
    match node {
        Some(node) => part_of(figure.pose.locals[node], &figure.pose.weights[node], property),
        None => part_of(figure.placement, &[], property),
    }
}

fn part_of(place: Trs, weights: &[f32], property: Property) -> Vec<f32> {
    match property {
        Property::Translation => place.translation.to_array().into(),
        Property::Rotation => place.rotation.normalize().to_array().into(),
        Property::Scale => place.scale.to_array().into(),
        Property::Weights => weights.into(),
    }
}
