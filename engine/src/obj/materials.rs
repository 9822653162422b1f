//! Reads the diffuse colours and textures of MTL files.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3};

use super::{decode, statements, vector};
use crate::gltf::{Fetch, Material, fetch_texture};

/// Each material's colour and the path of its texture, by the material's name.
#[derive(Default)]
pub(super) struct MaterialLibrary(BTreeMap<String, (Option<Vec3>, Option<String>)>);

impl MaterialLibrary {
    /// Adds a file's materials. A missing file is no mistake, because a level is often copied without its materials.
    pub(super) fn read(&mut self, path: &str, fetch: Fetch<'_>) {
        let Ok(bytes) = fetch_texture(path, fetch) else { return };
        let mut name = String::new();
        for (_, line) in statements(decode(&bytes).text()) {
            match line.split_once(char::is_whitespace).map(|(keyword, rest)| (keyword, rest.trim())) {
                Some(("newmtl", rest)) => rest.clone_into(&mut name),
                Some(("Kd", rest)) => {
                    let color = vector(&mut rest.split_whitespace()).filter(|color| color.is_finite());
                    self.0.entry(name.clone()).or_default().0 = color;
                }
                Some(("map_Kd", rest)) => {
                    // Options come before the path, which may have spaces only if there are none.
                    let path =
                        if rest.starts_with('-') { rest.split_whitespace().last() } else { Some(rest) };
                    self.0.entry(name.clone()).or_default().1 = path.map(String::from);
                }
                _ => {}
            }
        }
    }

    pub(super) fn material(
        &self,
        name: &str,
        uvs: Option<&Vec<Vec2>>,
        fetch: Fetch<'_>,
        warnings: &mut Vec<String>,
    ) -> Material {
        let (color, path) = self.0.get(name).cloned().unwrap_or_default();
        let image =
            path.and_then(|path| fetch_texture(&path, fetch).map_err(|cause| warnings.push(cause)).ok());
        let color = color.filter(|_| image.is_none()).unwrap_or(Vec3::ONE);
        Material { texture: image.zip(uvs.cloned()), ..Material::plain(color.into()) }
    }
}
