//! Turns a description of settings into rows for an editor.

use std::fmt::Debug;

use super::{FieldVisitor, Settings, ValueParser};

/// One field of a personality. See [`Stage::settings`](crate::Stage::settings).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Setting {
    /// Its name, after its group's and a dot if it has one: `capture`, `pick.hold`, `likes.art`.
    pub field: String,
    /// What it does.
    pub help: String,
    /// What it accepts.
    pub control: Control,
    /// The value in effect, as RON. Empty for a field that is left out, or that is not listed.
    pub value: String,
    /// The value that the file gives, if it has been tuned to another.
    pub saved: Option<String>,
    /// The value where no file gives one.
    pub default: String,
    pub(crate) holder: Holder,
}

/// What a [`Setting`] accepts.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Control {
    /// Any number from the first to the second.
    Number(f32, f32),
    /// The same, if it is whole.
    Count(u64, u64),
    /// `true` or `false`.
    Flag,
    /// One of these. The fields in its group depend on which.
    Choice(&'static [&'static str]),
    /// A name in quotes, or a list of them.
    Text,
    /// Too much for one line: it is best edited in the file.
    Unlisted,
}

/// What a setting is written in.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Holder {
    #[default]
    Struct,
    Map,
    /// A struct with this title, which inherits nothing.
    Variant(&'static str),
}

#[derive(Default)]
pub(crate) struct Listing {
    rows: Vec<Setting>,
    prefix: String,
    holder: Holder,
}

impl Listing {
    pub(crate) fn of(settings: &mut impl Settings) -> Vec<Setting> {
        let mut listing = Self::default();
        settings.describe(&mut listing);
        listing.rows
    }

    pub(crate) fn add(&mut self, name: &str, help: &str, control: Control, value: String) {
        let (field, help, holder) = (format!("{}{name}", self.prefix), help.to_owned(), self.holder);
        self.rows.push(Setting { field, help, control, value, saved: None, default: String::new(), holder });
    }

    pub(crate) fn within(&mut self, name: &str, holder: Holder, add: impl FnOnce(&mut Self)) {
        (self.prefix, self.holder) = (format!("{name}."), holder);
        add(self);
        (self.prefix, self.holder) = Default::default();
    }
}

impl FieldVisitor for Listing {
    fn field<K: ValueParser<Value: Debug>>(
        &mut self,
        name: &'static str,
        slot: &mut K::Value,
        kind: K,
        help: &str,
    ) {
        kind.list(slot, name, help, self);
    }

    fn group(&mut self, name: &'static str, settings: &mut impl Settings) {
        self.within(name, Holder::Struct, |listing| settings.describe(listing));
    }
}
