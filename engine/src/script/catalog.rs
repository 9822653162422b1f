//! Describes each of the engine's script functions and properties, for messages, checks and editors.

use std::sync::LazyLock;

use crate::config::{closest, did_you_mean};
use crate::tasks::{PerformerKind, TASKS};

/// Describes one overload of one of the engine's script functions.
#[derive(Clone, Copy)]
pub(crate) struct FunctionInfo {
    /// The call as a script writes it, as in `me.sees(place)`. The name of each parameter says what it takes.
    call: &'static str,
    pub(crate) return_type: &'static str,
    pub(crate) help: &'static str,
}

const fn function(call: &'static str, return_type: &'static str, help: &'static str) -> FunctionInfo {
    FunctionInfo { call, return_type, help }
}

/// The functions that queue tasks, followed by all the other functions.
pub(crate) static FUNCTIONS: LazyLock<Vec<FunctionInfo>> = LazyLock::new(|| {
    let tasks = TASKS.iter().flat_map(|def| {
        let receiver = if matches!(def.performer, PerformerKind::Agent | PerformerKind::AgentOrProp) {
            "me"
        } else {
            "thing"
        };
        def.overloads()
            .map(move |it| function(format!("{receiver}.{}", def.call(it)).leak(), "task", def.help))
    });
    tasks.chain(OTHER_FUNCTIONS.iter().copied()).collect()
});

#[rustfmt::skip]
const OTHER_FUNCTIONS: &[FunctionInfo] = &[
    function("me.attend(target, bonus, seconds)", "()", "Adds to its interest in one target for a time."),
    function("me.talk_with(who)", "()", "Joins a conversation."),
    function("me.end_talk()", "()", "Leaves its conversation."),
    function("me.sense(key)", "?", "The value of one of its keys, or `()`."),
    function("me.sees(place)", "bool", "Whether it sees it now."),
    function("me.visibility(place)", "float", "How well it sees it now, from 0 to 1."),
    function("me.last_seen(target)", "?", "The position at which it last saw it, or `()`."),
    function("me.cancel_tasks()", "()", "Cancels all its tasks."),
    function("me.send(event)", "()", "Tells this agent's script, in the next tick."),
    function("me.send(event, data)", "()", "Tells this agent's script, in the next tick."),
    function("thing.launch(velocity)", "()", "Throws a dynamic target."),
        function("thing.attach_to(who, joint)", "()", "Puts it on an agent's joint, such as `\"head\"` or `\"right_hand\"`."),
    function("thing.remove()", "()", "Takes it out of the scene."),
    function("bundle(tasks)", "task", "Runs tasks in turn, and stops at the first that fails."),
    function("task.wait_for(tasks)", "task", "It starts only when they have ended."),
    function("task.needs(tasks)", "task", "It starts only when they have ended, and fails unless they succeeded."),
    function("task.layer(layer)", "task", "Moves it to another queue."),
    function("task.priority(number)", "task", "In a queue, the higher goes first."),
    function("task.interrupt()", "task", "It goes first, and the running task resumes after it."),
    function("task.timeout(seconds)", "task", "It fails if it runs longer."),
    function("task.speed(number)", "task", "Metres a second for a walk, degrees for a turn, a multiple for a clip or a look."),
    function("task.head(share)", "task", "The share of a look that the head makes, from 0 to 1."),
    function("task.within(metres)", "task", "A walk ends that far from its goal."),
    function("task.cancel()", "()", "Calls it off."),
    function("wait(seconds_or_tasks)", "bool", "Pauses the script. Gives whether all the tasks succeeded."),
    function("wait_for(seconds_or_tasks)", "bool", "The same as `wait`."),
    function("at(seconds)", "()", "Pauses until that time in the scene. After a reload, a beat that is past is skipped."),
    function("wait_any(tasks)", "task", "Pauses until one has ended, and gives that one."),
    function("wait_until(test)", "bool", "Pauses until the closure gives `true`."),
    function("wait_until(test, seconds)", "bool", "Pauses until the closure gives `true`, or gives `false` when time is up."),
    function("wait_event(event)", "?", "Pauses until it comes, and gives its data."),
    function("wait_event(event, seconds)", "?", "Pauses until it comes, or gives `()` when time is up."),
    function("start(closure)", "strand", "Runs the closure as a second strand."),
    function("strand.cancel()", "()", "Ends it, and cancels the tasks that it has queued."),
    function("on(event, handler)", "()", "Starts a strand each time that the event comes."),
    function("emit(event)", "()", "Tells every script, in the next tick."),
    function("emit(event, data)", "()", "Tells every script, in the next tick."),
    function("checkpoint(value)", "()", "Keeps a value across reloads."),
    function("last_checkpoint()", "?", "That value, or `()`."),
    function("agent(who)", "thing", "The agent of this name."),
    function("target(target)", "thing", "The thing of this name."),
    function("agents()", "Array", "All agents, in the order of their names."),
    function("agents(tag)", "Array", "The agents that have this tag."),
    function("targets()", "Array", "All targets, in the order of their names."),
    function("targets(tag)", "Array", "The targets that have this tag."),
    function("add_target(fields)", "thing", "Adds a target, with the fields of a scene's entry."),
    function("add_agent(fields)", "thing", "Adds an agent, with the fields of a scene's entry."),
    function("sense(key)", "?", "The same as `me.sense(key)`. Where there is no `me`, a global key."),
    function("sound(place, radius, tag)", "()", "Makes a sound."),
    function("time()", "float", "Simulated seconds."),
    function("random()", "float", "From 0 up to 1. It follows the seed."),
    function("random(low, high)", "float", "From `low` up to `high`. It follows the seed."),
    function("distance(place, other_place)", "float", "Metres between them."),
    function("vec3(x, y, z)", "vec3", "A point or a direction."),
    function("vec3.length()", "float", "Its length."),
    function("assert(condition)", "()", "Fails the script if the condition is false."),
    function("assert(condition, text)", "()", "Fails the script if the condition is false."),
];

