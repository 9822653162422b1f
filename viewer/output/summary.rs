//! The summary, at the end of a run, of which agent looked at what.

use std::collections::BTreeMap;
use std::io::{self, Write};

use lookalive_engine::{Event, EventKind, Name, Simulation, Stage, ThingKind};

use super::counted;
use crate::timeline::{Look, Subject, looks_under_way};

/// With more agents than this, the looks of all agents are added together.
pub(super) const MAX_AGENTS_LISTED: usize = 12;
const MAX_ROWS: usize = 12;
const BAR_WIDTH: f64 = 30.0;

/// The seconds spent on each subject.
#[derive(Default)]
pub(super) struct Shares {
    seconds: BTreeMap<Subject, f64>,
    total: f64,
}

pub(super) struct Row<'a> {
    /// The row's subject, or `None` for the row that adds up the subjects with the least shares.
    pub(super) subject: Option<&'a Subject>,
    pub(super) label: String,
    pub(super) share: f64,
}

impl Shares {
    fn add(&mut self, subject: &Subject, seconds: f64) {
        *self.seconds.entry(subject.clone()).or_default() += seconds;
        self.total += seconds;
    }

    /// Returns the same time, added up by the tags of the things that were looked at. A thing with two tags counts for both.
    fn by_tag(&self, simulation: &Simulation) -> Self {
        let mut tagged = Self::default();
        for (subject, &seconds) in &self.seconds {
            let Subject::Thing(name) = subject else { continue };
            for tag in simulation.find(name).and_then(|thing| simulation.tags(thing).ok()).unwrap_or_default()
            {
                tagged.add(&Subject::Thing(tag), seconds);
            }
        }
        Self { total: self.total, ..tagged }
    }

    fn add_all(&mut self, other: &Self) {
        for (subject, &seconds) in &other.seconds {
            self.add(subject, seconds);
        }
    }

    /// Returns the subject's share of all the time, from 0 to 1.
    pub(super) fn of(&self, subject: &Subject) -> f64 {
        self.seconds
            .get(subject)
            .filter(|&&seconds| seconds > 0.0)
            .map_or(0.0, |seconds| seconds / self.total)
    }

    /// Returns the rows of the table, the greatest share first.
    pub(super) fn rows(&self) -> Vec<Row<'_>> {
        let row = |subject| Row {
            subject: Some(subject),
            label: Subject::to_string(subject),
            share: self.of(subject),
        };
        let mut rows: Vec<_> = self.seconds.keys().map(row).filter(|row| row.share > 0.0).collect();
        rows.sort_by(|a, b| b.share.total_cmp(&a.share));
        if rows.len() > MAX_ROWS {
            let others = rows.split_off(MAX_ROWS - 1);
            let label = format!("({} others)", others.len());
            let share = others.iter().map(|row| row.share).sum();
            rows.push(Row { subject: None, label, share });
        }
        rows
    }

    fn write(&self, out: &mut impl Write) -> io::Result<()> {
        let rows = self.rows();
        let width = rows.iter().map(|row| row.label.chars().count()).max().unwrap_or(0);
        for Row { label, share, .. } in &rows {
            let bar = "█".repeat((share * BAR_WIDTH).ceil() as usize);
            writeln!(out, "  {label:<width$} {:>4.0}%  {bar}", share * 100.0)?;
        }
        Ok(())
    }
}

struct History {
    current: Subject,
    since: f64,
    shares: Shares,
    shifts: usize,
}

impl History {
    fn close(&mut self, now: f64) {
        self.shares.add(&self.current, now - std::mem::replace(&mut self.since, now));
    }
}

#[derive(Default)]
pub(super) struct Summary(BTreeMap<Name, History>);

impl Summary {
    /// Starts with the looks that are under way, which a loaded game has.
    pub(super) fn new(simulation: &Simulation) -> Self {
        let since = simulation.time();
        let history = |(agent, look): (Name, Look)| {
            (agent, History { current: look.subject, since, shares: Shares::default(), shifts: 0 })
        };
        Self(looks_under_way(simulation).map(history).collect())
    }

