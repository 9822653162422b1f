//! The timeline of looks and tasks. Dragging in the timeline scrubs through time, and a click in the future plays ahead.

use std::collections::VecDeque;
use std::fmt::Display;

use kiss3d::egui::{Align2, Color32, Id, Rangef, Rect, Response, ScrollArea, Sense, Stroke, Ui, pos2, vec2};
use lookalive_engine::{Color, Name};

use super::widgets::write_in;
use crate::colors::color_of_task;
use crate::timeline::{Span, round_step};
use crate::window::paint::{color_of_agent, to_color32};
use crate::window::theme::{AMBER, DARK, DIM, INK, RAISED, SMALL, WELL};
use crate::window::ui_state::UiState;
use crate::workbench::{Frame, Lane, TimeRange, lanes};

const ROW: f32 = 17.0;
const NAMES: f32 = 150.0;
const SCROLL_BAR: f32 = 12.0;
const LENGTHS: [(f64, &str); 4] = [(f64::INFINITY, "all"), (120.0, "2 min"), (30.0, "30 s"), (8.0, "8 s")];

#[derive(Clone, Default)]
struct State {
    time_range: TimeRange,
    /// The agent whose row was last scrolled into view.
    shown: Option<Name>,
}

fn with_state<R>(ui: &Ui, work: impl FnOnce(&mut State) -> R) -> R {
    ui.data_mut(|data| work(data.get_temp_mut_or_default(Id::new("timeline state"))))
}

pub fn choose_length(ui: &mut Ui) {
    let mut wanted = with_state(ui, |state| state.time_range.wanted);
    for (seconds, name) in LENGTHS {
        ui.selectable_value(&mut wanted, seconds, name);
    }
    with_state(ui, |state| state.time_range.wanted = wanted);
}

/// Converts between simulated seconds and x on the screen.
#[derive(Clone, Copy)]
struct Axis {
    across: Rangef,
    time_range: TimeRange,
    now: f64,
}

impl Axis {
    fn x(self, time: f64) -> f32 {
        self.across.clamp(self.across.min + self.across.span() * self.time_range.share_of(time) as f32)
    }

    fn time(self, x: f32) -> f64 {
        self.time_range.time_at(f64::from((x - self.across.min) / self.across.span()))
    }
}

pub fn show(ui: &mut Ui, state: &mut UiState, frame: &Frame) {
    let whole = ui.available_rect_before_wrap();
    let now = state.session.now();
    let selected = state.session.selected.clone();
    let (time_range, is_new) = with_state(ui, |state| {
        state.time_range.hold(frame.time, now);
        (state.time_range, std::mem::replace(&mut state.shown, selected.clone()) != selected)
    });
    let axis =
        Axis { across: Rangef::new(whole.left() + NAMES, whole.right() - SCROLL_BAR), time_range, now };
    ui.spacing_mut().item_spacing.y = 0.0;
    let mut tracks = vec![ruler(ui, axis)];

    let UiState { session, palette, .. } = state;
    let lanes = lanes(frame, selected.as_ref(), &session.timeline, session.earlier.as_ref());
    let own = lanes
        .iter()
        .position(|lane| matches!(lane, Lane::Looks(agent, _) if Some(&agent.name) == selected.as_ref()));
    let mut list = ScrollArea::vertical().auto_shrink(false);
    let mut clicked = None;
    if let Some(index) = own.filter(|_| is_new) {
        list = list.vertical_scroll_offset(ROW * (index as f32 - 2.0).max(0.0));
    }
    list.show_rows(ui, ROW, lanes.len(), |ui, shown| {
        for (index, lane) in lanes.iter().enumerate().take(shown.end).skip(shown.start) {
            let (row, _) = ui.allocate_exact_size(vec2(axis.across.max - whole.left(), ROW), Sense::hover());
            let (name, track) = row.split_left_right_at_x(axis.across.min);
            let response = ui.interact(track, Id::new(("track", index)), Sense::click_and_drag());
            ui.painter().rect_filled(track.shrink2(vec2(0.0, 1.0)), 0.0, WELL);
            let mut of_look = |look: &crate::timeline::Look| {
                Some((palette.color(&look.subject)?, look.subject.to_string()))
            };
            match *lane {
                Lane::Looks(agent, agent_timeline) => {
                    ui.painter().rect_filled(
                        name,
                        3.0,
                        if own == Some(index) { RAISED } else { Color32::TRANSPARENT },
                    );
                    let (left, right) = name.split_left_right_at_fraction(0.56);
                    write_in(
                        ui,
                        left,
                        &agent.name,
                        color_of_agent(frame, agent).lerp_to_gamma(Color32::WHITE, 0.45),
                    );
                    write_in(ui, right, agent.mood.as_ref().unwrap_or(&agent.personality), DIM);
                    if ui.interact(name, Id::new(("name", index)), Sense::click()).clicked() {
                        clicked = Some(agent.name.clone());
                    }
                    if let Some(agent_timeline) = agent_timeline {
                        spans(ui, &response, axis, &agent_timeline.looks, &mut of_look);
                    }
                }
                Lane::Earlier(agent_timeline) => {
                    write_in(ui, name, "    the run before", DIM);
                    spans(
                        ui,
                        &response,
                        Axis { now: session.earlier_end, ..axis },
                        &agent_timeline.looks,
                        of_look,
                    );
                }
                Lane::Tasks(layer, task_spans) => {
                    write_in(ui, name, &format!("    {}", layer.name()), DIM);
                    spans(ui, &response, axis, task_spans, |task_span| {
                        Some((color_of_task(task_span.state), task_span.label()))
                    });
                }
            }
            tracks.push(response);
        }
    });
    let color = if session.is_live() { INK } else { AMBER };
    ui.painter().vline(
        axis.x(frame.time),
        whole.with_min_y(whole.top() + 8.0).y_range(),
        Stroke::new(2.0, color),
    );
    if let Some((track, pointer)) =
        tracks.iter().find_map(|track| Some((track, track.interact_pointer_pos()?)))
    {
        match axis.time(pointer.x) {
            time if time > now && track.clicked() => session.play_ahead(time),
            time => session.scrub_to(time),
        }
    }
    if clicked.is_some() {
        with_state(ui, |state| state.shown.clone_from(&clicked));
        session.selected = clicked;
    }
}

