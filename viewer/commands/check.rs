//! `lookalive check`.

use std::io::{self, Write};

use lookalive_engine::Project;

use crate::arguments::Check;
use crate::failure::Failure;
use crate::output::problem_as_json;

pub fn check(arguments: &Check) -> Result<(), Failure> {
    let problems = match Project::open(&arguments.path) {
        Ok(project) => project.opened_file().map_or_else(|| project.check(), |file| project.check_file(file)),
        // What is no path may be a scene's name, as it is for `run`.
        Err(error) => {
            let by_name = Project::open(".").ok().zip(arguments.path.to_str());
            by_name
                .and_then(|(project, name)| Some(project.check_file(&project.scene_path(name).ok()?)))
                .ok_or(error)?
        }
    };
    let mut out = io::stdout().lock();
    if arguments.json {
        writeln!(out, "{:#}", problems.iter().map(problem_as_json).collect::<serde_json::Value>())?;
    } else if problems.is_empty() {
        writeln!(out, "No problems found.")?;
    } else {
        problems.iter().try_for_each(|problem| writeln!(out, "{}\n", problem.render()))?;
    }
    Failure::unless_none(problems.len())
}
