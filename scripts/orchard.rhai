// The functions of configs/sensors/orchard.ron. They may read anything, and change nothing but `this`.

const DAY = 70;
const NIGHT = 25;

fn is_day() {
    time() % (global::DAY + global::NIGHT) < global::DAY
}

fn home(agent) {
    agent.data.seat
}
