//! A scene's file as an editor changes it.

use crate::base::Name;
use crate::components::ThingKind;
use crate::config::{Key, RonEditor, composed, descend, lone_value};

/// One of a scene's lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SceneList {
    /// The list of the things of one kind.
    Things(ThingKind),
    /// The list `crowds`.
    Crowds,
}

impl SceneList {
    pub(super) const ALL: [Self; 6] = [
        Self::Things(ThingKind::Agent),
        Self::Crowds,
        Self::Things(ThingKind::Target),
        Self::Things(ThingKind::Obstacle),
        Self::Things(ThingKind::Marker),
        Self::Things(ThingKind::Zone),
    ];

    /// Returns the list's field in a scene, such as `agents`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Things(ThingKind::Agent) => "agents",
            Self::Things(ThingKind::Target) => "targets",
            Self::Things(ThingKind::Obstacle) => "obstacles",
            Self::Things(ThingKind::Marker) => "markers",
            Self::Things(ThingKind::Zone) => "zones",
            Self::Crowds => "crowds",
        }
    }
}

/// Why a [`SceneText`] cannot be changed as asked.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct EditError(pub(crate) String);

/// The fields of an entry that name one other thing.
const LINKS: [&str; 4] = ["parent", "gaze_override", "sitting_on", "talking_with"];

/// The text of a scene's file, which each edit changes only where it must. Comments, layout, encoding and line ends stay.
///
/// Values are RON, and are checked when the text is [put into effect](crate::Stage::edit_scene).
///
/// ```
/// # use lookalive_engine::{Options, Project, Stage};
/// let project = Project::from_files([("configs/scenes/hall.ron", r#"(agents: [(name: "ada")]) // Hers."#)]);
/// let mut stage = Stage::new(project, "hall", Options::default())?;
/// let mut text = stage.scene_text()?;
/// text.set("ada", "yaw", Some("90"))?;
/// assert_eq!(text.bytes(), br#"(agents: [(name: "ada", yaw: 90)]) // Hers."#);
/// stage.edit_scene(&text)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct SceneText(pub(crate) RonEditor);

pub(crate) fn entry_path(list: SceneList, name: &str) -> [Key<'_>; 2] {
    [Key::Field(list.name()), Key::Named(name)]
}

fn one_value(text: &str) -> Result<String, EditError> {
    lone_value(text).ok_or_else(|| EditError(format!("`{text}` is not one value in RON")))
}

fn done(edit: Option<()>) -> Result<(), EditError> {
    edit.ok_or_else(|| EditError("that is written in a way that only a text editor can change".into()))
}

impl SceneText {
    /// Returns `None` unless the bytes are valid RON.
    pub(crate) fn new(path: &str, bytes: &[u8]) -> Option<Self> {
        RonEditor::new(path, bytes).filter(|editor| editor.text_at(&[]).is_some()).map(Self)
    }

    /// Returns a text as a value in RON. Letters of every script stay as they are.
    pub fn quoted(text: &str) -> String {
        format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
    }

    /// Returns the bytes that the file would hold.
    pub fn bytes(&self) -> Vec<u8> {
        self.0.bytes()
    }

    /// Returns the list and the name of each entry. A whole crowd is one entry.
    pub fn entries(&self) -> Vec<(SceneList, Name)> {
        let of =
            |list: SceneList| self.items(list).into_iter().map(move |(name, _)| (list, name.as_str().into()));
        SceneList::ALL.into_iter().flat_map(of).collect()
    }

    /// Returns the name and the text of each entry of a list.
    pub(super) fn items(&self, list: SceneList) -> Vec<(String, String)> {
        self.0.items_at(&[Key::Field(list.name())]).unwrap_or_default()
    }

    pub(crate) fn list_of(&self, name: &str) -> Result<SceneList, EditError> {
        let list = self.0.look(&[], |scene| {
            SceneList::ALL.into_iter().find(|&list| descend(scene, &entry_path(list, name)).is_some())
        });
        list.ok_or_else(|| EditError(format!("the scene's file has no entry named `{name}`")))
    }

    /// Returns a name that no entry has: `wanted`, or else `wanted` with the lowest number that is free.
    pub fn free_name(&self, wanted: &str) -> Name {
        let taken = self.entries();
        let stem =
            Some(wanted.trim_end_matches(|it: char| it.is_ascii_digit())).filter(|stem| !stem.is_empty());
        let mut names = [wanted.to_owned()]
            .into_iter()
            .chain((2..).map(|number: u32| format!("{}{number}", stem.unwrap_or(wanted))));
        names
            .find(|name| taken.iter().all(|(_, own)| own.as_str() != name))
            .unwrap_or_default()
            .as_str()
            .into()
    }

    /// Sets a field of an entry. `None` leaves the field out.
    pub fn set(&mut self, name: &str, field: &str, value: Option<&str>) -> Result<(), EditError> {
        let [list, entry] = entry_path(self.list_of(name)?, name);
        self.set_at(&[list, entry, Key::Field(field)], value)
    }

    /// Sets one of the scene's own fields, such as `camera`. `None` leaves the field out.
    pub fn set_own(&mut self, field: &str, value: Option<&str>) -> Result<(), EditError> {
        self.set_at(&[Key::Field(field)], value)
    }

