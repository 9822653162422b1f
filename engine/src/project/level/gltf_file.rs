//! glTF and GLB: every mesh in the file's scene, where its nodes put it.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use base64::Engine;
use glam::{Mat4, Vec3};
use gltf::buffer::Source;
use gltf::mesh::Mode;
use gltf::{Gltf, Primitive};

use super::Triangles;

/// These change how geometry is stored. Any other extension can be ignored.
const PACKINGS: [&str; 4] = [
    "KHR_draco_mesh_compression",
    "EXT_meshopt_compression",
    "KHR_meshopt_compression",
    "KHR_mesh_quantization",
];

type Buffer = Result<Arc<[u8]>, String>;

pub(super) fn read(bytes: &[u8], fetch: impl FnMut(&str) -> Buffer) -> Result<Triangles, String> {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    // Validation would refuse extensions that do not matter here. Without it, damage makes the crate panic.
    let read = || {
        triangles(
            &Gltf::from_slice_without_validation(bytes)
                .map_err(|error| format!("it is not glTF ({error}); export it again"))?,
            fetch,
        )
    };
    catch_unwind(AssertUnwindSafe(read)).unwrap_or_else(|_| Err(DAMAGED.into()))
}

const DAMAGED: &str = "it is damaged; export it again";

fn triangles(file: &Gltf, mut fetch: impl FnMut(&str) -> Buffer) -> Result<Triangles, String> {
    if let Some(packing) = file.extensions_required().find(|extension| PACKINGS.contains(extension)) {
        return Err(format!("its meshes are compressed with {packing}; export it without compression"));
    }
    let buffers = file.buffers().map(|buffer| match buffer.source() {
        Source::Bin => file.blob.as_deref().map(Arc::from).ok_or(DAMAGED.into()),
        Source::Uri(uri) => match uri.split_once(";base64,").filter(|_| uri.starts_with("data:")) {
            Some((_, data)) => {
                base64::prelude::BASE64_STANDARD.decode(data).map(Arc::from).map_err(|_| DAMAGED.into())
            }
            None => fetch(&unescape(uri)),
        },
    });
    let buffers: Vec<Arc<[u8]>> = buffers.collect::<Result<_, _>>()?;

    let mut triangles = Triangles::default();
    let roots = file.default_scene().or(file.scenes().next()).into_iter().flat_map(|scene| scene.nodes());
    let mut next: Vec<_> = roots.map(|node| (node, Mat4::IDENTITY)).collect();
    let mut is_visited = vec![false; file.nodes().len()];
    while let Some((node, parent)) = next.pop() {
        if std::mem::replace(&mut is_visited[node.index()], true) {
            continue;
        }
        let matrix = parent * Mat4::from_cols_array_2d(&node.transform().matrix());
        for primitive in node.mesh().iter().flat_map(|mesh| mesh.primitives()) {
            add(&mut triangles, &primitive, matrix, &buffers)?;
        }
        next.extend(node.children().map(|child| (child, matrix)));
    }
    Ok(triangles)
}

fn add(
    triangles: &mut Triangles,
    primitive: &Primitive<'_>,
    matrix: Mat4,
    buffers: &[Arc<[u8]>],
) -> Result<(), String> {
    let reader = primitive.reader(|buffer| buffers.get(buffer.index()).map(|bytes| &**bytes));
    let vertices: Vec<Vec3> = reader
        .read_positions()
        .ok_or(DAMAGED)?
        .map(|vertex| matrix.transform_point3(vertex.into()))
        .collect();
    let order: Vec<u32> = match primitive.indices() {
        Some(_) => reader.read_indices().ok_or(DAMAGED)?.into_u32().collect(),
        None => (0..vertices.len() as u32).collect(),
    };
    let corners: Vec<[u32; 3]> = match primitive.mode() {
        Mode::Triangles => order.as_chunks().0.to_vec(),
        Mode::TriangleStrip => order.array_windows().copied().collect(),
        Mode::TriangleFan => order.array_windows().skip(1).map(|&[b, c]| [order[0], b, c]).collect(),
        _ => Vec::new(),
    };
    triangles.add(vertices.into_iter(), corners.into_iter())
}

/// A URI writes a space as `%20`.
fn unescape(uri: &str) -> String {
    let mut parts = uri.split('%');
    let mut bytes = parts.next().unwrap_or_default().as_bytes().to_vec();
    for part in parts {
        match part
            .split_at_checked(2)
            .and_then(|(code, rest)| Some((u8::from_str_radix(code, 16).ok()?, rest)))
        {
            Some((byte, rest)) => bytes.extend([byte].into_iter().chain(rest.bytes())),
            None => bytes.extend([b'%'].into_iter().chain(part.bytes())),
        }
    }
    String::from_utf8_lossy(&bytes).into_owned()
}
