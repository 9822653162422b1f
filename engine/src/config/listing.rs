//! The rows in which an editor shows settings.

use std::fmt::Debug;

/// One field of a personality or of a scene's entry. See [`Stage::settings`](crate::Stage::settings).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Setting {
    /// The field's name, after its group's name and a dot if it is in a group: `capture`, `pick.hold`, `likes.art`.
    pub field: String,
    /// A description of what the field does.
    pub help: String,
    /// The values that the field accepts.
    pub control: Control,
    /// The value in effect, as RON. The text is empty for a field that is left out, or that is not listed.
    pub value: String,
    /// The value in the file, if the field has been tuned to another value.
    pub saved: Option<String>,
    /// The value that applies if no file sets the field.
    pub default: String,
    pub(crate) holder: Holder,
}

/// The values that a [`Setting`] accepts.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Control {
    /// Any number from the first bound to the second.
    Number(f32, f32),
    /// Any whole number from the first bound to the second.
    Count(u64, u64),
    /// Either `true` or `false`.
    Flag,
    /// One of the listed names. If the setting heads a group, the group's other fields depend on the choice.
    Choice(&'static [&'static str]),
    /// A name in quotes, or a list of such names.
    Text,
    /// A value that is too long for one line, and is best edited in the file.
    Unlisted,
}

/// The kind of RON container in which a setting is written.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Holder {
    #[default]
    Struct,
    Map,
    /// A struct with this title, which inherits nothing.
    Variant(&'static str),
}

/// Spells a value that has no other written form as RON. Returns `None` for a value that is left out.
pub(crate) fn as_ron(value: &impl Debug) -> Option<String> {
    let text = format!("{value:?}");
    let inner = text.strip_prefix("Some(").and_then(|text| text.strip_suffix(')')).unwrap_or(&text);
    let spellings = [(" { ", "("), (" }", ")"), ("Vec3", ""), ("Vec2", ""), (".0,", ","), (".0)", ")")];
    let ron = spellings.iter().fold(inner.to_owned(), |text, (from, to)| text.replace(from, to));
    Some(ron.strip_suffix(".0").unwrap_or(&ron).to_owned()).filter(|ron| ron != "None")
}

#[derive(Default)]
pub(crate) struct Listing {
    rows: Vec<Setting>,
    prefix: String,
    holder: Holder,
}

impl Listing {
    pub(crate) fn into_rows(self) -> Vec<Setting> {
        self.rows
    }

    pub(crate) fn add(&mut self, name: &str, help: &str, control: Control, value: String) {
        let field = format!("{}{name}", self.prefix);
        let help = help.to_owned();
        let holder = self.holder;
        self.rows.push(Setting { field, help, control, value, saved: None, default: String::new(), holder });
    }

    pub(crate) fn within(&mut self, name: &str, holder: Holder, add: impl FnOnce(&mut Self)) {
        self.prefix = format!("{name}.");
        self.holder = holder;
        add(self);
        self.prefix.clear();
        self.holder = Holder::default();
    }
}