    /// Sets one of the points of an entry's route. An index past the last point adds a point, and a route if there is none. `None`
    /// removes the point.
    pub fn set_route_point(
        &mut self,
        name: &str,
        index: usize,
        point: Option<&str>,
    ) -> Result<(), EditError> {
        let [list, entry] = entry_path(self.list_of(name)?, name);
        let path = [list, entry, Key::Field("route"), Key::Field("points"), Key::Index(index)];
        match point.filter(|_| self.0.text_at(&path).is_none()).map(one_value).transpose()? {
            Some(point) if self.0.text_at(&path[..3]).is_none() => {
                self.set_at(&path[..3], Some(&format!("(points: [{point}], repeat: true)")))
            }
            Some(point) => done(self.0.push_at(&path[..4], &point)),
            None => self.set_at(&path, point),
        }
    }

    pub(super) fn set_at(&mut self, path: &[Key<'_>], value: Option<&str>) -> Result<(), EditError> {
        match value {
            Some(value) => done(self.0.set_at(path, &one_value(value)?)),
            None if self.0.text_at(path).is_some() => done(self.0.remove_at(path)),
            None => Ok(()),
        }
    }

    /// Adds an entry to the end of a list, with a [free name](Self::free_name), which is returned.
    pub fn add(&mut self, list: SceneList, wanted: &str, fields: &[(&str, &str)]) -> Result<Name, EditError> {
        let name = self.free_name(&composed(wanted));
        let fields: String = fields.iter().flat_map(|&(field, value)| [", ", field, ": ", value]).collect();
        self.push(list, &one_value(&format!("(name: {}{fields})", Self::quoted(&name)))?)?;
        Ok(name)
    }

    pub(super) fn push(&mut self, list: SceneList, entry: &str) -> Result<(), EditError> {
        done(self.0.push_at(&[Key::Field(list.name())], entry))
    }

    /// Adds a copy of an entry, and returns the copy's name. The copy has no seat and holds nothing.
    pub fn duplicate(&mut self, name: &str) -> Result<Name, EditError> {
        let (list, copy) = (self.list_of(name)?, self.free_name(name));
        let index =
            self.0.look(&[Key::Field(list.name())], |list| Some(list.items()?.len())).unwrap_or_default();
        self.push(list, &self.0.text_at(&entry_path(list, name)).unwrap_or_default())?;
        self.set_at(
            &[Key::Field(list.name()), Key::Index(index), Key::Field("name")],
            Some(&Self::quoted(&copy)),
        )?;
        ["sitting_on", "holding"].into_iter().try_for_each(|field| self.set(&copy, field, None))?;
        Ok(copy)
    }

    /// Renames an entry, in the other entries' fields too.
    pub fn rename(&mut self, name: &str, to: &str) -> Result<(), EditError> {
        let to = composed(to.trim());
        if to.is_empty() || to != name && self.list_of(&to).is_ok() {
            return Err(EditError(format!("the name `{to}` is empty or taken")));
        }
        self.set(name, "name", Some(&Self::quoted(&to)))?;
        self.relink(name, Some(&Self::quoted(&to)))
    }

    /// Removes an entry, and the other entries' fields that name it. An entry on which another rides is refused.
    pub fn remove(&mut self, name: &str) -> Result<(), EditError> {
        let rider =
            self.may_name(name).into_iter().find(|(list, other)| self.links(*list, other, "parent", name));
        if let Some((_, rider)) = rider {
            return Err(EditError(format!(
                "`{rider}` rides on `{name}`; remove it first, or clear its `parent`"
            )));
        }
        self.set_at(&entry_path(self.list_of(name)?, name), None)?;
        self.relink(name, None)
    }

    fn links(&self, list: SceneList, from: &str, field: &str, to: &str) -> bool {
        let [list, entry] = entry_path(list, from);
        self.0
            .look(&[list, entry, Key::Field(field)], |value| value.parse::<String>())
            .is_some_and(|it| it == to)
    }

    /// Returns the entries whose text has a name, or an escape that could spell it. Looking into an entry parses the whole file.
    fn may_name(&self, name: &str) -> Vec<(SceneList, String)> {
        let of = |list| self.items(list).into_iter().map(move |(own, text)| (list, own, text));
        let found = SceneList::ALL
            .into_iter()
            .flat_map(of)
            .filter(|(.., text)| text.contains(name) || text.contains('\\'));
        found.map(|(list, own, _)| (list, own)).collect()
    }

    fn relink(&mut self, name: &str, to: Option<&str>) -> Result<(), EditError> {
        for (list, other) in self.may_name(name) {
            let [of_list, entry] = entry_path(list, &other);
            for field in LINKS {
                if self.links(list, &other, field, name) {
                    self.set_at(&[of_list, entry, Key::Field(field)], to)?;
                }
            }
            let holding = [of_list, entry, Key::Field("holding")];
            let held = self.0.look(&holding, |items| items.parse::<Vec<String>>()).unwrap_or_default();
            if let Some(index) = held.iter().position(|item| item == name) {
                self.set_at(&[of_list, entry, holding[2], Key::Index(index)], to)?;
            }
        }
        Ok(())
    }
}
