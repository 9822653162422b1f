//! Hands events to the game, and sends the game's events to scripts.

use std::ffi::c_char;
use std::ptr::null;

use lookalive_engine::{Convention, Datum, Event, EventKind, TaskState};

use crate::enums::{LaEventKind, LaReason, LaStatus, LaTaskState};
use crate::gaze::reason_of;
use crate::handles::handle_of;
use crate::pointers::{output, size_field, sized_buffer, text};
use crate::stage::with_stage;
use crate::value::{Arena, LaValue, Reader};

/// Something that happened during play. `LaEventKind` says which fields are set. The others are zero or null.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct LaEvent {
    /// `sizeof(LaEvent)`.
    pub size: u32,
    /// What happened.
    pub kind: LaEventKind,
    /// The simulated seconds since the start of play.
    pub time: f64,
    /// The handle of the thing that acted, or 0.
    pub subject: u64,
    /// The handle of the thing that the event is about, or 0.
    pub object: u64,
    /// A task's id.
    pub task: u64,
    /// The reason for a look.
    pub why: LaReason,
    /// The state of a task, an action or a reload.
    pub state: LaTaskState,
    /// The name of a task, a key, a mood, an action, a cue or a file, or null.
    pub name: *const c_char,
    /// A text, or null.
    pub text: *const c_char,
    /// A value, or null.
    pub value: *const LaValue,
    /// The speed of a hit.
    pub speed: f32,
}

fn state_of(state: TaskState) -> LaTaskState {
    match state {
        TaskState::Started => LaTaskState::Started,
        TaskState::Succeeded => LaTaskState::Succeeded,
        TaskState::Failed => LaTaskState::Failed,
        TaskState::Cancelled => LaTaskState::Cancelled,
        _ => LaTaskState::Queued,
    }
}

fn to_game(event: Event, arena: &mut Arena, convention: &Convention) -> Option<LaEvent> {
    let of = |kind| LaEvent {
        size: size_field::<LaEvent>(),
        kind,
        time: event.time,
        subject: handle_of(event.subject),
        object: handle_of(event.object),
        task: 0,
        why: LaReason::Idle,
        state: LaTaskState::Queued,
        name: null(),
        text: null(),
        value: null(),
        speed: 0.0,
    };
    Some(match event.kind {
        EventKind::Look { why, cue, .. } => LaEvent {
            why: reason_of(why),
            name: arena.optional_text(cue.map(|cue| cue.name())),
            ..of(LaEventKind::Look)
        },
        EventKind::Task { id, task, state, reason, .. } => LaEvent {
            task: id,
            state: state_of(state),
            name: arena.text(&task),
            text: arena.optional_text(reason.as_deref()),
            ..of(LaEventKind::Task)
        },
        EventKind::Sense { key, value, .. } => LaEvent {
            name: arena.text(&key),
            value: arena.list(&[value], convention),
            ..of(LaEventKind::Sense)
        },
        EventKind::Mood { mood, .. } => {
            LaEvent { name: arena.optional_text(mood.as_deref()), ..of(LaEventKind::Mood) }
        }
        EventKind::Resolve { goals, .. } => {
            let blocked =
                goals.iter().filter_map(|goal| Some(format!("{}: {}", goal.name, goal.blocked_by.as_ref()?)));
            LaEvent { text: arena.text(&blocked.collect::<Vec<_>>().join("\n")), ..of(LaEventKind::Resolve) }
        }
        EventKind::Action { action, state, target, reason, .. } => LaEvent {
            state: state_of(state),
            name: arena.text(&action),
            text: arena.optional_text(reason.as_deref()),
            value: arena.list(&[target], convention),
            ..of(LaEventKind::Action)
        },
        EventKind::Hit { position, speed, .. } => LaEvent {
            value: arena.list(&[Datum::Vector(position)], convention),
            speed: speed / convention.metres_per_unit(),
            ..of(LaEventKind::Hit)
        },
        EventKind::Say { text, .. } => LaEvent { text: arena.text(&text), ..of(LaEventKind::Say) },
        EventKind::Print { text, .. } => LaEvent { text: arena.text(&text), ..of(LaEventKind::Print) },
        EventKind::Reload { file, ok, .. } => {
            let state = if ok { LaTaskState::Succeeded } else { LaTaskState::Failed };
            LaEvent { state, name: arena.text(&file), ..of(LaEventKind::Reload) }
        }
        EventKind::Error(problem) | EventKind::Warning(problem) => {
            let kind = if problem.is_warning() { LaEventKind::Warning } else { LaEventKind::Error };
            LaEvent { name: arena.text(problem.file()), text: arena.text(&problem.render()), ..of(kind) }
        }
        _ => return None,
    })
}

/// Takes up to `capacity` events, oldest first. If `count` equals `capacity`, call again for the rest. A game that takes the
/// events at least once in each simulated second misses none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn la_take_events(
    stage: u64,
    events: *mut LaEvent,
    capacity: usize,
    count: *mut usize,
) -> LaStatus {
    with_stage(stage, |stage, host| {
        let (slots, count) = (sized_buffer("events", events, capacity)?, output("count", count)?);
        if host.events.len() < capacity {
            host.events.extend(stage.simulation_mut().drain_events());
        }
        let arena = host.event_arena.cleared();
        let taken = std::iter::from_fn(|| host.events.pop_front())
            .filter_map(|it| to_game(it, arena, &host.convention));
        count.write(
            slots.iter_mut().zip(taken).map(|(slot, event)| slot.write(event)).fold(0, |count, _| count + 1),
        );
        Ok(())
    })
}

/// Gives the number of events that have been dropped so far because nobody took them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn la_get_dropped_events(stage: u64, count: *mut u64) -> LaStatus {
    with_stage(stage, |stage, _| {
        output("count", count).map(|out| _ = out.write(stage.simulation().dropped_events()))
    })
}

/// Sends an event to every script, as a script's `emit` does. `data` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn la_emit(stage: u64, name: *const c_char, data: *const LaValue) -> LaStatus {
    with_stage(stage, |stage, host| {
        let data = Reader::new(stage.simulation(), &host.convention).datum("data", data)?;
        stage.simulation_mut().emit(text("name", name)?, data);
        Ok(())
    })
}
