//! The handles round the selection, and what dragging each one does.

use lookalive_engine::glam::{Vec2, Vec3, vec3};
use lookalive_engine::{Ground, Name, SceneEntry, Shape};

use super::placement::{Form, Placement, is_seated, written, yaw_rotation};
use crate::workbench::{CameraRig, Frame, Ray, surface_under};

/// The points on the screen between two handles, at the least, so that each can be hit on a small or far thing.
const SPACING: f32 = 24.0;
/// The points from a handle's middle within which the pointer takes hold of it.
const REACH: f32 = 11.0;
/// The sine of the slope below which a line of sight meets a horizontal plane too far off to drag a thing by.
const GRAZING: f32 = 0.1;
/// The most metres that a dragged agent steps up.
const STEP: f32 = 0.2;

/// The steps to which a drag is rounded.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Snap {
    metres: f32,
    degrees: f32,
}

impl Snap {
    pub const GRID: Self = Self { metres: 0.1, degrees: 15.0 };
    pub const FINE: Self = Self { metres: 0.01, degrees: 1.0 };

    pub(super) fn length(self, metres: f32) -> f32 {
        (metres / self.metres).round() * self.metres
    }

    pub(super) fn angle(self, degrees: f32) -> f32 {
        (degrees / self.degrees).round() * self.degrees
    }

