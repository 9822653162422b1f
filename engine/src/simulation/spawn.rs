//! The components that each kind of thing starts with.

use std::sync::Arc;

use hecs::{Bundle, Entity};

use super::Simulation;
use super::apply_scene::{SceneGaze, eye_offset};
use super::lod::Pinned;
use super::sensor_files::SensorList;
use super::sequences::OwnSequence;
use crate::attention::{AttentionSleep, AttentionState, GazeControls, HasGazeEvents, Hearing};
use crate::base::{Color, Data, Name, Purpose, TickOffset, stream};
use crate::body::{Body, OnlyWalks};
use crate::components::{
    Detail, EyeOffset, Focus, HeadAngles, Joints, NoTaskOutputs, ObservedGaze, Posture, Speaking, Speed,
    Striding, Target, TaskOutputs, ThingKind, Transform,
};
use crate::motion::{Motion, MotionEvents};
use crate::navigation::{MoveState, Seating, Walker};
use crate::scene::ThingSpec;
use crate::sensors::ActivePersonality;
use crate::spatial::{Collider, IndexedTransform};
use crate::tasks::{Hands, Roaming, TaskQueue, TasksAsleep, Uses};

type TargetParts = (
    Name,
    ThingKind,
    Transform,
    EyeOffset,
    Option<Color>,
    Collider,
    Target,
    Data,
    Uses,
    Motion,
    IndexedTransform,
);

#[derive(Bundle)]
struct AgentParts {
    name: Name,
    kind: ThingKind,
    transform: Transform,
    eye_offset: EyeOffset,
    color: Option<Color>,
    collider: Collider,
    target: Target,
    data: Data,
    uses: Uses,
    motion: Motion,
    raised: MotionEvents,
    detail: Detail,
    pinned: Pinned,
    phase: TickOffset,

    walker: Walker,
    move_state: MoveState,
    pace: Speed,
    seating: Seating,
    posture: Posture,

    task_queue: TaskQueue,
    asleep: TasksAsleep,
    task_outputs: TaskOutputs,
    no_outputs: NoTaskOutputs,
    hands: Hands,
    roaming: Roaming,
    sequence: OwnSequence,

    active_personality: ActivePersonality,
    sensors: SensorList,
    hearing: Hearing,
    attention: AttentionState,
    sleep: AttentionSleep,
    has_news: HasGazeEvents,
    controls: GazeControls,
    scene_gaze: SceneGaze,
    focus: Focus,
    observed_gaze: ObservedGaze,
    speaking: Speaking,

    body: Body,
    head: HeadAngles,
    joints: Joints,
    striding: Striding,
    only_walks: OnlyWalks,
}

impl Simulation {
    /// Otherwise the world would grow by doubling, and a crowd take up to twice its size.
    pub(crate) fn reserve_for<'a>(&mut self, specs: impl ExactSizeIterator<Item = &'a ThingSpec> + Clone) {
        // What has further components is kept elsewhere.
        let plain = specs.clone().filter(|spec| {
            spec.agent.plan.is_none() && spec.agent.character.is_none() && spec.model.is_none()
        });
        let count = |kind| plain.clone().filter(|spec| spec.kind == kind).count() as u32;
        self.space.reserve(self.world.len() as usize + specs.len());
        self.world.reserve::<AgentParts>(count(ThingKind::Agent));
        self.world.reserve::<TargetParts>(count(ThingKind::Target));
    }

    pub(crate) fn spawn(&mut self, name: &Name, spec: &ThingSpec) -> Entity {
        let (name, kind, color) = (name.clone(), spec.kind, spec.color);
        let (transform, eye_offset) = (spec.transform(), eye_offset(spec));
        let Some(collider) = spec.collider() else {
            return self.world.spawn((name, kind, transform, eye_offset, color));
        };
        if !spec.is_target() {
            return self.world.spawn((
                name,
                kind,
                transform,
                eye_offset,
                color,
                collider,
                IndexedTransform(transform),
            ));
        }
        let (target, data, motion) =
            (spec.target.clone(), spec.data.clone(), Motion::new(transform, eye_offset, self.clock));
        let parts = (
            name,
            kind,
            transform,
            eye_offset,
            color,
            collider,
            target,
            data,
            spec.uses,
            motion,
            IndexedTransform(transform),
        );
        if kind != ThingKind::Agent {
            return self.world.spawn(parts);
        }
        self.stimuli.knows_everyone = false;
        self.world.spawn(self.agent_parts(parts, spec))
    }

    fn agent_parts(&self, of_target: TargetParts, spec: &ThingSpec) -> AgentParts {
        let (name, kind, transform, eye_offset, color, collider, target, data, uses, motion, _) = of_target;
        let (mut walker, mut seating) = (Walker::default(), Seating::default());
        walker.set_driver(spec.agent.driver);
        (walker.walk_speed, seating.eye_height) = (spec.agent.walk_speed, spec.agent.eye_height);
        let (active_personality, seed, clock) = (self.active_personality_of(spec), self.seed, self.clock);
        AgentParts {
            phase: TickOffset::of(&name),
            roaming: Roaming { home: spec.at, random: stream(seed, &name, Purpose::Wander) },
            attention: AttentionState::new(&name, Arc::clone(&active_personality.profile.gaze), seed, clock),
            body: Body::new(&name, transform.yaw, active_personality.profile.body.clone(), seed, clock),
            controls: GazeControls { active: spec.agent.gaze_active, ..GazeControls::default() },
            scene_gaze: SceneGaze::of(spec),
            focus: Focus::Idle { ahead: 0.0 },
            name,
            kind,
            transform,
            eye_offset,
            color,
            collider,
            target,
            data,
            uses,
            motion,
            walker,
            seating,
            active_personality,
            raised: MotionEvents::default(),
            detail: Detail::default(),
            pinned: Pinned::default(),
            move_state: MoveState::default(),
            pace: Speed::default(),
            posture: Posture::default(),
            task_queue: TaskQueue::default(),
            asleep: TasksAsleep::default(),
            task_outputs: TaskOutputs::default(),
            no_outputs: NoTaskOutputs::default(),
            hands: Hands::default(),
            sequence: OwnSequence::default(),
            sensors: SensorList::default(),
            hearing: Hearing::default(),
            sleep: AttentionSleep::default(),
            has_news: HasGazeEvents::default(),
            observed_gaze: ObservedGaze::default(),
            speaking: Speaking::default(),
            head: HeadAngles::default(),
            joints: Joints::default(),
            striding: Striding::default(),
            only_walks: OnlyWalks::default(),
        }
    }
}
