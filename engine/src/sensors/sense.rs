//! What a key's sensor measures.

use glam::Vec3;

use crate::base::{AnyName, COORDINATE, Name, NameOfOther, Reference, SECONDS};
use crate::config::{Fields, Flag, Number, Value, ValueParser, Vector};
use crate::tasks::DISTANCE;

/// The default seconds for which `Hears` counts a sound. This is longer than the second between two resolves, so that
/// no plan misses a sound.
const HEARD_FOR: f32 = 2.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum KeyKind {
    /// The key holds a number.
    World,
    /// The key holds a point or a thing.
    Target,
}

/// A place as it is written in a file.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Site {
    /// The name of a target key, or else of a thing in the scene.
    Named(Reference),
    Point(Vec3),
}

/// What a key's sensor measures. A tag of `None` matches any thing or sound.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Sense {
    Data(Name),
    Holding(Option<Name>),
    Count {
        tag: Name,
        within: Option<f32>,
    },
    Sees(Name),
    /// A meter from 0 to 1. `rise` and `decay` are the seconds that it takes to fill in plain view, and to drain.
    Awareness {
        tag: Name,
        rise: f32,
        decay: f32,
    },
    Hears {
        tag: Option<Name>,
        seconds: f32,
    },
    LookingAt(Option<Name>),
    LookedAtBy(Option<Name>),
    ScriptValue(Reference),
    HostValue(Reference),
    Closest {
        tag: Name,
        seen: bool,
    },
    OwnPosition,
    Place(Site),
    RandomPoint {
        radius: f32,
        around: Option<Site>,
    },
    LastSeen(Name),
    LastHeard(Option<Name>),
    ScriptTarget(Reference),
    HostTarget(Reference),
}

/// The tag, place, function or host sensor that a sense refers to.
enum Operand<'a> {
    Nothing,
    ThingTag(Option<&'a Name>),
    SoundTag(Option<&'a Name>),
    Site(Option<&'a Site>),
    ScriptFunction(&'a Reference),
    HostSensor(&'a Reference),
}

impl Sense {
    /// Returns the kind of value that the sense produces, and the sense's operand.
    fn signature(&self) -> (KeyKind, Operand<'_>) {
        use KeyKind::{Target, World};
        match self {
            Self::Data(_) => (World, Operand::Nothing),
            Self::Count { tag, .. } | Self::Sees(tag) | Self::Awareness { tag, .. } => {
                (World, Operand::ThingTag(Some(tag)))
            }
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

    /// Returns the tag by which the sense selects things or sounds.
    pub(crate) fn tag(&self) -> Option<&Name> {
        if let Operand::ThingTag(tag) | Operand::SoundTag(tag) = self.signature().1 { tag } else { None }
    }

    /// Returns the tag by which the sense selects things.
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

/// Each sense as it is written in a file: its title, the names of its arguments, and the function that reads them.
///
/// Optional arguments are read first, so that none is reported as unknown when a required argument is refused.
const SENSES: &[(&str, &[&str], Reader)] = &[
    ("Data", &["name"], |fields| fields.required("name", AnyName).map(Sense::Data)),
    ("Holding", &["tag"], |fields| Some(Sense::Holding(fields.optional("tag", AnyName)))),
    ("Count", &["tag", "within"], |fields| {
        Some(Sense::Count {
            within: fields.optional("within", DISTANCE),
            tag: fields.required("tag", AnyName)?,
        })
    }),
    ("Sees", &["tag"], |fields| fields.required("tag", AnyName).map(Sense::Sees)),
    ("Awareness", &["tag", "rise", "decay"], |fields| {
        let seconds = Number::between(0.01, 3600.0);
        Some(Sense::Awareness {
            rise: fields.optional("rise", seconds).unwrap_or(1.0),
            decay: fields.optional("decay", seconds).unwrap_or(10.0),
            tag: fields.required("tag", AnyName)?,
        })
    }),
    ("Hears", &["tag", "seconds"], |fields| {
        Some(Sense::Hears {
            tag: fields.optional("tag", AnyName),
            seconds: fields.optional("seconds", SECONDS).unwrap_or(HEARD_FOR),
        })
    }),
    ("LookingAt", &["tag"], |fields| Some(Sense::LookingAt(fields.optional("tag", AnyName)))),
    ("LookedAtBy", &["tag"], |fields| Some(Sense::LookedAtBy(fields.optional("tag", AnyName)))),
    ("ScriptValue", &["function"], |fields| fields.required("function", NameOfOther).map(Sense::ScriptValue)),
    ("HostValue", &["sensor"], |fields| fields.required("sensor", NameOfOther).map(Sense::HostValue)),
    ("HostTarget", &["sensor"], |fields| fields.required("sensor", NameOfOther).map(Sense::HostTarget)),
    ("Closest", &["tag", "seen"], |fields| {
        Some(Sense::Closest {
            seen: fields.optional("seen", Flag).unwrap_or(false),
            tag: fields.required("tag", AnyName)?,
        })
    }),
    ("OwnPosition", &[], |_| Some(Sense::OwnPosition)),
    ("Place", &["place"], |fields| fields.required("place", AnySite).map(Sense::Place)),
    ("RandomPoint", &["radius", "around"], |fields| {
        Some(Sense::RandomPoint {
            around: fields.optional("around", AnySite),
            radius: fields.required("radius", DISTANCE)?,
        })
    }),
    ("LastSeen", &["tag"], |fields| fields.required("tag", AnyName).map(Sense::LastSeen)),
    ("LastHeard", &["tag"], |fields| Some(Sense::LastHeard(fields.optional("tag", AnyName)))),
    ("ScriptTarget", &["function"], |fields| {
        fields.required("function", NameOfOther).map(Sense::ScriptTarget)
    }),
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
