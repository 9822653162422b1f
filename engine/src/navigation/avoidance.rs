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
