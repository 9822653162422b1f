//! Plays the clips of `play` tasks and of walks, and then goes back to what the game was playing.

use std::collections::BTreeSet;
use std::time::Duration;

use bevy::animation::RepeatAnimation;
use bevy::animation::graph::AnimationNodeType;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use lookalive_engine::{Action, Assignment, TaskLayer, find_clip};

use crate::rig::Rig;
use crate::tasks::{Executor, Work};
use crate::{Lookalive, LookaliveClips};

/// The time over which one clip fades into the next.
const FADE: Duration = Duration::from_millis(250);

/// The clip that the plugin has started, with its task's id, and the clip that the game was playing before.
#[derive(Component, Default)]
pub struct Shown(Option<(Showing, Option<AnimationNodeIndex>)>);

#[derive(Clone, Copy, PartialEq)]
struct Showing {
    node: AnimationNodeIndex,
    task: Option<u64>,
}

#[derive(SystemParam)]
pub struct Players<'w, 's> {
    players: Query<'w, 's, (&'static mut AnimationPlayer, Option<&'static mut AnimationTransitions>)>,
    handles: Query<'w, 's, &'static AnimationGraphHandle>,
    graphs: Option<Res<'w, Assets<AnimationGraph>>>,
    clips: Option<Res<'w, Assets<AnimationClip>>>,
    commands: Commands<'w, 's>,
}

pub fn play(
    mut lookalive: ResMut<Lookalive>,
    mut agents: Query<(NameOrEntity, &Work, &Rig, &mut Shown, Option<&LookaliveClips>)>,
    mut players: Players,
    mut reported: Local<BTreeSet<String>>,
) {
    for (name, work, rig, mut shown, clips) in agents.iter_mut().filter(|(_, _, rig, ..)| !rig.awaits_model) {
        if work.running.is_empty() && shown.0.is_none() {
            continue;
        }
        let find = |wanted: &str| {
            let node = clips.and_then(|clips| Some(clips.nodes[find_clip(wanted, &clips.names)?]))?;
            Some((node, players.length(rig.animation_player?, node)?))
        };
        let mut wanted = find("walk").filter(|_| work.is_walking).map(|(node, _)| (node, None));
        for (assignment, _) in work.running.iter().filter(|(_, executor)| matches!(executor, Executor::Clips))
        {
            let Assignment { action: Action::Play(clip, seconds), task, .. } = assignment else { continue };
            let simulation = lookalive.simulation();
            match find(clip) {
                Some((_, length))
                    if assignment.elapsed >= seconds.unwrap_or(length / assignment.speed.unwrap_or(1.0)) =>
                {
                    simulation.finish(task, Ok(()));
                }
                Some((node, length)) => wanted = Some((node, Some((assignment, length)))),
                None if assignment.layer == TaskLayer::Head => simulation.hand_back(task),
                None => {
                    let reason =
                        format!("no clip in the agent's `LookaliveClips` and its graph is named `{clip}`");
                    if reported.insert(reason.clone()) {
                        error!("{name}: {reason}");
                    }
                    simulation.finish(task, Err(reason));
                }
            }
        }
        if let Some(player) = rig.animation_player {
            let idle = find("idle").map(|(node, _)| node);
            players.show(player, &mut shown, wanted, idle);
        }
    }
}

impl Players<'_, '_> {
    /// Returns the seconds of the clip at a node of a player's graph.
    fn length(&self, player: Entity, node: AnimationNodeIndex) -> Option<f32> {
        let graph = self.graphs.as_ref()?.get(self.handles.get(player).ok()?)?;
        let AnimationNodeType::Clip(clip) = &graph.get(node)?.node_type else { return None };
        Some(self.clips.as_ref()?.get(clip)?.duration())
    }

    /// `wanted` is a node, with its task and its length unless it is the walk.
    fn show(
        &mut self,
        entity: Entity,
        shown: &mut Shown,
        wanted: Option<(AnimationNodeIndex, Option<(&Assignment, f32)>)>,
        idle: Option<AnimationNodeIndex>,
    ) {
        let showing = wanted.map(|(node, task)| Showing { node, task: task.map(|(it, _)| it.task.id()) });
        let Ok((mut player, transitions)) = self.players.get_mut(entity) else { return };
        if shown.0.map(|(now, _)| now) == showing {
            return;
        }
        let mut added = None;
        let transitions =
            transitions.map_or_else(|| added.insert(AnimationTransitions::new()), Mut::into_inner);
        // A clip that the game has started on the player itself fades out only once the transitions know of it.
        let playing = player.playing_animations().next().map(|(&node, clip)| (node, *clip));
        if let Some((node, clip)) = playing.filter(|_| transitions.get_main_animation().is_none()) {
            *transitions.play(&mut player, node, Duration::ZERO) = clip;
        }
        let main = transitions.get_main_animation();
        // If the game has played something else meanwhile, that is what the agent goes back to.
        let before = shown.0.filter(|(now, _)| Some(now.node) == main).map_or(main, |(_, before)| before);
        match (wanted, before.or(idle)) {
            (Some((node, Some((assignment, length)))), _) => {
                let speed = assignment.speed.unwrap_or(1.0);
                let clip = transitions.play(&mut player, node, FADE).set_speed(speed);
                clip.set_seek_time(assignment.elapsed * speed % length.max(f32::EPSILON));
                let repeats = matches!(assignment.action, Action::Play(_, Some(_)));
                clip.set_repeat(if repeats { RepeatAnimation::Forever } else { RepeatAnimation::Never });
            }
            (Some((node, None)), _) | (None, Some(node)) if Some(node) != main => {
                transitions.play(&mut player, node, FADE).repeat().set_speed(1.0);
            }
            (None, None) => main.into_iter().for_each(|node| _ = player.stop(node)),
            _ => {}
        }
        shown.0 = showing.map(|showing| (showing, before));
        if let Some(added) = added {
            self.commands.entity(entity).insert(added);
        }
    }
}
