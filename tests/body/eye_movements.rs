//! Saccades, fixations, pursuit, vergence and blinks, as an eye tracker would find them.

use lookalive_engine::glam::{Vec3, vec3};
use lookalive_engine::{AgentState, Angles};

use crate::support::{Folder, STARING, Setup, assert_has, assert_near, degrees_between, lookalive};

/// Amplitude in degrees, peak speed in degrees a second, and duration in milliseconds. Each span runs from
/// the lowest lower quartile to the highest upper quartile of two public sets of eye recordings: Lund2013
/// (Andersson, Larsson, Holmqvist, Stridh and Nyström) and GazeCom (Dorr et al.; labels by Agtzidis,
/// Startsev and Dorr).
const HUMAN: [[(f32, f32); 3]; 7] = [
    [(2.0, 3.0), (159.5, 232.6), (18.0, 36.0)],
    [(3.0, 4.0), (197.6, 293.9), (20.0, 40.0)],
    [(4.0, 6.0), (229.8, 357.1), (24.0, 44.0)],
    [(6.0, 8.0), (279.2, 428.4), (30.0, 52.0)],
    [(8.0, 10.0), (318.6, 482.7), (32.5, 56.0)],
    [(10.0, 15.0), (365.0, 553.4), (41.0, 64.0)],
    [(15.0, 20.0), (422.0, 620.1), (48.0, 76.0)],
];

fn median(mut values: Vec<f32>) -> f32 {
    values.sort_by(f32::total_cmp);
    values[values.len() / 2]
}

/// The runs of samples that are faster than `threshold` at 500 Hz, each with its peak speed.
fn saccades(gaze: &[Vec3], threshold: f32) -> Vec<(std::ops::Range<usize>, f32)> {
    let speeds: Vec<f32> = gaze.windows(3).map(|three| degrees_between(three[0], three[2]) * 250.0).collect();
    let mut start = 1;
    let runs = speeds.chunk_by(|a, b| (*a > threshold) == (*b > threshold)).map(|run| {
        start += run.len();
        (start - run.len()..start, run.iter().copied().fold(0.0, f32::max))
    });
    runs.filter(|run| run.1 > threshold).collect()
}

fn directions(trace: &[AgentState]) -> Vec<Vec3> {
    trace.iter().map(|ada| ada.pose.gaze.direction()).collect()
}

#[test]
fn the_default_personality_measures_as_human_from_the_csv_alone_and_as_the_manual_shows() {
    let folder = Folder::with(&[]);
    let csv = lookalive("run still_life --hz 500 --seconds 600 --pose -").output().unwrap().stdout;
    let rows = std::str::from_utf8(&csv).unwrap().lines().skip(1).map(|line| {
        let cells: Vec<&str> = line.split(',').collect();
        let [yaw, pitch, lid] = [8, 9, 12].map(|column| cells[column].parse::<f32>().unwrap());
        (Angles { yaw, pitch }.direction(), lid)
    });
    let (gaze, lids): (Vec<Vec3>, Vec<f32>) = rows.unzip();
    // The result should not hang on the detector's threshold.
    for threshold in [20.0, 30.0, 40.0] {
        let found = saccades(&gaze, threshold);
        for [sizes, speeds, durations] in HUMAN {
            let is_in = |value: f32, (least, most): (f32, f32)| (least..most).contains(&value);
            let bin = found
                .iter()
                .filter(|(run, _)| is_in(degrees_between(gaze[run.start - 1], gaze[run.end]), sizes));
            let (peaks, lengths): (Vec<f32>, Vec<f32>) =
                bin.map(|(run, peak)| (*peak, 2.0 * run.len() as f32)).unzip();
            let spread = median(peaks.iter().map(|peak| (peak / median(peaks.clone())).ln().abs()).collect());
            assert!(
                peaks.len() >= 20 && (0.06..0.2).contains(&spread),
                "{sizes:?}: {} {spread}",
                peaks.len()
            );
            let (peak, length) = (median(peaks), median(lengths));
            assert!(
                is_in(peak, speeds) && is_in(length, durations),
                "{threshold} {sizes:?}: {peak} {length}"
            );
        }
        let fixations = found.windows(2).map(|pair| 2.0 * (pair[1].0.start - pair[0].0.end) as f32);
        assert!((200.0..=300.0).contains(&median(fixations.collect())));
    }
    assert!((120..=220).contains(&lids.windows(2).filter(|pair| pair[0] < 0.7 && pair[1] >= 0.7).count()));

    let blinks: Vec<usize> = (1..lids.len()).filter(|&at| lids[at - 1] < 0.7 && lids[at] >= 0.7).collect();
    let logs: Vec<f32> = blinks.windows(2).map(|pair| ((pair[1] - pair[0]) as f32).ln()).collect();
    let mean = logs.iter().sum::<f32>() / logs.len() as f32;
    assert_near(
        (logs.iter().map(|it| (it - mean).powi(2)).sum::<f32>() / logs.len() as f32).sqrt(),
        0.85,
        0.15,
    );

    folder.write("poses.csv", &csv);
    let table = String::from_utf8(folder.lookalive("measure poses.csv").output().unwrap().stdout).unwrap();
    assert!(!table.contains('*') && table.lines().count() == 32, "{table}");
    let manual = include_str!("../../docs/eyes.md");
    let numbers = |line: &str| {
        line[11..].split([' ', '-', '°']).filter_map(|word| word.parse().ok()).collect::<Vec<f64>>()
    };
    for line in table.lines().take(11).skip(1).filter(|line| !line.is_empty()) {
        let shown = manual.lines().find(|shown| shown.starts_with(&line[..10])).unwrap();
        // Another platform's rounding may lead to other looks. The counts are left out.
        numbers(line)
            .into_iter()
            .zip(numbers(shown))
            .skip(1)
            .for_each(|(ours, shown)| assert_near(ours / shown, 1.0, 0.12));
    }
}

