wait(2);
wait(me.walk_to([0, 0, 6]));
print(`The ${rank()} has arrived.`);
