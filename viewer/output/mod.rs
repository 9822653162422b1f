//! All that a run writes: files for tools, and text for people.

mod events;
mod log;
mod poses;
mod recorder;
mod report;
mod sinks;
mod stats;
mod summary;
mod terminal;

use lookalive_engine::{Cue, Name, Reason, ThingId, ThingState, Visibility};

pub use events::problem_as_json;
pub use log::{Line, Log};
pub use recorder::{Recorder, progress_bar};
pub use sinks::{AtomicFile, Pipe, is_stdout};
pub use terminal::{Plain, note};

/// Returns a count with its noun, such as "1 agent" or "2 agents".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Rounds a number so that it prints briefly, and never as `-0`.
fn rounded(number: impl Into<f64>, decimals: i32) -> f64 {
    let scale = 10_f64.powi(decimals);
    (number.into() * scale).round() / scale + 0.0
}

/// Rounds a time to the microsecond.
fn time(seconds: f64) -> f64 {
    rounded(seconds, 6)
}

/// Rounds a measurement to four decimals.
pub fn measure(number: f32) -> f64 {
    rounded(number, 4)
}

/// Returns a description of the subject of a look that names no thing, or `None` for a look at nothing.
pub fn unnamed_subject(why: Reason, cue: Option<Cue>) -> Option<&'static str> {
    match why {
        Reason::Social if cue == Some(Cue::Following) => Some("a point"),
        Reason::Social | Reason::Idle if cue.is_some() => Some("a spot to one side"),
        Reason::Override | Reason::Intent => Some("a point"),
        Reason::Capture => Some("a sound"),
        Reason::Path => Some("the path"),
        _ => None,
    }
}

pub fn describe_reason(why: Reason, cue: Option<Cue>) -> String {
    cue.map_or_else(|| why.name().into(), |cue| format!("{}: {}", why.name(), cue.name()))
}

/// Returns the words that say why an agent cannot pick a target.
pub fn describe_visibility(
    visibility: Visibility,
    target: &ThingState,
    name_of: impl Fn(ThingId) -> Option<Name>,
) -> String {
    match visibility {
        Visibility::NotLookable => target
            .holder
            .or(target.parent.filter(|_| target.lookable))
            .and_then(name_of)
            .map_or("not lookable".into(), |holder| format!("carried by {holder}")),
        Visibility::OnOtherLayer => "on a layer not in see_layers".into(),
        Visibility::TooDark => "in too little light".into(),
        Visibility::OutsideBox => "outside the box".into(),
        Visibility::CrowdedOut => "beyond max_targets_in_range".into(),
        Visibility::Hidden(by) => {
            format!("hidden by {}", by.and_then(name_of).as_deref().unwrap_or("the ground"))
        }
        Visibility::Aside => "beyond walking_angle".into(),
        Visibility::Disliked => "disliked".into(),
        Visibility::OutOfReach => "too far round to turn to".into(),
        _ => "in view".into(),
    }
}
