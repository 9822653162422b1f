//! A problem in a designer's file, and how it is shown.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

/// A problem in a file: where it is, its cause, and often how to mend it.
///
/// `Display` gives one line; [`render`](Self::render) adds an excerpt.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Diagnostic(Box<Parts>);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Parts {
    file: String,
    line: usize,
    column: usize,
    message: String,
    help: Option<String>,
    excerpt: String,
    marked_bytes: (usize, usize),
}

impl Diagnostic {
    /// A problem with a file as a whole.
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
        Self(Box::new(Parts {
            file: file.to_owned(),
            line,
            column: text[..marked.start].chars().count() + 1,
            message,
            help: None,
            excerpt: text.to_owned(),
            marked_bytes: (marked.start, marked.end),
        }))
    }

    pub(crate) fn with_help(self, help: impl Into<String>) -> Self {
        self.with_optional_help(Some(help.into()))
    }

    pub(crate) fn with_optional_help(mut self, help: Option<String>) -> Self {
        self.0.help = help;
        self
    }

    /// The file's path from the project's folder, with `/` between its parts.
    pub fn file(&self) -> &str {
        &self.0.file
    }

    /// Counted from 1.
    pub fn line(&self) -> usize {
        self.0.line
    }

    /// In characters, counted from 1.
    pub fn column(&self) -> usize {
        self.0.column
    }

    /// The cause, followed by the way to mend it where one is known.
    pub fn message(&self) -> String {
        match &self.0.help {
            Some(help) => format!("{}; {help}", self.0.message),
            None => self.0.message.clone(),
        }
    }

    /// Several lines of plain text that show the faulty line with the fault underlined.
    pub fn render(&self) -> String {
        self.render_as(Level::ERROR)
    }

    /// The same, headed as a warning.
    pub fn render_as_warning(&self) -> String {
        self.render_as(Level::WARNING)
    }

    fn render_as(&self, level: Level<'_>) -> String {
        let Parts { file, line, message, help, excerpt, marked_bytes: (start, end), .. } = &*self.0;
        let snippet = Snippet::source(excerpt)
            .path(file)
            .line_start(*line)
            .annotation(AnnotationKind::Primary.span(*start..*end));
        let report = level
            .primary_title(message)
            .element(snippet)
            .elements(help.iter().map(|help| Level::HELP.message(help)));
        Renderer::plain().render(&[report])
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}: {}", self.file(), self.line(), self.column(), self.message())
    }
}

impl std::error::Error for Diagnostic {}