#[test]
fn measure_plays_a_scene_stars_what_is_not_human_and_says_what_is_wrong_with_a_file() {
    let head = "t,agent,gaze_yaw,gaze_pitch,lid\n";
    let folder = Folder::with(&[
        (
            "configs/scenes/s.ron",
            r#"(agents: [(name: "a", personality: "slow"), (name: "b", at: (0, 0, -50))])"#,
        ),
        ("configs/personalities/slow.ron", "(eyes: (speed: 0.5, fixation: 1), blink: (rate: 2))"),
        ("coarse.csv", &format!("\u{feff}{head}0,a,0,0,0\r\n0.1,a,0,0,0\r\n")),
        ("word.csv", &format!("{head}0,a,0,0,0\n0.002,a,left,0,0\n")),
        ("backwards.csv", &format!("{head}1,a,0,0,0\n0,a,0,0,0\n")),
        ("other.csv", "x,y\n1,2\n"),
    ]);
    let measured = |arguments: &str| {
        let output = folder.lookalive(&format!("measure {arguments}")).output().unwrap();
        (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
    };
    let starred = |agent: &str, row: &str| {
        let (_, table) = measured(&format!("s --seconds 100 --agent {agent}"));
        table.lines().find(|line| line.starts_with(row)).unwrap().contains('*')
    };
    assert!(["4 to 6", "fixations", "blinks"].into_iter().all(|row| starred("a", row) && !starred("b", row)));
    for (arguments, status, text) in [
        ("coarse.csv", 0, "10 samples a second are too few"),
        ("word.csv", 1, "word.csv:3: not as `run --pose` writes it: invalid float"),
        ("backwards.csv", 1, "backwards.csv:3: not as `run --pose` writes it: `t` is no later"),
        ("other.csv", 1, "missing field `t`"),
        ("none.csv", 2, "cannot open none.csv"),
        ("s --seconds 1 --agent c", 2, "no poses of an agent named `c`"),
    ] {
        assert_has(&measured(arguments).1, text);
        assert_eq!(measured(arguments).0, status, "{arguments}");
    }
}

#[test]
fn while_walking_gaze_stays_within_a_degree_of_its_point_between_saccades() {
    let point = vec3(1.5, 1.0, 9.0);
    for (place, radius) in [("[1.5, 1, 9]", 0.01), (r#""t""#, 0.01), (r#""t""#, 0.4)] {
        let scene = format!(
            r#"agents: [(name: "ada", script: "test")], targets: [(name: "t", at: (1.5, 1, 9), shape: Ball(radius: {radius}))]"#
        );
        let script = format!("me.gaze_override = {place}; me.walk_to([-1, 0, 4]); me.walk_to([0, 0, 9]);");
        let trace = Setup::scene(&scene).script(&script).hz(500).play(0.5).trace("ada", 6.5);
        let bob = trace.windows(2).filter(|pair| pair[1].pose.head.pitch > pair[0].pose.head.pitch).count();
        assert!(bob > 500, "the head bobs");
        let gaze = directions(&trace);
        let mut rests = vec![0];
        rests.extend(
            saccades(&gaze, 60.0).into_iter().flat_map(|(run, _)| [run.start.saturating_sub(4), run.end + 6]),
        );
        rests.push(trace.len());
        let mut worst = 0.0_f32;
        for rest in
            rests.chunks(2).filter_map(|ends| trace.get(ends[0]..ends[1])).filter(|rest| !rest.is_empty())
        {
            // On a large target, the point is where the fixation landed.
            let first = rest[0].pose;
            let point = if radius < 0.1 {
                point
            } else {
                first.eyes + first.gaze.direction() * first.eyes.distance(point)
            };
            let errors =
                rest.iter().map(|ada| degrees_between(ada.pose.gaze.direction(), point - ada.pose.eyes));
            worst = errors.fold(worst, f32::max);
        }
        println!("{place} {radius}: {worst:.2} degrees");
        assert!(worst < 1.0);
    }
}

#[test]
fn fixations_wander_over_a_target_and_over_the_eyes_and_mouth_of_a_face() {
    let spots = |target: &str, fields: &str| {
        let scene = format!(
            r#"agents: [(name: "ada", gaze_override: "{target}"), (name: "face", at: (0, 0, 1), yaw: 180)],
            targets: [(name: "picture", at: (0, 1.6, 4), shape: Box(size: (1.2, 0.4, 0.05)))]"#
        );
        let trace = Setup::scene(&scene).personality(fields).play(1.0).gazes("ada", 60.0);
        let ways: Vec<Vec3> = trace.iter().map(|gaze| gaze.fixation - Vec3::Y * 1.6).collect();
        let rests =
            ways.windows(2).filter(|pair| degrees_between(pair[0].normalize(), pair[1].normalize()) < 0.01);
        rests.map(|pair| pair[1]).collect::<Vec<_>>()
    };
    let picture = spots("picture", "");
    assert!(picture.iter().all(|spot| spot.x.abs() < 0.6 && spot.y.abs() < 0.2));
    assert!([-1.0, 1.0].into_iter().all(|side| picture.iter().any(|spot| spot.x * side > 0.35)));
    assert!(spots("picture", STARING).iter().all(|spot| spot.x.hypot(spot.y) < 0.001));

    let face = spots("face", "");
    let shares = [(0.033, 0.0), (-0.033, 0.0), (0.0, -0.07)].map(|(x, y)| {
        face.iter().filter(|spot| (spot.x - x).hypot(spot.y - y) < 0.015).count() as f64 / face.len() as f64
    });
    assert!(shares.iter().all(|&share| share > 0.15) && shares.iter().sum::<f64>() > 0.98, "{shares:?}");
}

#[test]
fn pursuit_starts_after_150_ms_is_smooth_to_30_degrees_a_second_and_catches_up_beyond() {
    for (speed, smooth) in [(10.0, 10.0), (25.0, 25.0), (60.0_f32, 30.0)] {
        let scene = r#"agents: [(name: "ada", gaze_override: "t")], targets: [(name: "t")]"#;
        let mut play = Setup::scene(scene).personality(STARING).hz(500).start();
        let target = play.id("t");
        let yaw_at = |tick: usize| -60.0 + speed * tick.saturating_sub(1000) as f32 / 500.0;
        let poses = (0..2000).map(|tick| {
            let at = Vec3::Y * 1.6 + Angles { yaw: yaw_at(tick), pitch: 0.0 }.direction() * 4.0;
            play.simulation().set_position(target, at).unwrap();
            play.run(0.002).agent("ada")
        });
        let trace: Vec<_> = poses.collect();
        assert_near(trace[1070].pose.gaze.yaw, -60, 0.01);
        let gaze = directions(&trace[1400..]);
        assert_near(
            median(gaze.windows(2).map(|pair| degrees_between(pair[0], pair[1]) * 500.0).collect()),
            smooth,
            1.0,
        );
        let lag =
            (1400..2000).map(|tick| (yaw_at(tick) - trace[tick].pose.gaze.yaw).abs()).fold(0.0, f32::max);
        let catch_ups = saccades(&gaze, 70.0).len();
        assert!(
            if speed < 30.0 { catch_ups == 0 && lag < 1.0 } else { catch_ups >= 4 && lag < 8.0 },
            "{speed}: {catch_ups} {lag}"
        );
    }
}

#[test]
fn the_eyes_turn_in_to_meet_at_the_target() {
    for (distance, vergence) in [(0.3, 12.0), (1.0, 3.61), (20.0, 0.18)] {
        let gaze = Setup::ada(&format!("me.gaze_override = [0, 1.6, {distance}];"))
            .personality(STARING)
            .play(2.0)
            .gaze("ada");
        let [left, right] = gaze.eyes.map(|eye| lookalive_engine::Angles::of(eye * Vec3::Z).yaw);
        assert_near(right - left, vergence, 0.02);
        assert!(gaze.fixation.abs_diff_eq(vec3(0.0, 1.6, distance), 0.01));
    }
}

fn blinks(trace: &[AgentState]) -> Vec<usize> {
    (1..trace.len()).filter(|&tick| trace[tick - 1].pose.lid < 0.8 && trace[tick].pose.lid >= 0.8).collect()
}

#[test]
fn blinks_come_17_times_a_minute_and_26_in_speech_and_mostly_with_great_shifts_if_there_are_any() {
    // Blinks cluster, so it takes four hours to bring the rate's standard error under 0.3.
    let played = |script: &str| blinks(&Setup::ada(script).hz(20).start().trace("ada", 240.0 * 60.0));
    assert_near(played("").len() as f64 / 240.0, 17, 1.0);
    assert_near(played("me.speaking = true;").len() as f64 / 240.0, 26, 1.5);
    for (metres, least, most) in [(2, 0.6, 0.9), (0, 0.0, 0.15)] {
        let script =
            format!("let x = {metres}.3; loop {{ me.gaze_override = [x, 1.6, 3]; x = -x; wait(6); }}");
        let blinks = played(&script);
        let evoked = blinks.iter().filter(|&tick| tick % 120 < 5).count() as f64 / 2400.0;
        assert!((least..most).contains(&evoked), "{evoked}");
        assert_near(blinks.len() as f64 / 240.0, 17, 1.0);
    }
    assert_eq!(blinks(&Setup::ada("").personality("blink: (rate: 0)").start().trace("ada", 60.0)), [0; 0]);
}

#[test]
fn a_lid_closes_in_80_ms_opens_in_200_and_follows_the_eyes_down() {
    let trace = Setup::ada("me.gaze_override = [0, 1.6, 3];").hz(1000).start().trace("ada", 5.0);
    let lids: Vec<f32> = trace.iter().map(|ada| ada.pose.lid).skip_while(|&lid| lid == 0.0).collect();
    let shut = lids.iter().position(|&lid| lid == 1.0).unwrap();
    let open = lids.iter().position(|&lid| lid == 0.0).unwrap();
    assert!((78..=81).contains(&shut) && (295..=301).contains(&open), "{shut} {open}");

    let lid_at = |height: f64, droop: f64| {
        let fields = format!("blink: (rate: 0, droop: {droop}), head: (share: 0, sway: 0)");
        Setup::ada(&format!("me.gaze_override = [0, {height}, 2];"))
            .personality(&fields)
            .play(1.0)
            .agent("ada")
            .pose
            .lid
    };
    assert!(lid_at(1.6, 0.0) == 0.0 && lid_at(1.2, 0.0) > 0.1 && lid_at(0.6, 0.0) > 0.25);
    assert!(lid_at(1.6, 0.3) == 0.3 && lid_at(2.2, 0.3) < 0.15);
}
