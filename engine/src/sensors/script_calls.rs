//! Calls the functions of a sensors file's script, with `created` and `update` before them.
//!
//! Each `file` is an index into the files in use.

use super::context::{Question, SensorCall, SensorHost};
use super::faults::Origin;
use super::files_in_use::InUse;
use super::records::Reading;
use crate::base::{AgentId, Name};

/// Calls `created` for each file that is new, whether or not a key is needed.
pub(crate) fn create_sensors(host: &mut impl SensorHost) {
    for file in 0..host.sensing().sensing.files.in_use.len() {
        ensure_created(host, file);
    }
}

fn in_use(host: &mut impl SensorHost, file: usize) -> &mut InUse {
    &mut host.sensing().sensing.files.in_use[file]
}

/// Calls `created` unless it has already been called. Returns whether the file has a script that may be called.
pub(super) fn ensure_created(host: &mut impl SensorHost, file: usize) -> bool {
    let used = in_use(host, file);
    if used.created.is_none() && used.records.file.script.is_some() {
        used.created = Some(true);
        let answer = call(host, file, &"created".into(), None, Question::Nothing);
        in_use(host, file).created = Some(answer.is_some());
    }
    in_use(host, file).created == Some(true)
}

/// Calls `update` at most once in each tick. Returns whether the file's script may be called in this tick.
pub(super) fn ensure_updated(host: &mut impl SensorHost, file: usize) -> bool {
    let now = host.sensing().clock.now();
    if ensure_created(host, file) && in_use(host, file).updated.is_none_or(|(tick, _)| tick != now) {
        in_use(host, file).updated = Some((now, true));
        let answer = call(host, file, &"update".into(), None, Question::Nothing);
        in_use(host, file).updated = Some((now, answer.is_some()));
    }
    in_use(host, file).updated == Some((now, true))
}

/// Calls one function of a file's script. Returns `None` after a fault.
pub(super) fn call(
    host: &mut impl SensorHost,
    file: usize,
    function: &Name,
    agent: Option<AgentId>,
    question: Question,
) -> Option<Reading> {
    let file = in_use(host, file).records.file.name.clone();
    let problem = match host.call_script(SensorCall { file: &file, function, agent, question }) {
        Ok(reading) => return Some(reading),
        Err(problem) => problem,
    };
    let context = host.sensing();
    // A function that fails because a cycle left its keys missing is not reported as a second fault.
    if !context.sensing.is_reading_invalid() {
        context.faults.report_once(Origin::Sensors(file), function, problem, context.events, context.clock);
    }
    None
}
