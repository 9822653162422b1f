//! The terms whose weighted sum is a target's interest.
//!
//! A new term needs a variant and a row here, and its value in `attention/scoring/ranking.rs`. The personality's
//! field, the slider, the outputs and the inspector's bars all follow.

/// One term of a target's interest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ScoreTerm {
    Importance,
    Distance,
    TimeLookedAt,
    Novelty,
    Motion,
    TaskRelevance,
    Bonus,
    Momentum,
    Speech,
    Game,
}

/// A number for each term, in the order of [`ScoreTerm::ALL`].
pub(crate) type PerTerm = [f32; ScoreTerm::ALL.len()];

pub(crate) struct TermDef {
    /// The term's name in the outputs, which is also the name of its weight in a personality's `interest`.
    pub(crate) name: &'static str,
    /// The sign is 1 for a term that adds interest, and -1 for a term that takes interest away.
    pub(crate) sign: f32,
    pub(crate) default_weight: f32,
    /// The help text of the weight. A term without help has a weight that a personality cannot set.
    pub(crate) help: Option<&'static str>,
}

impl ScoreTerm {
    /// Every term, in the order of the variants.
    pub(crate) const ALL: [Self; 10] = [
        Self::Importance,
        Self::Distance,
        Self::TimeLookedAt,
        Self::Novelty,
        Self::Motion,
        Self::TaskRelevance,
        Self::Bonus,
        Self::Momentum,
        Self::Speech,
        Self::Game,
    ];

    #[inline]
    pub(crate) const fn def(self) -> TermDef {
        let (name, sign, default_weight, help) = match self {
            Self::Importance => ("importance", 1.0, 1.0, Some("Interest for each point of importance.")),
            Self::Distance => ("distance", -1.0, 0.5, Some("Interest lost for each metre.")),
            Self::TimeLookedAt => {
                ("time_looked_at", -1.0, 1.0, Some("How soon the agent tires of a target."))
            }
            Self::Novelty => ("novelty", 1.0, 1.0, Some("Interest for each point of novelty.")),
            Self::Motion => {
                ("motion", 1.0, 10.0, Some("Interest in a target that has just appeared or started to move."))
            }
            Self::TaskRelevance => {
                ("task_relevance", 1.0, 5.0, Some("Interest in what a running task is about."))
            }
            Self::Speech => (
                "speech",
                1.0,
                8.0,
                Some("Interest in an agent that speaks. At 0, the start of speech turns no head either."),
            ),
            Self::Game => (
                "game",
                1.0,
                1.0,
                Some(
                    "Interest for each point of [the game's own score](embedding.md#the-games-own-tasks-sensors-and-functions).",
                ),
            ),
            Self::Bonus => ("bonus", 1.0, 1.0, None),
            Self::Momentum => (
                "momentum",
                1.0,
                2.0,
                Some(
                    "Interest in a target that lies near the last look, and onwards in the direction of the last shift.",
                ),
            ),
        };
        TermDef { name, sign, default_weight, help }
    }
}
