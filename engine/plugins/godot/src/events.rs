//! Turns the stage's events into signals and lines of output.

use godot::prelude::*;
use lookalive_engine::{Event, EventKind, Reason, ThingId};

use crate::nodes::LookaliveAgent;
use crate::singleton::Lookalive;
use crate::{extensions, files, log, stage, things};

/// Emits the frame's signals. The stage is free by then, so a handler may call anything.
pub fn dispatch() {
    let drained = stage::with_stage(|stage| {
        let mut events = Vec::from_iter(stage.simulation_mut().drain_events());
        // A script may have lacked a task only until the game's `_ready` added it.
        if extensions::take_has_grown() {
            let standing = stage.problems();
            events.retain(
                |event| !matches!(&event.kind, EventKind::Error(problem) if !standing.contains(problem)),
            );
        }
        Ok(events)
    });
    drained.into_iter().flatten().for_each(emit);
}

fn emit(event: Event) {
    let on_agent = |signal: &str, arguments: &[Variant]| {
        let agent =
            event.subject.and_then(things::node_of).and_then(|it| it.try_cast::<LookaliveAgent>().ok());
        agent.map(|mut agent| agent.emit_signal(signal, arguments));
    };
    match &event.kind {
        EventKind::Look { why, .. } => {
            if let Some(agent) = event.subject {
                look(agent, event.object, *why);
            }
        }
        EventKind::Say { text, .. } => on_agent("said", vslice![text.as_str()]),
        EventKind::Mood { mood, .. } => {
            on_agent("mood_changed", vslice![mood.as_deref().unwrap_or_default()])
        }
        EventKind::Print { text, .. } => godot_print!("{text}"),
        EventKind::Reload { file, ok, .. } => {
            if *ok {
                godot_print!("Lookalive reloaded {}", files::resource_path(file));
            }
            Lookalive::singleton().emit_signal("file_reloaded", vslice![files::resource_path(file), *ok]);
        }
        EventKind::Error(problem) | EventKind::Warning(problem) => log::problem(problem),
        _ => {}
    }
}

/// The engine reports each choice, and the signals tell only of changes.
fn look(agent: ThingId, target: Option<ThingId>, why: Reason) {
    let Some(before) =
        things::with_character(agent, |character| Some(character.last_look.replace((target, why))))
    else {
        return;
    };
    if let Some(mut node) = things::node_of(agent).filter(|_| before != Some((target, why))) {
        node.emit_signal(
            "gaze_changed",
            vslice![target.and_then(things::node_of), StringName::from(why.name())],
        );
    }
    let is_new = before.is_none_or(|(earlier, _)| earlier != target);
    let Some((by, mut seen)) =
        things::node_of(agent).zip(target.filter(|_| is_new).and_then(things::node_of))
    else {
        return;
    };
    if things::with(|all| all.player()) == target {
        Lookalive::singleton().emit_signal("player_looked_at", vslice![by]);
    } else if seen.has_signal("looked_at") {
        seen.emit_signal("looked_at", vslice![by]);
    }
}
