//! How a personality's fields are arranged and scaled for sliders.

use std::ops::RangeInclusive;

use lookalive_engine::{Control, Setting};

/// The groups that are tuned most come first. The others keep the order of the manual.
const FIRST: [&str; 4] = ["interest", "likes", "pick", "novelty"];
/// For the fields that are in no group.
const UNGROUPED: &str = "noticing";
/// A range that is wider than so many defaults leaves an even slider no room near the default.
const WIDEST_EVEN: f32 = 16.0;

/// Those whose name or help has the filter's text, under their groups' names.
pub fn grouped<'a>(settings: &'a [Setting], filter: &str) -> Vec<(&'a str, Vec<&'a Setting>)> {
    let (filter, mut groups) = (filter.trim().to_lowercase(), Vec::<(&str, Vec<_>)>::new());
    let by_name = settings.iter().any(|setting| setting.field.contains(&filter));
    let is_found = |it: &&Setting| {
        if by_name { it.field.contains(&filter) } else { it.help.to_lowercase().contains(&filter) }
    };
    for setting in settings.iter().filter(is_found) {
        let title = match (setting.field.split_once('.'), &*setting.field) {
            (Some((group, _)), _) | (None, group @ ("pick" | "moods" | "idle_clip")) => group,
            (None, _) => UNGROUPED,
        };
        match groups.iter_mut().find(|group| group.0 == title) {
            Some((_, members)) => members.push(setting),
            None => groups.push((title, vec![setting])),
        }
    }
    groups.sort_by_key(|(title, _)| FIRST.iter().position(|first| first == title).unwrap_or(FIRST.len()));
    groups
}

pub struct Scale {
    pub range: RangeInclusive<f32>,
    pub is_logarithmic: bool,
    pub is_whole: bool,
}

impl Scale {
    /// `None` unless it is a number.
    pub fn of(setting: &Setting) -> Option<Self> {
        let (least, most, is_whole) = match setting.control {
            Control::Number(least, most) => (least, most, false),
            Control::Count(least, most) => (least as f32, most as f32, true),
            _ => return None,
        };
        let usual = setting.default.parse().map_or(0.0, f32::abs).max(0.25);
        Some(Self { range: least..=most, is_logarithmic: most - least > WIDEST_EVEN * usual, is_whole })
    }
}

pub fn range(setting: &Setting) -> String {
    match (Scale::of(setting), setting.control) {
        (Some(Scale { range, .. }), _) => {
            format!("{} to {}, default {}", range.start(), range.end(), setting.default)
        }
        (None, Control::Unlisted) => "edit this in the file".into(),
        _ => String::new(),
    }
}

/// A setting's help without the manual's marks: backticks, and the targets of links.
pub fn plain_help(help: &str) -> String {
    let mut text = help.replace('`', "");
    while let Some(middle) = text.find("](")
        && let Some((start, length)) = text[..middle].rfind('[').zip(text[middle..].find(')'))
    {
        text.replace_range(middle..=middle + length, "");
        text.remove(start);
    }
    text
}
