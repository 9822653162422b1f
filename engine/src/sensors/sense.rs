//! What a key's sensor measures.

use glam::Vec3;

use crate::base::{AnyName, Name, NameOfOther, Reference, SECONDS};
use crate::components::COORDINATE;
use crate::config::{Fields, Flag, Value, ValueParser, Vector};
use crate::tasks::DISTANCE;

/// Longer than the second between two resolves, so that no plan misses a sound.
const HEARD_FOR: f32 = 2.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum KeyKind {
    /// A number.
    World,
    /// A point or a thing.
    Target,
}

/// A place as a file gives it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Site {
    /// A target key, or else a thing in the scene.
    Named(Reference),
    Point(Vec3),
}

/// A tag of `None` stands for any.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Sense {
    Data(Name),
    Holding(Option<Name>),
    Count { tag: Name, within: Option<f32> },
    Sees(Name),
    Hears { tag: Option<Name>, seconds: f32 },
    LookingAt(Option<Name>),
    LookedAtBy(Option<Name>),
    ScriptValue(Reference),
    HostValue(Reference),
    Closest { tag: Name, seen: bool },
    OwnPosition,
    Place(Site),
    RandomPoint { radius: f32, around: Option<Site> },
    LastSeen(Name),
    LastHeard(Option<Name>),
    ScriptTarget(Reference),
    HostTarget(Reference),
}

impl Sense {
    pub(crate) fn kind(&self) -> KeyKind {
        match self {
            Self::Closest { .. }
            | Self::OwnPosition
            | Self::Place(_)
            | Self::RandomPoint { .. }
            | Self::LastSeen(_)
            | Self::LastHeard(_)
            | Self::HostTarget(_)
            | Self::ScriptTarget(_) => KeyKind::Target,
            _ => KeyKind::World,
        }
    }

    pub(crate) fn function(&self) -> Option<&Reference> {
        match self {
            Self::ScriptValue(function) | Self::ScriptTarget(function) => Some(function),
            _ => None,
        }
    }

    pub(crate) fn host_sensor(&self) -> Option<&Reference> {
        match self {
            Self::HostValue(sensor) | Self::HostTarget(sensor) => Some(sensor),
            _ => None,
        }
    }

    pub(crate) fn site(&self) -> Option<&Site> {
        match self {
            Self::Place(site) => Some(site),
            Self::RandomPoint { around, .. } => around.as_ref(),
            _ => None,
        }
    }

    /// Of things or of sounds.
    pub(crate) fn tag(&self) -> Option<&Name> {
        match self {
            Self::Hears { tag, .. } | Self::LastHeard(tag) => tag.as_ref(),
            _ => self.tag_of_things(),
        }
    }

    /// The tag that it tells things by.
    pub(crate) fn tag_of_things(&self) -> Option<&Name> {
        match self {
            Self::Count { tag, .. } | Self::Sees(tag) | Self::Closest { tag, .. } | Self::LastSeen(tag) => {
                Some(tag)
            }
            Self::Holding(tag) | Self::LookingAt(tag) | Self::LookedAtBy(tag) => tag.as_ref(),
            _ => None,
        }
    }

    pub(super) fn is_same_for_all(&self) -> bool {
        self.function().or(self.host_sensor()).is_some()
            || self.site().is_some()
            || matches!(self, Self::Count { within: None, .. })
    }
}

const CALLS: [(&str, &[&str]); 17] = [
    ("Data", &["name"]),
    ("Holding", &["tag"]),
    ("Count", &["tag", "within"]),
    ("Sees", &["tag"]),
    ("Hears", &["tag", "seconds"]),
    ("LookingAt", &["tag"]),
    ("LookedAtBy", &["tag"]),
    ("ScriptValue", &["function"]),
    ("HostValue", &["sensor"]),
    ("HostTarget", &["sensor"]),
    ("Closest", &["tag", "seen"]),
    ("OwnPosition", &[]),
    ("Place", &["place"]),
    ("RandomPoint", &["radius", "around"]),
    ("LastSeen", &["tag"]),
    ("LastHeard", &["tag"]),
    ("ScriptTarget", &["function"]),
];

pub(super) struct AnySense;

impl ValueParser for AnySense {
    type Value = Sense;

    fn read(&self, value: Value<'_>) -> Option<Sense> {
        let (title, mut fields) = value.call(&CALLS)?;
        let sense = read_arguments(title, &mut fields);
        fields.finish();
        sense
    }
}

/// Optional arguments are read first, so that none is taken for unknown when a required one is refused.
fn read_arguments(title: &str, fields: &mut Fields<'_>) -> Option<Sense> {
    Some(match title {
        "Data" => Sense::Data(fields.required("name", AnyName)?),
        "Holding" => Sense::Holding(fields.optional("tag", AnyName)),
        "Count" => Sense::Count {
            within: fields.optional("within", DISTANCE),
            tag: fields.required("tag", AnyName)?,
        },
        "Sees" => Sense::Sees(fields.required("tag", AnyName)?),
        "Hears" => Sense::Hears {
            tag: fields.optional("tag", AnyName),
            seconds: fields.optional("seconds", SECONDS).unwrap_or(HEARD_FOR),
        },
        "LookingAt" => Sense::LookingAt(fields.optional("tag", AnyName)),
        "LookedAtBy" => Sense::LookedAtBy(fields.optional("tag", AnyName)),
        "ScriptValue" => Sense::ScriptValue(fields.required("function", NameOfOther)?),
        "HostValue" => Sense::HostValue(fields.required("sensor", NameOfOther)?),
        "HostTarget" => Sense::HostTarget(fields.required("sensor", NameOfOther)?),
        "Closest" => Sense::Closest {
            seen: fields.optional("seen", Flag).unwrap_or(false),
            tag: fields.required("tag", AnyName)?,
        },
        "OwnPosition" => Sense::OwnPosition,
        "Place" => Sense::Place(fields.required("place", AnySite)?),
        "RandomPoint" => Sense::RandomPoint {
            around: fields.optional("around", AnySite),
            radius: fields.required("radius", DISTANCE)?,
        },
        "LastSeen" => Sense::LastSeen(fields.required("tag", AnyName)?),
        "LastHeard" => Sense::LastHeard(fields.optional("tag", AnyName)),
        _ => Sense::ScriptTarget(fields.required("function", NameOfOther)?),
    })
}

struct AnySite;

impl ValueParser for AnySite {
    type Value = Site;

    fn read(&self, value: Value<'_>) -> Option<Site> {
        if value.written().starts_with(['(', '[']) {
            Vector(COORDINATE).read(value).map(Site::Point)
        } else {
            NameOfOther.read(value).map(Site::Named)
        }
    }
}
