//! Which control each field of a scene's entry gets, and in which order.

use lookalive_engine::{Control, Joint, Name, Project, SceneList, SceneText, Setting, ThingKind};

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
    Pick(Choices),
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

/// What a picker offers. The options are listed only while the picker is open.
pub enum Choices {
    Files(fn(&Project) -> Vec<&str>),
    Things(&'static [ThingKind]),
    Joints,
    Variants(&'static [&'static str]),
}

impl Choices {
    /// Returns each option as its label and its RON. `others` are the scene's other entries.
    pub fn options<'a>(
        &self,
        project: &'a Project,
        others: impl Iterator<Item = &'a (SceneList, Name)>,
    ) -> Vec<(&'a str, String)> {
        let names = match *self {
            Self::Files(names_in) => names_in(project),
            Self::Things(kinds) => others
                .filter(|(list, _)| kinds.iter().any(|&kind| *list == SceneList::Things(kind)))
                .map(|(_, name)| name.as_str())
                .collect(),
            Self::Joints => Joint::ALL.map(Joint::name).into(),
            Self::Variants(titles) => return titles.iter().map(|&title| (title, title.into())).collect(),
        };
        names.into_iter().map(|name| (name, SceneText::quoted(name))).collect()
    }
}

pub fn in_order(settings: &[Setting]) -> Vec<&Setting> {
    let mut all = Vec::from_iter(settings);
    all.sort_by_key(|it| FIRST.iter().position(|&first| first == it.field).unwrap_or(FIRST.len()));
    all
}

pub fn input_for(setting: &Setting) -> Input {
    use ThingKind::{Agent, Marker, Obstacle, Target};
    if let Control::Choice(titles) = setting.control {
        return Input::Pick(Choices::Variants(titles));
    }
    match setting.field.as_str() {
        "personality" => Input::Pick(Choices::Files(|project| project.personalities().collect())),
        "script" => Input::Pick(Choices::Files(|project| project.scripts().collect())),
        "sequence" => Input::Pick(Choices::Files(|project| project.sequences().collect())),
        "plan" => Input::Pick(Choices::Files(|project| project.plans().collect())),
        "type" => Input::Pick(Choices::Files(|project| project.agent_types().collect())),
        "talking_with" => Input::Pick(Choices::Things(&[Agent])),
        "sitting_on" => Input::Pick(Choices::Things(&[Target])),
        "gaze_override" => Input::Pick(Choices::Things(&[Agent, Target, Marker])),
        "parent" => Input::Pick(Choices::Things(&[Agent, Target, Obstacle])),
        "joint" => Input::Pick(Choices::Joints),
        "layer" | "model" | "character" => Input::Word,
        "tags" | "sensors" | "holding" => Input::Words,
        "at" | "size" => Input::Vector,
        "shape" => Input::Shape,
        "color" => Input::Color,
        _ => Input::Plain,
    }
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
    format!("[{}]", Vec::from_iter(words.map(SceneText::quoted)).join(", "))
}

/// Returns the numbers of a vector that is written without `Between` or `OneOf`.
pub fn numbers(value: &str) -> Option<Vec<f32>> {
    let inner = value.strip_prefix(['(', '['])?.strip_suffix([')', ']'])?;
    inner.split(',').map(|number| number.trim().parse().ok()).collect()
}
