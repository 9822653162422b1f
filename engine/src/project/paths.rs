//! Where each kind of file lives in a project.

use std::fmt;

pub(super) const CONFIGS: &str = "configs";
pub(super) const SCRIPTS: &str = "scripts";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum FileKind {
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

    /// What stands before and after a name in its path.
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

    pub(super) fn path(self, name: &str) -> String {
        let (folder, extension) = self.affixes();
        format!("{folder}{name}{extension}")
    }

    pub(super) fn name_in(self, path: &str) -> Option<&str> {
        let (folder, extension) = self.affixes();
        path.strip_prefix(folder)?.strip_suffix(extension)
    }

    /// `None` for anything else, editors' litter and definition files included.
    pub(super) fn of(path: &str) -> Option<(Self, &str)> {
        let hidden = path.split('/').any(|part| part.starts_with(['.', '#'])) || path.ends_with(".d.rhai");
        Self::ALL.into_iter().filter(|_| !hidden).find_map(|kind| Some((kind, kind.name_in(path)?)))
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
