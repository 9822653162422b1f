//! The overlays that are text: names, speech and types of motion.

use kiss3d::egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Stroke, pos2, vec2};
use lookalive_engine::glam::Vec3;
use lookalive_engine::{MotionType, ThingKind, ThingState, Visibility};

use super::paint::{color_of, color_of_agent};
use super::theme::{AMBER, DARK};
use super::ui_state::{Overlay, UiState};
use crate::workbench::{CameraRig, Frame};

const MAX_LABELS: usize = 60;
/// The most labels in a crowd, where only the nearest things are named.
const MAX_LABELS_IN_A_CROWD: usize = 12;
/// The top of the built-in character's hair, in eye heights above the character's eyes.
const HAIR: f32 = 0.17;
const SPEECH_WIDTH: f32 = 230.0;
/// The points above a thing at which its name begins.
const NAME_LIFT: f32 = 6.0;
/// The points above a thing at which a label that goes above the name begins.
const UPPER_LIFT: f32 = 28.0;

/// The kinds of label, by priority. Where two labels would overlap, the later kind gives way. Within one kind the
/// further label gives way.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Speech,
    Selected,
    Motion,
    Agent,
    Target,
}

struct Label {
    kind: Kind,
    over: Vec3,
    text: String,
    background: Color32,
}

pub fn draw(painter: &Painter, state: &UiState, frame: &Frame) {
    let place =
        |label: Label| state.camera.project(label.over).map(|(at, depth)| (label, pos2(at.x, at.y), depth));
    let mut labels: Vec<_> = gather(state, frame).into_iter().filter_map(place).collect();
    labels.sort_by(|a, b| a.0.kind.cmp(&b.0.kind).then(a.2.total_cmp(&b.2)));
    let most = if frame.agents.len() > MAX_LABELS { MAX_LABELS_IN_A_CROWD } else { MAX_LABELS };
    let mut taken = Vec::new();
    for (label, at, _) in labels.into_iter().take(most) {
        paint_if_free(painter, label, at, &mut taken);
    }
    if let Some(agent) =
        state.selected(frame).filter(|_| state.camera_agent(frame).is_some() && state.shows(Overlay::Gaze))
    {
        mark_gaze(painter, &state.camera, agent.pose.eyes + agent.pose.gaze.direction());
    }
}

fn gather(state: &UiState, frame: &Frame) -> Vec<Label> {
    let mut labels = Vec::new();
    for agent in frame.agents.iter().filter(|agent| state.camera_agent(frame) != Some(agent.id.into())) {
        let Some(over) = frame.thing(&agent.name).map(|thing| top_of(thing, frame)) else { continue };
        if let Some(speech) = agent.speech.as_ref().filter(|_| state.shows(Overlay::Speech)) {
            labels.push(Label {
                kind: Kind::Speech,
                over,
                text: speech.to_string(),
                background: Color32::WHITE,
            });
        }
        if state.shows(Overlay::Names) {
            let kind = if state.session.selected.as_ref() == Some(&agent.name) {
                Kind::Selected
            } else {
                Kind::Agent
            };
            let background = color_of_agent(frame, agent).lerp_to_gamma(Color32::BLACK, 0.2);
            labels.push(Label { kind, over, text: agent.name.to_string(), background });
        }
    }
    // A held item or an occupied seat gets no label, which would cover the agent.
    let seats: Vec<_> = frame.agents.iter().filter_map(|agent| agent.seat).collect();
    let is_named = |thing: &&ThingState| {
        thing.kind == ThingKind::Target && thing.holder.is_none() && !seats.contains(&thing.id)
    };
    for thing in frame.things.iter().filter(|_| state.shows(Overlay::Names)).filter(is_named) {
        let state = thing.importance.filter(|_| thing.lookable).map_or("off".into(), |it| format!("{it:.0}"));
        let text = format!("{} · {state}", thing.name);
        let background = color_of(thing).lerp_to_gamma(Color32::WHITE, 0.8);
        labels.push(Label { kind: Kind::Target, over: top_of(thing, frame), text, background });
    }
    let appraised = state
        .inspected(frame)
        .filter(|_| state.shows(Overlay::Motion))
        .into_iter()
        .flat_map(|it| &it.1.targets);
    for (index, it) in
        appraised.filter(|(_, it)| it.motion != MotionType::Still && it.visibility >= Visibility::Aside)
    {
        let is_sudden = !matches!(it.motion, MotionType::Continuous | MotionType::Offset);
        let over = top_of(&frame.things[*index], frame);
        let background = if is_sudden { AMBER } else { Color32::from_gray(70) };
        labels.push(Label { kind: Kind::Motion, over, text: it.motion.name().into(), background });
    }
    labels
}

fn top_of(thing: &ThingState, frame: &Frame) -> Vec3 {
    match frame.agent(&thing.name).map(|agent| &agent.pose) {
        Some(pose) => pose.eyes + Vec3::Y * HAIR * (pose.eyes.y - pose.position.y + pose.lowered),
        None => thing.position + Vec3::Y * thing.shape.map_or(0.0, |shape| shape.size().y / 2.0),
    }
}

fn paint_if_free(
    painter: &Painter,
    Label { kind, text, background, .. }: Label,
    at: Pos2,
    taken: &mut Vec<Rect>,
) {
    let (size, lift) = match kind {
        Kind::Speech => (15.0, UPPER_LIFT),
        Kind::Motion => (12.0, UPPER_LIFT),
        Kind::Selected | Kind::Agent => (13.0, NAME_LIFT),
        Kind::Target => (11.5, NAME_LIFT),
    };
    let text_color = if background.intensity() > 0.6 { DARK } else { Color32::WHITE };
    let galley = painter.layout(text, FontId::proportional(size), text_color, SPEECH_WIDTH);
    let wanted =
        Align2::CENTER_BOTTOM.anchor_size(at - vec2(0.0, lift), galley.size()).expand2(vec2(5.0, 1.0));
    // The label is moved to stay whole when its thing is at the edge of the view.
    let room = painter.clip_rect().shrink(2.0);
    let padded = Rect::from_min_size(wanted.min.min(room.max - wanted.size()).max(room.min), wanted.size());
    if !taken.iter().any(|other| other.intersects(padded)) {
        painter.rect_filled(padded, 4.0, background);
        painter.galley(padded.center() - galley.size() / 2.0, galley, text_color);
        taken.push(padded);
    }
}

/// Draws a ring at the gaze point. Seen through the agent's own eyes, its gaze line would be a dot.
fn mark_gaze(painter: &Painter, camera: &CameraRig, point: Vec3) {
    if let Some((at, _)) = camera.project(point) {
        painter.circle_stroke(pos2(at.x, at.y), 13.0, Stroke::new(4.0, DARK));
        painter.circle_stroke(pos2(at.x, at.y), 14.0, Stroke::new(2.0, Color32::WHITE));
    }
}
