//! Finds tasks that wait for each other in a cycle, and so could never start.

use std::collections::BTreeMap;

use hecs::World;

use super::groups::Group;
use super::modifier::Preconditions;
use super::queue::Job;
use super::{Task, TaskQueue};

const MAX_TASKS_NAMED: usize = 8;

#[derive(Clone, Copy, PartialEq)]
enum Link {
    WaitsFor,
    QueuedBehind,
}

#[derive(Clone, Copy, PartialEq)]
enum VisitState {
    Unvisited,
    OnPath,
    /// It leads to no cycle.
    Clear,
    Failed,
}

struct Node {
    task: Task,
    waits_for: Vec<u64>,
    /// The nearest task before it in its queue that waits for something. Others end by themselves.
    behind: Option<u64>,
    mark: VisitState,
}

struct Graph(BTreeMap<u64, Node>);

/// The tasks to fail, each with a reason that names its cycle.
pub(super) fn find(world: &World, groups: &BTreeMap<u64, Group>) -> Vec<(Task, String)> {
    let mut graph = Graph(BTreeMap::new());
    for task_queue in &mut world.query::<&TaskQueue>() {
        graph.add(task_queue);
    }
    for Group { task, terms, members, .. } in groups.values() {
        graph.insert(task, terms, members, None);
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

impl Graph {
    fn add(&mut self, task_queue: &TaskQueue) {
        let mut jobs: Vec<&Job> = task_queue.queued.iter().collect();
        jobs.sort_unstable_by_key(|job| (job.layer, job.turn()));
        for queue in jobs.chunk_by(|a, b| a.layer == b.layer) {
            let mut behind = None;
            for job in queue {
                self.insert(&job.task, &job.terms, &[], behind.filter(|_| !job.interrupts));
                if job.holds_its_queue() {
                    behind = Some(job.task.id());
                }
            }
        }
    }

    fn insert(&mut self, task: &Task, terms: &Preconditions, members: &[Task], behind: Option<u64>) {
        let waits_for = terms.waits.iter().map(|(_, other)| other).chain(members).map(Task::id).collect();
        self.0.insert(task.id(), Node { task: task.clone(), waits_for, behind, mark: VisitState::Unvisited });
    }

    fn mark(&mut self, id: u64, mark: VisitState) {
        self.0.entry(id).and_modify(|node| node.mark = mark);
    }

    fn mark_of(&self, id: u64) -> VisitState {
        self.0.get(&id).map_or(VisitState::Clear, |node| node.mark)
    }

    fn open_link(&self, id: u64) -> Option<(u64, Link)> {
        let node = self.0.get(&id)?;
        // A failed task leaves its queue, and those behind it move up.
        let behind = std::iter::successors(node.behind, |id| self.0.get(id)?.behind)
            .find(|&id| self.mark_of(id) != VisitState::Failed);
        let waits = node.waits_for.iter().map(|&id| (id, Link::WaitsFor));
        waits
            .chain(behind.map(|id| (id, Link::QueuedBehind)))
            .find(|&(id, _)| matches!(self.mark_of(id), VisitState::Unvisited | VisitState::OnPath))
    }

    /// Depth first, without recursion: a chain of waits may be thousands long.
    fn cycle_from(&mut self, start: u64) -> Option<Vec<(Task, Link)>> {
        let mut path: Vec<(u64, Link)> = Vec::new();
        let mut current = Some(start).filter(|&id| self.mark_of(id) == VisitState::Unvisited)?;
        loop {
            self.mark(current, VisitState::OnPath);
            let Some((next, link)) = self.open_link(current) else {
                self.mark(current, VisitState::Clear);
                current = path.pop()?.0;
                continue;
            };
            path.push((current, link));
            if self.mark_of(next) == VisitState::OnPath {
                path.iter().for_each(|&(id, _)| self.mark(id, VisitState::Unvisited));
                let first = path.iter().position(|&(id, _)| id == next)?;
                return Some(self.culprits(&path[first..]));
            }
            current = next;
        }
    }

    /// Leaves out tasks that only stand between two others in a queue.
    fn culprits(&self, cycle: &[(u64, Link)]) -> Vec<(Task, Link)> {
        let arrivals = cycle.iter().cycle().skip(cycle.len() - 1).map(|&(_, link)| link);
        let steps = cycle.iter().zip(arrivals);
        let involved =
            steps.filter(|&(&(_, leaves), arrives)| leaves == Link::WaitsFor || arrives == Link::WaitsFor);
        involved.filter_map(|(&(id, link), _)| Some((self.0.get(&id)?.task.clone(), link))).collect()
    }
}

fn describe(cycle: &[(Task, Link)]) -> String {
    let steps = cycle.iter().take(MAX_TASKS_NAMED).enumerate().map(|(index, (task, link))| {
        let which = if index == 0 { "" } else { ", which" };
        let verb = if *link == Link::WaitsFor { "waits for" } else { "is queued behind" };
        format!("{task}{which} {verb} ")
    });
    let end = match cycle {
        [_] => "itself".to_owned(),
        [(first, _), ..] if cycle.len() <= MAX_TASKS_NAMED => first.to_string(),
        _ => format!("{} more that lead back to the first", cycle.len().saturating_sub(MAX_TASKS_NAMED)),
    };
    format!("a ring of waits: {}{end}", steps.collect::<String>())
}
