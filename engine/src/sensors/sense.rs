//! What a key's sensor measures.

use glam::Vec3;

use crate::base::{AnyName, COORDINATE, Name, NameOfOther, Reference, SECONDS};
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

/// What a sense names.
enum Operand<'a> {
    Nothing,
    ThingTag(Option<&'a Name>),
    SoundTag(Option<&'a Name>),
    Site(Option<&'a Site>),
    ScriptFunction(&'a Reference),
    HostSensor(&'a Reference),
}

impl Sense {
    /// What the sense gives, and what it names.
    fn signature(&self) -> (KeyKind, Operand<'_>) {
        use KeyKind::{Target, World};
        match self {
            Self::Data(_) => (World, Operand::Nothing),
            Self::Count { tag, .. } | Self::Sees(tag) => (World, Operand::ThingTag(Some(tag))),
            Self::Holding(tag) | Self::LookingAt(tag) | Self::LookedAtBy(tag) => {
                (World, Operand::ThingTag(tag.as_ref()))
            }
            Self::Hears { tag, .. } => (World, Operand::SoundTag(tag.as_ref())),
            Self::ScriptValue(function) => (World, Operand::ScriptFunction(function)),
            Self::HostValue(sensor) => (World, Operand::HostSensor(sensor)),
            Self::Closest { tag, .. } | Self::LastSeen(tag) => (Target, Operand::ThingTag(Some(tag))),
            Self::OwnPosition => (Target, Operand::Nothing),
            Self::Place(site) => (Target, Operand::Site(Some(site))),
            Self::RandomPoint { around, .. } => (Target, Operand::Site(around.as_ref())),
            Self::LastHeard(tag) => (Target, Operand::SoundTag(tag.as_ref())),
            Self::ScriptTarget(function) => (Target, Operand::ScriptFunction(function)),
            Self::HostTarget(sensor) => (Target, Operand::HostSensor(sensor)),
        }
    }

    pub(crate) fn kind(&self) -> KeyKind {
        self.signature().0
    }

    pub(crate) fn function(&self) -> Option<&Reference> {
        if let Operand::ScriptFunction(function) = self.signature().1 { Some(function) } else { None }
    }

    pub(crate) fn host_sensor(&self) -> Option<&Reference> {
        if let Operand::HostSensor(sensor) = self.signature().1 { Some(sensor) } else { None }
    }

    pub(crate) fn site(&self) -> Option<&Site> {
        if let Operand::Site(site) = self.signature().1 { site } else { None }
    }

    /// The tag by which the sense picks things or sounds.
    pub(crate) fn tag(&self) -> Option<&Name> {
        if let Operand::ThingTag(tag) | Operand::SoundTag(tag) = self.signature().1 { tag } else { None }
    }

    /// The tag by which the sense picks things.
    pub(crate) fn tag_of_things(&self) -> Option<&Name> {
        if let Operand::ThingTag(tag) = self.signature().1 { tag } else { None }
    }

    pub(super) fn is_same_for_all(&self) -> bool {
        self.function().or(self.host_sensor()).is_some()
            || self.site().is_some()
            || matches!(self, Self::Count { within: None, .. })
    }
}

type Reader = fn(&mut Fields<'_>) -> Option<Sense>;

/// Each sense as a file writes it: its title, the names of its arguments, and how they are read.
///
/// Optional arguments are read first, so that none is taken for unknown when a required one is refused.
const SENSES: &[(&str, &[&str], Reader)] = &[
    ("Data", &["name"], |it| it.required("name", AnyName).map(Sense::Data)),
    ("Holding", &["tag"], |it| Some(Sense::Holding(it.optional("tag", AnyName)))),
    ("Count", &["tag", "within"], |it| {
        Some(Sense::Count { within: it.optional("within", DISTANCE), tag: it.required("tag", AnyName)? })
    }),
    ("Sees", &["tag"], |it| it.required("tag", AnyName).map(Sense::Sees)),
    ("Hears", &["tag", "seconds"], |it| {
        Some(Sense::Hears {
            tag: it.optional("tag", AnyName),
            seconds: it.optional("seconds", SECONDS).unwrap_or(HEARD_FOR),
        })
    }),
    ("LookingAt", &["tag"], |it| Some(Sense::LookingAt(it.optional("tag", AnyName)))),
    ("LookedAtBy", &["tag"], |it| Some(Sense::LookedAtBy(it.optional("tag", AnyName)))),
    ("ScriptValue", &["function"], |it| it.required("function", NameOfOther).map(Sense::ScriptValue)),
    ("HostValue", &["sensor"], |it| it.required("sensor", NameOfOther).map(Sense::HostValue)),
    ("HostTarget", &["sensor"], |it| it.required("sensor", NameOfOther).map(Sense::HostTarget)),
    ("Closest", &["tag", "seen"], |it| {
        Some(Sense::Closest {
            seen: it.optional("seen", Flag).unwrap_or(false),
            tag: it.required("tag", AnyName)?,
        })
    }),
    ("OwnPosition", &[], |_| Some(Sense::OwnPosition)),
    ("Place", &["place"], |it| it.required("place", AnySite).map(Sense::Place)),
    ("RandomPoint", &["radius", "around"], |it| {
        Some(Sense::RandomPoint {
            around: it.optional("around", AnySite),
            radius: it.required("radius", DISTANCE)?,
        })
    }),
    ("LastSeen", &["tag"], |it| it.required("tag", AnyName).map(Sense::LastSeen)),
    ("LastHeard", &["tag"], |it| Some(Sense::LastHeard(it.optional("tag", AnyName)))),
    ("ScriptTarget", &["function"], |it| it.required("function", NameOfOther).map(Sense::ScriptTarget)),
];

pub(super) struct AnySense;

impl ValueParser for AnySense {
    type Value = Sense;

    fn read(&self, value: Value<'_>) -> Option<Sense> {
        let calls: Vec<_> = SENSES.iter().map(|&(title, arguments, _)| (title, arguments)).collect();
        let (title, mut fields) = value.call(&calls)?;
        let (.., read) = SENSES.iter().find(|sense| sense.0 == title)?;
        let sense = read(&mut fields);
        fields.finish();
        sense
    }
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
