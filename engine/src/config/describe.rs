//! How a struct of settings describes itself.
//!
//! One description gives each field's name, range and meaning. Reading a file walks it, and so do an
//! editor's list and the test that keeps the manual's tables true. Reading writes over whatever the struct holds,
//! which is all that defaults, `extends` and agent types need.

use std::fmt::Debug;

use super::{Control, Listing, Value};

pub(crate) trait Settings {
    fn describe(&mut self, form: &mut impl FieldVisitor);
}

pub(crate) trait FieldVisitor {
    fn field<K: ValueParser<Value: Debug>>(
        &mut self,
        name: &'static str,
        slot: &mut K::Value,
        kind: K,
        help: &str,
    );

    /// A nested struct whose fields are inherited one by one.
    fn group(&mut self, name: &'static str, settings: &mut impl Settings);
}

/// What a field accepts.
pub(crate) trait ValueParser {
    type Value;

    /// Gives `None` only after reporting why.
    fn read(&self, value: Value<'_>) -> Option<Self::Value>;

    fn read_over(&self, value: Value<'_>, slot: &mut Self::Value) {
        if let Some(read) = self.read(value) {
            *slot = read;
        }
    }

    fn control(&self) -> Control {
        Control::Text
    }

    /// As RON, if it fits on a line.
    fn write(&self, _value: &Self::Value) -> Option<String> {
        None
    }

    fn list(&self, slot: &mut Self::Value, name: &str, help: &str, listing: &mut Listing) {
        match self.write(slot) {
            Some(value) => listing.add(name, help, self.control(), value),
            None => listing.add(name, help, Control::Unlisted, String::new()),
        }
    }

    /// The range, for the manual.
    #[cfg(test)]
    fn range(&self) -> String {
        String::new()
    }
}
