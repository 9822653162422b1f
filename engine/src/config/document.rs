//! Reads a RON file as values that carry their source positions.
//!
//! Each value is a slice of the source, which `ron` takes apart one level at a time. So every value
//! has a position, one bad value does not hide the next, and no tree is kept in memory.

use std::cell::RefCell;
use std::fmt;
use std::marker::PhantomData;
use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use ron::value::RawValue;
use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, SeqAccess, Visitor};

use super::recovery::read_past_errors;
use super::scanner::{is_in_word, with_plain_spaces, without_comments};
use super::{Diagnostic, Fields, Location, Source, suggest, syntax_errors};

use super::variation::{Variant, WHERE_ALLOWED};

const NAMED_FIELDS: &str = "named fields in round brackets, as in `(field: value)`";

/// The newest file format that this build reads.
const FORMAT: u64 = 1;
const MAX_QUOTE_CHARS: usize = 40;
/// The most problems that are reported for one file. Further problems would be repetitive and slow to report.
const MAX_PROBLEMS: usize = 500;

/// Collects the problems found while one file is read.
pub(crate) struct Document {
    source: Arc<Source>,
    /// The text that is parsed: the source's text, made [`parsable`] and with any syntax errors repaired. Byte
    /// offsets are the same in both texts.
    parsed: String,
    problems: RefCell<Vec<Diagnostic>>,
    pub(super) variant: RefCell<Option<Variant>>,
}

