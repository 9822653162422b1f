fn nap() {
    let began = time();
    wait(me.idle(8));
    print(`dee napped from ${began}`);
    me.data.rested = 1;
}
