// The functions of configs/sensors/guard.ron, then the actions of configs/plans/guard.ron.

const POSTS = ["east", "west"];

// He has seen someone at a place that he has not yet searched.
fn has_trail(agent) {
    let place = agent.sense("last_seen");
    place != () && place != agent.data.searched
}

fn next_post(agent) {
    global::POSTS[(agent.data.posts ?? 0) % global::POSTS.len()]
}

fn patrol() {
    wait(me.idle(2));
    me.data.posts = (me.data.posts ?? 0) + 1;
}

fn look_round() {
    wait([me.idle(0.7), me.turn_by(-100), me.idle(1), me.turn_by(160), me.idle(1)]);
}

fn investigate() {
    me.say("Who's there?", 2);
    look_round();
}

fn challenge(suspect) {
    me.data.warned = true;
    let place = me.last_seen(suspect);
    wait([me.say("Halt!", 1.5), me.turn_to(place), me.point_at(place + vec3(0, 1.3, 0), 1.5)]);
}

fn arrest(suspect) {
    wait(me.say("Got you!", 1.5));
    suspect.position = "hideout";
    suspect.data.caught = true;
    me.data.searched = me.last_seen(suspect);
    me.data.warned = false;
}

fn search(place) {
    me.say("You were just here.", 2);
    look_round();
    me.data.searched = place;
    me.data.warned = false;
}
