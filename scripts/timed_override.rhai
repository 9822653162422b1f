// Walks the waypoints. The scene starts this agent with a `gaze_override`, which ends after a time.
import "walks" as walks;

let aim_at_time = 4;
let waypoints = ["point_2", "point_3", "point_4", "point_1"];

let first_round = walks::along(waypoints);
wait(aim_at_time);
me.gaze_override = ();                  // automatic gaze takes over

wait(first_round);
loop {
    wait(walks::along(waypoints));
}
