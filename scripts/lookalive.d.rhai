//! What Lookalive adds to Rhai, for editors. `lookalive definitions` prints this file afresh.

module static;

/// The agent whose script this is.
const me: thing;

/// [Walks](levels.md#walking) onto a point or a marker, and takes the marker's yaw if the marker has one. Stops 0.6 m from the outline of any other thing, and faces that thing.
fn walk_to(me: thing, place: ?) -> task;

/// Keeps behind someone until the task is cancelled. Several followers spread out.
fn follow(me: thing, who: ?, distance: ?) -> task;

/// Walks to a random point within the radius of the agent's `at`.
fn wander(me: thing, radius: ?) -> task;

/// Turns the body to face the place.
fn turn_to(me: thing, place: ?) -> task;

/// Turns an agent, a target or an obstacle. A positive angle turns to its left.
fn turn_by(me: thing, degrees: ?) -> task;

/// Does nothing for that time.
fn idle(me: thing, seconds: ?) -> task;

/// Plays `"wave"` (2 s, `right_arm`), `"nod"` or `"shake_head"` (1.2 s, `head`), `"look_around"` (4.5 s, `head`), or a clip of the agent's [character](characters.md#how-it-moves). Without a time, the clip plays once.
fn play(me: thing, clip: String) -> task;

/// Plays `"wave"` (2 s, `right_arm`), `"nod"` or `"shake_head"` (1.2 s, `head`), `"look_around"` (4.5 s, `head`), or a clip of the agent's [character](characters.md#how-it-moves). Without a time, the clip plays once.
fn play(me: thing, clip: String, seconds: ?) -> task;

/// Points at the place, after turning round if the place is behind.
fn point_at(me: thing, place: ?, seconds: ?) -> task;

/// Takes a target with `item: true` that is within 1.2 m. A held item is not lookable.
fn pick_up(me: thing, item: ?) -> task;

/// Puts a held item down in front of the agent.
fn drop(me: thing, item: ?) -> task;

/// Walks to the item and takes it.
fn fetch(me: thing, item: ?) -> task;

/// Fetches the item if need be, and puts it at a point, on a thing, or into an agent's hands.
fn deliver(me: thing, item: ?, place: ?) -> task;

/// Walks to a target with `seat: true` and sits down.
fn sit(me: thing, seat: ?) -> task;

/// Crouches until `stand` or `sit`. A crouched agent is a third lower, and walks at about half its speed.
fn crouch(me: thing) -> task;

/// Gets up from a seat or a crouch. A walk or a turn gets up from a seat by itself.
fn stand(me: thing) -> task;

/// Shows the text, and moves the mouth.
fn say(me: thing, text: ?, seconds: ?) -> task;

/// Switches automatic gaze on.
fn gaze_on(me: thing) -> task;

/// Switches automatic gaze off.
fn gaze_off(me: thing) -> task;

/// Switches automatic gaze on for that time. Gaze is off afterwards, even if it was on before or the task is cancelled.
fn gaze_for(me: thing, seconds: ?) -> task;

/// Looks at the place, whatever is in the way.
fn look_at(me: thing, place: ?, seconds: ?) -> task;

/// Looks at the place with the eyes. A glance starts at once over any other look, and then goes back to that look.
fn glance(me: thing, place: ?, seconds: ?) -> task;

/// Looks aside from whatever the agent was looking at, or else from its partner.
fn look_away(me: thing, seconds: ?) -> task;

/// Blinks once, which takes 0.3 s.
fn blink(me: thing) -> task;

/// Fades in one of the character's VRM expressions or morphs. The built-in character has `"happy"`, `"sad"`, `"angry"` and `"surprised"`.
fn express(me: thing, expression: String, seconds: ?) -> task;

/// Plays a [sequence](tasks.md#sequences) from configs/sequences/.
fn run_sequence(me: thing, sequence: String) -> task;

/// Moves a target or an obstacle in a straight line at that many metres a second.
fn move_to(thing: thing, place: ?, speed: ?) -> task;

/// Opens a [door](doors.md), as in `target("gate").open()`. Fails if the door is locked.
fn open(thing: thing) -> task;

/// Closes a door, once nobody is in the doorway.
fn close(thing: thing) -> task;

/// Adds to its interest in one target for a time.
fn attend(me: thing, target: ?, bonus: ?, seconds: ?) -> ();

/// Joins a conversation.
fn talk_with(me: thing, who: ?) -> ();

/// Leaves its conversation.
fn end_talk(me: thing) -> ();

