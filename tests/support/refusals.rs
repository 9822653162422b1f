//! Runs the real program under a cap on memory and time, and expects it to name a limit.

use std::fs::{self, File};
use std::thread::sleep;
use std::time::{Duration, Instant};

use super::{Folder, GIVE_UP, SCENE, SCRIPT, assert_has};

const CAP_KILOBYTES: u64 = 1_500_000;
pub const ADA: &str = r#"(agents: [(name: "ada", script: "test")])"#;

/// `stated` is the part of the manual that gives this limit and no other.
#[track_caller]
pub fn assert_refused(folder: &Folder, stated: &str, message: &str) {
    let rows = include_str!("../../docs/limits.md").lines().filter(|line| line.contains(stated));
    assert_eq!(rows.count(), 1, "the manual must give `{stated}` on exactly one line");
    let mut command = folder.lookalive("run test --hz 10 --seconds 60");
    let log = File::create(folder.path("log")).unwrap();
    let (mut child, began) =
        (command.stdout(log.try_clone().unwrap()).stderr(log).spawn().unwrap(), Instant::now());
    let peak = |id: u32| -> Option<u64> {
        let status = fs::read_to_string(format!("/proc/{id}/status")).ok()?;
        status.split("VmHWM:").nth(1)?.split_whitespace().next()?.parse().ok()
    };
    while child.try_wait().unwrap().is_none() {
        if peak(child.id()) > Some(CAP_KILOBYTES) || began.elapsed() > GIVE_UP {
            let peak = peak(child.id());
            child.kill().and_then(|()| child.wait()).unwrap();
            panic!("{message}: it took {peak:?} KB and {:?}", began.elapsed());
        }
        sleep(Duration::from_millis(5));
    }
    let log = fs::read_to_string(folder.path("log")).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(1), "{message}: {log}");
    assert_has(&log, message);
}

#[track_caller]
pub fn script(text: &str, stated: &str, message: &str) {
    assert_refused(&Folder::with(&[(SCENE, ADA), (SCRIPT, text)]), stated, message);
}

#[track_caller]
pub fn scene(text: &str, others: &[(&str, &str)], stated: &str, message: &str) {
    assert_refused(&Folder::with(&[&[(SCENE, text)], others].concat()), stated, message);
}
