//! Hands each task of the body to the game's systems, or else walks the agent straight to its goal.

use std::collections::BTreeMap;

use bevy::prelude::*;
use lookalive_engine::{Action, Assignment, Steer, Steering};

use crate::frame::stance;
use crate::math::{to_bevy, yaw_of};
use crate::rig::Rig;
use crate::{Lookalive, LookaliveAgent, TaskStarted, TaskStopped};

/// The metres a second above which the walk's clip plays.
const MOVING: f32 = 0.05;

/// What an agent's body is doing.
#[derive(Component, Default)]
#[require(crate::clips::Shown)]
pub struct Work {
    /// The running tasks, oldest first, each with who carries it out.
    pub running: Vec<(Assignment, Executor)>,
    pub is_walking: bool,
    /// The stage's generation that the tasks are from.
    generation: u32,
}

pub enum Executor {
    Game,
    Steering(Steering),
    Clips,
}

type Agent<'a> = (Entity, &'a mut Work, &'a Rig, Option<&'a ChildOf>);

pub fn carry_out(
    mut lookalive: ResMut<Lookalive>,
    mut agents: Query<Agent<'_>, With<LookaliveAgent>>,
    mut transforms: ParamSet<(TransformHelper, Query<&mut Transform>)>,
    time: Res<Time>,
    mut commands: Commands,
) {
    let mut assigned = BTreeMap::<Entity, Vec<Assignment>>::new();
    for assignment in lookalive.simulation().assignments() {
        match lookalive.entity(assignment.agent).filter(|&entity| agents.contains(entity)) {
            Some(entity) => assigned.entry(entity).or_default().push(assignment),
            None => lookalive
                .simulation()
                .finish(&assignment.task, Err("the agent has no entity that could do this".into())),
        }
    }
    for (entity, mut work, rig, parent) in &mut agents {
        let own = assigned.remove(&entity).unwrap_or_default();
        if own.is_empty() && work.running.is_empty() && !work.is_walking {
            continue;
        }
        work.update(entity, own, &lookalive, &mut commands);
        let Work { running, is_walking, .. } = &mut *work;
        *is_walking &= time.delta_secs() == 0.0;
        for (assignment, executor) in running.iter_mut().filter(|_| time.delta_secs() > 0.0) {
            let helper = transforms.p0();
            let (Executor::Steering(steering), Some((feet, rotation))) =
                (executor, stance(entity, rig, &helper))
            else {
                continue;
            };
            let parent =
                parent.and_then(|parent| helper.compute_global_transform(parent.0).ok()).unwrap_or_default();
            let corners = assignment
                .goal
                .filter(|_| matches!(assignment.action, Action::WalkTo(_) | Action::Follow(..)));
            match steering.step(assignment, feet, yaw_of(rotation), corners.as_slice(), time.delta_secs()) {
                Steer::Finish(result) => {
                    lookalive.simulation().finish(&assignment.task, result.map_err(String::from))
                }
                Steer::Move { velocity, yaw } => {
                    *is_walking = velocity.length() > MOVING;
                    let ends = [feet, feet + velocity * time.delta_secs()].map(to_bevy);
                    if let Ok(mut transform) = transforms.p1().get_mut(entity) {
                        move_body(&mut transform, parent, ends, yaw - yaw_of(rotation));
                    }
                }
            }
        }
    }
}

impl Work {
    /// Stops the work that is no longer assigned, and starts the work that is new.
    fn update(
        &mut self,
        entity: Entity,
        assigned: Vec<Assignment>,
        lookalive: &Lookalive,
        commands: &mut Commands,
    ) {
        let is_same = |a: &Assignment, b: &Assignment| a.task.id() == b.task.id() && a.action == b.action;
        let is_stale = std::mem::replace(&mut self.generation, lookalive.generation) != lookalive.generation;
        for (old, executor) in
            self.running.extract_if(.., |(old, _)| is_stale || !assigned.iter().any(|it| is_same(it, old)))
        {
            if let Executor::Game = executor {
                commands.trigger(TaskStopped { entity, task: old.task });
            }
        }
        for assignment in assigned {
            if let Some((old, _)) = self.running.iter_mut().find(|(old, _)| is_same(old, &assignment)) {
                *old = assignment;
                continue;
            }
            let executor = match assignment.action {
                Action::Play(..) if !lookalive.game_tasks.contains("play") => Executor::Clips,
                _ if Steering::TASKS.contains(&assignment.name())
                    && !lookalive.game_tasks.contains(assignment.name()) =>
                {
                    Executor::Steering(Steering::default())
                }
                _ => {
                    commands.trigger(TaskStarted { entity, assignment: assignment.clone() });
                    Executor::Game
                }
            };
            self.running.push((assignment, executor));
        }
    }
}

/// Moves a body's feet between two points in world space, and turns the body about its feet by `degrees` to the left.
pub fn move_body(transform: &mut Transform, parent: GlobalTransform, [from, to]: [Vec3; 2], degrees: f32) {
    let turn = Quat::from_rotation_y(degrees.to_radians());
    let to_local = parent.affine().inverse();
    let origin = parent.transform_point(transform.translation);
    let up = to_local.transform_vector3(Vec3::Y).normalize_or(Vec3::Y);
    let sense = parent.affine().matrix3.determinant().signum();
    transform.translation = to_local.transform_point3(to + turn * (origin - from));
    transform.rotation =
        (Quat::from_axis_angle(up, sense * degrees.to_radians()) * transform.rotation).normalize();
}
