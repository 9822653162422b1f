//! Interprets the names of joints, morphs and clips, across the common naming schemes.

/// The words that naming schemes add to every joint.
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum BodySide {
    Left,
    Right,
}

/// Splits a name into lower-case words at punctuation, digits and capitals. `mixamorig:LeftUpLeg_01` gives
/// mixamorig, left, up and leg.
pub(super) fn words(name: &str) -> Vec<String> {
    let letters = name.chars().collect::<Vec<_>>();
    let mut words = vec![String::new()];
    for (index, &letter) in letters.iter().enumerate() {
        let is_lower = |index: Option<usize>| {
            index.and_then(|index| letters.get(index)).is_some_and(|it| it.is_lowercase())
        };
        if !letter.is_alphabetic()
            || (letter.is_uppercase() && (is_lower(index.checked_sub(1)) || is_lower(Some(index + 1))))
        {
            words.push(String::new());
        }
        if let Some(word) = words.last_mut() {
            word.extend(letter.to_lowercase().filter(|it| it.is_alphabetic()));
        }
    }
    words.retain(|word| !word.is_empty());
    words
}

fn side_of(word: &str) -> Option<BodySide> {
    match word {
        "l" | "left" | "leye" | "lefteye" => Some(BodySide::Left),
        "r" | "right" | "reye" | "righteye" => Some(BodySide::Right),
        _ => None,
    }
}

/// Returns a joint's base name, without its prefix, its side and its number, and also returns the side.
pub(super) fn of_joint(name: &str) -> (String, Option<BodySide>) {
    let words = words(name.rsplit([':', '|']).next().unwrap_or(name));
    let kept = words.iter().filter(|word| !FILLER.contains(&word.as_str()));
    let base_name = kept.map(|word| {
        if side_of(word).is_none() {
            word
        } else if word.ends_with("eye") {
            "eye"
        } else {
            ""
        }
    });
    (base_name.collect(), words.iter().find_map(|word| side_of(word)))
}

/// Returns the base name and the side of each of a model's nodes. If no base name is `head`, the names may have the
/// character's own name in front, as `knightHead` has.
pub(super) fn of_joints<'a>(names: impl Iterator<Item = &'a str> + Clone) -> Vec<(String, Option<BodySide>)> {
    let mut all: Vec<_> = names.clone().map(of_joint).collect();
    let prefixes = names.zip(&all).filter(|(name, _)| words(name).last().is_some_and(|word| word == "head"));
    let prefixes: Vec<String> =
        prefixes.filter_map(|(_, (base, _))| base.strip_suffix("head").map(String::from)).collect();
    let users = |prefix: &&String| all.iter().filter(|(base, _)| base.starts_with(*prefix)).count();
    // With a plain `head`, the empty prefix has the most users, and nothing changes.
    if let Some(prefix) = prefixes.iter().filter(|prefix| *prefix != "fore").max_by_key(users) {
        for (base, _) in &mut all {
            *base = base.strip_prefix(prefix).unwrap_or(base).to_owned();
        }
    }
    all
}

/// Returns which finger a joint belongs to, from 0 for the thumb. A bone inside the palm belongs to none.
pub(super) fn finger_of(name: &str) -> Option<u8> {
    const FINGERS: [&[&str]; 5] = [&["thumb"], &["index"], &["mid"], &["ring"], &["pinky", "little"]];
    let name = name.rsplit([':', '|']).next()?.to_lowercase();
    let named = (0..).zip(FINGERS).find(|(_, words)| words.iter().any(|word| name.contains(word)));
    // Biped numbers its fingers.
    let numbered =
        || name.split_once("finger")?.1.bytes().next()?.checked_sub(b'0').filter(|&digit| digit < 5);
    named
        .map(|(finger, _)| finger)
        .or_else(numbered)
        .filter(|&it| it == 0 || !["metacarpal", "palm"].iter().any(|word| name.contains(word)))
}

/// Returns whether a base name is that of something which grows on a head.
pub(super) fn is_appendage(base_name: &str) -> bool {
    ["antenn", "aerial", "horn", "hair", "helmet"].iter().any(|word| base_name.contains(word))
}

