import "tools" as tools;

let heard = [];
on("bell", |data| heard.push(data));
start(|| { wait_until(|| time() > 7); emit("bell", "late"); });
start(|| { at(6); target("ball").launch([0, 6, 0]); });
emit("bell", "early");
checkpoint("mapping");

try {
    [1][2];
} catch (error) {
    for lap in 0..1 {
        let sums = [1, 2, 3, 4].map(|x| x * 10 + tools::slowly(lap));
        print(`${error.error} ${sums} ${heard} ${last_checkpoint()}`);
    }
}
