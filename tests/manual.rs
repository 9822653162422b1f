//! Every RON and Rhai example in the manual works.

use std::fs;
use std::path::Path;

use lookalive_engine::Diagnostic;

use crate::support::{Setup, shipped_files};

/// Each example names its file in a comment on its first line.
fn examples(page: &str) -> Vec<(String, String)> {
    let page = page.replace("\r\n", "\n");
    let blocks = page.split("```").skip(1).step_by(2);
    let code = blocks.filter_map(|block| block.strip_prefix("ron\n").or(block.strip_prefix("rhai\n")));
    code.map(|code| {
        (code.lines().next().unwrap().strip_prefix("// ").expect(code).to_owned(), code.to_owned())
    })
    .collect()
}

#[test]
fn each_page_s_examples_check_and_play_when_added_to_the_project_in_turn() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let pages = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let mut played = 0;
    for page in pages.filter(|path| path.extension().unwrap() == "md").chain([root.join("README.md")]) {
        let (mut setup, mut scene) = (Setup::files(shipped_files()).hz(10), "main".to_owned());
        for (path, text) in examples(&fs::read_to_string(&page).unwrap()) {
            setup = setup.file(&path, &text);
            if path.starts_with("configs/scenes/") {
                scene = path;
            }
            // A tag may be asked for an example before it is given.
            let problems = setup.project().check();
            assert!(problems.iter().all(Diagnostic::is_warning), "{}: {problems:#?}", page.display());
            setup.clone().open(&scene).run(40.0).assert_no_problems();
            played += 1;
        }
        assert_eq!(setup.project().check(), [], "{}", page.display());
    }
    assert!(played >= 22, "{played}");
}
