//! Sends each sight query to the game if the game has lent its `Sight`, to the ray cache if the game casts rays in
//! batches, and otherwise to the engine's index.
//!
//! A game's physics is seldom `'static`, and a query may come from deep inside a paused script. The borrowed `Sight` is
//! therefore kept in a thread-local for as long as the loan lasts.

use glam::{Vec2, Vec3, Vec3Swizzles};
use scoped_tls_hkt::scoped_thread_local;

use crate::base::{AgentId, Heading, Name, ThingId};
use crate::spatial::index::query_rect::{GridEntry, QueryRect};
use crate::spatial::sight_source::BorrowerId;
use crate::spatial::{Sight, SightProxy, Space, ViewBox};

/// The `Sight` that is lent to one stage, linked to the earlier loans to other stages on this thread.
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
    has_loan: bool,
}

impl Space {
    pub(crate) fn with_backend<R>(&self, work: impl FnOnce(SightBackend<'_>) -> R) -> R {
        with_innermost_loan(|innermost| {
            let mut loans = std::iter::successors(innermost, |loan| loan.outer);
            let lent = loans.find(|loan| loan.borrower == self.sight.id).map(|loan| loan.sight);
            work(SightBackend {
                space: self,
                host: lent.or(self.sight.is_batched.then_some(self)),
                has_loan: lent.is_some(),
            })
        })
    }

    /// Returns whether the game answers this space's sight queries, but its `Sight` is not lent here. The engine's own
    /// index would then see through the game's walls.
    pub(crate) fn lacks_hosts_sight(&self) -> bool {
        (self.sight.is_lent || self.sight.was_lent_for_last_tick)
            && self.with_backend(|backend| backend.host.is_none())
    }

    /// Records who answers this tick's sight queries: the game's `Sight` if it is lent now, and otherwise the engine's
    /// index. Call it as a tick begins.
    pub(crate) fn note_sight_source(&mut self) {
        let is_lent = self.with_backend(|backend| backend.has_loan);
        self.sight.is_lent = is_lent;
        self.sight.was_lent_for_last_tick = is_lent;
    }
}

impl SightBackend<'_> {
    /// Calls `found` for things that overlap the view box, and at least for all such things on `layers`. `None` stands
    /// for every layer. Things whose grid entries do not pass may be left out.
    pub(crate) fn overlapping(
        self,
        view: &ViewBox,
        layers: Option<&[Name]>,
        passes: impl Fn(&GridEntry) -> bool,
        mut found: impl FnMut(&SightProxy),
    ) {
        if let Some(mut things) = self.host.and_then(|host| host.overlapping(view)) {
            things.sort_unstable();
            things.dedup();
            for proxy in things.into_iter().filter_map(|thing| self.space.proxy(thing)) {
                found(proxy);
            }
            return;
        }
        let heading = Heading::of(view.yaw);

        self.space.for_each_target_in(
            layers,
            QueryRect { centre: view.centre.xz(), along: heading.0, half: Vec2::splat(view.half_size) },
            passes,
            #[inline(always)]
            |proxy| {
                if proxy.overlaps(view, heading) {
                    found(proxy);
                }
            },
        );
    }

    /// Returns whether the game casts rays in batches, and has not yet said whether a viewer can see a target.
    #[inline]
    pub(crate) fn awaits_ray(self, viewer: AgentId, target: ThingId) -> bool {
        self.space.sight.is_batched && !self.has_loan && !self.space.rays.has_answer([viewer.into(), target])
    }

    /// Returns whether only the engine's things can block a ray that stays at or above `y`.
    #[inline]
    pub(crate) fn is_open_above(self, y: f32) -> bool {
        self.host.is_none() && self.space.ground.is_open_above(y)
    }

    pub(crate) fn floor_near(self, point: Vec3) -> Option<f32> {
        let of_host = self.host.and_then(|host| host.floor_near(point)).filter(|height| height.is_finite());
        of_host.or_else(|| self.space.floor_near(point))
    }
}
