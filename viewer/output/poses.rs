//! Writes poses as CSV, for `--pose`.

use std::io::{self, Write};

use lookalive_engine::{AgentState, Pose};

use super::{measure, time};

const COLUMNS: &str =
    "t,agent,x,y,z,body_yaw,head_yaw,head_pitch,gaze_yaw,gaze_pitch,eye_yaw,eye_pitch,lid,head_roll";

pub(super) struct PoseWriter<W: Write>(csv::Writer<W>);

impl<W: Write> PoseWriter<W> {
    pub(super) fn new(out: W) -> io::Result<Self> {
        let mut writer = Self(csv::Writer::from_writer(out));
        writer.row(COLUMNS.split(',').map(String::from))?;
        Ok(writer)
    }

    pub(super) fn write(&mut self, seconds: f64, agent: &AgentState) -> io::Result<()> {
        let Pose { position, body_yaw, head, gaze, eye, lid, head_roll, .. } = agent.pose;
        let angles = [head, gaze, eye].into_iter().flat_map(|angles| [angles.yaw, angles.pitch]);
        let measures =
            position.to_array().into_iter().chain([body_yaw]).chain(angles).chain([lid, head_roll]);
        let labels = [time(seconds).to_string(), as_text(&agent.name)];
        self.row(labels.into_iter().chain(measures.map(|number| measure(number).to_string())))
    }

    pub(super) fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }

    fn row(&mut self, cells: impl Iterator<Item = String>) -> io::Result<()> {
        // The `From` conversion would hide the error's kind, and so would hide a closed pipe.
        self.0.write_record(cells).map_err(|error| match error.kind() {
            csv::ErrorKind::Io(cause) => io::Error::new(cause.kind(), error),
            _ => error.into(),
        })
    }
}

/// Returns a name as a CSV cell. A leading apostrophe keeps a spreadsheet from running the name as a formula.
fn as_text(name: &str) -> String {
    if name.starts_with(['=', '+', '-', '@', '\t', '\r']) { format!("'{name}") } else { name.to_owned() }
}
