//! The `lookalive` program. It uses only the engine's public API.

mod arguments;
mod built_in;
mod colors;
mod commands;
mod eye_tracking;
mod failure;
mod head_tracking;
mod output;
mod playback;
mod saved_game;
mod statistics;
mod timeline;
#[cfg(feature = "window")]
mod window;
#[cfg(feature = "window")]
mod workbench;

use std::process::ExitCode;

use arguments::{Cli, Command};
use clap::Parser;

fn main() -> ExitCode {
    let cli = Cli::parse();
    let result = match cli.command.unwrap_or(Command::Play(cli.play)) {
        Command::Play(arguments) => commands::play(&arguments),
        Command::Run(arguments) => commands::run(&arguments),
        Command::Rig(arguments) => commands::rig(&arguments),
        Command::Bake(arguments) => commands::bake(&arguments),
        Command::Measure(arguments) => commands::measure(&arguments),
        Command::Fit(arguments) => commands::fit(&arguments),
        Command::Check(arguments) => commands::check(&arguments),
        Command::New(arguments) => commands::new(&arguments),
        Command::Definitions => commands::definitions(),
    };
    result.map_or_else(failure::Failure::report, |()| ExitCode::SUCCESS)
}
