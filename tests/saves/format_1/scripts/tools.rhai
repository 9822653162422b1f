export const BONUS = 100;

fn slowly(x) {
    wait(2);
    x + global::BONUS
}
