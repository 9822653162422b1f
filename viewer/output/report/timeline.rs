//! One agent's timeline: a row for each thing that the agent looked at, with its share, and a row for each layer of
//! tasks.

use std::fmt::Display;
use std::ops::Range;

use lookalive_engine::Color;
use maud::{Markup, html};

use super::{NOTHING, hex};
use crate::colors::{Palette, color_of_task};
use crate::output::summary::Shares;
use crate::timeline::{AgentTimeline, Span, round_step};

/// The timeline's width in SVG units, which are about pixels. The other lengths here are in SVG units too.
const WIDTH: f64 = 1080.0;
const LABELS: f64 = 130.0;
const SHARES: f64 = 130.0;
const ROW: f64 = 19.0;
const LETTER: f64 = 7.0;
/// Of spans that end within this many SVG units of each other only the first is drawn, so that a long run does not make
/// a huge page.
const FINEST: f64 = 0.6;

#[derive(Clone, Copy)]
struct Axis {
    start: f64,
    end: f64,
}

impl Axis {
    fn x(self, time: f64) -> f64 {
        (10.0
            * (LABELS + (WIDTH - LABELS - SHARES) * (time - self.start) / (self.end - self.start).max(1e-3)))
        .round()
            / 10.0
    }
}

pub(super) fn draw(
    agent_timeline: &AgentTimeline,
    shares: &Shares,
    Range { start, end }: Range<f64>,
    palette: &mut Palette,
) -> Markup {
    let axis = Axis { start, end };
    let step = round_step((end - start) / 10.0);
    let rows = shares.rows();
    let top_of = |index: usize| ROW * index as f64 + if index < rows.len() { 0.0 } else { ROW / 2.0 };
    let bottom = top_of(rows.len() + agent_timeline.tasks.len());
    let greatest = rows.iter().map(|row| row.share).fold(1e-9, f64::max);
    html! {
        svg viewBox=(format!("0 0 {WIDTH} {}", bottom + 18.0)) role="img" aria-label="Timeline" {
            @for time in ((start / step - 1e-6).ceil() as usize..=(end / step + 1e-6) as usize).map(|count| count as f64 * step) {
                line x1=(axis.x(time)) x2=(axis.x(time)) y2=(bottom) stroke="#e3e5e9" {}
                text.dim x=(axis.x(time)) y=(bottom + 14.0) text-anchor="middle" { ((time * 100.0).round() / 100.0) " s" }
            }
            @for (index, row) in rows.iter().enumerate() {
                @let color = row.subject.and_then(|subject| palette.color(subject)).unwrap_or(NOTHING);
                @let own = agent_timeline.looks.iter().filter(|look| {
                    rows.iter().map(|it| it.subject).find(|&it| it == Some(&look.what.subject)).flatten() == row.subject
                });
                g transform=(format!("translate(0 {})", top_of(index))) {
                    text y="13" { title { (row.label) } (shortened(&row.label, LABELS - 8.0)) }
                    (spans(own, axis, |_| (color, "")))
                    text x=(WIDTH - SHARES + 50.0) y="13" text-anchor="end" { (format!("{:.0}%", 100.0 * row.share)) }
                    rect x=(WIDTH - SHARES + 56.0) y="4" width=(format!("{:.1}", (SHARES - 56.0) * row.share / greatest)) height="10" rx="2" fill=(hex(color)) {}
                }
            }
            @for (index, (layer, task_spans)) in agent_timeline.tasks.iter().enumerate() {
                g transform=(format!("translate(0 {})", top_of(rows.len() + index))) {
                    text.dim y="13" { "tasks: " (layer.name()) }
                    (spans(task_spans.iter(), axis, |task_span| (color_of_task(task_span.state), &task_span.task)))
                }
            }
        }
    }
}

fn spans<'a, T: Display + 'a>(
    spans: impl Iterator<Item = &'a Span<T>>,
    axis: Axis,
    style_of: impl Fn(&'a T) -> (Color, &'a str),
) -> Markup {
    let mut free_from = 0.0;
    let drawn = spans.filter_map(|span| {
        let left = axis.x(span.start);
        let right = axis.x(span.end.unwrap_or(axis.end));
        if right >= free_from {
            free_from = right.max(left + FINEST) + FINEST;
            Some((span, left, (right - left - FINEST).max(FINEST), style_of(&span.what)))
        } else {
            None
        }
    });
    html! {
        @for (span, left, width, (color, label)) in drawn {
            rect x=(left) y="1" width=(format!("{width:.1}")) height=(ROW - 3.0) rx="2" fill=(hex(color)) { title { (span) } }
            @if !label.is_empty() && shortened(label, width - 4.0) == label {
                text x=(left + 3.0) y="13" pointer-events="none" { (label) }
            }
        }
    }
}

fn shortened(text: &str, width: f64) -> String {
    let most = (width / LETTER) as usize;
    if text.chars().count() <= most {
        text.into()
    } else {
        text.chars().take(most.saturating_sub(1)).chain(['…']).collect()
    }
}