fn ruler(ui: &mut Ui, axis: Axis) -> Response {
    let (row, _) = ui.allocate_exact_size(vec2(ui.available_width(), 16.0), Sense::hover());
    let first = axis.time(axis.across.min);
    let last = axis.time(axis.across.max);
    let step = round_step((last - first) / 12.0);
    for time in ((first / step).ceil() as u64..=(last / step) as u64).map(|count| count as f64 * step) {
        ui.painter().vline(
            axis.x(time),
            Rangef::new(row.bottom() - 8.0, row.bottom()),
            Stroke::new(1.0, DIM),
        );
        if axis.x(time) + 28.0 < axis.across.max {
            ui.painter().text(
                pos2(axis.x(time) + 4.0, row.center().y),
                Align2::LEFT_CENTER,
                format!("{time}"),
                SMALL,
                DIM,
            );
        }
    }
    let track = Rect::from_x_y_ranges(axis.across, row.y_range());
    ui.interact(track, Id::new("ruler"), Sense::click_and_drag())
}

fn spans<T: Display>(
    ui: &Ui,
    track: &Response,
    axis: Axis,
    spans: &VecDeque<Span<T>>,
    mut style_of: impl FnMut(&T) -> Option<(Color, String)>,
) {
    let mut free_from = f32::MIN;
    let mut hovered = None;
    for (index, span) in spans.iter().enumerate() {
        let across = Rangef::new(axis.x(span.start), axis.x(span.end.unwrap_or(axis.now)));
        // Of many spans in one pixel, only the first needs to be drawn.
        if across.span() <= 0.0 || across.max < free_from {
            continue;
        }
        free_from = across.max + 1.0;
        hovered = track.hover_pos().filter(|pointer| across.contains(pointer.x)).map(|_| span).or(hovered);
        let Some((color, label)) = style_of(&span.what) else { continue };
        let area = Rect::from_x_y_ranges(
            across.min..=(across.max - 1.0).max(across.min + 1.0),
            track.rect.shrink(1.5).y_range(),
        );
        ui.painter().rect_filled(area, 2.0, to_color32(color));
        // A label that would be cut short runs on beside its span, if the lane has more room there.
        let next = spans.get(index + 1).map_or(axis.across.max, |next| axis.x(next.start));
        let beside = area.with_max_x(next).with_min_x(area.right());
        let fits = || ui.painter().layout_no_wrap(label.clone(), SMALL, DARK).size().x + 4.0 <= area.width();
        if span.end.is_some() && beside.width() > area.width() && !fits() {
            write_in(ui, beside, &label, DIM);
        } else {
            write_in(ui, area, &label, DARK);
        }
    }
    if let Some(span) = hovered {
        track.clone().on_hover_text_at_pointer(span.to_string());
    }
}
