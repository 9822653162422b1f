//! `Between(low, high)` and `OneOf([..])`: values that differ from one agent to the next.
//!
//! A struct that has such values is read once for each of a fixed number of variants. Each value takes every part of
//! its range in one variant or another, so reading them all also checks both ends of a range and every option. An
//! agent then only picks a variant, and a crowd of any size costs no more reading.

use super::{Fields, Number, Value, ValueParser};

const TITLES: [&str; 2] = ["Between", "OneOf"];
const MAX_OPTIONS: usize = 100;
/// The most bytes of a struct that varies, since the struct is read once for each variant.
const MAX_BYTES: usize = 32 << 10;
const WEIGHT: Number = Number::between(0.001, 1000.0);
pub(super) const WHERE_ALLOWED: &str = "only a scene's things and crowds, agent types and sequences can vary";

/// The variant that is being read.
pub(super) struct Variant {
    index: u8,
    /// The byte offset of each `Between` and `OneOf` in the struct.
    offsets: Vec<usize>,
    has_varied: bool,
}

/// Returns the place of `index` in one of many shuffled orders, which `key` selects.
pub(crate) fn shuffled(index: u8, key: usize) -> u8 {
    let keys = (key as u32 + 1).wrapping_mul(0x9e37_79b9).to_le_bytes();
    keys.into_iter().fold(index, |bits, key| {
        let bits = bits.wrapping_add(key).wrapping_mul(167);
        bits ^ (bits >> 4)
    })
}

impl<'d> Fields<'d> {
    /// Calls `read` for each variant of the struct, with the variant's index. A struct without varying values has
    /// one variant, unless `read` calls [`note_varied`](Self::note_varied) on its fields.
    pub(crate) fn variants<T>(&mut self, mut read: impl FnMut(u8, &mut Self) -> T) -> Vec<T> {
        let whole = self.whole();
        let start = whole.span().start;
        let found = TITLES.into_iter().flat_map(|title| whole.written().match_indices(title));
        let mut offsets: Vec<usize> = found.map(|(offset, _)| start + offset).collect();
        offsets.sort_unstable();
        let is_plain = offsets.is_empty();
        let state = &whole.document.variant;
        state.replace(Some(Variant { index: 0, offsets, has_varied: false }));
        let mut variants = Vec::new();
        for index in 0..=u8::MAX {
            if let Some(variant) = state.borrow_mut().as_mut() {
                variant.index = index;
            }
            // A `OneOf` is resolved as the struct is taken apart, so that is done again for each variant.
            if !is_plain {
                self.read_again();
            }
            variants.push(read(index, self));
            if !state.borrow().as_ref().is_some_and(|variant| variant.has_varied) {
                break;
            } else if whole.written().len() > MAX_BYTES {
                let message = format!("this has varying values, and is longer than {MAX_BYTES} bytes");
                whole.report(message, Some("share it between several files".into()));
                break;
            }
        }
        state.replace(None);
        variants
    }

    /// Marks the struct as varying, because it builds on something that varies.
    pub(crate) fn note_varied(&self) {
        if let Some(variant) = self.whole().document.variant.borrow_mut().as_mut() {
            variant.has_varied = true;
        }
    }
}

impl<'d> Value<'d> {
    pub(crate) fn is_between(self) -> bool {
        self.split_title().0 == "Between" && self.document.variant.borrow().is_some()
    }

    /// Reads `Between(low, high)` with `read` for each end, and returns this variant's number.
    pub(crate) fn between(self, read: impl Fn(Self) -> Option<f64>) -> Option<f64> {
        let level = self.level()?;
        let Some(&[low, high]) = self.arguments().as_deref() else {
            return self.refuse("`Between` needs two numbers", "write `Between(1, 1.6)`");
        };
        let [low, high] = [read(low), read(high)];
        let (low, high) = low.zip(high)?;
        if low > high {
            return self
                .refuse("`Between` needs the lower number first", format!("write `Between({high}, {low})`"));
        }
        Some(low + (high - low) * f64::from(level) / f64::from(u8::MAX))
    }

    /// Returns this variant's option, if the value is a `OneOf`. Returns any other value as it is.
    pub(super) fn chosen(self) -> Self {
        let level = (self.split_title().0 == "OneOf").then(|| self.level()).flatten();
        let Some((level, options)) = level.and_then(|level| Some((level, self.options()?))) else {
            return self;
        };
        // Each option has one variant to itself, however light it is. The weights share out the others.
        let Some(rank) = usize::from(level).checked_sub(options.len()) else {
            return options[usize::from(level)].0;
        };
        let total: f32 = options.iter().map(|option| option.1).sum();
        let mut left = total * (rank as f32 + 0.5) / (usize::from(u8::MAX) + 1 - options.len()) as f32;
        let is_reached = |option: &&(Self, f32)| {
            left -= option.1;
            left < 0.0
        };
        options.iter().find(is_reached).unwrap_or(&options[0]).0
    }

    /// Returns the options of a `OneOf`, each with its weight.
    fn options(self) -> Option<Vec<(Self, f32)>> {
        let options = match self.arguments().as_deref() {
            Some(&[list]) if list.written().starts_with('[') => {
                list.items()?.into_iter().map(|it| (it, 1.0)).collect()
            }
            Some(&[map]) if map.written().starts_with('{') => {
                let weighted =
                    map.pairs()?.into_iter().map(|(option, weight)| Some((option, WEIGHT.read(weight)?)));
                weighted.collect::<Option<_>>()?
            }
            _ => Vec::new(),
        };
        if (1..=MAX_OPTIONS).contains(&options.len()) {
            return Some(options);
        }
        let help = r#"write `OneOf(["a", "b"])`, or with weights `OneOf({"a": 3, "b": 1})`"#;
        self.refuse(format!("`OneOf` needs a list of 1 to {MAX_OPTIONS} options"), help)
    }

    fn arguments(self) -> Option<Vec<Self>> {
        self.part(self.split_title().1).items()
    }

    /// Returns where in its range, from 0 to 255, this value lies in the variant that is being read.
    fn level(self) -> Option<u8> {
        let mut variant = self.document.variant.borrow_mut();
        let variant = variant.as_mut()?;
        variant.has_varied = true;
        // Values are told apart by their order, so that editing one number leaves the others as they were.
        Some(shuffled(variant.index, variant.offsets.partition_point(|&offset| offset < self.span().start)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_order_has_every_index_and_no_two_orders_go_together() {
        let order = |key| (0..=u8::MAX).map(move |index| shuffled(index, key));
        for key in 0..40 {
            assert_eq!(order(key).collect::<std::collections::BTreeSet<_>>().len(), 256);
            for other in 0..key {
                let are_both_high = order(key).zip(order(other)).filter(|&(a, b)| a.min(b) >= 128).count();
                assert!((44..=84).contains(&are_both_high), "{key} and {other}: {are_both_high}");
            }
        }
    }
}