/// The value of one of its keys, or `()`.
fn sense(me: thing, key: String) -> ?;

/// Whether it sees it now.
fn sees(me: thing, place: ?) -> bool;

/// How well it sees it now, from 0 to 1.
fn visibility(me: thing, place: ?) -> float;

/// The position at which it last saw it, or `()`.
fn last_seen(me: thing, target: ?) -> ?;

/// Cancels all its tasks.
fn cancel_tasks(me: thing) -> ();

/// Tells this agent's script, in the next tick.
fn send(me: thing, event: String) -> ();

/// Tells this agent's script, in the next tick.
fn send(me: thing, event: String, data: ?) -> ();

/// Throws a dynamic target.
fn launch(thing: thing, velocity: ?) -> ();

/// Puts it on an agent's joint, such as `"head"` or `"right_hand"`.
fn attach_to(thing: thing, who: ?, joint: ?) -> ();

/// Takes it out of the scene.
fn remove(thing: thing) -> ();

/// Runs tasks in turn, and stops at the first that fails.
fn bundle(tasks: ?) -> task;

/// It starts only when they have ended.
fn wait_for(task: task, tasks: ?) -> task;

/// It starts only when they have ended, and fails unless they succeeded.
fn needs(task: task, tasks: ?) -> task;

/// Moves it to another queue.
fn layer(task: task, layer: String) -> task;

/// In a queue, the higher goes first.
fn priority(task: task, number: ?) -> task;

/// It goes first, and the running task resumes after it.
fn interrupt(task: task) -> task;

/// It fails if it runs longer.
fn timeout(task: task, seconds: ?) -> task;

/// Metres a second for a walk, degrees for a turn, a multiple for a clip or a look.
fn speed(task: task, number: ?) -> task;

/// The share of a look that the head makes, from 0 to 1.
fn head(task: task, share: ?) -> task;

/// A walk ends that far from its goal.
fn within(task: task, metres: ?) -> task;

/// Calls it off.
fn cancel(task: task) -> ();

/// Pauses the script. Gives whether all the tasks succeeded.
fn wait(seconds_or_tasks: ?) -> bool;

/// The same as `wait`.
fn wait_for(seconds_or_tasks: ?) -> bool;

/// Pauses until that time in the scene. After a reload, a beat that is past is skipped.
fn at(seconds: ?) -> ();

/// Pauses until one has ended, and gives that one.
fn wait_any(tasks: ?) -> task;

/// Pauses until the closure gives `true`.
fn wait_until(test: FnPtr) -> bool;

/// Pauses until the closure gives `true`, or gives `false` when time is up.
fn wait_until(test: FnPtr, seconds: ?) -> bool;

/// Pauses until it comes, and gives its data.
fn wait_event(event: String) -> ?;

/// Pauses until it comes, or gives `()` when time is up.
fn wait_event(event: String, seconds: ?) -> ?;

/// Runs the closure as a second strand.
fn start(closure: FnPtr) -> strand;

/// Ends it, and cancels the tasks that it has queued.
fn cancel(strand: strand) -> ();

/// Starts a strand each time that the event comes.
fn on(event: String, handler: FnPtr) -> ();

/// Tells every script, in the next tick.
fn emit(event: String) -> ();

/// Tells every script, in the next tick.
fn emit(event: String, data: ?) -> ();

/// Keeps a value across reloads.
fn checkpoint(value: ?) -> ();

/// That value, or `()`.
fn last_checkpoint() -> ?;

/// The agent of this name.
fn agent(who: ?) -> thing;

/// The thing of this name.
fn target(target: ?) -> thing;

/// All agents, in the order of their names.
fn agents() -> Array;

/// The agents that have this tag.
fn agents(tag: String) -> Array;

/// All targets, in the order of their names.
fn targets() -> Array;

/// The targets that have this tag.
fn targets(tag: String) -> Array;

/// Adds a target, with the fields of a scene's entry.
fn add_target(fields: Map) -> thing;

/// Adds an agent, with the fields of a scene's entry.
fn add_agent(fields: Map) -> thing;

/// The same as `me.sense(key)`. Where there is no `me`, a global key.
fn sense(key: String) -> ?;

/// Makes a sound.
fn sound(place: ?, radius: ?, tag: String) -> ();

/// Simulated seconds.
fn time() -> float;

/// From 0 up to 1. It follows the seed.
fn random() -> float;

/// From `low` up to `high`. It follows the seed.
fn random(low: ?, high: ?) -> float;

