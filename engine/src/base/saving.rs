//! The parts that a saved game is made of: named sections in the postcard format, and fingerprints of what the save
//! only names.

use std::borrow::Cow;
use std::cell::Cell;
use std::collections::BTreeMap;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

/// Says which part of a save cannot be read.
#[derive(Debug)]
pub(crate) struct Damage(pub(crate) String);

impl Damage {
    pub(crate) fn in_part(part: &str) -> Self {
        Self(part.to_owned())
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Bytes<'a>(#[serde(borrow, with = "serde_bytes")] pub(crate) Cow<'a, [u8]>);

/// The sections of a save, by name. Each is encoded by itself, so that a reader can skip or migrate one section
/// without knowing the layout of the others.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Sections<'a>(#[serde(borrow)] BTreeMap<Cow<'a, str>, Bytes<'a>>);

impl Sections<'_> {
    pub(crate) fn put(&mut self, name: &str, value: &(impl Serialize + ?Sized)) {
        self.0.insert(name.to_owned().into(), Bytes(encode(value).into()));
    }

    pub(crate) fn bytes(&self, name: &str) -> Result<&[u8], Damage> {
        self.0.get(name).map(|bytes| &*bytes.0).ok_or_else(|| Damage::in_part(name))
    }

    pub(crate) fn get<'s, T: Deserialize<'s>>(&'s self, name: &str) -> Result<T, Damage> {
        decode(self.bytes(name)?).ok_or_else(|| Damage::in_part(name))
    }

    pub(crate) fn len_in_bytes(&self) -> usize {
        self.0.iter().map(|(name, bytes)| name.len() + bytes.0.len()).sum()
    }
}

pub(crate) fn encode(value: &(impl Serialize + ?Sized)) -> Vec<u8> {
    encode_onto(Vec::new(), value)
}

pub(crate) fn encode_onto(bytes: Vec<u8>, value: &(impl Serialize + ?Sized)) -> Vec<u8> {
    postcard::to_extend(value, bytes)
        .expect("postcard refuses only sequences of unknown length, and a save has none")
}

/// Returns `None` unless the bytes are exactly one value.
pub(crate) fn decode<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Option<T> {
    postcard::take_from_bytes(bytes).ok().filter(|(_, rest)| rest.is_empty()).map(|(value, _)| value)
}

/// The deepest nesting of values in a save.
pub(crate) const MAX_SAVED_DEPTH: usize = 256;

/// Deserializes a field of a recursive type, and fails before a forged nesting overflows the stack.
pub(crate) fn nested<'de, D: Deserializer<'de>, T: Deserialize<'de>>(deserializer: D) -> Result<T, D::Error> {
    thread_local!(static DEPTH: Cell<usize> = const { Cell::new(0) });
    let depth = DEPTH.get();
    if depth >= MAX_SAVED_DEPTH {
        return Err(D::Error::custom("values nest too deeply"));
    }
    DEPTH.set(depth + 1);
    let value = T::deserialize(deserializer);
    DEPTH.set(depth);
    value
}

/// A hash that is the same in every process and release, by which a save tells whether an asset has changed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Fingerprint(u64);

impl Fingerprint {
    pub(crate) fn of(value: &(impl Serialize + ?Sized)) -> Self {
        Self(xxh3_64(&encode(value)))
    }

    /// Leaves out the line endings, which differ between two checkouts of one project.
    pub(crate) fn of_text(text: &str) -> Self {
        let mut hasher = Xxh3::new();
        for line in text.lines() {
            hasher.update(line.as_bytes());
            hasher.update(b"\n");
        }
        Self(hasher.digest())
    }

    /// Returns the fingerprint of one entry in a file. A release that adds a field to the entry's type changes it, so
    /// use it only once the file's text is known to differ.
    pub(crate) fn of_entry(entry: &impl std::fmt::Debug) -> Self {
        Self::of_text(&format!("{entry:?}"))
    }
}

/// An asset that agents share. A save leaves the asset out, and loading puts in this placeholder until the agent is
/// linked to today's asset.
pub(crate) trait Unlinked {
    fn unlinked() -> std::sync::Arc<Self>;
}

macro_rules! unlinked {
    ($asset:ty) => {
        impl Unlinked for $asset {
            fn unlinked() -> Arc<Self> {
                static SHARED: std::sync::LazyLock<Arc<$asset>> = std::sync::LazyLock::new(Arc::default);
                Arc::clone(&SHARED)
            }
        }
    };
}
pub(crate) use unlinked;
