//! The commands, their outputs and their exit statuses.

use serde_json::{Value, json};

use crate::support::{
    Folder, Live, PERSONALITY, SCENE, SCRIPT, STARING, assert_has, json_lines, lookalive, outcome,
};

const HALL: &str = r#"(agents: [(name: "ada", script: "test")], targets: [(name: "vase", at: (0, 1.6, 3)), (name: "lost", at: (0, 1, -9))])"#;

fn hall(script: &str) -> Folder {
    Folder::with(&[(SCENE, HALL), (SCRIPT, script), (PERSONALITY, "(pick: Ranked(highest: 1))")])
}

#[test]
fn run_prints_what_scripts_say_and_who_looked_at_what() {
    let (status, out, err) = outcome(hall(r#"wait(1); print("hello");"#).lookalive("run test"));
    assert_eq!((status, err.as_str()), (0, ""));
    for part in [
        "1.00  ada: hello",
        "test: 30.0 s, 1 agent, seed 0",
        "ada (default), 1 shift of gaze",
        "vase  100%",
        "Nobody looked at: lost",
    ] {
        assert_has(&out, part);
    }
}

#[test]
fn events_on_standard_output_are_all_that_it_carries() {
    let folder = hall(r#"wait(1); print("a \"b\"\n"); me.idle(0.5);"#);
    let events =
        json_lines(&folder.lookalive("run test --seconds 2 --events - --explain").output().unwrap().stdout);
    let candidate = json!({"name": "vase", "interest": 4.5, "importance": 1.0, "distance": 3.0, "time_looked_at": 0.0,
        "novelty": 5.0, "motion": 0.0, "task_relevance": 0.0, "bonus": 0.0, "momentum": 0.0, "speech": 0.0, "game": 0.0, "joint": null,
        "salience": 0.1072, "inhibition": 0.0});
    let task = |t, state| json!({"t": t, "event": "task", "agent": "ada", "id": 1, "task": "idle", "layer": "base", "state": state, "reason": null});
    let expected = [
        json!({"t": events[0]["t"], "event": "look", "agent": "ada", "at": "vase", "why": "highest", "candidates": [candidate]}),
        json!({"t": 1.0, "event": "print", "agent": "ada", "text": "a \"b\"\n"}),
        task(1.0, "started"),
        task(1.5, "succeeded"),
    ];
    assert_eq!(events, expected);
    let plain = json_lines(&folder.lookalive("run test --seconds 2 --events -").output().unwrap().stdout);
    assert_eq!(plain[0].get("candidates"), None);
}

#[test]
fn explain_without_events_explains_in_the_terminal() {
    let (_, out, _) = outcome(hall("").lookalive("run test --seconds 1 --explain"));
    assert_has(
        &out,
        "ada looks at vase (highest)\n             4.5  vase: importance 1, distance 3.0, time_looked_at 0.0, novelty 5.0; \
         salience 0.11, inhibition 0.00\n",
    );
}

#[test]
fn poses_have_a_row_for_each_agent_and_tick_and_names_stay_text() {
    let scene =
        r#"(agents: [(name: "=1+1", at: (1, 0, 2), yaw: 90), (name: "Zoë, \"Z\"", at: (0, 0, -50))])"#;
    let folder = Folder::with(&[(SCENE, scene), (PERSONALITY, &format!("({STARING}, blink: (rate: 0))"))]);
    let (_, out, _) = outcome(folder.lookalive("run test --seconds 0.5 --hz 10 --pose -"));
    let rows: Vec<&str> = out.lines().collect();
    assert_eq!(rows.len(), 1 + 2 * 5);
    assert_eq!(
        rows[0],
        "t,agent,x,y,z,body_yaw,head_yaw,head_pitch,gaze_yaw,gaze_pitch,eye_yaw,eye_pitch,lid,head_roll"
    );
    assert_eq!(
        rows[9..],
        ["0.4,'=1+1,1,0,2,90,90,0,90,0,0,0,0,0", r#"0.4,"Zoë, ""Z""",0,0,-50,0,0,0,0,0,0,0,0,0"#]
    );
}

#[test]
fn stats_count_what_was_played() {
    let folder = hall("");
    folder.write(PERSONALITY, "(detection_interval_idle: 1, interval_jitter: 0)");
    let stats: Value =
        serde_json::from_str(&outcome(folder.lookalive("run test --seconds 10 --hz 30 --stats -")).1)
            .unwrap();
    assert_eq!(
        ["agents", "targets", "ticks", "scans"].map(|key| stats[key].as_u64().unwrap()),
        [1, 2, 300, 10]
    );
    let times = ["p50", "p99", "max"].map(|key| stats["tick_ms"][key].as_f64().unwrap());
    assert!(times.is_sorted() && stats["tick_ms"]["mean"].is_f64() && stats["load_ms"].is_f64());
}

#[test]
fn a_problem_in_the_files_or_a_failed_assert_gives_status_1() {
    let (status, out, err) = outcome(hall("\nlet x = ;").lookalive("run test --events -"));
    let error = &json_lines(out.as_bytes())[0];
    assert_eq!((status, &error["event"], &error["file"]), (1, &json!("error"), &json!(SCRIPT)));
    assert_eq!((&error["line"], &error["column"]), (&json!(2), &json!(9)));
    assert_has(&err, "--> scripts/test.rhai:2:9");

    let (status, out, err) = outcome(hall(r#"wait(1); assert(false, "no");"#).lookalive("run test"));
    assert_eq!(status, 1);
    assert_has(&err, "assertion failed: no");
    assert_has(&out, "test: 30.0 s");
}

#[test]
fn a_wrong_call_gives_status_2() {
    let calls = [
        ("run", "<SCENE>"),
        ("run tset", "did you mean `test`?"),
        ("run elsewhere/hall.ron", "cannot open"),
        ("run test --hz 5", "10..=1000"),
        ("run test --seconds -1", "seconds from 0"),
        ("run test --seconds NaN", "seconds from 0"),
        ("run test --threads 0", "--threads"),
        ("run test --events - --pose -", "two outputs"),
        ("run test --events no/such/folder.jsonl", "cannot create"),
        ("run test --events configs/scenes/test.ron", "a project's file"),
        ("play --screenshot a.png", "--seconds"),
        ("check nowhere", "cannot open"),
    ];
    let folder = hall("");
    for (call, message) in calls {
        let (status, out, err) = outcome(folder.lookalive(call));
        assert_eq!((status, out.as_str()), (2, ""), "{call}");
        assert_has(&err, message);
    }
}

#[test]
fn a_scene_is_found_by_name_from_inside_its_project_or_by_path_from_anywhere() {
    let (folder, outside) = (hall(r#"print("found");"#), Folder::with(&[]));
    folder.write("drafts/loose.ron", HALL);
    for (directory, scene) in
        [("scripts", "test"), ("scripts", "../configs/scenes/test.ron"), ("drafts", "loose.ron")]
    {
        let mut command = folder.lookalive(&format!("run {scene} --seconds 1"));
        command.current_dir(folder.path(directory));
        assert_has(&outcome(command).1, "ada: found");
    }
    let mut command = outside.lookalive("run --seconds 1");
    command.arg(folder.path(SCENE));
    assert_has(&outcome(command).1, "ada: found");
}

#[test]
fn check_lists_every_problem_in_a_project_or_in_one_file() {
    assert_eq!(outcome(lookalive("check")), (0, "No problems found.\n".into(), String::new()));
    let folder = hall("wakl();");
    folder.write("configs/personalities/unused.ron", "(capture: 2)");
    folder.write("loose.ron", "// A draft.\nPersonality(forget_after: -1)");
    let files = |arguments| {
        let (status, out, _) = outcome(folder.lookalive(arguments));
        let problems: Vec<Value> = serde_json::from_str(&out).unwrap();
        assert_eq!(status, i32::from(!problems.is_empty()));
        problems
            .iter()
            .map(|problem| format!("{}:{}", problem["file"].as_str().unwrap(), problem["line"]))
            .collect::<Vec<_>>()
    };
    assert_eq!(files("check --json"), ["configs/personalities/unused.ron:1", "scripts/test.rhai:1"]);
    assert_eq!(files("check --json configs/scenes/test.ron"), ["scripts/test.rhai:1"]);
    assert_eq!(files("check --json loose.ron"), ["loose.ron:2"]);
    assert_eq!(files("check --json configs/personalities/default.ron"), [""; 0]);
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_display_play_says_so_and_goes_on_with_main_or_the_demo() {
    let mut dead_display = lookalive("");
    dead_display.env("DISPLAY", ":4093");
    let no_project = Folder::with(&[]);
    for command in [lookalive(""), dead_display, no_project.lookalive("play")] {
        let (status, out, err) = outcome(command);
        assert_eq!(status, 0, "{err}");
        assert_has(&err, "No window: ");
        assert_has(&out, "main: 30.0 s, 5 agents");
    }
}

#[test]
fn files_as_people_save_them_give_the_same_result() {
    let files = [
        (SCENE, HALL.replace("ada", "Zoë").replace(", ", ",\n ")),
        (SCRIPT, "print(`é\nà`);\n me.idle(1);".into()),
    ];
    let run = |encode: fn(&str) -> Vec<u8>| {
        let folder = Folder::with(&[]);
        files.iter().for_each(|(path, text)| folder.write(path, encode(text)));
        outcome(folder.lookalive("run test --events -"))
    };
    let plain = run(|text| text.into());
    assert_has(&plain.1, r#""agent":"Zoë","text":"é\nà""#);
    assert_eq!(
        run(|text| format!("\u{feff}{}", text.replace("\n ", "\n\t").replace('\n', "\r\n")).into()),
        plain
    );
    assert_eq!(
        run(|text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()),
        plain
    );
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    for output in ["--events", "--pose"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = lookalive(&format!("run main --seconds 600 {output} -"));
        command.stdout(writer);
        let (status, _, err) = outcome(command);
        assert!(status == 0 && !err.contains("error"), "{err}");
    }
}

#[cfg(unix)]
#[test]
fn ctrl_c_ends_endless_play_with_its_summary() {
    let folder = hall(r#"print("playing");"#);
    let mut live = Live::start(folder.lookalive("run test --watch"));
    live.until("playing");
    live.interrupt();
    live.until("1 agent, seed 0");
    assert!(live.child.wait().unwrap().success());
}

#[test]
fn explain_gives_the_slope_the_drift_and_each_target_s_salience() {
    let events =
        json_lines(&lookalive("run trail --seconds 25 --explain --events -").output().unwrap().stdout);
    let steep =
        events.iter().find(|line| line["why"] == "path" && line["slope"].as_f64() > Some(15.0)).unwrap();
    assert!(steep["at"].is_null() && steep["drift"].is_f64() && steep["ahead"].as_f64().unwrap() < 3.5);
    let mut candidates = events.iter().filter_map(|line| line["candidates"].as_array()).flatten();
    assert!(candidates.any(|it| it["joint"] == "right_hand" && it["inhibition"].as_f64().unwrap() < 0.0));

    let (_, out, _) = outcome(lookalive("run trail --seconds 25 --explain"));
    for part in
        ["looks at the path (path)\n", "  drift to the path: slope 0°, ", ": salience 0.", "(the path)  "]
    {
        assert_has(&out, part);
    }
}
