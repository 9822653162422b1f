//! Decodes buffer views that are compressed with meshopt.

use std::f32::consts::FRAC_1_SQRT_2;

use meshopt_rs::index::buffer::decode_index_buffer;
use meshopt_rs::index::sequence::decode_index_sequence;
use meshopt_rs::vertex::buffer::decode_vertex_buffer;
use meshopt_rs::vertex::filter::{decode_filter_exp, decode_filter_oct_8, decode_filter_oct_16};

use super::budget::MemoryBudget;
use super::file::damaged;
use super::schema::MeshoptJson;

/// The highest compression ratio that meshopt can reach. A count that implies a higher ratio is corrupt.
const MAX_RATIO: usize = 128;
/// The first byte of a vertex buffer in the second version of meshopt's format.
const NEWER_VERTEX_HEADER: u8 = 0xa1;

pub(super) fn decode(packed: &MeshoptJson, bytes: &[u8], budget: &MemoryBudget) -> Result<Vec<u8>, String> {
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
    let [count, stride] = [packed.count, packed.byte_stride].map(|it| it.get().unwrap_or(0));
    budget.spend::<u8>(count.saturating_mul(stride.max(size_of::<u32>())))?;
    decoded().ok_or_else(|| damaged("bad meshopt data"))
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
        // The decoder panics if the bytes run out. Each index ends at the latest with a byte below 128.
        "INDICES" if bytes.iter().skip(1).filter(|&&byte| byte < 128).count() >= count => {
            decode_index_sequence(&mut indices, bytes).ok()?;
        }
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
        ("QUATERNION", 8) => in_shorts(&bytes, decode_quaternions),
        ("EXPONENTIAL", _) => {
            let mut words: Vec<u32> =
                bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
            decode_filter_exp(&mut words);
            words.into_iter().flat_map(u32::to_le_bytes).collect()
        }
        _ => return None,
    })
}

/// Restores the largest component of each quaternion. The crate's own filter takes the other components as unsigned.
fn decode_quaternions(quaternions: &mut [[u16; 4]]) {
    for stored in quaternions {
        let scale = FRAC_1_SQRT_2 / f32::from(stored[3] | 3);
        let [a, b, c] = [0, 1, 2].map(|part| f32::from(stored[part] as i16) * scale);
        let mut parts = [(1.0 - a * a - b * b - c * c).max(0.0).sqrt(), a, b, c];
        parts.rotate_right(usize::from(stored[3] & 3));
        *stored = parts.map(|part| (part * 32_767.0).round() as i16 as u16);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quaternion_keeps_its_negative_components() {
        // The largest component is w, and x is -0.5.
        let mut quaternions = [[-1447_i16 as u16, 0, 0, 2047]];
        decode_quaternions(&mut quaternions);
        let parts = quaternions[0].map(|part| f32::from(part as i16) / 32_767.0);
        assert!(glam::Vec4::from(parts).abs_diff_eq(glam::vec4(-0.5, 0.0, 0.0, 0.866), 0.001), "{parts:?}");
    }

    #[test]
    fn no_bytes_make_a_decoder_panic() {
        use rand::{RngExt, SeedableRng};

        let mut random = rand_pcg::Pcg32::seed_from_u64(1);
        for _ in 0..20_000 {
            let high = random.random_range(0..2) << 7;
            let mut bytes: Vec<u8> =
                (0..random.random_range(1..90)).map(|_| random.random::<u8>() | high).collect();
            let count = 3 * random.random_range(0..20);
            bytes[0] = 0xa0;
            assert!(vertices(count, 4, &bytes).is_none_or(|decoded| decoded.len() == 4 * count));
            for (mode, header) in [("TRIANGLES", 0xe1), ("INDICES", 0xd1)] {
                bytes[0] = header;
                assert!(indices(mode, count, 4, &bytes).is_none_or(|decoded| decoded.len() == 4 * count));
            }
        }
    }
}
