//! The things that a click adds to a scene.

use lookalive_engine::glam::{Vec3, vec3};
use lookalive_engine::{EditError, Name, SceneEntry, SceneList, SceneText, Shape, ThingId, ThingKind};

use super::Snap;
use super::placement::{Form, Placement, vector_as_ron, written, yaw_rotation};
use crate::workbench::{Frame, Hit, Ray, pick, pick_ground};

const WALL: Vec3 = vec3(3.0, 2.5, 0.2);
const DOOR: Vec3 = vec3(1.0, 2.1, 0.05);
/// The least metres of wall that are left on either side of a doorway.
const JAMB: f32 = 0.1;
/// The metres within which a new wall joins the end of another.
const JOIN: f32 = 0.4;
/// The metres within which a new seat turns to a table, and the most that a table is high.
const TABLE_REACH: f32 = 1.3;

#[derive(Clone, Debug, PartialEq)]
pub enum Prefab {
    Character,
    Target,
    Seat,
    Wall,
    Obstacle,
    Door,
    Marker,
    Zone,
    Crowd,
    /// A character from a model file, at this path in the project.
    Model(String),
    /// A target that is drawn as a model file, with its size in metres.
    Prop(String, Vec3),
}

impl Prefab {
    pub const ALL: [Self; 9] = [
        Self::Character,
        Self::Target,
        Self::Seat,
        Self::Wall,
        Self::Obstacle,
        Self::Door,
        Self::Marker,
        Self::Zone,
        Self::Crowd,
    ];

    pub fn name(&self) -> &str {
        match self {
            Self::Character => "character",
            Self::Target => "target",
            Self::Seat => "seat",
            Self::Wall => "wall",
            Self::Obstacle => "obstacle",
            Self::Door => "door",
            Self::Marker => "marker",
            Self::Zone => "zone",
            Self::Crowd => "crowd",
            Self::Model(path) | Self::Prop(path, _) => path
                .rsplit('/')
                .next()
                .and_then(|file| file.split('.').find(|part| !part.is_empty()))
                .unwrap_or(path),
        }
    }

    pub fn hint(&self) -> &'static str {
        match self {
            Self::Character => "Click the floor, or a seat to sit on.",
            Self::Wall => "Drag from one end of the wall to the other.",
            Self::Door => "Click a wall to cut a doorway, or click the floor.",
            _ => "Click where it goes.",
        }
    }

    /// Returns where the new thing goes for a click. A wall runs from `from`, if it was dragged from there.
    pub fn placement(&self, hit: &Hit<'_>, from: Option<Vec3>, snap: Snap, frame: &Frame) -> Placement {
        let boxed = |size| (Form::Shape(Shape::Box { size }), size);
        let (form, size) = match *self {
            Self::Character | Self::Model(_) => (Form::Body { eye_share: 1.0 }, vec3(0.5, 1.75, 0.5)),
            Self::Target => (Form::Shape(Shape::Ball { radius: 0.15 }), Vec3::splat(0.3)),
            Self::Seat => boxed(vec3(0.4, 0.45, 0.4)),
            Self::Wall => boxed(WALL),
            Self::Obstacle => boxed(vec3(1.0, 0.8, 1.0)),
            Self::Door => boxed(DOOR),
            Self::Marker => (Form::Point, Vec3::ZERO),
            Self::Zone => boxed(vec3(4.0, 3.0, 4.0)),
            Self::Crowd => (Form::Area, vec3(5.0, 0.0, 5.0)),
            Self::Prop(_, size) => boxed(size),
        };
        let snapped = |point| {
            (*self == Self::Wall).then(|| wall_end_near(point, frame)).flatten().unwrap_or(snap.point(point))
        };
        let mut base = snapped(hit.point);
        let mut placement = Placement::upright(form, base, size);
        if let Some(from) = from.map(snapped).filter(|from| from.distance(base) > WALL.z) {
            let run = (base - from).with_y(0.0);
            let (mut yaw, mut length) = ((-run.z).atan2(run.x).to_degrees(), run.length());
            if wall_end_near(hit.point, frame).is_none() {
                (yaw, length) = (snap.angle(yaw), snap.length(length));
            }
            // Each end reaches half a thickness past its point, so that two walls close their corner.
            (placement.yaw, placement.size.x) = ((10.0 * yaw).round() / 10.0, length + WALL.z);
            base = from + yaw_rotation(yaw) * Vec3::X * length / 2.0;
        }
        if *self == Self::Seat
            && let Some(table) = table_near(base, frame)
        {
            placement.yaw = snap.angle((table.x - base.x).atan2(table.z - base.z).to_degrees()) + 0.0;
        }
        placement.position += base - placement.base();
        placement
    }

    /// Returns what a click along a ray would put the thing on. What covers much floor always stands on the ground.
    pub fn spot<'a>(&self, frame: &'a Frame, ray: Ray, camera_agent: Option<ThingId>) -> Option<Hit<'a>> {
        let is_large = matches!(self, Self::Wall | Self::Zone | Self::Crowd);
        let on_a_thing = pick(frame, ray, camera_agent)
            .filter(|hit| !is_large && hit.thing.is_some_and(|it| it.shape.is_some()));
        on_a_thing.or_else(|| pick_ground(frame, ray))
    }

    /// Adds the thing's entry, and returns its name. `under` is the entry of the thing that was clicked.
    pub fn add(
        &self,
        mut placement: Placement,
        under: Option<&SceneEntry>,
        frame: &Frame,
        text: &mut SceneText,
    ) -> Result<Name, EditError> {
        let (kind, extra) = match self {
            Self::Character | Self::Crowd => (ThingKind::Agent, vec![]),
            Self::Model(path) => (ThingKind::Agent, vec![("character", SceneText::quoted(path))]),
            Self::Target => (ThingKind::Target, vec![("importance", "5".into())]),
            Self::Prop(path, _) => (ThingKind::Target, vec![("model", SceneText::quoted(path))]),
            Self::Seat => (ThingKind::Target, vec![("seat", "true".into()), ("lookable", "false".into())]),
            Self::Wall | Self::Obstacle => (ThingKind::Obstacle, vec![]),
            Self::Door => {
                (ThingKind::Obstacle, vec![("door", "()".into()), ("color", SceneText::quoted("#8a5a30"))])
            }
            Self::Marker => (ThingKind::Marker, vec![]),
            Self::Zone => (ThingKind::Zone, vec![]),
        };
        let list = if *self == Self::Crowd { SceneList::Crowds } else { SceneList::Things(kind) };
        let is_agent = list == SceneList::Things(ThingKind::Agent);
        if let Some(wall) = under.filter(|_| *self == Self::Door) {
            cut_doorway(wall, &mut placement, frame, text)?;
        }
        let mut fields = vec![match under.filter(|it| is_agent && written(it, "seat") == Some("true")) {
            Some(seat) => ("sitting_on", SceneText::quoted(&seat.name)),
            None => ("at", vector_as_ron(&placement.position.to_array())),
        }];
        fields.extend((placement.yaw != 0.0).then(|| ("yaw", placement.yaw.to_string())));
        fields.extend(placement.size_field().filter(|_| !is_agent).into_iter().chain(extra));
        text.add(
            list,
            self.name(),
            &Vec::from_iter(fields.iter().map(|(field, value)| (*field, value.as_str()))),
        )
    }
}

