//! Tells the editor what the designer's files say, without playing them.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use lookalive_engine::{AgentState, Diagnostic, Options, Project, Spec, Stage};

use crate::files;
use crate::nodes::AgentFiles;

/// An agent as it would start, at the origin.
pub struct Preview {
    pub state: Option<AgentState>,
    pub problems: Vec<Diagnostic>,
}

struct Cache {
    project: Project,
    /// Each file's path and bytes, as the project has them.
    files: Vec<(String, Vec<u8>)>,
    agents: HashMap<AgentFiles, Rc<Preview>>,
}

thread_local!(static CACHE: RefCell<Cache> = RefCell::new(Cache::of(files::read_all())));

impl Cache {
    fn of(files: Vec<(String, Vec<u8>)>) -> Self {
        Self { project: Project::from_files(files.clone()), files, agents: HashMap::new() }
    }
}

/// Reads the files again, and returns whether any has changed.
pub fn take_in_saves() -> bool {
    let files = files::read_all();
    let has_changed = CACHE.with_borrow(|cache| cache.files != files);
    if has_changed {
        CACHE.set(Cache::of(files));
    }
    has_changed
}

/// Returns the names of some of the project's files, with commas between them.
pub fn names(list: impl FnOnce(&Project) -> Vec<&str>) -> String {
    CACHE.with_borrow(|cache| list(&cache.project).join(","))
}

pub fn agent(files: AgentFiles) -> Rc<Preview> {
    CACHE.with_borrow_mut(|Cache { project, agents, .. }| {
        let preview = agents.entry(files).or_insert_with_key(|files| {
            let mut stage = Stage::empty(project.clone(), Options::default());
            let state =
                stage.add_agent(files.added_to(Spec::unnamed())).and_then(|id| stage.simulation().agent(id));
            Rc::new(Preview { state: state.ok(), problems: stage.problems() })
        });
        Rc::clone(preview)
    })
}
