//! `lookalive measure`.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Write};

use crate::arguments::{Measure, Outputs, Playing};
use crate::eye_tracking::{Findings, Sample, read_poses, write_table};
use crate::failure::Failure;
use crate::head_tracking::{HeadFigures, HeadSample, PEOPLE};
use crate::output::note;
use crate::playback::{Pace, Playback};

const HZ: u32 = 500;
/// The least sample rate that gives no warning. A small saccade is over in 20 ms, so slower samples miss its peak.
const MIN_HZ: f64 = 250.0;

type Recordings = BTreeMap<String, Vec<Sample>>;

pub fn measure(arguments: &Measure) -> Result<(), Failure> {
    let source = &arguments.source;
    let is_file = source == "-" || source.to_lowercase().ends_with(".csv");
    let mut recordings = if is_file { read(source)? } else { record(arguments)? };
    recordings
        .retain(|name, samples| samples.len() > 1 && arguments.agent.as_ref().is_none_or(|it| it == name));
    if recordings.is_empty() {
        let whom =
            arguments.agent.as_ref().map_or("any agent".into(), |name| format!("an agent named `{name}`"));
        return Err(Failure::WrongCall(format!("{source} gives no poses of {whom}")));
    }
    let mut findings = Findings::default();
    for samples in recordings.values() {
        findings.add(samples);
    }
    let hz = (1.0 / findings.coarsest_step).round();
    if hz < MIN_HZ {
        note(&format!(
            "warning: {hz} samples a second are too few to measure saccades; record with `--hz {HZ}`"
        ));
    }
    let out = &mut io::stdout().lock();
    write_table(&findings, out)?;
    let heads: Vec<Vec<HeadSample>> =
        recordings.values().map(|samples| samples.iter().filter_map(|it| it.head).collect()).collect();
    let (figures, seconds) = HeadFigures::of(&heads);
    if seconds > 0.0 {
        writeln!(out)?;
        HeadFigures::write_table(&[("found", figures), ("explorers", PEOPLE)], out)?;
    }
    Ok(())
}

fn read(path: &str) -> Result<Recordings, Failure> {
    let poses = if path == "-" {
        read_poses(io::stdin().lock())
    } else {
        read_poses(
            File::open(path).map_err(|error| Failure::WrongCall(format!("cannot open {path}: {error}")))?,
        )
    };
    poses.map_err(|(line, cause)| {
        Failure::Other(format!("{path}:{line}: not as `run --pose` writes it: {cause}"))
    })
}

fn record(arguments: &Measure) -> Result<Recordings, Failure> {
    let playing = Playing {
        seconds: Some(arguments.seconds),
        seed: arguments.seed,
        hz: Some(HZ),
        threads: None,
        poll: false,
    };
    let mut playback =
        Playback::open(Some(&arguments.source), None, &playing, Pace::FlatOut, &Outputs::default())?;
    let mut recordings = Recordings::new();
    while !playback.is_over() && playback.stage.problems().is_empty() {
        let time = playback.stage.simulation().time();
        playback.step();
        playback.stage.simulation_mut().drain_events().for_each(drop);
        let agents = playback.stage.simulation().agents();
        for agent in
            agents.filter(|agent| arguments.agent.as_deref().is_none_or(|name| name == agent.name.as_str()))
        {
            let sample = Sample {
                time,
                gaze: agent.pose.gaze,
                lid: agent.pose.lid,
                head: Some(HeadSample::of(time, &agent.pose)),
            };
            recordings.entry(agent.name.to_string()).or_default().push(sample);
        }
    }
    let problems = playback.stage.problems();
    for problem in &problems {
        note(&problem.render());
    }
    Failure::unless_none(problems.len()).map(|()| recordings)
}
