// Each `at` is a time in the scene. Save this file while it plays, and it goes on from the next beat.
let ann = agent("ann");
let bob = agent("bob");

at(1);    bob.say("You're up late.", 2);
at(4);    ann.say("Couldn't sleep.", 2);
at(7);    bob.say("Did anything come for me?", 2.5); ann.look_at(bob, 4);
at(9.5);  ann.glance("letter", 0.4); ann.express("surprised", 0.6);
at(11);   ann.say("No, nothing.", 2); ann.blink(); ann.look_away(3);
at(14);   bob.look_at("letter", 2).head(1).speed(0.5);
at(16);   bob.say("Then what is that?", 2); bob.point_at("letter", 2); bob.look_at(ann, 4); bob.express("angry", 6);
at(19);   ann.play("shake_head"); ann.say("It isn't yours.", 2); ann.express("sad", 11);
at(22);   wait(bob.pick_up("letter")); bob.look_at("letter", 3);
at(26);   bob.end_talk(); bob.walk_to("exit"); ann.look_at(bob, 4);
