//! A problem in a designer's file, and how it is shown.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use serde::{Deserialize, Serialize};

/// The most bytes of a line that are quoted on each side of a problem. A file may be one line of many megabytes.
const EXCERPT_MARGIN: usize = 200;
/// The longest message, in bytes. A message may quote a line of many megabytes.
const MAX_MESSAGE_BYTES: usize = 2000;

/// A problem in a file, with its position, its cause and often a fix.
///
/// `Display` prints one line; [`render`](Self::render) adds an excerpt and the notes.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Diagnostic(Box<DiagnosticData>);

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct DiagnosticData {
    file: String,
    line: usize,
    column: usize,
    message: String,
    help: Option<String>,
    excerpt: String,
    marked_bytes: (usize, usize),
    is_warning: bool,
    /// The script calls that led to the problem, innermost first.
    calls: Vec<String>,
    /// The name of the first agent that met the problem, and the number of other agents that met it.
    agents: Option<(String, usize)>,
}

impl Diagnostic {
    /// Creates a problem that concerns a whole file.
    pub(crate) fn in_file(file: &str, message: impl Into<String>) -> Self {
        Self::on_line(file, 1, "", 0..0, message.into())
    }

    pub(super) fn on_line(
        file: &str,
        line: usize,
        text: &str,
        marked: Range<usize>,
        message: String,
    ) -> Self {
        let start = text.floor_char_boundary(marked.start.saturating_sub(EXCERPT_MARGIN));
        let end = text.ceil_char_boundary(marked.start + EXCERPT_MARGIN);
        Self(Box::new(DiagnosticData {
            file: file.to_owned(),
            line,
            column: text[..marked.start].chars().count() + 1,
            message: shortened(message),
            excerpt: text[start..end].to_owned(),
            marked_bytes: (marked.start - start, marked.end.min(end) - start),
            ..DiagnosticData::default()
        }))
    }

    pub(crate) fn with_help(self, help: impl Into<String>) -> Self {
        self.with_optional_help(Some(help.into()))
    }

    pub(crate) fn with_optional_help(mut self, help: Option<String>) -> Self {
        self.0.help = help.map(shortened);
        self
    }

    pub(crate) fn into_warning(mut self) -> Self {
        self.0.is_warning = true;
        self
    }

    #[cfg(feature = "script")]
    pub(crate) fn within(mut self, calls: Vec<String>) -> Self {
        self.0.calls = calls;
        self
    }

    pub(crate) fn met_by(mut self, agent: Option<&str>) -> Self {
        self.0.agents = agent.map(|agent| (agent.to_owned(), 0));
        self
    }

    /// Returns the first problem on each line. Each further problem on that line adds one to the first problem's
    /// count of agents.
    #[cfg(feature = "script")]
    pub(crate) fn first_per_line<'a>(problems: impl IntoIterator<Item = &'a Self>) -> Vec<Self> {
        let mut firsts = std::collections::BTreeMap::<_, Self>::new();
        for problem in problems {
            match firsts.get_mut(&problem.place()) {
                Some(first) => {
                    if let Some((_, others)) = &mut first.0.agents {
                        *others += 1;
                    }
                }
                None => {
                    firsts.insert(problem.place(), problem.clone());
                }
            }
        }
        firsts.into_values().collect()
    }

    /// Returns the problem's file and line.
    pub(crate) fn place(&self) -> (&str, usize) {
        (self.file(), self.line())
    }

    /// Returns the file's path from the project's folder, with `/` between its parts.
    pub fn file(&self) -> &str {
        &self.0.file
    }

    /// Returns the line number, counted from 1.
    pub fn line(&self) -> usize {
        self.0.line
    }

    /// Returns the column, in characters, counted from 1.
    pub fn column(&self) -> usize {
        self.0.column
    }

    /// Returns whether the problem is only a warning: it may be no mistake at all, or a mistake that the next save
    /// mends.
    pub fn is_warning(&self) -> bool {
        self.0.is_warning
    }

    /// Returns the cause, followed by the fix if one is known.
    pub fn message(&self) -> String {
        match &self.0.help {
            Some(help) => format!("{}; {help}", self.0.message),
            None => self.0.message.clone(),
        }
    }

    /// Returns the notes on a problem that was met in play: the calls that led to the problem, innermost first, and
    /// then the agents that met it.
    pub fn notes(&self) -> Vec<String> {
        let agents = self.0.agents.iter().map(|(agent, others)| match others {
            0 => format!("for the agent `{agent}`"),
            _ => format!("for the agent `{agent}` and {others} more"),
        });
        self.0.calls.iter().cloned().chain(agents).collect()
    }

    /// Returns several lines of plain text that show the faulty line with the fault underlined.
    pub fn render(&self) -> String {
        let DiagnosticData { file, line, column, message, help, excerpt, marked_bytes: (start, end), .. } =
            &*self.0;
        let snippet = Snippet::source(excerpt)
            .path(file)
            .line_start(*line)
            .annotation(AnnotationKind::Primary.span(*start..*end));
        let report = if self.is_warning() { Level::WARNING } else { Level::ERROR }
            .primary_title(message)
            .element(snippet)
            .elements(self.notes().into_iter().map(|note| Level::NOTE.message(note)))
            .elements(help.iter().map(|help| Level::HELP.message(help)));
        // The renderer counts columns in the excerpt, which may lack the start of the line.
        let heading = |column: usize| format!("--> {file}:{line}:{column}");
        let counted = excerpt[..*start].chars().count() + 1;
        Renderer::plain().render(&[report]).replacen(&heading(counted), &heading(*column), 1)
    }
}

fn shortened(mut text: String) -> String {
    if text.len() > MAX_MESSAGE_BYTES {
        text.truncate(text.floor_char_boundary(MAX_MESSAGE_BYTES));
        text.push('…');
    }
    text
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}: {}", self.file(), self.line(), self.column(), self.message())
    }
}

impl std::error::Error for Diagnostic {}
