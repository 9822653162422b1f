//! Reciprocal collision avoidance, after van den Berg, Guy, Lin and Manocha: each neighbour rules out a
//! half-plane of velocities, and the walker takes the nearest to its wish that is left.

use glam::Vec2;

/// Seconds ahead in which a collision is avoided, and in which an overlap is undone.
const HORIZON: f32 = 1.2;
const SEPARATION_SECONDS: f32 = 0.3;
/// Halvings in the search for the least slack that leaves any velocity.
const SLACK_STEPS: u32 = 9;

/// The velocities `v` with `normal · v >= least`.
#[derive(Clone, Copy, Default)]
pub(super) struct OrcaLine {
    normal: Vec2,
    least: f32,
}

impl OrcaLine {
    /// For a walker at `own` velocity who is to keep `gap` from one at `offset`, and does `share` of the avoiding.
    #[inline(always)]
    pub(super) fn by(offset: Vec2, theirs: Vec2, own: Vec2, gap: f32, share: f32) -> Self {
        let (closing, apart) = (own - theirs, offset.length_squared());
        let seconds = if apart > gap * gap { HORIZON } else { SEPARATION_SECONDS };
        // The velocities that collide make a cone, whose tip is cut off by a circle.
        let from_circle = closing - offset / seconds;
        let along = from_circle.dot(offset);
        let is_at_tip =
            apart <= gap * gap || (along < 0.0 && along * along > gap * gap * from_circle.length_squared());
        let (normal, change) = if is_at_tip {
            let length = from_circle.length();
            (
                if length > 1e-9 { from_circle / length } else { -offset.normalize_or(Vec2::X) },
                gap / seconds - length,
            )
        } else {
            let side = 1.0_f32.copysign(offset.perp_dot(from_circle));
            let edge = Vec2::new((apart - gap * gap).sqrt(), side * gap).rotate(offset) / apart;
            (edge.perp() * side, -closing.dot(edge.perp() * side))
        };
        Self { normal, least: normal.dot(own) + share * change }
    }

    pub(super) fn has(self, velocity: Vec2) -> bool {
        self.normal.dot(velocity) >= self.least
    }
}

/// In a crush that leaves no velocity, every neighbour gives up the same little.
pub(super) fn nearest_allowed(all: &[OrcaLine], wanted: Vec2, top_speed: f32) -> Vec2 {
    nearest_with_slack(all, wanted, top_speed, 0.0).unwrap_or_else(|| {
        // Standing still is allowed with this much.
        let (mut too_little, mut enough) = (0.0, all.iter().map(|allowed| allowed.least).fold(0.0, f32::max));
        let mut best = Vec2::ZERO;
        for _ in 0..SLACK_STEPS {
            let slack = f32::midpoint(too_little, enough);
            match nearest_with_slack(all, wanted, top_speed, slack) {
                Some(velocity) => (best, enough) = (velocity, slack),
                None => too_little = slack,
            }
        }
        best
    })
}

/// Takes the half-planes in turn. When one rules the best so far out, the new best lies on its border.
fn nearest_with_slack(all: &[OrcaLine], wanted: Vec2, top_speed: f32, slack: f32) -> Option<Vec2> {
    let mut best = wanted.clamp_length_max(top_speed);
    for (index, &OrcaLine { normal, least }) in all.iter().enumerate() {
        let least = least - slack;
        if normal.dot(best) >= least {
            continue;
        }
        let (foot, along) = (normal * least, normal.perp());
        let half_chord = Some(top_speed * top_speed - least * least).filter(|&it| it >= 0.0)?.sqrt();
        let (mut from, mut to) = (-half_chord, half_chord);
        for earlier in &all[..index] {
            let (gain, lacking) =
                (earlier.normal.dot(along), earlier.least - slack - earlier.normal.dot(foot));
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
        let (mut random, mut avoided) = (rand_pcg::Pcg32::seed_from_u64(1), 0);
        for _ in 0..2000 {
            let (offset, first, second) =
                (anywhere(&mut random, 2.0), anywhere(&mut random, 1.5), anywhere(&mut random, 1.5));
            if offset.length() <= GAP {
                continue;
            }
            let steer = |offset, theirs, own| {
                nearest_allowed(&[OrcaLine::by(offset, theirs, own, GAP, 0.5)], own, 9.0)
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
            let mut allowed = grid.filter(|&it| it.length() <= 1.5 && lines.iter().all(|line| line.has(it)));
            assert!(allowed.all(|other| other.distance(wanted) >= chosen.distance(wanted) - 1e-4));
        }
    }

    #[test]
    fn a_walker_who_is_pressed_from_both_sides_gives_way_to_each_alike() {
        let lines = [OrcaLine { normal: Vec2::X, least: 0.6 }, OrcaLine { normal: -Vec2::X, least: 0.2 }];
        assert!(nearest_allowed(&lines, Vec2::Y, 1.5).abs_diff_eq(vec2(0.2, 1.0), 0.01));
    }
}
