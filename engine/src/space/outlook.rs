//! Puts each sight query to the host if it has lent its physics, and otherwise to the engine's index.
//!
//! A game's physics is seldom `'static`, and a query may come from deep inside a paused script. So the
//! loan is kept in a thread-local for as long as it lasts.

use glam::{Vec2, Vec3, Vec3Swizzles};
use scoped_tls_hkt::scoped_thread_local;

use super::patch::Patch;
use super::{Outline, Sight, Space, ViewBox};
use crate::world::{Heading, Name};

scoped_thread_local!(static LENT: for<'a> &'a (dyn Sight + 'a));

pub(crate) fn lend_sight<R>(sight: &dyn Sight, work: impl FnOnce() -> R) -> R {
    LENT.set(sight, work)
}

#[derive(Clone, Copy)]
pub(crate) struct Outlook<'a> {
    pub(crate) space: &'a Space,
    pub(super) host: Option<&'a dyn Sight>,
}

impl Space {
    pub(crate) fn with_outlook<R>(&self, work: impl FnOnce(Outlook<'_>) -> R) -> R {
        if self.has_lent_sight && LENT.is_set() {
            LENT.with(|host| work(Outlook { space: self, host: Some(host) }))
        } else {
            work(Outlook { space: self, host: None })
        }
    }
}

impl Outlook<'_> {
    /// Calls `found` for things that overlap the box, at least for all on `layers` (`None`: every layer).
    pub(crate) fn overlapping(
        self,
        view: &ViewBox,
        layers: Option<&[Name]>,
        mut found: impl FnMut(&Outline),
    ) {
        if let Some(mut things) = self.host.and_then(|host| host.overlapping(view)) {
            things.sort_unstable();
            things.dedup();
            return things.into_iter().filter_map(|thing| self.space.outline(thing)).for_each(found);
        }
        let heading = Heading::of(view.yaw);

        self.space.for_each_in(
            layers,
            Patch { centre: view.centre.xz(), along: heading.0, half: Vec2::splat(view.half_size) },
            #[inline(always)]
            |outline| {
                if outline.overlaps(view, heading) {
                    found(outline);
                }
            },
        );
    }

    /// Whether only the engine's things can block a line that stays above this height.
    #[inline]
    pub(super) fn is_open_above(self, y: f32) -> bool {
        self.host.is_none() && self.space.ground.is_open_above(y)
    }

    pub(crate) fn floor_near(self, point: Vec3) -> Option<f32> {
        let of_host = self.host.and_then(|host| host.floor_near(point)).filter(|height| height.is_finite());
        of_host.or_else(|| self.space.floor_near(point))
    }
}
