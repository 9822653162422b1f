//! The components that each kind of thing starts with.

use std::sync::Arc;

use hecs::{Bundle, Entity};

use super::detail::Pinned;
use super::populate::{SceneGaze, stature};
use super::sensor_files::SensorList;
use super::sequences::OwnSequence;
use super::{Simulation, ThingSpec};
use crate::attention::{GazeControls, HasNews, Hearing, Mind, Vigil};
use crate::body::{Body, OnlyWalks};
use crate::locomotion::{Passage, Seating, Walker};
use crate::motion::{Motion, Raised};
use crate::senses::Temperament;
use crate::space::{Collider, Drawn};
use crate::tasks::{Agenda, Dormant, Hands, Roaming, Uses};
use crate::world::{
    Color, Data, Detail, Focus, HeadAngles, Joints, Name, Pace, Phase, Posture, Purpose, Regard, Speaking,
    Stature, Striding, Target, TaskCues, ThingKind, Transform, Uncued, stream,
};

type TargetParts =
    (Name, ThingKind, Transform, Stature, Option<Color>, Collider, Target, Data, Uses, Motion, Drawn);

#[derive(Bundle)]
struct AgentParts {
    name: Name,
    kind: ThingKind,
    transform: Transform,
    stature: Stature,
    color: Option<Color>,
    collider: Collider,
    target: Target,
    data: Data,
    uses: Uses,
    motion: Motion,
    raised: Raised,
    detail: Detail,
    pinned: Pinned,
    phase: Phase,

    walker: Walker,
    passage: Passage,
    pace: Pace,
    seating: Seating,
    posture: Posture,

    agenda: Agenda,
    dormant: Dormant,
    cues: TaskCues,
    uncued: Uncued,
    hands: Hands,
    roaming: Roaming,
    sequence: OwnSequence,

    temperament: Temperament,
    sensors: SensorList,
    hearing: Hearing,
    mind: Mind,
    vigil: Vigil,
    has_news: HasNews,
    controls: GazeControls,
    scene_gaze: SceneGaze,
    focus: Focus,
    regard: Regard,
    speaking: Speaking,

    body: Body,
    head: HeadAngles,
    joints: Joints,
    striding: Striding,
    only_walks: OnlyWalks,
}

impl Simulation {
    /// Otherwise the world would grow by doubling, and a crowd take up to twice its size.
    pub(super) fn reserve_for<'a>(&mut self, specs: impl ExactSizeIterator<Item = &'a ThingSpec> + Clone) {
        // What has further components is kept elsewhere.
        let plain = specs.clone().filter(|spec| {
            spec.agent.plan.is_none() && spec.agent.character.is_none() && spec.model.is_none()
        });
        let count = |kind| plain.clone().filter(|spec| spec.kind == kind).count() as u32;
        self.space.reserve(self.world.len() as usize + specs.len());
        self.world.reserve::<AgentParts>(count(ThingKind::Agent));
        self.world.reserve::<TargetParts>(count(ThingKind::Target));
    }

    pub(super) fn spawn(&mut self, name: &Name, spec: &ThingSpec) -> Entity {
        let (name, kind, color) = (name.clone(), spec.kind, spec.color);
        let (transform, stature) = (spec.transform(), stature(spec));
        let Some(collider) = spec.collider() else {
            return self.world.spawn((name, kind, transform, stature, color));
        };
        if !spec.is_target() {
            return self.world.spawn((name, kind, transform, stature, color, collider, Drawn(transform)));
        }
        let (target, data, motion) =
            (spec.target.clone(), spec.data.clone(), Motion::new(transform, stature, self.clock));
        let parts = (
            name,
            kind,
            transform,
            stature,
            color,
            collider,
            target,
            data,
            spec.uses,
            motion,
            Drawn(transform),
        );
        if kind != ThingKind::Agent {
            return self.world.spawn(parts);
        }
        self.post.knows_everyone = false;
        self.world.spawn(self.agent_parts(parts, spec))
    }

    fn agent_parts(&self, of_target: TargetParts, spec: &ThingSpec) -> AgentParts {
        let (name, kind, transform, stature, color, collider, target, data, uses, motion, _) = of_target;
        let (mut walker, mut seating) = (Walker::default(), Seating::default());
        walker.set_driver(spec.agent.driver);
        (walker.walk_speed, seating.eye_height) = (spec.agent.walk_speed, spec.agent.eye_height);
        let (temperament, seed, clock) = (self.temperament_of(spec), self.seed, self.clock);
        AgentParts {
            phase: Phase::of(&name),
            roaming: Roaming { home: spec.at, random: stream(seed, &name, Purpose::Wander) },
            mind: Mind::new(&name, Arc::clone(&temperament.profile.gaze), seed, clock),
            body: Body::new(&name, transform.yaw, temperament.profile.body.clone(), seed, clock),
            controls: GazeControls { active: spec.agent.gaze_active, ..GazeControls::default() },
            scene_gaze: SceneGaze::of(spec),
            focus: Focus::Idle { ahead: 0.0 },
            name,
            kind,
            transform,
            stature,
            color,
            collider,
            target,
            data,
            uses,
            motion,
            walker,
            seating,
            temperament,
            raised: Raised::default(),
            detail: Detail::default(),
            pinned: Pinned::default(),
            passage: Passage::default(),
            pace: Pace::default(),
            posture: Posture::default(),
            agenda: Agenda::default(),
            dormant: Dormant::default(),
            cues: TaskCues::default(),
            uncued: Uncued::default(),
            hands: Hands::default(),
            sequence: OwnSequence::default(),
            sensors: SensorList::default(),
            hearing: Hearing::default(),
            vigil: Vigil::default(),
            has_news: HasNews::default(),
            regard: Regard::default(),
            speaking: Speaking::default(),
            head: HeadAngles::default(),
            joints: Joints::default(),
            striding: Striding::default(),
            only_walks: OnlyWalks::default(),
        }
    }
}
