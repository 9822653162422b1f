//! Where each kind of file lives in a project.

use std::fmt;

use crate::config::closest;

pub(crate) const CONFIGS: &str = "configs";
pub(crate) const SCRIPTS: &str = "scripts";

fn is_hidden(path: &str) -> bool {
    path.split('/').any(|part| part.starts_with(['.', '#'])) || path.ends_with(".d.rhai")
}

/// Returns whether the path is a RON or Rhai file in one of the project's folders, even if the file is misnamed and
/// so not used.
pub(crate) fn is_designer_file(path: &str) -> bool {
    let lower = path.to_lowercase();
    !is_hidden(path)
        && [CONFIGS, SCRIPTS].contains(&lower.split('/').next().unwrap_or_default())
        && (lower.ends_with(".ron") || lower.ends_with(".rhai"))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FileKind {
    Personality,
    AgentType,
    Scene,
    Sequence,
    Sensors,
    Plan,
    Script,
    StandIns,
}

impl FileKind {
    const ALL: [Self; 8] = [
        Self::Personality,
        Self::AgentType,
        Self::Scene,
        Self::Sequence,
        Self::Sensors,
        Self::Plan,
        Self::Script,
        Self::StandIns,
    ];

    /// Returns the text before and after a file's name in its path.
    fn affixes(self) -> (&'static str, &'static str) {
        match self {
            Self::Personality => ("configs/personalities/", ".ron"),
            Self::AgentType => ("configs/agent_types/", ".ron"),
            Self::Scene => ("configs/scenes/", ".ron"),
            Self::Sequence => ("configs/sequences/", ".ron"),
            Self::Sensors => ("configs/sensors/", ".ron"),
            Self::Plan => ("configs/plans/", ".ron"),
            Self::StandIns => ("configs/host/", ".ron"),
            Self::Script => ("scripts/", ".rhai"),
        }
    }

    pub(crate) fn path(self, name: &str) -> String {
        let (folder, extension) = self.affixes();
        format!("{folder}{name}{extension}")
    }

    pub(crate) fn name_in(self, path: &str) -> Option<&str> {
        let (folder, extension) = self.affixes();
        path.strip_prefix(folder)?.strip_suffix(extension)
    }

    /// Returns the path that was most likely meant for a file that is of no kind, if there is such a path.
    pub(crate) fn meant_for(path: &str) -> Option<String> {
        let (stem, extension) =
            path.rsplit_once('.').filter(|_| is_designer_file(path) && Self::of(path).is_none())?;
        let (_, inside) = stem.split_once('/')?;
        if extension.eq_ignore_ascii_case("rhai") {
            return Some(Self::Script.path(inside.strip_prefix("scripts/").unwrap_or(inside)));
        }
        let (folder, name) = inside.split_once('/')?;
        let folders = Self::ALL.into_iter().filter_map(|kind| kind.affixes().0.split('/').nth(1));
        let meant = closest(folder, folders.filter(|folder| !folder.is_empty()))?;
        Some(format!("{CONFIGS}/{meant}/{name}.ron"))
    }

    /// Returns the kind and the name of a file. Returns `None` for any other file, including editors' temporary
    /// files and Rhai definition files.
    pub(crate) fn of(path: &str) -> Option<(Self, &str)> {
        Self::ALL.into_iter().filter(|_| !is_hidden(path)).find_map(|kind| Some((kind, kind.name_in(path)?)))
    }
}

impl fmt::Display for FileKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Personality => "personality",
            Self::AgentType => "agent type",
            Self::Scene => "scene",
            Self::Sequence => "sequence",
            Self::Sensors => "sensors file",
            Self::Plan => "plan",
            Self::Script => "script",
            Self::StandIns => "file of stand-ins",
        })
    }
}
