//! `lookalive check`.

use std::io::{self, Write};

use lookalive_engine::Project;

use crate::arguments::Check;
use crate::failure::Failure;
use crate::output::{Plain, counted, problem_as_json};

pub fn check(arguments: &Check) -> Result<(), Failure> {
    let problems = match Project::open(&arguments.path) {
        Ok(project) => project.opened_file().map_or_else(|| project.check(), |file| project.check_file(file)),
        // An argument that is not a path may be a scene's name, as it is for `run`.
        Err(error) => {
            let (project, name) = Project::open(".")
                .ok()
                .zip(arguments.path.to_str())
                .ok_or_else(|| Failure::WrongCall(error.to_string()))?;
            let path = project
                .scene_path(name)
                .map_err(|other| Failure::WrongCall(format!("{error}, and {other}")))?;
            project.check_file(&path)
        }
    };
    let errors = problems.iter().filter(|problem| !problem.is_warning()).count();
    let mut out = Plain(io::stdout().lock());
    let shown = if arguments.json {
        writeln!(out.0, "{:#}", problems.iter().map(problem_as_json).collect::<serde_json::Value>())
    } else {
        let verdict = match problems.len() {
            0 => "No problems found.\n".into(),
            warnings if errors == 0 => format!("No errors, and {}.\n", counted(warnings, "warning")),
            _ => String::new(),
        };
        problems
            .iter()
            .try_for_each(|problem| writeln!(out, "{}\n", problem.render()))
            .and_then(|()| write!(out, "{verdict}"))
    };
    // The exit status reports the errors even if the reader closes the pipe early.
    Failure::unless_none(errors).and(shown.map_err(Failure::from))
}
