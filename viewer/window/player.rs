//! Walks the agents that have `driver: Player`.

use kiss3d::camera::{Camera3d, OrbitCamera3d};
use kiss3d::event::{Action, Key};
use kiss3d::window::Window;
use lookalive_engine::glam::Vec3;
use lookalive_engine::{AgentId, Simulation};

/// Forwards is away from the camera.
pub fn steer(window: &Window, camera: &OrbitCamera3d, players: &[AgentId], simulation: &mut Simulation) {
    let held = |keys: [Key; 2]| {
        f32::from(u8::from(keys.into_iter().any(|key| window.get_key(key) == Action::Press)))
    };
    let forwards = (camera.at() - camera.eye()).with_y(0.0).normalize_or(Vec3::NEG_Z);
    let direction = forwards * (held([Key::W, Key::Up]) - held([Key::S, Key::Down]))
        + forwards.cross(Vec3::Y) * (held([Key::D, Key::Right]) - held([Key::A, Key::Left]));
    for &player in players {
        // The handle is fresh and the direction finite.
        simulation.steer(player, direction).ok();
    }
}
