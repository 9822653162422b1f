//! Where an entry of the scene's file puts its thing in the world, and the fields that would put the thing elsewhere.

use lookalive_engine::glam::{Quat, Vec3, vec3};
use lookalive_engine::{
    EditError, SceneEntry, SceneList, SceneText, Shape, ThingKind, ThingState, box_edges, wrap_degrees,
};

use crate::workbench::Frame;

/// What has a size, and so which field a new size is written to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Form {
    /// An agent, whose eyes are at this share of its height.
    Body {
        eye_share: f32,
    },
    /// A shape of this kind, round the position. Every other form stands on its position.
    Shape(Shape),
    /// A crowd or a marker's area, which lies along X and Z however it is turned.
    Area,
    Point,
}

/// A thing's place and size, in world space.
#[derive(Clone, Debug, PartialEq)]
pub struct Placement {
    pub position: Vec3,
    /// The yaw, in degrees.
    pub yaw: f32,
    pub size: Vec3,
    pub route: Vec<Vec3>,
    pub(super) form: Form,
    /// The pitch and the roll, which no handle changes.
    pub(super) tilt: Quat,
}

impl Placement {
    pub(super) fn upright(form: Form, position: Vec3, size: Vec3) -> Self {
        Self { position, yaw: 0.0, size, route: Vec::new(), form, tilt: Quat::IDENTITY }
    }

    /// Returns where a thing is now, which for a walker is not where its entry puts it.
    pub fn of_thing(thing: &ThingState, frame: &Frame) -> Self {
        let shape = thing.shape.or(thing.region);
        let size = shape.map_or(Vec3::ZERO, Shape::size);
        let form = match (frame.agent(&thing.name), shape) {
            (Some(agent), _) => {
                let eye_height = agent.pose.eyes.distance(agent.pose.position) + agent.pose.lowered;
                Form::Body { eye_share: eye_height / size.y }
            }
            (None, None) => Form::Point,
            (None, Some(_)) if thing.kind == ThingKind::Marker => Form::Area,
            (None, Some(shape)) => Form::Shape(shape),
        };
        let tilt = yaw_rotation(-thing.yaw) * thing.rotation();
        Self { yaw: thing.yaw, tilt, ..Self::upright(form, thing.position, size) }
    }

    /// Returns `None` for an entry that rides on a joint, or that needs a thing which is not in play.
    pub fn of(entry: &SceneEntry, frame: &Frame) -> Option<Self> {
        let space = Space::of(entry, frame)?;
        let live = frame.thing(&entry.name).map(|thing| Self::of_thing(thing, frame));
        let (form, size) = match (entry.shape, entry.area) {
            _ if entry.list == SceneList::Things(ThingKind::Agent) => {
                live.as_ref().map(|it| (it.form, it.size))?
            }
            (Some(shape), _) => (Form::Shape(shape), shape.size()),
            (None, Some(area)) => (Form::Area, vec3(area.x, 0.0, area.y)),
            (None, None) => (Form::Point, Vec3::ZERO),
        };
        if is_seated(entry) && live.is_some() {
            return live;
        }
        let mut position = space.to_world(entry.at);
        if matches!(form, Form::Body { .. }) && space.parent.is_none() || entry.list == SceneList::Crowds {
            position.y = frame.ground.floor_for(position).map_or(position.y, |floor| floor.max(position.y));
        }
        let route = entry.route.iter().map(|&point| space.to_world(point)).collect();
        let tilt = live.map_or(Quat::IDENTITY, |it| it.tilt);
        Some(Self { position, yaw: entry.yaw + space.yaw(), size, route, form, tilt })
    }

    pub fn moved_to(self, position: Vec3) -> Self {
        Self { position, ..self }
    }

    pub fn rotation(&self) -> Quat {
        if self.form == Form::Area { Quat::IDENTITY } else { yaw_rotation(self.yaw) * self.tilt }
    }

    /// Returns the middle of the underside.
    pub fn base(&self) -> Vec3 {
        let depth = if matches!(self.form, Form::Shape(_)) { self.size.y / 2.0 } else { 0.0 };
        self.position - self.rotation() * Vec3::Y * depth
    }

    /// Returns the twelve edges of the box round the thing.
    pub fn edges(&self) -> impl Iterator<Item = [Vec3; 2]> {
        let rotation = self.rotation();
        box_edges(self.base() + rotation * Vec3::Y * self.size.y / 2.0, rotation, self.size)
    }

    /// Returns the field that holds the size, with its value.
    pub(super) fn size_field(&self) -> Option<(&'static str, String)> {
        match self.form {
            Form::Body { eye_share } => {
                Some(("eye_height", format!("{}", rounded(eye_share * self.size.y, 2))))
            }
            Form::Shape(shape) => Some(("shape", shape_as_ron(shape, self.size))),
            Form::Area => Some(("size", vector_as_ron(&[self.size.x, self.size.z]))),
            Form::Point => None,
        }
    }

