//! Path gaze: decides whether a walking agent looks at its path, and finds the point on the path to look at.

use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};
use smallvec::{SmallVec, smallvec};

use super::race::diffuse;
use crate::attention::context::AttentionContext;
use crate::attention::perception::viewer::is_within_reach;
use crate::attention::settings::path_gaze::PathGaze;
use crate::attention::settings::personality::Personality;
use crate::base::Rng;
use crate::report::{Evidence, PathChoice};

/// The share of `urge` that applies on flat ground. Without this share, an agent would never look at a flat path.
const FLAT_GROUND_SHARE: f32 = 0.08;
/// The seconds without a look at the path after which the urge stops growing.
const MAX_UNWATCHED_SECONDS: f32 = 4.0;
/// The drift away from the path that a mean salience of 1 causes.
const DISTRACTION: f32 = 9.0;
/// The most targets that distract from the path. The limit keeps dull targets from diluting the mean salience.
const MAX_DISTRACTORS: usize = 5;
/// The lowest net salience at which a target distracts from the path, so that dull targets do not dilute the mean.
const MIN_DISTRACTOR_SALIENCE: f32 = 0.15;
/// The metres between samples of the floor's height. A slope is measured over two spacings, so that stairs count as a
/// ramp.
const SPACING: f32 = 0.5;
/// The height above the floor, in metres, at which walls are tested for. A wall ends the path of an agent that has no
/// route.
const WALL_TEST_HEIGHT: f32 = 0.6;

/// A point on the ground that keeps its distance ahead of a walking agent.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct PathPoint {
    ahead: f32,
    height: f32,
}

impl PathPoint {
    /// Moves the point along with the agent, and returns its position. Returns `None` once the agent has stopped, or
    /// cannot turn its gaze to the point.
    pub(crate) fn advance(&mut self, context: &AttentionContext<'_>) -> Option<Vec3> {
        let point = floor_ahead(self.ahead, self.height, context);
        self.height = point.y;
        (context.viewer.walking && is_within_reach(point, context.viewer)).then_some(point)
    }
}

/// The result of a choice between path and surroundings.
pub(crate) struct Weighing {
    /// The point on the path to look at. `None` if the surroundings won.
    pub(crate) point: Option<PathPoint>,
    pub(crate) seconds: f32,
    pub(crate) terms: PathChoice,
}

/// Chooses between path and surroundings by drift-diffusion. `saliences` are the net saliences of the visible targets,
/// the greatest first. `unwatched_seconds` is the time since the last look at the path began.
pub(crate) fn weigh(
    personality: &Personality,
    saliences: impl Iterator<Item = f32>,
    unwatched_seconds: f32,
    context: &AttentionContext<'_>,
    random: &mut Rng,
    trace: Option<&mut Evidence>,
) -> Weighing {
    let PathGaze { bias, urge, max_slope, nearest, farthest, .. } = personality.path_gaze;
    let to_go = context.mover.left_to_go(context.feet, farthest).unwrap_or(farthest);
    let profile = sample_floor(to_go.max(nearest), context);
    // The eyes may look past the goal, but the agent will not walk there, so that slope does not count.
    let walked = profile.windows(3).take(((to_go / SPACING) as usize).saturating_sub(1));
    let rises = walked.map(|three| (three[2].y - three[0].y) / (2.0 * SPACING));
    let slope = rises.max_by(|a, b| a.abs().total_cmp(&b.abs())).unwrap_or(0.0).atan().to_degrees();
    let steepness = (slope.abs() / max_slope).min(1.0);

    let saliences = saliences.take(MAX_DISTRACTORS).filter(|&salience| salience >= MIN_DISTRACTOR_SALIENCE);
    let (sum, count) = saliences.fold((0.0, 0.0_f32), |(sum, count), salience| (sum + salience, count + 1.0));
    let distraction = sum / count.max(1.0);
    let growth = urge * (FLAT_GROUND_SHARE + (1.0 - FLAT_GROUND_SHARE) * steepness);
    let drift_after = |seconds: f32| {
        growth * (unwatched_seconds + seconds).min(MAX_UNWATCHED_SECONDS) - DISTRACTION * distraction + bias
    };
    let (path_wins, seconds) = diffuse(drift_after, random, trace);

    let wanted = farthest - steepness * (farthest - nearest);
    let point = path_wins.then(|| furthest_in_sight(&profile, wanted, personality, context)).flatten();
    let since_path = unwatched_seconds + seconds;
    let drift = drift_after(seconds);
    let terms = PathChoice { slope, since_path, distraction, drift, ahead: point.map(|point| point.ahead) };
    Weighing { point, seconds, terms }
}

/// Points on the floor along an agent's path, which start at its feet and are `SPACING` apart.
type FloorProfile = SmallVec<[Vec3; 32]>;

/// Samples the floor along the agent's path for about `metres`.
fn sample_floor(metres: f32, context: &AttentionContext<'_>) -> FloorProfile {
    let has_route = context.mover.left_to_go(context.feet, 0.0).is_some();
    let mut profile: FloorProfile = smallvec![floor_ahead(0.0, context.feet.y, context)];
    for step in 1..=((metres / SPACING).round() as usize).max(2) {
        let last = profile[step - 1];
        let next = floor_ahead(step as f32 * SPACING, last.y, context);
        if !has_route
            && context.inputs.backend.space.is_walled(
                last + Vec3::Y * WALL_TEST_HEIGHT,
                next + Vec3::Y * WALL_TEST_HEIGHT,
                &[],
            )
        {
            break;
        }
        profile.push(next);
    }
    profile
}

/// Returns the furthest visible point on the path, up to `wanted` metres ahead. The path may go out of sight round a
/// corner or over a crest.
fn furthest_in_sight(
    profile: &[Vec3],
    wanted: f32,
    personality: &Personality,
    context: &AttentionContext<'_>,
) -> Option<PathPoint> {
    let mut points = profile.iter().enumerate().skip(1).take((wanted / SPACING).ceil() as usize).rev();
    points.find_map(|(step, rough)| {
        let mut candidate = PathPoint { ahead: wanted.min(step as f32 * SPACING), height: rough.y };
        let point = candidate.advance(context)?;
        (!context.world_view.is_point_hidden(context.viewer, personality, point, None)).then_some(candidate)
    })
}

/// Returns the point on the floor that is `metres` along the path. `height` need only be near enough to tell the
/// storey.
fn floor_ahead(metres: f32, height: f32, context: &AttentionContext<'_>) -> Vec3 {
    let level = context.mover.ahead(context.feet.xz(), metres);
    let rough = Vec3::new(level.x, height, level.y);
    let floor = context.inputs.backend.floor_near(rough);
    rough.with_y(floor.or_else(|| context.mover.height_ahead(context.feet, metres)).unwrap_or(height))
}
