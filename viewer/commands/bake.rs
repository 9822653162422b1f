//! `lookalive bake`.

use std::path::Path;

use lookalive_engine::{Color, Recording, SceneRecording, Simulation};

use crate::arguments::{Bake, Outputs};
use crate::colors::color_of;
use crate::failure::Failure;
use crate::output::{AtomicFile, Line, Log, Pipe, is_stdout, note};
use crate::playback::{Pace, Playback};

/// The most ticks in a bake. Every moving joint has a key in every tick, and GLB counts its bytes in 32 bits.
const MAX_TICKS: u64 = 400_000;

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Glb,
    AnimationOnly,
    Vrma,
}

enum Recorder<'a> {
    /// One agent's name, and from when it first exists its recording, the recording's start and its colour.
    Agent(&'a str, Option<(Recording, f32, Color)>),
    Scene(SceneRecording),
}

pub fn bake(arguments: &Bake) -> Result<(), Failure> {
    let Bake { scene, agent, out, from, playing, .. } = arguments;
    let format = format_of(arguments)?;
    let mut playback = Playback::open(Some(scene), None, playing, Pace::FlatOut, &Outputs::default())?;
    let first_tick = (from * f64::from(playback.hz())).round() as u64;
    match playback.last_tick.map(|last| last.saturating_sub(first_tick)) {
        Some(0) => return Err(Failure::WrongCall("there is nothing to bake in no time; a bake runs from --from until --seconds, so raise --seconds".into())),
        Some(ticks) if ticks > MAX_TICKS => {
            return Err(Failure::WrongCall(format!("at most {MAX_TICKS} ticks can be baked; lower --seconds or --hz")));
        }
        _ => {}
    }
    let file = AtomicFile::prepare(out, Pipe { may_close: false })?;
    let mut log = Log::default();
    print_events(&mut playback, &mut log);
    playback.unless_refused()?;
    let mut recorder = match agent {
        Some(name) => Recorder::Agent(name, None),
        None => Recorder::Scene(SceneRecording::new(playback.stage.camera())),
    };
    while !playback.is_over() {
        let key = playback.ticks.checked_sub(first_tick);
        playback.step();
        print_events(&mut playback, &mut log);
        if let Some(key) = key {
            recorder.add((key as f64 / f64::from(playback.hz())) as f32, playback.stage.simulation())?;
        }
    }
    if playback.was_cut_short() {
        return Err(Failure::Other("interrupted before the end; nothing was written".into()));
    }
    let bytes = recorder.finish(
        &Path::new(scene).file_stem().unwrap_or_default().to_string_lossy(),
        format,
        &playback,
    )?;
    let problems = playback.stage.problems().len();
    if problems > 0 && !is_stdout(out) && out.is_file() {
        note(&format!("{} is left as it was", out.display()));
    } else {
        file.write(&bytes)?;
        if !is_stdout(out) {
            note(&format!("wrote {} ({:.1} MB)", out.display(), bytes.len() as f64 / 1e6));
        }
    }
    Failure::unless_none(problems)
}

fn format_of(Bake { agent, out, animation_only, .. }: &Bake) -> Result<Format, Failure> {
    match out.extension().map(|ending| ending.to_string_lossy().to_lowercase()).as_deref() {
        Some("vrma") if agent.is_none() => {
            Err(Failure::WrongCall("a VRM animation is of one character; name it with --agent".into()))
        }
        Some("vrma") => Ok(Format::Vrma),
        None | Some("glb") => Ok(if *animation_only { Format::AnimationOnly } else { Format::Glb }),
        Some(_) => Err(Failure::WrongCall(format!(
            "a bake is a binary glTF file; write to {}",
            out.with_extension("glb").display()
        ))),
    }
}

impl Recorder<'_> {
    fn add(&mut self, seconds: f32, simulation: &Simulation) -> Result<(), Failure> {
        match self {
            Self::Scene(recording) => recording.add(seconds, simulation, color_of).map_err(|error| {
                Failure::Other(format!("{error}; lower --seconds or --hz, or bake one --agent"))
            })?,
            Self::Agent(name, baked) => {
                // A script may add the agent late, or remove it early.
                let agent = simulation.find_agent(name);
                if let Some((figure, state)) =
                    agent.and_then(|it| simulation.figure(it).zip(simulation.thing(it).ok()))
                {
                    let (recording, start, _) =
                        baked.get_or_insert_with(|| (Recording::new(&figure), seconds, color_of(&state)));
                    recording.add(seconds - *start, &figure);
                }
            }
        }
        Ok(())
    }

    fn finish(self, scene: &str, format: Format, playback: &Playback) -> Result<Vec<u8>, Failure> {
        match (self, format) {
            (Self::Scene(recording), Format::AnimationOnly) => Ok(recording.into_animation(scene)),
            (Self::Scene(recording), _) => Ok(recording.into_glb(scene)),
            (Self::Agent(name, Some((recording, _, color))), Format::Glb) => {
                Ok(recording.into_glb(name, color))
            }
            (Self::Agent(name, Some((recording, ..))), Format::AnimationOnly) => {
                Ok(recording.into_animation(name))
            }
            (Self::Agent(name, Some((recording, ..))), Format::Vrma) => {
                recording.into_vrma(name).map_err(|error| Failure::Other(error.to_string()))
            }
            (Self::Agent(name, None), _) => {
                let names: Vec<String> =
                    playback.stage.simulation().agents().take(12).map(|it| it.name.to_string()).collect();
                Err(Failure::WrongCall(format!(
                    "the scene has no agent named `{name}`; it has: {}",
                    names.join(", ")
                )))
            }
        }
    }
}

fn print_events(playback: &mut Playback, log: &mut Log) {
    for event in playback.stage.simulation_mut().drain_events() {
        if let Some(Line::Problem(text) | Line::Remark(text)) = log.line(&event) {
            note(&text);
        }
    }
}
