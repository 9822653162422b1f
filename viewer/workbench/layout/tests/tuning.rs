//! Personalities are tuned, and saved for all or for one agent.

use super::*;

#[test]
fn a_drag_of_a_slider_is_one_step_and_a_change_of_pick_is_undone_whole() {
    let mut desk = Desk::inn();
    let values = |desk: &Desk| desk.session.playback.stage.settings("default").unwrap();
    let before = values(&desk);
    for capture in ["0.6", "0.7"] {
        desk.session.tune("default", "capture", Some(capture));
    }
    desk.session.tune("default", "pick.hold", Some("7"));
    let held = values(&desk);
    desk.session.tune("default", "pick", Some("Race()"));
    let after = values(&desk);
    desk.session.undo();
    assert_eq!(values(&desk), held);
    (0..2).for_each(|_| desk.session.undo());
    assert_eq!((values(&desk), desk.session.unsaved_files()), (before, vec![]));
    (0..3).for_each(|_| desk.session.redo());
    assert_eq!(values(&desk), after);
}

#[test]
fn tuning_can_be_saved_for_one_agent_alone() {
    let mut desk = Desk::inn();
    desk.session.set_field(Some(&"al".into()), "personality", Some("\"kin\""));
    desk.session.save();
    let sharers = |desk: &mut Desk, personality| {
        let frame = desk.frame();
        Vec::from_iter(desk.session.sharers(personality, &frame).iter().map(|it| it.to_string()))
    };
    assert_eq!([sharers(&mut desk, "default"), sharers(&mut desk, "kin")], [&["al", "mo"][..], &["al"]]);
    desk.session.tune("default", "capture", Some("0.1"));
    desk.session.save_tuning_as("default", "kin", "mo");
    desk.assert_said("there is such a file already");
    desk.session.save_tuning_as("default", "calm", "mo");
    assert_eq!(sharers(&mut desk, "default"), ["al", "mo"]);
    assert_eq!(
        ["calm", "default"].map(|name| desk.file(&format!("configs/personalities/{name}.ron"))),
        ["Personality(\n    extends: \"default\",\n    capture: 0.1,\n)\n", "(capture: 0.5) // Everyone's."]
    );
    assert!(
        desk.file(PATH).contains(r#"script: "mo", personality: "calm""#)
            && desk.session.unsaved_files().is_empty()
    );
}

#[test]
fn a_mood_is_read_changed_and_saved() {
    let files = crate::built_in::demo();
    let mut desk = Desk::with(files.iter().map(|(path, bytes)| (path.as_str(), *bytes)), "heist");
    let value = |desk: &Desk| {
        desk.session
            .playback
            .stage
            .settings("sentry")
            .unwrap()
            .into_iter()
            .find(|it| it.field == "moods")
            .unwrap()
            .value
    };
    let mut all = moods::read(&value(&desk));
    all[0].hold = 7.5;
    let key = all[0].when[0].parts().1.to_owned();
    all[0].when.push(moods::Condition::Below(key, 0.75));
    desk.session.tune("sentry", "moods", Some(&moods::write(&all)));
    desk.session.save();
    desk.session = Session::new(playback(&desk.folder, "heist"));
    assert_eq!((moods::read(&value(&desk)), desk.session.playback.stage.problems()), (all, vec![]));
}

#[test]
fn a_change_of_a_mood_leaves_the_rest_of_the_list_as_it_is_written() {
    const FILE: &str = "configs/personalities/default.ron";
    const MOODS: &str = r#"(
    moods: [
        // Seldom.
        Mood(when: [AtLeast("fear", 9.0)], personality: "kin"),
        (
            when: [Above("fear", 1), /* Not when it panics. */ Below("fear", 5)],
            personality: "kin",
            hold: 2, // Seconds.
        ),
    ],
)"#;
    type Edit = fn(&mut Vec<moods::Mood>);
    let cases: [(Edit, &str, &str); 6] = [
        (|all| all[1].hold = 3.0, "hold: 2,", "hold: 3,"),
        (|all| all[0].hold = 7.5, r#""kin"),"#, r#""kin", hold: 7.5),"#),
        (
            |all| all[1].when[1] = moods::Condition::AtMost("fear".into(), 4.0),
            r#"Below("fear", 5)"#,
            r#"AtMost("fear", 4)"#,
        ),
        (|all| drop(all[1].when.remove(0)), r#"Above("fear", 1), "#, ""),
        (
            |all| drop(all.remove(0)),
            "        Mood(when: [AtLeast(\"fear\", 9.0)], personality: \"kin\"),\n",
            "",
        ),
        (
            |all| all.push(moods::Mood { hold: 4.0, ..all[0].clone() }),
            "    ],",
            "        (when: [AtLeast(\"fear\", 9)], personality: \"kin\", hold: 4),\n    ],",
        ),
    ];
    for (edit, old, new) in cases {
        let files =
            [(PATH, r#"(agents: [(name: "mo")])"#), (FILE, MOODS), ("configs/personalities/kin.ron", "()")];
        let mut desk = Desk::with(files.map(|(path, text)| (path, text.as_bytes())), "inn");
        let settings = desk.session.playback.stage.settings("default").unwrap();
        let mut all = moods::read(&settings.iter().find(|it| it.field == "moods").unwrap().value);
        edit(&mut all);
        desk.session.tune("default", "moods", Some(&moods::write(&all)));
        desk.session.save();
        assert_eq!(desk.file(FILE), MOODS.replace(old, new));
    }
}
