// The actions of configs/plans/forager.ron. Each is called once the agent is at its target.
// Returning false fails the action, and so does a last task that fails.

fn pick(pear) {
    me.pick_up(pear)
}

fn eat() {
    wait(me.say("Mmm.", 2));
    // A save of orchard.rhai takes its pears back, even from a hand.
    if me.holding.is_empty() {
        return false;
    }
    me.holding[0].remove();
    me.data.hunger = max(me.data.hunger - 60, 0);
    me.data.eaten = (me.data.eaten ?? 0) + 1;
}

fn stroll() {
    me.idle(random(1, 4))
}

fn sleep(stool) {
    if !wait(me.sit(stool)) {
        return false;
    }
    wait_until(|| me.sense("is_day") == 1);
    wait(random(0, 3));
    me.stand()
}
