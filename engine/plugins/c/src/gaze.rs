//! Reads and directs agents' gaze.

use std::ffi::c_char;

use lookalive_engine::{AgentId, Convention, Datum, Gaze, GazeWeights, Reason, Simulation};

use crate::enums::{LaReason, LaStatus};
use crate::handles::{agent_of, handle_of, thing_of};
use crate::math::{LaQuat, LaVec3};
use crate::pointers::{fill, output, size_field, sized_buffer, sized_output, slice, text};
use crate::stage::with_stage;
use crate::status::Fallible;
use crate::value::{LaValue, place_of};

/// All that a game needs to make its own character look. Each rotation is the identity for a look straight ahead.
/// `la_skeleton_aim` turns a gaze into the rotations of bones.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct LaGaze {
    /// `sizeof(LaGaze)`.
    pub size: u32,
    /// A `LaReason`.
    pub why: u32,
    /// The agent's handle.
    pub agent: u64,
    /// The handle of the thing that the agent looks at, or 0.
    pub target: u64,
    /// Whether `point` is set.
    pub has_point: bool,
    /// The middle of what the agent looks at, in world space.
    pub point: LaVec3,
    /// The point at which the eyes converge now, in world space.
    pub fixation: LaVec3,
    /// The rotation of the chest, relative to the body.
    pub torso: LaQuat,
    /// The rotation of the head, relative to the body. It includes the torso's rotation.
    pub head: LaQuat,
    /// The rotation of the left eye, relative to the head.
    pub left_eye: LaQuat,
    /// The rotation of the right eye, relative to the head.
    pub right_eye: LaQuat,
    /// How far the eyelids are closed, from 0 to 1.
    pub lid: f32,
    /// How far the mouth is open, from 0 to 1.
    pub mouth: f32,
    /// How much the rotations count against the game's own animation, from 0 to 1.
    pub weight: f32,
    /// The share of `weight` that the eyes take.
    pub eyes_weight: f32,
    /// The share of `weight` that the neck and the head take.
    pub head_weight: f32,
    /// The share of `weight` that the spine takes.
    pub torso_weight: f32,
}

pub(crate) fn reason_of(why: Reason) -> LaReason {
    match why {
        Reason::Highest => LaReason::Highest,
        Reason::Second => LaReason::Second,
        Reason::Third => LaReason::Third,
        Reason::Random => LaReason::Random,
        Reason::Race => LaReason::Race,
        Reason::Path => LaReason::Path,
        Reason::Capture => LaReason::Capture,
        Reason::Social => LaReason::Social,
        Reason::Intent => LaReason::Intent,
        Reason::Override => LaReason::Override,
        Reason::Animation => LaReason::Animation,
        Reason::GazeOff => LaReason::GazeOff,
        _ => LaReason::Idle,
    }
}

fn to_game(agent: AgentId, gaze: &Gaze, convention: &Convention) -> LaGaze {
    let turn = |rotation| convention.turn_to_game(rotation).into();
    LaGaze {
        size: size_field::<LaGaze>(),
        why: reason_of(gaze.why) as u32,
        agent: agent.to_bits(),
        target: handle_of(gaze.target),
        has_point: gaze.point.is_some(),
        point: convention.point_to_game(gaze.point.unwrap_or_default()).into(),
        fixation: convention.point_to_game(gaze.fixation).into(),
        torso: turn(gaze.torso),
        head: turn(gaze.head),
        left_eye: turn(gaze.eyes[0]),
        right_eye: turn(gaze.eyes[1]),
        lid: gaze.lid,
        mouth: gaze.mouth,
        weight: gaze.weight,
        eyes_weight: gaze.weights.eyes,
        head_weight: gaze.weights.head,
        torso_weight: gaze.weights.torso,
    }
}

/// Runs a call that changes one agent.
pub(crate) fn with_agent(
    stage: u64,
    agent: u64,
    work: impl FnOnce(&mut Simulation, AgentId) -> Fallible,
) -> LaStatus {
    with_stage(stage, |stage, _| {
        let agent = agent_of(stage.simulation(), agent)?;
        work(stage.simulation_mut(), agent)
    })
}

/// Gives the gaze of each of `count` agents.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn la_get_gazes(
    stage: u64,
    agents: *const u64,
    count: usize,
    gazes: *mut LaGaze,
) -> LaStatus {
    with_stage(stage, |stage, host| {
        let (simulation, slots) = (stage.simulation(), sized_buffer("gazes", gazes, count)?);
        host.agents.clear();
        for &agent in slice("agents", agents, count)? {
            host.agents.push(agent_of(simulation, agent)?);
        }
        let agents = host.agents.iter().copied();
        for ((slot, agent), gaze) in slots.iter_mut().zip(agents.clone()).zip(simulation.gazes(agents)) {
            slot.write(to_game(agent, &gaze?, &host.convention));
        }
        Ok(())
    })
}

