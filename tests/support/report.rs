//! Makes the page of `run --report`.

use super::{Folder, SCENE, SCRIPT};

pub const MARKUP: &str = "</title></style><script>document.title='ran'</script><img src=x>&amp;'";

pub fn page(folder: &Folder) -> String {
    let output = folder.lookalive("run test --seconds 20 --report report.html").output().unwrap();
    assert!(output.status.success(), "{output:?}");
    std::fs::read_to_string(folder.path("report.html")).unwrap()
}

/// Markup in every name, and in what a script prints and says.
pub fn marked_up() -> Folder {
    let scene = format!(
        r#"(agents: [(name: "a\"{MARKUP}", script: "test")], obstacles: [(name: "o{MARKUP}", at: (2, 1.6, 2))],
        targets: [(name: "seen{MARKUP}", at: (0, 1.6, 3)), (name: "hidden{MARKUP}", at: (3, 1.6, 3))])"#
    );
    let script = format!(r#"print("{MARKUP}"); me.say("{MARKUP}", 1); me.idle(9).timeout(1);"#);
    Folder::with(&[(SCENE, &scene), (SCRIPT, &script)])
}
