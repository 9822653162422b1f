// The thief's plan. Delete this script to play the thief yourself.
let thief = agent("player");

thief.crouch();
wait(thief.walk_to("threshold"));
target("bottle").launch([8, 4, 3]);
wait_event("target.hit");
thief.walk_to("corner").speed(1.2);
if wait(thief.fetch("gem").speed(1.2)) { print("The gem is gone."); }
