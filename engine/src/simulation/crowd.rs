//! Many agents from one entry in a scene.

use glam::{DVec3, Vec2, Vec3};

use super::ThingSpec;
use crate::config::{Count, Form, Number, Settings};
use crate::space::Extent;

/// Steps that never fall into line, so that any number of members is evenly spread and adding more
/// moves nobody: the inverse powers of the plastic number for X and Z, and the golden ratio for yaw.
const STRIDES: DVec3 = DVec3::new(0.754_877_666_246_693, 0.618_033_988_749_895, 0.569_840_290_998_053);

#[derive(Debug)]
pub(crate) struct Crowd {
    count: u64,
    size: Vec2,
}

impl Default for Crowd {
    fn default() -> Self {
        Self { count: 10, size: Vec2::splat(10.0) }
    }
}

impl Settings for Crowd {
    fn describe(&mut self, form: &mut impl Form) {
        form.field("count", &mut self.count, Count(0..=200_000), "How many agents.");
        form.field(
            "size",
            &mut self.size,
            Extent(Number::between(0.0, 10_000.0)),
            "Metres along X and Z over which they are spread, round `at`.",
        );
    }
}

impl Crowd {
    /// They face all ways unless `share_yaw`.
    pub(crate) fn members(&self, model: &ThingSpec, share_yaw: bool) -> impl Iterator<Item = ThingSpec> {
        (0..self.count).map(move |index| {
            let spread = ((STRIDES * index as f64 + 0.5).fract() - 0.5).as_vec3();
            let at = model.at + Vec3::new(spread.x * self.size.x, 0.0, spread.z * self.size.y);
            let yaw = if share_yaw { model.yaw } else { Some(spread.y * 360.0) };
            ThingSpec { at, yaw, is_of_a_crowd: true, ..model.clone() }
        })
    }
}
