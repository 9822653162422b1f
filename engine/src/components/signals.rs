//! The events that scripts listen for, from other scripts and from the engine.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::base::{Datum, Name, ThingId};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Signal {
    pub(crate) to: Audience,
    pub(crate) name: Name,
    pub(crate) data: Datum,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Audience {
    Everyone,
    Agent(Name),
    AgentAndScene(Name),
}

impl Signal {
    /// Creates one of the engine's own events, which goes to the `listener` agent's script and to the scene's script.
    /// An event without a listener goes to every script.
    pub(crate) fn of_engine<'a>(
        kind: EngineSignal,
        listener: Option<&Name>,
        entries: impl IntoIterator<Item = (&'a str, Datum)>,
    ) -> Self {
        let data = Datum::Map(entries.into_iter().map(|(key, value)| (key.to_owned(), value)).collect());
        Self {
            to: listener.cloned().map_or(Audience::Everyone, Audience::AgentAndScene),
            name: kind.name().into(),
            data,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum EngineSignal {
    Look,
    Noticed,
    Lost,
    LookedAt,
    Heard,
    Hit,
}

impl EngineSignal {
    #[cfg(feature = "script")]
    pub(crate) const ALL: [Self; 6] =
        [Self::Look, Self::Noticed, Self::Lost, Self::LookedAt, Self::Heard, Self::Hit];

    /// Returns the keys of the event's data.
    #[cfg(feature = "script")]
    pub(crate) fn fields(self) -> &'static [&'static str] {
        match self {
            Self::Look | Self::LookedAt => &["agent", "target", "why"],
            Self::Noticed | Self::Lost => &["agent", "target"],
            Self::Hit => &["target", "other", "position", "speed"],
            Self::Heard => &["agent", "tag", "position", "source"],
        }
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Look => "gaze.look",
            Self::Noticed => "gaze.noticed",
            Self::Lost => "gaze.lost",
            Self::LookedAt => "gaze.looked_at",
            Self::Heard => "sound.heard",
            Self::Hit => "target.hit",
        }
    }
}

/// A set of the engine's events, with one bit for each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct SignalSet(u8);

impl SignalSet {
    #[cfg(feature = "script")]
    pub(crate) fn insert(&mut self, signal: EngineSignal) {
        self.0 |= 1 << signal as u8;
    }

    pub(crate) fn contains(self, signal: EngineSignal) -> bool {
        self.0 & (1 << signal as u8) != 0
    }
}

/// The engine's events that the running scripts listen for. Gaze creates no event that has no listener.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Subscriptions {
    /// The events that the scene's script listens for. That script receives the events of every agent.
    of_scene: SignalSet,
    of_agents: FxHashMap<ThingId, SignalSet>,
    of_anyone: SignalSet,
}

impl Subscriptions {
    #[cfg(feature = "script")]
    pub(crate) fn clear(&mut self) {
        self.of_agents.clear();
        self.of_scene = SignalSet::default();
        self.of_anyone = SignalSet::default();
    }

    /// Subscribes an agent's script to `signals`. `agent` is `None` for the scene's script.
    #[cfg(feature = "script")]
    pub(crate) fn add(&mut self, agent: Option<ThingId>, signals: SignalSet) {
        if signals != SignalSet::default() {
            self.of_anyone.0 |= signals.0;
            let subscribed = match agent {
                Some(agent) => self.of_agents.entry(agent).or_default(),
                None => &mut self.of_scene,
            };
            subscribed.0 |= signals.0;
        }
    }

    pub(crate) fn has_any(&self, signal: EngineSignal) -> bool {
        self.of_anyone.contains(signal)
    }

    /// Returns whether any script would receive the event if it happened to this thing.
    pub(crate) fn has(&self, thing: ThingId, signal: EngineSignal) -> bool {
        self.has_any(signal)
            && (self.of_scene.contains(signal)
                || self.of_agents.get(&thing).is_some_and(|own| own.contains(signal)))
    }
}
