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
        let help = "The share of the time that it looks at its partner while it listens.";
        form.field("listening", &mut self.listening, SHARE, help);
        form.field("speaking", &mut self.speaking, SHARE, "The same while it speaks.");
        let help = "About how many seconds a look at a partner lasts. Other social looks last half that.";
        form.field("glance", &mut self.glance, Number::between(0.2, 600.0), help);
        form.field("look_back", &mut self.look_back, SHARE, "The chance that it returns a stranger's look.");
        let help = "The chance, in each second of eye contact with a stranger, that it breaks off.";
        form.field("look_away", &mut self.look_away, SHARE, help);
        let help = "The chance that it looks where a great many others look. One draws a third of it.";
        form.field("follow", &mut self.follow, SHARE, help);
    }
}