pub(crate) struct PropertyInfo {
    pub(crate) owner: &'static str,
    pub(crate) name: &'static str,
    pub(crate) type_name: &'static str,
    pub(crate) can_be_set: bool,
    pub(crate) help: &'static str,
}

const fn read_only(
    owner: &'static str,
    name: &'static str,
    type_name: &'static str,
    help: &'static str,
) -> PropertyInfo {
    PropertyInfo { owner, name, type_name, can_be_set: false, help }
}

const fn read_write(
    owner: &'static str,
    name: &'static str,
    type_name: &'static str,
    help: &'static str,
) -> PropertyInfo {
    PropertyInfo { can_be_set: true, ..read_only(owner, name, type_name, help) }
}

pub(crate) const PROPERTIES: &[PropertyInfo] = &[
    read_only("thing", "name", "String", "Its name in the scene."),
    read_only("thing", "exists", "bool", "Whether it is still in the scene."),
    read_write("thing", "position", "vec3", "An agent's feet, or any other thing's centre."),
    read_write("thing", "yaw", "float", "Degrees. 0 faces +Z and 90 faces +X."),
    read_write("thing", "pitch", "float", "Degrees by which its front is raised."),
    read_write("thing", "roll", "float", "Degrees by which its left side is raised."),
    read_write("thing", "parent", "?", "The thing that it rides on, or `()`."),
    read_write("thing", "locked", "bool", "Whether a door is locked."),
    read_only("thing", "is_open", "bool", "Whether a door is open at all."),
    read_write("thing", "light", "float", "A zone's light, from 0 to 1."),
    read_write("thing", "importance", "float", "From 1 to 10."),
    read_write("thing", "lookable", "bool", "Whether agents notice it."),
    read_write("thing", "tags", "Array", "Its tags."),
    read_write("thing", "data", "Map", "Values that outlive the script."),
    read_write("thing", "personality", "String", "A file in configs/personalities/."),
    read_write("thing", "gaze_active", "bool", "Whether automatic gaze is on."),
    read_write("thing", "gaze_override", "?", "A place to look at until it is set to `()`."),
    read_write("thing", "speaking", "bool", "True during a `say`. Set it for speech that is no task."),
    read_only("thing", "looking_at", "?", "A name, or `()`."),
    read_only("thing", "mood", "?", "The personality of its mood, or `()`."),
    read_only("thing", "goal", "?", "The goal that it pursues, or `()`."),
    read_only("thing", "action", "?", "The action that it performs, or `()`."),
    read_only("thing", "talking_with", "Array", "The others in its conversation."),
    read_only("thing", "seated", "bool", "Whether it sits."),
    read_only("thing", "crouched", "bool", "Whether it crouches."),
    read_only("thing", "holding", "Array", "The items that it carries."),
    read_only("task", "state", "String", "`queued`, `started`, `succeeded`, `failed` or `cancelled`."),
    read_only("task", "done", "bool", "Whether it has ended."),
    read_only("task", "reason", "?", "Why it failed or was cancelled, or `()`."),
    read_only("strand", "done", "bool", "Whether it has ended or been cancelled."),
    read_write("vec3", "x", "float", "Metres."),
    read_write("vec3", "y", "float", "Metres up."),
    read_write("vec3", "z", "float", "Metres."),
];

/// The fields that only a scene file can set.
const IN_THE_SCENE: [&str; 19] = [
    "muffle",
    "impact_sound",
    "sitting_on",
    "size",
    "radius",
    "walkable",
    "door",
    "character",
    "model",
    "walk_speed",
    "eye_height",
    "shape",
    "layer",
    "color",
    "route",
    "item",
    "seat",
    "solid",
    "dynamic",
];

