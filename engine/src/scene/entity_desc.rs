//! The description of one thing in a scene file.

use std::sync::{Arc, LazyLock};

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::parents::AnyJoint;
use crate::base::{
    AnyDatum, AnyName, COORDINATE, Color, Data, FileName, HexColor, Name, NameOfOther, Reference, TURN,
    wrap_degrees,
};
use crate::components::{IMPORTANCE, ImpactSound, Joint, Target, ThingKind, Tilt, Transform};
use crate::config::{
    FieldVisitor, Fields, Flag, ListOf, MapOf, Number, Optional, Settings, StructOf, Value, Vector,
};
use crate::navigation::{AnyDriver, BodySize, DoorSettings, Driver, Route, SPEED};
use crate::rig::{AnyCharacterDesc, CharacterDesc};
use crate::spatial::{
    AGENT_HEIGHT, AnyShape, Collider, Extent, GROUND_LAYER, Ground, LIGHT, Shape, TARGET_LAYER,
};
use crate::tasks::Uses;

/// The radius of an agent's capsule, as a multiple of its eye height.
const AGENT_RADIUS: f32 = 0.15;
pub(crate) const EYE_HEIGHT: Number = Number::between(0.05, 100.0);
/// The range of a body's radius for walking, in metres.
pub(crate) const BODY_RADIUS: Number = Number::between(0.02, 20.0);

/// Returns an agent's capsule, and the height of the capsule's centre above the feet in metres.
pub(crate) fn agent_shape(eye_height: f32) -> (Shape, f32) {
    let [radius, height] = [AGENT_RADIUS, AGENT_HEIGHT].map(|share| share * eye_height);
    (Shape::Capsule { radius, height }, height / 2.0)
}

/// One thing in a scene. Each kind of thing reads only the fields that apply to that kind.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ThingSpec {
    pub(crate) kind: ThingKind,
    pub(crate) at: Vec3,
    /// Whether the heights in `at` and `route` are still measured from the ground. `set_on` clears this flag.
    pub(crate) on_ground: bool,
    pub(crate) yaw: Option<f32>,
    pub(crate) tilt: Tilt,
    /// The thing on which this thing rides. `at`, `yaw` and `tilt` are then in the parent's space, or its joint's.
    pub(crate) parent: Option<Reference>,
    pub(crate) joint: Option<Joint>,
    pub(crate) shape: Shape,
    pub(crate) layer: Name,
    pub(crate) color: Option<Color>,
    pub(crate) target: Target,
    pub(crate) data: Data,
    pub(crate) route: Option<Route>,
    pub(crate) uses: Uses,
    pub(crate) is_solid: bool,
    pub(crate) walkable: Option<bool>,
    pub(crate) door: Option<DoorSettings>,
    pub(crate) is_dynamic: bool,
    pub(crate) impact_sound: Option<ImpactSound>,
    pub(crate) muffle: f32,
    /// A zone's light.
    pub(crate) light: f32,
    /// A marker's size along X and Z, in metres.
    pub(crate) area: Option<Vec2>,
    pub(crate) is_of_a_crowd: bool,
    pub(crate) model: Option<Reference>,
    /// The fields that only agents use. A crowd's members share one copy, and so do all things that are not agents.
    pub(crate) agent: Arc<AgentSpec>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct AgentSpec {
    pub(crate) personality: Option<Reference>,
    pub(crate) script: Option<Reference>,
    pub(crate) sequence: Option<Reference>,
    pub(crate) sensors: Vec<Reference>,
    pub(crate) plan: Option<Reference>,
    pub(crate) gaze_override: Option<Reference>,
    pub(crate) sitting_on: Option<Reference>,
    pub(crate) talking_with: Option<Reference>,
    pub(crate) holding: Vec<Reference>,
    pub(crate) gaze_active: bool,
    pub(crate) character: Option<CharacterDesc>,
    pub(crate) eye_height: f32,
    pub(crate) has_eye_height: bool,
    pub(crate) radius: Option<f32>,
    pub(crate) walk_speed: f32,
    pub(crate) driver: Driver,
}

static DEFAULT_AGENT: LazyLock<Arc<AgentSpec>> = LazyLock::new(|| {
    Arc::new(AgentSpec {
        personality: None,
        script: None,
        sequence: None,
        sensors: Vec::new(),
        plan: None,
        gaze_override: None,
        sitting_on: None,
        talking_with: None,
        holding: Vec::new(),
        gaze_active: true,
        character: None,
        eye_height: 1.6,
        has_eye_height: false,
        radius: None,
        walk_speed: 1.4,
        driver: Driver::default(),
    })
});

