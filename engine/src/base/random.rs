//! Random streams. Each stream belongs to one agent and one purpose, so that a draw never shifts another stream.

use glam::Vec3;
use rand::RngExt;
use rand_distr::StandardNormal;
use rand_pcg::Pcg32;

use super::clock::{Clock, TickOffset};

pub(crate) type Rng = Pcg32;

/// What a random stream is for. The discriminants are part of every seeded result, so never change or reuse one.
#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    ScanTiming = 1,
    Pick = 2,
    Capture = 3,
    Blink = 4,
    #[cfg(feature = "script")]
    Script = 5,
    Hills = 6,
    Wander = 7,
    Sensor = 8,
    #[cfg(feature = "script")]
    Action = 9,
    Eyes = 10,
    Social = 11,
    IdleClip = 12,
    TickOffset = 13,
    Scatter = 14,
    Sway = 15,
    Variant = 16,
}

pub(crate) fn stream(seed: u64, name: &str, purpose: Purpose) -> Rng {
    // The hash is our own, because the standard library's hashers may change between releases.
    let key = mix(scramble(scramble(seed) ^ purpose as u64), name);
    Pcg32::new(key, scramble(key))
}

/// Returns a stream for draws that are made on demand. The stream is keyed by `occasion` and the tick, so it does not
/// depend on how many other draws were made.
pub(crate) fn stream_at(seed: u64, name: &str, purpose: Purpose, occasion: &str, clock: Clock) -> Rng {
    let time_key = scramble(seed) ^ scramble(clock.seconds().to_bits());
    stream(mix(time_key, occasion), name, purpose)
}

/// Returns the index of the variant that the thing of this name has, among a struct's `count` variants.
pub(crate) fn variant_of(seed: u64, name: &str, count: usize) -> usize {
    if count > 1 { stream(seed, name, Purpose::Variant).random_range(0..count as u32) as usize } else { 0 }
}

/// Returns a horizontal vector that is uniformly distributed over a disc of `radius` metres.
pub(crate) fn in_disc(radius: f32, random: &mut Rng) -> Vec3 {
    let (x, z) = random.random_range(0.0..std::f32::consts::TAU).sin_cos();
    Vec3::new(x, 0.0, z) * radius * random.random::<f32>().sqrt()
}

/// Returns a log-normally distributed factor whose median is 1.
pub(crate) fn log_normal(log_deviation: f32, random: &mut Rng) -> f32 {
    (random.sample::<f32, _>(StandardNormal) * log_deviation).exp()
}

fn mix(start: u64, text: &str) -> u64 {
    text.bytes().fold(start, |key, byte| scramble(key ^ u64::from(byte)))
}

/// Applies one step of SplitMix64.
fn scramble(value: u64) -> u64 {
    let value = value.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let value = (value ^ (value >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ (value >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ (value >> 31)
}

impl TickOffset {
    pub(crate) fn of(agent: &str) -> Self {
        Self(stream(0, agent, Purpose::TickOffset).random())
    }
}
