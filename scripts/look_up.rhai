// Keeps the score of the experiment, and gives it now and then.
let passes = #{left_kite: 0, right_kite: 0};
let looks = #{left_kite: 0, right_kite: 0};

on("passed", |pass| {
    passes[pass.kite] += 1;
    if pass.looked { looks[pass.kite] += 1; }
});

loop {
    wait(25);
    print(`One looker has drawn ${looks.left_kite} of ${passes.left_kite} passers-by, and five ${looks.right_kite} of ${passes.right_kite}.`);
}
