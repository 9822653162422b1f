//! Finds a walker's path: at once if the search is short, and otherwise in the queue for long searches.

use std::cell::RefCell;

use glam::{DVec2, Vec3};

use super::{PathFollower, PlanStatus, PlannedPath};
use crate::navigation::nav_query::NavQuery;
use crate::navigation::navmesh::{NavMesh, NavPoint, Search, SearchState, Waypoint};
use crate::navigation::requests::{BatchContext, Request};
use crate::navigation::standing::NO_WAY;

/// The seconds between tries to find a path on a navmesh that is being rebuilt, and the most seconds of trying.
const RETRY_INTERVAL: f32 = 0.2;
const MAX_RETRY_SECONDS: f32 = 5.0;
/// The most nodes that a search for the way back to a path expands, before the whole path is planned again.
const REJOIN_NODES: u32 = 1_000;
/// The metres by which a new path must be longer than the old one to count as a detour.
const DETOUR: f32 = 0.5;

thread_local!(static SEARCH: RefCell<Search> = RefCell::default());

impl PlannedPath {
    fn take_failure(&mut self) -> Result<(), String> {
        self.setbacks.if_allocated().and_then(|setbacks| setbacks.failure.take()).map_or(Ok(()), Err)
    }
}

impl PathFollower {
    /// Plans the path if that is due. The error is the reason why the walk fails.
    #[inline(always)]
    pub(in crate::navigation) fn plan_if_due(
        &mut self,
        here: NavPoint,
        feet: Vec3,
        nav: NavQuery<'_>,
        batch: &mut BatchContext,
        seconds: f32,
    ) -> Result<(), String> {
        if self.status == PlanStatus::RejoinDue && self.rejoin(here, nav.mesh) {
            return Ok(());
        }
        match self.status {
            PlanStatus::Due(delay) if delay > seconds => self.status = PlanStatus::Due(delay - seconds),
            PlanStatus::Due(_) | PlanStatus::RejoinDue => {
                return self.plan(here, feet, nav, batch).or_else(|reason| self.retry(reason, nav));
            }
            PlanStatus::Done | PlanStatus::Queued | PlanStatus::Searching => {}
        }
        Ok(())
    }

    /// Plans the way to a corner some way along the path, and keeps the rest. Returns whether a short search has done so.
    #[inline(never)]
    fn rejoin(&mut self, here: NavPoint, mesh: &NavMesh) -> bool {
        let PlannedPath { corners, setbacks, .. } = &mut *self.path;
        let Some(index) = corners.to_rejoin().filter(|_| setbacks.blockers.is_empty()) else { return false };
        let state = SEARCH.with_borrow_mut(|search| {
            search.start(mesh, here, corners.list[index].waypoint(), &[]);
            search.run(mesh, &mut { REJOIN_NODES })
        });
        let SearchState::Found(turns) = state else { return false };
        corners.rejoin(index, &turns);
        self.status = PlanStatus::Done;
        self.note_next();
        true
    }

    #[inline(never)]
    fn plan(
        &mut self,
        here: NavPoint,
        feet: Vec3,
        nav: NavQuery<'_>,
        batch: &mut BatchContext,
    ) -> Result<(), String> {
        let path = &mut *self.path;
        path.take_failure()?;
        let has_changed = self.next.is_some() && path.planned_revision != nav.mesh.revision;
        let end = match path.end.filter(|_| !has_changed) {
            Some(end) => end,
            None => *path.end.insert(nav.mesh.waypoint(nav.resolve(path.goal, here, feet, &[])?)),
        };
        if path.setbacks.blockers.is_empty() && nav.mesh.is_straight(here, end) {
            self.take_path(&[], here, nav.mesh);
            return Ok(());
        }
        let state = SEARCH.with_borrow_mut(|search| {
            search.start(nav.mesh, here, end, &path.setbacks.blockers);
            search.run(nav.mesh, &mut batch.search_budget)
        });
        if let SearchState::Running = state {
            self.status = PlanStatus::Queued;
            batch.ask(Request::LongSearch);
        }
        self.take_result(state, here, nav.mesh);
        self.path.take_failure()
    }

    /// Goes on with the walker's long search, and takes the nodes that the search expands off `budget`.
    pub(in crate::navigation) fn continue_search(
        &mut self,
        search: &mut Search,
        here: NavPoint,
        mesh: &NavMesh,
        budget: &mut u32,
    ) {
        match (self.status, self.path.end) {
            (PlanStatus::Queued, Some(end)) => search.start(mesh, here, end, &self.path.setbacks.blockers),
            (PlanStatus::Searching, Some(_)) => {}
            (PlanStatus::Queued | PlanStatus::Searching, None) => return self.status = PlanStatus::Due(0.0),
            (PlanStatus::Done | PlanStatus::Due(_) | PlanStatus::RejoinDue, _) => return,
        }
        self.status = PlanStatus::Searching;
        self.take_result(search.run(mesh, budget), here, mesh);
    }

    fn take_result(&mut self, state: SearchState, here: NavPoint, mesh: &NavMesh) {
        match state {
            SearchState::Running => {}
            SearchState::Found(turns) => self.take_path(&turns, here, mesh),
            SearchState::NoWay if self.next.is_some() && !self.path.setbacks.blockers.is_empty() => {
                self.path.setbacks.blockers.clear();
                self.status = PlanStatus::Done;
            }
            SearchState::NoWay => {
                self.path.setbacks.failure = Some(NO_WAY.into());
                self.status = PlanStatus::Due(0.0);
            }
        }
    }

    /// Waits for a navmesh that is being rebuilt, or else returns the reason as the walk's failure.
    fn retry(&mut self, reason: String, nav: NavQuery<'_>) -> Result<(), String> {
        // One more try is due after a rebuild, which may have spoilt a search that was under way.
        let is_final = if nav.is_settled {
            self.path.planned_revision == nav.mesh.revision || self.path.setbacks.retried == 0.0
        } else {
            self.path.setbacks.retried >= MAX_RETRY_SECONDS
        };
        if is_final && !nav.is_new {
            return Err(reason);
        }
        self.forget_path();
        self.path.planned_revision = nav.mesh.revision;
        self.path.setbacks.retried += RETRY_INTERVAL;
        self.status = PlanStatus::Due(RETRY_INTERVAL);
        Ok(())
    }

    fn take_path(&mut self, turns: &[Waypoint], here: NavPoint, mesh: &NavMesh) {
        let path = &mut *self.path;
        let Some(end) = path.end else { return };
        let is_new_way = path.planned_revision != mesh.revision || !path.setbacks.blockers.is_empty();
        path.corners.replace(turns, end);
        path.planned_revision = mesh.revision;
        if let Some(setbacks) = path.setbacks.if_allocated() {
            setbacks.retried = 0.0;
        }
        self.checked_revision = mesh.revision;
        self.status = PlanStatus::Done;
        self.note_next();
        // A way that has become longer is no lack of progress. The same way found again must not start the wait again, or a
        // blocked walker would never give up.
        let is_longer =
            |(next, beyond): (DVec2, f32)| here.at.distance(next) as f32 + beyond > self.nearest + DETOUR;
        if is_new_way && !self.is_chasing && self.next.is_some_and(is_longer) {
            self.nearest = f32::MAX;
        }
    }
}
