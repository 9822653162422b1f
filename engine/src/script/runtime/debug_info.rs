//! Where paused scripts stand, and what they wait for, in words.

use std::sync::Arc;

use rhai::{NativeCallContext, Position};

use super::coroutine::Script;
use super::errors;
use super::wait::Wait;
use crate::base::Tick;
use crate::config::Source;
use crate::report::StrandReport;
use crate::script::Program;
use crate::simulation::Simulation;

/// Of one script. Handlers may pile up by the thousand.
const MAX_LISTED: usize = 12;

/// The call at which a strand pauses.
#[derive(Clone)]
pub(crate) struct Pause {
    /// `None` for the script's own file.
    file: Option<Arc<Source>>,
    position: Position,
}

impl Pause {
    pub(crate) const AT_START: Self = Self { file: None, position: Position::START };

    pub(crate) fn at(call: &NativeCallContext<'_>, program: &Program) -> Self {
        let imported = call.call_source().filter(|&path| path != program.unit.source.path());
        let file = imported.and_then(|path| Some(Arc::clone(&program.family().get(path)?.unit.source)));
        Self { file, position: call.call_position() }
    }
}

impl Script {
    pub(crate) fn whereabouts(&self, simulation: &Simulation) -> Vec<StrandReport> {
        let own = &self.state.program.unit.source;
        let paused = self.pauses().take(MAX_LISTED).map(|(Pause { file, position }, wait)| {
            let source = file.as_ref().unwrap_or(own);
            let line = Some(errors::location(source, *position).line());
            StrandReport { file: source.path().into(), line, status: self.describe(wait, simulation) }
        });
        let mut reports: Vec<_> = paused.collect();
        let heeded: Vec<&str> = self.state.handlers.iter().map(|(event, _)| event.as_str()).collect();
        let status = match &self.failure {
            Some(failure) => format!("has failed at line {}", failure.line()),
            None if !heeded.is_empty() => format!("listens for {}", heeded.join(", ")),
            None if !reports.is_empty() => return reports,
            None if self.state.unstarted.is_empty() => "has ended".into(),
            None => "is about to start".into(),
        };
        reports.push(StrandReport { file: own.path().into(), line: None, status });
        reports
    }

    fn describe(&self, wait: &Wait, simulation: &Simulation) -> String {
        let left = |tick: Tick| simulation.clock().seconds_until(tick);
        let me = self.state.me.as_ref().map(|me| me.id);
        let listed = |tasks: &[crate::tasks::Task], word: &str| {
            let open = tasks.iter().filter(|task| !task.is_done()).take(MAX_LISTED);
            let open: Vec<_> = open.map(|task| simulation.mention(task, me)).collect();
            if open.is_empty() {
                "is about to go on".into()
            } else {
                format!("waits for {}", open.join(word))
            }
        };
        match wait {
            Wait::NextTick => "waits for its condition".into(),
            Wait::Until(tick) => format!("waits {:.1} s more", left(*tick)),
            Wait::All(tasks) => listed(tasks, " and "),
            Wait::Any(tasks) => listed(tasks, " or "),
            Wait::Event(name, None) => format!("waits for the event {name}"),
            Wait::Event(name, Some(tick)) => {
                format!("waits for the event {name}, at most {:.1} s", left(*tick))
            }
        }
    }
}
