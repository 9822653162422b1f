//! `lookalive check`.

use std::io::{self, Write};

use lookalive_engine::Project;

use crate::arguments::Check;
use crate::failure::Failure;
use crate::output::problem_as_json;

pub fn check(arguments: &Check) -> Result<(), Failure> {
    let project = Project::open(&arguments.path)?;
    let problems = project.opened_file().map_or_else(|| project.check(), |file| project.check_file(file));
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
