//! Trying out values in a personality, and saving them into its file.

use std::fs;

use lookalive_engine::{Control, FileChange, Options, Project, Setting, Stage};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use crate::support::{Folder, PERSONALITY, SCENE, assert_has, shipped_files};

const OWN: &str = "configs/personalities/own.ron";

struct Tuner {
    folder: Folder,
    stage: Stage,
}

impl Tuner {
    /// `ada` has the personality `own`, which holds these bytes and may extend `base`.
    fn new(own: impl AsRef<[u8]>) -> Self {
        let scene = r#"(agents: [(name: "ada", personality: "own")], targets: [(name: "vase", tags: ["art", "v1.0"])])"#;
        let base = "(capture: 0.5, pick: Ranked(highest: 3, idle: 1, hold: 2))";
        let folder = Folder::with(&[(SCENE, scene), ("configs/personalities/base.ron", base)]);
        folder.write(OWN, own);
        Self::open(folder)
    }

    fn open(folder: Folder) -> Self {
        Self {
            stage: Stage::new(Project::open(folder.path("")).unwrap(), "test", Options::default()).unwrap(),
            folder,
        }
    }

    fn tune(mut self, field: &str, value: &str) -> Self {
        self.stage.tune("own", field, Some(value)).unwrap();
        self
    }

    fn setting(&self, field: &str) -> Setting {
        self.stage.settings("own").unwrap().into_iter().find(|setting| setting.field == field).unwrap()
    }

    fn saved(&mut self) -> Vec<u8> {
        assert_eq!(self.stage.save_tuning("own").unwrap(), OWN);
        assert_eq!((self.stage.tuned().count(), self.stage.problems()), (0, Vec::new()));
        fs::read(self.folder.path(OWN)).unwrap()
    }

    fn refusal(&mut self) -> String {
        self.stage.save_tuning("own").unwrap_err().to_string()
    }
}

#[test]
fn a_save_changes_the_value_and_nothing_else() {
    let cases = [
        (
            "(\n  capture: 0.9, // 0.9, at first\n)",
            "capture",
            "0.25",
            "(\n  capture: 0.25, // 0.9, at first\n)",
        ),
        (
            "(interest: (motion: /* a */ 10 /* b */))",
            "interest.motion",
            "-2",
            "(interest: (motion: /* a */ -2 /* b */))",
        ),
        ("(interest: (motion: 1))", "interest.novelty", "2", "(interest: (motion: 1, novelty: 2))"),
        ("(interest: (motion: 1,))", "interest.novelty", "2", "(interest: (motion: 1, novelty: 2,))"),
        (
            "(\n\tcapture: 1 // a, b\n\t// last\n)\n",
            "eyes.speed",
            "0.5",
            "(\n\tcapture: 1, // a, b\n\t// last\n\teyes: (speed: 0.5),\n)\n",
        ),
        (
            "(\n  head: (\n    share: 1,\n  ),\n)",
            "head.speed",
            "2",
            "(\n  head: (\n    share: 1,\n    speed: 2,\n  ),\n)",
        ),
        ("// Zoë\nPersonality()", "capture", "0", "// Zoë\nPersonality(\n    capture: 0,\n)"),
        ("Personality", "capture", "0", "Personality(capture: 0)"),
        ("(likes: {\"art\": 1})", "likes.art", "3", "(likes: {\"art\": 3})"),
        ("(likes: {})", "likes.v1.0", "3", "(likes: {\"v1.0\": 3})"),
        ("(capture: 1)", "likes.art", "3", "(capture: 1, likes: {\"art\": 3})"),
        ("(capture: 1)", "see_layers", " [\"a\"] // why", "(capture: 1, see_layers: [\"a\"])"),
        ("(pick: Race)", "pick.gain", "4", "(pick: Race(gain: 4))"),
        ("(pick: Ranked(highest: 1))", "pick.idle", "2", "(pick: Ranked(highest: 1, idle: 2))"),
        ("(pick: Ranked(highest: 1))", "pick", "Race()", "(pick: Race())"),
        ("(capture: 1)", "pick.hold", "2", "(capture: 1, pick: Ranked(hold: 2))"),
        // The chances that are left out would become 0, and a `pick` inherits nothing.
        (
            "(pick: Ranked(hold: 2))",
            "pick.idle",
            "0",
            "(pick: Ranked(hold: 2, highest: 0.5, second: 0.1, third: 0.1, random: 0.05, idle: 0))",
        ),
        (
            "(extends: \"base\")",
            "pick.hold",
            "1",
            "(extends: \"base\", pick: Ranked(highest: 3, second: 0, third: 0, random: 0, idle: 1, hold: 1))",
        ),
        ("(extends: \"base\")", "capture", "0.50", "(extends: \"base\")"),
    ];
    for (before, field, value, after) in cases {
        assert_eq!(String::from_utf8(Tuner::new(before).tune(field, value).saved()).unwrap(), after);
    }
}

