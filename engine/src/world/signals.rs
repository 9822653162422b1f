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

impl Signal {
    /// One of the engine's own, for an agent's script and the scene's.
    pub(crate) fn of_engine<'a>(
        kind: EngineSignal,
        listener: &Name,
        entries: impl IntoIterator<Item = (&'a str, Datum)>,
    ) -> Self {
        let data = Datum::Map(entries.into_iter().map(|(key, value)| (key.to_owned(), value)).collect());
        Self { to: Audience::AgentAndScene(listener.clone()), name: kind.name().into(), data }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum EngineSignal {
    Look,
    Noticed,
    Lost,
    LookedAt,
    Heard,
}

impl EngineSignal {
    #[cfg(feature = "script")]
    pub(crate) const ALL: [Self; 5] = [Self::Look, Self::Noticed, Self::Lost, Self::LookedAt, Self::Heard];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Look => "gaze.look",
            Self::Noticed => "gaze.noticed",
            Self::Lost => "gaze.lost",
            Self::LookedAt => "gaze.looked_at",
            Self::Heard => "sound.heard",
        }
    }
}
