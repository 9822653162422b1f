// Plays the thief, and asserts each thing that the guard should do. So `lookalive run stealth
// --seconds 60` is a test of his sensors and his plan.

// Waits while the thief keeps still. If you move him, the raid is yours.
fn await_that(text, seconds, holds) {
    let you = agent("you");
    let spot = you.position;
    let came_true = wait_until(|| holds.call() || distance(you, spot) > 0.5, seconds);
    assert(you.data.caught == (), "the thief gets away");
    if distance(you, spot) > 0.5 {
        exit();
    }
    assert(came_true, text);
    print(text);
}

let guard = agent("guard");
let you = agent("you");
let bottle = target("bottle");

await_that("The guard patrols.", 5, || guard.action == "patrol" && guard.position.x > 2);
assert(guard.mood == (), "he is calm at first");

wait([bottle.move_to([0.5, 3.5, 1], 9), bottle.move_to([4, 0.15, -1], 9)]);
sound(bottle, 15, "crash");
await_that("He hears the bottle, and turns nervous.", 0.1, || guard.mood == "nervous");
await_that("He investigates.", 10, || guard.action == "investigate" && distance(guard, bottle) < 1.5);

assert(distance(guard, you) < 10, "the thief is in range");
assert(guard.last_seen(you) == (), "he sees nobody through the wall");

let step_out = you.walk_to([1.5, 0, 3]).speed(1.4);
wait_until(|| step_out.done || guard.action == "challenge");
step_out.cancel();
await_that("He spots the thief in the open.", 15, || guard.action == "challenge");
assert(wait_until(|| guard.sees(you), 0.5), "he keeps in sight whom he challenges");

wait(you.walk_to("hideout").speed(4.5));
let lost_at = guard.last_seen(you);
assert(!guard.sees(you) && distance(lost_at, you) > 3, "he does not know where the thief has gone");
await_that("He searches where he last saw him.", 10, || guard.action == "search" && distance(guard, lost_at) < 0.7);

await_that("He returns to his patrol.", 25, || guard.action == "patrol" && guard.mood == () && guard.position.z < -4);
print("Your turn: reach the chest unseen.");
