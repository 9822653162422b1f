//! Feeds each tick of a run to the outputs that were asked for.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use super::events::event_as_json;
use super::log::{Log, Looks};
use super::poses::PoseWriter;
use super::report::Report;
use super::sinks::{AtomicFile, LineSink, Pipe, is_stdout};
use super::stats::Stats;
use super::summary::{MAX_AGENTS_LISTED, Summary};
use super::{Plain, note};
use crate::arguments::Outputs;
use crate::failure::Failure;
use crate::playback::{Pace, Playback};

/// A run that is over sooner than this shows no progress bar.
const LONG_RUN: Duration = Duration::from_secs(1);

pub struct Recorder {
    events: Option<LineSink>,
    explain: bool,
    poses: Option<PoseWriter<LineSink>>,
    stats: Option<(Stats, AtomicFile)>,
    report: Option<(Report, AtomicFile)>,
    save: Option<AtomicFile>,
    /// Where text for people goes: standard output or, if another output uses that, standard error.
    text: Box<dyn Write>,
    log: Log,
    summary: Summary,
    started: Instant,
    progress: Option<ProgressBar>,
}

impl Recorder {
    pub fn open(outputs: &Outputs, playback: &Playback, load: Duration) -> Result<Self, Failure> {
        let paths: Vec<&PathBuf> =
            [&outputs.events, &outputs.pose, &outputs.stats, &outputs.report, &outputs.save]
                .into_iter()
                .flatten()
                .collect();
        if let Some((_, twice)) =
            paths.iter().enumerate().find(|(index, path)| paths[..*index].contains(path))
        {
            return Err(Failure::WrongCall(format!("two outputs cannot both go to `{}`", twice.display())));
        }
        let is_small = playback.stage.simulation().agents().count() <= MAX_AGENTS_LISTED;
        let mut log = Log::default();
        log.looks = match outputs.events {
            None if outputs.explain => Looks::Explained,
            None if playback.pace == Pace::RealTime && is_small => Looks::Changes,
            _ => Looks::None,
        };
        let pipe = Pipe { may_close: !paths.iter().all(|path| is_stdout(path)) };
        let lines =
            |path: &Option<PathBuf>| path.as_deref().map(|path| LineSink::create(path, pipe)).transpose();
        let whole =
            |path: &Option<PathBuf>| path.as_deref().map(|path| AtomicFile::prepare(path, pipe)).transpose();
        Ok(Self {
            events: lines(&outputs.events)?,
            explain: outputs.explain,
            poses: lines(&outputs.pose)?.map(PoseWriter::new).transpose()?,
            stats: whole(&outputs.stats)?.map(|sink| (Stats { load, ticks: Vec::new(), near: 0 }, sink)),
            report: whole(&outputs.report)?.map(|sink| (Report::new(playback.stage.simulation()), sink)),
            save: whole(&outputs.save)?,
            text: if paths.iter().any(|path| is_stdout(path)) {
                Box::new(io::stderr())
            } else {
                Box::new(pipe)
            },
            log,
            summary: Summary::new(playback.stage.simulation()),
            started: Instant::now(),
            progress: None,
        })
    }

    pub fn record_tick(&mut self, playback: &mut Playback) -> io::Result<()> {
        let time = playback.stage.simulation().time();
        let before = Instant::now();
        playback.step();
        if let Some((stats, _)) = &mut self.stats {
            stats.ticks.push(before.elapsed());
            stats.near += playback.stage.simulation().near_count();
        }
        if let Some(poses) = &mut self.poses {
            for agent in playback.stage.simulation().agents() {
                poses.write(time, &agent)?;
            }
        }
        if let Some((report, _)) = &mut self.report {
            report.sample(playback);
        }
        self.take_events(playback)?;
        match playback.pace {
            Pace::RealTime => {
                self.show_baking(playback.stage.bake_progress());
                self.flush()?;
            }
            Pace::FlatOut if before - self.started > LONG_RUN => self.show_progress(playback),
            Pace::FlatOut => {}
        }
        Ok(())
    }

    pub fn take_events(&mut self, playback: &mut Playback) -> io::Result<()> {
        for event in playback.stage.simulation_mut().drain_events() {
            if let Some(out) = &mut self.events
                && let Some(line) = event_as_json(&event, self.explain)
            {
                writeln!(out, "{line}")?;
            }
            self.summary.note(&event);
            if let Some((report, _)) = &mut self.report {
                report.note(&event);
            }
            let Some(line) = self.log.line(&event) else { continue };
            let mut write = || line.write(&mut self.text);
            match &self.progress {
                Some(bar) => bar.suspend(write)?,
                None => write()?,
            }
        }
        Ok(())
    }

    pub fn flush(&mut self) -> io::Result<()> {
        if let Some(events) = &mut self.events {
            events.flush()?;
        }
        if let Some(poses) = &mut self.poses {
            poses.flush()?;
        }
        Ok(())
    }

    pub fn finish(mut self, playback: &Playback) -> io::Result<()> {
        if let Some(bar) = &self.progress {
            bar.finish_and_clear();
        }
        self.flush()?;
        let simulation = playback.stage.simulation();
        // A run that was interrupted has not reached the moment that was to be saved, so an earlier save is kept.
        if let Some(out) = self.save.filter(|_| !playback.was_cut_short()) {
            out.write(&playback.stage.save())?;
        }
        if let Some((stats, out)) = self.stats {
            out.write(format!("{}\n", stats.into_json(simulation)).as_bytes())?;
        }
        self.summary.close(simulation);
        if let Some((report, out)) = self.report {
            out.write(report.page(playback, &self.summary).as_bytes())?;
        }
        self.summary.write(&playback.title, &playback.stage, &mut Plain(self.text))
    }

    fn show_progress(&mut self, playback: &Playback) {
        let length = playback.last_tick.map_or(0, |last| last - playback.first_tick);
        self.progress
            .get_or_insert_with(|| progress_bar(length, "{bar:40} {percent}%, {eta} to go"))
            .set_position(playback.ticks - playback.first_tick);
    }

    fn show_baking(&mut self, share: Option<f32>) {
        let Some(share) = share else {
            if let Some(bar) = self.progress.take() {
                bar.finish_and_clear();
            }
            return;
        };
        let bar = self.progress.get_or_insert_with(|| {
            note("Baking the level. The scene before it plays on meanwhile.");
            progress_bar(100, "{bar:40} {percent}%")
        });
        bar.set_position((share * 100.0) as u64);
    }
}

pub fn progress_bar(length: u64, template: &str) -> ProgressBar {
    ProgressBar::new(length)
        .with_style(ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar()))
}
