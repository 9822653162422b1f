//! Writes the HTML page for `--report`. The page needs no other file, and runs no script.

mod map;
mod overlooked;
mod timeline;

use std::collections::BTreeMap;

use lookalive_engine::{Color, Event, Name, Simulation};
use map::Trails;
use maud::{DOCTYPE, Markup, PreEscaped, html};
use overlooked::Survey;

use super::summary::{Shares, Summary};
use super::{Line, Log, counted};
use crate::colors::{Palette, color_of};
use crate::playback::Playback;
use crate::timeline::Timeline;

/// The most agents that get a section of their own.
const MAX_AGENTS: usize = 24;
/// The most lines of output that the page shows.
const MAX_LINES: usize = 200;
/// The seconds between the samples of a small scene.
const SAMPLING: f64 = 0.2;
/// A larger scene waits another `SAMPLING` seconds between samples for each this many agents.
const AGENTS_A_STEP: usize = 200;

const NOTHING: Color = Color([213, 216, 221]);

#[derive(Default)]
pub(super) struct Report {
    timeline: Timeline,
    trails: Trails,
    survey: Survey,
    next_sample: f64,
    log: Log,
    lines: Vec<String>,
    lines_left_out: usize,
}

impl Report {
    pub(super) fn new(simulation: &Simulation) -> Self {
        Self { timeline: Timeline::new(simulation), ..Self::default() }
    }

    pub(super) fn note(&mut self, event: &Event) {
        self.timeline.note(event);
        match self.log.line(event) {
            Some(Line::Remark(line) | Line::Problem(line)) if self.lines.len() < MAX_LINES => {
                self.lines.push(line)
            }
            Some(_) => self.lines_left_out += 1,
            None => {}
        }
    }

    /// Samples the trails and the targets' visibility, if a sample is due. Call this after each tick.
    pub(super) fn sample(&mut self, playback: &Playback) {
        let simulation = playback.stage.simulation();
        if simulation.time() >= self.next_sample {
            let things: Vec<_> = simulation.things().collect();
            let agents: Vec<_> = simulation.agents().collect();
            self.trails.sample(&agents);
            self.survey.sample(simulation, &things, &agents);
            self.next_sample =
                simulation.time() + SAMPLING * agents.len().div_ceil(AGENTS_A_STEP).max(1) as f64;
        }
    }

    pub(super) fn page(&self, playback: &Playback, summary: &Summary) -> String {
        let simulation = playback.stage.simulation();
        let mut palette = Palette::default();
        let things: BTreeMap<Name, _> =
            simulation.things().map(|thing| (thing.name.clone(), thing)).collect();
        let seconds = simulation.time();
        let agents = summary.agents().count();
        let everyone = summary.everyone();
        let overlooked = self.survey.overlooked(&everyone);
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
                    title { (playback.title) " · Lookalive" }
                    style { (PreEscaped(include_str!("style.css"))) }
                }
                body {
                    h1 { (playback.title) }
                    p.dim { (format!("{seconds:.1} s, {}, seed {}", counted(simulation.agents().count(), "agent"), simulation.seed())) }
                    div.pair {
                        section { h2 { "From above" } (map::draw(simulation.ground(), &things, &self.trails, &everyone)) }
                        section { h2 { "Where everyone looked" } (bars(&everyone, &mut palette)) }
                    }
                    div.pair {
                        @for (title, shares) in summary.totals(&playback.stage) {
                            section { h2 { "Looks of " (title) } (bars(&shares, &mut palette)) }
                        }
                    }
                    (overlooked)
                    @for (name, shares) in summary.agents().take(MAX_AGENTS) {
                        section {
                            h2 {
                                @if let Some(thing) = things.get(name) { span.dot style={ "background:" (hex(color_of(thing))) } {} }
                                (name) " "
                                span.dim { (simulation.find_agent(name).and_then(|it| simulation.agent(it).ok()).map_or("removed".into(), |it| it.personality)) }
                            }
                            @if let Some(agent_timeline) = self.timeline.of_agent(name) { (timeline::draw(agent_timeline, shares, playback.start_time()..seconds, &mut palette)) }
                        }
                    }
                    @if agents > MAX_AGENTS { p.dim { "These are the first " (MAX_AGENTS) " of " (agents) " agents." } }
                    @if !self.lines.is_empty() {
                        section {
                            h2 { "Output" }
                            pre { (self.lines.join("\n")) }
                            @if self.lines_left_out > 0 { p.dim { "And " (self.lines_left_out) " more." } }
                        }
                    }
                }
            }
        };
        page.into_string()
    }
}

fn bars(shares: &Shares, palette: &mut Palette) -> Markup {
    let rows = shares.rows();
    let greatest = rows.iter().map(|row| row.share).fold(1e-9, f64::max);
    html! {
        div.bars {
            @for row in rows {
                @let color = row.subject.and_then(|subject| palette.color(subject)).unwrap_or(NOTHING);
                span title=(row.label) { (row.label) }
                span { i style=(format!("width:{:.1}%;background:{}", 100.0 * row.share / greatest, hex(color))) {} }
                b { (format!("{:.0}%", 100.0 * row.share)) }
            }
        }
    }
}

fn hex(Color([red, green, blue]): Color) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}
