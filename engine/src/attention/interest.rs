//! How interesting a visible target is, and how salient.

use std::cmp::Ordering;

use super::memory::Recollection;
use super::personality::Personality;
use super::sighting::Sighting;
use crate::motion::Movement;
use crate::world::Candidate;

/// Visible targets, best first.
pub(super) type Ranking<'a> = Vec<(Candidate, Sighting<'a>)>;

/// What the agent's own doings add.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Intent {
    pub(super) is_task_subject: bool,
    pub(super) attend_bonus: f32,
}

pub(super) fn score(
    personality: &Personality,
    seen: &Sighting<'_>,
    past: Recollection,
    intent: Intent,
) -> Candidate {
    let Recollection { novelty, time_looked_at, movement: Movement { score: motion, joint }, .. } = past;
    let (importance, distance) = (seen.target.importance, seen.distance);
    let task_relevance = f32::from(u8::from(intent.is_task_subject));
    let liked = seen.target.tags.iter().filter_map(|tag| personality.likes.get(tag.as_str()));
    let bonus = liked.fold(intent.attend_bonus, |sum, bonus| sum + bonus);
    let weights = personality.interest;
    let interest = weights.importance * importance
        - weights.distance * distance
        - weights.time_looked_at * time_looked_at
        + weights.novelty * novelty
        + weights.motion * motion
        + weights.task_relevance * task_relevance
        + bonus;
    let wished = bonus + weights.task_relevance * task_relevance;
    let salience = personality.salience.of(importance, seen.angular_size(), motion, wished);
    let inhibition = 0.0 - personality.inhibition.strength * past.inhibition * salience;
    let name = seen.name.clone();
    Candidate {
        name,
        interest,
        importance,
        distance,
        time_looked_at,
        novelty,
        motion,
        task_relevance,
        bonus,
        joint,
        salience,
        inhibition,
    }
}

/// Best first. Ties go by name.
pub(super) fn by_interest(a: &Candidate, b: &Candidate) -> Ordering {
    b.interest.total_cmp(&a.interest).then_with(|| a.name.cmp(&b.name))
}

/// The same by salience less inhibition.
pub(super) fn by_pull(a: &Candidate, b: &Candidate) -> Ordering {
    b.pull().total_cmp(&a.pull()).then_with(|| a.name.cmp(&b.name))
}
