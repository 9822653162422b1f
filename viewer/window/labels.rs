//! Names over agents and targets.

use kiss3d::camera::{Camera3d, OrbitCamera3d};
use kiss3d::egui::{Align2, Color32, Context, FontId, LayerId, Rect, pos2, vec2};
use lookalive_engine::glam::{Vec3, Vec4Swizzles};
use lookalive_engine::{ThingKind, ThingState};

use super::paint::color_of;

const MOST_LABELS: usize = 60;
/// The built-in character's hair reaches above its collider.
const HEADROOM: f32 = 1.06;

/// Agents before targets and near before far. A label that would cover another is left out.
pub fn draw(ui: &Context, camera: &OrbitCamera3d, things: &[ThingState]) {
    let (painter, screen) = (ui.layer_painter(LayerId::background()), ui.content_rect());
    let mut labels: Vec<_> =
        things.iter().filter_map(|thing| Some((thing, project(camera, thing)?))).collect();
    labels.sort_by(|a, b| {
        (a.0.kind != ThingKind::Agent).cmp(&(b.0.kind != ThingKind::Agent)).then(a.1.z.total_cmp(&b.1.z))
    });
    let mut taken: Vec<Rect> = Vec::new();
    for (thing, point) in labels.into_iter().take(MOST_LABELS) {
        let (text, size, ink, paper) = match thing.importance {
            Some(importance) if thing.kind == ThingKind::Target => {
                let state = if thing.lookable { format!("{importance:.0}") } else { "off".into() };
                (
                    format!("{} · {state}", thing.name),
                    12.0,
                    Color32::from_gray(40),
                    Color32::from_white_alpha(190),
                )
            }
            _ => (
                thing.name.to_string(),
                14.0,
                Color32::WHITE,
                color_of(thing).lerp_to_gamma(Color32::BLACK, 0.2),
            ),
        };
        let galley = painter.layout_no_wrap(text, FontId::proportional(size), ink);
        let anchor =
            pos2((1.0 + point.x) / 2.0 * screen.width(), (1.0 - point.y) / 2.0 * screen.height() - 6.0);
        let area = Align2::CENTER_BOTTOM.anchor_size(anchor, galley.size());
        let padded = area.expand2(vec2(5.0, 1.0));
        if !taken.iter().any(|other| other.intersects(padded)) {
            painter.rect_filled(padded, 4.0, paper);
            painter.galley(area.min, galley, ink);
            taken.push(padded);
        }
    }
}

/// The top of the thing on the screen, from -1 to 1, with its depth. `None` if it gets no label.
fn project(camera: &OrbitCamera3d, thing: &ThingState) -> Option<Vec3> {
    let share = match thing.kind {
        ThingKind::Agent => HEADROOM,
        ThingKind::Target => 0.5,
        _ => return None,
    };
    let clip =
        camera.transformation() * (thing.position + Vec3::Y * thing.shape?.size().y * share).extend(1.0);
    (clip.xy().abs().max_element() < clip.w).then(|| (clip.xy() / clip.w).extend(clip.w))
}
