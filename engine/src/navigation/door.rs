//! Doors: solid things whose leaf swings or slides open.

use glam::{Vec2, Vec3, Vec3Swizzles};
use hecs::{Entity, World};
use serde::{Deserialize, Serialize};

use super::doorways::Doorway;
use super::seating::Seating;
use super::state::Navigation;
use super::walker::Walker;
use crate::base::{Clock, SECONDS, ThingId, Tick, smooth};
use crate::components::Transform;
use crate::config::{FieldVisitor, Flag, Number, Optional, Settings, Value, ValueParser};
use crate::spatial::{Collider, PlacedShape, Shape, Space};

/// The seconds for which a door stays open after a walker has last asked for that.
const HOLD_SECONDS: f32 = 0.5;
/// The metres from the closed leaf within which an agent keeps a door from closing.
const IN_DOORWAY: f32 = 0.35;
/// The metres from an agent's middle at which a swinging leaf waits for the agent to get out of its way.
const TOUCHING: f32 = 0.2;
/// The most seconds for which a leaf waits. After that it swings on, so that a sitter cannot bar a door for ever.
const MAX_WAIT_SECONDS: f32 = 3.0;

/// The end of the leaf, seen from its front, at which it is hinged or towards which it slides.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum DoorSide {
    Left,
    Right,
}

struct AnySide;

impl ValueParser for AnySide {
    type Value = DoorSide;

    fn read(&self, value: Value<'_>) -> Option<DoorSide> {
        let (title, fields) = value.variant(&["Left", "Right"])?;
        fields.finish();
        Some(if title == "Left" { DoorSide::Left } else { DoorSide::Right })
    }

    fn write(&self, side: &DoorSide) -> Option<String> {
        Some(format!("{side:?}"))
    }
}

/// What a scene says of a door.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct DoorSettings {
    sliding: bool,
    side: DoorSide,
    angle: f32,
    seconds: f32,
    pub(crate) open: bool,
    pub(crate) locked: bool,
    close_after: Option<f32>,
}

impl Default for DoorSettings {
    fn default() -> Self {
        Self {
            sliding: false,
            side: DoorSide::Left,
            angle: 90.0,
            seconds: 0.8,
            open: false,
            locked: false,
            close_after: None,
        }
    }
}

impl Settings for DoorSettings {
    fn describe(&mut self, visitor: &mut impl FieldVisitor) {
        visitor.field(
            "sliding",
            &mut self.sliding,
            Flag,
            "Whether the leaf slides along its own width. Otherwise the leaf swings on a hinge.",
        );
        visitor.field("side", &mut self.side, AnySide, "`Left` or `Right`, seen from the front: the end that has the hinge, or that the leaf slides towards.");
        visitor.field("angle", &mut self.angle, Number::between(-180.0, 180.0), "The degrees by which a hinged leaf swings out to its front. A negative angle swings it to its back.");
        visitor.field(
            "seconds",
            &mut self.seconds,
            Number::between(0.01, 600.0),
            "The time that opening or closing takes.",
        );
        visitor.field(
            "open",
            &mut self.open,
            Flag,
            "Whether the door starts open. `at` and `yaw` always give the closed leaf.",
        );
        visitor.field(
            "locked",
            &mut self.locked,
            Flag,
            "Whether the door starts locked. Nobody opens a locked door, and no path leads through it.",
        );
        visitor.field(
            "close_after",
            &mut self.close_after,
            Optional(SECONDS),
            "The seconds after which an open door closes by itself, once nobody is near. Left out: the door stays open.",
        );
    }
}

/// A leaf's measures, in its own space.
struct Leaf {
    /// The unit vector from the leaf's centre towards its hinge.
    to_hinge: Vec3,
    /// The unit vector that the leaf's front faces.
    front: Vec3,
    width: f32,
}

impl DoorSettings {
    fn leaf(&self, shape: Shape) -> Leaf {
        let size = shape.size();
        let front = if size.x >= size.z { Vec3::Z } else { Vec3::X };
        let to_right = Vec3::Y.cross(front);
        Leaf {
            to_hinge: if self.side == DoorSide::Left { -to_right } else { to_right },
            front,
            width: size.x.max(size.z),
        }
    }

