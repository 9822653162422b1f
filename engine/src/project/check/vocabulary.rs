//! Finds the tags, layers, data, events and things that a project uses and never defines, and the reverse.
//!
//! These are warnings: a personality may like a tag that only its next scene will have.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::base::{Mentions, Name, Reference};
use crate::components::ThingKind;
use crate::config::{Diagnostic, Location, closest, did_you_mean, suggest};
use crate::project::Project;
use crate::project::load::library::Library;
use crate::project::paths::FileKind;
use crate::scene::{DEFAULT_PERSONALITY, ThingSpec};
use crate::script::Unit;
use crate::sensors::{Key, Sense};
use crate::spatial::GROUND_LAYER;

/// The most warnings of each kind. Each warning costs a search of a file, and another search for a similar name.
const MAX_LISTED: usize = 100;
const FROM_GAME: &str = "if a game brings it, list it in `names` in configs/host/";

/// Pairs of a name and the path of the file in which the name is written.
type Written<'a> = BTreeSet<(&'a str, &'a str)>;

pub(crate) struct Vocabulary<'a> {
    pub(crate) project: &'a Project,
    pub(crate) library: &'a Library,
    pub(crate) units: &'a BTreeMap<Name, Arc<Unit>>,
    /// The name, description and file of each thing in every scene and agent type. An agent type has no name.
    pub(crate) things: Vec<(Option<&'a Name>, &'a ThingSpec, &'a str)>,
}

