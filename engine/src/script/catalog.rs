//! How each of the engine's functions and properties is written: for messages, checks and editors.

use std::sync::LazyLock;

use crate::config::{closest, did_you_mean};
use crate::tasks::{PerformerKind, TASKS};

/// Its call, the type that it gives, and what it does. The names of parameters say what they take.
#[derive(Clone, Copy)]
pub(crate) struct Function(&'static str, pub(crate) &'static str, pub(crate) &'static str);

/// The functions that queue tasks, and then all others.
pub(crate) static FUNCTIONS: LazyLock<Vec<Function>> = LazyLock::new(|| {
    let tasks = TASKS.iter().flat_map(|def| {
        let receiver = if def.performer == PerformerKind::Agent { "me" } else { "thing" };
        def.overloads()
            .map(move |it| Function(format!("{receiver}.{}", def.call(it)).leak(), "task", def.help))
    });
    tasks.chain(OTHER_FUNCTIONS.iter().copied()).collect()
});

#[rustfmt::skip]
const OTHER_FUNCTIONS: &[Function] = &[
    Function("me.attend(target, bonus, seconds)", "()", "Adds to its interest in one target for a time."),
    Function("me.talk_with(who)", "()", "Joins a conversation."),
    Function("me.end_talk()", "()", "Leaves its conversation."),
    Function("me.sense(key)", "?", "The value of one of its keys, or `()`."),
    Function("me.sees(place)", "bool", "Whether it sees it now."),
    Function("me.last_seen(target)", "?", "The position at which it last saw it, or `()`."),
    Function("me.cancel_tasks()", "()", "Cancels all its tasks."),
    Function("me.send(event)", "()", "Tells this agent's script, in the next tick."),
    Function("me.send(event, data)", "()", "Tells this agent's script, in the next tick."),
    Function("thing.launch(velocity)", "()", "Throws a dynamic target."),
    Function("thing.remove()", "()", "Takes it out of the scene."),
    Function("bundle(tasks)", "task", "Runs tasks in turn, and stops at the first that fails."),
    Function("task.wait_for(tasks)", "task", "It starts only when they have ended."),
    Function("task.needs(tasks)", "task", "It starts only when they have ended, and fails unless they succeeded."),
    Function("task.layer(layer)", "task", "Moves it to another queue."),
    Function("task.priority(number)", "task", "In a queue, the higher goes first."),
    Function("task.interrupt()", "task", "It goes first, and the running task resumes after it."),
    Function("task.timeout(seconds)", "task", "It fails if it runs longer."),
    Function("task.speed(number)", "task", "Metres a second for a walk, degrees for a turn, a multiple for a clip."),
    Function("task.within(metres)", "task", "A walk ends that far from its goal."),
    Function("task.cancel()", "()", "Calls it off."),
    Function("wait(seconds_or_tasks)", "bool", "Pauses the script. Gives whether all the tasks succeeded."),
    Function("wait_for(seconds_or_tasks)", "bool", "The same as `wait`."),
    Function("wait_any(tasks)", "task", "Pauses until one has ended, and gives that one."),
    Function("wait_until(test)", "bool", "Pauses until the closure gives `true`."),
    Function("wait_until(test, seconds)", "bool", "Pauses until the closure gives `true`, or gives `false` when time is up."),
    Function("wait_event(event)", "?", "Pauses until it comes, and gives its data."),
    Function("wait_event(event, seconds)", "?", "Pauses until it comes, or gives `()` when time is up."),
    Function("start(closure)", "()", "Runs the closure as a second strand."),
    Function("on(event, handler)", "()", "Starts a strand each time that the event comes."),
    Function("emit(event)", "()", "Tells every script, in the next tick."),
    Function("emit(event, data)", "()", "Tells every script, in the next tick."),
    Function("checkpoint(value)", "()", "Keeps a value across reloads."),
    Function("last_checkpoint()", "?", "That value, or `()`."),
    Function("agent(who)", "thing", "The agent of this name."),
    Function("target(target)", "thing", "The thing of this name."),
    Function("agents()", "Array", "All agents, in the order of their names."),
    Function("agents(tag)", "Array", "The agents that have this tag."),
    Function("targets()", "Array", "All targets, in the order of their names."),
    Function("targets(tag)", "Array", "The targets that have this tag."),
    Function("add_target(fields)", "thing", "Adds a target, with the fields of a scene's entry."),
    Function("add_agent(fields)", "thing", "Adds an agent, with the fields of a scene's entry."),
    Function("sense(key)", "?", "The same as `me.sense(key)`. Where there is no `me`, a global key."),
    Function("sound(place, radius, tag)", "()", "Makes a sound."),
    Function("time()", "float", "Simulated seconds."),
    Function("random()", "float", "From 0 up to 1. It follows the seed."),
    Function("random(low, high)", "float", "From `low` up to `high`. It follows the seed."),
    Function("distance(place, other_place)", "float", "Metres between them."),
    Function("vec3(x, y, z)", "vec3", "A point or a direction."),
    Function("vec3.length()", "float", "Its length."),
    Function("assert(condition)", "()", "Fails the script if the condition is false."),
    Function("assert(condition, text)", "()", "Fails the script if the condition is false."),
];

pub(crate) struct Property {
    pub(crate) owner: &'static str,
    pub(crate) name: &'static str,
    pub(crate) type_name: &'static str,
    pub(crate) can_be_set: bool,
    pub(crate) help: &'static str,
}

const fn reading(
    owner: &'static str,
    name: &'static str,
    type_name: &'static str,
    help: &'static str,
) -> Property {
    Property { owner, name, type_name, can_be_set: false, help }
}

const fn setting(
    owner: &'static str,
    name: &'static str,
    type_name: &'static str,
    help: &'static str,
) -> Property {
    Property { can_be_set: true, ..reading(owner, name, type_name, help) }
}

pub(crate) const PROPERTIES: &[Property] = &[
    reading("thing", "name", "String", "Its name in the scene."),
    reading("thing", "exists", "bool", "Whether it is still in the scene."),
    setting("thing", "position", "vec3", "An agent's feet, or any other thing's centre."),
    setting("thing", "yaw", "float", "Degrees. 0 faces +Z and 90 faces +X."),
    setting("thing", "importance", "float", "From 1 to 10."),
    setting("thing", "lookable", "bool", "Whether agents notice it."),
    setting("thing", "tags", "Array", "Its tags."),
    setting("thing", "data", "Map", "Values that outlive the script."),
    setting("thing", "personality", "String", "A file in configs/personalities/."),
    setting("thing", "gaze_active", "bool", "Whether automatic gaze is on."),
    setting("thing", "gaze_override", "?", "A place to look at until it is set to `()`."),
    setting("thing", "speaking", "bool", "True during a `say`. Set it for speech that is no task."),
    reading("thing", "looking_at", "?", "A name, or `()`."),
    reading("thing", "mood", "?", "The personality of its mood, or `()`."),
    reading("thing", "goal", "?", "The goal that it pursues, or `()`."),
    reading("thing", "action", "?", "The action that it performs, or `()`."),
    reading("thing", "talking_with", "Array", "The others in its conversation."),
    reading("thing", "seated", "bool", "Whether it sits."),
    reading("thing", "holding", "Array", "The items that it carries."),
    reading("task", "state", "String", "`queued`, `started`, `succeeded`, `failed` or `cancelled`."),
    reading("task", "done", "bool", "Whether it has ended."),
    reading("task", "reason", "?", "Why it failed or was cancelled, or `()`."),
    setting("vec3", "x", "float", "Metres."),
    setting("vec3", "y", "float", "Metres up."),
    setting("vec3", "z", "float", "Metres."),
];

/// What only a scene file can set.
const IN_THE_SCENE: [&str; 12] = [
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

impl Function {
    /// What stands before the dot, and its name.
    pub(crate) fn title(&self) -> (Option<&'static str>, &'static str) {
        let call = self.0.split('(').next().unwrap_or_default();
        call.split_once('.').map_or((None, call), |(receiver, name)| (Some(receiver), name))
    }

    /// Those in the brackets.
    pub(crate) fn parameters(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.0.split(['(', ')']).nth(1).unwrap_or_default().split(", ").filter(|name| !name.is_empty())
    }

    /// With what stands before the dot.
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
        format!("{}({})", self.0.split('(').next().unwrap_or_default(), shown.collect::<Vec<_>>().join(", "))
    }
}

pub(crate) fn forms_of(function: &str) -> impl Iterator<Item = &'static Function> {
    FUNCTIONS.iter().filter(move |form| form.title().1 == function)
}

/// Help on a call that does not fit. `None` for a function that is not the engine's.
pub(crate) fn usage_of(function: &str) -> Option<String> {
    let forms: Vec<String> = forms_of(function).map(Function::usage).collect();
    let places =
        if forms.first()?.contains("place") { ", where a place is a name or `[x, y, z]`" } else { "" };
    Some(format!("write `{}`{places}", forms.join("` or `")))
}

/// Whether a script's function of this name would be called in place of one of the engine's.
pub(crate) fn is_shadowed_by(function: &str, parameters: usize) -> bool {
    forms_of(function).any(|form| form.title().0 != Some("vec3") && form.parameters().count() == parameters)
}

/// The message, if things have no such property.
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
