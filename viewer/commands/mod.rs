//! The program's commands, each in a file of its own.

mod bake;
mod check;
mod definitions;
mod fit;
mod measure;
mod new;
mod play;
mod rig;
mod run;

pub use bake::bake;
pub use check::check;
pub use definitions::definitions;
pub use fit::fit;
pub use measure::measure;
pub use new::new;
pub use play::play;
pub use rig::rig;
pub use run::run;
