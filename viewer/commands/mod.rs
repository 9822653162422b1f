//! One file for each command.

mod check;
mod play;
mod run;

pub use check::check;
pub use play::play;
pub use run::run;
