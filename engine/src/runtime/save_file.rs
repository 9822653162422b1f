//! The envelope of a saved game: its signature, its format, its length and its checksum.

use xxhash_rust::xxh3::xxh3_64;

use crate::base::{Damage, Sections, decode, encode_onto};
use crate::config::Diagnostic;

/// The line break shows a transfer that has treated the save as text.
const SIGNATURE: &[u8; 16] = b"Lookalive save\r\n";
/// The version of the layout of every section that is not a cache. docs/saves.md says when it must go up.
const FORMAT: u32 = 1;
const HEADER_BYTES: usize = SIGNATURE.len() + size_of::<u32>() + 2 * size_of::<u64>();

/// The reason why a save was refused. The stage is as it was.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// The bytes do not begin as a save does.
    #[error("this is not a saved game of Lookalive")]
    NotASave,
    /// The end of the save is missing.
    #[error("the save is cut short, after {0} bytes")]
    CutShort(usize),
    /// The save's bytes have changed since they were written. The text says how that showed.
    #[error("the save is damaged: {0}")]
    Damaged(String),
    /// A later release wrote the save, in the format of this number.
    #[error(
        "the save has format {0}, from a newer release of Lookalive; this release reads up to format {FORMAT}"
    )]
    Newer(u32),
    /// The save was made with another project. The text says how that showed.
    #[error("the save belongs to another project: {0}")]
    OtherProject(String),
    /// The save's scene cannot be played until this problem is mended.
    #[error("the save's scene has a problem: {0}")]
    BrokenScene(Diagnostic),
}

impl From<Damage> for LoadError {
    fn from(Damage(part): Damage) -> Self {
        Self::Damaged(format!("its part `{part}` cannot be read"))
    }
}

pub(super) fn seal(sections: &Sections<'_>) -> Vec<u8> {
    // The slack is for the sections' lengths.
    let mut bytes = Vec::with_capacity(HEADER_BYTES + sections.len_in_bytes() + (64 << 10));
    bytes.resize(HEADER_BYTES, 0);
    let mut bytes = encode_onto(bytes, sections);
    let (header, body) = bytes.split_at_mut(HEADER_BYTES);
    let length = (body.len() as u64).to_le_bytes();
    header.copy_from_slice(
        &[&SIGNATURE[..], &FORMAT.to_le_bytes(), &length, &xxh3_64(body).to_le_bytes()].concat(),
    );
    bytes.shrink_to_fit();
    bytes
}

pub(super) fn unseal(bytes: &[u8]) -> Result<Sections<'_>, LoadError> {
    let cut_short = || LoadError::CutShort(bytes.len());
    let rest = bytes.strip_prefix(SIGNATURE);
    let rest =
        rest.ok_or_else(|| if SIGNATURE.starts_with(bytes) { cut_short() } else { LoadError::NotASave })?;
    let (format, rest) = rest.split_first_chunk().ok_or_else(cut_short)?;
    match u32::from_le_bytes(*format) {
        0 => return Err(LoadError::Damaged("it has no format".into())),
        1..=FORMAT => {}
        newer => return Err(LoadError::Newer(newer)),
    }
    let (length, rest) = rest.split_first_chunk().ok_or_else(cut_short)?;
    let (checksum, body) = rest.split_first_chunk().ok_or_else(cut_short)?;
    let has_checksum = xxh3_64(body) == u64::from_le_bytes(*checksum);
    match (body.len() as u64).cmp(&u64::from_le_bytes(*length)) {
        std::cmp::Ordering::Less if !has_checksum => Err(cut_short()),
        std::cmp::Ordering::Equal if has_checksum => {
            Ok(decode(body).ok_or_else(|| Damage::in_part("contents"))?)
        }
        _ => Err(LoadError::Damaged("its checksum does not match its contents".into())),
    }
}
