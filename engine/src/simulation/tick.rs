//! One tick's systems, in order.

use super::{Simulation, lod};
use crate::attention::GazeControls;
use crate::components::{Change, ChangeKind, ObservedGaze, Target};
use crate::hierarchy::{self, CarryContext};
use crate::navigation::{BakedMeshes, Walker};
use crate::planner::PlanContext;
use crate::tasks::{self, Runner, TaskContext};
use crate::{attention, body, motion, navigation};

impl Simulation {
    pub(crate) fn begin_tick(&mut self) {
        self.show_latest_tick();
        self.events.forget_stale(self.clock);
        self.sensing.begin_tick();
        self.space.note_sight_source();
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

        let Self {
            world,
            space,
            navigation,
            hierarchy,
            talkers,
            physics,
            stimuli,
            changes,
            events,
            signals,
            ..
        } = self;
        let threads = self.threads.as_ref();
        let clock = self.clock;
        let subscriptions = &self.subscriptions;
        navigation::walk(world, threads, navigation, space, talkers.iter().copied(), clock);
        let holders = tasks::carry(world);
        let hits = physics.step(world, space, clock);
        mark("walking");
        body::animate(world, threads, clock);
        // What rides on a walker or on a joint follows in the same tick.
        hierarchy::carry_everything(&mut CarryContext { hierarchy, world, space, clock });
        mark("limbs");
        motion::measure_agents(world, threads, clock, || {
            space.update(world, clock);
            mark("index");
        });
        space.zones.update(world);
        motion::report(world, &mut space.moved, clock, changes);
        hierarchy.riders.measure(world, clock, changes);
        if clock.has_started() {
            changes.extend(space.vacated.keys().map(|&thing| Change { thing, kind: ChangeKind::Uncovering }));
        }
        // Without sorting, the order in which an agent meets two changes would depend on what else is in the scene.
        changes.sort_unstable();
        mark("motion");
        let explain = self.options.explain;
        space.with_backend(|backend| {
            attention::send_stimuli(stimuli, world, threads, backend, changes, clock);
            mark("delivery");
            attention::attend(
                world,
                threads,
                &attention::Inputs {
                    backend,
                    riders: &hierarchy.riders,
                    stimuli,
                    clock,
                    explain,
                    subscriptions,
                },
            );
        });
        space.vacated.clear();
        mark("attention");
        let mut new_speakers = Vec::new();
        let steps = body::aim(world, threads, clock, || {
            attention::publish(world, clock, events, subscriptions, signals, &mut new_speakers);
            mark("events");
        });
        tasks::carry_again(world, &holders);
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
        for hit in hits {
            self.report_hit(hit);
        }
        mark("eyes");
        // An agent's LOD changes right after its slow update, so that no step is part far and part full.
        lod::choose_details(&mut self.world, &self.viewpoints, self.clock);

        // Tasks end after the clock advances, so that whatever waits for them starts at that same time and not a tick
        // late.
        self.clock.advance();
        self.with_tasks(Runner::finish_tasks);
        hierarchy::carry_everything(&mut self.carry_context());
        self.is_ticking = false;
        mark("tasks");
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
