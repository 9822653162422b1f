//! Keeps a crowd's members in a few bytes each while the scene plays. Only a reload needs their descriptions.

use std::sync::Arc;

use glam::Vec3;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::entity_desc::ThingSpec;
use super::scene_desc::Scene;

/// What tells one member from the others that have the same variant of their crowd's entry.
#[derive(Debug, Serialize, Deserialize)]
struct Member {
    variant: u32,
    at: Vec3,
    yaw: Option<f32>,
}

/// The members of all a scene's crowds, in the order of the crowds and of the members' numbers.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct FoldedCrowds {
    variants: Vec<ThingSpec>,
    members: Vec<Member>,
}

impl FoldedCrowds {
    pub(super) fn is_whole(&self) -> bool {
        self.members.iter().all(|member| (member.variant as usize) < self.variants.len())
    }
}

impl Scene {
    /// Takes the members of the crowds out of `things`.
    pub(crate) fn fold_crowds(&mut self) -> FoldedCrowds {
        let mut folded = FoldedCrowds::default();
        let mut alike = FxHashMap::<_, Vec<usize>>::default();
        for name in self.crowds.iter().flat_map(|entry| entry.member_names()) {
            let Some(mut spec) = self.things.remove(&name) else { break };
            let (at, yaw) = (std::mem::take(&mut spec.at), spec.yaw.take());
            let known = alike.entry(Arc::as_ptr(&spec.agent)).or_default();
            let variant =
                known.iter().copied().find(|&index| folded.variants[index] == spec).unwrap_or_else(|| {
                    known.push(folded.variants.len());
                    folded.variants.push(spec);
                    folded.variants.len() - 1
                });
            folded.members.push(Member { variant: variant as u32, at, yaw });
        }
        folded.members.shrink_to_fit();
        // A map that is built in one go takes little more than half the memory.
        self.things = std::mem::take(&mut self.things).into_iter().collect();
        folded
    }

    /// Puts the members of the crowds back in `things`.
    pub(crate) fn unfold_crowds(&mut self, FoldedCrowds { variants, members }: FoldedCrowds) {
        let names = self.crowds.iter().flat_map(|entry| entry.member_names());
        let specs = members.into_iter().map(|Member { variant, at, yaw }| ThingSpec {
            at,
            yaw,
            ..variants[variant as usize].clone()
        });
        self.things.append(&mut names.zip(specs).collect());
    }
}
