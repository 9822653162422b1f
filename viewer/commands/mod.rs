//! One file for each command.

mod bake;
mod check;
mod measure;
mod play;
mod rig;
mod run;

pub use bake::bake;
pub use check::check;
pub use measure::measure;
pub use play::play;
pub use rig::rig;
pub use run::run;
