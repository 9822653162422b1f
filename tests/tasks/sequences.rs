//! Sequences and crowds.

use lookalive_engine::{EventKind, TaskState};

use crate::support::{Play, SCENE, Setup, assert_has};

const SEQUENCE: &str = "configs/sequences/round.ron";
const THINGS: &str =
    r#"targets: [(name: "cup", at: (1, 1, 2), item: true), (name: "stool", at: (-2, 0.2, 0), seat: true)]"#;

fn playing(sequence: &str) -> Setup {
    Setup::scene(&format!(
        r#"agents: [(name: "ada", sequence: "round"), (name: "bo", at: (3, 0, 0))], {THINGS}"#
    ))
    .file(SEQUENCE, sequence)
}

/// Every task event but those of sequences themselves.
fn story(play: &Play) -> Vec<String> {
    let told = play.events.iter().filter_map(|event| match &event.kind {
        EventKind::Task { task, layer, state, .. } if *task != "run_sequence" => {
            Some(format!("{:.2} {task} {layer:?} {}", event.time, state.name()))
        }
        _ => None,
    });
    told.collect()
}

#[test]
fn a_sequence_does_all_that_a_straight_list_of_tasks_does() {
    let sequence = r#"Sequence(steps: [
        (name: "out", do: WalkTo((0, 0, 4)), speed: 2, within: 0.5), (do: GazeFor(1), wait_for: ["out"]), (do: GazeOn), (do: GazeOff),
        (do: Play(clip: "wave", seconds: 2), layer: "left_arm", needs: ["out"]), (do: Play("nod")), (do: WalkTo(0, 0, 1), priority: 2),
        (do: TurnTo("bo")), (do: TurnBy(-30)), (do: Fetch("cup")), (do: Drop("cup")), (do: PickUp("cup")), (do: Deliver("cup", [2, 0, 2])),
        (do: Bundle([Sit("stool"), Say("Ah.", 1), Stand])), (do: Follow(who: "bo", distance: 1), timeout: 3), (do: Wander(2)),
        (do: PointAt("bo", 1)), (do: LookAt(place: (1, 1, 1), seconds: 1)), (do: Idle(0.5), interrupt: true, wait_for: ["out"]),
    ])"#;
    let script = r#"let out = me.walk_to([0, 0, 4]).speed(2).within(0.5); me.gaze_for(1).wait_for(out); me.gaze_on(); me.gaze_off();
        me.play("wave", 2).layer("left_arm").needs(out); me.play("nod"); me.walk_to([0, 0, 1]).priority(2);
        me.turn_to("bo"); me.turn_by(-30); me.fetch("cup"); me.drop("cup"); me.pick_up("cup"); me.deliver("cup", [2, 0, 2]);
        bundle([me.sit("stool"), me.say("Ah.", 1), me.stand()]); me.follow("bo", 1).timeout(3); me.wander(2);
        me.point_at("bo", 1); me.look_at([1, 1, 1], 1); me.idle(0.5).interrupt().wait_for(out);"#;
    let scripted = Setup::scene(&format!(
        r#"agents: [(name: "ada", script: "test"), (name: "bo", at: (3, 0, 0))], {THINGS}"#
    ));
    let sorted = |play: &Play| story(play).into_iter().collect::<std::collections::BTreeSet<_>>();
    let (scripted, sequenced) = (scripted.script(script).play(35.0), playing(sequence).play(35.0));
    assert_eq!(sorted(&sequenced), sorted(&scripted));
    assert_eq!(story(&sequenced).iter().filter(|told| told.ends_with("succeeded")).count(), 21);
    assert_eq!(
        (sequenced.task(1).state(), sequenced.agent("ada").pose),
        (TaskState::Succeeded, scripted.agent("ada").pose)
    );
}

#[test]
fn a_round_repeats_when_every_step_has_ended_and_a_failed_step_does_not_end_it() {
    let play =
        playing(r#"(repeat: true, steps: [(do: WalkTo("nowhere")), (do: Idle(1)), (do: Play("nod", 2))])"#)
            .play(4.5);
    assert_eq!([3, 6, 9].map(|id| play.task(id).started), [Some(0.0), Some(2.0), Some(4.0)]);
    assert_eq!(play.task(2).reason, "there is no thing named `nowhere`");
    // One that takes no time goes round once a tick.
    assert_eq!(story(&playing("(repeat: true, steps: [(do: GazeOn)])").play(1.0)).len(), 2 * 60);
    assert_eq!(playing("(repeat: true)").play(1.0).task(1).state(), TaskState::Started);
}

#[test]
fn a_saved_sequence_starts_again_but_not_the_script_that_runs_it() {
    let script = r#"print("top"); me.play("nod", 9); print(wait(me.run_sequence("outer"))); print(time());"#;
    let setup =
        Setup::ada(script).file("configs/sequences/outer.ron", r#"(steps: [(do: RunSequence("round"))])"#);
    let mut play = setup.file(SEQUENCE, "(steps: [(do: Idle(5))])").play(1.0);
    play.save(SEQUENCE, "(steps: [(do: Idle(")
        .run(1.0)
        .save(SEQUENCE, "(steps: [(do: Idle(2))])")
        .run(3.0)
        .assert_no_problems();
    assert_eq!((play.prints(), play.task(1).state()), (vec!["top", "true", "4.0"], TaskState::Started));

    let mut ended = playing("(steps: [(do: Idle(1))])").play(2.0);
    assert_eq!(story(ended.save(SEQUENCE, "(steps: [(do: TurnBy(0))])").run(1.0)).len(), 4);
}

#[test]
fn mistakes_in_a_sequence_are_named() {
    let cases = [
        ("(do: WalkTwo(1))", "1:15: unknown kind `WalkTwo`; did you mean `WalkTo`?"),
        ("(do: LookAt(\"bo\"))", "`seconds` is missing"),
        ("(do: Idle(1, 2))", "expected `Idle(seconds)`"),
        ("(name: \"out\", do: Stand), (do: Stand, wait_for: [\"otu\"])", "did you mean `out`?"),
        ("(name: \"a\", do: Stand), (name: \"a\", do: Stand)", "already a step named `a`"),
        ("(do: Idle(1), speed: 2)", "`speed` means nothing for idle"),
        ("(do: RunSequence(\"round\"))", "a ring of sequences: round -> round"),
    ];
    for (step, message) in cases {
        assert_has(&playing(&format!("(steps: [{step}])")).open("test").problem(), message);
    }
}

#[test]
fn a_crowd_is_spread_over_its_area_and_grows_without_moving_anyone() {
    let scene = |count| {
        format!(
            r#"(crowds: [(name: "v", count: {count}, at: (10, 0, 20), size: (30, 10), sequence: "round")])"#
        )
    };
    let mut play =
        Setup::files(Vec::new()).file(SCENE, scene(200)).file(SEQUENCE, "(steps: [(do: Idle(1))])").play(0.1);
    let feet = |play: &Play| (0..200).map(|index| play.position(&format!("v_{index}"))).collect::<Vec<_>>();
    let before = feet(&play);
    assert!(before.iter().all(|at| (at.x - 10.0).abs() <= 15.0 && (at.z - 20.0).abs() <= 5.0));
    assert!(
        before
            .iter()
            .enumerate()
            .all(|(index, at)| before[..index].iter().all(|other| other.distance(*at) > 0.45))
    );
    assert_eq!((feet(play.save(SCENE, &scene(210))), play.simulation().agents().count()), (before, 210));
}
