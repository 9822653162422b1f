//! Reads `--pose` files.

use std::collections::BTreeMap;
use std::io::Read;

use lookalive_engine::Angles;
use lookalive_engine::glam::Vec2;
use serde::Deserialize;

use crate::head_tracking::HeadSample;

/// All that an eye tracker would record of one moment.
#[derive(Clone, Copy)]
pub struct Sample {
    pub time: f64,
    pub gaze: Angles,
    pub lid: f32,
    /// The head and the eyes in it, if those were recorded too.
    pub head: Option<HeadSample>,
}

#[derive(Deserialize)]
struct Row {
    t: f64,
    agent: String,
    gaze_yaw: f32,
    gaze_pitch: f32,
    lid: f32,
    head_yaw: Option<f32>,
    head_pitch: Option<f32>,
    head_roll: Option<f32>,
    eye_yaw: Option<f32>,
    eye_pitch: Option<f32>,
}

/// Returns each agent's samples. An error has the number of the line that is wrong, and the cause.
pub fn read_poses(source: impl Read) -> Result<BTreeMap<String, Vec<Sample>>, (u64, String)> {
    let mut agents = BTreeMap::<String, Vec<Sample>>::new();
    let mut reader = csv::ReaderBuilder::new().trim(csv::Trim::All).from_reader(source);
    for (row, line) in reader.deserialize().zip(2..) {
        let Row { t, agent, gaze_yaw, gaze_pitch, lid, head_yaw, head_pitch, head_roll, eye_yaw, eye_pitch } =
            row.map_err(|error| match error.kind() {
                csv::ErrorKind::Deserialize { err, .. } => (line, err.kind().to_string()),
                csv::ErrorKind::UnequalLengths { len, expected_len, .. } => {
                    (line, format!("it has {len} columns, and the first line has {expected_len}"))
                }
                _ => (line, error.to_string()),
            })?;
        let samples = agents.entry(agent).or_default();
        if !(t.is_finite() && [gaze_yaw, gaze_pitch, lid].into_iter().all(f32::is_finite)) {
            return Err((line, "a value is not a finite number".into()));
        }
        if samples.last().is_some_and(|last| last.time >= t) {
            return Err((line, "`t` is no later than in the agent's last row".into()));
        }
        let head = head_yaw.zip(head_pitch).zip(eye_yaw.zip(eye_pitch)).map(|(head, eye)| HeadSample {
            time: t,
            head: Vec2::from(head).extend(head_roll.unwrap_or(0.0)),
            eye: eye.into(),
        });
        samples.push(Sample { time: t, gaze: Angles { yaw: gaze_yaw, pitch: gaze_pitch }, lid, head });
    }
    Ok(agents)
}
