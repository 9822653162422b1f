//! The fields of one struct in a document.

use std::fmt::Debug;

use super::{FieldVisitor, Settings, Value, ValueParser, list_settings, suggest};

/// The fields of one struct. Remembers which fields were asked for, so that [`finish`](Self::finish) can report the
/// others as unknown.
pub(crate) struct Fields<'d> {
    whole: Value<'d>,
    /// Each field's name, the position of that name, and the field's value.
    written: Vec<(&'d str, Value<'d>, Value<'d>)>,
    known: Vec<&'static str>,
    /// The names of all settings, with nested ones as `group.field`. The list is filled only if some field is
    /// unknown.
    in_groups: Vec<String>,
}

impl<'d> Fields<'d> {
    pub(super) fn new(whole: Value<'d>, written: Vec<(&'d str, Value<'d>, Value<'d>)>) -> Self {
        Self { whole, written, known: Vec::new(), in_groups: Vec::new() }
    }

    pub(crate) fn whole(&self) -> Value<'d> {
        self.whole
    }

    /// Takes the struct apart again, for another variant.
    pub(super) fn read_again(&mut self) {
        if let Some(fresh) = self.whole.body() {
            self.written = fresh.written;
        }
    }

    pub(super) fn members(&self) -> Vec<(String, Value<'d>)> {
        self.written.iter().map(|&(name, _, value)| (name.to_owned(), value)).collect()
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.peek(name).is_some()
    }

    pub(crate) fn peek(&self, name: &str) -> Option<Value<'d>> {
        self.written.iter().find(|(key, ..)| *key == name).map(|&(.., value)| value)
    }

    pub(crate) fn take(&mut self, name: &'static str) -> Option<Value<'d>> {
        if !self.known.contains(&name) {
            self.known.push(name);
        }
        let mut found = self.written.iter().filter(|(key, ..)| *key == name);
        let (.., value) = found.next()?;
        for (_, again, _) in found {
            again.report(format!("`{name}` is written twice"), Some("remove one of them".into()));
        }
        Some(*value)
    }

    pub(crate) fn require(&mut self, name: &'static str) -> Option<Value<'d>> {
        self.take(name)
            .or_else(|| self.whole.refuse(format!("`{name}` is missing"), format!("add `{name}: ..`")))
    }

    pub(crate) fn required<P: ValueParser>(&mut self, name: &'static str, parser: P) -> Option<P::Value> {
        parser.read(self.require(name)?)
    }

    pub(crate) fn optional<P: ValueParser>(&mut self, name: &'static str, parser: P) -> Option<P::Value> {
        parser.read(self.take(name)?)
    }

    /// Reads the structs in a list, each of which may be written with `title`.
    pub(crate) fn entries(
        &mut self,
        list: &'static str,
        title: &'static str,
    ) -> impl Iterator<Item = Self> + use<'d> {
        self.take(list)
            .and_then(Value::list)
            .unwrap_or_default()
            .into_iter()
            .filter_map(move |item| item.fields(title))
    }

    /// Returns whether a list has at most `max_entries` entries, and reports a problem if it has more. The limit exists
    /// because the entries are compared with each other.
    pub(crate) fn has_at_most(&mut self, max_entries: usize, list: &'static str) -> bool {
        let is_short = self.peek(list).and_then(Value::items).is_none_or(|items| items.len() <= max_entries);
        if !is_short {
            self.known.push(list);
            self.refuse(
                list,
                format!("there are more than {max_entries} {list}"),
                "share them between several files",
            );
        }
        is_short
    }

    /// Reports a problem at a field's value, or at the whole struct if the field is left out.
    pub(crate) fn refuse(&self, name: &str, message: impl Into<String>, help: &str) {
        self.peek(name).unwrap_or(self.whole).report(message, Some(help.to_owned()));
    }

    pub(crate) fn write_over(&mut self, settings: &mut impl Settings) {
        settings.describe(self);
        if self.written.iter().any(|(name, key, _)| !self.known.contains(name) && key.can_be_reported()) {
            self.in_groups = list_settings(settings).into_iter().map(|setting| setting.field).collect();
        }
    }

    /// Writes the fields over `settings`, then reports the fields that nothing asked for.
    pub(crate) fn finish_into<S: Settings>(mut self, mut settings: S) -> S {
        self.write_over(&mut settings);
        self.finish();
        settings
    }

    pub(crate) fn finish(self) {
        for &(name, key, _) in &self.written {
            if !self.known.contains(&name) && key.can_be_reported() {
                let mut places = self.in_groups.iter().filter_map(|path| path.split_once('.'));
                let help = (places.find(|&(_, field)| field == name))
                    .map(|(group, _)| format!("it goes inside `{group}`"))
                    .or_else(|| suggest(name, self.known.iter().copied()));
                key.report(format!("unknown field `{name}`"), help);
            }
        }
    }
}

impl FieldVisitor for Fields<'_> {
    fn field<P: ValueParser<Value: Debug>>(
        &mut self,
        name: &'static str,
        slot: &mut P::Value,
        parser: P,
        _: &str,
    ) {
        if let Some(value) = self.take(name) {
            parser.read_over(value, slot);
        }
    }

    fn group(&mut self, name: &'static str, settings: &mut impl Settings) {
        if let Some(mut fields) = self.take(name).and_then(Value::group) {
            settings.describe(&mut fields);
            fields.finish();
        }
    }
}
