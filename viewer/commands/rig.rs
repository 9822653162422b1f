//! `lookalive rig`.

use std::io::{self, Write};

use lookalive_engine::{Project, ProjectError, Rig};
use serde_json::{Value, json};

use crate::arguments;
use crate::failure::Failure;
use crate::output::{Plain, counted, measure};

pub fn rig(arguments: &arguments::Rig) -> Result<(), Failure> {
    let rig = Project::rig(&arguments.file).map_err(|error| match error {
        ProjectError::NoCharacter(..) => Failure::Other(error.to_string()),
        _ => error.into(),
    })?;
    let mut out = io::stdout().lock();
    if arguments.json {
        writeln!(out, "{:#}", as_json(&rig))?;
    } else {
        describe(&rig, &arguments.file.to_string_lossy().replace('\\', "/"), &mut Plain(out))?;
    }
    Ok(())
}

fn as_json(rig: &Rig) -> Value {
    let named = rig.joints.iter().chain(&rig.gaits).map(|(field, name)| (*field, json!(name)));
    let others = [
        ("spine", json!(rig.spine)),
        ("blink", json!(rig.blink)),
        ("mouth", json!(rig.mouth)),
        ("format", json!(rig.format)),
        ("height", json!(measure(rig.height))),
        ("eye_height", json!(measure(rig.eye_height))),
        ("scale", rig.scale.to_string().parse().unwrap_or_default()),
        ("up", json!(rig.up)),
        ("forward", json!(rig.forward)),
        ("clips", json!(rig.clips)),
        ("meshes", json!(rig.meshes)),
        ("expressions", json!(rig.expressions)),
        ("notes", json!(rig.notes)),
    ];
    named.chain(others).collect()
}

fn describe(rig: &Rig, path: &str, out: &mut impl Write) -> io::Result<()> {
    let Rig { format, height, eye_height, scale, up, forward, .. } = rig;
    writeln!(out, "{path}: {format}, {height:.2} m tall, with its eyes at {eye_height:.2} m\n")?;
    for note in &rig.notes {
        writeln!(out, "- {note}")?;
    }
    if !rig.meshes.is_empty() {
        writeln!(out, "\nmeshes: {}", rig.meshes.join(", "))?;
    }
    for (what, names) in [("clip", &rig.clips), ("expression", &rig.expressions)] {
        if !names.is_empty() {
            writeln!(out, "\n{}: {}", counted(names.len(), what), names.join(", "))?;
        }
    }
    writeln!(
        out,
        "\nThis is what was found. To correct any of it, give an agent the lines that you change:\n"
    )?;
    writeln!(
        out,
        "character: (\n    path: {path:?},\n    scale: {scale},\n    up: {up:?},\n    forward: {forward:?},"
    )?;
    let mut line = |field: &str, ron: String, is_found: bool| {
        writeln!(out, "    {field}: {ron},{}", if is_found { "" } else { "    // not found" })
    };
    for (field, name) in rig.joints.iter().chain(&rig.gaits) {
        line(field, format!("{:?}", name.as_deref().unwrap_or_default()), name.is_some())?;
    }
    for (field, names) in [("spine", &rig.spine), ("blink", &rig.blink), ("mouth", &rig.mouth)] {
        line(field, format!("{names:?}"), !names.is_empty())?;
    }
    writeln!(out, "),")
}
