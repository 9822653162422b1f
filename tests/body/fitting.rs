//! `lookalive fit`, and what it says of a recording that it cannot use.

use crate::support::{Folder, assert_has};

const HEADER: &str = "t,head_yaw,head_pitch,eye_yaw,eye_pitch\n";

/// A head that swings from side to side at 30 Hz. Every fifth second is a gap, if `gap` gives its cell.
fn swinging(seconds: u16, scale: f32, gap: Option<&str>) -> String {
    let row = |index: u16| {
        let time = f32::from(index) / 30.0;
        match gap.filter(|_| index / 30 % 5 == 4) {
            Some(cell) => format!("{time},{cell},{cell},{cell},{cell}\n"),
            None => format!("{time},{},0,{},0\n", scale * time.sin(), scale * time.cos() / 4.0),
        }
    };
    std::iter::once(HEADER.to_owned()).chain((0..seconds * 30).map(row)).collect()
}

fn fit(recording: &str, arguments: &str) -> (Folder, i32, String) {
    let folder = Folder::with(&[("r.csv", recording), ("taken.ron", "mine")]);
    let output = folder.lookalive(&format!("fit r.csv {arguments}")).output().unwrap();
    (
        folder,
        output.status.code().unwrap(),
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
    )
}

#[test]
fn a_recording_that_cannot_be_used_is_refused_with_the_cause() {
    for (recording, expected) in [
        ("t,head_yaw,head_pitch,eye_yaw\n0,0,0,0\n".to_owned(), "r.csv:1: it lacks the column `eye_pitch`"),
        (
            format!("{HEADER}0,0,0,0,0\n0.1,left,0,0,0\n"),
            "r.csv:3: `head_yaw` is `left`, which is not a number",
        ),
        (swinging(10, 40.0, None), "too short: it has 10 s of tracking"),
        (
            swinging(10, 40.0, None).replace("head_yaw", "Head Yaw") + " \n,,,,\n",
            "too short: it has 10 s of tracking",
        ),
        (format!("{HEADER}0,0\n"), "r.csv:2: the row has 2 cells"),
        (swinging(35, 40.0, Some("")), "too short: it has 27 s of tracking"),
        (swinging(35, 40.0, Some("NaN")), "too short: it has 27 s of tracking"),
        (swinging(60, 0.7, None), "seem to be in radians"),
    ] {
        let (folder, status, said) = fit(&recording, "--out p.ron");
        assert_has(&said, expected);
        assert!(status == 1 && !folder.path("p.ron").exists());
    }
    assert_has(&fit(&swinging(60, 40.0, None), "--out taken.ron").2, "already there");
}

#[test]
fn a_fit_writes_a_personality_that_checks_clean() {
    let recording = format!("\u{feff}{}", swinging(60, 40.0, Some("")).replace('\n', "\r\n"));
    let (folder, status, said) = fit(&recording, "--out configs/personalities/p.ron --trials 4");
    assert_has(&said, "recording     before      after");
    assert!(
        status == 0
            && folder.lookalive("check configs/personalities/p.ron").output().unwrap().status.success()
    );
}
