//! Optimal reciprocal collision avoidance (ORCA), after van den Berg, Guy, Lin and Manocha. Each neighbour rules out a
//! half-plane of velocities, and the walker takes the allowed velocity that is nearest to the velocity it wants.

use glam::Vec2;

/// The seconds ahead within which a collision is avoided.
const HORIZON: f32 = 1.2;
/// The seconds in which two walkers that overlap move apart.
const SEPARATION_SECONDS: f32 = 0.3;
/// The number of bisection steps in the search for the least slack that leaves any velocity allowed.
const SLACK_STEPS: u32 = 9;

/// The half-plane of allowed velocities `v`, for which `normal · v >= least`.
#[derive(Clone, Copy, Default)]
pub(super) struct OrcaLine {
    normal: Vec2,
    least: f32,
}

impl OrcaLine {
    /// Returns the half-plane for a walker with velocity `own` that must keep `gap` metres from a neighbour at `offset`
    /// with velocity `theirs`. The walker does the fraction `share` of the avoiding.
    #[inline(always)]
    pub(super) fn for_neighbour(offset: Vec2, theirs: Vec2, own: Vec2, gap: f32, share: f32) -> Self {
        let closing = own - theirs;
        let distance_squared = offset.length_squared();
        let seconds = if distance_squared > gap * gap { HORIZON } else { SEPARATION_SECONDS };
        // The velocities that collide make a cone, whose tip is cut off by a circle.
        let from_circle = closing - offset / seconds;
        let along = from_circle.dot(offset);
        let is_at_tip = distance_squared <= gap * gap
            || (along < 0.0 && along * along > gap * gap * from_circle.length_squared());
        let (normal, change) = if is_at_tip {
            let length = from_circle.length();
            (
                if length > 1e-9 { from_circle / length } else { -offset.normalize_or(Vec2::X) },
                gap / seconds - length,
            )
        } else {
            let side = 1.0_f32.copysign(offset.perp_dot(from_circle));
            let edge = Vec2::new((distance_squared - gap * gap).sqrt(), side * gap).rotate(offset)
                / distance_squared;
            (edge.perp() * side, -closing.dot(edge.perp() * side))
        };
        Self { normal, least: normal.dot(own) + share * change }
    }

    pub(super) fn allows(self, velocity: Vec2) -> bool {
        self.normal.dot(velocity) >= self.least
    }
}

/// Returns the allowed velocity that is nearest to `wanted`. If a crush leaves no velocity allowed, every half-plane is
/// relaxed by the same small slack.
pub(super) fn nearest_allowed(all: &[OrcaLine], wanted: Vec2, top_speed: f32) -> Vec2 {
    nearest_with_slack(all, wanted, top_speed, 0.0).unwrap_or_else(|| {
        // With the slack `enough`, standing still is allowed.
        let (mut too_little, mut enough) = (0.0, all.iter().map(|allowed| allowed.least).fold(0.0, f32::max));
        let mut best = Vec2::ZERO;
        for _ in 0..SLACK_STEPS {
            let slack = f32::midpoint(too_little, enough);
            match nearest_with_slack(all, wanted, top_speed, slack) {
                Some(velocity) => {
                    best = velocity;
                    enough = slack;
                }
                None => too_little = slack,
            }
        }
        best
    })
}

/// Solves the linear program one half-plane at a time. When a half-plane rules out the best velocity so far, the new
/// best velocity lies on its border.
fn nearest_with_slack(all: &[OrcaLine], wanted: Vec2, top_speed: f32, slack: f32) -> Option<Vec2> {
    let mut best = wanted.clamp_length_max(top_speed);
    for (index, &OrcaLine { normal, least }) in all.iter().enumerate() {
        let least = least - slack;
        if normal.dot(best) >= least {
            continue;
        }
        let foot = normal * least;
        let along = normal.perp();
        let half_chord = Some(top_speed * top_speed - least * least).filter(|&it| it >= 0.0)?.sqrt();
        let (mut from, mut to) = (-half_chord, half_chord);
        for earlier in &all[..index] {
            let gain = earlier.normal.dot(along);
            let lacking = earlier.least - slack - earlier.normal.dot(foot);
            match gain {
                1e-6.. => from = from.max(lacking / gain),
                ..-1e-6 => to = to.min(lacking / gain),
                _ if lacking > 0.0 => return None,
                _ => {}
            }
        }
        best = (from <= to).then(|| foot + along * wanted.dot(along).clamp(from, to))?;
    }
    Some(best)
}

#[cfg(test)]
mod tests {
    use glam::vec2;
    use rand::{RngExt, SeedableRng};

    use super::*;

    const GAP: f32 = 0.6;

    fn anywhere(random: &mut rand_pcg::Pcg32, reach: f32) -> Vec2 {
        vec2(random.random_range(-reach..reach), random.random_range(-reach..reach))
    }

    #[test]
    fn two_walkers_who_each_take_half_keep_their_gap_for_the_whole_horizon() {
        let mut random = rand_pcg::Pcg32::seed_from_u64(1);
        let mut avoided = 0;
        for _ in 0..2000 {
            let offset = anywhere(&mut random, 2.0);
            let first = anywhere(&mut random, 1.5);
            let second = anywhere(&mut random, 1.5);
            if offset.length() <= GAP {
                continue;
            }
            let steer = |offset, theirs, own| {
                nearest_allowed(&[OrcaLine::for_neighbour(offset, theirs, own, GAP, 0.5)], own, 9.0)
            };
            let closing = steer(offset, second, first) - steer(-offset, first, second);
            let nearest_time = (offset.dot(closing) / closing.length_squared()).clamp(0.0, HORIZON);
            assert!((offset - closing * nearest_time).length() >= GAP - 1e-3, "{offset} {first} {second}");
            avoided += usize::from(closing != first - second);
        }
        assert!((100..1000).contains(&avoided), "{avoided}");
    }

    #[test]
    fn no_allowed_velocity_on_a_fine_grid_is_nearer_to_the_wish_than_the_chosen_one() {
        let mut random = rand_pcg::Pcg32::seed_from_u64(2);
        for _ in 0..100 {
            // Standing still is always allowed, so there is a solution.
            let lines = [(); 4].map(|()| OrcaLine {
                normal: anywhere(&mut random, 1.0).normalize(),
                least: random.random_range(-1.0..0.0),
            });
            let wanted = anywhere(&mut random, 2.0);
            let chosen = nearest_allowed(&lines, wanted, 1.5);
            assert!(
                chosen.length() <= 1.5 + 1e-4
                    && lines.iter().all(|it| it.normal.dot(chosen) >= it.least - 1e-4)
            );
            let grid = (0..61 * 61).map(|index| vec2((index % 61) as f32, (index / 61) as f32) * 0.05 - 1.5);
            let mut allowed =
                grid.filter(|&it| it.length() <= 1.5 && lines.iter().all(|line| line.allows(it)));
            assert!(allowed.all(|other| other.distance(wanted) >= chosen.distance(wanted) - 1e-4));
        }
    }

    #[test]
    fn a_walker_who_is_pressed_from_both_sides_gives_way_to_each_alike() {
        let lines = [OrcaLine { normal: Vec2::X, least: 0.6 }, OrcaLine { normal: -Vec2::X, least: 0.2 }];
        assert!(nearest_allowed(&lines, Vec2::Y, 1.5).abs_diff_eq(vec2(0.2, 1.0), 0.01));
    }
}