pub(super) const HEAD: &[&str] = &["head"];
pub(super) const NECK: &[&str] = &["neck", "necktwist", "necklower"];
pub(super) const EYE: &[&str] = &["eye", "eyeball", "faceeye", "facialeye"];
pub(super) const BOTH_EYES: &[&str] = &["eyes", "botheyes", "eyeballs", "両目"];
pub(super) const UPPER_ARM: &[&str] = &["humerus", "upperarm", "arm", "uparm", "armupper", "shldrbend"];
pub(super) const UPPER_LEG: &[&str] = &["femur", "thigh", "upleg", "upperleg", "legupper", "thighbend"];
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

/// The effect of a morph on the face.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Expression {
    Blink,
    Mouth,
    Left,
    Right,
    Up,
    Down,
}

/// Returns a morph's expression, the eye that the morph is limited to, and the number of words in its name.
pub(super) fn of_morph(name: &str) -> Option<(Expression, Option<BodySide>, usize)> {
    let words = words(name);
    let joined = words.concat();
    let side = words.iter().find_map(|word| side_of(word));
    let has = |parts: &[&str]| parts.iter().any(|part| joined.contains(part));
    let outwards =
        |out: bool| if (side == Some(BodySide::Left)) == out { Expression::Left } else { Expression::Right };
    let expression = match () {
        () if has(&["happy", "joy", "smile", "brow", "half", "squint"]) => return None,
        () if has(&["blink", "まばたき"]) || (has(&["eye", "lid"]) && has(&["clos", "shut"])) => {
            Expression::Blink
        }
        () if has(&["jawopen", "mouthopen", "visemeaa"])
            || joined.ends_with("vaa")
            || joined.ends_with("mtha")
            || joined == "vopen" =>
        {
            Expression::Mouth
        }
        () if has(&["lookup"]) => Expression::Up,
        () if has(&["lookdown"]) => Expression::Down,
        () if has(&["lookout", "lookin"]) => outwards(has(&["lookout"])),
        // In `Eye_L_Look_R`, the eye comes before the word and the direction after it.
        () => {
            let (before, after) = words.split_at(words.iter().position(|word| word.starts_with("look"))?);
            let direction =
                side_of(after.concat().strip_prefix("look")?).or_else(|| side_of(after.get(1)?))?;
            let expression = if direction == BodySide::Left { Expression::Left } else { Expression::Right };
            return Some((expression, before.iter().find_map(|word| side_of(word)), words.len()));
        }
    };
    Some((expression, side, words.len()))
}

/// Returns how many words a clip's name has besides the `wanted` words, or `None` if the name has no wanted word,
/// or has a word that makes it another motion.
pub(super) fn other_words_in_clip(name: &str, wanted: &[&str]) -> Option<usize> {
    const IGNORED_WORDS: [&str; 9] =
        ["armature", "root", "loop", "mixamo", "anim", "animation", "cycle", "forward", "a"];
    const OTHER_MOTIONS: &str = "aim attack back backward backwards block climb crawl crouch crouching death down fall \
        falling fly hit jump left lie right sit sitting start stop strafe swim swimming to turn up";
    let words = words(name.rsplit('|').next().unwrap_or(name));
    if words.iter().any(|word| OTHER_MOTIONS.split(' ').any(|other| other == word)) {
        return None;
    }
    let others = words
        .iter()
        .filter(|word| !wanted.contains(&word.as_str()) && !IGNORED_WORDS.contains(&word.as_str()));
    words.iter().any(|word| wanted.contains(&word.as_str())).then(|| others.count())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_common_schemes_name_the_same_joints() {
        let left = |base_name: &str| (base_name.to_owned(), Some(BodySide::Left));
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
            assert_eq!(kind(name), Some((Expression::Blink, Some(BodySide::Left))), "{name}");
        }
        assert_eq!(["eyesClosed", "blendShape1.vrc_blink"].map(kind), [Some((Expression::Blink, None)); 2]);
        assert_eq!(kind("eyeLookInRight"), Some((Expression::Left, Some(BodySide::Right))));
        assert_eq!(
            ["Eye_L_Look_R", "lookRight"].map(kind),
            [Some(BodySide::Left), None].map(|eye| Some((Expression::Right, eye)))
        );
        assert_eq!(["mouthClose", "blink_happy", "ReyeOpen_h"].map(kind), [None; 3]);
    }
}
