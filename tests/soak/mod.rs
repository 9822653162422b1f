//! Tests that take minutes.

#[cfg(target_os = "linux")]
use crate::support::refusals::script;
use crate::support::{Play, RandomProgram, assert_edits_are_survived, try_furnished_rooms, try_rooms};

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

#[test]
fn five_thousand_random_programs_print_and_fail_as_in_plain_rhai() {
    for seed in 1000..6000 {
        RandomProgram::new(seed).assert_as_in_plain_rhai(if seed % 5 == 0 {
            Play::step_from_a_save
        } else {
            Play::step
        });
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_hundred_thousand_scripts_wait_in_four_gigabytes_of_address_space() {
    let scene = r#"(ground: Plane(size: (2100, 2100)), crowds: [(name: "c", count: 100000, size: (2000, 2000), script: "a")])"#;
    let script = r#"wait(0.3); if me == "c_99999" { print("awake"); } wait(100);"#;
    let folder =
        crate::support::Folder::with(&[("configs/scenes/main.ron", scene), ("scripts/a.rhai", script)]);
    let mut command = std::process::Command::new("sh");
    command
        .current_dir(folder.path(""))
        .args(["-c", r#"ulimit -v 4000000; "$0" run main --threads 1 --hz 10 --seconds 0.5"#]);
    command.arg(env!("CARGO_BIN_EXE_lookalive"));
    let (status, output, errors) = crate::support::outcome(command);
    assert!(status == 0 && output.contains("awake"), "{errors}");
}
