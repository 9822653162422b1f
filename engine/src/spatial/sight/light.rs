//! How well lit a point seems to an agent.

use glam::Vec3;

use super::backend::SightBackend;
use crate::spatial::zones::LIGHT;

/// The dimmest light to which eyes adapt. Eyes in a light of that level or more see their own surroundings fully.
const DIMMEST_ADAPTED: f32 = 0.3;

impl SightBackend<'_> {
    /// Returns how well lit a point seems, from 0 to 1, to eyes that have adapted to the light round themselves.
    #[inline(always)]
    pub(crate) fn light_seen(self, eyes: Vec3, point: Vec3) -> f32 {
        if self.host.is_none() && self.space.zones.is_empty() {
            return 1.0;
        }
        match self.light_at(point) {
            1.0.. => 1.0,
            light => (light / self.light_at(eyes).max(DIMMEST_ADAPTED)).min(1.0),
        }
    }

    fn light_at(self, point: Vec3) -> f32 {
        let of_game = self.host.and_then(|host| host.light_at(point)).filter(|light| !light.is_nan());
        of_game.map_or_else(|| self.space.zones.light_at(point), |light| LIGHT.clamp(light))
    }
}
