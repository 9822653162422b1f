//! The components that each kind of thing has.

#![expect(unsafe_op_in_unsafe_fn, reason = "inside a macro, the code that hecs derives counts as ours")]

use hecs::{Bundle, Component};

use super::apply_scene::SceneGaze;
use super::assets::OwnSequence;
use super::interpolation::Earlier;
use super::lod::DetailOverride;
use crate::attention::{
    AttentionSleep, ChangeDetector, FarAttention, GazeControls, GazeOutbox, GazeSettings, HeadControl,
    Hearing, Interests, Look, Memory, Reactions, Scans, Schedule, Selection, SocialGaze,
};
use crate::base::{Clock, Color, Data, Name, Purpose, TickOffset, stream};
use crate::body::{Body, FarBody};
use crate::components::{
    EyeOffset, Focus, HeadAngles, Joints, Near, ObservedGaze, Posture, Segment, Speed, Striding, Talk,
    Target, TaskOutputs, ThingKind, Transform,
};
use crate::motion::Motion;
use crate::navigation::{MoveState, Seating};
use crate::sensors::{ActivePersonality, SensorList};
use crate::spatial::{Collider, IndexedTransform};
use crate::tasks::{Hands, Roaming, TaskQueue, Uses};

pub(super) type ObstacleBundle =
    (Name, ThingKind, Transform, EyeOffset, Option<Color>, Collider, IndexedTransform);
pub(super) type TargetBundle = (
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

/// Declares the bundles of an agent from one list of components. Bundles do not nest, and storage can be reserved only
/// for a bundle that has all of an archetype's components.
macro_rules! agent_bundles {
    (every { $($field:ident: $type:ty,)* } near { $($near_field:ident: $near_type:ty,)* }) => {
        /// The components that every agent has. `M` is `Walker` or `HostMovement`.
        #[derive(Bundle)]
        pub(super) struct AgentBundle<M: Component> { pub(super) mover: M, $(pub(super) $field: $type,)* }

        /// The further components of an agent in full detail.
        #[derive(Bundle)]
        pub(super) struct NearBundle { $(pub(super) $near_field: $near_type,)* }

        #[derive(Bundle)]
        pub(super) struct NearArchetype<M: Component> { mover: M, $($field: $type,)* $($near_field: $near_type,)* }

        /// All the components of a far agent. `C` is the tag of its cohort.
        #[derive(Bundle)]
        pub(super) struct FarArchetype<M: Component, C: Component> {
            mover: M,
            $($field: $type,)*
            far_attention: FarAttention,
            far_body: FarBody,
            cohort: C,
        }
    };
}

agent_bundles! {
    every {
        name: Name,
        kind: ThingKind,
        transform: Transform,
        eye_offset: EyeOffset,
        color: Option<Color>,
        collider: Collider,
        target: Target,
        data: Data,
        uses: Uses,
        detail_override: DetailOverride,
        tick_offset: TickOffset,

        move_state: MoveState,
        segment: Segment,
        speed: Speed,
        seating: Seating,
        posture: Posture,

        task_queue: TaskQueue,
        task_outputs: TaskOutputs,
        hands: Hands,
        roaming: Roaming,
        sequence: OwnSequence,

        active_personality: ActivePersonality,
        sensors: SensorList,
        hearing: Hearing,
        settings: GazeSettings,
        look: Look,
        memory: Memory,
        interests: Interests,
        controls: GazeControls,
        scene_gaze: SceneGaze,
        observed_gaze: ObservedGaze,
        head: HeadAngles,
    }
    near {
        near: Near,
        motion: Motion,

        head_control: HeadControl,
        scans: Scans,
        schedule: Schedule,
        selection: Selection,
        change_detector: ChangeDetector,
        reactions: Reactions,
        social_gaze: SocialGaze,
        outbox: GazeOutbox,
        sleep: AttentionSleep,
        focus: Focus,
        talk: Talk,

        body: Body,
        joints: Joints,
        striding: Striding,
        earlier: Earlier,
    }
}

impl NearBundle {
    pub(super) fn new(name: &str, body: Body, motion: Motion, seed: u64, clock: Clock) -> Self {
        Self {
            near: Near,
            motion,
            head_control: HeadControl::new(),
            scans: Scans::default(),
            schedule: Schedule::new(stream(seed, name, Purpose::ScanTiming), clock),
            selection: Selection::new(stream(seed, name, Purpose::Pick)),
            change_detector: ChangeDetector::default(),
            reactions: Reactions::new(stream(seed, name, Purpose::Capture)),
            social_gaze: SocialGaze::new(stream(seed, name, Purpose::Social)),
            outbox: GazeOutbox::default(),
            sleep: AttentionSleep::default(),
            focus: Focus::Idle { ahead: 0.0 },
            talk: Talk::default(),
            body,
            joints: Joints::default(),
            striding: Striding::default(),
            earlier: Earlier::default(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::navigation::Walker;

    /// A crowd's tick is bound by memory, so a component must not grow unnoticed.
    #[test]
    fn an_agents_components_stay_within_their_bytes() {
        let sizes = [
            size_of::<FarArchetype<Walker, ()>>(),
            size_of::<NearBundle>(),
            size_of::<Walker>(),
            size_of::<Body>(),
        ];

        assert!(sizes.into_iter().zip([1232, 1768, 280, 648]).all(|(size, most)| size <= most), "{sizes:?}");
    }
}
