// The guide's tour. Save this file during play, and she carries on from the stop that she had reached.
let stops = [
    #{exhibit: "statue", words: "Our oldest piece, in bronze."},
    #{exhibit: "sunset", words: "Painted in a single evening."},
    #{exhibit: "globe", words: "One continent is missing."},
    #{exhibit: "crown", words: "Mind the step. It is real gold."},
    #{exhibit: "vase", words: "It has been mended eleven times."},
];

// What a script adds goes when the script starts again, so there is only ever one flag.
let flag = add_target(#{
    name: "flag", at: me.position + vec3(0.4, 0.9, 0.3), item: true, color: "#f0d030",
    shape: "Capsule(radius: 0.04, height: 0.5)",
});
wait(me.pick_up(flag));

on("question", |asker| {
    me.look_at(asker, 2);
    me.say("A good question!", 2).interrupt();
});

let stop = last_checkpoint() ?? 0;
loop {
    checkpoint(stop);
    let exhibit = stops[stop].exhibit;
    assert(wait(me.walk_to(`at_${exhibit}`)), `the guide cannot reach the ${exhibit}`);
    wait(me.turn_to(exhibit));
    wait(1.5);

    emit("showing", exhibit);
    me.look_at(exhibit, 1.5);
    wait([me.point_at(exhibit, 3).layer("left_arm"), me.say(stops[stop].words, 3.5)]);
    wait(me.turn_to("tourist_0"));
    wait(2.5);

    stop = (stop + 1) % stops.len();
}
