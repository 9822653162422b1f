// Walks up and down the street, and reports after each pass whether it looked at the kite.
on("gaze.look", |look| if look.target == me.data.kite { me.data.looked = true; });

let lane = me.position.x;
let end = if me.position.z > 0 { 12 } else { -12 };
wait(me.walk_to([lane, 0, end]));
loop {
    end = -end;
    me.data.looked = false;
    wait(me.walk_to([lane, 0, end]).speed(random(1.1, 1.6)));
    emit("passed", #{kite: me.data.kite, looked: me.data.looked});
}
