//! A file's JSON, and the bytes that it points into.
//!
//! The JSON is read as it stands, not through a schema, because VRM lives in extensions and a baked file
//! passes materials on whole.

use std::sync::Arc;

use serde_json::Value;

pub(crate) type Bytes = Arc<[u8]>;
pub(super) type Fetch<'a> = &'a mut dyn FnMut(&str) -> Result<Bytes, String>;

pub(super) fn damaged(what: &str) -> String {
    format!("it is damaged ({what}); export it again")
}

pub(crate) fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub(crate) fn whole(value: &Value) -> Option<usize> {
    value.as_u64().and_then(|number| u32::try_from(number).ok()).map(|number| number as usize)
}

pub(crate) fn number(value: &Value) -> Option<f32> {
    value.as_f64().map(|number| number as f32).filter(|number| number.is_finite())
}

pub(crate) fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub(super) fn numbers<const N: usize>(value: &Value) -> Option<[f32; N]> {
    list(value).iter().map(number).collect::<Option<Vec<f32>>>()?.try_into().ok()
}

pub(crate) struct Document {
    pub(super) json: Value,
    /// Decompressed.
    pub(super) views: Vec<Vec<u8>>,
}
