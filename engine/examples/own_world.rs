//! A game with its own transforms, rays, walking and skeleton. A designer's sequence directs its guard.

use lookalive_engine::glam::{Quat, Vec3, Vec3Swizzles, vec3};
use lookalive_engine::{
    Action, AgentId, Angles, Assignment, BodyPart, EventKind, Options, Project, Sight, SightLine, Skeleton,
    Spec, Stage,
};

const FILES: [(&str, &str); 3] = [
    ("configs/agent_types/guard.ron", r#"AgentType(personality: "alert", sequence: "round")"#),
    ("configs/personalities/alert.ron", "Personality(pick: Ranked(highest: 1), walking_angle: 70)"),
    ("configs/sequences/round.ron", r#"Sequence(steps: [(do: WalkTo((0, 0, 6))), (do: Play("salute"))])"#),
];

/// The game's physics: round pillars, each a centre and a radius.
struct Pillars(Vec<(Vec3, f32)>);

impl Sight for Pillars {
    fn is_blocked(&self, line: &SightLine<'_>) -> bool {
        let from = line.from.xz();
        let way = (line.to - line.from).xz();
        self.0.iter().any(|&(centre, radius)| {
            let share = ((centre.xz() - from).dot(way) / way.length_squared()).clamp(0.0, 1.0);
            (from + way * share).distance(centre.xz()) < radius
        })
    }
}

struct Guard {
    agent: AgentId,
    position: Vec3,
    yaw: f32,
    /// The seconds for which the guard's clip has played.
    clip_time: f32,
    /// The rotations of the hips, spine, neck and head.
    bones: [Quat; 4],
}

impl Guard {
    /// Does one frame of a task. Returns the task's result, if the task has ended.
    fn work(&mut self, job: &Assignment, seconds: f32) -> Option<Result<(), String>> {
        match (&job.action, job.goal) {
            (Action::WalkTo(_), Some(goal)) => {
                let goal = goal.with_y(self.position.y);
                self.yaw = Angles::of(goal - self.position).yaw;
                self.position = self.position.move_towards(goal, job.speed.unwrap_or(1.0) * seconds);
                (self.position.distance(goal) <= job.within).then_some(Ok(()))
            }
            (Action::Play(clip, _), _) if clip.as_str() == "salute" => {
                self.clip_time += seconds;
                (self.clip_time > 1.5).then_some(Ok(()))
            }
            (other, _) => Some(Err(format!("the guard cannot do {other:?}"))),
        }
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut project = Project::from_files(FILES);
    project.add_task("walk_to")?;
    project.add_task("play")?;
    let mut stage = Stage::empty(project, Options::default());
    let agent = stage.add_agent(Spec::named("guard").agent_type("guard"))?;
    let thief = stage.add_target(Spec::named("thief").at(vec3(4.0, 1.5, 9.0)).importance(9.0))?;
    let pillars = Pillars(vec![(vec3(3.0, 0.0, 6.0), 1.2)]);
    let parts = [None, Some(BodyPart::Spine), Some(BodyPart::Neck), Some(BodyPart::Head)];
    let skeleton =
        Skeleton::new((0..4_usize).map(|bone| (bone.checked_sub(1), Quat::IDENTITY, parts[bone])))?;
    let mut guard =
        Guard { agent, position: Vec3::ZERO, yaw: 0.0, clip_time: 0.0, bones: [Quat::IDENTITY; 4] };

    let mut spotted_from = None;
    // The frames are of uneven length, as in any game.
    for seconds in [0.011, 0.034, 0.016].into_iter().cycle().take(400) {
        let simulation = stage.simulation_mut();
        for job in simulation.assignments() {
            if let Some(result) = guard.work(&job, seconds) {
                simulation.finish(&job.task, result);
            }
        }
        simulation.set_position(guard.agent, guard.position)?;
        simulation.set_yaw(guard.agent, guard.yaw)?;
        stage.with_sight(&pillars, |stage| stage.advance(seconds))?;

        let gaze = stage.simulation().gaze(guard.agent)?;
        guard.bones = [Quat::IDENTITY; 4]; // The game's animation goes here.
        skeleton.aim(&gaze, &mut guard.bones)?;
        if gaze.target == Some(thief) {
            spotted_from.get_or_insert(guard.position.z);
        }
        for event in stage.simulation_mut().drain_events() {
            if let EventKind::Task { task, state, .. } = event.kind {
                println!("{:5.2} s  {task} {}", event.time, state.name());
            }
        }
    }

    let face = Angles::of(guard.bones.into_iter().product::<Quat>() * Vec3::Z);
    let spotted_from = spotted_from.ok_or("the guard never saw the thief")?;
    println!(
        "The guard saw the thief from z = {spotted_from:.1}, and its head is turned {:.0} degrees.",
        face.yaw
    );
    assert!(spotted_from > 3.0, "the pillar hides the thief until then");
    assert!(face.yaw > 30.0 && guard.clip_time > 1.5);
    Ok(())
}
