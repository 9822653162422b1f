//! Tests the workbench on small scenes in memory, with no display.

use lookalive_engine::glam::{Vec2, Vec3, vec2, vec3};
use lookalive_engine::{FileChange, Options, Project};

use super::fields::{self, Scale};
use super::history::History;
use super::reasons::{self, HeadOwner};
use super::*;
use crate::playback::{Playback, StageSettings};

const SCENE: &str = "configs/scenes/shop.ron";
const SHOP: &str = r#"(
    camera: (at: (0, 5, 10), look_at: (0, 1, 0)),
    obstacles: [(name: "shelf", at: (2, 1, 2), shape: Box(size: (1.5, 2, 0.2)))],
    targets: [
        (name: "cake", at: (-1.5, 1, 2.5), importance: 6, tags: ["sweet"]),
        (name: "clock", at: (0, 2.4, 3), importance: 3),
        (name: "broom", at: (3, 1, 3)),
        (name: "door", at: (0, 1, -3)),
    ],
    agents: [(name: "mo", script: "mo"), (name: "you", at: (-4, 0, -2), driver: Player)],
)"#;

struct Bench {
    session: Session,
    camera: CameraRig,
}

impl Bench {
    fn new(script: &str) -> Self {
        let project = Project::from_files([
            (SCENE, SHOP),
            ("configs/scenes/yard.ron", r#"(agents: [(name: "al")])"#),
            ("configs/personalities/default.ron", "(detection_interval_idle: 0.3)"),
            ("scripts/mo.rhai", script),
        ]);
        let mut options = Options::default();
        options.explain = true;
        let playback = Playback::new(
            project,
            "shop",
            StageSettings { scene: Some("shop".into()), options, watching: None, save: None },
        );
        let mut bench = Self { session: Session::new(playback.unwrap()), camera: CameraRig::default() };
        bench.camera.fit(vec2(1280.0, 720.0), vec2(466.0, 291.0), vec2(932.0, 514.0));
        let frame = bench.frame();
        bench.camera.place_orbit(bench.session.playback.stage.camera(), &frame.things);
        bench.camera.aim(None, 0.0);
        bench
    }

    /// Lets real time pass, in frames of a tenth of a second. Each frame is slightly longer, so that rounding loses no
    /// tick.
    fn pass(&mut self, real_seconds: f64) -> &mut Self {
        for _ in 0..(10.0 * real_seconds).round() as u32 {
            self.session.advance(0.1 + 1e-9, &self.camera);
        }
        self
    }

    fn replay(&mut self) {
        self.session.replay();
        while self.session.replay_progress().is_some() {
            self.pass(0.1);
        }
    }

    fn frame(&mut self) -> std::rc::Rc<Frame> {
        self.session.frame(&self.camera)
    }

    fn looks(&self) -> Vec<String> {
        self.session.timeline.of_agent("mo").unwrap().looks.iter().map(ToString::to_string).collect()
    }

    fn notices(&self) -> Vec<&str> {
        self.session.notices.fresh().map(|notice| &*notice.text).collect()
    }

    fn ray_to(&self, point: Vec3) -> Ray {
        self.camera.ray_through(self.camera.project(point).unwrap().0)
    }

    fn reload(&mut self, path: &str, text: &str) {
        self.session.playback.stage.reload([FileChange::saved(path, text)]);
    }
}

#[test]
fn it_pauses_steps_and_slows() {
    let mut bench = Bench::new("");
    assert_eq!(bench.pass(1.0).frame().tick, 60);
    bench.session.speed = 0.25;
    assert_eq!(bench.pass(1.0).frame().tick, 75);
    bench.session.step(&bench.camera);
    assert_eq!(bench.pass(1.0).frame().tick, 76);
}

#[test]
fn the_past_is_as_it_was_and_plays_on_into_the_present() {
    let mut bench = Bench::new("me.walk_to([0, 0, 9]);");
    let then = bench.pass(2.0).frame();
    bench.pass(3.0).session.scrub_to(2.0);
    let again = bench.frame();
    let mo = again.agent("mo").unwrap().id;
    assert_eq!((again.tick, &again.agents), (120, &then.agents));
    assert_eq!(again.inspections[&mo].insight, then.inspections[&mo].insight);

    bench.session.apply_edit(ManualEdit::Put("cake".into(), Vec3::Y));
    assert!(bench.notices()[0].contains("past cannot be changed"));
    bench.session.step_back();
    assert_eq!(bench.frame().tick, 118);
    bench.session.step(&bench.camera);
    assert_eq!(bench.frame().tick, 120);

    bench.session.is_paused = false;
    assert_eq!((bench.pass(1.0).frame().tick, bench.session.now()), (180, 5.0));
    assert!(bench.pass(3.0).session.is_live() && bench.session.now() > 5.8);
}

#[test]
fn a_replay_does_again_all_that_was_done_by_hand() {
    let mut bench = Bench::new("");
    let by_hand = [
        ManualEdit::Drag("cake".into(), vec3(-1.0, 1.0, 2.0)),
        ManualEdit::Steer(Vec3::Z),
        ManualEdit::Put("clock".into(), vec3(0.5, 2.4, 3.0)),
        ManualEdit::Throw { from: vec3(0.0, 3.0, 8.0), at: vec3(0.0, 0.0, 2.0) },
        ManualEdit::Override("mo".into(), Some(Aim::Thing("door".into()))),
        ManualEdit::Override("mo".into(), None),
        ManualEdit::Steer(Vec3::new(0.1, 0.0, 1.0).normalize()),
        ManualEdit::Put("mo".into(), vec3(0.5, 0.0, 0.0)),
    ];
    for edit in by_hand {
        bench.pass(1.0).session.apply_edit(edit);
    }
    let before = bench.pass(1.0).frame();
    let looks = bench.looks();
    assert!(["cake, capture", "door, override"].iter().all(|it| looks.concat().contains(it)), "{looks:?}");
    bench.replay();
    let after = bench.frame();
    assert_eq!(
        (after.tick, &after.things, &after.agents, bench.looks()),
        (540, &before.things, &before.agents, looks)
    );
    assert!(bench.session.is_paused && after.agent("you").unwrap().pose.position.z > 5.0);
}

#[test]
fn a_replay_shows_the_same_moment_under_a_new_personality_beside_the_old_run() {
    let mut bench = Bench::new(r#"wait(1); print("hello");"#);
    bench.pass(9.0).session.scrub_to(6.0);
    for (field, value) in [("likes.sweet", "500"), ("pick.highest", "1000")] {
        bench.session.tune("default", field, Some(value));
    }
    bench.session.notices.unprinted.clear();
    bench.replay();
    assert_eq!((bench.frame().tick, bench.looks().len()), (360, 1));
    assert!(bench.looks()[0].contains("cake") && bench.notices() == ["replayed with today's files"]);
    assert_eq!((bench.session.notices.all.len(), bench.session.notices.unprinted.len()), (2, 1));
    assert_eq!(
        bench.session.unsaved(),
        ["not saved in default: likes.sweet: 500", "not saved in default: pick.highest: 1000"]
    );

    let frame = bench.frame();
    let Session { selected, timeline, earlier, .. } = &bench.session;
    let rows = lanes(&frame, selected.as_ref(), timeline, earlier.as_ref());
    assert!(
        matches!(rows[..], [Lane::Looks(..), Lane::Earlier(old), Lane::Looks(..)] if old.looks.len() > 1)
    );
}

#[test]
fn play_goes_on_from_the_past_at_once_with_what_was_done_by_hand_until_then() {
    let script = "let laps = 0; loop { wait(1); laps += 1; print(laps); }";
    let drag =
        |bench: &mut Bench, x| bench.session.apply_edit(ManualEdit::Put("cake".into(), vec3(x, 1.0, 2.5)));
    let [mut straight, mut rewound] = [(); 2].map(|()| Bench::new(script));
    for bench in [&mut straight, &mut rewound] {
        drag(bench.pass(2.0), -1.0);
        drag(bench.pass(2.2), 0.5);
    }
    drag(rewound.pass(2.0), 3.0);
    rewound.pass(2.0).session.scrub_to(4.4);
    rewound.session.play_from_here();
    assert!(rewound.session.now() > 3.8, "it starts from a recent save");
    rewound.pass(0.1);
    assert!(rewound.session.is_live() && !rewound.session.is_paused && rewound.session.earlier_end > 8.0);

    for bench in [&mut straight, &mut rewound] {
        while bench.session.playback.ticks < 600 {
            bench.session.step(&bench.camera);
        }
    }
    assert_eq!(rewound.frame().thing("cake").unwrap().position.x, 0.5);
    assert_eq!(
        (rewound.looks(), rewound.frame().agents[0].pose),
        (straight.looks(), straight.frame().agents[0].pose)
    );
}

#[test]
fn play_goes_on_from_the_past_under_today_s_files() {
    let mut bench = Bench::new("");
    bench.pass(9.0).session.scrub_to(6.0);
    let before = bench.looks();
    for (field, value) in [("likes.sweet", "500"), ("pick.highest", "1000")] {
        bench.session.tune("default", field, Some(value));
    }
    bench.session.play_from_here();
    let looks = bench.pass(6.0).looks();
    assert_eq!(looks[..2], before[..2]);
    let last = bench.session.timeline.of_agent("mo").unwrap().looks.back().unwrap();
    assert!(last.start < 8.0 && last.to_string().contains("cake"), "{looks:?}");
}

#[test]
fn a_ball_flies_through_its_aim_and_replaces_the_last() {
    let mut bench = Bench::new("");
    let at = vec3(-3.0, 1.0, 1.0);
    for from in [vec3(0.0, 2.0, 6.0), vec3(-20.0, 30.0, 40.0)] {
        bench.session.apply_edit(ManualEdit::Throw { from, at });
        let misses = (0..90).map(|_| {
            bench.session.step(&bench.camera);
            bench.frame().thing("thrown_ball").unwrap().position.distance(at)
        });
        assert!(misses.fold(f32::MAX, f32::min) < 0.15 && bench.frame().things.len() == 8);
    }
}

#[test]
fn a_broken_scene_is_not_replayed_and_another_can_be_opened() {
    let mut bench = Bench::new("");
    bench.pass(1.0).reload(SCENE, "(agents: [");
    bench.replay();
    assert!(bench.notices()[0].contains("cannot start again") && bench.frame().things.len() == 7);
    bench.session.open(Some("yard"));
    assert_eq!((bench.frame().tick, bench.session.selected.as_deref()), (0, Some("al")));
}

#[test]
fn a_reload_is_announced_while_paused_and_for_five_seconds() {
    let mut bench = Bench::new("");
    bench.session.is_paused = true;
    bench.reload("scripts/mo.rhai", "wait(1);");
    assert_eq!(bench.pass(4.0).notices(), ["reloaded scripts/mo.rhai"]);
    assert!(bench.pass(2.0).notices().is_empty() && bench.session.notices.all.len() == 1);
}

#[test]
fn a_full_history_still_reaches_the_start_and_is_finest_near_now() {
    let mut bench = Bench::new("");
    let mut history = History::with_room(40 * bench.frame().bytes().cast_signed());
    for _ in 0..600 {
        history.keep(std::rc::Rc::into_inner(bench.pass(0.1).frame()).unwrap());
    }
    let kept: Vec<f64> =
        std::iter::successors(Some(0.0), |&time| Some(history.after(time)?.time)).skip(1).collect();
    assert!((35..=41).contains(&kept.len()) && kept[0] == 0.1 && kept[kept.len() - 3] > 59.7, "{kept:?}");
    assert!(kept.windows(2).all(|pair| pair[1] - pair[0] < 0.11 + 0.4 * (60.0 - pair[0])), "{kept:?}");
}

#[test]
fn a_click_finds_the_nearest_thing_or_else_the_ground() {
    let mut bench = Bench::new("");
    let frame = bench.frame();
    assert!(bench.camera.project(Vec3::Y).unwrap().0.distance(vec2(466.0, 291.0)) < 0.01);
    let name_at =
        |point| pick(&frame, bench.ray_to(point), None).unwrap().thing.map_or("ground", |it| &it.name);
    let points = [vec3(0.0, 0.4, 0.0), vec3(-1.5, 1.0, 2.5), vec3(2.0, 1.5, 2.0), vec3(-3.0, 0.0, 2.0)];
    assert_eq!(points.map(name_at), ["mo", "cake", "shelf", "ground"]);
    assert!(pick(&frame, bench.ray_to(points[3]), None).unwrap().point.distance(points[3]) < 0.01);
}

#[test]
fn each_shot_goes_with_the_agent() {
    let mut bench = Bench::new("me.walk_to([6, 0, 0]);");
    let frame = bench.pass(3.0).frame();
    let mo = frame.agent("mo").unwrap();
    let ahead = [Shot::Follow, Shot::Face, Shot::Eyes].map(|shot| {
        bench.camera.cut_to(shot);
        bench.camera.aim(Some(mo), 0.1);
        (bench.camera.eye - mo.pose.eyes).x
    });
    assert!(ahead[0] < -4.0 && (1.0..3.0).contains(&ahead[1]) && ahead[2] == 0.0, "{ahead:?}");
    bench.camera.turn(Vec2::ONE);
    bench.camera.reset();
    bench.camera.place_orbit(bench.session.playback.stage.camera(), &frame.things);
    bench.camera.aim(Some(mo), 0.1);
    assert!(bench.camera.eye.distance(vec3(0.0, 5.0, 10.0)) < 1e-3);
}

#[test]
fn the_inspector_accounts_for_every_target_and_its_bars_add_up() {
    let frame = Bench::new("").pass(2.0).frame();
    let inspection = &frame.inspections[&frame.agent("mo").unwrap().id];
    let left_out: Vec<_> = reasons::left_out(&frame, &frame.agents[0], inspection)
        .iter()
        .map(|(name, why)| format!("{name} {why}"))
        .collect();
    assert_eq!(left_out, ["broom hidden by shelf", "door outside the box", "you outside the box"]);

    let mut decision = std::sync::Arc::unwrap_or_clone(inspection.insight.decision.clone().unwrap());
    let stacks = Stacks::of(&leaders(&decision, 6), false);
    assert_eq!((stacks.each.len(), stacks.terms.len()), (2, 9));
    for (stack, candidate) in stacks.each.iter().zip(&decision.candidates) {
        let drawn: f32 = stack.parts.iter().map(|part| (part.to - part.from).copysign(part.value)).sum();
        assert!((drawn - candidate.interest).abs() < 0.01);
        assert!(
            stack
                .parts
                .iter()
                .all(|it| stacks.share_along(it.from) >= 0.0 && stacks.share_along(it.to) <= 1.0)
        );
    }
    decision.at = Some(decision.candidates[1].name.clone());
    assert_eq!(leaders(&decision, 1), [&decision.candidates[1]]);
}

#[test]
fn the_inspector_knows_who_has_the_head() {
    let script = r#"wait(1); me.gaze_override = "cake"; wait(1); wait(me.look_at("clock", 1));
        wait(me.play("nod", 1)); me.gaze_override = (); me.gaze_active = false;"#;
    let mut bench = Bench::new(script);
    let holders = [0.5, 1.0, 1.0, 1.0, 1.0].map(|seconds| {
        let frame = bench.pass(seconds).frame();
        HeadOwner::of(&frame.agents[0], &frame.inspections[&frame.agents[0].id].insight)
    });
    assert_eq!(
        holders[..4],
        [HeadOwner::Automatic, HeadOwner::Override, HeadOwner::LookAt, HeadOwner::Animation].map(Some)
    );
    assert_eq!(holders[4], None);
}

#[test]
fn every_field_is_on_the_panel_once_and_can_be_found() {
    let settings = Bench::new("").session.playback.stage.settings("default").unwrap();
    let found =
        |filter| fields::grouped(&settings, filter).into_iter().flat_map(|group| group.1).collect::<Vec<_>>();
    assert_eq!((found("").len(), &*found("")[0].field), (settings.len(), "interest.importance"));
    assert_eq!([found(" Capture")[0], found("sleepy")[0]].map(|it| &*it.field), ["capture", "blink.droop"]);
    assert_eq!(fields::range(found("capture")[0]), "0 to 1, default 0.9");
    assert_eq!(
        ["capture", "forget_after"].map(|it| Scale::of(found(it)[0]).unwrap().is_logarithmic),
        [false, true]
    );
    assert_eq!(
        fields::plain_help(&found("moods")[0].help),
        "Other personalities that the agent can take on. See Moods."
    );
}

#[test]
fn the_timeline_follows_the_present_and_holds_still_while_it_is_scrubbed() {
    let mut time_range = TimeRange::default();
    let starts = [(10.0, 10.0), (100.0, 100.0), (80.0, 100.0), (50.0, 100.0), (70.0, 100.0), (5.0, 5.0)].map(
        |(shown, now)| {
            time_range.hold(shown, now);
            time_range.time_at(0.0)
        },
    );
    assert_eq!(starts, [0.0, 76.0, 76.0, 50.0, 50.0, 0.0]);
}

#[test]
fn a_time_ahead_is_played_to_and_what_is_printed_on_the_way_is_announced() {
    let mut bench =
        Bench::new(r#"wait(3); me.say("Fresh cake!", 1); wait(me.look_at("clock", 1)); print("done");"#);
    bench.pass(1.0).session.play_ahead(6.0);
    while bench.session.replay_progress().is_some() {
        bench.pass(0.1);
    }
    assert_eq!((bench.frame().tick, bench.session.is_paused, bench.notices()), (360, true, vec!["mo: done"]));
    let tasks = bench.session.timeline.of_agent("mo").unwrap().tasks.values().flatten();
    let mut labels = Vec::from_iter(tasks.map(|span| span.what.label()));
    labels.sort();
    assert_eq!(labels, ["look_at clock", "“Fresh cake!”"]);
}

#[test]
fn what_is_looked_at_is_never_left_out_and_the_others_get_the_real_reason() {
    let mut bench = Bench::new("");
    let talking = SHOP.replace("at: (-4, 0, -2), driver: Player", r#"at: (0.5, 0, 1.5), talking_with: "mo""#);
    let lantern = r#"targets: [(name: "lantern", parent: "mo", at: (0.3, 1.3, 0.6)),"#;
    bench.reload(SCENE, &talking.replace("targets: [", lantern));
    bench.pass(1.0);
    let (mut with_partner, mut with_others) = (0, 0);
    for _ in 0..200 {
        let frame = bench.pass(0.1).frame();
        let mo = frame.agent("mo").unwrap();
        let left_out = reasons::left_out(&frame, mo, &frame.inspections[&mo.id]);
        assert!(left_out.iter().all(|(name, _)| Some(*name) != mo.looking_at.as_ref()));
        // Nothing moves in this scene.
        assert!(left_out.iter().all(|(_, why)| !why.contains("came into view")), "{left_out:?}");
        assert!(left_out.contains(&(&"lantern".into(), "carried by mo".into())), "{left_out:?}");
        with_partner += usize::from(mo.cue == Some(lookalive_engine::Cue::Partner));
        with_others += usize::from(mo.cue == Some(lookalive_engine::Cue::Pause) && mo.looking_at.is_some());
    }
    assert!(with_partner > 20 && with_others > 5, "{with_partner} {with_others}");
}