impl ThingSpec {
    pub(crate) fn new(kind: ThingKind) -> Self {
        let (shape, layer) = match kind {
            ThingKind::Agent => (Shape::AUTOMATIC, "agents"),
            ThingKind::Target => (Shape::AUTOMATIC, TARGET_LAYER),
            ThingKind::Obstacle | ThingKind::Marker | ThingKind::Zone => {
                (Shape::Box { size: Vec3::ONE }, GROUND_LAYER)
            }
        };
        Self {
            kind,
            at: Vec3::ZERO,
            on_ground: false,
            yaw: (kind != ThingKind::Marker).then_some(0.0),
            tilt: Tilt::default(),
            parent: None,
            joint: None,
            shape,
            layer: layer.into(),
            color: None,
            target: Target { importance: 1.0, lookable: true, tags: Vec::new(), holder: None },
            data: Data::new(),
            route: None,
            uses: Uses::default(),
            is_solid: kind == ThingKind::Obstacle,
            walkable: None,
            door: None,
            is_dynamic: false,
            impact_sound: None,
            muffle: 0.0,
            light: 0.2,
            area: None,
            is_of_a_crowd: false,
            model: None,
            agent: Arc::clone(&DEFAULT_AGENT),
        }
    }

    /// Turns heights above the ground into heights in the world.
    pub(crate) fn set_on(&mut self, ground: &Ground) {
        if std::mem::take(&mut self.on_ground) {
            let on_route = self.route.iter_mut().flat_map(|route| &mut route.points);
            for point in on_route.chain([&mut self.at]) {
                point.y += ground.height_at(*point);
            }
        }
    }

    /// Returns the transform as it is written, which is in the parent's space. A door's leaf is closed.
    pub(crate) fn transform(&self) -> Transform {
        Transform { position: self.at, yaw: wrap_degrees(self.yaw.unwrap_or(0.0)), tilt: self.tilt }
    }

    /// Returns the written transform in world space. `frame` is the transform of the thing's parent, if it has one.
    pub(super) fn transform_in(&self, frame: Option<Transform>) -> Transform {
        frame.map_or(self.transform(), |frame| frame.to_world(self.transform()))
    }

    /// Returns the transform with which the thing starts. It differs from `transform_in` for a door that starts open.
    pub(crate) fn start_transform(&self, frame: Option<Transform>) -> Transform {
        let closed = self.transform_in(frame);
        self.door
            .filter(|door| door.open)
            .map_or(closed, |door| closed.to_world(door.offset(self.shape, 1.0)))
    }

    /// Returns the size of body for which the engine finds this thing's paths, or `None` if the engine finds none.
    pub(crate) fn body_size(&self) -> Option<BodySize> {
        let is_walked = self.kind == ThingKind::Agent && self.agent.driver != Driver::Host;
        is_walked.then(|| BodySize::new(self.agent.eye_height, self.agent.radius))
    }

    /// Returns the thing's collider, or `None` for a marker or a zone.
    pub(crate) fn collider(&self) -> Option<Collider> {
        let (shape, lift) = match self.kind {
            ThingKind::Marker | ThingKind::Zone => return None,
            ThingKind::Agent => agent_shape(self.agent.eye_height),
            _ => (self.shape, 0.0),
        };
        let walkable = self.walkable.or((self.door.is_some() || self.uses.seat).then_some(false));
        Some(Collider { shape, layer: self.layer.clone(), lift, is_solid: self.is_solid, walkable })
    }

    pub(crate) fn overwritten_by(mut self, fields: &mut Fields<'_>) -> Self {
        self.describe(fields);
        if self.kind == ThingKind::Agent {
            let agent = Arc::make_mut(&mut self.agent);
            agent.has_eye_height |= fields.has("eye_height");
            // Each radius needs a navmesh of its own, so a varying radius comes in a few classes, a fifth apart.
            if fields.peek("radius").is_some_and(Value::is_between) {
                agent.radius = agent.radius.map(|radius| ((4.0 * radius.log2()).round() / 4.0).exp2());
            }
        }
        self.is_solid |= self.door.is_some();
        self.refuse_conflicts(fields);
        self
    }

