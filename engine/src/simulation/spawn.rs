//! The components that each kind of thing starts with.

use std::sync::Arc;

use hecs::{Bundle, Component, Entity};

use super::Simulation;
use super::apply_scene::{SceneGaze, eye_offset};
use super::assets::OwnSequence;
use super::lod::DetailOverride;
use crate::attention::{
    AttentionComponents, AttentionSleep, ChangeDetector, GazeControls, GazeOutbox, GazeSettings,
    HasGazeEvents, HeadControl, Hearing, Interests, Look, Memory, Reactions, Scans, Schedule, Selection,
    SocialGaze,
};
use crate::base::{Color, Data, Name, Purpose, TickOffset, stream};
use crate::body::{Body, OnlyWalks};
use crate::components::{
    Detail, EyeOffset, Focus, HeadAngles, Joints, NoTaskOutputs, ObservedGaze, Posture, Speed, Striding,
    Talk, Target, TaskOutputs, ThingKind, Transform,
};
use crate::motion::{Motion, MotionEvents};
use crate::navigation::{Driver, HostMovement, MoveState, Seating, Walker};
use crate::scene::ThingSpec;
use crate::sensors::{ActivePersonality, SensorList};
use crate::spatial::{Collider, IndexedTransform};
use crate::tasks::{Hands, Roaming, TaskQueue, TasksAsleep, Uses};

type TargetBundle = (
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

/// An agent's components. `M` is `Walker` or `HostMovement`. The bundle is one static type so that storage can be
/// reserved for it.
#[derive(Bundle)]
struct AgentBundle<M: Component> {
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
    motion_events: MotionEvents,
    detail: Detail,
    detail_override: DetailOverride,
    tick_offset: TickOffset,

    mover: M,
    move_state: MoveState,
    speed: Speed,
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
    settings: GazeSettings,
    look: Look,
    head_control: HeadControl,
    memory: Memory,
    scans: Scans,
    schedule: Schedule,
    selection: Selection,
    interests: Interests,
    change_detector: ChangeDetector,
    reactions: Reactions,
    social_gaze: SocialGaze,
    outbox: GazeOutbox,
    sleep: AttentionSleep,
    has_events: HasGazeEvents,
    controls: GazeControls,
    scene_gaze: SceneGaze,
    focus: Focus,
    observed_gaze: ObservedGaze,
    talk: Talk,

    body: Body,
    head: HeadAngles,
    joints: Joints,
    striding: Striding,
    only_walks: OnlyWalks,
}

impl Simulation {
    /// Reserves storage for the things that are about to be spawned. Otherwise the world would grow by doubling, and a
    /// crowd would take up to twice the memory that it needs.
    pub(crate) fn reserve_for<'a>(&mut self, specs: impl ExactSizeIterator<Item = &'a ThingSpec> + Clone) {
        // Things with other components are left out, because they are stored in other archetypes.
        let plain = specs.clone().filter(|spec| {
            spec.agent.driver != Driver::Host
                && spec.agent.plan.is_none()
                && spec.agent.character.is_none()
                && spec.model.is_none()
        });
        let count = |kind| plain.clone().filter(|spec| spec.kind == kind).count() as u32;
        self.space.reserve(self.world.len() as usize + specs.len());
        self.world.reserve::<AgentBundle<Walker>>(count(ThingKind::Agent));
        self.world.reserve::<TargetBundle>(count(ThingKind::Target));
    }

    pub(crate) fn spawn(&mut self, name: &Name, spec: &ThingSpec, transform: Transform) -> Entity {
        let name = name.clone();
        let kind = spec.kind;
        let color = spec.color;

        let eye_offset = eye_offset(spec);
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
        let target = spec.target.clone();
        let data = spec.data.clone();
        let motion = Motion::new(transform, eye_offset, self.clock);
        let target_bundle = (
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
            return self.world.spawn(target_bundle);
        }
        self.stimuli.knows_everyone = false;
        let walk_speed = spec.agent.walk_speed;
        match spec.agent.driver {
            Driver::Host => {
                self.world.spawn(self.agent_bundle(target_bundle, spec, HostMovement::new(walk_speed)))
            }
            driver => self.world.spawn(self.agent_bundle(
                target_bundle,
                spec,
                Walker::new(
                    walk_speed,
                    self.personality_for(spec).profile.body.stance.turn_speed,
                    driver == Driver::Player,
                ),
            )),
        }
    }

    fn agent_bundle<M: Component>(
        &self,
        target_bundle: TargetBundle,
        spec: &ThingSpec,
        mover: M,
    ) -> AgentBundle<M> {
        let (name, kind, transform, eye_offset, color, collider, target, data, uses, motion, _) =
            target_bundle;
        let Self { seed, clock, .. } = *self;
        let mut seating = Seating::default();
        seating.eye_height = spec.agent.eye_height;
        let active_personality = self.personality_for(spec);
        let attention =
            AttentionComponents::new(&name, Arc::clone(&active_personality.profile.gaze), seed, clock);
        AgentBundle {
            tick_offset: TickOffset::of(&name),
            roaming: Roaming { home: transform.position, random: stream(seed, &name, Purpose::Wander) },
            settings: attention.settings,
            look: attention.look,
            head_control: attention.head_control,
            memory: attention.memory,
            scans: attention.scans,
            schedule: attention.schedule,
            selection: attention.selection,
            interests: attention.interests,
            change_detector: attention.change_detector,
            reactions: attention.reactions,
            social_gaze: attention.social_gaze,
            outbox: attention.outbox,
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
            mover,
            seating,
            active_personality,
            motion_events: MotionEvents::default(),
            detail: Detail::default(),
            detail_override: DetailOverride::default(),
            move_state: MoveState::default(),
            speed: Speed::default(),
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
            has_events: HasGazeEvents::default(),
            observed_gaze: ObservedGaze::default(),
            talk: Talk::default(),
            head: HeadAngles::default(),
            joints: Joints::default(),
            striding: Striding::default(),
            only_walks: OnlyWalks::default(),
        }
    }
}
