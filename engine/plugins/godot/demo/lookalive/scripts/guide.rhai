// The guide's round. Walks follow the NavigationAgent3D, and clips play on the AnimationPlayer.
agent("Ada").talk_with(agent("Bo"));
loop {
    let walk = me.walk_to("Statue");
    let turn = me.turn_to("player").wait_for(walk);
    me.say("Welcome to the gallery!", 2).wait_for(turn);
    me.look_at("player", 2).wait_for(turn);
    wait(me.play("wave").wait_for(turn));
    agent("Ada").end_talk();

    wait(me.walk_to("Painting").within(1));
    me.say("This one is my favourite.", 2);
    wait(me.play("nod"));

    me.walk_to("Bell");
    wait(me.ring());
    wait(3);
}