    /// Reports the fields that cannot be used together.
    fn refuse_conflicts(&self, fields: &Fields<'_>) {
        if self.door.is_some() {
            if !matches!(self.shape, Shape::Box { .. }) {
                fields.refuse(
                    "door",
                    "a door's leaf must be a box",
                    "write `shape: Box(size: (0.9, 2, 0.05))`",
                );
            } else if self.route.is_some() || self.uses.item || self.uses.seat {
                fields.refuse(
                    "door",
                    "a door can have no route, and be neither an item nor a seat",
                    "leave `door` out",
                );
            }
        } else if self.is_solid && self.uses.item {
            fields.refuse("solid", "a solid target can be no item", "leave `solid` out");
        }
        if self.walkable.is_some() && !self.is_solid {
            fields.refuse(
                "walkable",
                "only a solid thing is walked on",
                "write `solid: true`, or leave `walkable` out",
            );
        }
        if self.joint.is_some() && self.parent.is_none() {
            fields.refuse(
                "joint",
                "a `joint` needs a `parent`",
                "name the agent whose joint it is, as in `parent: \"ada\"`",
            );
        }
        for (field, is_set) in
            [("route", self.route.is_some()), ("dynamic", self.is_dynamic), ("on_ground", self.on_ground)]
        {
            if is_set && self.parent.is_some() {
                fields.refuse(
                    field,
                    format!("a thing that has a `parent` cannot have `{field}`"),
                    "leave one of the two out",
                );
            }
        }
        if self.impact_sound.is_some() && !self.is_dynamic {
            fields.refuse("impact_sound", "only a dynamic target hits things", "write `dynamic: true`");
        }
        if self.muffle > 0.0 && !self.is_solid {
            fields.refuse("muffle", "only a solid thing muffles sound", "write `solid: true`");
        }
        if self.is_dynamic && cfg!(not(feature = "physics")) {
            let help = "switch on its cargo feature `physics`, or have the game move the target";
            fields.refuse("dynamic", "this build of the engine has no physics", help);
        }
        if self.is_dynamic && (self.route.is_some() || self.is_solid || self.uses.seat) {
            let message = "a dynamic target can have no route, and be neither solid nor a seat";
            fields.refuse("dynamic", message, "leave `dynamic` out");
        }
    }

    pub(crate) fn is_target(&self) -> bool {
        matches!(self.kind, ThingKind::Agent | ThingKind::Target)
    }
}

impl Settings for ThingSpec {
    fn describe(&mut self, visitor: &mut impl FieldVisitor) {
        let (at, yaw) = match self.kind {
            ThingKind::Agent => (
                "The position of the agent's feet.",
                "The agent's heading in degrees. 0 faces +Z and 90 faces +X.",
            ),
            ThingKind::Marker => (
                "The marker's position.",
                "The heading in degrees with which an agent ends a walk to the marker.",
            ),
            _ => (
                "The position of the thing's centre.",
                "The thing's rotation about the vertical, in degrees.",
            ),
        };
        visitor.field("at", &mut self.at, Vector(COORDINATE), at);
        if self.kind != ThingKind::Agent {
            let help =
                "Whether the thing's heights are measured [from the ground](levels.md#placing-things).";
            visitor.field("on_ground", &mut self.on_ground, Flag, help);
        }
        visitor.field("yaw", &mut self.yaw, Optional(TURN), yaw);
        if self.kind != ThingKind::Marker {
            visitor.field(
                "pitch",
                &mut self.tilt.pitch,
                TURN,
                "The degrees by which the front is raised. An agent with a `pitch` of 90 lies on its back.",
            );
            visitor.field("roll", &mut self.tilt.roll, TURN, "The degrees by which the left side is raised.");
        }
        visitor.field("parent", &mut self.parent, Optional(NameOfOther), "A thing to [ride on](riding.md). `at`, `yaw`, `pitch` and `roll` are then measured from that thing.");
        visitor.field("joint", &mut self.joint, Optional(AnyJoint), "The parent's joint to ride on: `\"head\"`, `\"left_hand\"`, `\"right_hand\"`, `\"left_foot\"` or `\"right_foot\"`.");
        match self.kind {
            ThingKind::Marker => {
                let help = "Makes the marker an area of this many metres along X and Z. Each walk to the marker goes to a random place in the area.";
                return visitor.field(
                    "size",
                    &mut self.area,
                    Optional(Extent(Number::between(0.0, 10_000.0))),
                    help,
                );
            }
            ThingKind::Zone => {
                visitor.field("shape", &mut self.shape, AnyShape, "See [Shapes](scenes.md#shapes).");
                return visitor.field(
                    "light",
                    &mut self.light,
                    LIGHT,
                    "The light inside the zone. Outside every zone the light is 1.",
                );
            }
            ThingKind::Agent => Arc::make_mut(&mut self.agent).describe(visitor),
            _ => visitor.field("shape", &mut self.shape, AnyShape, "See [Shapes](#shapes)."),
        }
        visitor.field(
            "layer",
            &mut self.layer,
            AnyName,
            "The thing's layer, for a personality's `see_layers` and `occlusion_layers`.",
        );
        visitor.field(
            "color",
            &mut self.color,
            Optional(HexColor),
            "The thing's colour in the window, such as `\"#d9822b\"`.",
        );
        if self.is_target() {
            let Target { importance, lookable, tags, .. } = &mut self.target;
            visitor.field("importance", importance, IMPORTANCE, "How much the thing matters to every agent.");
            visitor.field("lookable", lookable, Flag, "Whether agents notice the thing.");
            visitor.field(
                "tags",
                tags,
                ListOf(AnyName),
                "The thing's tags, for `likes`, `always_notice`, sensors and scripts.",
            );
            visitor.field(
                "data",
                &mut self.data,
                MapOf(AnyDatum),
                "Values for scripts and sensors, as in `{\"hunger\": 80}`.",
            );
        }
        if self.kind == ThingKind::Agent {
            return;
        }
        let help =
            "A glTF, GLB, FBX or OBJ file that is drawn in place of the shape, and scaled to that shape.";
        visitor.field("model", &mut self.model, Optional(FileName), help);
        if self.kind == ThingKind::Target {
            visitor.field("item", &mut self.uses.item, Flag, "Whether the target can be picked up.");
            visitor.field(
                "seat",
                &mut self.uses.seat,
                Flag,
                "Whether the target can be sat on. A seated agent faces the target's `yaw`.",
            );
            visitor.field(
                "solid",
                &mut self.is_solid,
                Flag,
                "Whether agents walk round the target. A solid target also blocks sight, unless it has a `layer` of its own. It cannot be an item.",
            );
            visitor.field(
                "dynamic",
                &mut self.is_dynamic,
                Flag,
                "Whether the target [falls and bounces](#dynamic-targets).",
            );
            let help = "The [sound](seeing.md#sound) that a dynamic target makes when it hits something, as in `(tag: \"glass\", radius: 15)`.";
            visitor.field("impact_sound", &mut self.impact_sound, Optional(StructOf::new()), help);
        }
        let help =
            "The share of its range that a [sound](seeing.md#sound) loses in going through a solid thing.";
        visitor.field("muffle", &mut self.muffle, Number::between(0.0, 1.0), help);
        visitor.field("walkable", &mut self.walkable, Optional(Flag), "Whether agents walk on top of a solid thing. Left out: they walk on [floors and steps, and not on furniture](levels.md#floors-and-furniture).");
        visitor.field(
            "door",
            &mut self.door,
            Optional(StructOf::new()),
            "Makes the thing a solid [door](doors.md), as in `door: ()`.",
        );
        visitor.field("route", &mut self.route, Optional(StructOf::new()), "See [Routes](#routes).");
    }
}

