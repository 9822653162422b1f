//! Builds a scene's ground, which may be a level from a model's file.

use glam::Mat4;

use super::model_file::{read_model, texture_warnings};
use crate::base::{COORDINATE, Reference};
use crate::config::Diagnostic;
use crate::gltf::{Model, Surface};
use crate::project::Project;
use crate::spatial::{Ground, GroundSpec, Level};

const MAX_TRIANGLES: usize = 5_000_000;

/// Builds the ground that a scene describes, and returns it with any warnings. `read` receives the path of each file
/// that the ground depends on, whether or not the file exists.
pub(crate) fn build_ground(
    project: &mut Project,
    spec: &GroundSpec,
    read: &mut Vec<String>,
) -> Result<(Ground, Vec<Diagnostic>), Diagnostic> {
    let ground = match spec {
        GroundSpec::Plane { size } => Ground::Plane { size: *size },
        GroundSpec::Host => Ground::Host,
        GroundSpec::Hills(hills) => hills.level().map(Ground::Mesh).unwrap_or_default(),
        GroundSpec::Mesh { path, scale } => {
            let model = read_model(&path.name, |file| {
                read.push(file.to_owned());
                project.fetch(file)
            });
            let model = model.map_err(|cause| unusable(path, &cause))?;
            let warnings = texture_warnings(path, &model);
            let level = level_of(&model, *scale).map_err(|cause| unusable(path, &cause))?;
            return Ok((Ground::Mesh(level), warnings.collect()));
        }
    };
    Ok((ground, Vec::new()))
}

pub(crate) fn unusable(path: &Reference, cause: &str) -> Diagnostic {
    path.at.problem(format!("the level {} cannot be used: {cause}", path.name))
}

fn level_of(Model(model): &Model, scale: f32) -> Result<Level, String> {
    if model.surfaces.iter().map(|surface| surface.triangles.len()).sum::<usize>() > MAX_TRIANGLES {
        return Err(format!(
            "it has more than {MAX_TRIANGLES} triangles; export a simpler version for walking on"
        ));
    }
    let (mut vertices, mut triangles, mut surfaces) = (Vec::new(), Vec::new(), Vec::new());
    let is_plain =
        |it: &Surface| it.colors.is_empty() && it.material.texture.is_none() && it.material.color == [1.0; 4];
    let has_materials = !model.surfaces.iter().all(is_plain);
    for source in &model.surfaces {
        let (positions, normals) = model.at_rest(source);
        let mut surface = Surface {
            positions,
            normals,
            skin: None,
            influences: Vec::new(),
            morphs: Vec::new(),
            ..source.clone()
        }
        .instanced(&[Mat4::from_scale([scale; 3].into())]);
        if source.skin.is_none() && model.tree.nodes[source.node].rest_matrix.determinant() < 0.0 {
            surface.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
        }
        // Vertices that no face uses are left out, so that a stray vertex does not stretch the level's bounds.
        let mut new_index = vec![None; surface.positions.len()];
        triangles.extend(surface.triangles.iter().map(|triangle| {
            triangle.map(|corner| {
                *new_index[corner as usize].get_or_insert_with(|| {
                    vertices.push(surface.positions[corner as usize]);
                    vertices.len() as u32 - 1
                })
            })
        }));
        surfaces.extend(has_materials.then_some(surface));
    }
    if let Some(stray) =
        vertices.iter().find(|vertex| !vertex.to_array().into_iter().all(|part| COORDINATE.contains(part)))
    {
        return Err(format!(
            "it has a vertex at {stray}, outside {COORDINATE} m; if the file is not in metres, set `scale`"
        ));
    }
    let level = Level::new(vertices, triangles)
        .ok_or("it has no triangles; export it again with its meshes included")?;
    Ok(level.with_surfaces(surfaces))
}
