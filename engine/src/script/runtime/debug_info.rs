//! Describes where scripts are paused and what they wait for, for the inspector.

use super::strands::Script;
use crate::base::Tick;
use crate::report::StrandReport;
use crate::script::positions::location;
use crate::script::wait::Wait;
use crate::simulation::Simulation;

/// The most strands that are listed for one script, and the most tasks for one strand. Handlers may pile up by the
/// thousand.
const MAX_LISTED: usize = 12;

impl Script {
    pub(crate) fn strand_reports(&self, simulation: &Simulation) -> Vec<StrandReport> {
        let own = &self.state.program.unit.source;
        let code = self.state.program.code(self.state.role);
        let paused = self.strands.iter().take(MAX_LISTED).filter_map(|strand| {
            let (source, position) = strand.coroutine.pause_point(code)?;
            let line = Some(location(source, position).line());
            Some(StrandReport {
                file: source.path().into(),
                line,
                status: self.describe(&strand.wait, simulation),
            })
        });
        let mut reports: Vec<_> = paused.collect();
        let events: Vec<&str> = self.state.handlers.iter().map(|(event, _)| event.as_str()).collect();
        let status = match &self.failure {
            Some(failure) => format!("has failed at line {}", failure.line()),
            None if !events.is_empty() => format!("listens for {}", events.join(", ")),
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
            Wait::Until(tick) | Wait::Beat(tick) => format!("waits {:.1} s more", left(*tick)),
            Wait::All(tasks) => listed(tasks, " and "),
            Wait::Any(tasks) => listed(tasks, " or "),
            Wait::Event(name, None) => format!("waits for the event {name}"),
            Wait::Event(name, Some(tick)) => {
                format!("waits for the event {name}, at most {:.1} s", left(*tick))
            }
        }
    }
}