impl Settings for AgentSpec {
    fn describe(&mut self, visitor: &mut impl FieldVisitor) {
        visitor.field(
            "personality",
            &mut self.personality,
            Optional(FileName),
            "A file in `configs/personalities/`. Left out: `\"default\"`.",
        );
        visitor.field(
            "script",
            &mut self.script,
            Optional(FileName),
            "A file in `scripts/`, in which `me` is this agent.",
        );
        visitor.field(
            "sequence",
            &mut self.sequence,
            Optional(FileName),
            "A file in `configs/sequences/`, which the agent plays from the start.",
        );
        visitor.field(
            "sensors",
            &mut self.sensors,
            ListOf(FileName),
            "Files in `configs/sensors/`, whose keys the agent can sense.",
        );
        visitor.field(
            "plan",
            &mut self.plan,
            Optional(FileName),
            "A file in `configs/plans/`, whose goals the agent pursues.",
        );
        let help = "A glTF, GLB, VRM or FBX file: see [Characters](characters.md). Left out: the built-in character.";
        visitor.field("character", &mut self.character, Optional(AnyCharacterDesc), help);
        visitor.field(
            "gaze_active",
            &mut self.gaze_active,
            Flag,
            "Whether automatic gaze starts switched on.",
        );
        visitor.field(
            "gaze_override",
            &mut self.gaze_override,
            Optional(NameOfOther),
            "A thing that the agent looks at until a script says otherwise.",
        );
        let help = "A seat on which the agent starts, wherever its `at` is.";
        visitor.field("sitting_on", &mut self.sitting_on, Optional(NameOfOther), help);
        let help = "An agent whose [conversation](social.md#conversation) this agent starts in.";
        visitor.field("talking_with", &mut self.talking_with, Optional(NameOfOther), help);
        visitor.field(
            "holding",
            &mut self.holding,
            ListOf(NameOfOther),
            "The items that the agent starts with in its hands.",
        );
        visitor.field(
            "eye_height",
            &mut self.eye_height,
            EYE_HEIGHT,
            "The height of the eyes above the feet, in metres. A `character` has its own eye height, and is scaled to this height if the field is written.",
        );
        visitor.field("radius", &mut self.radius, Optional(BODY_RADIUS), "The metres that the agent keeps from walls and from others. Left out: 0.3 for a person, and [in proportion](levels.md#bodies-of-other-sizes) for other eye heights.");
        visitor.field(
            "walk_speed",
            &mut self.walk_speed,
            SPEED,
            "The agent's walking speed, in metres a second.",
        );
        visitor.field(
            "driver",
            &mut self.driver,
            AnyDriver,
            "Who moves the agent: `Engine`, `Player` for the keyboard, or `Host` for [a game](embedding.md).",
        );
    }
}
