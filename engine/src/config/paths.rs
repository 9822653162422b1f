//! Reads, sets, adds and removes values at any depth of a RON file, and leaves every other byte as it is.

use std::ops::Range;

use super::editor::{INDENT, Splice, indent_at, line_start, member, on_a_new_line, put};
use super::scanner::{is_in_word, without_comments};
use super::{Document, RonEditor, Value};

/// One step of the way from a file's root to a value.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Key<'a> {
    Field(&'a str),
    /// The item of a list whose field `name` is this text.
    Named(&'a str),
    Index(usize),
}

fn child<'d>(parent: Value<'d>, key: Key<'_>) -> Option<Value<'d>> {
    match key {
        Key::Field(name) => member(parent, name),
        Key::Named(name) => {
            parent.items()?.into_iter().find(|&item| name_of(item).is_some_and(|own| own == name))
        }
        Key::Index(index) => parent.items()?.get(index).copied(),
    }
}

fn name_of(item: Value<'_>) -> Option<String> {
    member(item, "name")?.parse()
}

pub(crate) fn descend<'d>(root: Value<'d>, path: &[Key<'_>]) -> Option<Value<'d>> {
    path.iter().try_fold(root, |parent, &key| child(parent, key))
}

/// Each of these methods returns `None` if the file is not valid RON, or lacks what the path leads through.
impl RonEditor {
    pub(crate) fn look<T>(&self, path: &[Key<'_>], look: impl FnOnce(Value<'_>) -> Option<T>) -> Option<T> {
        Document::parse_with(&self.source(), |root| look(descend(root, path)?))?
    }

    /// Returns a value as it is written.
    pub(crate) fn text_at(&self, path: &[Key<'_>]) -> Option<String> {
        let source = self.source();
        self.look(path, |value| Some(source.text()[value.span()].to_owned()))
    }

    /// Returns the name and the written value of each field of a struct.
    pub(crate) fn fields_at(&self, path: &[Key<'_>]) -> Option<Vec<(String, String)>> {
        let source = self.source();
        self.look(path, |value| {
            Some(
                value
                    .members()
                    .into_iter()
                    .map(|(name, it)| (name, source.text()[it.span()].to_owned()))
                    .collect(),
            )
        })
    }

    /// Returns the name and the text of each item of a list that has a name.
    pub(crate) fn items_at(&self, path: &[Key<'_>]) -> Option<Vec<(String, String)>> {
        let source = self.source();
        let named = |item: Value<'_>| Some((name_of(item)?, source.text()[item.span()].to_owned()));
        self.look(path, |list| Some(list.items()?.into_iter().filter_map(named).collect()))
    }

    /// Replaces a value, or adds a field that is missing.
    pub(crate) fn set_at(&mut self, path: &[Key<'_>], value: &str) -> Option<()> {
        let (&last, above) = path.split_last()?;
        self.splice(|text, root| match (descend(root, above)?, last) {
            (parent, Key::Field(name)) => Some(put(text, parent, above.is_empty(), name, name, value)),
            (parent, key) => Some(vec![(child(parent, key)?.span(), value.to_owned())]),
        })
    }

    /// Writes the differences between two texts of a value, so that the comments and the layout of its other parts stay. `from` is
    /// what the file says, though the file may spell it differently.
    pub(crate) fn patch_at(&mut self, path: &[Key<'_>], from: &str, to: &str) -> Option<()> {
        if from == to {
            return Some(());
        }
        let [old, new] = [from, to].map(|text| Self::new("", text.as_bytes()));
        let (old, new) = (old?, new?);
        if let (Some(mut old), Some(new)) = (old.list_at(&[]), new.list_at(&[]))
            && self.list_at(path).is_some_and(|own| own.len() == old.len())
        {
            let at = |index| [path, &[Key::Index(index)]].concat();
            let first_change = old.iter().zip(&new).take_while(|(old, new)| old == new).count();
            while old.len() > new.len() {
                old.remove(first_change);
                self.remove_at(&at(first_change))?;
            }
            return new.iter().enumerate().try_for_each(|(index, new)| match old.get(index) {
                Some(old) => self.patch_at(&at(index), old, new),
                None => self.push_at(path, new),
            });
        }
        let (old, new) = (old.fields_at(&[])?, new.fields_at(&[])?);
        if old.is_empty() || !old.iter().map(|it| &it.0).eq(new.iter().map(|it| &it.0)) {
            return self.set_at(path, to);
        }
        let mut pairs = old.iter().zip(&new);
        pairs.try_for_each(|((name, old), (_, new))| {
            self.patch_at(&[path, &[Key::Field(name)]].concat(), old, new)
        })
    }

    /// Returns the text of each item of a list.
    fn list_at(&self, path: &[Key<'_>]) -> Option<Vec<String>> {
        let source = self.source();
        self.look(path, |list| {
            Some(list.items()?.iter().map(|it| source.text()[it.span()].to_owned()).collect())
        })
    }

    /// Adds an item to the end of a list, and adds the list if it is missing. A struct gets a line of its own.
    pub(crate) fn push_at(&mut self, path: &[Key<'_>], item: &str) -> Option<()> {
        if self.text_at(path).is_none() {
            self.set_at(path, "[]")?;
        }
        self.splice(|text, root| {
            let list = descend(root, path)?;
            let (whole, items) = (list.span(), Vec::from_iter(list.items()?.into_iter().map(Value::span)));
            let (close, indent, at) = (whole.end - 1, indent_at(text, whole.start), |offset| offset..offset);
            if text[line_start(text, close)..close].trim().is_empty() {
                return Some(on_a_new_line(text, whole, items.last().cloned(), item));
            }
            let is_spread = path.len() == 1 && !text[whole.clone()].contains(['\n', '/']);
            Some(match items.last() {
                _ if is_spread => {
                    let all = items.iter().map(|item| &text[item.clone()]).chain([item]);
                    let lines: String = all.flat_map(|item| [&indent, INDENT, item, ",\n"]).collect();
                    vec![(whole, format!("[\n{lines}{indent}]"))]
                }
                Some(last) => vec![(at(last.end), format!(", {item}"))],
                None => vec![(at(close), item.to_owned())],
            })
        })
    }

    /// Removes a field or an item, with its comma, and with its lines if nothing else is on them.
    pub(crate) fn remove_at(&mut self, path: &[Key<'_>]) -> Option<()> {
        self.splice(|text, root| {
            let (code, mut span) = (without_comments(text), descend(root, path)?.span());
            if let Some(Key::Field(_)) = path.last() {
                let before_colon = code[..span.start].trim_end().strip_suffix(':')?.trim_end();
                span.start = before_colon.trim_end_matches(is_in_word).len();
            }
            Some(removal(text, &code, span))
        })
    }
}

fn removal(text: &str, code: &str, span: Range<usize>) -> Vec<Splice> {
    let after = code.len() - code[span.end..].trim_start().len();
    let before = code[..span.start].trim_end().len();
    let has_comma = code[after..].starts_with(',');
    // A comment between a value and its comma stays.
    let is_comma_apart = has_comma && !text[span.end..after].trim().is_empty();
    let end = if has_comma && !is_comma_apart { after + 1 } else { span.end };
    let spaces = text[end..].len() - text[end..].trim_start_matches([' ', '\t']).len();
    let line = line_start(text, span.start);
    let range = match (text[line..span.start].trim().is_empty(), text[end + spaces..].starts_with('\n')) {
        (true, true) => line..end + spaces + 1,
        (false, _)
            if !has_comma && text[before..span.start].trim().is_empty() && code[..before].ends_with(',') =>
        {
            before - 1..end
        }
        (false, true) => text[..span.start].trim_end_matches([' ', '\t']).len()..end + spaces,
        _ => span.start..end + spaces,
    };
    [range]
        .into_iter()
        .chain(is_comma_apart.then_some(after..after + 1))
        .map(|range| (range, String::new()))
        .collect()
}
