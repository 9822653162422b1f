//! The traits by which a struct of settings describes its fields.
//!
//! One description gives each field's name, range and meaning. The RON reader walks that description, and so do an
//! editor's list and the test that keeps the manual's tables true. Reading overwrites the values that the struct
//! already holds, which is all that defaults, `extends` and agent types need.

use std::fmt::Debug;

use super::{Control, Holder, Listing, Setting, Value};

pub(crate) trait Settings {
    fn describe(&mut self, visitor: &mut impl FieldVisitor);
}

pub(crate) trait FieldVisitor {
    fn field<P: ValueParser<Value: Debug>>(
        &mut self,
        name: &'static str,
        slot: &mut P::Value,
        parser: P,
        help: &str,
    );

    /// Visits a nested struct whose fields are inherited one by one.
    fn group(&mut self, name: &'static str, settings: &mut impl Settings);
}

/// Parses, checks and prints the values that one field accepts.
pub(crate) trait ValueParser {
    type Value;

    /// Parses a value. Returns `None` only after reporting a problem.
    fn read(&self, value: Value<'_>) -> Option<Self::Value>;

    fn read_over(&self, value: Value<'_>, slot: &mut Self::Value) {
        if let Some(read) = self.read(value) {
            *slot = read;
        }
    }

    fn control(&self) -> Control {
        Control::Text
    }

    /// Returns the value as RON, or `None` if the value does not fit on a line.
    fn write(&self, _value: &Self::Value) -> Option<String> {
        None
    }

    fn list(&self, slot: &mut Self::Value, name: &str, help: &str, listing: &mut Listing) {
        match self.write(slot) {
            Some(value) => listing.add(name, help, self.control(), value),
            None => listing.add(name, help, Control::Unlisted, String::new()),
        }
    }

    /// Returns the accepted range as text, for the manual.
    #[cfg(test)]
    fn range(&self) -> String {
        String::new()
    }
}

/// Returns a row for each field of `settings`, for an editor.
pub(crate) fn list_settings(settings: &mut impl Settings) -> Vec<Setting> {
    let mut listing = Listing::default();
    settings.describe(&mut listing);
    listing.into_rows()
}

impl FieldVisitor for Listing {
    fn field<P: ValueParser<Value: Debug>>(
        &mut self,
        name: &'static str,
        slot: &mut P::Value,
        parser: P,
        help: &str,
    ) {
        parser.list(slot, name, help, self);
    }

    fn group(&mut self, name: &'static str, settings: &mut impl Settings) {
        self.within(name, Holder::Struct, |listing| settings.describe(listing));
    }
}
