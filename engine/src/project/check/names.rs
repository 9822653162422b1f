//! Finds the things that a scene's scripts and sequences name, and that the scene lacks.
//!
//! Like those of the cross-file check, these problems refuse no file.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::base::{Mentions, Name, Reference};
use crate::config::{Diagnostic, suggest};
use crate::project::load::library::Library;
use crate::scene::Scene;
use crate::script::Unit;

/// The most missing things that are reported. Each costs a search of the scene for a similar name.
const MAX_LISTED: usize = 100;

/// Returns a problem for each named thing that the scene lacks. `is_known` accepts things that come from elsewhere.
/// Imported scripts are not checked, since several scenes may share them.
pub(crate) fn lacking(
    scene: &Scene,
    title: &str,
    library: &Library,
    units: &BTreeMap<Name, Arc<Unit>>,
    is_known: impl Fn(&str) -> bool,
) -> Vec<Diagnostic> {
    let agents = || scene.specs().map(|spec| &spec.agent);
    let of_plans =
        agents().filter_map(|agent| library.plans.get(&agent.plan.as_ref()?.name)?.script.as_ref());
    let of_sensors = agents()
        .flat_map(|agent| &agent.sensors)
        .filter_map(|file| library.sensors.get(&file.name)?.script.as_ref());
    let scripts =
        agents().flat_map(|agent| &agent.script).chain(&scene.script).chain(of_plans).chain(of_sensors);
    let scripts: BTreeSet<&Name> = scripts.map(|script| &script.name).collect();
    let mentions = |script: &Name| units.get(script).map(|unit| &unit.mentions);
    let own: Vec<&Mentions> = scripts.iter().filter_map(|script| mentions(script)).collect();

    let with_imports = transitive_closure(scripts, |script| mentions(script).map(|it| it.imports.as_slice()));
    // An agent that a script adds may run any other script.
    let adds = with_imports.into_iter().filter_map(mentions).any(|it| it.adds_targets || it.adds_agents);
    let may_be_supplied = |name: &str| {
        is_known(name)
            || library.extensions.names.contains(name)
            || (adds && units.values().any(|unit| unit.mentions.may_make(name)))
    };

    let sequences = agents().flat_map(|agent| &agent.sequence).chain(own.iter().flat_map(|it| &it.sequences));
    let sequences = transitive_closure(sequences.map(|it| &it.name).collect(), |name| {
        library.sequences.get(name).map(|it| it.mentions.sequences.as_slice())
    });
    let of_sequences = sequences
        .into_iter()
        .filter_map(|name| library.sequences.get(name))
        .flat_map(|it| &it.mentions.things);
    let named = own.iter().flat_map(|it| &it.things).chain(of_sequences);
    let missing =
        named.filter(|thing| !scene.things.contains_key(&thing.name) && !may_be_supplied(&thing.name));
    let problems = missing.take(MAX_LISTED).map(|Reference { name, at }| {
        let help = suggest(name, scene.things.keys().map(Name::as_str));
        let help = help.unwrap_or_else(|| {
            "add it there; if a game brings it, list it in `names` in configs/host/".into()
        });
        at.problem(format!("there is no thing named `{name}` in {title}")).with_help(help)
    });
    problems.collect()
}

/// Returns the given files, and all the files that they name, however indirectly.
fn transitive_closure<'a>(
    mut all: BTreeSet<&'a Name>,
    named_by: impl Fn(&Name) -> Option<&'a [Reference]>,
) -> BTreeSet<&'a Name> {
    let mut open: Vec<&Name> = all.iter().copied().collect();
    while let Some(file) = open.pop() {
        open.extend(
            named_by(file).into_iter().flatten().map(|other| &other.name).filter(|&other| all.insert(other)),
        );
    }
    all
}
