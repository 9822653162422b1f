// The player comes in and is served, while the patrons take turns to speak.
start(|| {
    at(20);
    wait(agent("player").walk_to("at_bar"));
    agent("barkeep").talk_with("player");
    wait(agent("barkeep").say("What'll it be?", 2));
    wait(4);
    agent("barkeep").end_talk();
});

let patrons = agents("patron");
loop {
    let speaker = patrons[random(0, patrons.len()).to_int()];
    wait(speaker.say("...", random(2, 6)));
    wait(random(0.2, 1));
}