    /// Rounds a point's x and z.
    pub(super) fn point(self, point: Vec3) -> Vec3 {
        vec3(self.length(point.x), point.y, self.length(point.z))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Handle {
    Move,
    Lift,
    Turn,
    /// Moves the face that lies along this one of the thing's own axes.
    Resize(Vec3),
    RoutePoint(usize),
}

/// Returns each handle of an entry, with its place in the world.
pub fn handles(entry: &SceneEntry, placement: &Placement, camera: &CameraRig) -> Vec<(Handle, Vec3)> {
    let Placement { size, form, .. } = *placement;
    let (base, rotation) = (placement.base(), placement.rotation());
    let gap = SPACING * camera.metres_a_point(base);
    let reach = (size * vec3(0.5, 1.0, 0.5)).max(Vec3::splat(gap));
    let axes = [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z, Vec3::Y];
    let axes = match form {
        Form::Shape(Shape::Ball { .. }) | Form::Area => &axes[..4],
        Form::Shape(_) => &axes[..],
        Form::Body { .. } => &axes[4..],
        Form::Point => &[],
    };
    let mut all = vec![(Handle::Move, base)];
    // A handle that would hide behind another is pushed outwards.
    let mut add = |handle, from: Vec3, outwards: Vec3| {
        let on_screen = |point| camera.project(point).map(|(at, _)| at);
        let is_clear = |&point: &Vec3| {
            let distances =
                all.iter().filter_map(|&(_, other)| Some(on_screen(other)?.distance(on_screen(point)?)));
            distances.fold(f32::MAX, f32::min) > 1.5 * REACH
        };
        let point =
            (0..12).map(|step| from + outwards * gap * step as f32 / 4.0).find(is_clear).unwrap_or(from);
        all.push((handle, point));
    };
    for &axis in axes {
        add(Handle::Resize(axis), base + rotation * (axis * reach), rotation * axis);
    }
    if matches!(form, Form::Shape(_) | Form::Point) {
        add(Handle::Lift, base + rotation * Vec3::Y * reach.y + Vec3::Y * gap, Vec3::Y);
    }
    if !is_seated(entry) {
        // A line on the floor looks shorter than an upright one, so the knob stands further out.
        let radius = if form == Form::Area { reach.length() } else { reach.z } + 2.0 * gap;
        let front = yaw_rotation(placement.yaw) * Vec3::Z;
        add(Handle::Turn, base + front * radius, front);
    }
    all.extend(placement.route.iter().enumerate().map(|(index, &point)| (Handle::RoutePoint(index), point)));
    all
}

/// Returns the handle under the pointer.
pub fn handle_at(all: &[(Handle, Vec3)], pointer: Vec2, camera: &CameraRig) -> Option<(Handle, Vec3)> {
    let distances = all.iter().filter_map(|&it| Some((it, camera.project(it.1)?.0.distance(pointer))));
    distances.filter(|&(_, distance)| distance < REACH).min_by(|a, b| a.1.total_cmp(&b.1)).map(|(it, _)| it)
}

/// A handle, or a thing's body, that is being dragged.
pub struct Grip {
    pub name: Name,
    pub handle: Handle,
    pub start: Placement,
    /// The placement that letting go would give.
    pub now: Placement,
    /// The point that was first under the pointer.
    taken: Vec3,
    /// Where that point has been dragged to.
    held: Vec3,
}

impl Grip {
    pub fn new(name: Name, handle: Handle, start: Placement, taken: Vec3) -> Self {
        Self { name, handle, now: start.clone(), start, taken, held: taken }
    }

    /// Follows the pointer, and returns whether the placement has changed. A thing or a route's point moves over the
    /// ground or, if `is_lifted`, straight up or down.
    pub fn follow(&mut self, ray: Ray, is_lifted: bool, snap: Snap, frame: &Frame) -> bool {
        let ground = &frame.ground;
        let held = match self.handle {
            Handle::Resize(axis) => ray.nearest_on_line(self.taken, self.start.rotation() * axis),
            Handle::Turn => self.slide(ray, false),
            handle => self.slide(ray, is_lifted || handle == Handle::Lift),
        };
        self.held = held.unwrap_or(self.held);
        let (mut now, drag) = (self.start.clone(), self.held - self.taken);
        match self.handle {
            Handle::Move | Handle::Lift => {
                now.position += over_ground(now.base(), now.position, drag, snap, ground);
                if matches!(now.form, Form::Body { .. })
                    && drag.y.abs() < 1e-3
                    && now.position != self.start.position
                {
                    now.position.y = surface_under(frame, now.position + Vec3::Y * STEP, &self.name)
                        .unwrap_or(now.position.y);
                }
            }
            Handle::RoutePoint(index) => {
                let point = &mut now.route[index];
                *point += over_ground(*point, *point, drag, snap, ground);
            }
            Handle::Turn => {
                let [from, to] = [self.taken, self.held].map(|it| it - now.base()).map(|it| it.x.atan2(it.z));
                now.yaw = snap.angle(now.yaw + (to - from).to_degrees());
            }
            Handle::Resize(axis) => now = resized(now, axis, drag, snap),
        }
        std::mem::replace(&mut self.now, now) != self.now
    }

    /// Returns the placement to write. A thing that has been carried or has walked on during the drag gets only what the drag
    /// has changed, unless it was dragged to a place in the world.
    pub fn result(&self, entry: &SceneEntry, frame: &Frame) -> Placement {
        let is_put = matches!(self.handle, Handle::Move | Handle::Lift) && written(entry, "parent").is_none();
        let Some(current) = Placement::of(entry, frame).filter(|_| !is_put) else { return self.now.clone() };
        let step = yaw_rotation(current.yaw - self.start.yaw) * (self.now.position - self.start.position);
        let yaw = current.yaw + (self.now.yaw - self.start.yaw);
        Placement { position: current.position + step, yaw, ..self.now.clone() }
    }

    fn slide(&self, ray: Ray, is_lifted: bool) -> Option<Vec3> {
        let (way, distance) = (self.held - ray.from).normalize_and_length();
        let on = |normal| ray.on_plane(self.held, normal, 3.0 * distance);
        let facing = way.with_y(0.0).normalize_or(Vec3::Z);
        Some(match (is_lifted, way.y.abs() < GRAZING) {
            (true, _) => self.held.with_y(on(facing)?.y),
            (false, true) => on(facing)?.with_y(self.held.y),
            (false, false) => on(Vec3::Y)?,
        })
    }
}

/// Returns the step that puts `origin` on the grid after a drag, and keeps `base` as high above the ground as it was.
fn over_ground(base: Vec3, origin: Vec3, drag: Vec3, snap: Snap, ground: &Ground) -> Vec3 {
    let level = drag.with_y(0.0);
    let step = if level.length() < 1e-3 { Vec3::ZERO } else { snap.point(origin + level) - origin };
    let rise = ground.floor_for(base + step).zip(ground.floor_for(base)).map_or(0.0, |(to, from)| to - from);
    step + Vec3::Y * (rise + snap.length(drag.y))
}

/// Moves one face. The opposite face of a box stays, and a round shape grows on all sides but its underside.
fn resized(mut placement: Placement, axis: Vec3, drag: Vec3, snap: Snap) -> Placement {
    let (base, rotation, along) = (placement.base(), placement.rotation(), axis.abs());
    let (grows, sides) = match placement.form {
        Form::Shape(Shape::Ball { .. }) => (Vec3::ONE, 2.0),
        Form::Shape(Shape::Cylinder { .. } | Shape::Capsule { .. }) if axis != Vec3::Y => {
            (vec3(1.0, 0.0, 1.0), 2.0)
        }
        _ => (along, 1.0),
    };
    let before = placement.size.dot(along);
    let growth = snap.length(before + sides * drag.dot(rotation * axis)).max(snap.metres) - before;
    placement.size += grows * growth;
    let shift = if sides == 1.0 { axis.with_y(0.0) * growth / 2.0 } else { Vec3::ZERO };
    placement.position += base + rotation * shift - placement.base();
    placement
}
