//! Reads a Wavefront OBJ file as a model.

mod materials;
mod polygon;

use std::collections::BTreeMap;
use std::str::SplitWhitespace;

use glam::{Vec2, Vec3};
use rustc_hash::FxHashMap;

use crate::config::{Source, refuse_conflict};
use crate::gltf::{Fetch, MemoryBudget, Model, ModelData, Surface};
use materials::MaterialLibrary;

/// The indices of a corner's position, texture coordinates and normal.
type Corner = (usize, Option<usize>, Option<usize>);

/// The faces that have one material.
#[derive(Default)]
struct Group {
    corners: Vec<Corner>,
    index_of: FxHashMap<Corner, u32>,
    triangles: Vec<[u32; 3]>,
}

#[derive(Default)]
struct ObjReader {
    positions: Vec<Vec3>,
    colors: Vec<Option<Vec3>>,
    uvs: Vec<Vec2>,
    normals: Vec<Option<Vec3>>,
}

pub(crate) fn read(bytes: &[u8], fetch: Fetch<'_>) -> Result<Model, String> {
    let source = decode(bytes);
    refuse_conflict(source.text())?;
    let budget = MemoryBudget::for_file(bytes.len());
    let (mut reader, mut library) = (ObjReader::default(), MaterialLibrary::default());
    let mut groups = BTreeMap::<String, Group>::new();
    let mut material = String::new();
    for (number, line) in statements(source.text()) {
        let (keyword, rest) = line.split_once(char::is_whitespace).unwrap_or((&line, ""));
        let words = rest.split_whitespace();
        let read = match keyword {
            "v" | "vt" | "vn" => reader.vertex(keyword, words),
            "f" => {
                budget.spend::<[Corner; 3]>(words.clone().count())?;
                let group = groups.entry(material.clone()).or_default();
                let added = reader.corners(words).map(|corners| reader.add_face(&corners, group));
                added
                    .transpose()
                    .map_err(|cause| format!("its line {number} is {cause}; export it triangulated"))?
            }
            "usemtl" => {
                rest.trim().clone_into(&mut material);
                continue;
            }
            "mtllib" => {
                library.read(rest.trim(), fetch);
                continue;
            }
            _ => continue,
        };
        read.ok_or_else(|| {
            let written: String = line.chars().take(60).collect();
            format!("its line {number}, `{written}`, is not a vertex of three numbers or a face of existing vertices")
        })?;
    }
    let mut warnings = Vec::new();
    let surfaces =
        groups.into_iter().filter(|(_, group)| !group.triangles.is_empty()).map(|(name, group)| {
            let surface = reader.surface(group);
            Surface {
                material: library.material(&name, surface.uv_sets.first(), fetch, &mut warnings),
                ..surface
            }
        });
    let model = ModelData::rigid("mesh", surfaces.collect());
    Ok(ModelData { format: "OBJ", warnings, ..model }.into())
}

/// Only numbers matter, so names and comments may be in any encoding.
fn decode(bytes: &[u8]) -> std::sync::Arc<Source> {
    Source::decode("", bytes).unwrap_or_else(|_| Source::new("", &String::from_utf8_lossy(bytes)))
}

/// Returns each statement without its comment, with the number of its first line.
fn statements(text: &str) -> impl Iterator<Item = (usize, String)> {
    let mut lines = (1..).zip(text.lines().map(|line| line.split('#').next().unwrap_or_default().trim()));
    std::iter::from_fn(move || {
        let (number, first) = lines.next()?;
        let mut statement = first.to_owned();
        while statement.ends_with('\\') {
            statement.pop();
            statement.extend([" ", lines.next().map_or("", |line| line.1)]);
        }
        Some((number, statement))
    })
}

fn vector(words: &mut SplitWhitespace<'_>) -> Option<Vec3> {
    let mut number = || words.next()?.parse().ok();
    Some(Vec3::new(number()?, number()?, number()?))
}

impl ObjReader {
    /// Only a position must be sound, because exporters write all sorts of things for the other attributes.
    fn vertex(&mut self, keyword: &str, mut words: SplitWhitespace<'_>) -> Option<()> {
        match keyword {
            "v" => {
                self.positions.push(vector(&mut words)?);
                self.colors.push(vector(&mut words).filter(|color| color.is_finite()));
            }
            "vn" => self.normals.push(vector(&mut words).and_then(Vec3::try_normalize)),
            _ => {
                let mut number =
                    || words.next().and_then(|word| word.parse().ok()).filter(|it: &f32| it.is_finite());
                self.uvs.push(Vec2::new(number().unwrap_or(0.0), 1.0 - number().unwrap_or(0.0)));
            }
        }
        Some(())
    }

    fn corners(&self, words: SplitWhitespace<'_>) -> Option<Vec<Corner>> {
        let corners = words.map(|word| {
            let mut parts = word.split('/');
            // An index counts from 1, or back from the latest item.
            let mut index = |count: usize| {
                let written: isize = parts.next()?.parse().ok()?;
                let index = if written < 0 {
                    count.checked_add_signed(written)
                } else {
                    (written as usize).checked_sub(1)
                };
                index.filter(|&index| index < count)
            };
            Some((index(self.positions.len())?, index(self.uvs.len()), index(self.normals.len())))
        });
        corners.collect()
    }

    fn add_face(&self, corners: &[Corner], group: &mut Group) -> Result<(), String> {
        let outline: Vec<Vec3> = corners.iter().map(|corner| self.positions[corner.0]).collect();
        for triangle in polygon::triangulate(&outline)? {
            group.triangles.push(triangle.map(|index| {
                *group.index_of.entry(corners[index]).or_insert_with(|| {
                    group.corners.push(corners[index]);
                    group.corners.len() as u32 - 1
                })
            }));
        }
        Ok(())
    }

    fn surface(&self, Group { corners, triangles, .. }: Group) -> Surface {
        let positions = corners.iter().map(|corner| self.positions[corner.0]).collect();
        let mut surface = Surface { positions, triangles, ..Surface::default() };
        surface.smooth_normals();
        for (normal, corner) in surface.normals.iter_mut().zip(&corners) {
            *normal = corner.2.and_then(|index| self.normals[index]).unwrap_or(*normal);
        }
        if corners.iter().any(|corner| corner.1.is_some()) {
            surface
                .uv_sets
                .push(corners.iter().map(|corner| corner.1.map_or(Vec2::ZERO, |it| self.uvs[it])).collect());
        }
        if corners.iter().any(|corner| self.colors[corner.0].is_some()) {
            let colors = corners.iter().map(|corner| self.colors[corner.0].unwrap_or(Vec3::ONE));
            surface.colors = colors.map(|color| color.extend(1.0).to_array()).collect();
        }
        surface
    }
}
