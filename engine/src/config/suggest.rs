//! Makes "did you mean" suggestions for names that do not exist.

const MAX_NAMES_LISTED: usize = 30;
/// The longest name that is compared, in bytes. Comparing two names takes time in proportion to the product of
/// their lengths.
const MAX_NAME_BYTES: usize = 200;
/// Groups of words that designers write for each other, in lower case and with no separators.
const SYNONYMS: [&[&str]; 7] = [
    &["at", "position", "pos", "location"],
    &["yaw", "rotation", "angle", "facing", "heading"],
    &["idle", "wait", "pause", "sleep"],
    &["closest", "nearest"],
    &["walkto", "goto", "moveto", "walk"],
    &["say", "speak", "talk"],
    &["seconds", "duration", "time"],
];

/// Returns the name in lower case with no separators, so that `detectionRadius` finds `detection_radius`.
fn normalised(name: &str) -> String {
    name.to_lowercase().replace(['_', '-', ' '], "")
}

/// Returns the known name of which `written` is most likely a misspelling.
pub(crate) fn closest<'a>(written: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let written = Some(normalised(written)).filter(|written| written.len() <= MAX_NAME_BYTES)?;
    let allowed = (written.chars().count() / 3).max(1);
    known
        .into_iter()
        .filter(|name| name.len() <= MAX_NAME_BYTES)
        .map(|name| (strsim::damerau_levenshtein(&written, &normalised(name)), name))
        .filter(|&(distance, _)| distance <= allowed)
        .min()
        .map(|(_, name)| name)
}

pub(crate) fn did_you_mean(name: &str) -> String {
    format!("did you mean `{name}`?")
}

/// Returns help that names the closest known name, or else lists the known names if they are few.
pub(crate) fn suggest<'a>(written: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let known: Vec<&str> = known.into_iter().collect();
    if let Some(name) =
        closest(written, known.iter().copied()).or_else(|| closest_by_meaning(written, &known))
    {
        return Some(did_you_mean(name));
    }
    (1..=MAX_NAMES_LISTED).contains(&known.len()).then(|| format!("choose from `{}`", known.join("`, `")))
}

/// Returns a known synonym of `written`, or else the only known name that has `written` as one of its words.
fn closest_by_meaning<'a>(written: &str, known: &[&'a str]) -> Option<&'a str> {
    let synonyms = SYNONYMS.iter().find(|row| row.contains(&normalised(written).as_str()));
    let synonym = synonyms.and_then(|row| known.iter().find(|name| row.contains(&normalised(name).as_str())));
    let mut longer = known.iter().filter(|name| name.split('_').any(|word| word == written));
    synonym.or(longer.next().filter(|_| longer.next().is_none())).copied()
}
