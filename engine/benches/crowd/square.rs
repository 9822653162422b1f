//! The benchmark's scene. Each agent has ten square metres, one prop and a fifth of a wall.
//!
//! Half of the crowd strolls near home, and half travels between places all over the map. A tenth has a mood.

use lookalive_engine::glam::{Vec3, vec3};
use lookalive_engine::{Options, Project, Stage};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use crate::{Fallible, THREADS};

const SQUARE_METRES_EACH: f32 = 10.0;
pub const WALL: Vec3 = vec3(6.0, 3.0, 0.4);
/// Each agent type, with its tenths of the crowd.
pub const TYPES: [(&str, usize); 3] = [("traveller", 5), ("stroller", 4), ("wary", 1)];
const FILES: [(&str, &str); 9] = [
    ("configs/agent_types/traveller.ron", r#"(sequence: "travelling")"#),
    ("configs/agent_types/stroller.ron", r#"(sequence: "strolling")"#),
    (
        "configs/agent_types/wary.ron",
        r#"(sequence: "strolling", personality: "wary", sensors: ["wary"], tags: ["wary"])"#,
    ),
    ("configs/sequences/travelling.ron", r#"(repeat: true, steps: [(do: WalkTo("anywhere"))])"#),
    ("configs/sequences/strolling.ron", "(repeat: true, steps: [(do: Wander(15))])"),
    ("configs/personalities/wary.ron", r#"(moods: [(when: [AtLeast("others", 2)], personality: "alert")])"#),
    ("configs/personalities/alert.ron", "(capture: 1, walking_angle: 60)"),
    ("configs/sensors/wary.ron", r#"(keys: [(key: "others", sense: Sees(tag: "wary"))])"#),
    ("scripts/waiting.rhai", r#"on("never", |it| print(it)); wait(1e6);"#),
];

#[derive(Clone, Copy, PartialEq)]
pub enum Terrain {
    Flat,
    Hills,
}

pub struct Square {
    pub agents: usize,
    pub side: f32,
    terrain: Terrain,
    /// Each wall's centre, and its yaw in degrees. Heights are above the ground.
    walls: Vec<(Vec3, f32)>,
    props: Vec<Vec3>,
}

impl Square {
    pub fn for_crowd(agents: usize, terrain: Terrain) -> Self {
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
        Self { agents, side, terrain, walls, props }
    }

    /// Builds the stage, with `agents` agents. `more` is further fields for each of them.
    pub fn stage(&self, agents: usize, more: &str) -> Fallible<Stage> {
        let size = format!("({0}, {0})", self.side);
        let (ground, on_ground) = match self.terrain {
            Terrain::Flat => (format!("Plane(size: {size})"), ""),
            Terrain::Hills => (format!("Hills(size: {size}, height: 6, wavelength: 60)"), "on_ground: true"),
        };
        let walls = self.walls.iter().enumerate().map(|(index, (at, yaw))| {
            format!(
                "(name: \"wall_{index}\", at: {at}, yaw: {yaw}, shape: Box(size: {WALL}), {on_ground}),\n"
            )
        });
        let props = (self.props.iter().enumerate())
            .map(|(index, at)| format!("(name: \"prop_{index}\", at: {at}, {on_ground}),\n"));
        let crowds = TYPES.map(|(name, tenths)| {
            let count = agents * tenths / 10;
            format!(r#"(name: "{name}", type: "{name}", count: {count}, size: {size}, {more}),"#)
        });
        let (walls, props, crowds): (String, String, String) =
            (walls.collect(), props.collect(), crowds.concat());
        let scene = format!(
            r#"Scene(ground: {ground}, obstacles: [{walls}], targets: [{props}], crowds: [{crowds}],
            markers: [(name: "anywhere", size: {size})])"#
        );
        let project = Project::from_files(FILES.into_iter().chain([("configs/scenes/square.ron", &*scene)]));
        let mut options = Options::default();
        options.threads = THREADS;
        let stage = Stage::new(project, "square", options)?;
        stage.problems().into_iter().next().map_or(Ok(stage), |problem| Err(problem.into()))
    }
}
