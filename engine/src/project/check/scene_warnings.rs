//! The warnings about one scene that depend on its scripts.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::base::{Mentions, Name};
use crate::config::Diagnostic;
use crate::scene::Scene;
use crate::script::Unit;

/// Returns warnings about the things that are out of place, and about the scripts that do nothing.
pub(crate) fn of_scene(scene: &Scene, units: &BTreeMap<Name, Arc<Unit>>) -> Vec<Diagnostic> {
    let mentions = |script: &Name| units.get(script).map(|unit| &unit.mentions);
    // A chest may hide a jewel on purpose, until a script takes the chest away.
    let may_be_moved = |name: &Name| {
        let Some(spec) = scene.things.get(name) else { return false };
        let moves_itself = |own: &Mentions| own.map_keys.contains("position");
        let takes_it = |any: &Mentions| {
            any.moves_things
                && (any.handles.contains(name)
                    || any.tags.iter().any(|tag| spec.target.tags.contains(&tag.name)))
        };
        spec.agent.script.iter().filter_map(|script| mentions(&script.name)).any(moves_itself)
            || units.values().any(|unit| takes_it(&unit.mentions))
    };
    let misplaced = scene.misplacements.iter().filter(|found| !found.things.iter().any(may_be_moved));
    let scripts = scene.things.values().flat_map(|spec| &spec.agent.script).chain(&scene.script);
    let scripts: BTreeSet<&Name> = scripts.map(|script| &script.name).collect();
    let idle = scripts.into_iter().filter_map(|script| mentions(script)?.if_run_from_top.clone());
    misplaced
        .map(|found| found.warning.clone())
        .chain(idle)
        .chain(scene.ground_warnings.iter().cloned())
        .collect()
}
