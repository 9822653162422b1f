//! The scene from above: where agents went, and how much each target was looked at.

use std::collections::BTreeMap;

use lookalive_engine::glam::{Vec2, Vec3, Vec3Swizzles, vec2};
use lookalive_engine::{AgentState, Ground, Name, Shape, ThingKind, ThingState};
use maud::{Markup, html};

use super::{MAX_AGENTS, hex};
use crate::colors::color_of;
use crate::output::summary::Shares;
use crate::timeline::{Subject, round_step};

/// The size of the map in SVG units, which are about pixels. `MARGIN` and `LETTER` are in SVG units too.
const SIZE: Vec2 = vec2(740.0, 440.0);
const MARGIN: f32 = 40.0;
const LETTER: Vec2 = vec2(6.6, 14.0);
/// The least extent of the scene that the map shows, in metres.
const MIN_EXTENT: f32 = 6.0;
/// The metres that an agent must move before its trail gets a new point.
const MIN_STEP: f32 = 0.2;
const MAX_POINTS: usize = 2000;
const MAX_THINGS: usize = 5000;
const MAX_LABELS: usize = 60;
const MAX_TRIANGLES: usize = 20_000;

/// The trails of the agents that have a section of their own in the report.
#[derive(Default)]
pub(super) struct Trails(BTreeMap<Name, Vec<Vec2>>);

impl Trails {
    pub(super) fn sample(&mut self, agents: &[AgentState]) {
        for agent in agents.iter().take(MAX_AGENTS) {
            let trail = self.0.entry(agent.name.clone()).or_default();
            let here = agent.pose.position.xz();
            if trail.last().is_none_or(|last| last.distance(here) > MIN_STEP) {
                trail.push(here);
            }
            if trail.len() > MAX_POINTS {
                *trail = trail.iter().copied().step_by(2).collect();
            }
        }
    }
}

/// Converts metres along X and Z to SVG units. +Z is down, as in the window's first view.
struct Projection {
    middle: Vec2,
    scale: f32,
}

