// Pears grow, people get hungry, and the fire matters more at night.

fn grow(number) {
    let trees = targets("tree");
    let angle = random(0, 6.28);
    let at = trees[number % trees.len()].position + vec3(angle.sin(), -1.1, angle.cos());
    add_target(#{
        name: `pear_${number}`, at: at, shape: "Ball(radius: 0.1)", color: "#d9d441",
        item: true, tags: ["pear"], importance: 3,
    });
}

start(|| loop {
    let is_day = sense("is_day") == 1;
    target("fire").importance = if is_day { 3 } else { 9 };
    for forager in agents() {
        forager.data.hunger += if is_day { 1.5 } else { 0.5 };
    }
    wait(1);
});

let grown = 0;
loop {
    if sense("pears_left") < 6 {
        grown += 1;
        grow(grown);
    }
    wait(if grown < 5 { 0 } else { 5 });
}
