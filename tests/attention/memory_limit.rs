//! An agent remembers at most `max_remembered` targets, unless a script or a sensor uses its memory.

use std::collections::BTreeMap;

use lookalive_engine::EventKind;

use crate::support::{Setup, assert_near, shipped_files};

/// Walks an agent past an important target and then 200 dull ones. Returns which of them the agent remembers.
fn remembered_after_a_walk(fields: &str) -> (bool, usize) {
    let dull: String =
        (0..200).map(|it| format!(r#"(name: "t{it}", at: (1, 1, {})),"#, 2.0 + 0.15 * it as f32)).collect();
    let scene = format!(
        r#"agents: [(name: "ada", sequence: "walk", {fields})], targets: [(name: "gem", at: (-1, 1, 2), importance: 10), {dull}]"#
    );
    let mut play = Setup::scene(&scene)
        .personality("max_remembered: 100, max_targets_in_range: 100")
        .file("configs/sequences/walk.ron", "(steps: [(do: WalkTo((0, 0, 27)))])")
        .file("configs/sensors/asks.ron", r#"(keys: [(key: "where", sense: LastSeen(tag: "gem"))])"#)
        .script("wait(100);")
        .play(20.0);
    let ada = play.agent("ada").id;
    let mut knows = |name: &str| {
        let target = play.id(name);
        play.simulation().last_seen(ada, target).unwrap().is_some()
    };
    (knows("gem"), (0..200).filter(|it| knows(&format!("t{it}"))).count())
}

#[test]
fn a_full_memory_forgets_dull_targets_first_and_a_memory_in_use_forgets_none() {
    let (knows_gem, dull) = remembered_after_a_walk("");
    assert!(knows_gem && (80..100).contains(&dull), "{dull}");
    assert_eq!(remembered_after_a_walk(r#"script: "test""#), (true, 200));
    assert_eq!(remembered_after_a_walk(r#"sensors: ["asks"]"#), (true, 200));
}

#[test]
fn no_shipped_scene_can_tell_the_default_limit_from_none() {
    let limited = shipped_files();
    let unlimited = limited.iter().map(|(path, text)| {
        (path.clone(), text.replacen("\nPersonality(", "\nPersonality(max_remembered: 9999, ", 1))
    });
    let unlimited: Vec<_> = unlimited.collect();
    assert!(unlimited.iter().all(|(path, text)| !path.contains("personalities") || text.contains("9999")));
    for (scene, _) in limited.iter().filter(|(path, _)| path.starts_with("configs/scenes/")) {
        let [(few, count), (all, _)] = [&limited, &unlimited].map(|files| {
            let mut play = Setup::files(files.clone())
                .hz(10)
                .options(|it| (it.explain, it.report_senses) = (false, false))
                .open(scene);
            let count = play.run(35.0).simulation().things().filter(|it| it.importance.is_some()).count();
            (play.events, count)
        });
        if count <= 48 {
            assert!(few == all, "{scene}");
            continue;
        }
        // In a crowd, one different look changes all later looks, so the shares of the reasons are compared.
        let shares = [few, all].map(|events| {
            let reasons: Vec<_> = events
                .iter()
                .filter_map(
                    |it| if let EventKind::Look { why, .. } = it.kind { Some(why.name()) } else { None },
                )
                .collect();
            let mut shares = BTreeMap::<_, f32>::new();
            reasons.iter().for_each(|&why| *shares.entry(why).or_default() += 1.0 / reasons.len() as f32);
            shares
        });
        println!("{scene} {shares:?}");
        for (why, &share) in &shares[1] {
            assert_near(shares[0].get(why).copied().unwrap_or(0.0), share, 0.02);
        }
    }
}
