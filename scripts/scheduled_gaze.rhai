// Walks the waypoints, with gaze switched on and off by tasks that wait for the walks.
import "walks" as walks;

loop {
    let legs = walks::along(["point_4", "point_1", "point_2", "point_3"]);

    me.gaze_for(5);                     // on for five seconds, then off
    me.gaze_on().wait_for(legs[1]);     // on again from the second waypoint..
    me.gaze_off().wait_for(legs[2]);    // ..to the third

    wait(legs);
    wait(me.play("shake_head"));
}
