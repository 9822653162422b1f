//! Plots evidence as it grows, both for the choice between path and surroundings and for the race.

use kiss3d::egui::{Align2, Color32, Pos2, Rect, Sense, Shape, Stroke, Ui, pos2, vec2};
use lookalive_engine::{Decision, Evidence};

use super::widgets::{aside, heading};
use crate::colors::Palette;
use crate::timeline::Subject;
use crate::window::paint::to_color32;
use crate::window::theme::{ACCENT, DIM, RAISED, SMALL, WELL};

const HEIGHT: f32 = 76.0;
/// The width, in points, that is kept at the right for the names of the leaders.
const NAMES: f32 = 78.0;
/// The seconds that the plot spans, unless the decision took longer.
const SHORTEST: f32 = 0.4;
const MAX_TRACES: usize = 12;

pub fn show(ui: &mut Ui, decision: &Decision, now: f64, palette: &mut Palette) {
    // A choice that had to be made at once did not wait for its evidence.
    let until = if decision.why.is_some() { f64::INFINITY } else { now };
    if let Some((terms, evidence)) = &decision.path {
        heading(ui, "Path or surroundings");
        let plot = Plot::new(ui, evidence, -evidence.bound, until);
        plot.level(ui, evidence.bound, "path");
        plot.level(ui, -evidence.bound, "surroundings");
        for trace in &evidence.traces {
            plot.trace(ui, trace, ACCENT);
        }
        let slope = terms.slope.round() + 0.0;
        let since = terms.since_path;
        let distraction = terms.distraction;
        aside(
            ui,
            format!("slope {slope}°, {since:.1} s since the last look at it, distraction {distraction:.2}"),
        );
    }
    if let Some(evidence) = &decision.race {
        heading(ui, "The race to the threshold");
        let plot = Plot::new(ui, evidence, 0.0, until);
        plot.level(ui, evidence.bound, "");
        let racers =
            decision.candidates.iter().map(|it| Subject::Thing(it.name.clone())).chain([Subject::NOTHING]);
        let mut racers: Vec<_> = racers.zip(&evidence.traces).collect();
        racers.sort_by(|a, b| plot.latest(b.1).total_cmp(&plot.latest(a.1)));
        let mut free_from = plot.area.top() - 6.0;
        for (racer, trace) in racers.into_iter().take(MAX_TRACES) {
            let color = palette.color(&racer).map_or(DIM, to_color32);
            let y = plot.trace(ui, trace, color).y.max(free_from + 6.0);
            if y <= plot.area.bottom() {
                plot.name(ui, y, &racer.to_string(), color);
                free_from = y + 6.0;
            }
        }
    }
}

struct Plot {
    area: Rect,
    least: f32,
    most: f32,
    /// The number of steps along the whole plot.
    steps: f32,
    /// The number of each trace's values that have been reached so far.
    shown: usize,
}

impl Plot {
    fn new(ui: &mut Ui, evidence: &Evidence, least: f32, until: f64) -> Self {
        let (whole, _) = ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::hover());
        ui.painter().rect_filled(whole, 4.0, WELL);
        let taken = evidence.traces.first().map_or(0, Vec::len).saturating_sub(1) as f32;
        Self {
            area: whole.shrink2(vec2(6.0, 9.0)).with_max_x(whole.right() - NAMES),
            least,
            most: evidence.bound,
            steps: taken.max(SHORTEST / evidence.step),
            shown: (((until - evidence.start) / f64::from(evidence.step)) as usize).saturating_add(1),
        }
    }

    fn y(&self, value: f32) -> f32 {
        self.area.bottom() - self.area.height() * ((value - self.least) / (self.most - self.least)).min(1.0)
    }

    fn latest(&self, trace: &[f32]) -> f32 {
        trace.iter().take(self.shown).next_back().copied().unwrap_or(0.0)
    }

    fn level(&self, ui: &Ui, value: f32, name: &str) {
        ui.painter().hline(self.area.x_range(), self.y(value), Stroke::new(1.0, RAISED));
        self.name(ui, self.y(value), name, DIM);
    }

    fn name(&self, ui: &Ui, y: f32, name: &str, color: Color32) {
        ui.painter().text(pos2(self.area.right() + 4.0, y), Align2::LEFT_CENTER, name, SMALL, color);
    }

    /// Draws a trace, and returns the point at which the trace ends.
    fn trace(&self, ui: &Ui, trace: &[f32], color: Color32) -> Pos2 {
        let place = |(step, &value)| {
            pos2(self.area.left() + self.area.width() * step as f32 / self.steps, self.y(value))
        };
        let points: Vec<Pos2> = trace.iter().take(self.shown).enumerate().map(place).collect();
        let end = points.last().copied().unwrap_or(self.area.left_bottom());
        ui.painter().add(Shape::line(points, Stroke::new(1.5, color)));
        ui.painter().circle_filled(end, 2.5, color);
        end
    }
}
