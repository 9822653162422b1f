//! The decoded text of a file, and locations in that text.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::{Arc, LazyLock, OnceLock};

use unicode_normalization::UnicodeNormalization;

use super::Diagnostic;
use super::scanner::{find_conflict_marker, without_comments};

const CONFLICT_HELP: &str =
    "keep one of the two versions, and delete the lines with `<<<<<<<`, `=======` and `>>>>>>>`";

/// Returns an error if a level or a model that is stored as text has a git conflict marker.
pub(crate) fn refuse_conflict(text: &str) -> Result<(), String> {
    match text.lines().position(|line| line.starts_with("<<<<<<<")) {
        Some(index) => {
            Err(format!("its line {} is a conflict marker from a git merge; {CONFLICT_HELP}", index + 1))
        }
        None => Ok(()),
    }
}

/// Returns the text in Unicode's composed form (NFC). A letter with an accent can be stored in two ways that look
/// the same.
pub(crate) fn composed(text: &str) -> Cow<'_, str> {
    if text.is_ascii() { text.into() } else { text.nfc().collect::<String>().into() }
}

/// A file's text with `\n` line ends and composed accents, and its path from the project's folder.
#[derive(Debug)]
pub(crate) struct Source {
    path: String,
    text: String,
    line_starts: OnceLock<Vec<usize>>,
}

impl Source {
    pub(crate) fn new(path: &str, text: &str) -> Arc<Self> {
        let mut text =
            composed(text.trim_start_matches('\u{feff}')).replace("\r\n", "\n").replace('\r', "\n");
        if !text.ends_with('\n') {
            text.push('\n');
        }
        Arc::new(Self { path: path.to_owned(), text, line_starts: OnceLock::new() })
    }

    /// Decodes UTF-8, or UTF-16 with a byte-order mark. Any other encoding would be a guess, so it is refused.
    pub(crate) fn decode(path: &str, bytes: &[u8]) -> Result<Arc<Self>, Diagnostic> {
        let (text, _, is_damaged) = encoding_rs::UTF_8.decode(bytes);
        let source = Self::new(path, &text);
        let Some(start) =
            source.text.find(|it| it == '\0' || (is_damaged && it == char::REPLACEMENT_CHARACTER))
        else {
            return Ok(source);
        };
        let problem = source
            .at(start..start + 1)
            .problem("this character is neither UTF-8 nor UTF-16 with a byte-order mark");
        Err(problem.with_help("save the file with the encoding UTF-8"))
    }

    pub(crate) fn path(&self) -> &str {
        &self.path
    }

    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    pub(crate) fn at(self: &Arc<Self>, span: Range<usize>) -> Location {
        let span = self.text.floor_char_boundary(span.start)..self.text.ceil_char_boundary(span.end);
        Location { source: Arc::clone(self), span }
    }

    /// Returns the first location, outside any comment, at which a name is written in quotes.
    pub(crate) fn find_quoted(self: &Arc<Self>, name: &str) -> Option<Location> {
        self.all_quoted(name).into_iter().next()
    }

    /// Returns every location, outside any comment, at which a name is written in quotes.
    pub(crate) fn all_quoted(self: &Arc<Self>, name: &str) -> Vec<Location> {
        let (quoted, code) = (format!("{name:?}"), without_comments(&self.text));
        let found = self.text.match_indices(&quoted).filter(|&(start, _)| code.as_bytes()[start] == b'"');
        found.map(|(start, _)| self.at(start..start + quoted.len())).collect()
    }

    /// Returns a problem if the file has a git conflict marker. Call this for a file that cannot be parsed.
    pub(crate) fn merge_conflict(self: &Arc<Self>) -> Option<Diagnostic> {
        let start = find_conflict_marker(&self.text)?;
        Some(
            self.at(start..start + 7)
                .problem("this is a conflict marker from a git merge")
                .with_help(CONFLICT_HELP),
        )
    }

