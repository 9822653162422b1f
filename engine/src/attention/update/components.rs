//! The components that hold an agent's attention from tick to tick.

use std::ops::Deref;
use std::sync::Arc;

use glam::Vec3;
use hecs::Query;
use serde::{Deserialize, Serialize};

use crate::attention::controls::HeadOwner;
use crate::attention::debug::script_events::GazeEvents;
use crate::attention::debug::trace::DecisionTrace;
use crate::attention::memory::Memory;
use crate::attention::perception::hearing::Sound;
use crate::attention::scoring::scan_path::ScanPath;
use crate::attention::selection::capture::{CaptureCause, Reactions};
use crate::attention::selection::change_detector::ChangeDetector;
use crate::attention::selection::interests::Interests;
use crate::attention::selection::look::Look;
use crate::attention::selection::path::PathPoint;
use crate::attention::selection::schedule::Schedule;
use crate::attention::settings::personality::Personality;
use crate::attention::social::social_gaze::SocialGaze;
use crate::base::{Clock, Purpose, Rng, ThingId, Tick, Unlinked, stream, unlinked};
use crate::components::ObservedGaze;
use crate::report::{Decision, ScoreTerm};

/// The gaze settings in effect, which come from the agent's personality or from its mood.
#[derive(Clone, Serialize, Deserialize)]
#[serde(from = "()", into = "()")]
pub(crate) struct GazeSettings(pub(crate) Arc<Personality>);

unlinked!(Personality);

impl From<GazeSettings> for () {
    fn from(_: GazeSettings) {}
}

impl From<()> for GazeSettings {
    fn from((): ()) -> Self {
        Self(Unlinked::unlinked())
    }
}

impl Deref for GazeSettings {
    type Target = Personality;

    fn deref(&self) -> &Personality {
        &self.0
    }
}

/// Whether gaze or an animation drives the head.
#[derive(Serialize, Deserialize)]
pub(crate) struct HeadControl {
    /// What controls the head. `None` until the agent's first update.
    pub(super) owner: Option<HeadOwner>,
    /// The weight of gaze in the head's pose, from 0, while the game's own animation controls the head, to 1.
    pub(crate) blend_weight: f32,
    /// The look that the eyes keep while one of the engine's clips controls the head.
    pub(super) before_animation: Option<Box<Look>>,
    /// The owner and the look that a glance has interrupted.
    pub(super) before_glance: Option<Box<(Option<HeadOwner>, Look)>>,
}

/// The result of the agent's scans.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Scans {
    pub(crate) count: u64,
    /// The targets that the latest scan found, each with the offset from its centre to a part that showed.
    /// The list is kept only for a race or for path gaze, which choose between scans.
    pub(super) visible: Option<Vec<(ThingId, Vec3)>>,
}

/// The state of the agent's next pick.
#[derive(Serialize, Deserialize)]
pub(crate) struct Selection {
    pub(super) random: Rng,
    pub(super) pending_choice: Option<PendingChoice>,
    /// The tick at which a walking agent's last look at the path began, or else at which the agent set off. `None`
    /// while the agent stands.
    pub(super) path_seen: Option<Tick>,
    pub(super) scan_path: ScanPath,
}

/// A choice that takes time. The eyes stay on the current look until the tick `due`.
#[derive(Serialize, Deserialize)]
pub(crate) struct PendingChoice {
    pub(crate) due: Tick,
    pub(super) outcome: ChoiceOutcome,
    pub(crate) trace: DecisionTrace,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) enum ChoiceOutcome {
    Path(PathPoint),
    Surroundings,
    Race(ThingId),
    /// The agent idles. `avoided` is a disliked target on which the idle eyes would otherwise rest.
    Idle {
        avoided: Option<ThingId>,
    },
}

