//! The overlays that are text: names, speech, awareness, zones and types of motion.

use kiss3d::egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Stroke, Vec2, pos2, vec2};
use lookalive_engine::glam::Vec3;
use lookalive_engine::{AgentState, Datum, MotionType, Name, ThingKind, ThingState, Visibility};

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
const ALERT: Color32 = Color32::from_rgb(200, 30, 20);
/// The points above a thing at which its name begins.
const NAME_LIFT: f32 = 6.0;
/// The points above a thing at which a label that goes above the name begins.
const UPPER_LIFT: f32 = 28.0;

/// The radius of a face, in eye heights.
const FACE: f32 = 0.11;
/// The most faces, nearest first, that labels keep clear of.
const MAX_FACES: usize = 300;
/// The points round a label within which it looks for a free place.
const MAX_SHIFT: f32 = 24.0;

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
    let mut taken = faces(state, frame);
    for (label, at, _) in labels.into_iter().take(most) {
        paint_if_free(painter, label, at, &mut taken);
    }
    if let Some(agent) =
        state.selected(frame).filter(|_| state.camera_agent(frame).is_some() && state.shows(Overlay::Gaze))
    {
        mark_gaze(painter, &state.camera, agent.pose.eyes + agent.pose.gaze.direction());
    }
}

fn faces(state: &UiState, frame: &Frame) -> Vec<Rect> {
    let face = |AgentState { pose, .. }: &AgentState| {
        let (at, depth) = state.camera.project(pose.eyes)?;
        let radius =
            FACE * (pose.eyes.y - pose.position.y + pose.lowered) / state.camera.metres_a_point(pose.eyes);
        Some((Rect::from_center_size(pos2(at.x, at.y), Vec2::splat(2.0 * radius)), depth))
    };
    let mut all = Vec::from_iter(frame.agents.iter().filter_map(face));
    all.sort_by(|a, b| a.1.total_cmp(&b.1));
    all.into_iter().take(MAX_FACES).map(|(face, _)| face).collect()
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
        let (mut text, mut background) =
            (agent.name.to_string(), color_of_agent(frame, agent).lerp_to_gamma(Color32::BLACK, 0.2));
        let meters = Vec::from_iter(awareness(frame, agent).filter(|_| state.shows(Overlay::Awareness)));
        text.extend(meters.iter().map(|(key, level)| format!("\n{key} {:.0}%", 100.0 * level)));
        if let Some(level) = meters.iter().map(|&(_, level)| level).reduce(f32::max) {
            background = Color32::from_gray(235).lerp_to_gamma(ALERT, level.clamp(0.0, 1.0));
        }
        if state.shows(Overlay::Names) || !meters.is_empty() {
            let kind = if state.session.selected.as_ref() == Some(&agent.name) {
                Kind::Selected
            } else {
                Kind::Agent
            };
            labels.push(Label { kind, over, text, background });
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
    for (zone, light) in frame
        .things
        .iter()
        .filter_map(|thing| Some((thing, thing.light.filter(|_| state.shows(Overlay::Zones))?)))
    {
        let text = format!("{} · light {light}", zone.name);
        labels.push(Label { kind: Kind::Target, over: zone.position, text, background: color_of(zone) });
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

/// Returns each of an agent's meters of awareness that has been sensed, from 0 to 1.
fn awareness<'a>(frame: &'a Frame, agent: &AgentState) -> impl Iterator<Item = (&'a Name, f32)> + use<'a> {
    let keys = frame.inspections.get(&agent.id).into_iter().flat_map(|it| &it.insight.keys);
    keys.filter(|key| key.is_awareness).filter_map(|key| match key.reading {
        Some((Datum::Number(level), _)) => Some((&key.name, level as f32)),
        Some((Datum::Integer(level), _)) => Some((&key.name, level as f32)),
        _ => None,
    })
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
    if let Some(area) = free_place(wanted, painter.clip_rect().shrink(2.0), taken) {
        if area.center().distance(wanted.center()) > wanted.height() {
            painter.line_segment([at, area.clamp(at)], Stroke::new(1.0, background));
        }
        painter.rect_filled(area, 4.0, background);
        painter.galley(area.center() - galley.size() / 2.0, galley, text_color);
        taken.push(area);
    }
}

/// Returns the place nearest to `wanted` that is whole in `room` and covers nothing that is taken: there, or else just above
/// or beside something that is in the way.
fn free_place(wanted: Rect, room: Rect, taken: &[Rect]) -> Option<Rect> {
    let within =
        |area: Rect| Rect::from_min_size(area.min.min(room.max - area.size()).max(room.min), area.size());
    let wanted = within(wanted);
    let near = Vec::from_iter(taken.iter().filter(|other| other.intersects(wanted.expand(MAX_SHIFT))));
    let shifts = near.iter().map(|other| other.expand(1.0)).flat_map(|other| {
        [
            vec2(0.0, other.top() - wanted.bottom()),
            vec2(other.left() - wanted.right(), 0.0),
            vec2(other.right() - wanted.left(), 0.0),
        ]
    });
    let is_clear = |area: &Rect| !taken.iter().any(|other| other.intersects(*area));
    let places =
        [Vec2::ZERO].into_iter().chain(shifts).map(|shift| within(wanted.translate(shift))).filter(is_clear);
    places.min_by_key(|area| area.min.distance(wanted.min).to_bits())
}

/// Draws a ring at the gaze point. Seen through the agent's own eyes, its gaze line would be a dot.
fn mark_gaze(painter: &Painter, camera: &CameraRig, point: Vec3) {
    if let Some((at, _)) = camera.project(point) {
        painter.circle_stroke(pos2(at.x, at.y), 13.0, Stroke::new(4.0, DARK));
        painter.circle_stroke(pos2(at.x, at.y), 14.0, Stroke::new(2.0, Color32::WHITE));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_goes_above_a_face_or_beside_it_at_the_top_of_the_view() {
        let room = Rect::from_min_size(Pos2::ZERO, vec2(400.0, 300.0));
        let place = |y: f32| {
            let face = Rect::from_center_size(pos2(200.0, y), Vec2::splat(40.0));
            let label = Rect::from_center_size(pos2(205.0, y - 10.0), vec2(60.0, 16.0));
            free_place(label, room, &[face]).map(|area| area.center())
        };
        assert_eq!([place(150.0), place(20.0)], [Some(pos2(205.0, 121.0)), Some(pos2(251.0, 10.0))]);
    }
}
