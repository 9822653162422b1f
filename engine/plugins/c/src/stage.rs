//! Stages: creating, playing, reloading and saving them.

use std::any::Any;
use std::collections::VecDeque;
use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, Mutex, PoisonError};

use lookalive_engine::glam::Vec3;
use lookalive_engine::{
    AgentId, Convention, Datum, Event, FileChange, JobSystem, Options, Placement, Ray, Stage, WatchMode,
};

use crate::callbacks::{User, required};
use crate::enums::LaStatus;
use crate::handles::{register_locked, with_locked};
use crate::math::LaVec3;
use crate::pointers::{buffer, fill, optional_text, output, sized, sized_slice, slice, text};
use crate::project::{LaFile, with_project};
use crate::sight::HostSight;
use crate::status::{Fallible, fail};
use crate::value::{Arena, LaValue};

const MAX_THREADS: u32 = 256;

/// What the interface keeps beside a stage.
#[derive(Default)]
pub(crate) struct Host {
    pub(crate) convention: Convention,
    pub(crate) sight: Arc<HostSight>,
    /// The events and the rays that did not fit the game's buffer.
    pub(crate) events: VecDeque<Event>,
    pub(crate) rays: Vec<Ray>,
    pub(crate) event_arena: Arena,
    pub(crate) assignment_arena: Arena,
    /// Holds the result of any other call.
    pub(crate) arena: Arena,
    /// Buffers that are reused from frame to frame.
    pub(crate) placements: Vec<Placement>,
    pub(crate) agents: Vec<AgentId>,
}

impl Host {
    /// Hands a value to the game, in place of the value that was handed over before.
    pub(crate) fn give(&mut self, slot: &mut MaybeUninit<LaValue>, datum: &Datum) -> Fallible {
        slot.write(self.arena.cleared().value(datum, &self.convention));
        Ok(())
    }

    pub(crate) fn points(&self, points: &[LaVec3]) -> Vec<Vec3> {
        points.iter().map(|&point| self.convention.point_to_engine(point.into())).collect()
    }
}

pub(crate) fn with_stage(handle: u64, work: impl FnOnce(&mut Stage, &mut Host) -> Fallible) -> LaStatus {
    with_locked("stage", handle, |(stage, host): &mut (Stage, Host)| {
        let sight = Arc::clone(&host.sight);
        if sight.is_set() {
            return stage.with_sight(&*sight, |stage| work(stage, host));
        }
        stage.stop_lending_sight();
        work(stage, host)
    })
}

/// The settings that are fixed for a stage's life.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct LaOptions {
    /// `sizeof(LaOptions)`.
    pub size: u32,
    /// The ticks a second, from 10 to 1000. 0 stands for 60.
    pub hz: u32,
    /// The number of threads that share the work, with the calling thread. 0 stands for 1.
    pub threads: u32,
    /// Whether `seed` replaces the scene's seed.
    pub has_seed: bool,
    /// Whether the game's physics answers sight queries through `la_take_rays`.
    pub batches_rays: bool,
    /// Whether each choice keeps its candidates, for `la_inspect`.
    pub explain: bool,
    /// Whether each run of a sensor is an event.
    pub reports_senses: bool,
    /// Whether looks are left out of the events.
    pub omits_looks: bool,
    /// Whether the starts and ends of tasks are left out of the events.
    pub omits_tasks: bool,
    /// The seed, if `has_seed` is set.
    pub seed: u64,
}

/// Sets up one of a project's scenes. With a null `scene` the stage is empty, and the game adds every thing. `options` may
/// be null. The stage takes a copy of the project, so add the game's tasks, sensors and functions first.
///
/// A mistake in a file is no failure of this call. The mistake arrives as an event, and `la_get_problems` lists it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn la_stage_create(
    project: u64,
    scene: *const c_char,
    options: *const LaOptions,
    stage: *mut u64,
) -> LaStatus {
    with_project(project, |host| {
        let handle = output("stage", stage)?;
        let given = if options.is_null() { LaOptions::default() } else { *sized("options", options)? };
        let mut options = Options::default();
        options.hz = if given.hz == 0 { options.hz } else { given.hz };
        if !Options::HZ.contains(&options.hz) || given.threads > MAX_THREADS {
            let (min, max) = Options::HZ.into_inner();
            return fail(
                LaStatus::OutOfRange,
                format!("`hz` must be from {min} to {max}, and `threads` at most {MAX_THREADS}"),
            );
        }
        options.threads = given.threads.max(1) as usize;
        options.seed = given.has_seed.then_some(given.seed);
        options.batches_rays = given.batches_rays;
        options.explain = given.explain;
        options.report_senses = given.reports_senses;
        options.report_looks = !given.omits_looks;
        options.report_tasks = !given.omits_tasks;
        let stage = match optional_text("scene", scene)? {
            Some(scene) => Stage::new(host.project.clone(), scene, options)?,
            None => Stage::empty(host.project.clone(), options),
        };
        let (convention, sight) = (host.convention, Arc::new(HostSight::new(host.convention)));
        handle.write(register_locked((stage, Host { convention, sight, ..Host::default() })));
        Ok(())
    })
}

