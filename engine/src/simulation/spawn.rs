//! Spawns things with their components.

use std::sync::Arc;

use hecs::{Component, Entity};

use super::Simulation;
use super::apply_scene::{SceneGaze, eye_offset};
use super::assets::OwnSequence;
use super::bundles::{AgentBundle, NearArchetype, NearBundle, TargetBundle};
use super::cohorts::{self, with_slack};
use super::lod::DetailOverride;
use crate::attention::{FarAttention, GazeControls, GazeSettings, Hearing, Interests, Look, Memory};
use crate::base::{Name, Purpose, TickOffset, stream};
use crate::body::{Animator, Body, FarBody};
use crate::components::{
    Detail, HeadAngles, ObservedGaze, Posture, Segment, Speed, TaskOutputs, ThingKind, Transform,
};
use crate::motion::Motion;
use crate::navigation::{Driver, HostMovement, MoveState, Seating, Walker};
use crate::report::Reason;
use crate::scene::ThingSpec;
use crate::sensors::SensorList;
use crate::spatial::{Collider, IndexedTransform};
use crate::tasks::{Hands, Roaming, TaskQueue};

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
                && (spec.kind != ThingKind::Agent || self.lod.detail_at(spec.at, Detail::Far) == Detail::Full)
        });
        let [agents, targets] = [ThingKind::Agent, ThingKind::Target]
            .map(|kind| plain.clone().filter(|spec| spec.kind == kind).count() as u32);
        self.space.reserve(with_slack(self.world.len() + specs.len() as u32) as usize);
        self.world.reserve::<NearArchetype<Walker>>(with_slack(agents));
        self.world.reserve::<TargetBundle>(targets);
    }

    pub(crate) fn spawn(&mut self, name: &Name, spec: &ThingSpec, transform: Transform) -> Entity {
        let ThingSpec { kind, color, uses, .. } = *spec;
        let name = name.clone();
        let eye_offset = eye_offset(spec);
        let Some(collider) = spec.collider() else {
            return self.world.spawn((name, kind, transform, eye_offset, color));
        };
        let indexed = IndexedTransform(transform);
        if !spec.is_target() {
            return self.world.spawn((name, kind, transform, eye_offset, color, collider, indexed));
        }
        if kind != ThingKind::Agent {
            let (target, data) = (spec.target.clone(), spec.data.clone());
            let motion = Motion::new(transform, eye_offset, self.clock);
            return self.world.spawn((
                name, kind, transform, eye_offset, color, collider, target, data, uses, motion, indexed,
            ));
        }
        let walk_speed = spec.agent.walk_speed;
        match spec.agent.driver {
            Driver::Host => {
                self.spawn_agent(name, spec, transform, collider, |_| HostMovement::new(walk_speed))
            }
            driver => self.spawn_agent(name, spec, transform, collider, |turn_speed| {
                Walker::new(walk_speed, turn_speed, driver == Driver::Player)
            }),
        }
    }

    /// `mover` returns the component that moves an agent with a given turning speed.
    fn spawn_agent<M: Component>(
        &mut self,
        name: Name,
        spec: &ThingSpec,
        transform: Transform,
        collider: Collider,
        mover: impl FnOnce(f32) -> M,
    ) -> Entity {
        let Self { seed, clock, .. } = *self;
        let mut seating = Seating::default();
        seating.eye_height = spec.agent.eye_height;
        let mut controls = GazeControls::default();
        controls.set_active(spec.agent.gaze_active);
        let active_personality = self.personality_for(spec);
        let animator =
            Animator { settings: Arc::clone(&active_personality.profile.body), is_cast: false, mixer: None };
        let tick_offset = TickOffset::of(&name);
        let agent = self.world.spawn(AgentBundle {
            mover: mover(animator.settings.stance.turn_speed),
            name: name.clone(),
            kind: spec.kind,
            transform,
            eye_offset: eye_offset(spec),
            color: spec.color,
            collider,
            target: spec.target.clone(),
            data: spec.data.clone(),
            uses: spec.uses,
            detail_override: DetailOverride::default(),
            tick_offset,
            move_state: MoveState::default(),
            segment: Segment::default(),
            speed: Speed::default(),
            seating,
            posture: Posture::default(),
            task_queue: TaskQueue::default(),
            task_outputs: TaskOutputs::default(),
            hands: Hands::default(),
            roaming: Roaming { home: transform.position, random: stream(seed, &name, Purpose::Wander) },
            sequence: OwnSequence::default(),
            settings: GazeSettings(Arc::clone(&active_personality.profile.gaze)),
            active_personality,
            sensors: SensorList::default(),
            hearing: Hearing::default(),
            look: Look::new(Reason::Idle, None, None, clock),
            memory: Memory::default(),
            interests: Interests::default(),
            controls,
            scene_gaze: SceneGaze::of(spec),
            observed_gaze: ObservedGaze::default(),
            head: HeadAngles::default(),
        });
        if self.lod.detail_at(transform.position, Detail::Far) == Detail::Far {
            let attention = FarAttention::new(stream(seed, &name, Purpose::Pick), clock);
            cohorts::of(tick_offset).join(&mut self.world, agent, attention, FarBody::new(animator, clock));
        } else {
            let body = Body::new(&name, transform.yaw, animator, seed, clock);
            let motion = Motion::new(transform, eye_offset(spec), clock);
            self.world.insert(agent, NearBundle::new(&name, body, motion, seed, clock)).ok();
        }
        agent
    }
}
