//! Bakes a scene's navmesh. A bake that takes long runs on a background thread if play is under way.

use std::sync::Arc;
use std::thread::{self, JoinHandle};

use crate::navigation::{BakeProgress, BakedMeshes, NavMeshInput};

enum State {
    Running(JoinHandle<Result<BakedMeshes, String>>),
    Done(Result<BakedMeshes, String>),
}

pub(crate) struct Bake {
    pub(crate) input: NavMeshInput,
    progress: Arc<BakeProgress>,
    state: Option<State>,
}

impl Bake {
    pub(crate) fn start(input: NavMeshInput, may_block: bool) -> Self {
        let progress = Arc::new(BakeProgress::default());
        let thread_input = input.clone();
        let thread_progress = Arc::clone(&progress);
        let thread = (!may_block && !input.is_quick()).then(|| {
            thread::Builder::new()
                .name("lookalive bake".into())
                .spawn(move || thread_input.bake(&thread_progress))
        });
        let state =
            thread.and_then(Result::ok).map_or_else(|| State::Done(input.bake(&progress)), State::Running);
        Self { input, progress, state: Some(state) }
    }

    /// Returns the progress of a background bake, from 0 to 1, or `None` once the result has been collected.
    pub(crate) fn progress(&self) -> Option<f32> {
        matches!(self.state, Some(State::Running(_))).then(|| self.progress.share())
    }

    /// Collects the result if the background thread has finished. Returns whether this call collected the result.
    pub(crate) fn collect(&mut self) -> bool {
        let finished =
            self.state.take_if(|state| matches!(state, State::Running(thread) if thread.is_finished()));
        let Some(State::Running(thread)) = finished else { return false };
        self.state =
            Some(State::Done(thread.join().unwrap_or_else(|_| Err("the navmesh builder failed".into()))));
        true
    }

    pub(crate) fn failure(&self) -> Option<&str> {
        if let Some(State::Done(Err(cause))) = &self.state { Some(cause) } else { None }
    }

    pub(crate) fn is_ready(&self) -> bool {
        matches!(self.state, Some(State::Done(Ok(_))))
    }

    pub(crate) fn into_meshes(self) -> Option<BakedMeshes> {
        if let Some(State::Done(Ok(meshes))) = self.state { Some(meshes) } else { None }
    }
}
