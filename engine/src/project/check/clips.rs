//! Finds the names of clips and expressions that no character has. Like those of the cross-file check, these problems refuse no
//! file.

use std::collections::BTreeSet;

use crate::base::Reference;
use crate::body::{clip_seconds, unknown_clip};
use crate::components::ThingKind;
use crate::config::Diagnostic;
use crate::project::load::library::Library;
use crate::project::paths::FileKind;
use crate::rig::{BUILT_IN, Character, unknown_expression};
use crate::scene::{DEFAULT_PERSONALITY, Scene};
use crate::simulation::ModelLibrary;

type NamedIn = for<'a> fn(&'a Library, FileKind, &str) -> &'a [Reference];
pub(crate) type Lacking = fn(&Reference, &[&Character]) -> Option<Diagnostic>;

/// For clips and for expressions: what a file names, and the problem with a name.
pub(crate) const CHECKS: [(NamedIn, Lacking); 2] =
    [(named_in, lacking), (expressions_in, lacking_expression)];

fn expressions_in<'a>(library: &'a Library, kind: FileKind, name: &str) -> &'a [Reference] {
    match kind {
        FileKind::Sequence if let Some(sequence) = library.sequences.get(name) => {
            &sequence.mentions.expressions
        }
        FileKind::Script if let Some(program) = library.programs.get(name) => {
            &program.unit.mentions.expressions
        }
        _ => &[],
    }
}

fn lacking_expression(expression: &Reference, characters: &[&Character]) -> Option<Diagnostic> {
    let anyone = characters.iter().copied().chain([&**BUILT_IN]);
    unknown_expression(&expression.name, anyone).map(|message| expression.at.problem(message))
}

/// Returns the clips that a sequence, a personality or a script names.
fn named_in<'a>(library: &'a Library, kind: FileKind, name: &str) -> &'a [Reference] {
    match kind {
        FileKind::Sequence if let Some(sequence) = library.sequences.get(name) => &sequence.mentions.clips,
        FileKind::Personality if let Some(profile) = library.personalities.get(name) => {
            profile.body.idle_clip.as_slice()
        }
        FileKind::Script if let Some(program) = library.programs.get(name) => &program.unit.mentions.clips,
        _ => &[],
    }
}

/// Returns a problem if the clip is not built in and none of the characters has it.
fn lacking(clip: &Reference, characters: &[&Character]) -> Option<Diagnostic> {
    let mut anyone = characters.iter().copied().map(Some).chain([None]);
    anyone
        .all(|character| clip_seconds(&clip.name, character).is_none())
        .then(|| clip.at.problem(unknown_clip(&clip.name, characters)))
}

/// Checks the clips in each agent's sequence and personality against that agent's character.
pub(crate) fn in_scene(
    scene: &Scene,
    library: &Library,
    model_library: &ModelLibrary,
) -> BTreeSet<Diagnostic> {
    let mut problems = BTreeSet::new();
    for agent in scene.specs().filter(|spec| spec.kind == ThingKind::Agent).map(|spec| &spec.agent) {
        let character = match agent
            .character
            .as_ref()
            .map(|character_desc| model_library.character(character_desc).flatten())
        {
            // A character that cannot be read may well have the clip.
            Some(None) => continue,
            character => character.flatten().map(|character| &**character),
        };
        let personality = agent.personality.as_ref().map_or(DEFAULT_PERSONALITY, |named| &named.name);
        let of_sequence =
            agent.sequence.iter().flat_map(|named| named_in(library, FileKind::Sequence, &named.name));
        let clips = of_sequence.chain(named_in(library, FileKind::Personality, personality));
        let clips = clips.filter(|clip| !library.extensions.names.contains(&clip.name));
        problems.extend(clips.filter_map(|clip| lacking(clip, character.as_slice())));
    }
    problems
}
