// `talk_with` is all that gaze needs: whoever has a `say` task running is the speaker.
fn chat(one, other, lines) {
    one.talk_with(other);
    let turn = 0;
    loop {
        let speaker = if turn % 2 == 0 { one } else { other };
        let listener = if turn % 2 == 0 { other } else { one };
        let speech = speaker.say(lines[turn % lines.len()], random(3, 7));
        if random() < 0.3 {
            wait(2);
            listener.play("nod", 0.6);
        }
        wait(speech);
        wait(0.2);
        turn += 1;
    }
}

start(|| chat(agent("rex"), agent("tim"), [
    "You must come on Saturday. Everyone will be there.",
    "Oh. I might have to work, I think.",
    "Then come afterwards. I shall keep you a seat.",
    "Well, perhaps for an hour.",
]));
chat(agent("ada"), agent("bo"), [
    "I took the long way round, over the hills.",
    "In this weather? It must have taken hours.",
    "Three. But the ranger waved, and the birds were out.",
    "Next time, take me along.",
]);
