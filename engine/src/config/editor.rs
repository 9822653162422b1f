//! Changes one value in a RON file, and leaves every other byte as it is.

use std::ops::Range;
use std::sync::Arc;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::scanner::without_comments;
use super::source::composed;
use super::{Document, Holder, Source, Value};

pub(super) const INDENT: &str = "    ";

/// A RON file that is being edited. The file keeps its own encoding, line ends and byte-order mark.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct RonEditor {
    path: String,
    text: String,
    encoding: &'static Encoding,
}

/// A byte range in a [`Source`], and the text that replaces the range.
pub(super) type Splice = (Range<usize>, String);

impl RonEditor {
    pub(crate) fn new(path: &str, bytes: &[u8]) -> Option<Self> {
        let encoding = Encoding::for_bom(bytes).map_or(UTF_8, |(encoding, _)| encoding);
        // The byte-order mark stays in the text, so that it is written back.
        let text = encoding.decode_without_bom_handling_and_without_replacement(bytes)?.into_owned();
        Some(Self { path: path.to_owned(), text, encoding })
    }

    pub(crate) fn source(&self) -> Arc<Source> {
        Source::new(&self.path, &self.text)
    }

    pub(crate) fn bytes(&self) -> Vec<u8> {
        // `encoding_rs` reads UTF-16, and does not write it.
        if self.encoding == UTF_16LE {
            self.text.encode_utf16().flat_map(u16::to_le_bytes).collect()
        } else if self.encoding == UTF_16BE {
            self.text.encode_utf16().flat_map(u16::to_be_bytes).collect()
        } else {
            self.text.clone().into_bytes()
        }
    }

    /// Returns the text that is written for a field such as `capture` or `pick.hold`. The outer `None` means that
    /// the file is not valid RON, and the inner `None` that the field is left out.
    pub(crate) fn written(&self, field: &str) -> Option<Option<String>> {
        Document::parse_with(&self.source(), |root| {
            field.splitn(2, '.').try_fold(root, member).map(|value| value.written().to_owned())
        })
    }

    /// Sets a field, and adds the field and its group if they are missing. Returns `None` if the file is not valid
    /// RON.
    pub(crate) fn set(&mut self, field: &str, holder: Holder, value: &str) -> Option<()> {
        self.splice(|text, root| {
            let Some((name, inner)) = field.split_once('.') else {
                return Some(put(text, root, true, field, field, value));
            };
            let label = if holder == Holder::Map { format!("{inner:?}") } else { inner.to_owned() };
            let whole = match (member(root, name), holder) {
                (Some(group), _) => return Some(put(text, group, false, inner, &label, value)),
                (None, Holder::Struct) => format!("({label}: {value})"),
                (None, Holder::Map) => format!("{{{label}: {value}}}"),
                (None, Holder::Variant(title)) => format!("{title}({label}: {value})"),
            };
            Some(put(text, root, true, name, name, &whole))
        })
    }

    /// Makes the changes that `plan` works out from the source's text and its root, which must be in the order of the text.
    pub(super) fn splice(&mut self, plan: impl FnOnce(&str, Value<'_>) -> Option<Vec<Splice>>) -> Option<()> {
        let source = self.source();
        let splices = Document::parse_with(&source, |root| plan(source.text(), root))??;
        let line_end = ["\r\n", "\r"].into_iter().find(|end| self.text.contains(end)).unwrap_or("\n");
        for (span, text) in splices.into_iter().rev() {
            let span = self.offset_of(span.start)..self.offset_of(span.end);
            self.text.replace_range(span, &text.replace('\n', line_end));
        }
        Some(())
    }

    /// Converts a byte offset in the [`Source`] to a byte offset in the saved text. The two differ because a source
    /// has no byte-order mark, only `\n` line ends, and composed accents.
    fn offset_of(&self, in_source: usize) -> usize {
        let mark = self.text.len() - self.text.trim_start_matches('\u{feff}').len();
        let length_in_source = |end: usize| composed(&self.text[mark..end]).replace("\r\n", "\n").len();
        let ends: Vec<usize> =
            (mark..=self.text.len()).filter(|&end| self.text.is_char_boundary(end)).collect();
        // Of several offsets that fit, the last splits neither a line end nor a letter from its accent.
        ends[ends.partition_point(|&end| length_in_source(end) <= in_source) - 1]
    }
}

pub(super) fn line_start(text: &str, offset: usize) -> usize {
    text[..offset].rfind('\n').map_or(0, |end| end + 1)
}

/// Returns the white space with which the line at `offset` begins.
pub(super) fn indent_at(text: &str, offset: usize) -> String {
    let line = &text[line_start(text, offset)..offset];
    line[..line.len() - line.trim_start().len()].to_owned()
}

pub(super) fn member<'d>(parent: Value<'d>, name: &str) -> Option<Value<'d>> {
    parent.members().into_iter().find_map(|(key, value)| (key == name).then_some(value))
}

/// Returns the splices that set one member of `parent`, in the order of the text. `label` is `name` as it is
/// written in RON. A new member goes last, on a line of its own if the closing bracket has its own line.
pub(super) fn put(
    text: &str,
    parent: Value<'_>,
    is_root: bool,
    name: &str,
    label: &str,
    value: &str,
) -> Vec<Splice> {
    if let Some(old) = member(parent, name) {
        return vec![(old.span(), value.to_owned())];
    }
    let whole = parent.span();
    let entry = format!("{label}: {value}");
    let at = |offset| offset..offset;
    if !parent.written().ends_with([')', '}']) {
        return vec![(at(whole.end), format!("({entry})"))];
    }
    let close = whole.end - 1;
    let last = parent.members().pop().map(|(_, last)| last.span());
    if !text[line_start(text, close)..close].trim().is_empty() {
        return vec![match last {
            Some(last) => (at(last.end), format!(", {entry}")),
            None if is_root => (at(close), format!("\n{INDENT}{entry},\n")),
            None => (at(close), entry),
        }];
    }
    on_a_new_line(text, whole, last, &entry)
}

/// Returns the splices that add an entry after `last`, in brackets of which the closing one begins its line.
pub(super) fn on_a_new_line(
    text: &str,
    whole: Range<usize>,
    last: Option<Range<usize>>,
    entry: &str,
) -> Vec<Splice> {
    let (close, at) = (whole.end - 1, |offset| offset..offset);
    let neighbour = last.as_ref().filter(|last| line_start(text, last.start) > whole.start);
    let indent =
        neighbour.map_or_else(|| indent_at(text, close) + INDENT, |last| indent_at(text, last.start));
    let lacks_comma = last.filter(|last| !without_comments(&text[last.end..close]).contains(','));
    let comma = lacks_comma.map(|last| (at(last.end), ",".to_owned()));
    comma.into_iter().chain([(at(line_start(text, close)), format!("{indent}{entry},\n"))]).collect()
}
