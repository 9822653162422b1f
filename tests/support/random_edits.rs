//! Half-finished saves of the shipped files, during play.

use std::ops::Range;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread;

use lookalive_engine::EventKind;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::{GIVE_UP, Play, Setup, shipped_files};

const ODD_NUMBERS: [&str; 13] = [
    "NaN",
    "inf",
    "-1",
    "0",
    "-0.0",
    "1e30",
    "1e-30",
    "0.001",
    "0,5",
    "100",
    "4294967296",
    "9223372036854775807",
    "99999999999999999999",
];
const ODD_TEXTS: [&str; 14] = ["\"", "“", ",", "(", ")", "]", "}", ";", "é", "/*", "\n", "me", "\\", "'"];

/// The stretches of a text, outside its comments, whose characters are all of a kind.
fn runs(text: &str, is_of_kind: fn(char) -> bool) -> Vec<Range<usize>> {
    let code = text.lines().map(|line| line.split("//").next().unwrap());
    let pieces = code.flat_map(|line| line.split(|c| !is_of_kind(c))).filter(|piece| !piece.is_empty());
    let start = |piece: &str| piece.as_ptr().addr() - text.as_ptr().addr();
    pieces.map(|piece| start(piece)..start(piece) + piece.len()).collect()
}

fn damage(text: &str, random: &mut Pcg32) -> String {
    let replace = |span: Range<usize>, with: &str| [&text[..span.start], with, &text[span.end..]].concat();
    let swap = |spans: Vec<Range<usize>>, random: &mut Pcg32| {
        let mut two = [0; 2].map(|_| spans.choose(random).unwrap().clone());
        two.sort_by_key(|span| span.start);
        let [a, b] = two;
        let between = text.get(a.end..b.start).unwrap_or_default();
        replace(a.start..b.end, &[&text[b], between, &text[a]].concat())
    };
    let (words, lines) = (runs(text, |c| c.is_alphanumeric() || c == '_'), runs(text, |_| true));
    let (word, numbers) =
        (words.choose(random).unwrap().clone(), runs(text, |c| c.is_ascii_digit() || c == '.'));
    match random.random_range(0..8) {
        0 => replace(word.start..text.ceil_char_boundary(word.start + random.random_range(1..30)), ""),
        1 => replace(lines.choose(random).unwrap().clone(), ""),
        2 => swap(words, random),
        3 => swap(lines, random),
        4 | 5 => {
            replace(numbers.choose(random).cloned().unwrap_or(word), ODD_NUMBERS.choose(random).unwrap())
        }
        6 => text[..text.floor_char_boundary(random.random_range(0..text.len()))].to_owned(),
        _ => replace(word.end..word.end, ODD_TEXTS.choose(random).unwrap()),
    }
}

/// The scene, and each file whose name it or one of the others has in quotes.
fn files_in_play<'a>(scene: &'a (String, String), all: &'a [(String, String)]) -> Vec<&'a (String, String)> {
    let mut used = vec![scene];
    while let Some(next) = all.iter().find(|file| {
        let name = file.0.rsplit(['/', '.']).nth(1).unwrap();
        let is_named = name == "default" || used.iter().any(|user| user.1.contains(&format!("\"{name}\"")));
        is_named && !file.0.starts_with("configs/scenes/") && !used.contains(file)
    }) {
        used.push(next);
    }
    used
}

/// Gives whether it was refused.
fn save(play: &mut Play, path: &str, text: &str) -> bool {
    play.save(path, text);
    while play.stage.bake_progress().is_some() {
        thread::yield_now();
        play.advance(0.0);
    }
    play.stage.problems().iter().for_each(|problem| assert!(problem.render().contains(problem.file())));
    play.reloads().iter().rfind(|reload| reload.0 == path).is_some_and(|reload| !reload.1)
}

/// Both play on, and must do and say the very same, leaving aside what they say of files.
fn assert_alike(plays: [&mut Play; 2], seconds: f64, edit: &str) {
    let [disturbed, calm] = plays.map(|play| {
        let mut events = std::mem::take(&mut play.run(seconds).events);
        events.retain(|it| {
            !matches!(it.kind, EventKind::Reload { .. } | EventKind::Error(_) | EventKind::Warning(_))
        });
        let simulation = play.stage.simulation();
        format!(
            "{events:?}\n{:?}\n{:?}",
            simulation.agents().collect::<Vec<_>>(),
            simulation.things().collect::<Vec<_>>()
        )
    });
    assert!(disturbed == calm, "after {edit}\n\n{disturbed}\n\n{calm}");
    assert!(!calm.contains("NaN,"), "after {edit}\n\n{calm}");
}

/// One stage gets every save, and its twin only those that were accepted. Gives how many were refused.
fn edit_during_play(scene: usize, all: &[(String, String)], edits: usize, begun: &Sender<String>) -> usize {
    let (files, mut random) = (files_in_play(&all[scene], all), Pcg32::seed_from_u64(scene as u64));
    let [mut disturbed, mut calm] = [0; 2].map(|_| Setup::files(all.to_vec()).hz(10).open(&all[scene].0));
    let outcomes = (0..edits).map(|_| {
        let (path, text) = files.choose(&mut random).unwrap();
        let damaged = damage(text, &mut random);
        let edit = format!("{path}, in {}, was saved as:\n{damaged}", all[scene].0);
        begun.send(edit.clone()).unwrap();
        let is_refused = save(&mut disturbed, path, &damaged);
        if !is_refused {
            save(&mut calm, path, &damaged);
        }
        assert_alike([&mut disturbed, &mut calm], 0.5, &edit);
        assert!(!save(&mut disturbed, path, text), "{edit}");
        save(&mut calm, path, text);
        assert_alike([&mut disturbed, &mut calm], 0.1, &edit);
        is_refused
    });
    outcomes.filter(|&is_refused| is_refused).count()
}

pub fn assert_edits_are_survived(edits: usize) {
    let mut all = shipped_files();
    // Large crowds would add only time.
    for (_, text) in &mut all {
        *text = text.replace("00, at:", ", at:").replace("count: 100,", "count: 4,");
    }
    let scenes: Vec<usize> =
        (0..all.len()).filter(|&index| all[index].0.starts_with("configs/scenes/")).collect();
    let each = edits.div_ceil(scenes.len());
    let (begun, latest) = mpsc::channel();
    let worker = thread::spawn(move || {
        scenes.iter().map(|&scene| edit_during_play(scene, &all, each, &begun)).sum::<usize>()
    });
    let mut last = String::new();
    loop {
        match latest.recv_timeout(GIVE_UP) {
            Ok(edit) => last = edit,
            Err(RecvTimeoutError::Timeout) => panic!("play hangs after {last}"),
            Err(RecvTimeoutError::Disconnected) => break,
        }
    }
    let refused = worker.join().unwrap_or_else(|_| panic!("it failed after {last}"));
    println!("{refused} of {edits} were refused");
    assert!((edits / 2..edits * 9 / 10).contains(&refused), "{refused}");
}
