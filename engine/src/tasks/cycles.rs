//! Finds tasks that wait for each other in a cycle, and so could never start.

use std::collections::{BTreeMap, BTreeSet};

use hecs::World;

use super::group::{Group, Groups, groups_of};
use super::modifier::Preconditions;
use super::queue::Job;
use super::{Task, TaskQueue};
use crate::base::ThingId;

const MAX_TASKS_NAMED: usize = 8;

#[derive(Clone, Copy, PartialEq)]
enum WaitEdge {
    WaitsFor,
    QueuedBehind,
}

#[derive(Clone, Copy, PartialEq)]
enum VisitState {
    Unvisited,
    OnPath,
    /// The task leads to no cycle.
    Clear,
    Failed,
}

struct WaitNode {
    task: Task,
    waits_for: Vec<u64>,
    /// The nearest task ahead in the same queue that waits for something. The other tasks ahead end by themselves.
    behind: Option<u64>,
    mark: VisitState,
}

struct WaitGraph(BTreeMap<u64, WaitNode>);

/// Returns the tasks that must fail, each with a reason that names the task's cycle. Only the `performers` are searched,
/// and those whose tasks they wait for.
pub(super) fn find(world: &World, groups: &Groups, mut performers: Vec<ThingId>) -> Vec<(Task, String)> {
    let mut graph = WaitGraph(BTreeMap::new());
    let mut searched = BTreeSet::new();
    while let Some(performer) = performers.pop() {
        let Some(task_queue) =
            world.get::<&TaskQueue>(performer.0).ok().filter(|_| searched.insert(performer))
        else {
            continue;
        };
        graph.add(&task_queue);
        performers.extend(
            task_queue
                .queued
                .iter()
                .flat_map(|job| &job.preconditions.waits)
                .map(|(_, task)| task.performer()),
        );
        for Group { task, preconditions, members, .. } in groups_of(groups, &task_queue) {
            graph.insert(task, preconditions, members, None);
            performers
                .extend(preconditions.waits.iter().map(|(_, task)| task).chain(members).map(Task::performer));
        }
    }
    let starts: Vec<u64> = graph.0.keys().copied().collect();
    let mut failures = Vec::new();
    for start in starts {
        while let Some(cycle) = graph.cycle_from(start) {
            let reason = describe(&cycle);
            for (task, _) in cycle {
                graph.mark(task.id(), VisitState::Failed);
                failures.push((task, reason.clone()));
            }
        }
    }
    failures
}

impl WaitGraph {
    fn add(&mut self, task_queue: &TaskQueue) {
        let mut jobs: Vec<&Job> = task_queue.queued.iter().collect();
        jobs.sort_unstable_by_key(|job| (job.layer, job.sort_key()));
        for queue in jobs.chunk_by(|a, b| a.layer == b.layer) {
            let mut behind = None;
            for job in queue {
                self.insert(&job.task, &job.preconditions, &[], behind.filter(|_| !job.interrupts));
                if job.blocks_its_queue() {
                    behind = Some(job.task.id());
                }
            }
        }
    }

    fn insert(&mut self, task: &Task, preconditions: &Preconditions, members: &[Task], behind: Option<u64>) {
        let waits_for =
            preconditions.waits.iter().map(|(_, other)| other).chain(members).map(Task::id).collect();
        self.0.insert(
            task.id(),
            WaitNode { task: task.clone(), waits_for, behind, mark: VisitState::Unvisited },
        );
    }

    fn mark(&mut self, id: u64, mark: VisitState) {
        if let Some(node) = self.0.get_mut(&id) {
            node.mark = mark;
        }
    }

    fn mark_of(&self, id: u64) -> VisitState {
        self.0.get(&id).map_or(VisitState::Clear, |node| node.mark)
    }

    fn next_open_edge(&self, id: u64) -> Option<(u64, WaitEdge)> {
        let node = self.0.get(&id)?;
        // A failed task leaves its queue, and the tasks behind it move up.
        let behind = std::iter::successors(node.behind, |id| self.0.get(id)?.behind)
            .find(|&id| self.mark_of(id) != VisitState::Failed);
        let waits = node.waits_for.iter().map(|&id| (id, WaitEdge::WaitsFor));
        waits
            .chain(behind.map(|id| (id, WaitEdge::QueuedBehind)))
            .find(|&(id, _)| matches!(self.mark_of(id), VisitState::Unvisited | VisitState::OnPath))
    }

    /// Returns a cycle that can be reached from `start`. The search is depth first and does not recurse, since a chain
    /// of waits may be thousands of tasks long.
    fn cycle_from(&mut self, start: u64) -> Option<Vec<(Task, WaitEdge)>> {
        let mut path: Vec<(u64, WaitEdge)> = Vec::new();
        let mut current = Some(start).filter(|&id| self.mark_of(id) == VisitState::Unvisited)?;
        loop {
            self.mark(current, VisitState::OnPath);
            let Some((next, edge)) = self.next_open_edge(current) else {
                self.mark(current, VisitState::Clear);
                current = path.pop()?.0;
                continue;
            };
            path.push((current, edge));
            if self.mark_of(next) == VisitState::OnPath {
                for &(id, _) in &path {
                    self.mark(id, VisitState::Unvisited);
                }
                let first = path.iter().position(|&(id, _)| id == next)?;
                return Some(self.tasks_to_fail(&path[first..]));
            }
            current = next;
        }
    }

    /// Returns the tasks of a cycle, without any task that only stands between two others in a queue.
    fn tasks_to_fail(&self, cycle: &[(u64, WaitEdge)]) -> Vec<(Task, WaitEdge)> {
        let arrivals = cycle.iter().cycle().skip(cycle.len() - 1).map(|&(_, edge)| edge);
        let steps = cycle.iter().zip(arrivals);
        let involved = steps
            .filter(|&(&(_, leaves), arrives)| leaves == WaitEdge::WaitsFor || arrives == WaitEdge::WaitsFor);
        involved.filter_map(|(&(id, edge), _)| Some((self.0.get(&id)?.task.clone(), edge))).collect()
    }
}

fn describe(cycle: &[(Task, WaitEdge)]) -> String {
    let steps = cycle.iter().take(MAX_TASKS_NAMED).enumerate().map(|(index, (task, edge))| {
        let which = if index == 0 { "" } else { ", which" };
        let verb = if *edge == WaitEdge::WaitsFor { "waits for" } else { "is queued behind" };
        format!("{task}{which} {verb} ")
    });
    let end = match cycle {
        [_] => "itself".to_owned(),
        [(first, _), ..] if cycle.len() <= MAX_TASKS_NAMED => first.to_string(),
        _ => format!("{} more that lead back to the first", cycle.len().saturating_sub(MAX_TASKS_NAMED)),
    };
    format!("a ring of waits: {}{end}", steps.collect::<String>())
}
