// Each bird sits until a walker comes near, then takes off for another perch.
fn is_startled(bird) {
    agents("walker").some(|walker| distance(walker, bird) < 5)
}

fn live(bird) {
    start(|| loop {
        wait_until(|| is_startled(bird));
        let perch = target(`perch_${random(0, 3).floor().to_int() % 3}`).position + vec3(random(-0.6, 0.6), 0, 0);
        let high = (bird.position + perch) / 2 + vec3(2, 5, 0);
        bird.move_to(high, 5);
        wait(bird.move_to(perch, 4));
        wait(2);
    });
}

for bird in targets("bird") {
    live(bird);
}