    pub(super) fn note(&mut self, event: &Event) {
        let EventKind::Look { agent, at, why, cue, .. } = &event.kind else { return };
        let subject = Subject::of(at.as_ref(), *why, *cue);
        let fresh =
            || History { current: Subject::NOTHING, since: event.time, shares: Shares::default(), shifts: 0 };
        let history = self.0.entry(agent.clone()).or_insert_with(fresh);
        history.close(event.time);
        history.shifts += usize::from(history.current != subject);
        history.current = subject;
    }

    /// Adds the time of the looks that are still going on.
    pub(super) fn close(&mut self, simulation: &Simulation) {
        let present = self.0.iter_mut().filter(|(name, _)| simulation.find_agent(name).is_some());
        for (_, history) in present {
            history.close(simulation.time());
        }
    }

    pub(super) fn agents(&self) -> impl Iterator<Item = (&Name, &Shares)> {
        self.0.iter().map(|(name, history)| (name, &history.shares))
    }

    pub(super) fn everyone(&self) -> Shares {
        let mut everyone = Shares::default();
        self.agents().for_each(|(_, shares)| everyone.add_all(shares));
        everyone
    }

    /// Returns a title and the shares for each crowd, and for the looks by tag of each crowd and of everyone.
    pub(super) fn totals(&self, stage: &Stage) -> Vec<(String, Shares)> {
        let mut crowds = BTreeMap::<&str, Shares>::new();
        for (name, shares) in self.agents() {
            if let Some(crowd) = stage.crowd_of(name) {
                crowds.entry(crowd).or_default().add_all(shares);
            }
        }
        let mut totals = vec![("all agents, by tag".to_owned(), self.everyone().by_tag(stage.simulation()))];
        for (crowd, shares) in crowds.into_iter().take(MAX_AGENTS_LISTED) {
            let by_tag = shares.by_tag(stage.simulation());
            totals.extend([
                (format!("the crowd {crowd}"), shares),
                (format!("the crowd {crowd}, by tag"), by_tag),
            ]);
        }
        totals.retain(|(_, shares)| !shares.rows().is_empty());
        totals
    }

    pub(super) fn write(&self, title: &str, stage: &Stage, out: &mut impl Write) -> io::Result<()> {
        let simulation = stage.simulation();
        let now = simulation.time();
        let agents = simulation.agents().count();
        let everyone = self.everyone();
        writeln!(out, "\n{title}: {now:.1} s, {}, seed {}", counted(agents, "agent"), simulation.seed())?;
        if self.0.len() <= MAX_AGENTS_LISTED {
            for (name, history) in &self.0 {
                let agent = simulation.find_agent(name).and_then(|agent| simulation.agent(agent).ok());
                let personality = agent.map_or_else(|| "removed".into(), |agent| agent.personality);
                writeln!(out, "\n{name} ({personality}), {} of gaze", counted(history.shifts, "shift"))?;
                history.shares.write(out)?;
            }
        } else {
            writeln!(out, "\nall agents together")?;
            everyone.write(out)?;
        }
        for (title, shares) in self.totals(stage) {
            writeln!(out, "\n{title}")?;
            shares.write(out)?;
        }
        let lookable = simulation.things().filter(|thing| thing.lookable && thing.kind == ThingKind::Target);
        let is_missed = |name: &Name| !everyone.seconds.contains_key(&Subject::Thing(name.clone()));
        let missed: Vec<Name> = lookable.map(|thing| thing.name).filter(is_missed).collect();
        if !missed.is_empty() {
            let named: Vec<&str> = missed.iter().take(MAX_ROWS).map(Name::as_str).collect();
            let more = (missed.len() > MAX_ROWS).then(|| format!(" and {} more", missed.len() - MAX_ROWS));
            writeln!(out, "\nNobody looked at: {}{}", named.join(", "), more.unwrap_or_default())?;
        }
        Ok(())
    }
}
