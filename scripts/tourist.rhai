// Follows the guide, takes an interest in what she shows, and now and then asks about it.
me.follow("guide", 1.6).speed(1.3);

on("showing", |exhibit| {
    wait(random(0.2, 1));
    me.look_at(exhibit, 0.5);
    me.turn_to(exhibit).interrupt();
    me.attend(exhibit, 25, 4);
    wait(3.5);
    if random() < 0.1 {
        wait(me.say("How old is it?", 1.5));
        agent("guide").send("question", me);
    }
});
