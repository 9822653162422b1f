//! The archives that `.ci/package` has made, used as a designer and a programmer would. The one for Windows runs under
//! Wine. `.ci/platforms` runs these tests.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::support::{Folder, Live, assert_has, json_lines, outcome};

/// Unpacks an archive into a folder with a space in its name, and returns the archive's own folder.
fn unpacked(folder: &Folder, system: &str) -> PathBuf {
    let name = format!("lookalive-{}-{system}-x86_64", env!("CARGO_PKG_VERSION"));
    let (archive, to) =
        (format!("{}/target/package/{name}", env!("CARGO_MANIFEST_DIR")), folder.path("My Tools"));
    fs::create_dir_all(&to).unwrap();
    match system {
        "windows" => succeeds(command("unzip", &to, &["-q", &format!("{archive}.zip")])),
        _ => succeeds(command("tar", &to, &["-xf", &format!("{archive}.tar.gz")])),
    };
    assert_has(&fs::read_to_string(to.join(&name).join("THIRD-PARTY.txt")).unwrap(), "==== rhai v");
    to.join(name)
}

fn command(program: impl AsRef<Path>, folder: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(program.as_ref());
    command.current_dir(folder).args(arguments).env("LC_ALL", "C.UTF-8");
    command
}

#[track_caller]
fn succeeds(command: Command) -> String {
    let (status, out, errors) = outcome(command);
    assert_eq!(status, 0, "{out}{errors}");
    out
}

struct Windows {
    program: PathBuf,
    game: PathBuf,
    folder: Folder,
}

impl Windows {
    fn with_new_project() -> Self {
        let folder = Folder::with(&[]);
        let program = unpacked(&folder, "windows").join("lookalive.exe");
        let windows = Self { program, game: folder.path("Games/Zoë's Game"), folder };
        succeeds(windows.lookalive_in(&windows.folder.path(""), &["new", r"Games\Zoë's Game"]));
        windows
    }

    fn lookalive_in(&self, folder: &Path, arguments: &[&str]) -> Command {
        command("wine", folder, &[&[self.program.to_str().unwrap()], arguments].concat())
    }

    fn lookalive(&self, arguments: &str) -> Command {
        self.lookalive_in(&self.game, &Vec::from_iter(arguments.split(' ')))
    }
}

#[test]
fn on_windows_any_spelling_of_a_path_and_either_line_ending_plays_the_same() {
    let windows = Windows::with_new_project();
    assert_has(&succeeds(windows.lookalive("check")), "No problems");
    let events = succeeds(windows.lookalive("run main --seconds 5 --events - --save first.save"));
    assert!(events.lines().count() > 5);
    for kind in ["configs/scenes", "configs/personalities", "scripts"] {
        for file in fs::read_dir(windows.game.join(kind)).unwrap().map(|entry| entry.unwrap().path()) {
            let text = fs::read_to_string(&file).unwrap();
            fs::write(file, format!("\u{feff}{}", text.replace('\n', "\r\n"))).unwrap();
        }
    }
    let with_drive =
        format!("Z:{}", windows.game.join("configs/scenes/main.ron").display()).replace('/', "\\");
    for path in
        [r"configs\scenes\main.ron", r".\CONFIGS\Scenes\MAIN.RON", &with_drive, &with_drive.to_lowercase()]
    {
        let run = |more: &[&str]| {
            succeeds(windows.lookalive_in(&windows.game, &[&["run", path, "--events", "-"], more].concat()))
        };
        assert_eq!(run(&["--seconds", "5"]), events, "{path}");
        assert!(!run(&["--seconds", "1", "--load", "first.save"]).contains("reload"), "{path}");
    }

    fs::write(windows.game.join("configs/personalities/odd.ron"), "(\r\n  capture: 9,\r\n)").unwrap();
    let (status, out, _) = outcome(windows.lookalive(r"check Configs\Personalities\ODD.ron"));
    assert!(
        status == 1 && out.contains("configs/personalities/odd.ron:2:12") && !out.contains('\x1b'),
        "{out}"
    );
}

