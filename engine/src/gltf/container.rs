//! Unpacks a glTF or GLB file, and loads the external files that it refers to.

use base64::Engine;
use serde_json::Value;

use super::file::{Bytes, Fetch, GltfFile, damaged};
use super::json::{JsonInteger, read_leniently, read_strictly};
use super::schema::{GltfJson, RetainedJson};
use super::{MemoryBudget, draco, meshopt};
use crate::config::refuse_conflict;

const CUT_SHORT: &str = "it is cut short; copy or export it again";

/// The beginnings of the names of the extensions that a file may require. Each is either read, or leaves geometry and
/// joints as they are.
const KNOWN_EXTENSIONS: [&str; 17] = [
    "EXT_lights_",
    "EXT_materials_",
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_",
    "KHR_animation_pointer",
    "KHR_draco_mesh_compression",
    "KHR_lights_",
    "KHR_materials_",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
    "KHR_techniques_",
    "KHR_texture_",
    "KHR_xmp",
    "MSFT_texture_",
    "VRM",
];

impl GltfFile {
    pub(super) fn read(bytes: &[u8], fetch: Fetch<'_>) -> Result<Self, String> {
        let (json, binary_chunk) = split(bytes)?;
        let json: Value = serde_json::from_slice(json).map_err(|error| match error.is_eof() {
            true => CUT_SHORT.to_owned(),
            false => refuse_conflict(&String::from_utf8_lossy(json))
                .err()
                .unwrap_or_else(|| "it is not glTF; export it as glTF 2.0, GLB, VRM or FBX".to_owned()),
        })?;
        // The version is checked before the rest is read, because glTF 1.0 has another schema.
        let retained: RetainedJson = read_leniently(&json);
        if !retained.asset.version.starts_with('2') {
            return Err("it is not glTF 2.0; export it as that, as GLB or as VRM".into());
        }
        let is_unknown = |name: &&String| !KNOWN_EXTENSIONS.iter().any(|known| name.starts_with(known));
        if let Some(name) = retained.extensions_required.iter().find(is_unknown) {
            return Err(format!(
                "it requires the extension {name}, which is not supported; export it without"
            ));
        }
        let json: GltfJson = read_strictly(&json).map_err(|error| damaged(&error.to_string()))?;
        let buffers = json.buffers.iter().enumerate().map(|(index, buffer)| match &buffer.uri {
            // Decompression replaces a meshopt fallback buffer, so its file need not exist.
            _ if buffer.extensions.iter().any(|meshopt| meshopt.fallback) => Ok(Bytes::default()),
            Some(uri) => load(uri, fetch),
            None => Ok(binary_chunk.filter(|_| index == 0).unwrap_or_default().into()),
        });
        let buffers: Vec<Bytes> = buffers.collect::<Result<_, _>>()?;
        let external = buffers.iter().zip(&json.buffers).filter(|(_, json)| json.uri.is_some());
        let budget =
            MemoryBudget::for_file(bytes.len() + external.map(|(bytes, _)| bytes.len()).sum::<usize>());
        let slice = |buffer: JsonInteger, offset: JsonInteger, length: JsonInteger| {
            let start = offset.get().unwrap_or(0);
            let (buffer, length) = buffer
                .item_of(&buffers)
                .zip(length.get())
                .ok_or_else(|| damaged("a view names no buffer"))?;
            buffer.get(start..).and_then(|rest| rest.get(..length)).ok_or(CUT_SHORT.to_owned())
        };
        let views = json.buffer_views.iter().map(|view| match view.extensions.iter().next() {
            Some(packed) => meshopt::decode(
                packed,
                slice(packed.buffer, packed.byte_offset, packed.byte_length)?,
                &budget,
            ),
            None => {
                let bytes = slice(view.buffer, view.byte_offset, view.byte_length)?;
                budget.spend::<u8>(bytes.len()).map(|()| bytes.to_vec())
            }
        });
        let mut file = Self { views: views.collect::<Result<_, _>>()?, json, retained, budget };
        draco::decompress(&mut file)?;
        Ok(file)
    }

    /// Returns the encoded bytes of each image, as an image file would hold them, or else why they cannot be had.
    pub(super) fn images(&self, fetch: Fetch<'_>) -> Vec<Result<Bytes, String>> {
        let images = self.json.images.iter().map(|image| match &image.uri {
            Some(uri) => load(uri, fetch),
            None => {
                let bytes = image.buffer_view.item_of(&self.views).ok_or("one of its images has no data")?;
                self.budget.spend::<u8>(bytes.len()).map(|()| bytes.as_slice().into())
            }
        });
        images.collect()
    }
}

/// Returns a file's JSON and, for a GLB file, its binary chunk.
fn split(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>), String> {
    let word = |at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize);
    let chunk = |at: usize| word(at).and_then(|length| bytes.get(at + 8..)?.get(..length)).ok_or(CUT_SHORT);
    if !bytes.starts_with(b"glTF") {
        Ok((bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes), None))
    } else if word(4).is_some_and(|version| version != 2) {
        Err("it is not glTF 2.0; export it as that".into())
    } else {
        let json = chunk(12)?;
        let rest = 20 + json.len();
        Ok((json, (word(8) > Some(rest)).then(|| chunk(rest)).transpose()?))
    }
}

fn load(uri: &str, fetch: Fetch<'_>) -> Result<Bytes, String> {
    match uri.split_once(";base64,").filter(|_| uri.starts_with("data:")) {
        Some((_, data)) => {
            base64::prelude::BASE64_STANDARD.decode(data).map(Bytes::from).map_err(|_| damaged("bad base64"))
        }
        None => fetch(&percent_encoding::percent_decode_str(uri).decode_utf8_lossy()),
    }
}
