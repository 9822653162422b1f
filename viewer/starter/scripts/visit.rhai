// Ada's script: `me` is Ada. It starts again from the top each time that you save it.
loop {
    wait(4);
    let walk = me.walk_to("statue");            // queues a task, and goes straight on
    me.play("nod").wait_for(walk);              // this task waits for the walk
    wait(walk);                                 // and here the script itself waits
    wait(2);

    wait(me.turn_to("bo"));
    me.say("Come and see this!", 2);            // speaking and waving are on different layers,
    wait(me.play("wave"));                      // so they happen together
    wait(me.walk_to("door"));
}
