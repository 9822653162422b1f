//! Reads a level's triangles from a Wavefront OBJ file.

use glam::Vec3;

use super::triangles::Triangles;
use crate::config::{Source, refuse_conflict};

pub(super) fn read(bytes: &[u8]) -> Result<Triangles, String> {
    // Only numbers matter, so names and comments may be in any encoding.
    let source =
        Source::decode("", bytes).unwrap_or_else(|_| Source::new("", &String::from_utf8_lossy(bytes)));
    refuse_conflict(source.text())?;
    let text = source.text().replace("\\\n", " ");
    let lines: Vec<&str> = text
        .lines()
        .map(|line| line.split('#').next().unwrap_or_default().trim())
        .map(geometry_only)
        .collect();
    let models = parse(&lines).map_err(|_| {
        // The parser does not say where it failed. Every prefix that includes a bad line fails, so a binary search
        // finds the line.
        let counts: Vec<usize> = (1..=lines.len()).collect();
        let line = counts.partition_point(|&count| parse(&lines[..count]).is_ok());
        let written: String = lines.get(line).unwrap_or(&"").chars().take(60).collect();
        format!(
            "its line {}, `{written}`, is not a vertex of three numbers or a face of existing vertices",
            line + 1
        )
    })?;
    let mut triangles = Triangles::default();
    for tobj::Model { mesh, .. } in models {
        triangles.add(
            mesh.positions.as_chunks().0.iter().copied().map(Vec3::from),
            mesh.indices.as_chunks().0.iter().copied(),
        )?;
    }
    Ok(triangles)
}

/// Blanks a line that is not a vertex or a face. Materials and groups would only give the parser more to refuse.
fn geometry_only(line: &str) -> &str {
    if matches!(line.split_whitespace().next(), Some("v" | "vt" | "vn" | "f")) { line } else { "" }
}

fn parse(lines: &[&str]) -> Result<Vec<tobj::Model>, tobj::LoadError> {
    let options = tobj::LoadOptions {
        triangulate: true,
        ignore_points: true,
        ignore_lines: true,
        ..tobj::LoadOptions::default()
    };
    tobj::load_obj_buf(&mut lines.join("\n").as_bytes(), &options, |_| Ok(Default::default()))
        .map(|(models, _)| models)
}
