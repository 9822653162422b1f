//! The settings that make one agent look about differently from another.

use std::collections::BTreeMap;
use std::ops::Index;

use super::path_gaze::PathGaze;
use super::pick::{AnyPick, Pick, Ranked};
use super::race::Race;
use super::salience::{Inhibition, Salience};
use super::social::SocialSettings;
use crate::base::{AnyName, Name, SECONDS};
use crate::config::{Count, FieldVisitor, ListOf, MapOf, Number, Optional, Settings};
use crate::report::{PerTerm, ScoreTerm};
use crate::spatial::GROUND_LAYER;

/// The range of the interest that `likes` and `attend` may add or take away.
pub(crate) const BONUS: Number = Number::between(-1000.0, 1000.0);
/// The metres round the view box within which an occluded mover is tracked, because the mover may come out inside the
/// box.
pub(crate) const BOX_MARGIN: f32 = 2.0;
/// The quickest reaction, as a share of `reaction_time`. People have no reaction times far below their median.
pub(crate) const MIN_REACTION_SHARE: f32 = 0.55;
const WEIGHT: Number = Number::between(-100.0, 100.0);
const NOVELTY: Number = Number::between(0.0, 1000.0);
const INTERVAL: Number = Number::between(0.001, 3600.0);

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Personality {
    pub(crate) see_layers: Option<Vec<Name>>,
    pub(crate) occlusion_layers: Vec<Name>,
    pub(crate) detection_radius: f32,
    pub(crate) max_targets_in_range: u64,
    pub(crate) detection_interval_walking: f32,
    pub(crate) detection_interval_idle: f32,
    pub(crate) interval_jitter: f32,
    pub(crate) walking_angle: f32,
    pub(crate) field_of_view: f32,
    pub(crate) reaction_time: f32,
    pub(crate) reaction_spread: f32,
    pub(crate) capture: f32,
    pub(crate) always_notice: Vec<Name>,
    pub(crate) forget_after: f32,
    pub(crate) max_remembered: u64,
    pub(crate) interest: Weights,
    pub(crate) likes: BTreeMap<String, f32>,
    pub(crate) novelty: Novelty,
    pub(crate) salience: Salience,
    pub(crate) inhibition: Inhibition,
    pub(crate) pick: Pick,
    pub(crate) path_gaze: PathGaze,
    pub(crate) social: SocialSettings,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Weights(PerTerm);

impl Index<ScoreTerm> for Weights {
    type Output = f32;

    fn index(&self, term: ScoreTerm) -> &f32 {
        &self.0[term as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Novelty {
    pub(crate) first_sight: f32,
    pub(crate) importance_rise: f32,
    pub(crate) per_look: f32,
    pub(crate) max: f32,
}

impl Personality {
    /// Returns the default personality, with the same kind of pick as this personality.
    pub(crate) fn defaults(&self) -> Self {
        match self.pick {
            Pick::Ranked(_) => Self::default(),
            Pick::Race(_) => Self { pick: Pick::Race(Race::default()), ..Self::default() },
        }
    }

    pub(crate) fn scan_interval(&self, is_walking: bool) -> f32 {
        if is_walking { self.detection_interval_walking } else { self.detection_interval_idle }
    }

    /// Returns the metres from the eyes to the far side of the view box.
    pub(crate) fn range(&self) -> f32 {
        2.0 * self.detection_radius
    }

    /// Returns the metres within which a change may matter: the distance to the far corner of the view box, plus a
    /// margin.
    pub(crate) fn reach(&self) -> f32 {
        6.0_f32.sqrt() * self.detection_radius + BOX_MARGIN
    }
}

impl Default for Personality {
    fn default() -> Self {
        Self {
            see_layers: None,
            occlusion_layers: vec![GROUND_LAYER.into()],
            detection_radius: 5.0,
            max_targets_in_range: 50,
            detection_interval_walking: 0.5,
            detection_interval_idle: 3.0,
            interval_jitter: 0.25,
            walking_angle: 45.0,
            field_of_view: 140.0,
            reaction_time: 0.2,
            reaction_spread: 0.25,
            capture: 0.9,
            always_notice: Vec::new(),
            forget_after: 30.0,
            max_remembered: 48,
            interest: Weights(ScoreTerm::ALL.map(|term| term.def().default_weight)),
            likes: BTreeMap::new(),
            novelty: Novelty { first_sight: 5.0, importance_rise: 10.0, per_look: 1.0, max: 30.0 },
            salience: Salience::default(),
            inhibition: Inhibition::default(),
            pick: Pick::Ranked(Ranked::default()),
            path_gaze: PathGaze::default(),
            social: SocialSettings::default(),
        }
    }
}

impl Settings for Personality {
    fn describe(&mut self, form: &mut impl FieldVisitor) {
        form.field(
            "see_layers",
            &mut self.see_layers,
            Optional(ListOf(AnyName)),
            "The layers whose targets the agent notices. If left out, every layer.",
        );
        form.field(
            "occlusion_layers",
            &mut self.occlusion_layers,
            ListOf(AnyName),
            "The layers whose things block the agent's sight.",
        );
        form.field(
            "detection_radius",
            &mut self.detection_radius,
            Number::between(0.01, 1000.0),
            "Half the size of the agent's box, in metres. The agent sees twice as far ahead.",
        );
        form.field(
            "max_targets_in_range",
            &mut self.max_targets_in_range,
            Count(1..=100_000),
            "The most targets that a scan keeps. The nearest are kept.",
        );
        form.field(
            "detection_interval_walking",
            &mut self.detection_interval_walking,
            INTERVAL,
            "Seconds between scans while the agent walks.",
        );
        form.field(
            "detection_interval_idle",
            &mut self.detection_interval_idle,
            INTERVAL,
            "Seconds between scans while the agent stands.",
        );
        form.field(
            "interval_jitter",
            &mut self.interval_jitter,
            Number::between(0.0, 1.0),
            "The share by which each scan interval is lengthened or shortened at random.",
        );
        form.field(
            "walking_angle",
            &mut self.walking_angle,
            Number::between(0.0, 180.0),
            "Degrees to either side of its heading within which a walking agent picks targets.",
        );
        form.field(
            "field_of_view",
            &mut self.field_of_view,
            Number::between(0.0, 360.0),
            "The width, in degrees, of the cone in front of the face within which the agent `sees`.",
        );
        form.field(
            "reaction_time",
            &mut self.reaction_time,
            Number::between(0.0, 60.0),
            "The median seconds from a sudden change to the agent's look at the change.",
        );
        form.field(
            "reaction_spread",
            &mut self.reaction_spread,
            Number::between(0.0, 1.0),
            "How much reaction times vary, as the standard deviation of their logarithm.",
        );
        form.field(
            "capture",
            &mut self.capture,
            Number::between(0.0, 1.0),
            "The chance that a sudden change captures the look.",
        );
        form.field(
            "always_notice",
            &mut self.always_notice,
            ListOf(AnyName),
            "Tags whose targets always capture the look on coming into view.",
        );
        form.field(
            "forget_after",
            &mut self.forget_after,
            SECONDS,
            "Seconds out of sight after which a target is new again.",
        );
        form.field("max_remembered", &mut self.max_remembered, Count(1..=1_000_000), "The most targets that the agent [remembers](gaze.md#memory), unless a script or a sensor uses its memory.");
        form.group("interest", &mut self.interest);
        form.field(
            "likes",
            &mut self.likes,
            MapOf(BONUS),
            "Interest added for each tag, as in `{\"art\": 4, \"guard\": -6}`. A [dislike](gaze.md#dislikes) also keeps the eyes off the target.",
        );
        form.group("novelty", &mut self.novelty);
        form.group("salience", &mut self.salience);
        form.group("inhibition", &mut self.inhibition);
        form.field(
            "pick",
            &mut self.pick,
            AnyPick,
            "How a target is picked: `Ranked` by interest, or `Race` by salience.",
        );
        form.group("path_gaze", &mut self.path_gaze);
        form.group("social", &mut self.social);
    }
}

impl Settings for Weights {
    fn describe(&mut self, form: &mut impl FieldVisitor) {
        for (term, weight) in ScoreTerm::ALL.into_iter().zip(&mut self.0) {
            if let Some(help) = term.def().help {
                form.field(term.def().name, weight, WEIGHT, help);
            }
        }
    }
}

impl Settings for Novelty {
    fn describe(&mut self, form: &mut impl FieldVisitor) {
        form.field(
            "first_sight",
            &mut self.first_sight,
            NOVELTY,
            "The novelty of a target that the agent has not seen before.",
        );
        form.field(
            "importance_rise",
            &mut self.importance_rise,
            NOVELTY,
            "Novelty gained when a target is more important than when last seen.",
        );
        form.field(
            "per_look",
            &mut self.per_look,
            NOVELTY,
            "Novelty lost each time that a look at the target begins.",
        );
        form.field("max", &mut self.max, NOVELTY, "The highest novelty that rises in importance can give.");
    }
}
