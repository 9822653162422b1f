//! A file of sensors: its keys, each with a scope and a timer.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::sense::{AnySense, KeyKind, Sense};
use crate::base::{FileName, Fingerprint, Name, NameOfOther, Reference, SECONDS};
use crate::config::{Fields, Value, ValueParser};

const MAX_KEYS: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Scope {
    Local,
    Global,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Timer {
    Always,
    Once,
    Interval(f32),
    /// A script function decides from the value's age whether the sensor runs.
    Custom(Reference),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Key {
    pub(crate) key: Reference,
    pub(crate) sense: Sense,
    pub(crate) scope: Scope,
    pub(crate) timer: Timer,
}

impl Key {
    /// Returns each script function that the key names, with the parameters that the function may take.
    pub(crate) fn functions(&self) -> impl Iterator<Item = (&Reference, &'static [&'static str])> {
        let is_target = self.sense.kind() == KeyKind::Target;
        let offered: &[&str] = match (self.scope, is_target) {
            (Scope::Local, true) => &["agent", "previous"],
            (Scope::Global, true) => &["previous"],
            (Scope::Local, false) => &["agent"],
            (Scope::Global, false) => &[],
        };
        let timer = if let Timer::Custom(function) = &self.timer {
            Some((function, ["age"].as_slice()))
        } else {
            None
        };
        self.sense.function().map(|function| (function, offered)).into_iter().chain(timer)
    }
}

/// Tells one version of a sensors file or a plan from another, in a reload and in a saved game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct FileVersion {
    pub(crate) text: Fingerprint,
    pub(crate) script: Option<Fingerprint>,
}

#[derive(Debug)]
pub(crate) struct Sensors {
    pub(crate) name: Name,
    pub(crate) script: Option<Reference>,
    pub(crate) version: FileVersion,
    pub(crate) keys: Vec<Key>,
}

impl Sensors {
    /// Returns a file with no keys, which stands for a file that a saved game names.
    pub(super) fn stand_in(name: Name, version: FileVersion) -> Arc<Self> {
        Arc::new(Self { name, script: None, version, keys: Vec::new() })
    }

    pub(crate) fn read(name: &str, fields: &mut Fields<'_>) -> Self {
        let has_script = fields.has("script");
        let script = fields.optional("script", FileName);
        let mut keys: Vec<Key> = Vec::new();
        let entries = fields.has_at_most(MAX_KEYS, "keys").then(|| fields.entries("keys", "Key"));
        for mut entry in entries.into_iter().flatten() {
            let key = read_key(&mut entry);
            if let Some(Key { key: Reference { name, .. }, .. }) = &key
                && keys.iter().any(|other| other.key.name == *name)
            {
                entry.refuse(
                    "key",
                    format!("the key `{name}` has two sensors"),
                    "remove or rename one of them",
                );
            }
            if !has_script && key.as_ref().is_some_and(|key| key.functions().next().is_some()) {
                entry.refuse(
                    "key",
                    "this key names a function, but the file names no script",
                    "add `script: \"name\"` before `keys`",
                );
            }
            entry.finish();
            keys.extend(key);
        }
        Self { name: name.into(), script, version: FileVersion::default(), keys }
    }

    pub(crate) fn position(&self, key: &str) -> Option<usize> {
        self.keys.iter().position(|own| own.key.name.as_str() == key)
    }
}

fn read_key(fields: &mut Fields<'_>) -> Option<Key> {
    let key = fields.required("key", NameOfOther);
    let sense = fields.required("sense", AnySense);
    let scope = fields.optional("scope", AnyScope).unwrap_or(Scope::Local);
    let timer = fields.optional("timer", AnyTimer).unwrap_or(Timer::Always);
    if scope == Scope::Global && sense.as_ref().is_some_and(|sense| !sense.is_same_for_all()) {
        fields.refuse(
            "scope",
            "this sensor measures from one agent, so it cannot be global",
            "leave `scope` out",
        );
    }
    Some(Key { key: key?, sense: sense?, scope, timer })
}

struct AnyScope;

impl ValueParser for AnyScope {
    type Value = Scope;

    fn read(&self, value: Value<'_>) -> Option<Scope> {
        let (title, fields) = value.variant(&["Local", "Global"])?;
        fields.finish();
        Some(if title == "Local" { Scope::Local } else { Scope::Global })
    }
}

struct AnyTimer;

impl ValueParser for AnyTimer {
    type Value = Timer;

    fn read(&self, value: Value<'_>) -> Option<Timer> {
        let (title, mut fields) = value.call(&[
            ("Always", &[]),
            ("Once", &[]),
            ("Interval", &["seconds"]),
            ("Custom", &["function"]),
        ])?;
        let timer = match title {
            "Always" => Some(Timer::Always),
            "Once" => Some(Timer::Once),
            "Interval" => fields.required("seconds", SECONDS).map(Timer::Interval),
            _ => fields.required("function", NameOfOther).map(Timer::Custom),
        };
        fields.finish();
        timer
    }
}
