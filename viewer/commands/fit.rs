//! `lookalive fit`.

use std::fs::File;
use std::io::{self, Read, Write};

use flate2::read::MultiGzDecoder;

use crate::arguments;
use crate::failure::Failure;
use crate::head_tracking::{self, Fit, HeadFigures, ROUND, read_recording};
use crate::output::{note, progress_bar};

/// The least seconds of tracking that give steady figures.
const MIN_SECONDS: f32 = 30.0;

pub fn fit(arguments::Fit { recording: path, out, trials }: &arguments::Fit) -> Result<(), Failure> {
    let name = path.display();
    if out.symlink_metadata().is_ok() {
        return Err(Failure::WrongCall(format!("{} is already there; nothing was written", out.display())));
    }
    let file =
        File::open(path).map_err(|error| Failure::WrongCall(format!("cannot open {name}: {error}")))?;
    let is_zipped = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"));
    let source: Box<dyn Read> = if is_zipped { Box::new(MultiGzDecoder::new(file)) } else { Box::new(file) };
    let recording =
        read_recording(source).map_err(|(line, cause)| Failure::Other(format!("{name}:{line}: {cause}")))?;
    let (wanted, seconds) = HeadFigures::of(&recording.clips);
    if seconds < MIN_SECONDS {
        return Err(Failure::Other(format!(
            "{name} is too short: it has {seconds:.0} s of tracking without gaps, and a fit needs {MIN_SECONDS} s; `t` must be in seconds"
        )));
    }
    if recording.is_in_radians() {
        return Err(Failure::Other(format!(
            "the angles in {name} seem to be in radians; convert them to degrees"
        )));
    }
    if let Some(folder) = out.parent() {
        std::fs::create_dir_all(folder)?;
    }

    let rounds = (*trials as usize).div_ceil(ROUND);
    let bar = progress_bar((rounds * ROUND) as u64, "fitting {wide_bar} {pos}/{len} trials, {eta} left");
    let fitted = head_tracking::fit(&wanted, recording.pace, rounds, || bar.inc(1));
    bar.finish_and_clear();
    let Fit { personality, before, after } = fitted.map_err(Failure::Other)?;
    let source = path.file_name().unwrap_or_default();
    write!(File::create_new(out)?, "// Written by `lookalive fit`, from {source:?}.\n{personality}")?;
    HeadFigures::write_table(
        &[("recording", wanted), ("before", before), ("after", after)],
        &mut io::stdout().lock(),
    )?;
    note(&format!("Wrote {}.", out.display()));
    Ok(())
}