impl Vocabulary<'_> {
    pub(crate) fn warnings(&self) -> Vec<Diagnostic> {
        let all = [
            self.tags(),
            self.layers(),
            self.unseen_layers(),
            self.data(),
            self.events(),
            self.names(),
            self.compared_names(),
        ];
        all.into_iter().flatten().map(Diagnostic::into_warning).collect()
    }

    fn tags(&self) -> Vec<Diagnostic> {
        let given = self.things.iter().flat_map(|&(_, spec, file)| {
            let of_sound = spec.impact_sound.iter().map(|sound| &sound.tag);
            spec.target.tags.iter().chain(of_sound).map(move |tag| (tag.as_str(), file))
        });
        let liked = self.library.personalities.iter().flat_map(|(name, profile)| {
            let tags = profile.gaze.always_notice.iter().map(Name::as_str).chain(
                profile.gaze.likes.keys().chain(profile.gaze.social.toward.keys()).map(String::as_str),
            );
            tags.map(|tag| (tag, FileKind::Personality.path(name)))
        });
        let sensed =
            self.keys().filter_map(|key| Some((key.sense.tag()?.as_str(), key.key.at.file().to_owned())));
        let stopped_at = self.library.sequences.values().flat_map(|it| &it.mentions.tags);
        let sought = self
            .scripts()
            .flat_map(|it| &it.tags)
            .chain(stopped_at)
            .map(|tag| (tag.name.as_str(), tag.at.file().to_owned()));
        self.compare("tag", given.collect(), liked.chain(sensed).chain(sought).collect())
    }

    fn layers(&self) -> Vec<Diagnostic> {
        let usual = [ThingKind::Agent, ThingKind::Target].map(ThingSpec::new);
        let usual =
            usual.iter().map(|spec| spec.layer.as_str()).chain([GROUND_LAYER]).map(|layer| (layer, ""));
        let given = self.things.iter().map(|&(_, spec, file)| (spec.layer.as_str(), file)).chain(usual);
        let asked = self.library.personalities.iter().flat_map(|(name, profile)| {
            let layers = profile.gaze.see_layers.iter().flatten().chain(&profile.gaze.occlusion_layers);
            layers.map(|layer| (layer.as_str(), FileKind::Personality.path(name)))
        });
        self.compare("layer", given.collect(), asked.chain([(GROUND_LAYER, String::new())]).collect())
    }

    /// Warns of the layers in `see_layers` that only the ground and obstacles have.
    fn unseen_layers(&self) -> Vec<Diagnostic> {
        let (lookable, solid): (Vec<_>, Vec<_>) =
            (self.things.iter().map(|thing| thing.1)).partition(|spec| spec.is_target());
        let [lookable, solid] =
            [lookable, solid].map(|all| all.iter().map(|spec| spec.layer.as_str()).collect::<BTreeSet<_>>());
        let asked = self.library.personalities.iter().flat_map(|(name, profile)| {
            profile.gaze.see_layers.iter().flatten().map(move |layer| (layer.as_str(), name))
        });
        let unseen = asked.filter(|&(layer, _)| {
            (layer == GROUND_LAYER || solid.contains(layer))
                && !lookable.contains(layer)
                && !self.may_be_supplied(layer)
        });
        let problems = unseen.take(MAX_LISTED).filter_map(|(layer, name)| {
            let at = self.find(layer, &FileKind::Personality.path(name))?;
            let problem = at.problem(format!("no target or agent has the layer `{layer}`"));
            Some(problem.with_optional_help(suggest(layer, lookable.iter().copied())))
        });
        problems.collect()
    }

    fn data(&self) -> Vec<Diagnostic> {
        let in_files = self.things.iter().flat_map(|thing| thing.1.data.keys()).map(AsRef::as_ref);
        let in_scripts = self.scripts().flat_map(|it| &it.map_keys).map(String::as_str);
        let given: BTreeSet<&str> = in_files.chain(in_scripts).collect();
        let sensed = self.keys().filter_map(|key| match &key.sense {
            Sense::Data(name) => Some((name, &key.key.at)),
            _ => None,
        });
        let read = self.scripts().flat_map(|it| &it.data_keys).map(|key| (&key.name, &key.at));
        let unmet = sensed
            .chain(read)
            .filter(|(name, _)| !given.contains(name.as_str()) && !self.may_be_supplied(name));
        let problems = unmet.take(MAX_LISTED).map(|(name, at)| {
            let problem = at.problem(format!("nothing has `{name}` in its `data`"));
            problem.with_help(suggest(name, given.iter().copied()).unwrap_or_else(|| FROM_GAME.into()))
        });
        problems.collect()
    }

    /// Checks the strings with which scripts compare a mood, a personality, a goal, an action or a sound's tag.
    fn compared_names(&self) -> Vec<Diagnostic> {
        let Library { personalities, plans, .. } = self.library;
        let plans = || self.project.names(FileKind::Plan).filter_map(|name| plans.get(name));
        let moods = personalities
            .values()
            .flat_map(|profile| &profile.moods)
            .map(|mood| mood.personality.name.as_str());
        let goals = plans().flat_map(|plan| &plan.goals).map(|goal| goal.name.name.as_str());
        let actions = plans().flat_map(|plan| &plan.actions).map(|action| action.name.name.as_str());
        let files = self.project.names(FileKind::Personality).chain([DEFAULT_PERSONALITY]);
        type Compared = fn(&Mentions) -> &Vec<Reference>;
        let kinds: [(&str, Compared, BTreeSet<&str>); 4] = [
            ("no personality has the mood", |it| &it.compared_moods, moods.collect()),
            ("there is no personality named", |it| &it.compared_personalities, files.collect()),
            ("no plan has the goal", |it| &it.compared_goals, goals.collect()),
            ("no plan has the action", |it| &it.compared_actions, actions.collect()),
        ];
        // A file that cannot be read may well have the name.
        let are_all_read = [FileKind::Personality, FileKind::Plan]
            .into_iter()
            .all(|kind| self.project.names(kind).all(|name| self.library.has(kind, name)));
        let mut problems = Vec::new();
        for (lack, compared, known) in kinds.into_iter().filter(|_| are_all_read) {
            let unknown =
                self.scripts().flat_map(compared).filter(|text| !known.contains(text.name.as_str()));
            problems.extend(unknown.take(MAX_LISTED).map(|Reference { name, at }| {
                let help = suggest(name, known.iter().copied())
                    .unwrap_or_else(|| "the project has none at all".into());
                at.problem(format!("{lack} `{name}`")).with_help(help)
            }));
        }
        let of_impacts: BTreeSet<&Name> =
            self.things.iter().filter_map(|thing| Some(&thing.1.impact_sound.as_ref()?.tag)).collect();
        let unheard = self
            .scripts()
            .flat_map(|it| &it.compared_sounds)
            .filter(|tag| !of_impacts.contains(&tag.name) && !self.may_be_supplied(&tag.name));
        problems.extend(unheard.take(MAX_LISTED).map(|Reference { name, at }| {
            let meant = closest(name, self.scripts().flat_map(|it| &it.texts).map(Name::as_str));
            let help = meant.map_or_else(|| FROM_GAME.into(), did_you_mean);
            at.problem(format!("no script makes a sound with the tag `{name}`")).with_help(help)
        }));
        problems
    }

    fn keys(&self) -> impl Iterator<Item = &Key> {
        let files = self.project.names(FileKind::Sensors).filter_map(|name| self.library.sensors.get(name));
        files.flat_map(|file| &file.keys)
    }

    fn compare(&self, what: &str, given: Written<'_>, asked: BTreeSet<(&str, String)>) -> Vec<Diagnostic> {
        let asked: Written<'_> = asked.iter().map(|(name, file)| (*name, file.as_str())).collect();
        let [all_given, all_asked] =
            [&given, &asked].map(|all| all.iter().map(|it| it.0).collect::<BTreeSet<_>>());
        let unmet = asked.iter().filter(|(name, _)| !all_given.contains(name) && !self.may_be_supplied(name));
        let unmet = unmet.take(MAX_LISTED).filter_map(|&(name, file)| {
            let problem = self.find(name, file)?.problem(format!("nothing has the {what} `{name}`"));
            Some(problem.with_optional_help(suggest(name, all_given.iter().copied())))
        });
        // Glass has a layer that nobody names, and a tag may only describe. So only a likely misspelling gets a
        // warning.
        let unused =
            given.iter().filter(|(name, _)| !all_asked.contains(name) && !self.may_be_supplied(name));
        let unused = unused.take(MAX_LISTED).filter_map(|&(name, file)| {
            let meant = closest(name, all_asked.intersection(&all_given).copied())?;
            let problem = self.find(name, file)?.problem(format!("nothing uses the {what} `{name}`"));
            Some(problem.with_help(did_you_mean(meant)))
        });
        unmet.chain(unused).collect()
    }

    fn events(&self) -> Vec<Diagnostic> {
        let unsent =
            self.scripts().flat_map(|it| &it.events).filter(|event| !self.may_be_supplied(&event.name));
        let problems = unsent.take(MAX_LISTED).map(|event| {
            let meant = closest(&event.name, self.scripts().flat_map(|it| &it.texts).map(Name::as_str));
            let problem = event.at.problem(format!("no script sends the event `{}`", event.name));
            problem.with_optional_help(meant.map(did_you_mean))
        });
        problems.collect()
    }

    /// Warns of the things that no scene has. This check covers imports, and files that no scene uses yet.
    fn names(&self) -> Vec<Diagnostic> {
        let known: BTreeSet<&str> = self.things.iter().filter_map(|thing| Some(thing.0?.as_str())).collect();
        let named = self
            .scripts()
            .flat_map(|it| it.things.iter().chain(&it.compared_things))
            .chain(self.library.sequences.values().flat_map(|it| &it.mentions.things));
        let missing = named.filter(|thing| {
            !known.is_empty() && !known.contains(thing.name.as_str()) && !self.may_be_supplied(&thing.name)
        });
        let problems = missing.take(MAX_LISTED).map(|thing| {
            let problem = thing.at.problem(format!("no scene has a thing named `{}`", thing.name));
            problem.with_optional_help(suggest(&thing.name, known.iter().copied()))
        });
        problems.collect()
    }

    fn scripts(&self) -> impl Iterator<Item = &Mentions> {
        self.units.values().map(|unit| &unit.mentions)
    }

    fn may_be_supplied(&self, name: &str) -> bool {
        self.library.extensions.names.contains(name) || self.scripts().any(|script| script.may_make(name))
    }

    /// Returns where a file has a name in quotes, or `None` if the file only inherits the name.
    fn find(&self, name: &str, file: &str) -> Option<Location> {
        self.project.source(file).ok()?.find_quoted(name)
    }
}
