//! The choice between the two ways to pick a target, and the `Ranked` pick, which is a weighted draw from a ranking.

use rand::RngExt;

use super::race::Race;
use crate::base::Rng;
use crate::config::{Control, FieldVisitor, Holder, Listing, Number, Settings, Value, ValueParser};
use crate::report::{Draw, Reason};

const TITLES: [&str; 2] = ["Ranked", "Race"];
const CHANCE: Number = Number::between(0.0, 1000.0);
const OUTCOMES: [(Reason, &str); 5] = [
    (Reason::Highest, "The chance of picking the most interesting target."),
    (Reason::Second, "The chance of picking the second most interesting target."),
    (Reason::Third, "The chance of picking the third most interesting target."),
    (Reason::Random, "The chance of picking a visible target at random."),
    (Reason::Idle, "The chance of looking at nothing."),
];

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Pick {
    Ranked(Ranked),
    Race(Race),
}

impl Pick {
    /// Returns the median seconds for which a look is held.
    pub(crate) fn hold(&self) -> f32 {
        match self {
            Self::Ranked(ranked) => ranked.hold,
            Self::Race(race) => race.hold,
        }
    }
}

impl std::fmt::Debug for Pick {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(if matches!(self, Self::Race(_)) { "Race(..)" } else { "Ranked(..)" })
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Ranked {
    /// The chance of each outcome, in the order of `OUTCOMES`. The chances are divided by their sum, which is above 0.
    chances: [f32; 5],
    hold: f32,
}

impl Default for Ranked {
    fn default() -> Self {
        Self { chances: [0.5, 0.1, 0.1, 0.05, 0.25], hold: 1.2 }
    }
}

impl Ranked {
    pub(crate) fn explained(&self, roll: f32) -> Draw {
        let sum: f32 = self.chances.iter().sum();
        Draw { chances: std::array::from_fn(|index| (OUTCOMES[index].0, self.chances[index] / sum)), roll }
    }

    /// Returns the outcome on which a roll from 0 to 1 falls.
    pub(crate) fn outcome(&self, roll: f32) -> Reason {
        let mut left = roll * self.chances.iter().sum::<f32>();
        let mut outcome = Reason::Idle;
        for (&(reason, _), chance) in OUTCOMES.iter().zip(self.chances).filter(|&(_, chance)| chance > 0.0) {
            outcome = reason;
            left -= chance;
            if left < 0.0 {
                break;
            }
        }
        outcome
    }

    /// Returns the outcome of a roll, and the picked index in a ranking of `count` targets. An index of `None` means idling.
    pub(crate) fn draw(&self, roll: f32, count: usize, random: &mut Rng) -> (Reason, Option<usize>) {
        let outcome = self.outcome(roll);
        match (outcome, count) {
            (Reason::Idle, _) | (_, 0) => (Reason::Idle, None),
            (Reason::Second, 2..) => (outcome, Some(1)),
            (Reason::Third, 3..) => (outcome, Some(2)),
            (Reason::Random, _) => (outcome, Some(random.random_range(0..count as u32) as usize)),
            _ => (Reason::Highest, Some(0)),
        }
    }
}

impl Settings for Ranked {
    fn describe(&mut self, form: &mut impl FieldVisitor) {
        for ((reason, help), chance) in OUTCOMES.iter().zip(&mut self.chances) {
            form.field(reason.name(), chance, CHANCE, help);
        }
        let help = "The median seconds before the next pick. At 0, the agent picks at every scan.";
        form.field("hold", &mut self.hold, Number::between(0.0, 3600.0), help);
    }
}

pub(crate) struct AnyPick;

impl ValueParser for AnyPick {
    type Value = Pick;

    fn read(&self, value: Value<'_>) -> Option<Pick> {
        let (title, fields) = value.variant(&TITLES)?;
        if title == "Race" {
            return Some(Pick::Race(fields.finish_into(Race::default())));
        }
        let mut ranked = Ranked::default();
        // NaN marks a chance that is written but refused, so that the chance is not also reported as 0.
        if OUTCOMES.iter().any(|(reason, _)| fields.has(reason.name())) {
            ranked.chances =
                OUTCOMES.map(|(reason, _)| if fields.has(reason.name()) { f32::NAN } else { 0.0 });
        }
        let ranked = fields.finish_into(ranked);
        if ranked.chances == [0.0; 5] {
            return value.refuse(
                "all five chances are 0",
                "once any chance is written, those left out are 0; write each one that you want",
            );
        }
        Some(Pick::Ranked(ranked))
    }

    fn list(&self, pick: &mut Pick, name: &str, help: &str, listing: &mut Listing) {
        let title = TITLES[usize::from(matches!(pick, Pick::Race(_)))];
        listing.add(name, help, Control::Choice(&TITLES), title.to_owned());
        listing.within(name, Holder::Variant(title), |listing| match pick {
            Pick::Ranked(ranked) => ranked.describe(listing),
            Pick::Race(race) => race.describe(listing),
        });
    }
}
