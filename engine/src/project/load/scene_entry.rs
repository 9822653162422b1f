//! Reads one entry of a scene for an editor's inspector and handles.

use std::fmt::Debug;

use glam::{Vec2, Vec3};

use super::scene_file::read_agent_type;
use crate::base::{FileName, Name, variant_of};
use crate::components::ThingKind;
use crate::config::{Control, FieldVisitor, Key, Listing, Setting, Settings, ValueParser, as_ron};
use crate::project::{FileKind, Project};
use crate::scene::{Crowd, Scene, SceneList, SceneText, ThingSpec, entry_path};
use crate::spatial::Shape;

/// One entry of a scene's file, with the defaults of its kind or its agent type. Of a value that varies, the thing's own draw is given.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SceneEntry {
    /// The name of the thing or the crowd.
    pub name: Name,
    /// The list that the entry is in.
    pub list: SceneList,
    /// The entry's `at`, which is measured from its parent if it has one, and from the ground if `is_on_ground`.
    pub at: Vec3,
    /// Whether the heights of `at` and `route` are measured from the ground.
    pub is_on_ground: bool,
    /// The entry's `yaw`, in degrees.
    pub yaw: f32,
    /// The shape of a target, an obstacle or a zone.
    pub shape: Option<Shape>,
    /// The metres along X and Z of a crowd, or of a marker that is an area.
    pub area: Option<Vec2>,
    /// The points of the entry's route.
    pub route: Vec<Vec3>,
    /// Each field that the entry may have, as the manual describes it. A field's `value` is as it is written, or else empty, and its
    /// `default` is what holds if the entry leaves the field out.
    pub settings: Vec<Setting>,
}

/// Lists each field with its value as one piece of RON.
#[derive(Default)]
struct WholeFields(Listing);

impl FieldVisitor for WholeFields {
    fn field<P: ValueParser<Value: Debug>>(
        &mut self,
        name: &'static str,
        slot: &mut P::Value,
        parser: P,
        help: &str,
    ) {
        self.0.add(
            name,
            help,
            parser.control(),
            parser.write(slot).or_else(|| as_ron(slot)).unwrap_or_default(),
        );
    }

    fn group(&mut self, _: &'static str, _: &mut impl Settings) {}
}

impl WholeFields {
    /// Makes each listed value its field's default, and takes the value from the struct at `path`.
    fn with_written(self, text: &SceneText, path: &[Key<'_>]) -> Vec<Setting> {
        let written = text.0.fields_at(path).unwrap_or_default();
        let mut settings = self.0.into_rows();
        for setting in &mut settings {
            let own =
                written.iter().find(|(field, _)| *field == setting.field).map(|(_, value)| value.clone());
            setting.default = std::mem::replace(&mut setting.value, own.unwrap_or_default());
        }
        settings
    }
}

impl SceneText {
    /// Returns the scene's own fields, such as `ground`, as [`SceneEntry::settings`] has those of an entry.
    pub fn own_settings(&self) -> Vec<Setting> {
        let mut fields = WholeFields::default();
        Scene::default().describe(&mut fields);
        fields.with_written(self, &[])
    }
}

pub(crate) fn read_entry(project: &Project, text: &SceneText, name: &str, seed: u64) -> Option<SceneEntry> {
    let list = text.list_of(name).ok()?;
    let kind = if let SceneList::Things(kind) = list { kind } else { ThingKind::Agent };
    let (mut base, spec, crowd) = text.0.look(&entry_path(list, name), |entry| {
        let variants = entry.group()?.variants(|_, fields| {
            let agent_type = fields.optional("type", FileName).map(|it| FileKind::AgentType.path(&it.name));
            (agent_type, ThingSpec::new(kind).overwritten_by(fields))
        });
        let of_type = variants
            .into_iter()
            .next()?
            .0
            .and_then(|path| read_agent_type(project, &path).ok()?.into_iter().next());
        let base = of_type.unwrap_or_else(|| ThingSpec::new(kind));
        let read = entry.group()?.variants(|_, fields| {
            let mut crowd = Crowd::default();
            fields.write_over(&mut crowd);
            (base.clone().overwritten_by(fields), crowd)
        });
        let own = variant_of(seed, name, read.len());
        read.into_iter().nth(own).map(|(spec, crowd)| (base, spec, crowd))
    })?;

    let mut fields = WholeFields::default();
    if list == SceneList::Crowds {
        Crowd::default().describe(&mut fields);
    }
    if kind == ThingKind::Agent {
        let help = "A file in `configs/agent_types/`, which supplies the fields that this entry leaves out.";
        fields.0.add("type", help, Control::Text, String::new());
    }
    base.describe(&mut fields);
    let settings = fields.with_written(text, &entry_path(list, name));
    Some(SceneEntry {
        name: name.into(),
        list,
        at: spec.at,
        is_on_ground: spec.on_ground,
        yaw: spec.yaw.unwrap_or(0.0),
        shape: (!matches!(kind, ThingKind::Agent | ThingKind::Marker)).then_some(spec.shape),
        area: if list == SceneList::Crowds { Some(crowd.size) } else { spec.area },
        route: spec.route.map(|route| route.points).unwrap_or_default(),
        settings,
    })
}
