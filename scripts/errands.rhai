// Every task of a round is queued at once. `wait_for` and `needs` keep the two agents in step.
let courier = agent("courier");
let clerk = agent("clerk");

loop {
    clerk.sit("stool");
    let fetched = courier.fetch("parcel");
    let called = courier.say("A parcel for you!", 1.5).needs(fetched);

    let arrived = clerk.walk_to("meeting_point").wait_for(called);
    courier.walk_to(clerk).within(1.5).wait_for(arrived);
    let handed = courier.deliver("parcel", clerk);

    clerk.say("Thank you.", 1.2).needs(handed);
    courier.play("nod").wait_for(handed);
    let filed = clerk.deliver("parcel", "desk").needs(handed);
    assert(wait(filed), filed.reason);

    // A bundle runs its tasks in turn, and stops at the first that fails.
    let sent_back = bundle([
        clerk.point_at("shelf", 1.5),
        courier.deliver("parcel", "shelf"),
        courier.walk_to([-1, 0, 1.5]),
    ]);
    clerk.say("Wrong address, I am afraid.", 2);
    assert(wait(sent_back), sent_back.reason);
}
