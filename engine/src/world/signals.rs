//! Events for scripts to hear, from other scripts and from the engine.

use super::{Datum, Name};

#[derive(Clone, Debug)]
#[cfg_attr(not(feature = "script"), expect(dead_code, reason = "only scripts listen"))]
pub(crate) struct Signal {
    pub(crate) to: Audience,
    pub(crate) name: Name,
    pub(crate) data: Datum,
}

#[derive(Clone, Debug)]
#[cfg_attr(not(feature = "script"), expect(dead_code, reason = "only scripts listen"))]
pub(crate) enum Audience {
    Everyone,
    Agent(Name),
    AgentAndScene(Name),
}

/// The engine's own.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum GazeSignal {
    Look,
    Noticed,
    Lost,
    LookedAt,
}

impl GazeSignal {
    #[cfg(feature = "script")]
    pub(crate) const ALL: [Self; 4] = [Self::Look, Self::Noticed, Self::Lost, Self::LookedAt];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Look => "gaze.look",
            Self::Noticed => "gaze.noticed",
            Self::Lost => "gaze.lost",
            Self::LookedAt => "gaze.looked_at",
        }
    }
}
