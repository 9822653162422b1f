//! Plays clips on an AnimationPlayer, and states and one-shots on an AnimationTree.

use godot::classes::animation_node_one_shot::OneShotRequest;
use godot::classes::{
    AnimationNode, AnimationNodeAnimation, AnimationNodeBlendTree, AnimationNodeOneShot,
    AnimationNodeStateMachine, AnimationNodeStateMachinePlayback, AnimationPlayer, AnimationTree,
};
use godot::prelude::*;
use lookalive_engine::{Action, Assignment, find_clip};

use super::Progress;
use crate::nodes::LookaliveAgent;

/// The seconds over which an AnimationPlayer fades from one clip to the next.
const FADE: f64 = 0.25;
/// The seconds that a tree may take to answer a request.
const SETTLING: f32 = 0.1;
/// The seconds for which a state plays if it is no single clip, and so has no length.
const STATE_LENGTH: f32 = 1.0;

/// How a clip is played.
#[derive(Clone, PartialEq)]
enum Source {
    Player(Gd<AnimationPlayer>),
    State(Gd<AnimationNodeStateMachinePlayback>),
    /// The tree, and the path of the one-shot's parameters.
    OneShot(Gd<AnimationTree>, String),
}

#[derive(Clone)]
pub struct Clip {
    source: Source,
    name: StringName,
    /// The clip's length in seconds, at its own speed.
    length: f32,
    speed: f32,
    /// The seconds of the clip that have been played, as after a load.
    played: f32,
    /// The task's elapsed seconds when a one-shot was last fired.
    fired: Option<f32>,
}

/// Shows one clip at a time on the whole body, and goes back to what the game was playing.
pub struct Animator {
    clips: Vec<Clip>,
    walk: Option<Clip>,
    /// The clip that is shown, and what the game was playing before any was.
    shown: Option<(Clip, StringName)>,
}

impl Animator {
    pub fn of(agent: &LookaliveAgent) -> Self {
        let mut clips = Vec::new();
        match agent
            .mixer()
            .map(|mixer| mixer.try_cast::<AnimationTree>().map_err(Gd::try_cast::<AnimationPlayer>))
        {
            Some(Ok(tree)) => {
                tree.get_tree_root()
                    .inspect(|root| gather(&tree, root.clone().upcast(), "parameters", &mut clips));
            }
            Some(Err(Ok(player))) => {
                for name in player.get_animation_list().as_slice().iter().map(StringName::from) {
                    let length = player.get_animation(&name).map_or(0.0, |animation| animation.get_length());
                    clips.push(Clip::new(Source::Player(player.clone()), name, length));
                }
            }
            _ => {}
        }
        let walk =
            named(&clips, &agent.walk_animation.to_string()).filter(|clip| clip.whole_body().is_some());
        Self { clips, walk, shown: None }
    }

    pub fn clip(&self, name: &str, assignment: &Assignment) -> Result<Clip, String> {
        let clip = named(&self.clips, name)
            .ok_or_else(|| format!("the character has no animation, state or one-shot named `{name}`"))?;
        Ok(Clip { speed: assignment.speed.unwrap_or(1.0), ..clip })
    }

    /// Shows a task's clip, or else the walk, or else what the game was playing.
    pub fn show(&mut self, clip: Option<&Clip>, is_walking: bool) {
        let wanted = clip.or(self.walk.as_ref().filter(|_| is_walking)).filter(|clip| clip.source.is_valid());
        let shown = self.shown.take().filter(|(shown, _)| shown.source.is_valid());
        self.shown = match (wanted, shown) {
            (Some(wanted), Some((shown, before))) if wanted.source == shown.source => {
                if wanted.name == shown.name && wanted.played >= shown.played {
                    wanted.repeat();
                } else {
                    wanted.start();
                }
                Some((wanted.clone(), before))
            }
            (wanted, shown) => {
                // If the game has played something else meanwhile, that stays.
                if let Some((shown, before)) = shown.filter(|(shown, _)| shown.source.current() == shown.name)
                {
                    let idle = || named(&self.clips, "idle").filter(|idle| idle.source == shown.source);
                    let known =
                        self.clips.iter().find(|clip| clip.source == shown.source && clip.name == before);
                    match (known.cloned().or_else(idle), shown.source) {
                        (Some(clip), _) => clip.start(),
                        (None, Source::Player(mut player)) => player.stop(),
                        (None, _) => {}
                    }
                }
                wanted.map(|wanted| {
                    let is_playing =
                        !matches!(&wanted.source, Source::Player(player) if !player.is_playing());
                    let before = if is_playing { wanted.source.current() } else { StringName::default() };
                    wanted.start();
                    (wanted.clone(), before)
                })
            }
        };
    }
}

impl Source {
    fn is_valid(&self) -> bool {
        match self {
            Self::Player(player) => player.is_instance_valid(),
            Self::State(_) => true,
            Self::OneShot(tree, _) => tree.is_instance_valid(),
        }
    }

