// Functions for other scripts: `import "walks" as walks;`, then `walks::along([..])`.
// Saving this file restarts every script that imports it.

// Queues a walk to each place in turn, and returns the tasks.
fn along(places) {
    let walks = [];
    for place in places {
        walks.push(me.walk_to(place));
    }
    walks
}