impl FunctionInfo {
    /// Returns the receiver before the dot, if there is one, and the function's name.
    pub(crate) fn title(&self) -> (Option<&'static str>, &'static str) {
        let call = self.call.split('(').next().unwrap_or_default();
        call.split_once('.').map_or((None, call), |(receiver, name)| (Some(receiver), name))
    }

    /// Returns the names of the parameters in the brackets.
    pub(crate) fn parameters(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.call.split(['(', ')']).nth(1).unwrap_or_default().split(", ").filter(|name| !name.is_empty())
    }

    /// Returns the names of the parameters, starting with the receiver before the dot.
    pub(crate) fn all_parameters(&self) -> Vec<&'static str> {
        self.title().0.into_iter().chain(self.parameters()).collect()
    }

    fn usage(&self) -> String {
        let shown = self.parameters().map(|name| match name {
            "tasks" => "[task, task]",
            "velocity" => "[x, y, z]",
            "test" => "|| condition",
            "closure" => "|| { .. }",
            "handler" => "|data| { .. }",
            "fields" => "#{name: \"..\"}",
            name => name,
        });
        format!(
            "{}({})",
            self.call.split('(').next().unwrap_or_default(),
            shown.collect::<Vec<_>>().join(", ")
        )
    }
}

pub(crate) fn overloads_of(function: &str) -> impl Iterator<Item = &'static FunctionInfo> {
    FUNCTIONS.iter().filter(move |form| form.title().1 == function)
}

/// Returns help for a call that matches no overload. Returns `None` for a function that is not the engine's.
pub(crate) fn usage_of(function: &str) -> Option<String> {
    let forms: Vec<String> = overloads_of(function).map(FunctionInfo::usage).collect();
    let places =
        if forms.first()?.contains("place") { ", where a place is a name or `[x, y, z]`" } else { "" };
    Some(format!("write `{}`{places}", forms.join("` or `")))
}

/// Returns whether a script's function of this name would be called in place of one of the engine's functions.
pub(crate) fn is_shadowed_by(function: &str, parameters: usize) -> bool {
    overloads_of(function)
        .any(|form| form.title().0 != Some("vec3") && form.parameters().count() == parameters)
}

/// Returns whether a game's or a script's own function of this name is used in place of the engine's.
pub(crate) fn yields_name(function: &str) -> bool {
    ["at", "head", "visibility"].contains(&function)
        || TASKS.iter().any(|def| def.name == function && def.yields_name)
}

/// Returns an error message if things have no such property.
pub(crate) fn lacks_property(name: &str) -> Option<String> {
    let known = PROPERTIES.iter().filter(|property| property.owner == "thing").map(|property| property.name);
    let help = match name {
        _ if known.clone().any(|known| known == name) => return None,
        "at" => "write `position`".to_owned(),
        _ if IN_THE_SCENE.contains(&name) => "set it in the scene".to_owned(),
        _ => (usage_of(name).or_else(|| closest(name, known).map(did_you_mean)))
            .unwrap_or_else(|| format!("keep values of your own in `.data.{name}`")),
    };
    Some(format!("things have no property `{name}`; {help}"))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn it_lists_exactly_what_the_bindings_register() {
        let registered = |engine: rhai::Engine| -> BTreeSet<(String, usize)> {
            let signature =
                |it: rhai::FuncInfo<'_>| Some((it.metadata.name.to_string(), it.metadata.num_params));
            engine.collect_fn_metadata(None, signature, true).into_iter().collect()
        };
        let mut engine = rhai::Engine::new_raw();
        crate::script::api::register(&mut engine);
        let mut bound = registered(engine);
        bound.retain(|(name, _)| {
            name.starts_with(char::is_alphabetic) && !name.starts_with("index$") && !name.starts_with("to_")
        });

        let functions = FUNCTIONS.iter().map(|it| (it.title().1.to_owned(), it.all_parameters().len()));
        let getters = PROPERTIES.iter().map(|it| (format!("get${}", it.name), 1));
        let setters = PROPERTIES.iter().filter(|it| it.can_be_set).map(|it| (format!("set${}", it.name), 2));
        let listed: BTreeSet<_> = functions.chain(getters).chain(setters).collect();
        let odd: Vec<_> = bound.symmetric_difference(&listed).collect();
        assert!(odd.is_empty(), "{odd:?}");
    }

    #[test]
    fn the_manual_names_all_of_it() {
        let manual =
            [include_str!("../../../docs/scripts.md"), include_str!("../../../docs/tasks.md")].concat();
        let code: Vec<&str> = manual.split('`').skip(1).step_by(2).collect();
        for name in FUNCTIONS.iter().map(|it| it.title().1).chain(PROPERTIES.iter().map(|it| it.name)) {
            let is_it =
                |code: &&str| code.split('(').next().and_then(|call| call.rsplit('.').next()) == Some(name);
            assert!(code.iter().any(is_it), "{name}");
        }
    }
}
