//! Bakes a scene's navmesh, on a thread of its own if that takes long and play is under way.

use std::sync::Arc;
use std::thread::{self, JoinHandle};

use crate::locomotion::{BakeProgress, Blueprint, NavMesh};

enum State {
    Running(JoinHandle<Result<NavMesh, String>>),
    Done(Result<NavMesh, String>),
}

pub(super) struct Bake {
    pub(super) blueprint: Blueprint,
    progress: Arc<BakeProgress>,
    state: Option<State>,
}

impl Bake {
    pub(super) fn start(blueprint: Blueprint, may_block: bool) -> Self {
        let progress = Arc::new(BakeProgress::default());
        let (plan, shared) = (blueprint.clone(), Arc::clone(&progress));
        let thread = (!may_block && !blueprint.is_quick())
            .then(|| thread::Builder::new().name("lookalive bake".into()).spawn(move || plan.bake(&shared)));
        let state = thread
            .and_then(Result::ok)
            .map_or_else(|| State::Done(blueprint.bake(&progress)), State::Running);
        Self { blueprint, progress, state: Some(state) }
    }

    /// From 0 to 1, until its result has been collected.
    pub(super) fn progress(&self) -> Option<f32> {
        matches!(self.state, Some(State::Running(_))).then(|| self.progress.share())
    }

    /// Gives whether it has finished just now.
    pub(super) fn collect(&mut self) -> bool {
        let finished =
            self.state.take_if(|state| matches!(state, State::Running(thread) if thread.is_finished()));
        let Some(State::Running(thread)) = finished else { return false };
        self.state =
            Some(State::Done(thread.join().unwrap_or_else(|_| Err("the navmesh builder failed".into()))));
        true
    }

    pub(super) fn failure(&self) -> Option<&str> {
        if let Some(State::Done(Err(cause))) = &self.state { Some(cause) } else { None }
    }

    pub(super) fn is_ready(&self) -> bool {
        matches!(self.state, Some(State::Done(Ok(_))))
    }

    pub(super) fn into_mesh(self) -> Option<(Blueprint, NavMesh)> {
        if let Some(State::Done(Ok(mesh))) = self.state { Some((self.blueprint, mesh)) } else { None }
    }
}
