//! Follows each thing's chain of parents in a scene.

use super::entity_desc::ThingSpec;
use super::scene_desc::Scene;
use crate::base::{AnyName, Name, Reference};
use crate::components::{Joint, ThingKind, Transform};
use crate::config::{Diagnostic, Value, ValueParser, suggest};
use crate::hierarchy::MAX_DEPTH;
use crate::spatial::PlacedShape;

pub(super) struct AnyJoint;

impl ValueParser for AnyJoint {
    type Value = Joint;

    fn read(&self, value: Value<'_>) -> Option<Joint> {
        let name = AnyName.read(value)?;
        Joint::ALL.into_iter().find(|joint| joint.name() == name.as_str()).or_else(|| {
            let names = Joint::ALL.map(Joint::name);
            let help = suggest(&name, names).unwrap_or_else(|| format!("write one of {names:?}"));
            value.refuse(format!("there is no joint named `{name}`"), help)
        })
    }

    fn write(&self, joint: &Joint) -> Option<String> {
        Some(format!("{:?}", joint.name()))
    }
}

impl Scene {
    /// Returns a thing's parent, that parent's parent, and so on. A ring is cut off one past the allowed depth.
    pub(crate) fn ancestors<'a>(
        &'a self,
        spec: &'a ThingSpec,
    ) -> impl Iterator<Item = (&'a Name, &'a ThingSpec)> {
        let parent_of = |spec: &ThingSpec| self.things.get_key_value(&spec.parent.as_ref()?.name);
        std::iter::successors(parent_of(spec), move |(_, spec)| parent_of(spec)).take(MAX_DEPTH + 1)
    }

    /// Returns the transform of a thing's parent at the start, or `None` if that depends on a character's pose.
    pub(super) fn frame_of(&self, spec: &ThingSpec) -> Option<Option<Transform>> {
        let ancestors: Vec<&ThingSpec> = self.ancestors(spec).map(|(_, spec)| spec).collect();
        let is_on_joint = ancestors.iter().chain([&spec]).any(|spec| spec.joint.is_some());
        (!is_on_joint)
            .then(|| ancestors.iter().rev().fold(None, |frame, spec| Some(spec.start_transform(frame))))
    }

    /// Returns a thing's transform at the start in world space, unless that depends on a character's pose.
    pub(super) fn start_transform(&self, spec: &ThingSpec) -> Option<Transform> {
        Some(spec.start_transform(self.frame_of(spec)?))
    }

    pub(super) fn placed_shape(&self, spec: &ThingSpec) -> Option<PlacedShape> {
        Some(spec.collider()?.placed(self.start_transform(spec)?))
    }

    /// Returns a problem for each `parent` that cannot be followed.
    pub(crate) fn check_parents(&self) -> Vec<Diagnostic> {
        let named = self.things.iter().filter(|(_, spec)| !spec.is_of_a_crowd);
        named.filter_map(|(name, spec)| self.check_parent(name, spec)).collect()
    }

    fn check_parent(&self, child: &Name, spec: &ThingSpec) -> Option<Diagnostic> {
        let reference @ Reference { name, at } = spec.parent.as_ref()?;
        let parent = match self.look_up(reference) {
            Ok(parent) => parent,
            Err(problem) => return Some(problem),
        };
        let chain: Vec<&str> = self.ancestors(spec).map(|(name, _)| name.as_str()).collect();
        if let Some(end) = chain.iter().position(|&above| above == child.as_str()) {
            // A ring is reported once, at its first member by name.
            let is_first = chain[..end].iter().all(|&other| child.as_str() < other);
            let ring = chain[..=end].join("`, which rides on `");
            let problem = at.problem(format!("the parents form a ring: `{child}` rides on `{ring}`"));
            return is_first.then(|| problem.with_help("take the `parent` away from one of them"));
        }
        let leads_to_ring = (1..chain.len()).any(|index| chain[..index].contains(&chain[index]));
        if chain.len() > MAX_DEPTH && !leads_to_ring {
            return Some(at.problem(format!("`{child}` has more than {MAX_DEPTH} parents above it")));
        }
        (spec.joint.is_some() && parent.kind != ThingKind::Agent).then(|| {
            at.problem(format!("`{name}` is {}, and only an agent has joints", parent.kind))
                .with_help("leave `joint` out")
        })
    }
}
