//! The benchmark's scene: wanderers, as many props and a fifth as many walls, at ten square metres for each wanderer.

use lookalive_engine::glam::{Vec3, vec3};
use lookalive_engine::{Options, Project, Stage};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use crate::Fallible;

const SQUARE_METRES_EACH: f32 = 10.0;
pub const WALL: Vec3 = vec3(6.0, 3.0, 0.4);
const WANDERING: &str = "Sequence(repeat: true, steps: [(do: Wander(15))])";

pub struct Square {
    pub agents: usize,
    pub side: f32,
    /// Each wall's centre, and its yaw in degrees.
    pub walls: Vec<(Vec3, f32)>,
    pub props: Vec<Vec3>,
}

impl Square {
    pub fn for_crowd(agents: usize) -> Self {
        let side = (agents as f32 * SQUARE_METRES_EACH).sqrt();
        let mut random = Pcg32::seed_from_u64(1);
        let mut anywhere = || {
            let [x, z, share] = [(); 3].map(|()| random.random::<f32>());
            (vec3(x - 0.5, 0.0, z - 0.5) * side, share)
        };
        let walls =
            (0..agents / 5).map(|_| anywhere()).map(|(at, share)| (at.with_y(WALL.y / 2.0), 180.0 * share));
        let walls = walls.collect();
        let props = (0..agents).map(|_| anywhere()).map(|(at, share)| at.with_y(0.3 + 1.7 * share)).collect();
        Self { agents, side, walls, props }
    }

    /// Builds the stage. Each wanderer runs `script`, if there is one, beside its sequence.
    pub fn stage(&self, threads: usize, script: Option<&str>) -> Fallible<Stage> {
        let Self { agents, side, .. } = self;
        let walls = self.walls.iter().enumerate().map(|(index, (at, yaw))| {
            format!("(name: \"wall_{index}\", at: {at}, yaw: {yaw}, shape: Box(size: {WALL})),\n")
        });
        let props =
            self.props.iter().enumerate().map(|(index, at)| format!("(name: \"prop_{index}\", at: {at}),\n"));
        let walls: String = walls.collect();
        let props: String = props.collect();
        let scripted = if script.is_some() { r#"script: "own""# } else { "" };
        let scene = format!(
            r#"Scene(ground: Plane(size: ({side}, {side})), obstacles: [{walls}], targets: [{props}],
            crowds: [(name: "walker", count: {agents}, size: ({side}, {side}), sequence: "wandering", {scripted})])"#
        );
        let project = Project::from_files([
            ("configs/scenes/square.ron", scene.as_str()),
            ("configs/sequences/wandering.ron", WANDERING),
            ("scripts/own.rhai", script.unwrap_or_default()),
        ]);
        let mut options = Options::default();
        options.threads = threads;
        let stage = Stage::new(project, "square", options)?;
        stage.problems().into_iter().next().map_or(Ok(stage), |problem| Err(problem.into()))
    }
}
