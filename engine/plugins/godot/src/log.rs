//! Writes to Godot's output and debugger.

use std::fmt::Display;

use godot::global::{PrintLevel, PrintRecord, PrintSource, print_custom};
use lookalive_engine::Diagnostic;

use crate::files;

/// Reports a mistake that lies in no file of Lookalive's. `subject` is the node or the method that it concerns.
pub fn error(subject: &str, cause: impl Display) {
    let source = PrintSource { function: "Lookalive", file: subject, line: 0 };
    print(PrintLevel::Error, &format!("{subject}: {cause}"), source);
}

/// Reports a mistake at its file and line.
pub fn problem(problem: &Diagnostic) {
    let file = files::resource_path(problem.file()).to_string();
    let source = PrintSource { function: "Lookalive", file: &file, line: problem.line() as u32 };
    let level = if problem.is_warning() { PrintLevel::Warn } else { PrintLevel::Error };
    print(level, &described(problem), source);
}

pub fn described(problem: &Diagnostic) -> String {
    let notes: String = problem.notes().iter().flat_map(|note| [" (", note, ")"]).collect();
    format!("{}:{}: {}{notes}", files::resource_path(problem.file()), problem.line(), problem.message())
}

fn print(level: PrintLevel, message: &str, source: PrintSource<'_>) {
    print_custom(PrintRecord { level, message, rationale: None, source: Some(source), editor_notify: false });
}