    /// Returns the leaf's transform relative to the closed leaf, when the door is open by a share from 0 to 1.
    pub(crate) fn offset(&self, shape: Shape, openness: f32) -> Transform {
        let Leaf { to_hinge, width, .. } = self.leaf(shape);
        if self.sliding {
            return Transform::at(to_hinge * width * smooth(openness), 0.0);
        }
        let yaw = self.angle * smooth(openness) * if self.side == DoorSide::Left { -1.0 } else { 1.0 };
        let hinge = to_hinge * width / 2.0;
        Transform::at(Transform::at(hinge, yaw).point_to_world(-hinge), yaw)
    }

    /// Returns points that the free half of a hinged leaf passes through as the door opens. A sliding leaf has none,
    /// since it may slide into its wall.
    pub(crate) fn swept_points(&self, closed: &PlacedShape) -> Vec<Vec3> {
        let Leaf { to_hinge, width, .. } = self.leaf(closed.shape);
        let height = closed.shape.size().y;
        let mut points = Vec::new();
        for step in (3..=10).filter(|_| !self.sliding) {
            let leaf = closed.transform().to_world(self.offset(closed.shape, step as f32 / 10.0));
            for (along, up) in
                [0.0, 0.2, 0.4].into_iter().flat_map(|along| [-0.4, -0.2, 0.0, 0.4].map(|up| (along, up)))
            {
                points.push(leaf.point_to_world(-to_hinge * width * along + Vec3::Y * height * up));
            }
        }
        points
    }
}

/// A door as it is now.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct DoorState {
    /// How far the door is open, from 0 for closed to 1.
    pub openness: f32,
    /// Whether the door is locked.
    pub is_locked: bool,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Door {
    pub(crate) settings: DoorSettings,
    pub(crate) wants_open: bool,
    pub(crate) is_locked: bool,
    pub(crate) openness: f32,
    /// The last tick in which a walker asked for the door to be open, or stood in it.
    held: Option<Tick>,
    /// The last tick in which the door was not fully open.
    opened: Tick,
    /// The closed leaf's transform, and the transform that the leaf was last given from it.
    placed: Option<(Transform, Transform)>,
    /// The seconds for which the leaf has waited for an agent in its way, during its present swing.
    waited: f32,
    /// What `blocks_paths` returned in the last tick.
    blocked_paths: bool,
}

impl Door {
    pub(crate) fn new(settings: DoorSettings, clock: Clock) -> Self {
        Self {
            settings,
            wants_open: settings.open,
            is_locked: settings.locked,
            openness: f32::from(settings.open),
            held: None,
            opened: clock.now(),
            placed: None,
            waited: 0.0,
            blocked_paths: settings.open || settings.locked,
        }
    }

    /// Returns the door with new settings. The door opens, closes or is locked only if that setting has changed.
    pub(crate) fn edited(mut self, settings: DoorSettings) -> Self {
        if settings.open != self.settings.open {
            self.wants_open = settings.open;
        }
        if settings.locked != self.settings.locked {
            self.is_locked = settings.locked;
        }
        Self { settings, placed: None, ..self }
    }

    pub(crate) fn state(&self) -> DoorState {
        DoorState { openness: self.openness, is_locked: self.is_locked }
    }

    /// Returns whether the leaf is in the navmesh. Paths lead through a closed door unless the door is locked.
    pub(crate) fn blocks_paths(&self) -> bool {
        self.openness == 1.0 || (self.is_locked && self.openness == 0.0)
    }

    /// Opens the door for a walker, unless the door is locked.
    pub(super) fn push_open(&mut self, clock: Clock) {
        if !self.is_locked {
            self.wants_open = true;
            self.held = Some(clock.now());
        }
    }

    /// Returns the transform of the closed leaf, for a leaf that is at `transform` now.
    pub(crate) fn closed(&self, shape: Shape, transform: Transform) -> Transform {
        match self.placed {
            Some((closed, leaf)) if leaf == transform => closed,
            _ => {
                transform.to_world(self.settings.offset(shape, self.openness).to_local(Transform::default()))
            }
        }
    }

    fn doorway(&self, thing: ThingId, closed: &PlacedShape) -> Doorway {
        let Leaf { to_hinge, front, width } = self.settings.leaf(closed.shape);
        let transform = closed.transform();
        let swing = (transform.rotation() * front).xz() * self.settings.angle.signum();
        Doorway {
            thing,
            ends: [0.5, -0.5].map(|share| transform.point_to_world(to_hinge * width * share).xz()),
            heights: closed.span(),
            swing: if self.settings.sliding { Vec2::ZERO } else { swing },
            sweep: None,
            is_locked: self.is_locked,
        }
    }

    /// Returns the radians by which a hinged leaf has swung when the door is open by a share from 0 to 1.
    fn angle_at(&self, openness: f32) -> f32 {
        (self.settings.angle.abs() * smooth(openness)).to_radians()
    }

