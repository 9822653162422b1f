//! Tests that take minutes.

#[cfg(target_os = "linux")]
use crate::support::refusals::script;
use crate::support::{assert_edits_are_survived, try_furnished_rooms, try_rooms};

#[test]
fn none_of_ten_thousand_random_edits_ends_play() {
    assert_edits_are_survived(10_000);
}

#[test]
fn a_thousand_random_rooms_load_and_are_walked() {
    try_rooms(0..1000);
}

#[test]
fn twenty_agents_sit_fetch_and_cross_in_two_hundred_furnished_flats() {
    try_furnished_rooms(0..200);
}

#[cfg(target_os = "linux")]
#[test]
fn a_script_cannot_add_things_past_the_limit() {
    let adding = r#"let n = 0; loop { for i in 0..10000 { n += 1; add_target(#{name: `t${n}`, at: [n % 600, 1, n / 600]}); } wait(0); }"#;
    script(adding, "in play | 300,000", "already has 300000 things");
}