/// Metres between them.
fn distance(place: ?, other_place: ?) -> float;

/// A point or a direction.
fn vec3(x: ?, y: ?, z: ?) -> vec3;

/// Its length.
fn length(vec3: vec3) -> float;

/// Fails the script if the condition is false.
fn assert(condition: bool) -> ();

/// Fails the script if the condition is false.
fn assert(condition: bool, text: ?) -> ();

/// Its name in the scene.
fn get name(thing: thing) -> String;

/// Whether it is still in the scene.
fn get exists(thing: thing) -> bool;

/// An agent's feet, or any other thing's centre.
fn get position(thing: thing) -> vec3;

/// An agent's feet, or any other thing's centre.
fn set position(thing: thing, value: vec3);

/// Degrees. 0 faces +Z and 90 faces +X.
fn get yaw(thing: thing) -> float;

/// Degrees. 0 faces +Z and 90 faces +X.
fn set yaw(thing: thing, value: float);

/// Degrees by which its front is raised.
fn get pitch(thing: thing) -> float;

/// Degrees by which its front is raised.
fn set pitch(thing: thing, value: float);

/// Degrees by which its left side is raised.
fn get roll(thing: thing) -> float;

/// Degrees by which its left side is raised.
fn set roll(thing: thing, value: float);

/// The thing that it rides on, or `()`.
fn get parent(thing: thing) -> ?;

/// The thing that it rides on, or `()`.
fn set parent(thing: thing, value: ?);

/// Whether a door is locked.
fn get locked(thing: thing) -> bool;

/// Whether a door is locked.
fn set locked(thing: thing, value: bool);

/// Whether a door is open at all.
fn get is_open(thing: thing) -> bool;

/// A zone's light, from 0 to 1.
fn get light(thing: thing) -> float;

/// A zone's light, from 0 to 1.
fn set light(thing: thing, value: float);

/// From 1 to 10.
fn get importance(thing: thing) -> float;

/// From 1 to 10.
fn set importance(thing: thing, value: float);

/// Whether agents notice it.
fn get lookable(thing: thing) -> bool;

/// Whether agents notice it.
fn set lookable(thing: thing, value: bool);

/// Its tags.
fn get tags(thing: thing) -> Array;

/// Its tags.
fn set tags(thing: thing, value: Array);

/// Values that outlive the script.
fn get data(thing: thing) -> Map;

/// Values that outlive the script.
fn set data(thing: thing, value: Map);

/// A file in configs/personalities/.
fn get personality(thing: thing) -> String;

/// A file in configs/personalities/.
fn set personality(thing: thing, value: String);

/// Whether automatic gaze is on.
fn get gaze_active(thing: thing) -> bool;

/// Whether automatic gaze is on.
fn set gaze_active(thing: thing, value: bool);

/// A place to look at until it is set to `()`.
fn get gaze_override(thing: thing) -> ?;

/// A place to look at until it is set to `()`.
fn set gaze_override(thing: thing, value: ?);

/// True during a `say`. Set it for speech that is no task.
fn get speaking(thing: thing) -> bool;

/// True during a `say`. Set it for speech that is no task.
fn set speaking(thing: thing, value: bool);

/// A name, or `()`.
fn get looking_at(thing: thing) -> ?;

/// The personality of its mood, or `()`.
fn get mood(thing: thing) -> ?;

/// The goal that it pursues, or `()`.
fn get goal(thing: thing) -> ?;

/// The action that it performs, or `()`.
fn get action(thing: thing) -> ?;

/// The others in its conversation.
fn get talking_with(thing: thing) -> Array;

/// Whether it sits.
fn get seated(thing: thing) -> bool;

/// Whether it crouches.
fn get crouched(thing: thing) -> bool;

/// The items that it carries.
fn get holding(thing: thing) -> Array;

/// `queued`, `started`, `succeeded`, `failed` or `cancelled`.
fn get state(task: task) -> String;

/// Whether it has ended.
fn get done(task: task) -> bool;

/// Why it failed or was cancelled, or `()`.
fn get reason(task: task) -> ?;

/// Whether it has ended or been cancelled.
fn get done(strand: strand) -> bool;

/// Metres.
fn get x(vec3: vec3) -> float;

/// Metres.
fn set x(vec3: vec3, value: float);

/// Metres up.
fn get y(vec3: vec3) -> float;

/// Metres up.
fn set y(vec3: vec3, value: float);

/// Metres.
fn get z(vec3: vec3) -> float;

/// Metres.
fn set z(vec3: vec3, value: float);
