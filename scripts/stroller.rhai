// Eli goes from one picture to the other, and greets Bo at the far end.
let bo = agent("bo");

loop {
    wait(3);
    wait(me.walk_to("by_sunset"));
    wait(3);

    // Each call queues a task and returns at once. `wait_for` puts them in order, across layers and agents.
    let face = me.turn_to(bo);
    let answer = bo.turn_to(me).wait_for(face);
    let wave = me.play("wave", 2).wait_for(answer);
    me.look_at(bo, 3).wait_for(face);
    bo.look_at(me, 3.5).wait_for(face);
    let nod = bo.play("nod").wait_for(wave);
    wait(bo.turn_to("globe").wait_for(nod));

    wait(me.walk_to("by_sea"));
}
