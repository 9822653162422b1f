//! Which control each field of a scene's entry gets, and in which order.

use lookalive_engine::{Name, Project, SceneList, Setting, ThingKind};

/// The fields that come first, because they are set most. The other fields keep the order of the manual.
const FIRST: [&str; 16] = [
    "at",
    "yaw",
    "shape",
    "size",
    "count",
    "light",
    "personality",
    "script",
    "sequence",
    "importance",
    "color",
    "tags",
    "sitting_on",
    "talking_with",
    "gaze_override",
    "lookable",
];

pub enum Input {
    /// One of these options, each as its label and its RON.
    Pick(Vec<(String, String)>),
    /// Text, which is written in quotes.
    Word,
    /// A list of words, which is typed with commas.
    Words,
    Vector,
    Shape,
    Color,
    /// Whatever the setting's own `control` asks for.
    Plain,
}

pub fn in_order(settings: &[Setting]) -> Vec<&Setting> {
    let mut all = Vec::from_iter(settings);
    all.sort_by_key(|it| FIRST.iter().position(|&first| first == it.field).unwrap_or(FIRST.len()));
    all
}

/// Returns the input for a field. `others` are the scene's other entries.
pub fn input_for<'a>(
    field: &str,
    project: &Project,
    others: impl Iterator<Item = &'a (SceneList, Name)>,
) -> Input {
    let things = |kinds: &[ThingKind]| {
        let wanted = others.filter(|(list, _)| kinds.iter().any(|&kind| *list == SceneList::Things(kind)));
        names(wanted.map(|(_, name)| name.as_str()))
    };
    match field {
        "personality" => names(project.personalities()),
        "script" => names(project.scripts()),
        "sequence" => names(project.sequences()),
        "plan" => names(project.plans()),
        "type" => names(project.agent_types()),
        "talking_with" => things(&[ThingKind::Agent]),
        "sitting_on" => things(&[ThingKind::Target]),
        "gaze_override" => things(&[ThingKind::Agent, ThingKind::Target, ThingKind::Marker]),
        "parent" => things(&[ThingKind::Agent, ThingKind::Target, ThingKind::Obstacle]),
        "joint" => names(["head", "left_hand", "right_hand", "left_foot", "right_foot"].into_iter()),
        "driver" => Input::Pick(["Engine", "Player", "Host"].map(|it| (it.into(), it.into())).into()),
        "layer" | "model" | "character" => Input::Word,
        "tags" | "sensors" | "holding" => Input::Words,
        "at" | "size" => Input::Vector,
        "shape" => Input::Shape,
        "color" => Input::Color,
        _ => Input::Plain,
    }
}

fn names<'a>(all: impl Iterator<Item = &'a str>) -> Input {
    Input::Pick(all.map(|name| (name.into(), quoted(name))).collect())
}

pub fn quoted(text: &str) -> String {
    ron::to_string(text).unwrap_or_default()
}

/// Returns the text of a value that is one word in quotes, or is left out.
pub fn word(value: &str) -> Option<String> {
    if value.is_empty() { Some(String::new()) } else { ron::from_str(value).ok() }
}

/// Returns the words of a list with commas between them, unless the value is no plain list or a word has a comma.
pub fn words(value: &str) -> Option<String> {
    let words: Vec<String> = if value.is_empty() { Vec::new() } else { ron::from_str(value).ok()? };
    words.iter().all(|word| !word.contains(',')).then(|| words.join(", "))
}

pub fn list_of_words(typed: &str) -> String {
    let words = typed.split(',').map(str::trim).filter(|word| !word.is_empty());
    format!("[{}]", Vec::from_iter(words.map(quoted)).join(", "))
}

/// Returns the numbers of a vector that is written without `Between` or `OneOf`.
pub fn numbers(value: &str) -> Option<Vec<f32>> {
    let inner = value.strip_prefix(['(', '['])?.strip_suffix([')', ']'])?;
    inner.split(',').map(|number| number.trim().parse().ok()).collect()
}
