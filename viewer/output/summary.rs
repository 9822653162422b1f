//! Who looked at what, for the end of a run.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

use lookalive_engine::{Event, EventKind, Name, Reason, Simulation};

use super::{counted, unnamed_subject};

/// With more agents than this, their looks are added together.
pub(super) const MOST_AGENTS_LISTED: usize = 12;
const MOST_ROWS: usize = 12;
const BAR_WIDTH: f64 = 30.0;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Subject {
    Thing(Name),
    Other(&'static str),
}

const NOTHING: Subject = Subject::Other("nothing");

struct History {
    current: Subject,
    since: f64,
    seconds: BTreeMap<Subject, f64>,
    shifts: usize,
}

impl History {
    fn close(&mut self, now: f64) {
        *self.seconds.entry(self.current.clone()).or_default() += now - self.since;
        self.since = now;
    }
}

#[derive(Default)]
pub(super) struct Summary(BTreeMap<Name, History>);

impl Summary {
    pub(super) fn note(&mut self, event: &Event) {
        let EventKind::Look { agent, at, why, cue, .. } = &event.kind else { return };
        let subject = match (at, why) {
            (Some(name), _) => Subject::Thing(name.clone()),
            (None, Reason::Animation) => Subject::Other("head animation"),
            (None, Reason::GazeOff) => Subject::Other("gaze off"),
            (None, _) => unnamed_subject(*why, *cue).map_or(NOTHING, Subject::Other),
        };
        let fresh = || History { current: NOTHING, since: event.time, seconds: BTreeMap::new(), shifts: 0 };
        let history = self.0.entry(agent.clone()).or_insert_with(fresh);
        history.close(event.time);
        history.shifts += usize::from(history.current != subject);
        history.current = subject;
    }

    pub(super) fn write(
        mut self,
        title: &str,
        simulation: &Simulation,
        out: &mut impl Write,
    ) -> io::Result<()> {
        let (now, agents) = (simulation.time(), simulation.agents().count());
        writeln!(out, "\n{title}: {now:.1} s, {}, seed {}", counted(agents, "agent"), simulation.seed())?;
        let mut everyone = BTreeMap::<Subject, f64>::new();
        let listed = self.0.len() <= MOST_AGENTS_LISTED;
        for (name, history) in &mut self.0 {
            let agent = simulation.find_agent(name).and_then(|agent| simulation.agent(agent).ok());
            if agent.is_some() {
                history.close(now);
            }
            history
                .seconds
                .iter()
                .for_each(|(subject, seconds)| *everyone.entry(subject.clone()).or_default() += seconds);
            if listed {
                let personality = agent.map_or_else(|| "removed".into(), |agent| agent.personality);
                writeln!(out, "\n{name} ({personality}), {} of gaze", counted(history.shifts, "shift"))?;
                write_shares(&history.seconds, out)?;
            }
        }
        if !listed {
            writeln!(out, "\nall agents together")?;
            write_shares(&everyone, out)?;
        }
        let lookable = simulation
            .things()
            .filter(|thing| thing.lookable && thing.kind == lookalive_engine::ThingKind::Target);
        let missed: BTreeSet<Name> = lookable
            .map(|thing| thing.name)
            .filter(|name| !everyone.contains_key(&Subject::Thing(name.clone())))
            .collect();
        if !missed.is_empty() {
            let named: Vec<&str> = missed.iter().take(MOST_ROWS).map(Name::as_str).collect();
            let more = if missed.len() > MOST_ROWS {
                format!(" and {} more", missed.len() - MOST_ROWS)
            } else {
                String::new()
            };
            writeln!(out, "\nNobody looked at: {}{more}", named.join(", "))?;
        }
        Ok(())
    }
}

fn write_shares(seconds: &BTreeMap<Subject, f64>, out: &mut impl Write) -> io::Result<()> {
    let total: f64 = seconds.values().sum();
    let rows =
        seconds.iter().filter(|&(_, &seconds)| seconds > 0.0).map(|(subject, seconds)| match subject {
            Subject::Thing(name) => (name.to_string(), seconds / total),
            Subject::Other(label) => (format!("({label})"), seconds / total),
        });
    let mut rows: Vec<(String, f64)> = rows.collect();
    rows.sort_by(|a, b| b.1.total_cmp(&a.1));
    if rows.len() > MOST_ROWS {
        let others = rows.split_off(MOST_ROWS - 1);
        rows.push((format!("({} others)", others.len()), others.iter().map(|row| row.1).sum()));
    }
    let width = rows.iter().map(|row| row.0.chars().count()).max().unwrap_or(0);
    rows.iter().try_for_each(|(label, share)| {
        writeln!(
            out,
            "  {label:<width$} {:>4.0}%  {}",
            share * 100.0,
            "█".repeat((share * BAR_WIDTH).ceil() as usize)
        )
    })
}
