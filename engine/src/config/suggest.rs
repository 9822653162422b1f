//! "Did you mean" for names that do not exist.

const MOST_NAMES_LISTED: usize = 12;
/// In bytes. Comparing two names takes the product of their lengths.
const LONGEST_NAME: usize = 200;

/// The known name that `written` is most likely a slip for.
pub(crate) fn closest<'a>(written: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // Case and separators are ignored, so `detectionRadius` finds `detection_radius`.
    let plain = |name: &str| name.to_lowercase().replace(['_', '-', ' '], "");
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

/// Help that names the closest known name, or else lists them if they are few.
pub(crate) fn suggest<'a>(written: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let known: Vec<&str> = known.into_iter().collect();
    if let Some(name) = closest(written, known.iter().copied()) {
        return Some(format!("did you mean `{name}`?"));
    }
    (1..=MOST_NAMES_LISTED).contains(&known.len()).then(|| format!("choose from `{}`", known.join("`, `")))
}
