//! One layer's things, in four indexes: for what stays put, what moves, far agents, and what is large.

use glam::{Vec2, Vec3Swizzles};
use parry3d::bounding_volume::Aabb;
use parry3d::partitioning::Bvh;

use super::patch::Pin;
use super::{Collider, GROUND_LAYER, Outline, Sheet};
use crate::world::Name;

/// The layer of a target that names none.
pub(crate) const TARGET_LAYER: &str = "targets";
/// Metres along a cell's edge, unless the things on a sheet are wider.
const LEAST_CELL: f32 = 4.0;
/// A thing that reaches further than these metres would widen every search of its sheet.
pub(super) const LARGE: f32 = 6.0;

/// One cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Line(pub(super) Option<Outline>);

#[derive(Default)]
pub(super) struct Pins {
    sheet: Sheet<Pin>,
    /// The greatest radius among them.
    reach: f32,
    /// Those for the next filling.
    pub(super) coming: Vec<Pin>,
}

impl Pins {
    pub(super) fn len(&self) -> usize {
        self.sheet.len()
    }

    pub(super) fn leaves(&self) -> impl Iterator<Item = u32> {
        self.sheet.items().iter().filter(|pin| !pin.is_struck_out()).map(|pin| pin.leaf)
    }

    /// With those that are coming, and these.
    pub(super) fn fill(&mut self, leaves: &[u32], outlines: &[Line]) {
        self.coming.extend(leaves.iter().filter_map(|&leaf| outlines[leaf as usize].0.as_ref()).map(Pin::of));
        // The bits of a positive float sort as the float does, and are quicker to compare.
        self.reach = f32::from_bits(self.coming.iter().map(|pin| pin.radius.to_bits()).fold(0, u32::max));
        self.sheet.fill(LEAST_CELL.max(2.0 * self.reach), &self.coming, |pin| pin.at);
        self.coming.clear();
    }

    pub(super) fn strike_out(&mut self, outline: &Outline) {
        let pins = self.sheet.at_mut(outline.centre.xz()).iter_mut();
        pins.filter(|pin| pin.leaf == outline.thing.0.id()).for_each(Pin::strike_out);
    }

    #[inline(always)]
    pub(super) fn sift<'a>(
        &self,
        (least, most): (Vec2, Vec2),
        outlines: &'a [Line],
        passes: impl Fn(&Pin) -> bool,
        found: &mut impl FnMut(&'a Outline),
    ) {
        if self.len() > 0 {
            self.sheet.sift(
                (least - self.reach, most + self.reach),
                passes,
                #[inline(always)]
                |pin| {
                    if let Some(outline) = &outlines[pin.leaf as usize].0 {
                        found(outline);
                    }
                },
            );
        }
    }
}

pub(super) struct Layer {
    pub(super) name: Name,
    /// Whether it is the part of the targets' layer that is solid, and so blocks sight as obstacles do.
    is_solid_targets: bool,
    pub(super) still: Pins,
    pub(super) loose: Pins,
    /// Those that `loose` is filled with, by entity index.
    pub(super) loose_leaves: Vec<u32>,
    /// Far agents, who are drawn again only now and then.
    pub(super) far: Pins,

    pub(super) is_stale: bool,
    pub(super) has_lost_some: bool,
    pub(super) large: Bvh,
}

impl Layer {
    /// An empty layer for things such as this one.
    pub(super) fn of(collider: &Collider) -> Self {
        Self {
            name: collider.layer.clone(),
            is_solid_targets: is_solid_target(collider),
            still: Pins::default(),
            loose: Pins::default(),
            loose_leaves: Vec::new(),
            far: Pins::default(),
            is_stale: false,
            has_lost_some: false,
            large: Bvh::default(),
        }
    }

    pub(super) fn holds(&self, collider: &Collider) -> bool {
        self.name == collider.layer && self.is_solid_targets == is_solid_target(collider)
    }

    #[inline]
    pub(super) fn is_among(&self, layers: &[Name]) -> bool {
        layers.contains(&self.name)
            || (self.is_solid_targets && layers.iter().any(|it| it.as_str() == GROUND_LAYER))
    }

    pub(super) fn for_each_large_in<'a>(
        &self,
        (least, most): (Vec2, Vec2),
        outlines: &'a [Line],
        found: &mut dyn FnMut(&'a Outline),
    ) {
        let leaves = self
            .large
            .leaves(|node| node.mins().xz().cmple(most).all() && node.maxs().xz().cmpge(least).all());
        leaves.filter_map(|leaf| outlines[leaf as usize].0.as_ref()).for_each(found);
    }
}

fn is_solid_target(collider: &Collider) -> bool {
    collider.is_solid && collider.layer.as_str() == TARGET_LAYER
}

pub(super) fn bounds(outline: &Outline) -> Aabb {
    Aabb::from_half_extents(outline.centre, outline.half_bounds())
}