/// What an update leaves for the event log, for scripts and for other agents.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct GazeOutbox {
    /// The gaze that other agents will observe in the next tick.
    pub(in crate::attention) observed_gaze: ObservedGaze,
    /// The agent that is to be told, in this tick, that this agent looks at it.
    pub(in crate::attention) watched_agent: Option<ThingId>,
    pub(in crate::attention) events: Option<Box<GazeEvents>>,
    /// The trace of a new look, until the look has been reported.
    pub(in crate::attention) decision: Option<DecisionTrace>,
    /// The trace of the last look for which targets were scored.
    pub(super) last_trace: DecisionTrace,
}

impl HeadControl {
    pub(crate) fn new() -> Self {
        Self { owner: None, blend_weight: 1.0, before_animation: None, before_glance: None }
    }
}

impl Selection {
    pub(crate) fn new(random: Rng) -> Self {
        Self { random, pending_choice: None, path_seen: None, scan_path: ScanPath::default() }
    }
}

/// A query for all the attention components of an agent in full detail.
#[derive(Query)]
pub(crate) struct Attention<'a> {
    pub(in crate::attention) personality: &'a GazeSettings,
    pub(in crate::attention) look: &'a mut Look,
    pub(in crate::attention) head: &'a mut HeadControl,
    pub(in crate::attention) memory: &'a mut Memory,
    pub(in crate::attention) scans: &'a mut Scans,
    pub(in crate::attention) schedule: &'a mut Schedule,
    pub(in crate::attention) selection: &'a mut Selection,
    pub(in crate::attention) interests: &'a mut Interests,
    pub(in crate::attention) change_detector: &'a mut ChangeDetector,
    pub(in crate::attention) reactions: &'a mut Reactions,
    pub(in crate::attention) social_gaze: &'a mut SocialGaze,
    pub(in crate::attention) outbox: &'a mut GazeOutbox,
}

impl Attention<'_> {
    pub(crate) fn reseed(&mut self, agent: &str, seed: u64) {
        self.schedule.random = stream(seed, agent, Purpose::ScanTiming);
        self.reactions.random = stream(seed, agent, Purpose::Capture);
        self.social_gaze.random = stream(seed, agent, Purpose::Social);
        self.selection.random = stream(seed, agent, Purpose::Pick);
    }

    /// Makes a teleported agent check its look and scan again.
    pub(crate) fn note_teleport(&mut self, clock: Clock) {
        self.look.was_teleported = true;
        self.selection.pending_choice = None;
        self.schedule.scan_now(clock);
    }

    pub(in crate::attention) fn hear(&mut self, sound: &Sound, clock: Clock) {
        // In a burst of sounds, only the first sound captures the look.
        if self.head.owner.is_none_or(|owner| owner == HeadOwner::Automatic) && !self.reactions.awaits_sound()
        {
            let cause = CaptureCause::Sound { from: sound.from, source: sound.source };
            self.reactions.startle(cause, self.personality, clock);
        }
    }

    pub(in crate::attention) fn overhear(&mut self, speaker: ThingId, clock: Clock) {
        if self.head.owner == Some(HeadOwner::Automatic)
            && self.personality.interest[ScoreTerm::Speech] > 0.0
            && self.look.thing() != Some(speaker)
        {
            self.reactions.overhear(speaker, self.personality, clock);
        }
    }

    /// Prefetches every component that an update reads.
    pub(in crate::attention) fn prefetch(&self) {
        use crate::base::prefetch;

        prefetch(self.personality);
        prefetch(self.look);
        prefetch(self.head);
        prefetch(&**self.memory);
        prefetch(self.scans);
        prefetch(self.schedule);
        prefetch(self.selection);
        prefetch(self.interests);
        prefetch(self.change_detector);
        prefetch(self.reactions);
        prefetch(self.social_gaze);
        prefetch(self.outbox);
    }
}

/// Returns the choice that is under way, or else the last choice for which targets were scored.
pub(crate) fn latest_decision(selection: &Selection, outbox: &GazeOutbox) -> Option<Arc<Decision>> {
    selection.pending_choice.as_ref().map_or(&outbox.last_trace, |pending| &pending.trace).0.clone()
}
