//! How a struct of settings describes itself.
//!
//! One description gives each field's name, range and meaning. Reading a file walks it, and so does
//! the test that keeps the manual's tables true. Reading writes over whatever the struct holds,
//! which is all that defaults, `extends` and agent types need.

use std::fmt::Debug;

use super::Value;

pub(crate) trait Settings {
    fn describe(&mut self, form: &mut impl Form);
}

pub(crate) trait Form {
    fn field<K: Kind<Value: Debug>>(&mut self, name: &'static str, slot: &mut K::Value, kind: K, help: &str);

    /// A nested struct whose fields are inherited one by one.
    fn group(&mut self, name: &'static str, settings: &mut impl Settings);
}

/// What a field accepts.
pub(crate) trait Kind {
    type Value;

    /// Gives `None` only after reporting why.
    fn read(&self, value: Value<'_>) -> Option<Self::Value>;

    fn read_over(&self, value: Value<'_>, slot: &mut Self::Value) {
        if let Some(read) = self.read(value) {
            *slot = read;
        }
    }

    /// The range, for the manual.
    #[cfg(test)]
    fn range(&self) -> String {
        String::new()
    }
}
