//! Holds the stage, and lends it to one call at a time.
//!
//! GDScript that the engine calls, such as a sensor, may call back while the stage is busy. Such a call gets the simulation
//! that the engine has lent to the sensor.

use std::cell::RefCell;
use std::error::Error;

use lookalive_engine::{Options, Simulation, Stage, Steering, WatchMode};
use scoped_tls_hkt::scoped_thread_local;

use crate::sight::PhysicsSight;
use crate::{extensions, files, log, settings};

/// The result of a call from GDScript.
pub type Outcome<T> = Result<T, Box<dyn Error>>;

const BUSY: &str =
    "a sensor or a query may only read, and no function that a script calls may save, load or sense";

struct Playing {
    stage: Stage,
    batches_rays: bool,
}

thread_local!(static PLAYING: RefCell<Option<Playing>> = const { RefCell::new(None) });
scoped_thread_local!(pub static LENT_TO_READ: Simulation);
scoped_thread_local!(pub static mut LENT_TO_WRITE: Simulation);

fn start() -> Playing {
    let mut project = files::open_project();
    for name in Steering::TASKS.into_iter().chain(["play"]) {
        project.add_task(name).unwrap_or_else(|error| log::error(name, error));
    }
    extensions::add_all_to(&mut project);
    let mut options = Options::default();
    options.report_tasks = false;
    // Physics on a thread of its own answers rays only in the physics step.
    options.batches_rays = settings::HAS_THREADED_PHYSICS.get();
    let batches_rays = options.batches_rays;
    let mut stage = Stage::empty(project, options);
    stage.watch(WatchMode::Events).unwrap_or_else(|error| log::error("Reloading", error));
    Playing { stage, batches_rays }
}

/// Drops the stage. The next call starts a new one, at time 0.
pub fn close() {
    PLAYING.take();
}

pub fn is_busy() -> bool {
    PLAYING.with(|playing| playing.try_borrow_mut().is_err())
}

pub fn with_stage<T>(work: impl FnOnce(&mut Stage) -> Outcome<T>) -> Outcome<T> {
    PLAYING.with(|playing| {
        let mut playing = playing.try_borrow_mut().map_err(|_| BUSY)?;
        let Playing { stage, batches_rays } = playing.get_or_insert_with(start);
        if *batches_rays { work(stage) } else { stage.with_sight(&PhysicsSight, work) }
    })
}

pub fn write<T>(work: impl FnOnce(&mut Simulation) -> Outcome<T>) -> Outcome<T> {
    if LENT_TO_WRITE.is_set() {
        LENT_TO_WRITE.with(work)
    } else {
        with_stage(|stage| work(stage.simulation_mut()))
    }
}

/// Makes a change that the simulation cannot refuse.
pub fn change(work: impl FnOnce(&mut Simulation)) -> Outcome<()> {
    write(|simulation| {
        work(simulation);
        Ok(())
    })
}

pub fn read<T>(work: impl FnOnce(&Simulation) -> Outcome<T>) -> Outcome<T> {
    if LENT_TO_READ.is_set() { LENT_TO_READ.with(work) } else { write(|simulation| work(simulation)) }
}

/// Returns the result of a call from GDScript. A call that has failed is reported, and returns an empty value.
pub fn reported<T: Default>(method: &str, outcome: Outcome<T>) -> T {
    outcome.inspect_err(|error| log::error(method, error)).unwrap_or_default()
}
