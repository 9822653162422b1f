//! Puts each sight query to the host if it has lent its physics, and otherwise to the engine's index.
//!
//! A game's physics is seldom `'static`, and a query may come from deep inside a paused script. So the
//! loan is kept in a thread-local for as long as it lasts.

use glam::Vec3;
use scoped_tls_hkt::scoped_thread_local;

use super::{Sight, SightLine, Space, ViewBox};
use crate::world::{Name, ThingId};

scoped_thread_local!(static LENT: for<'a> &'a (dyn Sight + 'a));

pub(crate) fn lend_sight<R>(sight: &dyn Sight, work: impl FnOnce() -> R) -> R {
    LENT.set(sight, work)
}

#[derive(Clone, Copy)]
pub(crate) struct Outlook<'a> {
    pub(crate) space: &'a Space,
    host: Option<&'a dyn Sight>,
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
    pub(crate) fn overlapping(self, view: &ViewBox, layers: Option<&[Name]>, found: impl FnMut(ThingId)) {
        match self.host.and_then(|host| host.overlapping(view)) {
            Some(mut things) => {
                things.sort_unstable();
                things.dedup();
                things.into_iter().for_each(found);
            }
            None => self.space.overlapping(view, layers, found),
        }
    }

    pub(crate) fn is_blocked(self, line: &SightLine<'_>) -> bool {
        self.host.map_or_else(|| self.space.is_blocked(line), |host| host.is_blocked(line))
    }

    /// False only if nothing on `layers` could hide the point from anywhere above ground within `radius`.
    pub(crate) fn may_hide(self, point: Vec3, radius: f32, layers: &[Name]) -> bool {
        self.host.is_some() || self.space.may_hide(point, radius, layers)
    }

    pub(crate) fn floor_near(self, point: Vec3) -> Option<f32> {
        let of_host = self.host.and_then(|host| host.floor_near(point)).filter(|height| height.is_finite());
        of_host.or_else(|| self.space.floor_near(point))
    }
}
