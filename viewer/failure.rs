//! The errors with which a command can end, and the exit status for each error.

use std::io;
use std::process::ExitCode;

use lookalive_engine::ProjectError;

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    /// The project's files have this many problems, which have already been shown.
    #[error("{} in the project's files", crate::output::counted(*.0, "problem"))]
    Problems(usize),
    #[error("{0}")]
    WrongCall(String),
    #[error(transparent)]
    Project(#[from] ProjectError),
    #[error("cannot write the output: {0}")]
    Output(#[from] io::Error),
    #[error("{0}")]
    Other(String),
}

impl Failure {
    pub fn unless_none(problems: usize) -> Result<(), Self> {
        if problems == 0 { Ok(()) } else { Err(Self::Problems(problems)) }
    }

    pub fn report(self) -> ExitCode {
        let status = match &self {
            // The reader closed the pipe on purpose, as `| head` does.
            Self::Output(error) if error.kind() == io::ErrorKind::BrokenPipe => return ExitCode::SUCCESS,
            Self::WrongCall(_) | Self::Project(_) => 2,
            Self::Problems(_) | Self::Output(_) | Self::Other(_) => 1,
        };
        crate::output::note(&format!("error: {self}"));
        ExitCode::from(status)
    }
}
