// Runs one crossing. Whoever stands or sits on the ferry rides with it, so nobody needs a `parent`.
let ferry = target("ferry");
let skipper = agent("skipper");
let ada = agent("ada");
let bo = agent("bo");
let cy = agent("cy");

skipper.say("All aboard!", 2);
assert(wait([ada.sit("seat_2"), bo.sit("seat_1"), cy.sit("seat_3")]), "everyone finds a seat");
skipper.turn_by(180);

let crossing = ferry.move_to([12, 0.2, 0], 1);
// The ferry rolls most in the middle of the river, and lies level at each quay.
start(|| {
    while !crossing.done {
        ferry.roll = 2.5 * sin(time() * 1.3) * (1.0 - (ferry.position.x / 12.0) ** 2);
        wait(0);
    }
    ferry.roll = 0;
});

ada.talk_with(bo);
wait(ada.say("Is it far?", 2));
wait(bo.say("Just past the mill.", 2.5));
ada.end_talk();

wait(3);
wait(cy.walk_to("lookout"));
cy.point_at("heron", 2);
cy.say("Look, a heron!", 2);

wait(crossing);
skipper.say("Mind the step.", 2);
let walks = agents("passenger").map(|passenger| passenger.walk_to("landing").within(1.2));
assert(wait(walks), "everyone gets off");
print("Everyone is ashore.");
