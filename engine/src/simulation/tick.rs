//! One tick's systems, in order.

use super::{Simulation, far_turns};
use crate::attention::{Audience, GazeControls, GazeNews, WorldView};
use crate::base::Results;
use crate::components::{Change, ChangeKind, Hit, ObservedGaze, SLOW_UPDATE_SECONDS, Target};
use crate::hierarchy::{self, CarryContext};
use crate::navigation::{BakedMeshes, Walker};
use crate::planner::PlanContext;
use crate::tasks::{Runner, TaskContext};
use crate::{attention, body, motion, navigation};

impl Simulation {
    pub(crate) fn begin_tick(&mut self) {
        self.show_latest_tick();
        self.events.forget_stale(self.clock);
        self.sensing.begin_tick();
        self.space.note_sight_source();
        self.choose_details();
        self.space.reindex_if_needed();
        self.is_ticking = true;
    }

    /// Runs the systems that come after the systems that may call scripts. `share_of_frame` is how far through its
    /// frame the tick falls, from 0 to 1. `mark` is called with the name of each part of the tick as that part ends.
    pub(crate) fn step(&mut self, share_of_frame: f32, mark: &mut dyn FnMut(&'static str)) {
        self.take_changes();
        if !self.clock.has_started() {
            self.update_navmesh();
        }
        self.with_tasks(Runner::start_tasks);
        mark("tasks");
        self.move_things(share_of_frame);
        self.update_navmesh();

        let hits = self.walk();
        mark("walking");
        body::animate(&self.world, self.threads.as_ref(), self.clock);
        // What rides on a walker or on a joint follows in the same tick.
        hierarchy::carry_everything(&mut self.carry_context());
        mark("limbs");
        self.find_changes(mark);
        let news = self.update_attention(mark);
        self.aim(news, mark);
        for hit in hits {
            self.report_hit(hit);
        }
        mark("eyes");

        // Tasks end after the clock advances, so that whatever waits for them starts at that same time and not a tick
        // late.
        self.clock.advance();
        self.with_tasks(Runner::finish_tasks);
        hierarchy::carry_everything(&mut self.carry_context());
        self.space.rays.update(self.clock);
        self.is_ticking = false;
        mark("tasks");
    }

    /// Moves the agents, the items that they carry and the dynamic targets. Returns what those targets have hit.
    fn walk(&mut self) -> Vec<Hit> {
        let Self { world, space, navigation, clock, .. } = self;
        if clock.period(SLOW_UPDATE_SECONDS).turn() == 0 {
            navigation.note_talkers(world, self.talkers.iter().copied());
        }
        let arrivals =
            navigation::walk(world, self.threads.as_ref(), navigation, space, &self.lod.newly_far, *clock);
        self.tasks.note_arrivals(arrivals);
        self.carriers.carry(world, *clock);
        self.physics.step(world, space, *clock)
    }

    /// Updates the spatial indexes, and queues the changes that agents may notice.
    fn find_changes(&mut self, mark: &mut dyn FnMut(&'static str)) {
        let Self { world, space, hierarchy, changes, .. } = self;
        let clock = self.clock;
        if !self.options.shortcuts {
            space.refresh_each::<()>(world);
        }
        changes.extend(motion::measure_agents(world, self.threads.as_ref(), clock, || {
            space.update(world, clock);
            mark("index");
        }));
        space.zones.update(world);
        motion::measure_targets(world, &mut space.moved, clock, changes);
        hierarchy.riders.measure(world, clock, changes);
        if clock.has_started() {
            changes.extend(space.vacated.keys().map(|&thing| Change { thing, kind: ChangeKind::Uncovering }));
        }
        self.stimuli.update(world, space, changes, clock);
        mark("motion");
    }

    fn update_attention(&mut self, mark: &mut dyn FnMut(&'static str)) -> Vec<GazeNews> {
        let Self { world, hierarchy, stimuli, subscriptions, speakers, options, .. } = &*self;
        let threads = self.threads.as_ref();
        let news = Results::default();
        self.past_scans += self.space.with_backend(|backend| {
            let inputs = &attention::Inputs {
                backend,
                riders: &hierarchy.riders,
                stimuli,
                clock: self.clock,
                explain: options.explain,
                reports_looks: options.report_looks,
                allows_sleep: options.shortcuts,
                subscriptions,
                speakers,
                game_score: self.extensions.score.as_deref(),
            };
            let world_view = &WorldView::new(world, backend, inputs.riders);
            attention::attend(world, threads, world_view, inputs, &news);
            mark("attention");
            far_turns::take_turns(world, threads, world_view, inputs, &news)
        });
        self.space.vacated.clear();
        mark("far attention");
        news.sorted_by_agent(|news| news.agent)
    }

    /// Publishes the looks, and carries them out with eyes, head and feet.
    fn aim(&mut self, news: Vec<GazeNews>, mark: &mut dyn FnMut(&'static str)) {
        let Self { world, space, events, signals, speakers, .. } = self;
        let clock = self.clock;
        self.tasks.note_looks(news.iter().map(|news| news.agent));
        let mut new_speakers = Vec::new();
        let steps = body::aim(world, self.threads.as_ref(), clock, || {
            new_speakers = attention::publish(world, news, Audience { events, signals, speakers }, clock);
            mark("events");
        });
        self.carriers.carry_again(world, clock);
        for (agent, degrees) in steps {
            // An agent in a conversation steps round only towards a partner, and never turns its back on one.
            if let Ok((walker, controls, gaze)) =
                world.query_one_mut::<(&mut Walker, &GazeControls, &ObservedGaze)>(agent)
                && (controls.partners.is_empty()
                    || gaze.thing().is_some_and(|thing| controls.partners.contains(&thing)))
            {
                walker.step_round(degrees);
            }
        }
        for speaker in new_speakers {
            attention::begin_speech(world, space, speaker, clock);
        }
    }

    pub(crate) fn with_tasks<R>(&mut self, work: impl FnOnce(&mut Runner, &mut TaskContext<'_>) -> R) -> R {
        let PlanContext { runner, mut tasks, .. } = self.plan_context();
        work(runner, &mut tasks)
    }

    pub(super) fn carry_context(&mut self) -> CarryContext<'_> {
        CarryContext {
            hierarchy: &mut self.hierarchy,
            world: &self.world,
            space: &mut self.space,
            clock: self.clock,
        }
    }

    /// Moves what the game moves, what has a route and each door's leaf, and then all that rides on those.
    fn move_things(&mut self, share_of_frame: f32) {
        let Self { world, space, navigation, hierarchy, moves, .. } = self;
        for prop in
            moves.follow(world, share_of_frame, self.clock, |thing| hierarchy.note_placed_by_game(thing))
        {
            space.refresh(prop, world);
        }
        navigation::follow_routes(world, self.clock);
        navigation::move_doors(world, space, navigation, self.clock);
        hierarchy::carry_everything(&mut self.carry_context());
    }

    fn update_navmesh(&mut self) {
        if std::mem::take(&mut self.space.has_new_layout) {
            self.physics.note_new_layout();
        }
        self.navigation.update(&self.world, &mut self.space, self.clock);
        hierarchy::update_decks(&self.hierarchy, &self.world, &self.space, &mut self.navigation);
    }

    /// Takes navmeshes that were baked elsewhere, for a scene that is about to be applied.
    pub(crate) fn install_navmesh(&mut self, meshes: BakedMeshes) {
        self.navigation.install(meshes);
        for walker in self.world.query_mut::<&Walker>() {
            self.navigation.require(walker.body);
        }
    }

    /// Turns this tick's changes to targets into `changes`. A change that is undone within the tick does not count.
    fn take_changes(&mut self) {
        let changed_targets = std::mem::take(&mut self.changed_targets).into_iter();
        self.changes.clear();
        self.changes.extend(changed_targets.filter_map(|(thing, (importance, lookable))| {
            self.space.put(thing, &self.world);
            let target = self.world.get::<&Target>(thing.0).ok().filter(|target| target.is_lookable())?;
            let rise = (target.importance > importance).then_some(ChangeKind::ImportanceRise);
            let kind = if lookable { rise? } else { ChangeKind::Appearance };
            Some(Change { thing, kind })
        }));
    }
}