impl Document {
    /// Reads a file that holds one struct called `title`. Any problem at all refuses the file.
    pub(crate) fn read<T>(
        source: &Arc<Source>,
        title: &str,
        read: impl FnOnce(&mut Fields<'_>) -> T,
    ) -> Result<T, Vec<Diagnostic>> {
        let document = Self::new(source, parsable(source.text()));
        if let Ok(root) = ron::from_str(&document.parsed) {
            return document.read_root(root, title, read);
        }
        if let Some(conflict) = source.merge_conflict() {
            return Err(vec![conflict]);
        }
        let (repaired, mut errors) =
            read_past_errors(&document.parsed, |text| match ron::from_str::<&RawValue>(text) {
                Ok(_) => Ok(text.to_owned()),
                Err(_) => Err(syntax_errors::explain(source, text, title)),
            });
        let document = Self::new(source, repaired.unwrap_or_default());
        let root = ron::from_str(&document.parsed).ok();
        let mut others =
            root.and_then(|root| document.read_root(root, title, read).err()).unwrap_or_default();
        others.retain(|other| errors.iter().all(|error| error.line() != other.line()));
        errors.extend(others);
        Err(errors)
    }

    /// Parses a file and passes its root value to `look`, discarding any problems. Returns `None` if the file is
    /// not valid RON.
    pub(super) fn parse_with<T>(source: &Arc<Source>, look: impl FnOnce(Value<'_>) -> T) -> Option<T> {
        let document = Self::new(source, parsable(source.text()));
        Some(look(document.value(ron::from_str(&document.parsed).ok()?)))
    }

    fn new(source: &Arc<Source>, parsed: String) -> Self {
        Self { source: Arc::clone(source), parsed, problems: RefCell::default(), variant: RefCell::default() }
    }

    fn read_root<T>(
        &self,
        root: &RawValue,
        title: &str,
        read: impl FnOnce(&mut Fields<'_>) -> T,
    ) -> Result<T, Vec<Diagnostic>> {
        let result = self.value(root).fields(title).and_then(|mut fields| {
            fields.take("format").map_or(Some(()), accept_format)?;
            let result = read(&mut fields);
            fields.finish();
            Some(result)
        });
        let problems = self.problems.take();
        result.filter(|_| problems.is_empty()).ok_or(problems)
    }

    fn value<'d>(&'d self, raw: &'d RawValue) -> Value<'d> {
        // Trimming parses the value again, so a value is trimmed only where there may be a comment.
        let text = raw.get_ron().trim();
        let last_line = text.rsplit('\n').next().unwrap_or(text);
        let commented = text.starts_with('/') || last_line.contains('/');
        Value { document: self, text: if commented { raw.trim().get_ron() } else { text } }.chosen()
    }
}

/// Returns the text with plain spaces, and with no backslash that `ron` could refuse. Byte offsets do not change.
/// Whether a backslash is an escape or part of a path is decided when the value is read, from the source.
fn parsable(text: &str) -> String {
    let plain = with_plain_spaces(text, char::len_utf8);
    if !plain.contains('\\') {
        return plain;
    }
    let code = without_comments(&plain);
    let mut is_escaped = false;
    let masked = plain.char_indices().map(|(offset, character)| {
        let starts_escape = character == '\\' && !is_escaped && code.as_bytes()[offset] == b'"';
        is_escaped = starts_escape;
        if starts_escape && !plain[offset + 1..].starts_with(['"', '\\']) { '_' } else { character }
    });
    masked.collect()
}

/// Returns the text without the space and comments around it, or `None` if the text is not exactly one RON value.
pub(crate) fn lone_value(text: &str) -> Option<String> {
    // `ron` refuses a line comment that has no line break after it.
    Some(ron::from_str::<&RawValue>(&format!("{text}\n")).ok()?.trim().get_ron().to_owned())
}

fn accept_format(value: Value<'_>) -> Option<()> {
    let format = value.whole_number(&(1..=u64::MAX))?;
    if format > FORMAT {
        return value.refuse(
            format!("this file is in format {format}, but this Lookalive reads up to format {FORMAT}"),
            "update Lookalive",
        );
    }
    Some(())
}

pub(super) fn describe_range(range: &RangeInclusive<u64>) -> String {
    match range.end() {
        &u64::MAX => format!("{} up", range.start()),
        end => format!("{} to {end}", range.start()),
    }
}

/// One value in a document. Reading the value as the wrong type reports a problem and returns `None`.
#[derive(Clone, Copy)]
pub(crate) struct Value<'d> {
    pub(super) document: &'d Document,
    text: &'d str,
}

impl<'d> Value<'d> {
    pub(crate) fn written(self) -> &'d str {
        self.text
    }

    pub(crate) fn location(self) -> Location {
        self.document.source.at(self.span())
    }

    pub(super) fn span(self) -> Range<usize> {
        let start = self.text.as_ptr().addr() - self.document.parsed.as_ptr().addr();
        start..start + self.text.len()
    }

    /// Returns the fields of a struct, or the entries of a map.
    pub(super) fn members(self) -> Vec<(String, Self)> {
        let members =
            if self.text.starts_with('{') { self.entries() } else { self.body().map(|it| it.members()) };
        members.unwrap_or_default()
    }

    pub(crate) fn report(self, message: impl Into<String>, help: Option<String>) {
        let mut problems = self.document.problems.borrow_mut();
        let (message, help) = match problems.len() {
            ..MAX_PROBLEMS => (message.into(), help),
            MAX_PROBLEMS => (format!("this file has more than {MAX_PROBLEMS} problems"), None),
            _ => return,
        };
        let problem = self.location().problem(message).with_optional_help(help);
        // Each variant of a struct meets the same mistake.
        if self.document.variant.borrow().is_none() || !problems.contains(&problem) {
            problems.push(problem);
        }
    }

    /// Returns whether the value's file is still within the limit on problems.
    pub(super) fn can_be_reported(self) -> bool {
        self.document.problems.borrow().len() <= MAX_PROBLEMS
    }

    pub(crate) fn refuse<T>(self, message: impl Into<String>, help: impl Into<String>) -> Option<T> {
        self.report(message, Some(help.into()));
        None
    }

    pub(crate) fn expected<T>(self, what: &str) -> Option<T> {
        let first_line = self.with_backslashes().unwrap_or(self.text).lines().next().unwrap_or_default();
        let quote: String = first_line.chars().take(MAX_QUOTE_CHARS).collect();
        let cut = if quote.len() < self.text.len() { "…" } else { "" };
        let help = match self.split_title().0 {
            // A `OneOf` that is left unresolved in a variant has already been reported.
            "OneOf" if self.document.variant.borrow().is_some() => return None,
            "Between" if self.is_between() => {
                Some("`Between` is for numbers; write `OneOf([..])`".to_owned())
            }
            "Between" | "OneOf" => Some(WHERE_ALLOWED.to_owned()),
            "Some" => Some("write the value alone, without `Some(..)`".to_owned()),
            "None" => Some("leave the field out instead".to_owned()),
            _ if self.parse::<String>().is_some_and(|text| what.contains(&format!("`{text}`"))) => {
                Some("leave the quotes out".to_owned())
            }
            _ => None,
        };
        self.report(format!("expected {what}, found `{quote}{cut}`"), help);
        None
    }

    /// Deserialises the value without reporting a problem, so that the caller can try one form after another.
    pub(crate) fn parse<T: Deserialize<'d>>(self) -> Option<T> {
        ron::from_str(self.with_backslashes().unwrap_or(self.text)).ok()
    }

