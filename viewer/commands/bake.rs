//! `lookalive bake`.

use lookalive_engine::Recording;

use crate::arguments::{Bake, Outputs};
use crate::colors::color_of;
use crate::failure::Failure;
use crate::output::{AtomicFile, Line, Log, Pipe, is_stdout, note};
use crate::playback::{Pace, Playback};

/// The most ticks in a bake. Every moving joint has a key in every tick, and GLB counts its bytes in 32 bits.
const MAX_TICKS: u64 = 400_000;

pub fn bake(arguments: &Bake) -> Result<(), Failure> {
    let Bake { scene, agent: name, out, playing } = arguments;
    if out.extension().is_some_and(|ending| !ending.eq_ignore_ascii_case("glb")) {
        let meant = out.with_extension("glb");
        return Err(Failure::WrongCall(format!(
            "a bake is a binary glTF file; write to {}",
            meant.display()
        )));
    }
    let mut playback = Playback::open(Some(scene), playing, Pace::FlatOut, &Outputs::default())?;
    if playback.last_tick.is_some_and(|ticks| ticks > MAX_TICKS) {
        return Err(Failure::WrongCall(format!(
            "at most {MAX_TICKS} ticks can be baked; lower --seconds or --hz"
        )));
    }
    let file = AtomicFile::prepare(out, Pipe { may_close: false })?;
    let mut log = Log::default();
    let mut baked = None;
    print_events(&mut playback, &mut log);
    playback.unless_refused()?;
    while !playback.is_over() {
        let time = playback.stage.simulation().time();
        playback.step();
        print_events(&mut playback, &mut log);
        // A script may add the agent late, or remove it early.
        let simulation = playback.stage.simulation();
        let Some(agent) = simulation.find_agent(name) else { continue };
        let Some((figure, state)) = simulation.figure(agent).zip(simulation.thing(agent).ok()) else {
            continue;
        };
        let (recording, start, _) =
            baked.get_or_insert_with(|| (Recording::new(&figure), time, color_of(&state)));
        recording.add((time - *start) as f32, &figure);
    }
    if playback.was_cut_short() {
        return Err(Failure::Other("interrupted before the end; nothing was written".into()));
    }
    let (recording, _, color) = baked.ok_or_else(|| no_such_agent(&playback, name))?;
    let problems = playback.stage.problems().len();
    if problems > 0 && !is_stdout(out) && out.is_file() {
        note(&format!("{} is left as it was", out.display()));
    } else {
        let glb = recording.into_glb(name, color);
        file.write(&glb)?;
        if !is_stdout(out) {
            note(&format!("wrote {} ({:.1} MB)", out.display(), glb.len() as f64 / 1e6));
        }
    }
    Failure::unless_none(problems)
}

fn print_events(playback: &mut Playback, log: &mut Log) {
    for event in playback.stage.simulation_mut().drain_events() {
        if let Some(Line::Problem(text) | Line::Remark(text)) = log.line(&event) {
            note(&text);
        }
    }
}

fn no_such_agent(playback: &Playback, name: &str) -> Failure {
    let names: Vec<String> =
        playback.stage.simulation().agents().take(12).map(|agent| agent.name.to_string()).collect();
    Failure::WrongCall(match playback.ticks {
        0 => "there is nothing to bake in no time; raise --seconds".into(),
        _ => format!("the scene has no agent named `{name}`; it has: {}", names.join(", ")),
    })
}
