//! Reads a headset's recording, or a `--pose` file, as CSV.

use std::collections::BTreeMap;
use std::io::Read;

use lookalive_engine::glam::{Vec2, Vec3};

use super::figures::HeadSample;

const NEEDED: [&str; 5] = ["t", "head_yaw", "head_pitch", "eye_yaw", "eye_pitch"];
/// The columns whose values tell one recording in a file from another.
const LABELS: [&str; 3] = ["agent", "person", "clip"];
/// The seconds over which a person's pace is measured.
const PACE_SECONDS: f64 = 2.0;

pub struct Recording {
    /// The samples of each person and clip.
    pub clips: Vec<Vec<HeadSample>>,
    /// The mean metres a second at which the people move about, or 0 if the file has no `x` and `z`.
    pub pace: f32,
}

/// Reads a recording. A row with an empty or NaN angle is a gap in tracking, and is left out. An error has the number of
/// the line that is wrong, and the cause.
pub fn read_recording(source: impl Read) -> Result<Recording, (u64, String)> {
    let mut reader = csv::ReaderBuilder::new().trim(csv::Trim::All).flexible(true).from_reader(source);
    let header = reader.headers().map_err(|error| (1, error.to_string()))?.clone();
    let column =
        |name: &str| header.iter().position(|title| title.replace(' ', "_").eq_ignore_ascii_case(name));
    if let Some(missing) = NEEDED.into_iter().find(|name| column(name).is_none()) {
        return Err((1, format!("it lacks the column `{missing}`; a recording needs {}", NEEDED.join(", "))));
    }
    let names: Vec<&str> = NEEDED.into_iter().chain(["head_roll", "x", "z"]).collect();
    let (numbers, labels): (Vec<_>, _) =
        (names.iter().map(|name| column(name)).collect(), LABELS.map(column));
    let mut clips = BTreeMap::<String, (Vec<HeadSample>, Option<(f64, Vec2)>)>::new();
    let (mut metres, mut seconds) = (0.0, 0.0);
    for (row, line) in reader.records().zip(2..) {
        let row = row.map_err(|error| (line, error.to_string()))?;
        if row.iter().all(str::is_empty) {
            continue;
        } else if row.len() != header.len() {
            return Err((line, format!("the row has {} cells, and the header {}", row.len(), header.len())));
        }
        let mut values = [0.0_f64; 8];
        for ((value, name), column) in values.iter_mut().zip(&names).zip(&numbers) {
            *value = match column.map(|column| &row[column]) {
                None => 0.0,
                Some("" | "NA") => f64::NAN,
                Some(cell) => cell
                    .parse()
                    .map_err(|_| (line, format!("`{name}` is `{cell}`, which is not a number")))?,
            };
        }
        let [_, yaw, pitch, eye_yaw, eye_pitch, roll, x, z] = values.map(|value| value as f32);
        let sample = HeadSample {
            time: values[0],
            head: Vec3::new(yaw, pitch, roll),
            eye: Vec2::new(eye_yaw, eye_pitch),
        };
        if !(sample.time.is_finite() && sample.head.is_finite() && sample.eye.is_finite()) {
            continue;
        }
        let label: Vec<&str> = labels.iter().flatten().map(|&column| &row[column]).collect();
        let (samples, last_place) = clips.entry(label.join("\n")).or_default();
        samples.push(sample);
        let (then, there) = *last_place.get_or_insert((sample.time, Vec2::new(x, z)));
        if !(0.0..PACE_SECONDS).contains(&(sample.time - then)) {
            let step = there.distance(Vec2::new(x, z));
            if step.is_finite() && sample.time > then {
                (metres, seconds) = (metres + step, seconds + (sample.time - then) as f32);
            }
            *last_place = None;
        }
    }
    let clips = clips.into_values().map(|(samples, _)| samples).collect();
    Ok(Recording { clips, pace: if seconds > 0.0 { metres / seconds } else { 0.0 } })
}

impl Recording {
    /// Returns whether the angles are too small to be degrees: no head or eye ever turns more than radians allow.
    pub fn is_in_radians(&self) -> bool {
        let is_small = |it: &HeadSample| {
            it.head.x.abs() <= std::f32::consts::TAU && it.head.y.abs().max(it.eye.abs().max_element()) < 1.6
        };
        self.clips.iter().flatten().all(is_small)
    }
}