impl Projection {
    fn fitting(points: impl Iterator<Item = Vec2>) -> Self {
        let bounds = points.map(|point| (point, point)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        let (least, most) = bounds.unwrap_or_default();
        let scale = ((SIZE - 2.0 * MARGIN) / (most - least).max(Vec2::splat(MIN_EXTENT))).min_element();
        Self { middle: least.midpoint(most), scale }
    }

    fn place(&self, point: Vec2) -> Vec2 {
        (((point - self.middle) * self.scale + SIZE / 2.0) * 10.0).round() / 10.0
    }

    fn points(&self, points: impl IntoIterator<Item = Vec2>) -> String {
        points.into_iter().map(|point| self.place(point)).map(|at| format!("{},{} ", at.x, at.y)).collect()
    }

    fn transform_of(&self, thing: &ThingState) -> String {
        let at = self.place(thing.position.xz());
        format!("translate({} {}) rotate({:.1})", at.x, at.y, -thing.yaw)
    }
}

pub(super) fn draw(
    ground: &Ground,
    things: &BTreeMap<Name, ThingState>,
    trails: &Trails,
    looks: &Shares,
) -> Markup {
    let of_kind = |kind| things.values().filter(move |thing| thing.kind == kind).take(MAX_THINGS);
    let actors = || of_kind(ThingKind::Agent).chain(of_kind(ThingKind::Target));
    let projection =
        Projection::fitting(actors().map(|it| it.position.xz()).chain(trails.0.values().flatten().copied()));
    let share = |thing: &ThingState| looks.of(&Subject::Thing(thing.name.clone()));
    let greatest = of_kind(ThingKind::Target).map(share).fold(1e-9, f64::max);
    // Marks shrink with the scale, or a crowd would be one blot.
    let mark = (projection.scale * 0.4).clamp(1.5, 6.0);
    let metres = round_step(f64::from(60.0 / projection.scale)) as f32;
    html! {
        svg viewBox=(format!("0 0 {} {}", SIZE.x, SIZE.y)) role="img" aria-label="Map" {
            rect width="100%" height="100%" rx="4" fill="#f1f0ec" {}
            (relief(ground, &projection))
            @for thing in of_kind(ThingKind::Obstacle) {
                @let size = thing.shape.map_or(Vec2::ZERO, |shape| shape.size().xz()) * projection.scale;
                @let rounding = if matches!(thing.shape, Some(Shape::Box { .. })) { 0.0 } else { size.x / 2.0 };
                rect transform=(projection.transform_of(thing)) x=(-size.x / 2.0) y=(-size.y / 2.0) width=(size.x) height=(size.y) rx=(rounding) fill="#a9adb5" {
                    title { (thing.name) }
                }
            }
            @for (thing, trail) in trails.0.iter().filter_map(|(name, trail)| Some((things.get(name)?, trail))) {
                polyline points=(projection.points(trail.iter().copied().chain([thing.position.xz()]))) fill="none" stroke=(hex(color_of(thing))) stroke-width="1.5" stroke-linejoin="round" opacity="0.7" {}
            }
            @for thing in of_kind(ThingKind::Target) {
                g transform=(projection.transform_of(thing)) {
                    title { (thing.name) (format!(": {:.1}% of all looking", 100.0 * share(thing))) }
                    circle r=(format!("{:.1}", 4.0 * f64::from(mark) * (share(thing) / greatest).sqrt())) fill="#e8a030" opacity="0.35" {}
                    circle r=(0.6 * mark) fill=(if share(thing) > 0.0 { "#b87410" } else { "#fff" }) stroke="#b87410" {}
                }
            }
            @for thing in of_kind(ThingKind::Agent) {
                path transform=(format!("{} scale({mark})", projection.transform_of(thing))) d="M0 1.5L-1 -1L0 -0.5L1 -1Z" fill=(hex(color_of(thing))) {
                    title { (thing.name) }
                }
            }
            (labels(actors().filter(|it| it.kind == ThingKind::Target || trails.0.contains_key(&it.name)), &projection))
            path d=(format!("M12 {}v4h{}v-4", SIZE.y - 16.0, metres * projection.scale)) fill="none" stroke="#69717d" {}
            text.dim x=(18.0 + metres * projection.scale) y=(SIZE.y - 11.0) { (metres) " m" }
        }
        p.dim { "As things stand at the end, with +X to the right and +Z down. A halo's area is the time for which its target was looked at." }
    }
}

/// Draws the things' names. Each label goes above or below its thing, or is left out if neither place is free.
fn labels<'a>(things: impl Iterator<Item = &'a ThingState>, projection: &Projection) -> Markup {
    let mut taken: Vec<(Vec2, Vec2)> = Vec::new();
    let placed = things.take(MAX_LABELS).filter_map(|thing| {
        let half = LETTER * vec2(thing.name.chars().count() as f32, 1.0) / 2.0;
        let is_free =
            |at: &Vec2| taken.iter().all(|(other, size)| (at - other).abs().cmpge(half + size).any());
        let at = [-15.0, 15.0]
            .map(|down| projection.place(thing.position.xz()) + Vec2::Y * down)
            .into_iter()
            .find(is_free)?;
        taken.push((at, half));
        Some((at, &thing.name))
    });
    html! { @for (at, name) in placed { text.label x=(at.x) y=(at.y + 4.0) text-anchor="middle" { (name) } } }
}

/// Draws a level's floors in shades by height, lowest first, and its walls as lines.
fn relief(ground: &Ground, projection: &Projection) -> Markup {
    const SHADES: usize = 8;
    let Ground::Mesh(level) = ground else { return html! {} };
    let corners =
        level.triangles().iter().map(|triangle| triangle.map(|corner| level.vertices()[corner as usize]));
    let may_show = |corners: &[Vec3; 3]| {
        let [a, b, c] = corners.map(|corner| projection.place(corner.xz()));
        a.min(b).min(c).cmplt(SIZE).all() && a.max(b).max(c).cmpgt(Vec2::ZERO).all()
    };
    let triangles: Vec<_> = corners.filter(may_show).collect();
    let height = |[a, b, c]: &[Vec3; 3]| (a.y + b.y + c.y) / 3.0;
    let (low, high) =
        triangles.iter().map(height).fold((f32::MAX, f32::MIN), |(low, high), y| (low.min(y), high.max(y)));
    let mut paths = vec![String::new(); SHADES + 1];
    for corners @ [a, b, c] in triangles.iter().filter(|_| triangles.len() <= MAX_TRIANGLES) {
        let is_wall = (b - a).cross(c - a).normalize_or_zero().y.abs() < 0.2;
        let shade = ((height(corners) - low) / (high - low).max(1.0) * SHADES as f32) as usize;
        paths[if is_wall { SHADES } else { shade.min(SHADES - 1) }] +=
            &format!("M{}Z", projection.points(corners.map(Vec3::xz)));
    }
    html! {
        @for (shade, path) in paths.iter().enumerate().filter(|(_, path)| !path.is_empty()) {
            @let color = if shade == SHADES { "#8d929b".into() } else { format!("hsl(75 14% {}%)", 76 + 5 * shade / 2) };
            path d=(path) fill=(color) stroke=(color) stroke-width="0.7" {}
        }
    }
}