/// Gives the gaze of each agent in full detail, and the number of such agents.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn la_get_near_gazes(
    stage: u64,
    gazes: *mut LaGaze,
    capacity: usize,
    count: *mut usize,
) -> LaStatus {
    with_stage(stage, |stage, host| {
        let (slots, count) = (sized_buffer("gazes", gazes, capacity)?, output("count", count)?);
        let near = stage.simulation().near_gazes();
        fill(slots, count, near.iter().map(|(agent, gaze)| to_game(*agent, gaze, &host.convention)))
    })
}

/// Gives a map from the name of each expression that an agent's face shows to its weight, from 0 to 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn la_get_expressions(stage: u64, agent: u64, expressions: *mut LaValue) -> LaStatus {
    with_stage(stage, |stage, host| {
        let shown = stage.simulation().expressions(agent_of(stage.simulation(), agent)?)?;
        let map = shown.iter().map(|(name, weight)| (name.as_str().into(), Datum::Number((*weight).into())));
        host.give(sized_output("expressions", expressions)?, &Datum::Map(map.collect()))
    })
}

/// Fades how much gaze turns an agent's eyes, head and torso, each from 0 to 1. With 0 seconds, the curves of a clip can
/// set the weights in each frame.
#[unsafe(no_mangle)]
pub extern "C" fn la_set_gaze_weights(
    stage: u64,
    agent: u64,
    eyes: f32,
    head: f32,
    torso: f32,
    seconds: f32,
) -> LaStatus {
    with_agent(stage, agent, |simulation, agent| {
        Ok(simulation.set_gaze_weights(agent, GazeWeights { eyes, head, torso }, seconds)?)
    })
}

/// Makes an agent look at a thing, or at a point if `thing` is 0. If `point` is null too, the override ends.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn la_set_gaze_override(
    stage: u64,
    agent: u64,
    thing: u64,
    point: *const LaVec3,
) -> LaStatus {
    with_stage(stage, |stage, host| {
        let simulation = stage.simulation_mut();
        Ok(simulation
            .set_gaze_override(agent_of(simulation, agent)?, place_of(&host.convention, thing, point)?)?)
    })
}

/// Switches an agent's automatic gaze on or off.
#[unsafe(no_mangle)]
pub extern "C" fn la_set_gaze_active(stage: u64, agent: u64, is_active: bool) -> LaStatus {
    with_agent(stage, agent, |simulation, agent| Ok(simulation.set_gaze_active(agent, is_active)?))
}

/// Sets whether the game's own animation controls an agent's head. The gaze's `weight` then fades out.
#[unsafe(no_mangle)]
pub extern "C" fn la_claim_head(stage: u64, agent: u64, is_claimed: bool) -> LaStatus {
    with_agent(stage, agent, |simulation, agent| Ok(simulation.claim_head(agent, is_claimed)?))
}

/// Gives an agent another personality. The agent keeps its memory and its look.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn la_set_personality(stage: u64, agent: u64, name: *const c_char) -> LaStatus {
    with_agent(stage, agent, |simulation, agent| Ok(simulation.set_personality(agent, text("name", name)?)?))
}

/// Adds `bonus` to an agent's interest in a target for `seconds`.
#[unsafe(no_mangle)]
pub extern "C" fn la_attend(stage: u64, agent: u64, target: u64, bonus: f32, seconds: f32) -> LaStatus {
    with_agent(stage, agent, |simulation, agent| {
        Ok(simulation.attend(agent, thing_of(target)?, bonus, seconds)?)
    })
}

/// Makes an agent join `partner`'s conversation, or begin one. With a `partner` of 0, the agent leaves its conversation.
#[unsafe(no_mangle)]
pub extern "C" fn la_talk_with(stage: u64, agent: u64, partner: u64) -> LaStatus {
    with_agent(stage, agent, |simulation, agent| {
        match partner {
            0 => simulation.end_talk(agent),
            _ => simulation.talk_with(agent, agent_of(simulation, partner)?)?,
        }
        Ok(())
    })
}

/// Sets whether an agent is speaking, for a voice that is not a `say` task.
#[unsafe(no_mangle)]
pub extern "C" fn la_set_speaking(stage: u64, agent: u64, is_speaking: bool) -> LaStatus {
    with_agent(stage, agent, |simulation, agent| Ok(simulation.set_speaking(agent, is_speaking)?))
}
