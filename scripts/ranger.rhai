// Waves to each walker who comes up the hill. A wave draws their eyes to the hand.
fn is_coming(walker) {
    me.sees(walker) && distance(me, walker) > 5
}

loop {
    wait_until(|| agents("walker").some(|walker| is_coming(walker)));
    wait(me.play("wave", 2.5));
    wait(5);
}
