//! Unpacks a glTF or GLB file, with the files beside it.

use base64::Engine;
use serde_json::Value;

use super::document::{Bytes, Document, Fetch, damaged, list, text, whole};
use super::meshopt;
use crate::config::refuse_conflict;

const MESHOPT: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];
const CUT_SHORT: &str = "it is cut short; copy or export it again";

impl Document {
    pub(super) fn read(bytes: &[u8], fetch: Fetch<'_>) -> Result<Self, String> {
        let (json, blob) = split(bytes)?;
        let json: Value = serde_json::from_slice(json).map_err(|error| match error.is_eof() {
            true => CUT_SHORT.to_owned(),
            false => refuse_conflict(&String::from_utf8_lossy(json))
                .err()
                .unwrap_or_else(|| "it is not glTF; export it as glTF 2.0, GLB or VRM".to_owned()),
        })?;
        if !text(&json["asset"]["version"]).starts_with('2') {
            return Err("it is not glTF 2.0; export it as that, as GLB or as VRM".into());
        }
        if list(&json["extensionsRequired"]).iter().any(|name| name == "KHR_draco_mesh_compression") {
            return Err(
                "its meshes are compressed with Draco; export it without compression, or with meshopt".into(),
            );
        }
        let buffers = list(&json["buffers"]).iter().enumerate().map(|(index, buffer)| match &buffer["uri"] {
            // What meshopt replaces need not be there.
            _ if MESHOPT.iter().any(|name| buffer["extensions"][name]["fallback"] == true) => {
                Ok(Bytes::default())
            }
            Value::String(uri) => load(uri, fetch),
            _ => Ok(blob.filter(|_| index == 0).unwrap_or_default().into()),
        });
        let buffers: Vec<Bytes> = buffers.collect::<Result<_, _>>()?;
        let slice = |view: &Value| {
            let buffer = whole(&view["buffer"]).and_then(|index| buffers.get(index));
            let (start, length) = (whole(&view["byteOffset"]).unwrap_or(0), whole(&view["byteLength"]));
            let (buffer, length) = buffer.zip(length).ok_or_else(|| damaged("a view names no buffer"))?;
            buffer.get(start..).and_then(|rest| rest.get(..length)).ok_or(CUT_SHORT.to_owned())
        };
        let views = list(&json["bufferViews"]).iter().map(|view| {
            match MESHOPT.iter().map(|name| &view["extensions"][name]).find(|packed| packed.is_object()) {
                Some(packed) => meshopt::decode(packed, slice(packed)?),
                None => slice(view).map(<[u8]>::to_vec),
            }
        });
        Ok(Self { views: views.collect::<Result<_, _>>()?, json })
    }

    /// Each image as its file would hold it.
    pub(super) fn images(&self, fetch: Fetch<'_>) -> Result<Vec<Bytes>, String> {
        let images = list(&self.json["images"]).iter().map(|image| match &image["uri"] {
            Value::String(uri) => load(uri, fetch),
            _ => (whole(&image["bufferView"]).and_then(|view| self.views.get(view)))
                .map(|bytes| bytes.as_slice().into())
                .ok_or_else(|| damaged("an image has no data")),
        });
        images.collect()
    }
}

/// The JSON, and a GLB's binary chunk.
fn split(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>), String> {
    let word = |at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize);
    let chunk = |at: usize| word(at).and_then(|length| bytes.get(at + 8..)?.get(..length)).ok_or(CUT_SHORT);
    if bytes.starts_with(b"version https://git-lfs") {
        Err("it is only a Git LFS pointer; run `git lfs pull`".into())
    } else if bytes.starts_with(b"Kaydara FBX") {
        Err("it is FBX, not glTF; export it as GLB".into())
    } else if !bytes.starts_with(b"glTF") {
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
