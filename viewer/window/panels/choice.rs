//! One decision: its candidates' scores, and the draw.

use kiss3d::egui::{Align2, Color32, Rect, Sense, Shape, Stroke, Ui, pos2, vec2};
use lookalive_engine::{Candidate, Decision, Draw};

use super::traces;
use super::widgets::{aside, heading, swatch, write_in};
use crate::colors::Palette;
use crate::window::theme::{ACCENT, DARK, DIM, INK, RAISED, SMALL, WELL};
use crate::workbench::{Stack, Stacks, leaders};

/// The number of rows of candidates. The room is always reserved, so that the widgets below do not jump at each
/// decision.
const ROWS: usize = 6;
const ROW: f32 = 18.0;
const NAME_WIDTH: f32 = 92.0;
const SUM_WIDTH: f32 = 38.0;
/// The colour of each score term, in the order of the terms.
const TERM_COLORS: [Color32; 10] = [
    Color32::from_rgb(108, 164, 222),
    Color32::from_rgb(150, 140, 190),
    Color32::from_rgb(206, 122, 122),
    Color32::from_rgb(120, 192, 140),
    Color32::from_rgb(236, 176, 92),
    Color32::from_rgb(104, 200, 204),
    Color32::from_rgb(222, 150, 200),
    Color32::from_rgb(214, 214, 130),
    Color32::from_rgb(196, 200, 210),
    Color32::from_rgb(160, 120, 90),
];

/// `is_past` says that the current look does not come from this decision.
pub fn show(ui: &mut Ui, decision: &Decision, is_past: bool, now: f64, palette: &mut Palette) {
    let is_by_pull = decision.draw.is_none() && (decision.race.is_some() || decision.path.is_some());
    let when = match decision.why {
        Some(_) if is_past => format!("for an earlier look, {:.1} s ago", now - decision.time),
        Some(_) => format!("{:.1} s ago", now - decision.time),
        None => "as it decides".into(),
    };
    let shown = leaders(decision, ROWS);
    let of_all = match decision.candidates.len() {
        0 => ": nothing to pick from".into(),
        count if count > ROWS => format!(": {ROWS} of {count}"),
        _ => String::new(),
    };
    heading(ui, &format!("{}, {when}{of_all}", if is_by_pull { "Salience" } else { "Interest" }));
    let stacks = Stacks::of(&shown, is_by_pull);
    ui.scope(|ui| {
        ui.set_min_height(ROW * ROWS as f32);
        ui.spacing_mut().item_spacing.y = 0.0;
        for (candidate, stack) in shown.iter().zip(&stacks.each) {
            bar(ui, candidate, stack, &stacks, !is_past && decision.at.as_ref() == Some(&candidate.name));
        }
    });
    legend(ui, &stacks);
    if let Some(draw) = &decision.draw
        && !shown.is_empty()
    {
        strip(ui, draw);
    }
    traces::show(ui, decision, now, palette);
}

fn bar(ui: &mut Ui, candidate: &Candidate, stack: &Stack, all: &Stacks, is_chosen: bool) {
    let (row, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::hover());
    let (name, rest) = row.split_left_right_at_x(row.left() + NAME_WIDTH);
    let room = rest.with_max_x(rest.right() - SUM_WIDTH);
    let text_color = if is_chosen { ACCENT } else { INK };
    if is_chosen {
        ui.painter().rect_filled(row, 3.0, RAISED);
    }
    write_in(ui, name, &candidate.name, text_color);
    let x = |value: f32| room.left() + room.width() * all.share_along(value);
    for part in &stack.parts {
        let area = Rect::from_x_y_ranges(x(part.from)..=x(part.to), room.shrink(3.0).y_range());
        ui.painter().rect_filled(area, 0.0, TERM_COLORS[part.index % TERM_COLORS.len()]);
    }
    ui.painter().vline(x(0.0), row.y_range(), Stroke::new(1.0, INK));
    let sum = format!("{:.*}", all.decimals, stack.sum);
    ui.painter().text(row.right_center() - vec2(3.0, 0.0), Align2::RIGHT_CENTER, sum, SMALL, text_color);
    response.on_hover_ui(|ui| {
        ui.label(candidate.name.as_str());
        for part in &stack.parts {
            ui.monospace(format!("{:>+7.2}  {}", part.value, part.term));
        }
    });
}

fn legend(ui: &mut Ui, stacks: &Stacks) {
    for row in stacks.terms.chunks(3) {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            for &(index, term) in row {
                swatch(ui, TERM_COLORS[index % TERM_COLORS.len()]);
                aside(ui, format!("{term} "));
            }
        });
    }
}

fn strip(ui: &mut Ui, draw: &Draw) {
    heading(ui, "The chances, and where the draw fell");
    let (whole, _) = ui.allocate_exact_size(vec2(ui.available_width(), 26.0), Sense::hover());
    let area = whole.with_min_y(whole.top() + 8.0);
    let mut before = 0.0;
    let mut listed = Vec::new();
    let x = |share: f32| area.left() + area.width() * share;
    for &(reason, chance) in draw.chances.iter().filter(|(_, chance)| *chance > 0.0) {
        let part = Rect::from_x_y_ranges(x(before)..=x(before + chance), area.y_range());
        let is_drawn = (before..before + chance).contains(&draw.roll);
        ui.painter().rect_filled(part, 0.0, if is_drawn { ACCENT } else { RAISED });
        ui.painter().vline(part.right(), part.y_range(), Stroke::new(2.0, WELL));
        write_in(ui, part, reason.name(), if is_drawn { DARK } else { DIM });
        listed.push(format!("{} {:.0}%", reason.name(), 100.0 * chance));
        before += chance;
    }
    let tip = pos2(x(draw.roll), area.top());
    ui.painter().add(Shape::convex_polygon(
        vec![tip, tip + vec2(-5.0, -8.0), tip + vec2(5.0, -8.0)],
        INK,
        Stroke::NONE,
    ));
    aside(ui, listed.join(", "));
}