#[test]
fn a_save_keeps_the_encoding_and_the_line_ends() {
    let (before, after) = ("// Zoë\n(\n  capture: 1\n)", "// Zoë\n(\n  capture: 0.5,\n  forget_after: 9,\n)");
    let forms: [fn(&str) -> Vec<u8>; 4] = [
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        |text| text.replace('\n', "\r").into(),
        |text| {
            format!("\u{feff}{}", text.replace('\n', "\r\n"))
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect()
        },
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for form in forms {
        assert_eq!(
            Tuner::new(form(before)).tune("capture", "0.5").tune("forget_after", "9").saved(),
            form(after)
        );
    }
}

#[test]
fn tuning_acts_at_once_on_heirs_too_and_can_be_undone() {
    let mut tuner = Tuner::new(r#"(extends: "base")"#);
    let reach = |tuner: &Tuner| tuner.stage.simulation().agents().next().unwrap().view_box.half_size;
    tuner.stage.tune("base", "detection_radius", Some("8")).unwrap();
    assert_eq!((reach(&tuner), tuner.stage.tuned().collect::<Vec<_>>()), (8.0, vec!["base"]));
    tuner = tuner.tune("detection_radius", "2");
    let Setting { value, saved, default, control, .. } = tuner.setting("detection_radius");
    assert_eq!(
        (&*value, saved.as_deref(), &*default, control),
        ("2", Some("8"), "5", Control::Number(0.01, 1000.0))
    );
    ["own", "base"].into_iter().for_each(|name| tuner.stage.tune(name, "detection_radius", None).unwrap());
    assert_eq!((reach(&tuner), tuner.stage.tuned().count()), (5.0, 0));
    assert_eq!(tuner.stage.simulation_mut().drain_events().count(), 0);
}

#[test]
fn a_wrong_value_is_refused_with_its_cause() {
    let mut tuner = Tuner::new("(pick: Ranked(highest: 1))");
    for (field, value, cause) in [
        ("capture", "2", "from 0 to 1"),
        ("captur", "1", "did you mean `capture`"),
        ("capture", "1, forget_after: 2", "not one value"),
        ("pick.highest", "0", "all five chances are 0"),
    ] {
        assert_has(&tuner.stage.tune("own", field, Some(value)).unwrap_err().to_string(), cause);
    }
    assert_eq!(tuner.stage.tuned().count(), 0);
}

#[test]
fn an_edit_made_meanwhile_is_kept_and_wins_where_both_changed_one_field() {
    for is_noticed in [false, true] {
        let mut tuner =
            Tuner::new("(capture: 1, forget_after: 1)").tune("capture", "0.1").tune("forget_after", "2");
        let edited = "// mine\n(capture: 0.7, walking_angle: 9, forget_after: 1)";
        tuner.folder.write(OWN, edited);
        tuner.stage.reload(is_noticed.then(|| FileChange::saved(OWN, edited)));
        assert_eq!(tuner.setting("forget_after").value, "2");
        assert_eq!(tuner.saved(), b"// mine\n(capture: 0.7, walking_angle: 9, forget_after: 2)");
    }
}

#[test]
fn a_file_that_is_broken_gone_or_locked_is_left_alone_and_the_tuning_waits() {
    let mut tuner = Tuner::new("(capture: 1)").tune("capture", "0.1");
    let path = tuner.folder.path(OWN);
    tuner.folder.write(OWN, "(capture: 1, forget");
    assert_has(&tuner.refusal(), "mend that first");
    assert_eq!(fs::read(&path).unwrap(), b"(capture: 1, forget");
    fs::remove_file(&path).unwrap();
    assert_has(&tuner.refusal(), "no longer there");

    tuner.folder.write(OWN, "(capture: 1, forget_after: 3)");
    let (writable, mut locked) =
        (path.metadata().unwrap().permissions(), path.metadata().unwrap().permissions());
    locked.set_readonly(true);
    fs::set_permissions(&path, locked).unwrap();
    assert_has(&tuner.refusal(), "read-only");
    fs::set_permissions(&path, writable).unwrap();
    assert_eq!(tuner.saved(), b"(capture: 0.1, forget_after: 3)");
    assert_eq!(fs::read_dir(path.parent().unwrap()).unwrap().count(), 2);
}

#[cfg(unix)]
#[test]
fn a_save_goes_through_a_link_and_replaces_the_file_in_one_step() {
    let folder = Tuner::new("").folder;
    folder.write("shared/own.ron", "(capture: 1)");
    fs::remove_file(folder.path(OWN)).unwrap();
    std::os::unix::fs::symlink(folder.path("shared/own.ron"), folder.path(OWN)).unwrap();
    let reader = fs::File::open(folder.path(OWN)).unwrap();
    let mut tuner = Tuner::open(folder).tune("capture", "0");
    assert!(tuner.saved() == b"(capture: 0)" && tuner.folder.path(OWN).is_symlink());
    assert_eq!(std::io::read_to_string(reader).unwrap(), "(capture: 1)");
}

#[test]
fn the_default_personality_gets_a_file_if_it_has_none() {
    let mut tuner = Tuner::open(Folder::with(&[(SCENE, r#"(agents: [(name: "ada")])"#)]));
    tuner.stage.tune("default", "capture", Some("0.5")).unwrap();
    tuner.stage.save_tuning("default").unwrap();
    assert_eq!(
        fs::read_to_string(tuner.folder.path(PERSONALITY)).unwrap(),
        "Personality(\n    capture: 0.5,\n)\n"
    );
}

#[test]
fn random_tuning_of_each_shipped_personality_changes_only_what_was_tuned() {
    let (mut random, files) = (Pcg32::seed_from_u64(1), shipped_files());
    let files: Vec<_> =
        files.iter().filter(|file| file.0.contains("personalities/")).map(|it| (&*it.0, &*it.1)).collect();
    let values = |tuner: &Tuner| -> Vec<_> {
        tuner.stage.settings("own").unwrap().into_iter().map(|it| (it.field, it.value)).collect()
    };
    for &(path, text) in &files {
        let folder = Tuner::new(text).folder;
        files.iter().for_each(|(path, text)| folder.write(path, text));
        let mut tuner = Tuner::open(folder);
        let mut expected = values(&tuner);
        for _ in 0..12 {
            let index = random.random_range(0..expected.len());
            let (field, value) = &mut expected[index];
            let Control::Number(least, most) = tuner.setting(field).control else { continue };
            *value = random.random_range(least..most).to_string();
            tuner = tuner.tune(field, value);
        }
        assert_eq!(values(&tuner), expected, "{path}");
        let saved = String::from_utf8(tuner.saved()).unwrap();
        assert_eq!(values(&Tuner::open(tuner.folder)), expected, "{saved}");
        let comments = |text: &str| {
            text.lines().filter_map(|line| Some(line.split_once("//")?.1.to_owned())).collect::<Vec<_>>()
        };
        assert_eq!(comments(&saved), comments(text));
    }
}
