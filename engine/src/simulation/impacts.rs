//! Tells the game, scripts and agents' ears that a dynamic target has hit something.

use super::Simulation;
use crate::attention::{Sound, emit_sound};
use crate::base::{Datum, Name};
use crate::components::{EngineSignal, Hit, ImpactSound, Signal};
use crate::report::EventKind;

/// The metres a second of a hit whose sound carries for its whole radius.
const HARD_HIT: f32 = 3.0;

impl Simulation {
    pub(super) fn report_hit(&mut self, Hit { thing, other, position, speed }: Hit) {
        let Some(target) = self.name_of(thing) else { return };
        let about = [Some(thing), other];
        let other = other.and_then(|other| self.name_of(other));
        if self.subscriptions.has_any(EngineSignal::Hit) {
            let text = |name: &Name| Datum::Text(name.to_string());
            let entries = [
                ("target", text(&target)),
                ("other", other.as_ref().map_or(Datum::Nothing, text)),
                ("position", Datum::Vector(position)),
                ("speed", Datum::Number(speed.into())),
            ];
            self.signals.push(Signal::of_engine(EngineSignal::Hit, None, entries));
        }
        self.report_about(about, EventKind::Hit { target, other, position, speed });
        if let Ok(ImpactSound { tag, radius }) =
            self.world.get::<&ImpactSound>(thing.0).map(|it| ImpactSound::clone(&it))
        {
            let sound = Sound { from: position, source: Some(thing), tag, at: self.clock.now() };
            let radius = radius * (speed / HARD_HIT).min(1.0);
            emit_sound(&mut self.world, &self.space, &sound, radius, self.clock, &mut self.signals);
        }
    }
}
