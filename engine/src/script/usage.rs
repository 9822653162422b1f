//! How each of the engine's functions is written, for messages about calls that do not fit.

const USAGES: [&str; 56] = [
    "me.walk_to(place)",
    "me.follow(who, distance)",
    "me.wander(radius)",
    "me.turn_to(place)",
    "me.turn_by(degrees)",
    "me.idle(seconds)",
    "me.play(clip)",
    "me.play(clip, seconds)",
    "me.point_at(place, seconds)",
    "me.pick_up(item)",
    "me.drop(item)",
    "me.fetch(item)",
    "me.deliver(item, place)",
    "me.sit(seat)",
    "me.stand()",
    "me.say(text, seconds)",
    "me.gaze_on()",
    "me.gaze_off()",
    "me.gaze_for(seconds)",
    "me.look_at(place, seconds)",
    "me.run_sequence(name)",
    "me.attend(target, bonus, seconds)",
    "me.talk_with(who)",
    "me.end_talk()",
    "me.sense(key)",
    "me.sees(place)",
    "me.last_seen(target)",
    "sound(place, radius, tag)",
    "me.cancel_tasks()",
    "me.send(event, data)",
    "thing.move_to(place, speed)",
    "thing.launch([x, y, z])",
    "bundle([task, task])",
    "task.needs(task)",
    "task.layer(name)",
    "task.priority(number)",
    "task.interrupt()",
    "task.timeout(seconds)",
    "task.speed(number)",
    "task.within(metres)",
    "task.cancel()",
    "wait(seconds)",
    "wait([task, task])",
    "wait_any([task, task])",
    "wait_until(|| condition)",
    "wait_event(name)",
    "start(|| { .. })",
    "on(event, |data| { .. })",
    "emit(event, data)",
    "checkpoint(name)",
    "agent(name)",
    "target(name)",
    "random(low, high)",
    "distance(place, place)",
    "vec3(x, y, z)",
    "assert(condition, text)",
];

/// `None` for a function that is not the engine's.
pub(super) fn of(function: &str) -> Option<String> {
    let is_its =
        |usage: &&str| usage.split('(').next().and_then(|call| call.rsplit('.').next()) == Some(function);
    let forms: Vec<&str> = USAGES.into_iter().filter(is_its).collect();
    let places =
        if forms.first()?.contains("place") { ", where a place is a name or `[x, y, z]`" } else { "" };
    Some(format!("write `{}`{places}", forms.join("` or `")))
}

/// Whether a script's function of this name would be called in place of one of the engine's.
pub(super) fn is_shadowed_by(function: &str, parameters: usize) -> bool {
    let mut forms = USAGES.into_iter().filter_map(|usage| usage.split_once('('));
    forms.any(|(call, arguments)| {
        let count = if arguments == ")" {
            0
        } else if arguments.starts_with('[') {
            1
        } else {
            arguments.split(',').count()
        };
        call.rsplit('.').next() == Some(function) && count == parameters
    })
}
