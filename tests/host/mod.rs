//! The engine inside a game.

mod adding;
mod bad_input;
mod boundary;
mod extending;
mod frames;
mod inspecting;
mod loans_and_faults;
mod moving;
mod plugins;
mod rays;
mod replay;
mod sight_and_head;
mod skeleton;
mod tasks;

use lookalive_engine::{AgentId, Spec};

use crate::support::{Play, Setup};

const HOSTED: &str = r#"agents: [(name: "ada", driver: Host, script: "test")],
    obstacles: [(name: "wall", at: (1, 1.5, 2), shape: Box(size: (1, 3, 0.2)))],
    targets: [(name: "left", at: (2, 1.6, 4)), (name: "right", at: (-2, 1.6, 4)), (name: "far", at: (-20, 1.6, 40))]"#;

/// A stage with no scene, and an agent `ada` at the origin that the game moves.
fn game(setup: Setup) -> (Play, AgentId) {
    let mut play = setup.open_empty();
    let ada = play.stage.add_agent(Spec::named("ada")).unwrap();
    (play, ada)
}

fn no_files() -> Setup {
    Setup::files(Vec::new())
}
