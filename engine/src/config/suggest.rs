//! "Did you mean" for names that do not exist.

const MAX_NAMES_LISTED: usize = 30;
/// In bytes. Comparing two names takes the product of their lengths.
const LONGEST_NAME: usize = 200;
/// In lower case, with no separators. Each may be written for any other in its row.
const SYNONYMS: [&[&str]; 7] = [
    &["at", "position", "pos", "location"],
    &["yaw", "rotation", "angle", "facing", "heading"],
    &["idle", "wait", "pause", "sleep"],
    &["closest", "nearest"],
    &["walkto", "goto", "moveto", "walk"],
    &["say", "speak", "talk"],
    &["seconds", "duration", "time"],
];

/// So that `detectionRadius` finds `detection_radius`.
fn plain(name: &str) -> String {
    name.to_lowercase().replace(['_', '-', ' '], "")
}

/// The known name that `written` is most likely an error for.
pub(crate) fn closest<'a>(written: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let written = Some(plain(written)).filter(|written| written.len() <= LONGEST_NAME)?;
    let allowed = (written.chars().count() / 3).max(1);
    known
        .into_iter()
        .filter(|name| name.len() <= LONGEST_NAME)
        .map(|name| (strsim::damerau_levenshtein(&written, &plain(name)), name))
        .filter(|&(distance, _)| distance <= allowed)
        .min()
        .map(|(_, name)| name)
}

pub(crate) fn did_you_mean(name: &str) -> String {
    format!("did you mean `{name}`?")
}

/// Help that names the closest known name, or else lists them if they are few.
pub(crate) fn suggest<'a>(written: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let known: Vec<&str> = known.into_iter().collect();
    if let Some(name) = closest(written, known.iter().copied()).or_else(|| of_like_meaning(written, &known)) {
        return Some(did_you_mean(name));
    }
    (1..=MAX_NAMES_LISTED).contains(&known.len()).then(|| format!("choose from `{}`", known.join("`, `")))
}

/// A synonym, or the only name that has `written` as one of its words.
fn of_like_meaning<'a>(written: &str, known: &[&'a str]) -> Option<&'a str> {
    let synonyms = SYNONYMS.iter().find(|row| row.contains(&plain(written).as_str()));
    let synonym = synonyms.and_then(|row| known.iter().find(|name| row.contains(&plain(name).as_str())));
    let mut longer = known.iter().filter(|name| name.split('_').any(|word| word == written));
    synonym.or(longer.next().filter(|_| longer.next().is_none())).copied()
}
