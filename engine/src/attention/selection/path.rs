//! A walker's need to watch its step, and the point on the way at which it then looks.

use glam::{Vec3, Vec3Swizzles};
use smallvec::{SmallVec, smallvec};

use super::race::diffuse;
use crate::attention::context::AttentionContext;
use crate::attention::perception::viewer::is_within_reach;
use crate::attention::settings::path_gaze::PathGaze;
use crate::attention::settings::personality::Personality;
use crate::base::Rng;
use crate::report::{Evidence, PathChoice};

/// The share of the urge that is left on flat ground, which would otherwise never be looked at.
const ON_THE_FLAT: f32 = 0.08;
/// Seconds after which the urge grows no more.
const LONGEST_NEGLECT: f32 = 4.0;
/// Drift away from the path for a mean salience of 1.
const DISTRACTION: f32 = 9.0;
/// Only this many targets distract, and only from this salience, so that dull ones dilute nothing.
const MAX_DISTRACTORS: usize = 5;
const MIN_DISTRACTING: f32 = 0.15;
/// Metres between the heights that are taken. A slope spans two, so that stairs count as their ramp.
const SPACING: f32 = 0.5;
/// Metres above the floor at which a wall ends a way that has no route.
const KNEE: f32 = 0.6;

/// A point on the ground that keeps its distance ahead of a walker.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PathPoint {
    ahead: f32,
    height: f32,
}

impl PathPoint {
    /// Where it is now. `None` once the walker has stopped, or cannot turn to it.
    pub(crate) fn advance(&mut self, context: &AttentionContext<'_>) -> Option<Vec3> {
        let point = floor_ahead(self.ahead, self.height, context);
        self.height = point.y;
        (context.viewer.walking && is_within_reach(point, context.viewer)).then_some(point)
    }
}

/// How a choice between path and surroundings came out.
pub(crate) struct Weighing {
    /// `None` if the surroundings won.
    pub(crate) point: Option<PathPoint>,
    pub(crate) seconds: f32,
    pub(crate) terms: PathChoice,
}

/// `pulls` are of the visible targets, the greatest first. `neglect` is the seconds since the last look at the path began.
pub(crate) fn weigh(
    personality: &Personality,
    pulls: impl Iterator<Item = f32>,
    neglect: f32,
    context: &AttentionContext<'_>,
    (random, trace): (&mut Rng, Option<&mut Evidence>),
) -> Weighing {
    let PathGaze { bias, urge, max_slope, nearest, farthest, .. } = personality.path_gaze;
    let to_go = context.mover.left_to_go(context.feet, farthest).unwrap_or(farthest);
    let way = survey(to_go.max(nearest), context);
    // The eyes may run on past the goal, but what lies there is no slope to walk.
    let walked = way.windows(3).take(((to_go / SPACING) as usize).saturating_sub(1));
    let rises = walked.map(|three| (three[2].y - three[0].y) / (2.0 * SPACING));
    let slope = rises.max_by(|a, b| a.abs().total_cmp(&b.abs())).unwrap_or(0.0).atan().to_degrees();
    let steepness = (slope.abs() / max_slope).min(1.0);

    let pulls = pulls.take(MAX_DISTRACTORS).filter(|&pull| pull >= MIN_DISTRACTING);
    let (sum, count) = pulls.fold((0.0, 0.0_f32), |(sum, count), pull| (sum + pull, count + 1.0));
    let distraction = sum / count.max(1.0);
    let growth = urge * (ON_THE_FLAT + (1.0 - ON_THE_FLAT) * steepness);
    let drift_after =
        |seconds: f32| growth * (neglect + seconds).min(LONGEST_NEGLECT) - DISTRACTION * distraction + bias;
    let (path_wins, seconds) = diffuse(drift_after, random, trace);

    let wanted = farthest - steepness * (farthest - nearest);
    let point = path_wins.then(|| furthest_in_sight(&way, wanted, personality, context)).flatten();
    let (since_path, drift) = (neglect + seconds, drift_after(seconds));
    let terms = PathChoice { slope, since_path, distraction, drift, ahead: point.map(|point| point.ahead) };
    Weighing { point, seconds, terms }
}

type Way = SmallVec<[Vec3; 32]>;

/// The floor along the way, from the feet and `SPACING` apart, for about `metres`.
fn survey(metres: f32, context: &AttentionContext<'_>) -> Way {
    let has_route = context.mover.left_to_go(context.feet, 0.0).is_some();
    let mut way: Way = smallvec![floor_ahead(0.0, context.feet.y, context)];
    for step in 1..=((metres / SPACING).round() as usize).max(2) {
        let last = way[step - 1];
        let next = floor_ahead(step as f32 * SPACING, last.y, context);
        if !has_route
            && context.inputs.backend.space.is_walled(last + Vec3::Y * KNEE, next + Vec3::Y * KNEE, &[])
        {
            break;
        }
        way.push(next);
    }
    way
}

/// The way may go round a corner or over a crest, where it cannot be looked at.
fn furthest_in_sight(
    way: &[Vec3],
    wanted: f32,
    personality: &Personality,
    context: &AttentionContext<'_>,
) -> Option<PathPoint> {
    let mut points = way.iter().enumerate().skip(1).take((wanted / SPACING).ceil() as usize).rev();
    points.find_map(|(step, rough)| {
        let mut candidate = PathPoint { ahead: wanted.min(step as f32 * SPACING), height: rough.y };
        let point = candidate.advance(context)?;
        (!context.world_view.is_point_hidden(context.viewer, personality, point, None)).then_some(candidate)
    })
}

/// `height` need only be near enough to tell the storey.
fn floor_ahead(metres: f32, height: f32, context: &AttentionContext<'_>) -> Vec3 {
    let level = context.mover.ahead(context.feet.xz(), metres);
    let rough = Vec3::new(level.x, height, level.y);
    let floor = context.inputs.backend.floor_near(rough);
    rough.with_y(floor.or_else(|| context.mover.height_ahead(context.feet, metres)).unwrap_or(height))
}