#[test]
fn on_windows_a_save_in_place_or_by_rename_is_reloaded() {
    let windows = Windows::with_new_project();
    let script = windows.game.join("scripts/own.rhai");
    fs::write(windows.game.join("configs/scenes/own.ron"), r#"(script: "own")"#).unwrap();
    fs::write(&script, r#"print("first");"#).unwrap();
    let live = Live::start(windows.lookalive("run own --watch --seconds 120"));
    live.until("first");
    fs::write(&script, "print(\"second\");\r\n").unwrap();
    live.until("second");
    fs::write(windows.game.join("scripts/own.tmp"), r#"print("third");"#).unwrap();
    succeeds(command(
        "wine",
        &windows.game,
        &["cmd", "/c", "move", "/y", r"scripts\own.tmp", r"scripts\own.rhai"],
    ));
    live.until("third");
}

#[test]
fn a_game_saved_on_linux_goes_on_on_windows_and_comes_back() {
    let windows = Windows::with_new_project();
    let linux = unpacked(&windows.folder, "linux").join("lookalive");
    let demo = windows.folder.path("");
    let on_linux = |arguments: &str| succeeds(command(&linux, &demo, &Vec::from_iter(arguments.split(' '))));
    let on_windows =
        |arguments: &str| succeeds(windows.lookalive_in(&demo, &Vec::from_iter(arguments.split(' '))));
    let lines = |events: String| {
        Vec::from_iter(
            json_lines(events.as_bytes())
                .into_iter()
                .filter(|it| it["event"] == "say")
                .map(|it| it["text"].clone()),
        )
    };
    on_linux("run tour --seconds 10 --save tour.save");
    let expected = lines(on_linux("run tour --load tour.save --seconds 30 --events -"));
    // Each save replaces the file that it was loaded from.
    let mut said = lines(on_windows("run tour --load tour.save --seconds 15 --save tour.save --events -"));
    said.extend(lines(on_linux("run tour --load tour.save --seconds 15 --events -")));
    assert!(said.len() > 2 && said == expected, "{said:?} {expected:?}");
}

#[test]
fn the_c_example_builds_from_each_archive_and_plays() {
    let mut outputs = Vec::new();
    for (system, is_static) in [("linux", "OFF"), ("windows", "OFF"), ("windows", "ON")] {
        let folder = Folder::with(&[]);
        let root = unpacked(&folder, system);
        let (example, build) = (root.join("c/example"), format!("build_{is_static}"));
        let cross = ["-DCMAKE_SYSTEM_NAME=Windows", "-DCMAKE_C_COMPILER=x86_64-w64-mingw32-gcc"];
        let mut configure = command(
            "cmake",
            &example,
            &["-S", ".", "-B", &build, &format!("-DLOOKALIVE_STATIC={is_static}")],
        );
        configure.args(cross.iter().filter(|_| system == "windows"));
        succeeds(configure);
        succeeds(command("cmake", &example, &["--build", &build]));
        let mut game = match system {
            "windows" => command("wine", &example, &[&format!("{build}/game.exe")]),
            _ => command(example.join(build).join("game"), &example, &[]),
        };
        game.env("WINEPATH", if is_static == "ON" { PathBuf::new() } else { root.join("c/lib") });
        outputs.push(succeeds(game).replace('\r', ""));
    }
    assert!(
        outputs
            .iter()
            .all(|output| output.contains("The sergeant has arrived.") && output.contains("looks at thief"))
    );
    assert_eq!(outputs[1], outputs[2]);
}

#[test]
fn the_csharp_example_builds_from_the_package_alone() {
    let project = r#"<Project Sdk="Microsoft.NET.Sdk">
        <PropertyGroup><OutputType>Exe</OutputType><TargetFramework>net8.0</TargetFramework><NuGetAudit>false</NuGetAudit></PropertyGroup>
        <ItemGroup><PackageReference Include="Lookalive" Version="*" /></ItemGroup>
        </Project>"#;
    let program = include_str!("../../engine/plugins/csharp/Example/Program.cs");
    let folder = Folder::with(&[("game/game.csproj", project), ("game/Program.cs", program)]);
    let root = unpacked(&folder, "linux");
    let [source, example] = ["csharp", "c/example"].map(|part| root.join(part).display().to_string());
    let dotnet = |arguments: &[&str]| {
        let mut dotnet = command("dotnet", &folder.path("game"), arguments);
        dotnet.env("NUGET_PACKAGES", folder.path("packages"));
        succeeds(dotnet)
    };
    dotnet(&["build", "--disable-build-servers", "--source", &source]);
    assert_has(&dotnet(&["run", "--no-build", &example]), "The sergeant has arrived.");
}
