//! Puts each sight query to the host if it has lent its physics, and otherwise to the engine's index.
//!
//! A game's physics is seldom `'static`, and a query may come from deep inside a paused script. So the
//! loan is kept in a thread-local for as long as it lasts.

use glam::{Vec2, Vec3, Vec3Swizzles};
use scoped_tls_hkt::scoped_thread_local;

use crate::base::{Heading, Name};
use crate::spatial::index::query_rect::QueryRect;
use crate::spatial::sight_source::BorrowerId;
use crate::spatial::{Sight, SightProxy, Space, ViewBox};

/// One stage's `Sight`, and the loans to other stages that began before it on this thread.
struct Loan<'a> {
    borrower: BorrowerId,
    sight: &'a dyn Sight,
    outer: Option<&'a Loan<'a>>,
}

scoped_thread_local!(static LOANS: for<'a> &'a Loan<'a>);

fn with_innermost_loan<R>(work: impl FnOnce(Option<&Loan<'_>>) -> R) -> R {
    if LOANS.is_set() { LOANS.with(|loan| work(Some(loan))) } else { work(None) }
}

pub(crate) fn lend_sight<R>(borrower: BorrowerId, sight: &dyn Sight, work: impl FnOnce() -> R) -> R {
    with_innermost_loan(|outer| LOANS.set(&Loan { borrower, sight, outer }, work))
}

#[derive(Clone, Copy)]
pub(crate) struct SightBackend<'a> {
    pub(crate) space: &'a Space,
    pub(crate) host: Option<&'a dyn Sight>,
}

impl Space {
    pub(crate) fn with_backend<R>(&self, work: impl FnOnce(SightBackend<'_>) -> R) -> R {
        with_innermost_loan(|innermost| {
            let mut loans = std::iter::successors(innermost, |loan| loan.outer);
            work(SightBackend {
                space: self,
                host: loans.find(|loan| loan.borrower == self.sight.id).map(|loan| loan.sight),
            })
        })
    }

    /// Whether the game answers this space's queries, but cannot be asked here. The engine's own index would then
    /// see through the game's walls.
    pub(crate) fn lacks_hosts_sight(&self) -> bool {
        (self.sight.is_lent || self.sight.was_lent_for_last_tick)
            && self.with_backend(|backend| backend.host.is_none())
    }

    /// Call as a tick begins. A tick uses the game's `Sight` if it is lent then, and the engine's index if not.
    pub(crate) fn note_sight_source(&mut self) {
        let is_lent = self.with_backend(|backend| backend.host.is_some());
        (self.sight.is_lent, self.sight.was_lent_for_last_tick) = (is_lent, is_lent);
    }
}

impl SightBackend<'_> {
    /// Calls `found` for things that overlap the box, at least for all on `layers` (`None`: every layer).
    pub(crate) fn overlapping(
        self,
        view: &ViewBox,
        layers: Option<&[Name]>,
        mut found: impl FnMut(&SightProxy),
    ) {
        if let Some(mut things) = self.host.and_then(|host| host.overlapping(view)) {
            things.sort_unstable();
            things.dedup();
            return things.into_iter().filter_map(|thing| self.space.proxy(thing)).for_each(found);
        }
        let heading = Heading::of(view.yaw);

        self.space.for_each_in(
            layers,
            QueryRect { centre: view.centre.xz(), along: heading.0, half: Vec2::splat(view.half_size) },
            #[inline(always)]
            |proxy| {
                if proxy.overlaps(view, heading) {
                    found(proxy);
                }
            },
        );
    }

    /// Whether only the engine's things can block a line that stays above this height.
    #[inline]
    pub(crate) fn is_open_above(self, y: f32) -> bool {
        self.host.is_none() && self.space.ground.is_open_above(y)
    }

    pub(crate) fn floor_near(self, point: Vec3) -> Option<f32> {
        let of_host = self.host.and_then(|host| host.floor_near(point)).filter(|height| height.is_finite());
        of_host.or_else(|| self.space.floor_near(point))
    }
}
