//! Finds tasks that wait for each other in a ring, and so could never start.

use std::collections::BTreeMap;

use hecs::World;

use super::agenda::Job;
use super::groups::Group;
use super::modifier::Terms;
use super::{Agenda, Task};

const MOST_TASKS_NAMED: usize = 8;

#[derive(Clone, Copy, PartialEq)]
enum Link {
    WaitsFor,
    QueuedBehind,
}

#[derive(Clone, Copy, PartialEq)]
enum Mark {
    Unvisited,
    OnPath,
    /// It leads to no ring.
    Clear,
    Failed,
}

struct Node {
    task: Task,
    waits_for: Vec<u64>,
    /// The nearest task before it in its queue that waits for something. Others end by themselves.
    behind: Option<u64>,
    mark: Mark,
}

struct Graph(BTreeMap<u64, Node>);

/// The tasks to fail, each with a reason that names its ring.
pub(super) fn find(world: &World, groups: &BTreeMap<u64, Group>) -> Vec<(Task, String)> {
    let mut graph = Graph(BTreeMap::new());
    for agenda in &mut world.query::<&Agenda>() {
        graph.add(agenda);
    }
    for Group { task, terms, members, .. } in groups.values() {
        graph.insert(task, terms, members, None);
    }
    let starts: Vec<u64> = graph.0.keys().copied().collect();
    let mut failures = Vec::new();
    for start in starts {
        while let Some(ring) = graph.ring_from(start) {
            let reason = describe(&ring);
            for (task, _) in ring {
                graph.mark(task.id(), Mark::Failed);
                failures.push((task, reason.clone()));
            }
        }
    }
    failures
}

impl Graph {
    fn add(&mut self, agenda: &Agenda) {
        let mut jobs: Vec<&Job> = agenda.queued.iter().collect();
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

    fn insert(&mut self, task: &Task, terms: &Terms, members: &[Task], behind: Option<u64>) {
        let waits_for = terms.waits.iter().map(|(_, other)| other).chain(members).map(Task::id).collect();
        self.0.insert(task.id(), Node { task: task.clone(), waits_for, behind, mark: Mark::Unvisited });
    }

    fn mark(&mut self, id: u64, mark: Mark) {
        self.0.entry(id).and_modify(|node| node.mark = mark);
    }

    fn mark_of(&self, id: u64) -> Mark {
        self.0.get(&id).map_or(Mark::Clear, |node| node.mark)
    }

    fn open_link(&self, id: u64) -> Option<(u64, Link)> {
        let node = self.0.get(&id)?;
        // A failed task leaves its queue, and those behind it move up.
        let behind = std::iter::successors(node.behind, |id| self.0.get(id)?.behind)
            .find(|&id| self.mark_of(id) != Mark::Failed);
        let waits = node.waits_for.iter().map(|&id| (id, Link::WaitsFor));
        waits
            .chain(behind.map(|id| (id, Link::QueuedBehind)))
            .find(|&(id, _)| matches!(self.mark_of(id), Mark::Unvisited | Mark::OnPath))
    }

    /// Depth first, without recursion: a chain of waits may be thousands long.
    fn ring_from(&mut self, start: u64) -> Option<Vec<(Task, Link)>> {
        let mut path: Vec<(u64, Link)> = Vec::new();
        let mut current = Some(start).filter(|&id| self.mark_of(id) == Mark::Unvisited)?;
        loop {
            self.mark(current, Mark::OnPath);
            let Some((next, link)) = self.open_link(current) else {
                self.mark(current, Mark::Clear);
                current = path.pop()?.0;
                continue;
            };
            path.push((current, link));
            if self.mark_of(next) == Mark::OnPath {
                path.iter().for_each(|&(id, _)| self.mark(id, Mark::Unvisited));
                let first = path.iter().position(|&(id, _)| id == next)?;
                return Some(self.culprits(&path[first..]));
            }
            current = next;
        }
    }

    /// Leaves out tasks that only stand between two others in a queue.
    fn culprits(&self, ring: &[(u64, Link)]) -> Vec<(Task, Link)> {
        let arrivals = ring.iter().cycle().skip(ring.len() - 1).map(|&(_, link)| link);
        let steps = ring.iter().zip(arrivals);
        let involved =
            steps.filter(|&(&(_, leaves), arrives)| leaves == Link::WaitsFor || arrives == Link::WaitsFor);
        involved.filter_map(|(&(id, link), _)| Some((self.0.get(&id)?.task.clone(), link))).collect()
    }
}

fn describe(ring: &[(Task, Link)]) -> String {
    let steps = ring.iter().take(MOST_TASKS_NAMED).enumerate().map(|(index, (task, link))| {
        let which = if index == 0 { "" } else { ", which" };
        let verb = if *link == Link::WaitsFor { "waits for" } else { "is queued behind" };
        format!("{task}{which} {verb} ")
    });
    let end = match ring {
        [_] => "itself".to_owned(),
        [(first, _), ..] if ring.len() <= MOST_TASKS_NAMED => first.to_string(),
        _ => format!("{} more that lead back to the first", ring.len().saturating_sub(MOST_TASKS_NAMED)),
    };
    format!("a ring of waits: {}{end}", steps.collect::<String>())
}
