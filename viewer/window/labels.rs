//! Names over agents and targets, and what agents say.

use kiss3d::camera::{Camera3d, OrbitCamera3d};
use kiss3d::egui::{Align2, Color32, Context, FontId, LayerId, Painter, Pos2, Rect, pos2, vec2};
use lookalive_engine::glam::{Vec3, Vec4Swizzles};
use lookalive_engine::{AgentState, ThingKind, ThingState};

use super::paint::color_of;
use super::set::Set;

const MOST_LABELS: usize = 60;
/// In a crowd, only the nearest are named.
const MOST_LABELS_IN_A_CROWD: usize = 12;
/// The top of the built-in character's hair, in eye heights above its eyes.
const HAIR: f32 = 0.17;
const SPEECH_WIDTH: f32 = 230.0;
/// Pixels above a name at which speech begins.
const SPEECH_LIFT: f32 = 24.0;
const DARK: Color32 = Color32::from_gray(35);

struct Label {
    /// What gives way where two would overlap: the greater.
    rank: (u8, f32),
    at: Pos2,
    text: String,
    size: f32,
    ink: Color32,
    paper: Color32,
}

/// Speech goes before agents' names, those before targets', and near before far.
pub fn draw(
    ui: &Context,
    camera: &OrbitCamera3d,
    set: &Set,
    things: &[ThingState],
    agents: &[AgentState],
    with_names: bool,
) {
    let screen = ui.content_rect();
    let project = |point: Vec3| {
        let clip = camera.transformation() * point.extend(1.0);
        let flat = (clip.xy() / clip.w + 1.0) / 2.0;
        (clip.xy().abs().max_element() < clip.w)
            .then(|| (pos2(flat.x * screen.width(), (1.0 - flat.y) * screen.height() - 6.0), clip.w))
    };
    let mut labels = Vec::new();
    for agent in agents {
        let pose = &agent.pose;
        let Some((at, depth)) =
            project(pose.eyes + Vec3::Y * HAIR * (pose.eyes.y - pose.position.y + pose.lowered))
        else {
            continue;
        };
        let paper = set.color(agent).lerp_to_gamma(Color32::BLACK, 0.2);
        let ink = if paper.intensity() > 0.6 { DARK } else { Color32::WHITE };
        let name = Label { rank: (1, depth), at, text: agent.name.to_string(), size: 14.0, ink, paper };
        if let Some(speech) = &agent.speech {
            let at = at - vec2(0.0, SPEECH_LIFT);
            labels.push(Label {
                rank: (0, depth),
                at,
                text: speech.to_string(),
                size: 16.0,
                ink: DARK,
                paper: Color32::WHITE,
            });
        }
        labels.extend(with_names.then_some(name));
    }
    // The label of what someone holds or sits on would cover them.
    let seats: Vec<_> = agents.iter().filter_map(|agent| agent.seat).collect();
    let is_in_use = |thing: &ThingState| thing.holder.is_some() || seats.contains(&thing.id);
    for thing in
        things.iter().filter(|thing| with_names && thing.kind == ThingKind::Target && !is_in_use(thing))
    {
        let top = thing.position + Vec3::Y * thing.shape.map_or(0.0, |shape| shape.size().y / 2.0);
        let Some((at, depth)) = project(top) else { continue };
        let state = thing
            .importance
            .filter(|_| thing.lookable)
            .map_or("off".into(), |importance| format!("{importance:.0}"));
        let paper = color_of(thing).lerp_to_gamma(Color32::WHITE, 0.8);
        labels.push(Label {
            rank: (2, depth),
            at,
            text: format!("{} · {state}", thing.name),
            size: 12.0,
            ink: DARK,
            paper,
        });
    }
    labels.sort_by(|a, b| a.rank.0.cmp(&b.rank.0).then(a.rank.1.total_cmp(&b.rank.1)));
    let (painter, mut taken) = (ui.layer_painter(LayerId::background()), Vec::new());
    let most = if agents.len() > MOST_LABELS { MOST_LABELS_IN_A_CROWD } else { MOST_LABELS };
    labels.into_iter().take(most).for_each(|label| paint_if_free(&painter, label, &mut taken));
}

fn paint_if_free(painter: &Painter, label: Label, taken: &mut Vec<Rect>) {
    let galley = painter.layout(label.text, FontId::proportional(label.size), label.ink, SPEECH_WIDTH);
    let area = Align2::CENTER_BOTTOM.anchor_size(label.at, galley.size());
    let padded = area.expand2(vec2(5.0, 1.0));
    if !taken.iter().any(|other| other.intersects(padded)) {
        painter.rect_filled(padded, 4.0, label.paper);
        painter.galley(area.min, galley, label.ink);
        taken.push(padded);
    }
}
