// The scene's own script. Now and then the gem matters most of all, and heads turn to it.
let gem = target("gem");

loop {
    wait(8);
    print("The gem lights up.");
    gem.importance = 10;                // a rise in importance can capture the look of all who see it
    wait(5);
    gem.importance = 2;
    wait(7);
}
