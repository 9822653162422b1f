//! Projects on disk, and the built program.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

/// Only a hang takes this long. No test measures speed.
pub const GIVE_UP: Duration = Duration::from_secs(120);

/// The program, with no display, run from the repository's own project.
pub fn lookalive(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_lookalive"));
    command.args(arguments.split_whitespace()).current_dir(env!("CARGO_MANIFEST_DIR"));
    command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    command
}

/// Exit status, standard output and standard error.
pub fn outcome(mut command: Command) -> (i32, String, String) {
    let output = command.output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8(output.stdout).unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

pub fn json_lines(bytes: &[u8]) -> Vec<Value> {
    bytes.lines().map(|line| serde_json::from_str(&line.unwrap()).unwrap()).collect()
}

/// The repository's own project, as pairs of path and text.
pub fn shipped_files() -> Vec<(String, String)> {
    // The tests that play every scene get a hundredth of the city's people. One test plays the whole city.
    let thinned = |text: String| {
        if text.contains("Twenty thousand") { text.replace("000, at:", "0, at:") } else { text }
    };
    whole_shipped_files().into_iter().map(|(path, text)| (path, thinned(text))).collect()
}

fn whole_shipped_files() -> Vec<(String, String)> {
    let folders = [
        "configs/personalities",
        "configs/agent_types",
        "configs/scenes",
        "configs/sequences",
        "configs/sensors",
        "configs/plans",
        "scripts",
    ];
    let files = folders.into_iter().flat_map(|folder| {
        fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap().map(move |entry| {
            let entry = entry.unwrap();
            (format!("{folder}/{}", entry.file_name().display()), fs::read_to_string(entry.path()).unwrap())
        })
    });
    let mut files: Vec<_> = files.collect();
    files.sort();
    files
}

pub struct Folder(TempDir);

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(TempDir::with_prefix("lookalive é ").unwrap());
        files.iter().for_each(|(path, text)| folder.write(path, text));
        folder
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), bytes).unwrap();
    }

    pub fn lookalive(&self, arguments: &str) -> Command {
        let mut command = lookalive(arguments);
        command.current_dir(self.0.path());
        command
    }
}

/// A running program whose standard output is read as it comes.
pub struct Live {
    pub child: Child,
    lines: Receiver<String>,
}

impl Live {
    pub fn start(mut command: Command) -> Self {
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let (sender, lines) = mpsc::channel();
        let out = BufReader::new(child.stdout.take().unwrap());
        std::thread::spawn(move || out.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
        Self { child, lines }
    }

    /// Presses Ctrl-C.
    #[cfg(unix)]
    pub fn interrupt(&self) {
        assert!(
            Command::new("sh")
                .arg("-c")
                .arg(format!("kill -INT {}", self.child.id()))
                .status()
                .unwrap()
                .success()
        );
    }

    /// The lines up to and with the first that holds `part`.
    #[track_caller]
    pub fn until(&self, part: &str) -> Vec<String> {
        let (start, mut lines) = (Instant::now(), Vec::<String>::new());
        while !lines.last().is_some_and(|line| line.contains(part)) {
            match self.lines.recv_timeout(GIVE_UP.saturating_sub(start.elapsed())) {
                Ok(line) => lines.push(line),
                Err(_) => panic!("no line held {part:?}: {lines:#?}"),
            }
        }
        lines
    }
}

impl Drop for Live {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}