    /// Returns the name of the clip or the state that plays, or is about to.
    fn current(&self) -> StringName {
        match self {
            Self::Player(player) => player.get_assigned_animation(),
            Self::State(playback) => {
                playback.get_travel_path().back().unwrap_or_else(|| playback.get_current_node())
            }
            Self::OneShot(..) => StringName::default(),
        }
    }
}

impl Clip {
    fn new(source: Source, name: StringName, length: f32) -> Self {
        Self { source, name, length, speed: 1.0, played: 0.0, fired: None }
    }

    /// Returns the clip, unless it is a one-shot, which the tree lays over the rest by itself.
    pub fn whole_body(&self) -> Option<&Self> {
        Some(self).filter(|clip| !matches!(clip.source, Source::OneShot(..)))
    }

    pub fn step(&mut self, assignment: &Assignment) -> Progress {
        if !self.source.is_valid() {
            return Some(Err("the node that played the clip has been freed".into()));
        }
        let elapsed = &assignment.elapsed;
        let seconds = if let Action::Play(_, seconds) = assignment.action { seconds } else { None };
        self.played = elapsed * if matches!(self.source, Source::Player(_)) { self.speed } else { 1.0 };
        let mut has_played = self.played >= self.length;
        if let Source::OneShot(tree, path) = &mut self.source {
            let is_active = tree.get(&format!("{path}/active")).booleanize();
            has_played = !is_active && self.fired.is_some_and(|fired| elapsed - fired > SETTLING);
            if self.fired.is_none() || has_played && seconds.is_some() {
                tree.set(&format!("{path}/request"), &OneShotRequest::FIRE.to_variant());
                self.fired = Some(*elapsed);
            }
        }
        seconds.map_or(has_played, |seconds| *elapsed >= seconds).then_some(Ok(()))
    }

    pub fn stop(self) {
        if let Source::OneShot(mut tree, path) = self.source
            && tree.is_instance_valid()
        {
            tree.set(&format!("{path}/request"), &OneShotRequest::FADE_OUT.to_variant());
        }
    }

    fn start(&self) {
        match self.source.clone() {
            Source::Player(mut player) => {
                let is_again = player.is_playing() && player.get_assigned_animation() == self.name;
                player.play_ex().name(&self.name).custom_blend(FADE).custom_speed(self.speed).done();
                if is_again || self.played > SETTLING {
                    player.seek(f64::from(self.played % self.length.max(f32::EPSILON)));
                }
            }
            Source::State(mut playback) => playback.travel(&self.name),
            Source::OneShot(..) => {}
        }
    }

    /// Starts a clip again that does not loop, and has run out before its task.
    fn repeat(&self) {
        if self.source.current() != self.name {
            return;
        }
        match self.source.clone() {
            Source::Player(mut player) if !player.is_playing() => {
                player.play_ex().name(&self.name).custom_blend(0.0).custom_speed(self.speed).done();
            }
            Source::State(mut playback)
                if playback.get_current_play_position() >= playback.get_current_length() =>
            {
                playback.start(&self.name);
            }
            _ => {}
        }
    }
}

fn named(clips: &[Clip], name: &str) -> Option<Clip> {
    let names = Vec::from_iter(clips.iter().map(|clip| clip.name.to_string()));
    find_clip(name, &names).map(|index| clips[index].clone())
}

/// Lists the states and the one-shots at and below one of a tree's nodes, whose parameters are under `path`.
fn gather(tree: &Gd<AnimationTree>, node: Gd<AnimationNode>, path: &str, clips: &mut Vec<Clip>) {
    if let Ok(machine) = node.clone().try_cast::<AnimationNodeStateMachine>() {
        let playback =
            tree.get(&format!("{path}/playback")).try_to::<Gd<AnimationNodeStateMachinePlayback>>().ok();
        for (name, state) in
            machine.get_node_list().iter_shared().filter_map(|it| Some((it.clone(), machine.get_node(&it)?)))
        {
            let animation = state.clone().try_cast::<AnimationNodeAnimation>().ok();
            let animation = animation.map(|it| it.get_animation()).filter(|name| tree.has_animation(name));
            let length = animation
                .and_then(|name| tree.get_animation(&name))
                .map_or(STATE_LENGTH, |it| it.get_length());
            gather(tree, state, &format!("{path}/{name}"), clips);
            clips.extend(playback.clone().map(|playback| Clip::new(Source::State(playback), name, length)));
        }
    } else if let Ok(blend_tree) = node.try_cast::<AnimationNodeBlendTree>() {
        for (name, part) in blend_tree
            .get_node_list()
            .iter_shared()
            .filter_map(|it| Some((it.clone(), blend_tree.get_node(&it)?)))
        {
            let path = format!("{path}/{name}");
            match part.try_cast::<AnimationNodeOneShot>() {
                Ok(_) => clips.insert(0, Clip::new(Source::OneShot(tree.clone(), path), name, 0.0)),
                Err(part) => gather(tree, part, &path, clips),
            }
        }
    }
}
