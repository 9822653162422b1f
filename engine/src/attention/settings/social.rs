//! The settings for looking at other people.

use crate::config::{FieldVisitor, Number, Settings};

const SHARE: Number = Number::between(0.0, 1.0);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct SocialSettings {
    pub(crate) listening: f32,
    pub(crate) speaking: f32,
    pub(crate) glance: f32,
    pub(crate) look_back: f32,
    pub(crate) look_away: f32,
    pub(crate) follow: f32,
}

impl Default for SocialSettings {
    fn default() -> Self {
        Self { listening: 0.75, speaking: 0.41, glance: 3.0, look_back: 0.5, look_away: 0.2, follow: 0.9 }
    }
}

impl Settings for SocialSettings {
    fn describe(&mut self, form: &mut impl FieldVisitor) {
        let help = "The share of the time that the agent looks at its partner while listening.";
        form.field("listening", &mut self.listening, SHARE, help);
        let help = "The share of the time that the agent looks at its partner while speaking.";
        form.field("speaking", &mut self.speaking, SHARE, help);
        let help = "About how many seconds a look at a partner lasts. Other social looks last half as long.";
        form.field("glance", &mut self.glance, Number::between(0.2, 600.0), help);
        let help = "The chance that the agent returns a stranger's look.";
        form.field("look_back", &mut self.look_back, SHARE, help);
        let help = "The chance, in each second of eye contact with a stranger, that the agent looks away.";
        form.field("look_away", &mut self.look_away, SHARE, help);
        let help =
            "The chance that the agent looks where a crowd looks. One person gives a third of this chance.";
        form.field("follow", &mut self.follow, SHARE, help);
    }
}