    /// Returns the value as it is written in the source, if the value is a quoted string that has a backslash.
    fn with_backslashes(self) -> Option<&'d str> {
        let is_quoted = self.text.ends_with(['"', '#']);
        let written = is_quoted.then(|| self.document.source.text().get(self.span()))??;
        (written.ends_with(['"', '#']) && written.contains('\\')).then_some(written)
    }

    /// Reads the path of a file, and returns it with `/` between its parts. A backslash in a Windows path starts no
    /// escape.
    pub(crate) fn path(self) -> Option<String> {
        let inside = self.with_backslashes().and_then(|text| text.strip_prefix('"')?.strip_suffix('"'));
        let literal = inside.filter(|text| !text.contains("\\u{") && !text.contains("\\\""));
        let path = literal.map_or_else(|| self.text(), |text| Some(text.replace("\\\\", "\\")))?;
        Some(path.replace('\\', "/"))
    }

    pub(crate) fn text(self) -> Option<String> {
        self.parse().or_else(|| match self.split_title() {
            _ if self.with_backslashes().is_some() => self
                .refuse("a backslash in this text starts no escape", "write `\\\\` for a backslash itself"),
            (word, "") if word != "None" => {
                self.refuse(format!("`{word}` needs quotes"), format!("write \"{word}\""))
            }
            _ => self.expected("text in double quotes"),
        })
    }

    pub(crate) fn is_text(self) -> bool {
        self.parse::<String>().is_some() || self.with_backslashes().is_some()
    }

    /// Returns the items of `[a, b]` or `(a, b)`, or `None` for any other value.
    pub(crate) fn items(self) -> Option<Vec<Self>> {
        if !self.text.starts_with(['[', '(']) {
            return None;
        }
        match self.parse::<Children<'d, &str>>()? {
            Children::Items(items) => Some(items.into_iter().map(|raw| self.document.value(raw)).collect()),
            Children::Entries(_) => None,
        }
    }

    /// Reads the items of `[a, b]`.
    pub(crate) fn list(self) -> Option<Vec<Self>> {
        let items = self.written().starts_with('[').then(|| self.items());
        items.flatten().or_else(|| self.expected("a list in square brackets"))
    }

    /// Reads a whole number within a range. The number may be written `5.0`.
    pub(super) fn whole_number(self, range: &RangeInclusive<u64>) -> Option<u64> {
        if self.is_between() {
            return self
                .between(|end| end.whole_number(range).map(|end| end as f64))
                .map(|it| it.round() as u64);
        }
        let is_whole = |number: &f64| number.fract() == 0.0 && (0.0..1e15).contains(number);
        let count = self.parse().or_else(|| self.parse().filter(is_whole).map(|number| number as u64));
        count
            .filter(|count| range.contains(count))
            .or_else(|| self.expected(&format!("a whole number from {}", describe_range(range))))
    }

    /// Returns whether the value's brackets hold values without field names.
    pub(crate) fn has_unnamed_values(self) -> bool {
        self.part(self.split_title().1).items().is_some_and(|items| !items.is_empty())
    }

    /// Reads the entries of `{"key": value}`.
    pub(crate) fn entries(self) -> Option<Vec<(String, Self)>> {
        let mut seen = std::collections::BTreeSet::new();
        let entries = self.pairs()?.into_iter().filter_map(|(written, value)| {
            let key = written.text()?;
            if !seen.insert(key.clone()) {
                return written.refuse(format!("the key \"{key}\" is written twice"), "remove one of them");
            }
            Some((key, value))
        });
        Some(entries.collect())
    }

    /// Reads the keys and the values of a map.
    pub(super) fn pairs(self) -> Option<Vec<(Self, Self)>> {
        let parsed = self.text.starts_with('{').then(|| self.parse::<Children<'d, &RawValue>>());
        let Some(Children::Entries(raw)) = parsed.flatten() else {
            return self.expected("a map such as `{\"key\": 1}`");
        };
        Some(
            raw.into_iter()
                .map(|(key, value)| (self.document.value(key), self.document.value(value)))
                .collect(),
        )
    }

    /// Reads the fields of `Title(a: 1)`, where the title may be left out.
    pub(crate) fn fields(self, title: &str) -> Option<Fields<'d>> {
        let (written, _) = self.split_title();
        if written.is_empty() || written == title {
            self.body()
        } else {
            self.expected(&format!("`{title}(..)` or just `(..)`"))
        }
    }

    /// Reads a name in quotes, and returns the item of `all` that has this name.
    pub(crate) fn one_of<T: Copy>(self, what: &str, all: &[T], name_of: fn(T) -> &'static str) -> Option<T> {
        let wanted = self.text()?;
        all.iter().copied().find(|&option| name_of(option) == wanted).or_else(|| {
            let help = suggest(&wanted, all.iter().copied().map(name_of));
            self.report(format!("there is no {what} named `{wanted}`"), help);
            None
        })
    }

    /// Reads an enum variant, and returns its title among `titles` and its fields. The brackets may be left out.
    pub(crate) fn variant(self, titles: &[&'static str]) -> Option<(&'static str, Fields<'d>)> {
        Some((self.title_among(titles)?, self.body()?))
    }

    /// Reads one of `calls`, and returns its title and its arguments by name. The arguments may be named or
    /// positional.
    pub(crate) fn call(
        self,
        calls: &[(&'static str, &'static [&'static str])],
    ) -> Option<(&'static str, Fields<'d>)> {
        let title = self.title_among(&calls.iter().map(|call| call.0).collect::<Vec<_>>())?;
        let (_, names) = calls.iter().find(|call| call.0 == title)?;
        let brackets = self.part(self.split_title().1);
        let arguments = match brackets.items() {
            // A lone vector needs no brackets of its own.
            Some(items) if items.len() == 3 && *names == ["place"] => vec![brackets],
            Some(items) if items.len() <= names.len() => items,
            Some(_) => return self.expected(&format!("`{title}({})`", names.join(", "))),
            None => return Some((title, self.body()?)),
        };
        Some((
            title,
            Fields::new(
                self,
                names.iter().zip(arguments).map(|(&name, value)| (name, value, value)).collect(),
            ),
        ))
    }

    fn title_among(self, titles: &[&'static str]) -> Option<&'static str> {
        let (written, _) = self.split_title();
        titles.iter().copied().find(|&title| title == written).or_else(|| {
            if written.is_empty() {
                return self.expected(&format!("`{}`", titles.join("` or `")));
            }
            self.part(written)
                .report(format!("unknown kind `{written}`"), suggest(written, titles.iter().copied()));
            None
        })
    }

    /// Reads the fields of a struct, whatever its title. A bare word, such as `true`, is refused.
    pub(crate) fn group(self) -> Option<Fields<'d>> {
        if self.split_title().1.is_empty() { self.expected(NAMED_FIELDS) } else { self.body() }
    }

    pub(super) fn body(self) -> Option<Fields<'d>> {
        let (_, rest) = self.split_title();
        let children = match rest {
            "" => Some(Children::Items(Vec::new())),
            _ if rest.starts_with(['(', '/']) => self.part(rest).parse::<Children<'d, &str>>(),
            _ => None,
        };
        let entries = match children {
            Some(Children::Entries(entries)) => entries,
            Some(Children::Items(items)) if items.is_empty() => Vec::new(),
            _ => return self.expected(NAMED_FIELDS),
        };
        let entries = entries.into_iter().map(|(key, raw)| (key, self.part(key), self.document.value(raw)));
        Some(Fields::new(self, entries.collect()))
    }

    pub(super) fn part(self, text: &'d str) -> Self {
        Self { document: self.document, text }
    }

    pub(super) fn split_title(self) -> (&'d str, &'d str) {
        let length = if self.text.starts_with(char::is_alphabetic) {
            self.text.find(|c| !is_in_word(c)).unwrap_or(self.text.len())
        } else {
            0
        };
        (&self.text[..length], self.text[length..].trim_start())
    }
}

/// One level of a list, tuple, struct or map, with keys of type `K`.
enum Children<'d, K> {
    Items(Vec<&'d RawValue>),
    Entries(Vec<(K, &'d RawValue)>),
}

impl<'d, K: Deserialize<'d>> Deserialize<'d> for Children<'d, K> {
    fn deserialize<D: Deserializer<'d>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ChildrenVisitor(PhantomData))
    }
}

struct ChildrenVisitor<K>(PhantomData<K>);

impl<'d, K: Deserialize<'d>> Visitor<'d> for ChildrenVisitor<K> {
    type Value = Children<'d, K>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("something in brackets")
    }

    fn visit_unit<E>(self) -> Result<Self::Value, E> {
        Ok(Children::Items(Vec::new()))
    }

    fn visit_seq<A: SeqAccess<'d>>(self, mut access: A) -> Result<Self::Value, A::Error> {
        let items = std::iter::from_fn(|| access.next_element().transpose());
        items.collect::<Result<_, _>>().map(Children::Items)
    }

    fn visit_map<A: MapAccess<'d>>(self, mut access: A) -> Result<Self::Value, A::Error> {
        let entries = std::iter::from_fn(|| access.next_entry().transpose());
        entries.collect::<Result<_, _>>().map(Children::Entries)
    }
}