/// Plays the ticks that fall in a frame of this many seconds. What is read afterwards is interpolated between the last
/// two ticks. Of a frame that is longer than a quarter of a second, only the last quarter is played.
#[unsafe(no_mangle)]
pub extern "C" fn la_advance(stage: u64, seconds: f32) -> LaStatus {
    with_stage(stage, |stage, _| Ok(stage.advance(seconds).map(drop)?))
}

/// Plays exactly one tick, for a game with a fixed time step of its own. Nothing is interpolated or late.
#[unsafe(no_mangle)]
pub extern "C" fn la_step(stage: u64) -> LaStatus {
    with_stage(stage, |stage, _| {
        stage.step();
        Ok(())
    })
}

/// Gives the simulated seconds so far.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn la_get_time(stage: u64, seconds: *mut f64) -> LaStatus {
    with_stage(stage, |stage, _| {
        output("seconds", seconds).map(|out| _ = out.write(stage.simulation().time()))
    })
}

/// Reloads saved files from now on, if the project was opened from a folder.
#[unsafe(no_mangle)]
pub extern "C" fn la_watch(stage: u64) -> LaStatus {
    with_stage(stage, |stage, _| {
        stage
            .watch(WatchMode::Events)
            .or_else(|error| fail(LaStatus::BadFile, format!("cannot watch: {error}")))
    })
}

/// Reloads files that the game has read itself. A broken file keeps its last good version, and is reported as an event.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn la_reload(stage: u64, files: *const LaFile, count: usize) -> LaStatus {
    with_stage(stage, |stage, _| {
        let change = |file: &LaFile| {
            let (path, bytes) = (text("path", file.path)?, slice("bytes", file.bytes, file.length)?);
            Ok(if file.bytes.is_null() { FileChange::deleted(path) } else { FileChange::saved(path, bytes) })
        };
        stage.reload(sized_slice("files", files, count)?.iter().map(change).collect::<Fallible<Vec<_>>>()?);
        Ok(())
    })
}

/// Defines a personality from the RON that its file would hold. A saved game holds the definition.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn la_define_personality(
    stage: u64,
    name: *const c_char,
    ron: *const c_char,
) -> LaStatus {
    with_stage(stage, |stage, _| Ok(stage.define_personality(text("name", name)?, text("ron", ron)?)?))
}

/// Writes a saved game into `bytes`, and its length into `count`. Asking for the length with a `capacity` of 0 takes as long
/// as saving does, so keep a buffer from save to save.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn la_save(stage: u64, bytes: *mut u8, capacity: usize, count: *mut usize) -> LaStatus {
    with_stage(stage, |stage, _| {
        fill(buffer("bytes", bytes, capacity)?, output("count", count)?, stage.save().into_iter())
    })
}

/// Replaces all that is in play with a saved game. The handles of things and the ids of tasks that the game kept with the
/// save are valid again. Events that were not taken are dropped, and so is user data.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn la_load(stage: u64, bytes: *const u8, count: usize) -> LaStatus {
    with_stage(stage, |stage, host| {
        stage.load(slice("bytes", bytes, count)?)?;
        host.events.clear();
        host.rays.clear();
        Ok(())
    })
}

/// Calls `la_run_job(job)` once on each of the threads that are to help, and returns when all those calls have returned.
/// Any number of calls gives the same result, even none. The stage is locked meanwhile, so never wait for a thread that
/// may itself be waiting to call the stage. A task that this thread takes on while it waits counts as inside a callback.
pub type LaJobSystem = Option<unsafe extern "C" fn(user: *mut c_void, job: *const c_void)>;

struct Job<'a> {
    work: &'a (dyn Fn() + Sync),
    /// A panic is carried round the game's job system, and goes on in the call that started the job.
    panic: Mutex<Option<Box<dyn Any + Send>>>,
}

struct LentJobSystem(unsafe extern "C" fn(*mut c_void, *const c_void), User);

impl JobSystem for LentJobSystem {
    fn run(&self, work: &(dyn Fn() + Sync)) {
        let job = Job { work, panic: Mutex::new(None) };
        // SAFETY: The game has given this function for such calls, and uses the job only until the function returns.
        self.1.call(|user| unsafe { self.0(user, (&raw const job).cast()) });
        if let Some(panic) = job.panic.into_inner().unwrap_or_else(PoisonError::into_inner) {
            resume_unwind(panic);
        }
    }
}

/// Has the game's job system share the work on agents, in place of the stage's own threads.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn la_set_job_system(
    stage: u64,
    job_system: LaJobSystem,
    user: *mut c_void,
) -> LaStatus {
    with_stage(stage, |stage, _| {
        stage.simulation_mut().set_job_system(Arc::new(LentJobSystem(required(job_system)?, User(user))));
        Ok(())
    })
}

/// Does a share of the job that a `LaJobSystem` was given. The job is valid until that callback returns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn la_run_job(job: *const c_void) {
    if let Some(job) = job.cast::<Job<'_>>().as_ref()
        && let Err(panic) = catch_unwind(AssertUnwindSafe(job.work))
    {
        *job.panic.lock().unwrap_or_else(PoisonError::into_inner) = Some(panic);
    }
}
