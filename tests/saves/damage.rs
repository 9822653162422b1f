//! A damaged save is refused with the cause, and the running stage is untouched.

use lookalive_engine::LoadError;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use crate::support::saves::{kept_save, reseal};

#[test]
fn each_kind_of_damage_is_named_and_changes_nothing() {
    let (mut stage, save) = kept_save();
    (0..50).for_each(|_| stage.step());
    let before = stage.save();
    let edited = |at: usize, byte: u8| [&save[..at], &[byte], &save[at + 1..]].concat();
    let mut refusal = |bytes: &[u8]| stage.load(bytes).unwrap_err();
    for length in (0..60).chain((60..save.len()).step_by(997)) {
        assert_eq!(refusal(&save[..length]), LoadError::CutShort(length));
    }
    assert_eq!(refusal(b"Scene(agents: [])"), LoadError::NotASave);
    assert_eq!(refusal(&edited(16, 2)), LoadError::Newer(2));
    assert!(matches!(refusal(&[&save[..], &[0]].concat()), LoadError::Damaged(_)));
    for at in (20..save.len()).step_by(211).chain(20..36) {
        assert!(matches!(refusal(&edited(at, !save[at])), LoadError::Damaged(_)), "byte {at}");
    }
    assert!(stage.save() == before);
}

#[test]
fn damage_behind_a_right_checksum_is_refused_or_loaded_without_a_panic() {
    let (mut stage, save) = kept_save();
    let mut random = Pcg32::seed_from_u64(1);
    let mut refused = 0;
    for _ in 0..400 {
        let mut forged = save.clone();
        for _ in 0..random.random_range(1..4) {
            let at = random.random_range(36..forged.len());
            forged[at] = [0, 1, 0x7f, 0xff, random.random()][random.random_range(0..5)];
        }
        reseal(&mut forged);
        stage.load(&save).unwrap();
        let before = stage.save();
        if stage.load(&forged).is_err() {
            assert!(stage.save() == before);
            refused += 1;
        }
    }
    assert!(refused > 50, "{refused}");
}

#[test]
fn caches_that_this_build_cannot_read_are_built_again() {
    let (mut stage, mut save) = kept_save();
    let names: Vec<usize> = (0..save.len()).filter(|&at| save[at..].starts_with(b"cache/")).collect();
    assert_eq!(names.len(), 3);
    names.into_iter().for_each(|at| save[at] = b'b');
    reseal(&mut save);
    stage.load(&save).unwrap();
    super::format::assert_plays_on(&mut stage);
}
