//! Projects: a designer's files, and what the game adds for those files to use.

use std::ffi::{c_char, c_void};

use lookalive_engine::{AgentId, Convention, Datum, Project, Simulation, ThingId};

use crate::callbacks::{User, required};
use crate::convention::{LaConvention, convention_of};
use crate::enums::LaStatus;
use crate::handles::{register_locked, with_locked};
use crate::pointers::{output, sized_slice, slice, text};
use crate::status::{Failure, Fallible, c_text, guarded};
use crate::value::{Arena, LaValue, Reader};

pub(crate) struct HostProject {
    pub(crate) project: Project,
    pub(crate) convention: Convention,
}

pub(crate) fn with_project(handle: u64, work: impl FnOnce(&mut HostProject) -> Fallible) -> LaStatus {
    with_locked("project", handle, work)
}

/// A file that the game has read itself.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct LaFile {
    /// `sizeof(LaFile)`.
    pub size: u32,
    /// The path from the project's folder, such as `configs/personalities/shy.ron`.
    pub path: *const c_char,
    /// The file's bytes. In a reload, null says that the file has been deleted.
    pub bytes: *const u8,
    /// The number of `bytes`.
    pub length: usize,
}

/// A sensor, a function or a query of the game's. It sets `result`, and returns false if it has failed, with the cause as
/// a text in `result`. The library copies what `result` points to as soon as the callback has returned.
pub type LaFunction = Option<
    unsafe extern "C" fn(
        user: *mut c_void,
        arguments: *const LaValue,
        count: usize,
        result: *mut LaValue,
    ) -> bool,
>;

/// Returns the points of interest that an agent has in a target. It is called on any of a stage's threads.
pub type LaScoreTerm = Option<unsafe extern "C" fn(user: *mut c_void, agent: u64, target: u64) -> f32>;

/// Returns the bytes of a level, a character or a model, and sets `length`, or returns null if the game has no such file.
/// The library copies the bytes as soon as the callback has returned.
pub type LaAssetSource =
    Option<unsafe extern "C" fn(user: *mut c_void, path: *const c_char, length: *mut usize) -> *const u8>;

/// Opens the nearest folder at or above `path` that holds `configs/`. A null `convention` is the engine's own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn la_project_open(
    path: *const c_char,
    convention: *const LaConvention,
    project: *mut u64,
) -> LaStatus {
    guarded(|| {
        let (handle, convention) = (output("project", project)?, convention_of(convention)?);
        handle
            .write(register_locked(HostProject { project: Project::open(text("path", path)?)?, convention }));
        Ok(())
    })
}

/// Creates a project from files that are packed into the game, and copies the files. A project with no files has the
/// default personality. A null `convention` is the engine's own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn la_project_from_files(
    files: *const LaFile,
    count: usize,
    convention: *const LaConvention,
    project: *mut u64,
) -> LaStatus {
    guarded(|| {
        let (handle, convention) = (output("project", project)?, convention_of(convention)?);
        let read = |file: &LaFile| Ok((text("path", file.path)?, slice("bytes", file.bytes, file.length)?));
        let files = sized_slice("files", files, count)?.iter().map(read).collect::<Fallible<Vec<_>>>()?;
        handle.write(register_locked(HostProject { project: Project::from_files(files), convention }));
        Ok(())
    })
}

/// Has the game's asset system supply the levels, characters and models that the project's files name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn la_project_set_asset_source(
    project: u64,
    source: LaAssetSource,
    user: *mut c_void,
) -> LaStatus {
    with_project(project, |host| {
        let (source, user) = (required(source)?, User(user));
        host.project.set_asset_source(move |path| {
            let mut length = 0;
            let bytes = user.call(|user| source(user, c_text(path).as_ptr(), &raw mut length));
            slice("bytes", bytes, length).ok().filter(|_| !bytes.is_null()).map(Vec::from)
        });
        Ok(())
    })
}

/// Has the game carry out every task of this name, through `la_get_assignments`. A new name becomes a task for scripts
/// and sequences. The name of one of the engine's tasks, such as `walk_to`, takes that task over.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn la_project_add_task(project: u64, name: *const c_char) -> LaStatus {
    with_project(project, |host| Ok(host.project.add_task(text("name", name)?)?))
}

/// Adds a sensor, which files name as `HostValue("name")` or `HostTarget("name")`. Its one argument is the agent, and a
/// global key's sensor gets none. A sensor that fails leaves its key with no value.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn la_project_add_sensor(
    project: u64,
    name: *const c_char,
    sensor: LaFunction,
    user: *mut c_void,
) -> LaStatus {
    with_project(project, |host| {
        let sensor = callable(sensor, User(user), host.convention)?;
        host.project.add_sensor(text("name", name)?, move |simulation, agent| {
            let agent = agent.and_then(|agent| simulation.thing(agent).ok());
            sensor(simulation, agent.map(|agent| Datum::Thing(agent.id, agent.name)).as_slice())
                .unwrap_or(Datum::Nothing)
        });
        Ok(())
    })
}

/// Adds a function for scripts. In `me.name(1)` the agent is the first argument. A function that fails stops the script.
/// Set `is_query` if the function changes nothing, so that sensors' scripts may call it too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn la_project_add_function(
    project: u64,
    name: *const c_char,
    is_query: bool,
    function: LaFunction,
    user: *mut c_void,
) -> LaStatus {
    with_project(project, |host| {
        let (name, function) = (text("name", name)?, callable(function, User(user), host.convention)?);
        if is_query {
            host.project.add_query(name, function);
        } else {
            host.project.add_function(name, move |simulation, arguments| function(simulation, arguments));
        }
        Ok(())
    })
}

/// Sets the game's own score term, which a personality weighs with `interest.game`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn la_project_set_score_term(
    project: u64,
    term: LaScoreTerm,
    user: *mut c_void,
) -> LaStatus {
    with_project(project, |host| {
        let (term, user) = (required(term)?, User(user));
        let score = move |agent: AgentId, target: ThingId| {
            user.call(|user| term(user, agent.to_bits(), target.to_bits()))
        };
        host.project.set_score_term(score);
        Ok(())
    })
}

unsafe fn callable(
    function: LaFunction,
    user: User,
    convention: Convention,
) -> Fallible<impl Fn(&Simulation, &[Datum]) -> Result<Datum, String> + Send + Sync + use<>> {
    let function = required(function)?;
    Ok(move |simulation: &Simulation, arguments: &[Datum]| {
        let (mut arena, mut result) = (Arena::default(), LaValue::default());
        let values = arena.list(arguments, &convention);
        let has_succeeded = user.call(|user| function(user, values, arguments.len(), &raw mut result));
        match Reader::new(simulation, &convention).datum("result", &raw const result) {
            Err(Failure(_, cause)) => Err(format!("its result cannot be used: {cause}")),
            Ok(result) if has_succeeded => Ok(result),
            Ok(Datum::Text(cause)) => Err(cause),
            Ok(_) => Err("it failed".into()),
        }
    })
}
