// Throws the ball across the meadow, runs after it, and throws it back.
let ball = target("ball");
loop {
    wait(me.fetch(ball).speed(2));
    let way = if me.position.x > 0 { -1 } else { 1 };
    wait(me.turn_to([way * 6, 0, 4.5]));
    wait(random(2, 4));
    ball.launch(vec3(way * 2, 4.5, (4.5 - me.position.z) / 4));
    wait(5);
}
