//! One agent's looks and tasks along time.

use std::collections::VecDeque;
use std::fmt::Display;

use lookalive_engine::Color;
use maud::{Markup, html};

use super::hex;
use crate::chronicle::{Span, Story, round_step};
use crate::colors::{Palette, color_of_task};

/// In the drawing's units, which are about pixels.
const WIDTH: f64 = 740.0;
const LABELS: f64 = 64.0;
const ROW: f64 = 28.0;
const LETTER: f64 = 7.0;
/// Of spans that begin within this of each other only the first is drawn, so that a long run makes no huge page.
const FINEST: f64 = 0.5;

pub(super) fn draw(story: &Story, seconds: f64, palette: &mut Palette) -> Markup {
    let (scale, step) = ((WIDTH - LABELS - 16.0) / seconds.max(1e-3), round_step(seconds / 10.0));
    let bottom = ROW * (1 + story.tasks.len()) as f64;
    let ticks = (0..=(seconds / step + 1e-6) as usize).map(|count| count as f64 * step);
    html! {
        svg viewBox=(format!("0 0 {WIDTH} {}", bottom + 20.0)) role="img" aria-label="Timeline" {
            @for time in ticks {
                @let x = format!("{:.1}", LABELS + time * scale);
                line x1=(x) x2=(x) y2=(bottom + 2.0) stroke="#e3e5e9" {}
                text.dim x=(x) y=(bottom + 16.0) text-anchor="middle" { ((time * 100.0).round() / 100.0) " s" }
            }
            (row((0, "looks"), &story.looks, (scale, seconds), |look| {
                Some((palette.color(&look.subject)?, look.subject.to_string()))
            }))
            @for (index, (layer, deeds)) in story.tasks.iter().enumerate() {
                (row((index + 1, layer.name()), deeds, (scale, seconds), |deed| {
                    Some((color_of_task(deed.state), deed.task.to_string()))
                }))
            }
        }
    }
}

fn row<T: Display>(
    (index, name): (usize, &str),
    spans: &VecDeque<Span<T>>,
    (scale, now): (f64, f64),
    mut looks_of: impl FnMut(&T) -> Option<(Color, String)>,
) -> Markup {
    let (top, mut free_from) = (ROW * index as f64, 0.0);
    let drawn = spans.iter().filter_map(|span| {
        let (left, right) = (LABELS + span.start * scale, LABELS + span.end.unwrap_or(now) * scale);
        let looks = looks_of(&span.what).filter(|_| left >= free_from || right - left > FINEST)?;
        free_from = left + FINEST;
        Some((span, left, (right - left - FINEST).max(FINEST), looks))
    });
    html! {
        text.dim y=(top + 17.0) { (name) }
        @for (span, left, width, (color, label)) in drawn {
            g {
                title { (span) }
                rect x=(format!("{left:.1}")) y=(top + 1.0) width=(format!("{width:.1}")) height=(ROW - 4.0) rx="2" fill=(hex(color)) {}
                @if LETTER * label.chars().count() as f64 + 4.0 < width {
                    text x=(format!("{:.1}", left + 3.0)) y=(top + 17.0) { (label) }
                }
            }
        }
    }
}
