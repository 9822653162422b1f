//! Moods: other personalities that an agent takes on while conditions hold.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{AnyCondition, Condition};
use crate::attention::Personality;
use crate::base::{Clock, FileName, Name, Reference, SECONDS, Tick, Unlinked, unlinked};
use crate::body::BodySettings;
use crate::config::{FieldVisitor, ListOf, Settings, Value, ValueParser};

/// The minimum seconds that a mood lasts, unless the mood sets its own `hold`.
const DEFAULT_HOLD: f32 = 1.0;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Mood {
    pub(crate) when: Vec<Condition>,
    pub(crate) personality: Reference,
    hold: f32,
}

/// The whole content of a personality file.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Profile {
    pub(crate) gaze: Arc<Personality>,
    pub(crate) body: Arc<BodySettings>,
    pub(crate) moods: Vec<Mood>,
}

impl Profile {
    /// Returns the default profile, with the same kind of pick as this profile.
    pub(crate) fn defaults(&self) -> Self {
        Self { gaze: Arc::new(self.gaze.defaults()), ..Self::default() }
    }
}

impl Settings for Profile {
    fn describe(&mut self, form: &mut impl FieldVisitor) {
        Arc::make_mut(&mut self.gaze).describe(form);
        Arc::make_mut(&mut self.body).describe(form);
        form.field(
            "moods",
            &mut self.moods,
            ListOf(AnyMood),
            "Other personalities that the agent can take on. See [Moods](sensors.md#moods).",
        );
    }
}

struct AnyMood;

impl ValueParser for AnyMood {
    type Value = Mood;

    fn read(&self, value: Value<'_>) -> Option<Mood> {
        let mut fields = value.fields("Mood")?;
        let when = fields.required("when", ListOf(AnyCondition));
        let personality = fields.required("personality", FileName);
        let hold = fields.optional("hold", SECONDS).unwrap_or(DEFAULT_HOLD);
        fields.finish();
        Some(Mood { when: when?, personality: personality?, hold })
    }

    fn write(&self, Mood { when, personality, hold }: &Mood) -> Option<String> {
        let when = Vec::from_iter(when.iter().map(Condition::to_string)).join(", ");
        Some(format!("(when: [{when}], personality: {:?}, hold: {hold})", personality.name))
    }
}

/// An agent's own personality, and the mood that the agent is in.
#[derive(Serialize, Deserialize)]
pub(crate) struct ActivePersonality {
    pub(crate) name: Name,
    #[serde(skip, default = "Unlinked::unlinked")]
    pub(crate) profile: Arc<Profile>,
    /// The mood's index in the profile's list, and the tick at which the mood began.
    mood: Option<(usize, Tick)>,
}

unlinked!(Profile);

impl ActivePersonality {
    pub(crate) fn new(name: Name, profile: Arc<Profile>) -> Self {
        Self { name, profile, mood: None }
    }

    /// Returns the name of the personality that the current mood switches to.
    pub(crate) fn mood(&self) -> Option<&Name> {
        self.mood.map(|(index, _)| &self.profile.moods[index].personality.name)
    }

    pub(crate) fn may_change(&self, clock: Clock) -> bool {
        match self.mood {
            Some((index, since)) => clock.has_passed(self.profile.moods[index].hold, since),
            None => !self.profile.moods.is_empty(),
        }
    }

    pub(crate) fn mood_index(&self) -> Option<usize> {
        self.mood.map(|(index, _)| index)
    }

    pub(crate) fn enter(&mut self, mood: Option<usize>, clock: Clock) {
        self.mood = mood.map(|index| (index, clock.now()));
    }

    /// Gives a personality from a saved game today's profile. `saved_moods` lists the moods that the profile had.
    pub(crate) fn relink(&mut self, name: Name, profile: Arc<Profile>, saved_moods: &[Name]) {
        let mood = self.mood.and_then(|(index, since)| {
            let is_same = |mood: &Mood| Some(&mood.personality.name) == saved_moods.get(index);
            let same = profile.moods.get(index).is_some_and(is_same).then_some(index);
            Some((same.or_else(|| profile.moods.iter().position(is_same))?, since))
        });
        *self = Self { name, profile, mood };
    }

    /// Switches to a new profile. The current mood continues if the new profile has a mood that leads to the same
    /// personality.
    pub(crate) fn adopt(&mut self, name: Name, profile: Arc<Profile>) {
        let same = profile.moods.iter().position(|mood| Some(&mood.personality.name) == self.mood());
        *self = Self { mood: same.zip(self.mood.map(|(_, since)| since)), ..Self::new(name, profile) };
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::attention::{Race, Ranked};
    use crate::config::table::assert_manual_lists;
    use crate::config::{Document, Source};

    #[test]
    fn the_manual_lists_every_field() {
        assert_manual_lists("personalities.md", "personality", Profile::default());
        assert_manual_lists("personalities.md", "ranked", Ranked::default());
        assert_manual_lists("personalities.md", "race", Race::default());
    }

    #[test]
    fn the_shipped_default_file_states_the_defaults() {
        let text = include_str!("../../../configs/personalities/default.ron");
        let mut profile = Profile::default();
        let source = Source::new("default.ron", text);
        Document::read(&source, "Personality", |fields| profile.describe(fields)).unwrap();
        assert_eq!(profile, Profile::default());
    }
}
