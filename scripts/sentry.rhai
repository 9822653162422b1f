// A sentry has one duty at a time. Cancelling the duty's strand also stops its walk.
fn patrol() {
    loop {
        for post in me.data.beat { wait(me.walk_to(post)); wait(2); }
    }
}

fn search(place, words, speed) {
    me.say(words, 1.2);
    wait(me.walk_to(place).speed(speed).within(1.5));
    wait(me.play("look_around"));
    patrol();
}

let duty = start(|| patrol());

on("sound.heard", |sound| {
    duty.cancel();
    duty = start(|| search(sound.position, "What was that?", 1.3));
});

loop {
    wait_until(|| me.sense("suspicion") >= 1);
    duty.cancel();
    duty = start(|| search(me.last_seen("player"), "Halt!", 3));
    wait(6);
}
