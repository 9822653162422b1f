//! The settings for looking at other people.

use std::collections::BTreeMap;

use crate::base::Name;
use crate::config::{FieldVisitor, MapOf, Number, Optional, Settings, StructOf};

const SHARE: Number = Number::between(0.0, 1.0);

/// The name, range and help of each of the manners, in the order of [`Manners::fields`].
const FIELDS: [(&str, Number, &str); 5] = [
    ("listening", SHARE, "The share of the time that the agent looks at its partner while listening."),
    ("speaking", SHARE, "The share of the time that the agent looks at its partner while speaking."),
    (
        "glance",
        Number::between(0.2, 600.0),
        "About how many seconds a look at a partner lasts. Other social looks last half as long.",
    ),
    ("look_back", SHARE, "The chance that the agent returns a stranger's look."),
    (
        "look_away",
        SHARE,
        "The chance, in each second of eye contact with a stranger, that the agent looks away.",
    ),
];

/// How an agent looks at one other agent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Manners {
    pub(crate) listening: f32,
    pub(crate) speaking: f32,
    pub(crate) glance: f32,
    pub(crate) look_back: f32,
    pub(crate) look_away: f32,
}

impl Manners {
    fn fields(&mut self) -> [&mut f32; FIELDS.len()] {
        [&mut self.listening, &mut self.speaking, &mut self.glance, &mut self.look_back, &mut self.look_away]
    }
}

/// The manners that differ toward those who have one tag.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Exceptions([Option<f32>; FIELDS.len()]);

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SocialSettings {
    pub(crate) usual: Manners,
    pub(crate) follow: f32,
    pub(crate) toward: BTreeMap<String, Exceptions>,
}

impl SocialSettings {
    /// Returns the manners toward an agent with these tags. Where two tags set one field, the earlier tag wins.
    pub(crate) fn toward_tags(&self, tags: &[Name]) -> Manners {
        let mut manners = self.usual;
        for Exceptions(values) in tags.iter().rev().filter_map(|tag| self.toward.get(tag.as_str())) {
            for (field, value) in manners.fields().into_iter().zip(values) {
                *field = value.unwrap_or(*field);
            }
        }
        manners
    }
}

impl Default for SocialSettings {
    fn default() -> Self {
        let usual = Manners { listening: 0.75, speaking: 0.41, glance: 3.0, look_back: 0.5, look_away: 0.2 };
        Self { usual, follow: 0.9, toward: BTreeMap::new() }
    }
}

impl Settings for Exceptions {
    fn describe(&mut self, form: &mut impl FieldVisitor) {
        for ((name, range, help), value) in FIELDS.into_iter().zip(&mut self.0) {
            form.field(name, value, Optional(range), help);
        }
    }
}

impl Settings for SocialSettings {
    fn describe(&mut self, form: &mut impl FieldVisitor) {
        for ((name, range, help), value) in FIELDS.into_iter().zip(self.usual.fields()) {
            form.field(name, value, range, help);
        }
        let help =
            "The chance that the agent looks where a crowd looks. One person gives a third of this chance.";
        form.field("follow", &mut self.follow, SHARE, help);
        let help = "Other manners toward those who have a tag, as in `{\"player\": (look_away: 0)}`. An entry takes any of the fields above but `follow`.";
        form.field("toward", &mut self.toward, MapOf(StructOf::new()), help);
    }
}
