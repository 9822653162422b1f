//! Reads a level's triangles from OBJ, glTF or GLB.

mod obj_file;
mod triangles;

use super::models::{NO_FILE, fetch_relative};
use crate::base::{COORDINATE, Reference};
use crate::config::Diagnostic;
use crate::gltf::Model;
use crate::project::Project;
use crate::spatial::{Ground, GroundSpec, Level};
use triangles::Triangles;

/// Builds the ground that a scene describes. `read` receives the path of each file that the ground depends on,
/// whether or not the file exists.
pub(crate) fn build_ground(
    project: &mut Project,
    spec: &GroundSpec,
    read: &mut Vec<String>,
) -> Result<Ground, Diagnostic> {
    match spec {
        GroundSpec::Plane { size } => Ok(Ground::Plane { size: *size }),
        GroundSpec::Host => Ok(Ground::Host),
        GroundSpec::Hills(hills) => Ok(hills.level().map(Ground::Mesh).unwrap_or_default()),
        GroundSpec::Mesh { path, scale } => read_level(project, &path.name, *scale, read)
            .map(Ground::Mesh)
            .map_err(|cause| unusable(path, &cause)),
    }
}

pub(crate) fn unusable(path: &Reference, cause: &str) -> Diagnostic {
    path.at.problem(format!("the level {} cannot be used: {cause}", path.name))
}

fn read_level(
    project: &mut Project,
    path: &str,
    scale: f32,
    read: &mut Vec<String>,
) -> Result<Level, String> {
    let extension = path.rsplit('.').next().unwrap_or_default().to_lowercase();
    if !["obj", "gltf", "glb"].contains(&extension.as_str()) {
        return Err("it must end in .obj, .gltf or .glb; export it as one of those".into());
    }
    let mut fetch = |path: &str| {
        read.push(path.to_owned());
        project.fetch(path)
    };
    let bytes = fetch(path).ok_or(NO_FILE)??;
    let Triangles { vertices, corners } = match extension.as_str() {
        _ if bytes.is_empty() => Triangles::default(),
        _ if bytes.starts_with(b"version https://git-lfs") => {
            return Err("it is only a Git LFS pointer; run `git lfs pull`".into());
        }
        "obj" => obj_file::read(&bytes)?,
        _ => {
            let mut triangles = Triangles::default();
            for surface in Model::read_geometry(&bytes, |uri| fetch_relative(path, uri, &mut fetch))? {
                triangles.add(surface.positions.into_iter(), surface.triangles.into_iter())?;
            }
            triangles
        }
    };
    // Vertices that no face uses are left out, so that a stray vertex does not stretch the level's bounds.
    let mut kept = Triangles::default();
    let mut new_index = vec![None; vertices.len()];
    for triangle in corners {
        let corners = triangle.map(|corner| {
            *new_index[corner as usize].get_or_insert_with(|| {
                kept.vertices.push(vertices[corner as usize] * scale);
                kept.vertices.len() as u32 - 1
            })
        });
        kept.corners.push(corners);
    }
    if let Some(stray) = kept
        .vertices
        .iter()
        .find(|vertex| !vertex.to_array().into_iter().all(|part| COORDINATE.contains(part)))
    {
        return Err(format!(
            "it has a vertex at {stray}, outside {COORDINATE} m; if the file is not in metres, set `scale`"
        ));
    }
    Level::new(kept.vertices, kept.corners)
        .ok_or_else(|| "it has no triangles; export it again with its meshes included".into())
}
