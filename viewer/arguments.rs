//! The command line.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, value_parser};
use lookalive_engine::Options;

const LONGEST_RUN_SECONDS: f64 = 1e9;

/// Makes game characters look at the world as people do. With no command, plays.
#[derive(Parser)]
#[command(name = "lookalive", version, args_conflicts_with_subcommands = true)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub play: Play,
}

#[derive(Subcommand)]
pub enum Command {
    /// Play a scene in a window, reloading files as they are saved
    Play(Play),
    /// Play a scene without a window, as fast as possible, and say who looked at what
    Run(Run),
    /// List every problem in a project or a file, without playing
    Check(Check),
    /// Write a starter project
    New(New),
    /// Print the Rhai definition file from which editors complete and explain functions
    Definitions,
    /// Say what is found in a character file, and print the RON that corrects it
    Rig(Rig),
    /// Write an agent's performance as a glTF animation
    Bake(Bake),
    /// Find saccades, fixations, blinks and head turns as a tracker would, and compare them with people's
    Measure(Measure),
    /// Write the personality whose head and eyes move most like a recording
    Fit(Fit),
}

#[derive(Args, Clone)]
pub struct Playing {
    /// Simulated seconds to play [default: 30, or endless in real time]
    #[arg(long, value_name = "S", value_parser = seconds, allow_negative_numbers = true)]
    pub seconds: Option<f64>,
    /// Replaces the scene's seed
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Ticks a second [default: 60]
    #[arg(long, value_name = "N")]
    #[arg(value_parser = value_parser!(u32).range(i64::from(*Options::HZ.start())..=i64::from(*Options::HZ.end())))]
    pub hz: Option<u32>,
    /// Threads to share the agents between; results do not depend on it [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..))]
    pub threads: Option<u8>,
    /// Look for saves ten times a second, for drives that send no events
    #[arg(long)]
    pub poll: bool,
}

#[derive(Args)]
pub struct Play {
    /// A scene's name or path [default: the project's `main`; outside a project, the built-in demo]
    pub scene: Option<String>,
    #[command(flatten)]
    pub playing: Playing,
    /// Go on from a saved game; --seconds then counts from the load
    #[arg(long, value_name = "FILE")]
    pub load: Option<PathBuf>,
    /// Save a picture of the window when --seconds is reached
    #[arg(long, value_name = "FILE.png", requires = "seconds")]
    pub screenshot: Option<PathBuf>,
    /// Save the window as a small animated GIF, from the start until --seconds is reached
    #[arg(long, value_name = "FILE.gif", requires = "seconds")]
    pub film: Option<PathBuf>,
    /// Start with the panels hidden; F brings them back
    #[arg(long)]
    pub no_panels: bool,
}

#[derive(Args)]
pub struct Run {
    /// A scene's name or path
    pub scene: String,
    #[command(flatten)]
    pub playing: Playing,
    /// Go on from a saved game; --seconds then counts from the load
    #[arg(long, value_name = "FILE")]
    pub load: Option<PathBuf>,
    /// Play in real time, reloading files as they are saved
    #[arg(long)]
    pub watch: bool,
    /// Give full detail only within this many metres of what the scene's camera looks at
    #[arg(long, value_name = "METRES", value_parser = metres, allow_negative_numbers = true)]
    pub near: Option<f32>,
    #[command(flatten)]
    pub outputs: Outputs,
}

#[derive(Args, Default)]
pub struct Outputs {
    /// Write every event as a line of JSON (- for standard output)
    #[arg(long, value_name = "FILE")]
    pub events: Option<PathBuf>,
    /// Give the candidates and their scores with each look, and the goals with each action: in --events, or else in the terminal
    #[arg(long)]
    pub explain: bool,
    /// Write each agent's pose in each tick as CSV (- for standard output)
    #[arg(long, value_name = "FILE")]
    pub pose: Option<PathBuf>,
    /// Write counts and timings as JSON (- for standard output)
    #[arg(long, value_name = "FILE")]
    pub stats: Option<PathBuf>,
    /// Write a page with timelines, shares of attention, a map and what nobody saw (- for standard output)
    #[arg(long, value_name = "FILE.html")]
    pub report: Option<PathBuf>,
    /// Write a saved game at the end, which --load goes on from (- for standard output)
    #[arg(long, value_name = "FILE")]
    pub save: Option<PathBuf>,
}

#[derive(Args)]
pub struct Check {
    /// A project's folder, one file, or a scene's name
    #[arg(default_value = ".")]
    pub path: PathBuf,
    /// Print the problems as a JSON array, for editors
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct New {
    /// Its folder, which may exist; no file in it is replaced
    #[arg(value_name = "DIR")]
    pub folder: PathBuf,
}

#[derive(Args)]
pub struct Rig {
    /// A glTF, GLB, VRM or FBX file
    pub file: PathBuf,
    /// Print it as a JSON object
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct Bake {
    /// A scene's name or path
    pub scene: String,
    /// Whose performance to write [default: the whole scene]
    #[arg(long, value_name = "NAME")]
    pub agent: Option<String>,
    /// Where to write it: FILE.glb, FILE.vrma for one agent's VRM animation, or - for standard output
    #[arg(long, value_name = "FILE")]
    pub out: PathBuf,
    /// The time in the scene at which the animation starts; it ends at --seconds
    #[arg(long, value_name = "S", default_value_t = 0.0, value_parser = seconds, allow_negative_numbers = true)]
    pub from: f64,
    /// Leave out the meshes, and so their morphs
    #[arg(long)]
    pub animation_only: bool,
    #[command(flatten)]
    pub playing: Playing,
}

#[derive(Args)]
pub struct Measure {
    /// A scene to play at 500 Hz, or a FILE.csv that `run --pose` wrote (- for standard input)
    pub source: String,
    /// Measure only this agent [default: all together]
    #[arg(long, value_name = "NAME")]
    pub agent: Option<String>,
    /// Simulated seconds of a scene to play
    #[arg(long, value_name = "S", default_value_t = 600.0, value_parser = seconds, allow_negative_numbers = true)]
    pub seconds: f64,
    /// Replaces a scene's seed
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
}

#[derive(Args)]
pub struct Fit {
    /// A FILE.csv or FILE.csv.gz from a headset, or from `run --pose`
    pub recording: PathBuf,
    /// The personality file to write, which must not exist yet
    #[arg(long, value_name = "FILE.ron")]
    pub out: PathBuf,
    /// How many personalities to try, in rounds of 16
    #[arg(long, value_name = "N", default_value_t = 192, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    pub trials: u32,
}

fn metres(text: &str) -> Result<f32, String> {
    text.parse()
        .ok()
        .filter(|metres| (0.0..=1e6).contains(metres))
        .ok_or_else(|| "write a number of metres from 0 to 1000000".into())
}

fn seconds(text: &str) -> Result<f64, String> {
    let seconds = text.parse().ok().filter(|seconds| (0.0..=LONGEST_RUN_SECONDS).contains(seconds));
    seconds.ok_or_else(|| format!("expected a number of seconds from 0 to {LONGEST_RUN_SECONDS}"))
}