/// Returns each obstacle, with the half size of its underside.
fn footprints(frame: &Frame) -> impl Iterator<Item = (Placement, Vec3)> {
    let obstacles =
        frame.things.iter().filter(|thing| thing.kind == ThingKind::Obstacle && thing.door.is_none());
    obstacles.map(|thing| Placement::of_thing(thing, frame)).map(|it| (it.clone(), it.size.with_y(0.0) / 2.0))
}

fn wall_end_near(point: Vec3, frame: &Frame) -> Option<Vec3> {
    let walls = footprints(frame).filter(|(_, half)| half.x.min(half.z) <= WALL.z);
    let ends = walls.flat_map(|(wall, half)| {
        let reach = wall.rotation() * (half - half.x.min(half.z)).with_y(0.0);
        [wall.base() + reach, wall.base() - reach]
    });
    ends.filter(|end| end.distance(point) < JOIN).min_by_key(|end| end.distance(point).to_bits())
}

/// Returns the nearest point of a low obstacle's underside.
fn table_near(point: Vec3, frame: &Frame) -> Option<Vec3> {
    let edges = footprints(frame).filter(|(table, _)| table.size.y <= TABLE_REACH).map(|(table, half)| {
        let half = if matches!(table.form, Form::Shape(Shape::Box { .. })) { half } else { Vec3::ZERO };
        table.base()
            + table.rotation() * (table.rotation().inverse() * (point - table.base())).clamp(-half, half)
    });
    edges.filter(|edge| edge.distance(point) < TABLE_REACH).min_by_key(|edge| edge.distance(point).to_bits())
}

/// Splits a wall in two round a door, and stands the door in the gap. Anything but a thin, upright box with room for the
/// door is left whole.
fn cut_doorway(
    entry: &SceneEntry,
    door: &mut Placement,
    frame: &Frame,
    text: &mut SceneText,
) -> Result<(), EditError> {
    let is_plain =
        ["door", "route", "model", "pitch", "roll"].iter().all(|field| written(entry, field).is_none());
    let is_wall = is_plain && entry.list == SceneList::Things(ThingKind::Obstacle);
    let wall =
        Placement::of(entry, frame).filter(|it| is_wall && matches!(it.form, Form::Shape(Shape::Box { .. })));
    let has_room = |size: Vec3| {
        size.x.max(size.z) >= DOOR.x + 2.0 * JAMB && size.x.min(size.z) <= DOOR.x && size.y > 0.8 * DOOR.y
    };
    let Some(wall) = wall.filter(|it| has_room(it.size)) else { return Ok(()) };
    let (axis, turn) = if wall.size.x >= wall.size.z { (Vec3::X, 0.0) } else { (Vec3::Z, 90.0) };
    let (direction, half) = (wall.rotation() * axis, wall.size.dot(axis) / 2.0);
    let room = (half - DOOR.x / 2.0 - JAMB).max(0.0);
    let middle = Snap::GRID.length((door.position - wall.position).dot(direction)).clamp(-room, room);
    door.yaw = wall.yaw + turn;
    door.position = wall.base() + direction * middle + Vec3::Y * DOOR.y / 2.0;

    let mut other = entry.clone();
    other.name = text.duplicate(&entry.name)?;
    for (entry, from, to) in [(entry, -half, middle - DOOR.x / 2.0), (&other, middle + DOOR.x / 2.0, half)] {
        let size = wall.size + axis * (to - from - 2.0 * half);
        Placement { position: wall.position + direction * from.midpoint(to), size, ..wall.clone() }
            .write(entry, frame, text)?;
    }
    Ok(())
}
