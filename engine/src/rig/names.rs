//! What the names of joints, morphs and clips say, across the common naming schemes.

/// Words that schemes add to every joint.
const FILLER: [&str; 21] = [
    "def",
    "mixamorig",
    "bip",
    "biped",
    "valve",
    "j",
    "c",
    "cc",
    "base",
    "adj",
    "b",
    "bn",
    "jnt",
    "joint",
    "bone",
    "m",
    "bind",
    "sk",
    "character",
    "x",
    "stretch",
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Side {
    Left,
    Right,
}

/// Lower-case words, split at signs, digits and capitals: `mixamorig:LeftUpLeg_01` gives mixamorig, left, up, leg.
pub(super) fn words(name: &str) -> Vec<String> {
    let (letters, mut words) = (name.chars().collect::<Vec<_>>(), vec![String::new()]);
    for (index, &letter) in letters.iter().enumerate() {
        let is_lower = |index: Option<usize>| {
            index.and_then(|index| letters.get(index)).is_some_and(|it| it.is_lowercase())
        };
        if !letter.is_alphabetic()
            || (letter.is_uppercase() && (is_lower(index.checked_sub(1)) || is_lower(Some(index + 1))))
        {
            words.push(String::new());
        }
        words
            .last_mut()
            .into_iter()
            .for_each(|word| word.extend(letter.to_lowercase().filter(|it| it.is_alphabetic())));
    }
    words.retain(|word| !word.is_empty());
    words
}

fn side_of(word: &str) -> Option<Side> {
    match word {
        "l" | "left" | "leye" | "lefteye" => Some(Side::Left),
        "r" | "right" | "reye" | "righteye" => Some(Side::Right),
        _ => None,
    }
}

/// A joint's name without its prefix, its side and its number, and that side.
pub(super) fn of_joint(name: &str) -> (String, Option<Side>) {
    let words = words(name.rsplit([':', '|']).next().unwrap_or(name));
    let kept = words.iter().filter(|word| !FILLER.contains(&word.as_str()));
    let core = kept.map(|word| {
        if side_of(word).is_none() {
            word
        } else if word.ends_with("eye") {
            "eye"
        } else {
            ""
        }
    });
    (core.collect(), words.iter().find_map(|word| side_of(word)))
}

pub(super) const HEAD: &[&str] = &["head"];
pub(super) const NECK: &[&str] = &["neck", "necktwist", "necklower"];
pub(super) const EYE: &[&str] = &["eye", "eyeball", "faceeye", "facialeye"];
pub(super) const UPPER_ARM: &[&str] = &["upperarm", "arm", "uparm", "armupper", "shldrbend"];
pub(super) const UPPER_LEG: &[&str] = &["thigh", "upleg", "upperleg", "legupper", "thighbend"];
pub(super) const LOWER_LIMB: &[&str] = &[
    "forearm",
    "lowerarm",
    "armlower",
    "elbow",
    "forearmbend",
    "calf",
    "shin",
    "lowerleg",
    "leglower",
    "leg",
    "knee",
];
pub(super) const LIMB_END: &[&str] = &["hand", "wrist", "foot", "ankle"];

/// What a morph does to the face.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Expression {
    Blink,
    Mouth,
    Left,
    Right,
    Up,
    Down,
}

/// What a morph is for, the eye that it is limited to, and how many other words it has.
pub(super) fn of_morph(name: &str) -> Option<(Expression, Option<Side>, usize)> {
    let words = words(name);
    let (joined, side) = (words.concat(), words.iter().find_map(|word| side_of(word)));
    let has = |parts: &[&str]| parts.iter().any(|part| joined.contains(part));
    let outwards =
        |out: bool| if (side == Some(Side::Left)) == out { Expression::Left } else { Expression::Right };
    let expression = match () {
        () if has(&["happy", "joy", "smile", "brow", "half", "squint"]) => return None,
        () if has(&["blink", "まばたき"]) || (has(&["eye", "lid"]) && has(&["clos", "shut"])) => {
            Expression::Blink
        }
        () if has(&["jawopen", "mouthopen", "visemeaa"])
            || joined.ends_with("vaa")
            || joined.ends_with("mtha") =>
        {
            Expression::Mouth
        }
        () if has(&["lookup"]) => Expression::Up,
        () if has(&["lookdown"]) => Expression::Down,
        () if has(&["lookout", "lookin"]) => outwards(has(&["lookout"])),
        () if has(&["lookleft", "lookright"]) => return Some((outwards(true), None, words.len())),
        () => return None,
    };
    Some((expression, side, words.len()))
}

/// How many words a clip's name has besides one of `wanted`, if it has one of those.
pub(super) fn distance_of_clip(name: &str, wanted: &[&str]) -> Option<usize> {
    const IDLE_WORDS: [&str; 9] =
        ["armature", "root", "loop", "mixamo", "anim", "animation", "cycle", "forward", "a"];
    let words = words(name.rsplit('|').next().unwrap_or(name));
    let others =
        words.iter().filter(|word| !wanted.contains(&word.as_str()) && !IDLE_WORDS.contains(&word.as_str()));
    words.iter().any(|word| wanted.contains(&word.as_str())).then(|| others.count())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_common_schemes_name_the_same_joints() {
        let left = |core: &str| (core.to_owned(), Some(Side::Left));
        for name in [
            "mixamorig:LeftEye",
            "eye_l",
            "DEF-eye.L",
            "CC_Base_L_Eye",
            "Bip01 L Eye",
            "lEye",
            "EYE_LEFT",
            "lefteye",
        ] {
            assert_eq!(of_joint(name), left("eye"), "{name}");
        }
        for name in ["upperarm_l", "DEF-upper_arm.L.001", "J_Bip_L_UpperArm", "ValveBiped.Bip01_L_UpperArm"] {
            assert_eq!(of_joint(name), left("upperarm"), "{name}");
        }
        assert!(
            ["Head", "mixamorig9:Head_06", "J_Bip_C_Head", "mHead", "head.x"]
                .into_iter()
                .all(|name| of_joint(name) == ("head".into(), None))
        );
        assert!(
            ["HeadTop_End", "head_ik", "MCH-head", "headtracker"]
                .into_iter()
                .all(|name| of_joint(name).0 != "head")
        );
    }

    #[test]
    fn the_common_schemes_name_the_same_morphs() {
        let kind = |name| of_morph(name).map(|(expression, side, _)| (expression, side));
        for name in ["eyeBlinkLeft", "Eye_Blink_L", "vrc.blink_left", "LeyeClose_h", "Fcl_EYE_Close_L"] {
            assert_eq!(kind(name), Some((Expression::Blink, Some(Side::Left))), "{name}");
        }
        assert_eq!(["eyesClosed", "blendShape1.vrc_blink"].map(kind), [Some((Expression::Blink, None)); 2]);
        assert_eq!(kind("eyeLookInRight"), Some((Expression::Left, Some(Side::Right))));
        assert_eq!(["mouthClose", "blink_happy", "ReyeOpen_h"].map(kind), [None; 3]);
    }
}
