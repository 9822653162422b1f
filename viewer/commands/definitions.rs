//! `lookalive definitions`.

use std::io::{self, Write};

use lookalive_engine::{Project, ProjectError};

use crate::failure::Failure;

pub fn definitions() -> Result<(), Failure> {
    let project = match Project::open(".") {
        Err(ProjectError::NoProject(_)) => Project::from_files::<&str, &str>([]),
        opened => opened?,
    };
    Ok(io::stdout().write_all(project.definitions().as_bytes())?)
}
