//! The calls for an inspector or an editor. Each gives its result as a value, so that a new field breaks no game.

use std::ffi::c_char;

use lookalive_engine::{Control, Datum, Insight, PlanEntry, Visibility};

use crate::enums::LaStatus;
use crate::handles::{agent_of, thing_of};
use crate::pointers::{optional_text, sized_output, text};
use crate::stage::with_stage;
use crate::value::LaValue;

fn map<'a>(entries: impl IntoIterator<Item = (&'a str, Datum)>) -> Datum {
    Datum::Map(entries.into_iter().map(|(key, value)| (key.into(), value)).collect())
}

fn list<T>(items: impl IntoIterator<Item = T>, datum: impl Fn(T) -> Datum) -> Datum {
    Datum::List(items.into_iter().map(datum).collect())
}

fn words(text: &str) -> Datum {
    Datum::Text(text.into())
}

fn number(value: f32) -> Datum {
    Datum::Number(value.into())
}

fn optional<T>(value: Option<T>, datum: impl FnOnce(T) -> Datum) -> Datum {
    value.map_or(Datum::Nothing, datum)
}

/// Gives the current problems, as a list of maps with `file`, `line`, `column`, `message`, and `text`, which shows the line.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn la_get_problems(stage: u64, problems: *mut LaValue) -> LaStatus {
    with_stage(stage, |stage, host| {
        let all = list(stage.problems(), |problem| {
            map([
                ("file", words(problem.file())),
                ("line", Datum::Integer(problem.line() as i64)),
                ("column", Datum::Integer(problem.column() as i64)),
                ("message", words(&problem.message())),
                ("text", words(&problem.render())),
            ])
        });
        host.give(sized_output("problems", problems)?, &all)
    })
}

fn insight_of(insight: Insight) -> Datum {
    let candidates = list(insight.decision.iter().flat_map(|decision| &decision.candidates), |candidate| {
        let terms = map(candidate.terms().map(|(term, interest)| (term, number(interest))));
        map([("name", words(&candidate.name)), ("interest", number(candidate.interest)), ("terms", terms)])
    });
    let tasks = list(&insight.tasks, |task| {
        let waits_for = list(&task.waits_for, |other| words(other));
        let id = Datum::Integer(task.id as i64);
        map([
            ("id", id),
            ("call", words(&task.call)),
            ("state", words(task.state.name())),
            ("waits_for", waits_for),
        ])
    });
    let scripts = list(&insight.strands, |strand| {
        let line = optional(strand.line.as_ref(), |line| Datum::Integer(line.0 as i64));
        map([("file", words(&strand.file)), ("line", line), ("status", words(&strand.status))])
    });
    let keys =
        map(insight.keys.iter().map(|key| (key.name.as_str(), optional(key.reading.clone(), |it| it.0))));
    let entry = |entry: &PlanEntry| {
        let conditions = map(entry
            .conditions
            .iter()
            .map(|(text, is_met)| (text.as_str(), optional(*is_met, Datum::Flag))));
        map([
            ("name", words(&entry.name)),
            ("is_current", Datum::Flag(entry.is_current)),
            ("conditions", conditions),
        ])
    };
    let (goals, actions) = (list(&insight.goals, entry), list(&insight.actions, entry));
    map([
        ("candidates", candidates),
        ("tasks", tasks),
        ("scripts", scripts),
        ("keys", keys),
        ("goals", goals),
        ("actions", actions),
    ])
}

/// Gives an agent's inner state as a map, and changes nothing. The map has:
///
/// - `candidates`, of the latest choice, each with `name`, `interest` and `terms`, if the option `explain` is set;
/// - `tasks`, each with `id`, `call`, `state` and `waits_for`;
/// - `scripts`, each with `file`, `line` and `status`;
/// - `keys`, a map of their values;
/// - `goals` and `actions`, each with `name`, `is_current` and `conditions`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn la_inspect(stage: u64, agent: u64, insight: *mut LaValue) -> LaStatus {
    with_stage(stage, |stage, host| {
        host.give(
            sized_output("insight", insight)?,
            &insight_of(stage.inspect(agent_of(stage.simulation(), agent)?)?),
        )
    })
}

/// Gives whether an agent could pick a target now, as a text: `visible`, or else `not_lookable`, `on_other_layer`,
/// `too_dark`, `outside_box`, `crowded_out`, `hidden`, `aside`, `out_of_reach` or `disliked`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn la_appraise(stage: u64, agent: u64, target: u64, verdict: *mut LaValue) -> LaStatus {
    with_stage(stage, |stage, host| {
        let (simulation, verdict) = (stage.simulation(), sized_output("verdict", verdict)?);
        let name = match simulation.appraise(agent_of(simulation, agent)?, thing_of(target)?)?.visibility {
            Visibility::Visible => "visible",
            Visibility::NotLookable => "not_lookable",
            Visibility::OnOtherLayer => "on_other_layer",
            Visibility::TooDark => "too_dark",
            Visibility::OutsideBox => "outside_box",
            Visibility::CrowdedOut => "crowded_out",
            Visibility::Aside => "aside",
            Visibility::OutOfReach => "out_of_reach",
            Visibility::Disliked => "disliked",
            _ => "hidden",
        };
        host.give(verdict, &words(name))
    })
}

/// Gives a personality's fields, as a list of maps with `field`, `help`, `value` and `default`. The last two are RON. A field
/// that is a number has a `range` too, which is a list of the lowest and the highest value.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn la_get_settings(
    stage: u64,
    personality: *const c_char,
    settings: *mut LaValue,
) -> LaStatus {
    with_stage(stage, |stage, host| {
        let all = list(stage.settings(text("personality", personality)?)?, |row| {
            let range = if let Control::Number(min, max) = row.control {
                list([min, max], number)
            } else {
                Datum::Nothing
            };
            let texts = [
                ("field", &row.field),
                ("help", &row.help),
                ("value", &row.value),
                ("default", &row.default),
            ];
            map(texts.map(|(key, text)| (key, words(text))).into_iter().chain([("range", range)]))
        });
        host.give(sized_output("settings", settings)?, &all)
    })
}

/// Tries a value, written as RON, in one field of a personality, such as `head.speed`. A null `value` restores the file's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn la_tune(
    stage: u64,
    personality: *const c_char,
    field: *const c_char,
    value: *const c_char,
) -> LaStatus {
    with_stage(stage, |stage, _| {
        Ok(stage.tune(
            text("personality", personality)?,
            text("field", field)?,
            optional_text("value", value)?,
        )?)
    })
}

/// Writes a personality's tuned values into its file, and keeps the file's comments and layout.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn la_save_tuning(stage: u64, personality: *const c_char) -> LaStatus {
    with_stage(stage, |stage, _| Ok(stage.save_tuning(text("personality", personality)?).map(drop)?))
}