    /// Returns the byte offset of a line and a column in characters, both counted from 1.
    #[cfg(feature = "script")]
    pub(crate) fn offset(&self, line: usize, column: usize) -> usize {
        let span = self.line_span(line.clamp(1, self.line_starts().len()) - 1);
        let plain_end = (span.start + column.saturating_sub(1)).min(span.end);
        if self.text.as_bytes()[span.start..plain_end].is_ascii() {
            return plain_end;
        }
        let found = self.text[span.clone()].char_indices().nth(column.saturating_sub(1));
        found.map_or(span.end, |(index, _)| span.start + index)
    }

    fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| {
            let breaks = self.text.match_indices('\n').map(|(index, _)| index + 1);
            std::iter::once(0).chain(breaks.filter(|&start| start < self.text.len())).collect()
        })
    }

    /// Returns the byte range of a line, without the line break.
    fn line_span(&self, index: usize) -> Range<usize> {
        let starts = self.line_starts();
        starts[index]..starts.get(index + 1).unwrap_or(&self.text.len()) - 1
    }
}

/// A span of bytes in a source, kept so that a problem found later can point at it.
#[derive(Clone, Debug)]
pub(crate) struct Location {
    source: Arc<Source>,
    span: Range<usize>,
}

impl Location {
    /// Returns the location of something that comes from a saved game, and so from no file.
    pub(crate) fn nowhere() -> Self {
        static EMPTY: LazyLock<Arc<Source>> = LazyLock::new(|| Source::new("saved game", ""));
        EMPTY.at(0..0)
    }

    pub(crate) fn file(&self) -> &str {
        self.source.path()
    }

    /// Returns the number and the trimmed text of the line on which the span starts.
    #[cfg(feature = "script")]
    pub(crate) fn line(&self) -> (usize, String) {
        let index = self.line_index();
        (index + 1, self.source.text[self.source.line_span(index)].trim().to_owned())
    }

    pub(crate) fn line_number(&self) -> usize {
        self.line_index() + 1
    }

    /// Returns the text from the end of the span to the end of the file.
    #[cfg(feature = "script")]
    pub(crate) fn what_follows(&self) -> &str {
        self.source.text.get(self.span.end..).unwrap_or_default()
    }

    /// Returns a key that identifies the location, and costs less to build than a [`problem`](Self::problem).
    pub(crate) fn key(&self) -> (String, usize) {
        (self.file().to_owned(), self.span.start)
    }

    fn line_index(&self) -> usize {
        self.source.line_starts().partition_point(|&start| start <= self.span.start) - 1
    }

    pub(crate) fn problem(&self, message: impl Into<String>) -> Diagnostic {
        let source = &self.source;
        let index = self.line_index();
        let line = source.line_span(index);
        let within = |offset: usize| offset.clamp(line.start, line.end) - line.start;
        let marked = within(self.span.start)..within(self.span.end);
        Diagnostic::on_line(source.path(), index + 1, &source.text[line], marked, message.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_usual_encoding_gives_the_same_text() {
        let saved = "\u{feff}(\r\n\tname: \"Zoë\")";
        let little: Vec<u8> = saved.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = saved.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for bytes in [saved.as_bytes(), &little, &big] {
            assert_eq!(Source::decode("a", bytes).unwrap().text(), "(\n\tname: \"Zoë\")\n");
        }
    }

    #[test]
    fn utf_16_without_its_mark_is_refused_with_the_way_out() {
        let bytes: Vec<u8> = "(a: 1)".encode_utf16().flat_map(u16::to_le_bytes).collect();
        let problem = Source::decode("a", &bytes).unwrap_err().to_string();
        assert!(
            problem.contains("byte-order mark") && problem.contains("save the file with the encoding UTF-8"),
            "{problem}"
        );
    }

    #[test]
    fn a_legacy_encoding_is_refused_at_the_character() {
        let problem = Source::decode("a", b"(\nname: \"Zo\xeb\")").unwrap_err();
        assert_eq!((problem.line(), problem.column()), (2, 10));
    }
}
