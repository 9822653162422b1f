//! Carries out the tasks that the stage hands to the game: walks, clips, and tasks that are written in GDScript.
//!
//! Moving a node or playing a clip can run any GDScript, so nothing is borrowed meanwhile.

mod clips;
mod handle;
mod walking;

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};

use clips::{Animator, Clip};
use godot::classes::object::ConnectFlags;
use godot::prelude::*;
pub use handle::{LookaliveTask, announce_ends};
use lookalive_engine::{Action, AgentId, Assignment, Steering, TaskLayer};
use walking::Walk;

use crate::extensions::{self, Kind};
use crate::nodes::LookaliveAgent;
use crate::{log, stage, things};

/// `None` while a task goes on.
type Progress = Option<Result<(), String>>;

enum Work {
    Walk(Walk),
    Clip(Clip),
    Script(Gd<LookaliveTask>),
}

/// The work of one agent.
struct Performer {
    /// Each running task's id, its action and the work on it, oldest first.
    running: Vec<(u64, Action, Work)>,
    animator: Animator,
}

thread_local! {
    static PERFORMERS: RefCell<BTreeMap<AgentId, Performer>> = RefCell::default();
    /// The reasons for which tasks could not start. A script in a loop would otherwise fill the output with one of them.
    static REPORTED: RefCell<BTreeSet<String>> = RefCell::default();
    /// Whether the stage has been replaced, so that the ids of the running tasks mean nothing.
    static IS_STALE: Cell<bool> = const { Cell::new(false) };
}

/// Does one physics step of every task.
pub fn carry_out(seconds: f32) {
    let mut before = PERFORMERS.take();
    if IS_STALE.take() {
        std::mem::take(&mut before).into_values().for_each(Performer::stop);
    }
    let assignments = stage::read(|simulation| Ok(simulation.assignments())).unwrap_or_default();
    let mut now = BTreeMap::new();
    for own in assignments.chunk_by(|a, b| a.agent == b.agent).take_while(|_| !IS_STALE.get()) {
        let Some(agent) =
            things::node_of(own[0].agent.into()).and_then(|it| it.try_cast::<LookaliveAgent>().ok())
        else {
            own.iter().for_each(|it| finish(it, Err("the agent has no node that could do this".into())));
            continue;
        };
        let new = || Performer { running: Vec::new(), animator: Animator::of(&agent.bind()) };
        let mut performer = before.remove(&own[0].agent).unwrap_or_else(new);
        if agent.can_process() {
            performer.step(&agent, own, seconds);
        }
        now.insert(own[0].agent, performer);
    }
    before.into_values().for_each(Performer::stop);
    PERFORMERS.set(now);
}

/// Ends all tasks, because the stage that had them is gone.
pub fn end_all() {
    IS_STALE.set(true);
    handle::withdraw_all("the scene has ended, or a game was loaded");
}

pub fn clear() {
    PERFORMERS.take();
    handle::clear();
}

fn finish(assignment: &Assignment, result: Result<(), String>) {
    if !IS_STALE.get() {
        stage::change(|simulation| simulation.finish(&assignment.task, result)).ok();
    }
}

impl Performer {
    fn step(&mut self, agent: &Gd<LookaliveAgent>, assignments: &[Assignment], seconds: f32) {
        let is_for = |assignment: &Assignment, id: u64, action: &Action| {
            assignment.task.id() == id && assignment.action == *action
        };
        let withdrawn = self
            .running
            .extract_if(.., |(id, action, _)| !assignments.iter().any(|it| is_for(it, *id, action)));
        withdrawn.for_each(|(.., work)| work.stop());
        for assignment in assignments.iter().take_while(|_| agent.is_instance_valid() && !IS_STALE.get()) {
            let index = self.running.iter().position(|(id, action, _)| is_for(assignment, *id, action));
            let Some(index) = index.or_else(|| self.start(agent, assignment)) else { continue };
            let progress = match &mut self.running[index].2 {
                Work::Walk(walk) => walk.step(assignment, seconds),
                Work::Clip(clip) => clip.step(assignment),
                Work::Script(handle) => {
                    handle.bind_mut().update(assignment);
                    None
                }
            };
            if let Some(result) = progress {
                self.running.remove(index).2.stop();
                finish(assignment, result);
            }
        }
        let works = || self.running.iter().rev().map(|(.., work)| work);
        let clip =
            works().find_map(|work| if let Work::Clip(clip) = work { clip.whole_body() } else { None });
        let is_walking = works().any(|work| matches!(work, Work::Walk(walk) if walk.is_moving()));
        self.animator.show(clip, is_walking);
    }

    /// Returns the index of the new work, or `None` if the task has ended at once or gone back to the engine.
    fn start(&mut self, agent: &Gd<LookaliveAgent>, assignment: &Assignment) -> Option<usize> {
        let name = assignment.name();
        let work = match (extensions::find(Kind::Task, name), &assignment.action) {
            (Some(perform), _) => Ok(Work::Script(start_script(&perform, assignment))),
            (None, Action::Play(clip, _)) => match self.animator.clip(clip, assignment) {
                Err(_) if assignment.layer == TaskLayer::Head => {
                    stage::change(|simulation| simulation.hand_back(&assignment.task)).ok();
                    return None;
                }
                found => found.map(Work::Clip),
            },
            _ if Steering::TASKS.contains(&name) => {
                Ok(Work::Walk(Walk::new(agent.bind().get_character_body())))
            }
            _ => Err(format!("the object that had the task `{name}` has been freed")),
        };
        match work {
            Ok(work) => self.running.push((assignment.task.id(), assignment.action.clone(), work)),
            Err(reason) => {
                if REPORTED.with_borrow_mut(|reported| reported.insert(reason.clone())) {
                    log::error(&agent.get_path().to_string(), &reason);
                }
                finish(assignment, Err(reason));
                return None;
            }
        }
        Some(self.running.len() - 1)
    }

    fn stop(mut self) {
        self.running.into_iter().for_each(|(.., work)| work.stop());
        self.animator.show(None, false);
    }
}

impl Work {
    fn stop(self) {
        match self {
            Self::Walk(walk) => walk.stop(),
            Self::Clip(clip) => clip.stop(),
            Self::Script(mut handle) => handle.bind_mut().withdraw("another task has interrupted it"),
        }
    }
}

/// Calls the game's function. A function that awaits returns its paused state, which says when the function has ended.
fn start_script(perform: &Callable, assignment: &Assignment) -> Gd<LookaliveTask> {
    let mut handle = LookaliveTask::assigned(assignment);
    let returned = perform.callv(&varray![&handle]).try_to::<Gd<Object>>().ok();
    match returned.filter(|it| it.is_class("GDScriptFunctionState")) {
        Some(mut paused) => {
            let succeed = Callable::from_object_method(&handle, "succeed").unbind(1);
            paused.connect_flags("completed", &succeed, ConnectFlags::ONE_SHOT);
        }
        None => handle.bind_mut().succeed(),
    }
    handle
}