    /// Returns the `at` that puts an entry's thing at this position.
    pub fn at(&self, entry: &SceneEntry, frame: &Frame) -> Option<String> {
        Some(vector_as_ron(&Space::of(entry, frame)?.to_written(self.position).to_array()))
    }

    /// Writes into an entry each field that does not yet give this placement.
    pub fn write(&self, entry: &SceneEntry, frame: &Frame, text: &mut SceneText) -> Result<(), EditError> {
        let (Some(space), Some(before)) = (Space::of(entry, frame), Self::of(entry, frame)) else {
            return Ok(());
        };

        let has_moved = self.position.distance(before.position) > 5e-4;
        let stands_up = has_moved && is_seated(entry);
        if has_moved {
            text.set(&entry.name, "at", self.at(entry, frame).as_deref())?;
        }
        if stands_up {
            text.set(&entry.name, "sitting_on", None)?;
        }
        if self.yaw != before.yaw || stands_up {
            let yaw = wrap_degrees(self.yaw - space.yaw());
            text.set(&entry.name, "yaw", Some(&rounded(yaw, 1).to_string()))?;
        }
        if let Some((field, value)) = self.size_field().filter(|_| self.size != before.size) {
            text.set(&entry.name, field, Some(&value))?;
        }
        let changed =
            self.route.iter().enumerate().filter(|&(index, point)| before.route.get(index) != Some(point));
        for (index, &point) in changed {
            text.set_route_point(
                &entry.name,
                index,
                Some(&vector_as_ron(&space.to_written(point).to_array())),
            )?;
        }
        Ok(())
    }
}

/// The space in which an entry's points are written.
struct Space<'a> {
    parent: Option<&'a ThingState>,
    /// The frame from whose ground the heights are measured, if they are.
    grounded: Option<&'a Frame>,
}

impl<'a> Space<'a> {
    fn of(entry: &SceneEntry, frame: &'a Frame) -> Option<Self> {
        let parent = match written(entry, "parent") {
            Some(_) if written(entry, "joint").is_some() => return None,
            Some(parent) => Some(frame.thing(&ron::from_str::<String>(parent).ok()?)?),
            None => None,
        };
        Some(Self { parent, grounded: entry.is_on_ground.then_some(frame) })
    }

    fn yaw(&self) -> f32 {
        self.parent.map_or(0.0, |parent| parent.yaw)
    }

    fn ground_under(&self, point: Vec3) -> Vec3 {
        Vec3::Y * self.grounded.map_or(0.0, |frame| frame.ground.height_at(point))
    }

    fn to_world(&self, point: Vec3) -> Vec3 {
        self.parent.map_or(point + self.ground_under(point), |it| it.position + it.rotation() * point)
    }

    fn to_written(&self, point: Vec3) -> Vec3 {
        self.parent
            .map_or(point - self.ground_under(point), |it| it.rotation().inverse() * (point - it.position))
    }
}

/// Returns a field as the entry writes it, or `None` if the entry leaves the field out.
pub(super) fn written<'a>(entry: &'a SceneEntry, field: &str) -> Option<&'a str> {
    let setting = entry.settings.iter().find(|setting| setting.field == field)?;
    Some(setting.value.as_str()).filter(|value| !value.is_empty())
}

pub(super) fn is_seated(entry: &SceneEntry) -> bool {
    written(entry, "sitting_on").is_some()
}

pub(super) fn yaw_rotation(degrees: f32) -> Quat {
    Quat::from_rotation_y(degrees.to_radians())
}

/// Rounds as a person would write the number, and so never to minus zero.
fn rounded(number: f32, decimals: i32) -> f32 {
    let scale = 10_f64.powi(decimals);
    ((f64::from(number) * scale).round() / scale + 0.0) as f32
}

/// Writes metres to the millimetre.
pub fn vector_as_ron(metres: &[f32]) -> String {
    format!("({})", Vec::from_iter(metres.iter().map(|&it| rounded(it, 3).to_string())).join(", "))
}

/// Writes the shape of the same kind as `kind` that has this width and height, and for a box this depth.
pub fn shape_as_ron(kind: Shape, size: Vec3) -> String {
    let (radius, height) = (rounded(size.x / 2.0, 3), rounded(size.y, 3));
    match kind {
        Shape::Ball { .. } => format!("Ball(radius: {radius})"),
        Shape::Cylinder { .. } => format!("Cylinder(radius: {radius}, height: {height})"),
        Shape::Capsule { .. } => format!("Capsule(radius: {radius}, height: {})", height.max(2.0 * radius)),
        _ => format!("Box(size: {})", vector_as_ron(&size.to_array())),
    }
}