    /// Moves the leaf by one tick, and notes its sweep in the doorway. `agents_near` lists the feet of the agents near it.
    fn step(&mut self, doorway: &mut Doorway, agents_near: impl Fn() -> Vec<(ThingId, Vec2)>, clock: Clock) {
        if self.openness < 1.0 {
            self.opened = clock.now();
        }
        let is_due =
            |seconds| self.wants_open && self.openness == 1.0 && clock.has_passed(seconds, self.opened);
        let reach = doorway.ends[0].distance(doorway.ends[1]) + IN_DOORWAY;
        if self.settings.close_after.is_some_and(is_due)
            && agents_near().iter().all(|&(_, feet)| doorway.distance_to(feet) > reach)
        {
            self.wants_open = false;
        }
        let is_occupied = || agents_near().iter().any(|&(_, feet)| doorway.distance_to(feet) < IN_DOORWAY);
        if !self.wants_open && self.openness > 0.0 && is_occupied() {
            self.held = Some(clock.now());
        }
        let opens = self.wants_open || self.held.is_some_and(|tick| !clock.has_passed(HOLD_SECONDS, tick));
        let change = clock.seconds_per_tick() / self.settings.seconds;
        let next = (self.openness + if opens { change } else { -change }).clamp(0.0, 1.0);
        if next == self.openness || self.settings.sliding {
            self.openness = next;
            self.waited = 0.0;
            return;
        }
        let [now, then, end] =
            [self.openness, next, f32::from(opens)].map(|openness| self.angle_at(openness));
        doorway.sweep = Some([now, end]);
        let would_hit = |&(_, feet): &(ThingId, Vec2)| {
            doorway.distance_to_leaf(feet, then) < doorway.distance_to_leaf(feet, now).min(TOUCHING)
        };
        if self.waited < MAX_WAIT_SECONDS && agents_near().iter().any(would_hit) {
            self.waited += clock.seconds_per_tick();
        } else {
            self.openness = next;
        }
    }
}

/// Moves each door's leaf, and tells walkers which doorways are not open.
pub(crate) fn move_doors(world: &World, space: &mut Space, navigation: &mut Navigation, clock: Clock) {
    let mut doorways = Vec::new();
    for (entity, door, collider) in &mut world.query::<(Entity, &mut Door, &Collider)>() {
        let thing = ThingId(entity);
        let Ok(transform) = world.get::<&Transform>(entity).map(|transform| *transform) else { continue };
        let closed = door.closed(collider.shape, transform);
        let mut doorway = door.doorway(thing, &collider.placed(closed));
        let before = door.openness;
        let at_rest = doorway;
        let agents_near = || -> Vec<(ThingId, Vec2)> {
            let near = space.agents_near(closed.position, collider.shape.size().length() + 1.0).into_iter();
            near.filter_map(|agent| {
                Some((agent, agent.position_in(world).filter(|&feet| at_rest.is_on_storey(feet))?.xz()))
            })
            .collect()
        };
        door.step(&mut doorway, agents_near, clock);
        if doorway.sweep.is_some() {
            for (agent, _) in agents_near() {
                clear_sweep(world, agent, &doorway);
            }
        }
        let leaf = if door.openness == before {
            transform
        } else {
            closed.to_world(door.settings.offset(collider.shape, door.openness))
        };
        door.placed = Some((closed, leaf));
        if leaf != transform {
            if let Ok(mut transform) = world.get::<&mut Transform>(entity) {
                *transform = leaf;
            }
            space.put(thing, world);
        }
        let blocks_paths = door.blocks_paths();
        if std::mem::replace(&mut door.blocked_paths, blocks_paths) != blocks_paths {
            space.changed_solids.insert(thing);
        }
        if door.openness < 1.0 {
            doorways.push(doorway);
        }
    }
    navigation.doorways.set(&doorways);
}

/// Asks an idle agent that stands in the way of a swinging leaf to step aside.
fn clear_sweep(world: &World, agent: ThingId, doorway: &Doorway) {
    let mut query = world.query_one::<(&mut Walker, &Transform, &Seating)>(agent.0);
    if let Ok((walker, &home, Seating { seat: None, .. })) = query.get()
        && !walker.is_player
        && let Some(way) = doorway.way_out_of_sweep(home.position.xz(), walker.body.radius)
    {
        walker.step_aside(home.position + Vec3::new(way.x, 0.0, way.y), home);
    }
}
