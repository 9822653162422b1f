//! Decodes buffer views that are compressed with meshopt.

use std::panic::{AssertUnwindSafe, catch_unwind};

use meshopt_rs::index::buffer::decode_index_buffer;
use meshopt_rs::index::sequence::decode_index_sequence;
use meshopt_rs::vertex::buffer::decode_vertex_buffer;
use meshopt_rs::vertex::filter::{
    decode_filter_exp, decode_filter_oct_8, decode_filter_oct_16, decode_filter_quat,
};

use super::file::damaged;
use super::schema::MeshoptJson;

/// The highest compression ratio that meshopt can reach. A count that implies a higher ratio is corrupt.
const MAX_RATIO: usize = 128;
/// The first byte of a vertex buffer in the second version of meshopt's format.
const NEWER_VERTEX_HEADER: u8 = 0xa1;

pub(super) fn decode(packed: &MeshoptJson, bytes: &[u8]) -> Result<Vec<u8>, String> {
    let mode = packed.mode.as_str();
    if mode == "ATTRIBUTES" && bytes.first() == Some(&NEWER_VERTEX_HEADER) {
        return Err(
            "it uses the newer KHR_meshopt_compression; export it with EXT_meshopt_compression".into()
        );
    }
    let decoded = || {
        let count = packed.count.get()?;
        let stride = packed.byte_stride.get()?;
        if count.checked_mul(stride)? > bytes.len().saturating_mul(MAX_RATIO) {
            return None;
        }
        match mode {
            "ATTRIBUTES" => filtered(vertices(count, stride, bytes)?, &packed.filter, stride),
            _ => indices(mode, count, stride, bytes),
        }
    };
    // The decoder panics on some invalid input, instead of returning an error.
    catch_unwind(AssertUnwindSafe(decoded)).ok().flatten().ok_or_else(|| damaged("bad meshopt data"))
}

fn vertices(count: usize, stride: usize, bytes: &[u8]) -> Option<Vec<u8>> {
    fn of_size<const SIZE: usize>(count: usize, bytes: &[u8]) -> Option<Vec<u8>> {
        let mut vertices = vec![[0_u8; SIZE]; count];
        decode_vertex_buffer(&mut vertices, bytes).ok().map(|()| vertices.into_flattened())
    }
    // The decoder takes the stride from a type, so each stride needs its own instance.
    macro_rules! decode_by_stride {
        ($($size:literal)*) => { match stride { $($size => of_size::<$size>(count, bytes),)* _ => None } };
    }
    decode_by_stride!(4 8 12 16 20 24 28 32 36 40 44 48 52 56 60 64 68 72 76 80)
}

fn indices(mode: &str, count: usize, stride: usize, bytes: &[u8]) -> Option<Vec<u8>> {
    let mut indices = vec![0_u32; count];
    match mode {
        "TRIANGLES" if count.is_multiple_of(3) => decode_index_buffer(&mut indices, bytes).ok()?,
        "INDICES" => decode_index_sequence(&mut indices, bytes).ok()?,
        _ => return None,
    }
    Some(indices.into_iter().flat_map(|index| index.to_le_bytes().into_iter().take(stride)).collect())
}

fn filtered(mut bytes: Vec<u8>, filter: &str, stride: usize) -> Option<Vec<u8>> {
    let in_shorts = |bytes: &[u8], filter: fn(&mut [[u16; 4]])| {
        let mut shorts: Vec<u16> = bytes.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair)).collect();
        filter(shorts.as_chunks_mut().0);
        shorts.into_iter().flat_map(u16::to_le_bytes).collect()
    };
    Some(match (filter, stride) {
        ("" | "NONE", _) => bytes,
        ("OCTAHEDRAL", 4) => {
            decode_filter_oct_8(bytes.as_chunks_mut().0);
            bytes
        }
        ("OCTAHEDRAL", 8) => in_shorts(&bytes, decode_filter_oct_16),
        ("QUATERNION", 8) => in_shorts(&bytes, decode_filter_quat),
        ("EXPONENTIAL", _) => {
            let mut words: Vec<u32> =
                bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
            decode_filter_exp(&mut words);
            words.into_iter().flat_map(u32::to_le_bytes).collect()
        }
        _ => return None,
    })
}
