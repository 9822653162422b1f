// Ada's round: from the globe to the vase behind the screen, and back.
// The script only walks her. Where she looks on the way is up to her personality.
import "walks" as walks;

loop {
    wait(5);
    wait(walks::along(["aisle_west", "aisle_east", "behind_screen"]));

    if wait_until(|| me.looking_at == "vase", 4) {
        wait(1.5);
        print("So that is what the screen hides.");
        wait(me.play("nod"));           // an animation on the head takes over from gaze, then hands back
    }

    wait(3);
    wait(walks::along(["aisle_east", "aisle_west", "by_globe"]));
}
