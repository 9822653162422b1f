//! One file for each command.

mod check;
mod measure;
mod play;
mod run;

pub use check::check;
pub use measure::measure;
pub use play::play;
pub use run::run;
