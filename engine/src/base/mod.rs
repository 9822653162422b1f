//! Names, handles, angles, the clock and seeded random numbers. This module depends on no system.

mod angles;
mod clock;
mod color;
mod convention;
mod handles;
mod mentions;
mod name;
mod random;
mod saving;
mod util;
mod value;

pub use angles::{Angles, wrap_degrees};
pub(crate) use angles::{Heading, TURN, bearing};
pub(crate) use clock::{Clock, SECONDS, Tick, TickOffset, TickPeriod};
pub use color::Color;
pub(crate) use color::HexColor;
pub use convention::{Convention, Handedness, UpAxis};
pub use handles::{AgentId, Place, ThingId};
pub(crate) use mentions::Mentions;
pub use name::Name;
pub(crate) use name::{AnyName, FileName, NameOfOther, Reference};
pub(crate) use random::{Purpose, Rng, in_disc, log_normal, stream, stream_at, variant_of};
#[cfg(feature = "physics")]
pub(crate) use saving::Bytes;
#[cfg(feature = "script")]
pub(crate) use saving::MAX_SAVED_DEPTH;
pub(crate) use saving::{Damage, Fingerprint, Sections, Unlinked, decode, encode, encode_onto, unlinked};
pub(crate) use util::curves::{minimum_jerk, smooth};
pub(crate) use util::lazy_box::{LazyBox, SharedDefault};
pub use util::parallel::JobSystem;
pub(crate) use util::parallel::{
    BATCH, PREFETCH_DISTANCE, Results, Workers, for_each_agent, for_each_batch, for_each_batch_beside,
    prefetch, share_in_batches,
};
pub(crate) use util::scratch::{Pooled, Scratch, pooled};
pub(crate) use util::sparse_set::SparseSet;
pub(crate) use util::vec_growth::{frugal_growth, push_frugally, release_spare};
pub(crate) use value::{AnyDatum, COORDINATE};
pub use value::{Data, Datum};
